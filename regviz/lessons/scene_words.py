"""A step's scene in its author's words: what it is, what it hides, and the controls that it could show."""

from collections.abc import Mapping

from regviz import text
from regviz.lessons.lesson import CONTROLS
from regviz.models.catalog import CATALOG
from regviz.params import Declared
from regviz.scene.panels import LABS, PANELS
from regviz.scene.scenes import Scene
from regviz.scene.veils import CANVAS, NAMED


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
    """The label of each of the CONTROLS that applies. One that is no parameter always does."""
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
    owners = (*labs.values(), document.optimiser, *(entry.model for entry in CATALOG.values()))
    others = CONTROLS.difference(("model", "validation"), *(owner.params() for owner in owners))
    offered |= {name: control_title(name) for name in sorted(others)}
    return {name: title for name, title in offered.items() if name in CONTROLS}


def control_title(name: str) -> str:
    return name.replace("_", " ").capitalize()
