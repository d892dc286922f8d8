"""The chart of training and held-out error against the stage, for any inside to show."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regviz.figures.axis import Axis
from regviz.figures.charts import current_value, error_axis
from regviz.figures.figure import Chart, Figure, Swatch
from regviz.figures.marks import Curve, Dots, Mark
from regviz.queries.results import Results
from regviz.queries.stages import StageErrors
from regviz.scene.controls import put_away
from regviz.scene.document import Document
from regviz.scene.state import State
from regviz.scene.veils import BEST, HELD, TRAIN
from regviz.validation.stages import StageScores

_FAINT = 0.3


class _Look(NamedTuple):
    stage_name: str
    score_name: str
    playhead: int | None
    held_out: bool
    starred: bool
    ahead: bool  # the stages still to come are drawn faintly
    stale: bool


def stage_errors(state: State) -> StageErrors:
    """While points are dragged it waits, and leaves each frame to the fit and its score."""
    document = _before_drag(state) or state.document
    return StageErrors(document.model, document.data, document.partition, document.score)


def stage_chart(state: State, results: Results, *, starred: bool = True) -> Chart:
    """On axes that stay still. It needs `stage_errors` to be wanted.

    In a lesson that has put the buttons away, nothing is drawn beyond the playhead.
    """
    if (scores := results.value(StageErrors)) is None:
        return Chart.saying(results.refusal(StageErrors))
    veils, staging = state.view.veils, state.staging
    look = _Look(
        state.document.model.traits.stage_name or "Stage",
        results.query(StageErrors).score.title,
        state.view.training_stage,
        held_out=staging.scores == "both" and bool(np.isfinite(scores.held_out).any()),
        starred=starred and HELD not in veils and BEST not in veils,
        ahead="buttons" not in put_away("basis", staging.controls),
        stale=_before_drag(state) is not None,
    )
    return _chart(scores, look)


@lru_cache(maxsize=2)  # the same chart is not painted again
def _chart(scores: StageScores, look: _Look) -> Chart:
    stages, alpha = scores.stages, _FAINT if look.stale else 1.0
    now = len(stages) - 1 if look.playhead is None else max(int(np.searchsorted(stages, look.playhead, "right")) - 1, 0)
    curves = {TRAIN: ("Training", scores.train)} | ({HELD: ("Held-out", scores.held_out)} if look.held_out else {})
    best = int(np.nanargmin(scores.held_out)) if look.held_out else None
    across = Axis.covering(stages, label=look.stage_name, whole=True)
    floor = float(scores.train[0] if best is None else scores.held_out[best])
    up = error_axis(*(errors for _, errors in curves.values()), floor=floor, label=look.score_name)
    marks: list[Mark] = current_value(across, float(stages[now]))
    legend = [Swatch(name, colour) for colour, (name, _) in curves.items()]
    for colour, (_, errors) in curves.items():
        if look.ahead and now < len(stages) - 1:
            marks.append(Curve(stages, errors, colour, 2, alpha=_FAINT, key=f"whole {colour}"))
        marks.append(Curve(stages[: now + 1], errors[: now + 1], colour, 2, alpha=alpha))
        marks.append(Dots(stages[now], errors[now], colour, 7, alpha=alpha))
    if best is not None and look.starred and (look.ahead or now == len(stages) - 1):
        marks.append(Dots(stages[best], scores.held_out[best], "ink", 11, shape="star", alpha=alpha, key="best"))
        legend.append(Swatch("Best", "ink", "star"))
    return Chart(Figure(across, up, tuple(legend)), marks)


def _before_drag(state: State) -> Document | None:
    return None if state.pointer.dragged_from is None else state.pointer.before
