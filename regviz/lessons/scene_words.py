"""A step's scene in its author's words: what it is, what it hides, and the controls that it could show."""

from collections.abc import Mapping, Sequence

from regviz import text
from regviz.lessons.lesson import CONTROLS
from regviz.models.catalog import CATALOG
from regviz.params import Declared
from regviz.scene.controls import PARTS, put_away
from regviz.scene.panels import LABS, PANELS
from regviz.scene.scenes import Scene
from regviz.scene.veils import CANVAS, NAMED

_PART_TITLES = {
    "buttons": "Buttons",
    "views": "The choice of view",
    "equation": "The equation",
    "working": "The working of a step",
    "one-se": "The one-standard-error pick",
}


def summary(scene: Scene) -> str:
    if scene.view.stage in LABS:
        return f"The {LABS[scene.view.stage][0]}"
    return f"{scene.document.model.describe()}; {text.counted(scene.document.data.n, 'point')}"


def veil_title(name: str, known: Mapping[str, str]) -> str:
    """`known` has the titles of the curves that are on screen."""
    place, _, colour = name.partition("/")
    if name in NAMED:
        return NAMED[name]
    where = "Canvas" if place == CANVAS else LABS[place][0] if place in LABS else PANELS[place].title
    return known[name] if known.get(name, name) != name else f"{where}: {colour or 'all of it'}"


def offered_controls(scene: Scene) -> dict[str, str]:
    """The label of each of the CONTROLS that applies."""
    document, view = scene.document, scene.view
    labs: dict[str, Declared] = {"coin": document.coin, "gaussian": document.gaussian}

    def labels(owner: Declared) -> dict[str, str]:
        return {name: param.label for name, param in owner.params().items() if owner.applies(name, document.own_inputs)}

    if view.stage in labs:
        offered = labels(labs[view.stage])
    else:
        pinned = CATALOG[document.model_name].pinned
        settings = {name: title for name, title in labels(document.model).items() if name not in pinned}
        descent = labels(document.optimiser) if "descent" in view.shown_panels else {}
        offered = {"model": "The choice of model", **descent, **settings, "validation": "Validation"}
        offered |= {"score": "The choice of score", **({"fan": "Fan of quantiles"} if "quantile" in settings else {})}
    parts = {name for owner in _owners(scene) for name in PARTS[owner]}
    offered |= {name: title for name, title in _PART_TITLES.items() if name in parts}
    return {name: title for name, title in offered.items() if name in CONTROLS}


def shown_controls(scene: Scene, listed: Sequence[str]) -> tuple[str, ...]:
    """Those listed, and the parts that the list leaves on show without naming them."""
    left = {name for owner in _owners(scene) for name in PARTS[owner] - put_away(owner, listed)}
    return tuple(dict.fromkeys((*listed, *(name for name in offered_controls(scene) if name in left))))


def _owners(scene: Scene) -> list[str]:
    view = scene.view
    on_show = [view.stage] if view.stage in LABS else [*view.shown_panels, *["inputs"] * (scene.document.data.d > 1)]
    staged = scene.document.model.traits.stage_name is not None  # the inside has no other parts
    return [owner for owner in on_show if owner in PARTS and (staged or owner != "basis")]


def control_title(name: str) -> str:
    return name.replace("_", " ").capitalize()
