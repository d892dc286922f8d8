"""The chart of training and held-out error against the stage, for any inside to show."""

from functools import lru_cache

import numpy as np

from regviz.figures.axis import Axis
from regviz.figures.charts import current_value, error_axis
from regviz.figures.figure import Chart, Figure, Swatch
from regviz.figures.marks import Curve, Dots, Mark
from regviz.queries.results import Results
from regviz.queries.stages import StageErrors
from regviz.scene.document import Document
from regviz.scene.state import State
from regviz.scene.veils import BEST, HELD, TRAIN
from regviz.validation.stages import StageScores


def stage_errors(state: State) -> StageErrors:
    """While points are dragged it waits, and leaves each frame to the fit and its score."""
    document = _before_drag(state) or state.document
    return StageErrors(document.model, document.data, document.partition)


def stage_chart(state: State, results: Results, *, starred: bool = True) -> Chart:
    """The curves are drawn as far as the playhead, on axes that stay still. It needs `stage_errors` to be wanted."""
    if (scores := results.value(StageErrors)) is None:
        return Chart.saying(results.refusal(StageErrors))
    name, held_out = state.document.model.traits.stage_name or "Stage", state.staging.scores == "both"
    starred = starred and HELD not in state.view.veils and BEST not in state.view.veils
    return _chart(scores, name, state.view.training_stage, held_out, starred, 0.3 if _before_drag(state) else 1.0)


@lru_cache(maxsize=2)  # the same chart is not painted again
def _chart(scores: StageScores, name: str, playhead: int | None, held_out: bool, starred: bool, alpha: float) -> Chart:
    stages = scores.stages
    reached = len(stages) if playhead is None else max(int(np.searchsorted(stages, playhead, "right")), 1)
    curves = {TRAIN: ("Training", scores.train)}
    if held_out and np.isfinite(scores.held_out).any():
        curves[HELD] = ("Held-out", scores.held_out)
    across = Axis.covering(stages, label=name, whole=True)
    up = error_axis(*(errors for _, errors in curves.values()), floor=float(scores.train[0]))
    marks: list[Mark] = current_value(across, float(stages[reached - 1]))
    legend = [Swatch(words, colour) for colour, (words, _) in curves.items()]
    for colour, (_, errors) in curves.items():
        marks += [Curve(stages[:reached], errors[:reached], colour, 2, alpha=alpha)]
        marks += [Dots(stages[reached - 1], errors[reached - 1], colour, 7, alpha=alpha)]
    if starred and HELD in curves and reached == len(stages):
        best = int(np.nanargmin(scores.held_out))
        marks.append(Dots(stages[best], scores.held_out[best], "ink", 11, shape="star", alpha=alpha, key="best"))
        legend.append(Swatch("Best", "ink", "star"))
    return Chart(Figure(across, up, tuple(legend)), marks)


def _before_drag(state: State) -> Document | None:
    return None if state.pointer.dragged_from is None else state.pointer.before
