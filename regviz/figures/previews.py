"""Every model as a small picture of its own fit to the points."""

from functools import cache
from typing import Any, NamedTuple

from regviz.figures.charts import miniature, small_points
from regviz.figures.figure import Chart
from regviz.figures.marks import Curve, Mark
from regviz.models.catalog import CATALOG
from regviz.queries.previews import MOST_POINTS, Previewed, Thinned
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene import edits, scenes
from regviz.scene.scenes import Scene
from regviz.scene.state import State

_FEWEST_POINTS = 3  # below which all models look alike
_sample_scene = cache(scenes.welcome)


class Preview(NamedTuple):
    chart: Chart
    why_not: str  # if the model cannot be fitted to these points


def _stands_in(state: State) -> bool:
    """Whether sample points are shown, since the user's own would say nothing or give away a hidden fit."""
    return state.document.data.training.n < _FEWEST_POINTS or not state.shows_fit


def _scene(state: State) -> Scene:
    return _sample_scene() if _stands_in(state) else state.scene


def wants(state: State) -> list[Query[Any]]:
    """Each model with the settings that choosing it would give."""
    document, line = (scene := _scene(state)).document, Transect.across(scene.view)
    models = (edits.choose_model(document, name).model for name in CATALOG)
    return [Thinned(document.data), *(Previewed(model, document.data, line) for model in models)]


def previews(state: State, results: Results) -> dict[str, Preview]:
    view, points, found = _scene(state).view, results.value(Thinned), {}
    for index, name in enumerate(CATALOG):
        marks: list[Mark] = [] if points is None else [small_points(points, view, "muted")]
        if (curve := results.value(Previewed, index)) is not None:
            marks.append(Curve(*curve, "accent", 2.5))
        found[name] = Preview(Chart(miniature(view), marks), results.refusal_of(Previewed, index) or "")
    return found


def remark(state: State) -> str:
    """What the pictures are of, where that is not simply the points on the canvas."""
    data = state.document.data
    if _stands_in(state):
        return "Shown on sample points."
    thinned = f"Shown on {MOST_POINTS} of the {data.training.n:,} points." * (data.training.n > MOST_POINTS)
    return f"{thinned} Along {data.inputs[state.view.axes[0]].name}.".strip() if data.d > 1 else thinned
