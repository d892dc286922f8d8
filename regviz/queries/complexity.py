"""Which sweep the complexity panel shows, and that sweep as a table."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz.data.writers import Sheet
from regviz.errors import InputError
from regviz.params import Integer, Number, Param
from regviz.queries.choices import ScoreGrid, Swept, SweptPair, TrueErrors, apart_from, tunable
from regviz.queries.evidence import SweptEvidence, has_evidence
from regviz.scene.document import Document
from regviz.scene.settings import ComplexitySettings
from regviz.scene.state import State
from regviz.validation.ranges import values_between

_MOST_WHOLE = 61  # whole numbers in a typed range that are all tried


def varied(state: State) -> tuple[str, ...]:
    """The one or two parameters on the axes; none if the model has no number to tune."""
    names, settings = tunable(state.document), state.view.settings(ComplexitySettings)
    across = [name for name in (settings.across, *names) if name in names][:1]
    return (*across, settings.up) if settings.up in names and settings.up not in across else tuple(across)


def sweep_of(state: State) -> Swept | SweptPair | None:
    """Over the typed range, or else the part that matters. A lesson's words may speak of any part, so it gets all."""
    document, names = state.document, varied(state)
    if len(names) == 2:
        model, pair = apart_from(document.model, *names), (names[0], names[1])
        return SweptPair(model, document.data, document.partition, pair, document.score)
    if not names:
        return None
    whole, before = whole_sweep(document, names[0]), state.pointer.before
    if values := typed_values(state.view.settings(ComplexitySettings), whole.name, whole.model.param(whole.name)):
        return replace(whole, over=values)
    if state.staging.in_lesson:
        return whole
    waits = before is not None and type(before.model) is type(document.model) and before.data.n > 2
    return replace(whole, over=whole_sweep(before, whole.name) if before and waits else whole)


def truth_of(sweep: Swept, document: Document) -> TrueErrors | None:
    if document.generator is None:
        return None
    return TrueErrors(sweep.model, sweep.data, sweep.name, document.generator, sweep.over, sweep.score)


def evidence_of(state: State, sweep: Swept) -> SweptEvidence | None:
    asked = state.view.settings(ComplexitySettings).evidence
    shown = asked == "shown" or (asked == "auto" and not state.staging.in_lesson)
    return SweptEvidence(sweep) if shown and has_evidence(sweep.model, sweep.name) else None


def typed_values(settings: ComplexitySettings, name: str, param: Param) -> tuple[Any, ...]:
    """None of them if the range is for another parameter, or has nothing that is legal for this model's."""
    if settings.ranged != name or settings.low is None or settings.high is None or not isinstance(param, Number):
        return ()
    try:
        return range_values(max(settings.low, param.low), min(settings.high, param.high), settings.spacing, param)
    except InputError:
        return ()


def range_values(low: float, high: float, spacing: str, param: Param) -> tuple[Any, ...]:
    whole, wide = isinstance(param, Integer), low > 0 and high >= 30 * low
    suits_logs = wide and (high > _MOST_WHOLE if whole else isinstance(param, Number) and param.log)
    log = suits_logs if spacing == "auto" else spacing == "log"
    return tuple(values_between(low, high, log, param, _MOST_WHOLE if whole else 31))


def grid_sheet(grid: ScoreGrid, names: tuple[str, str]) -> Sheet:
    across, up = np.meshgrid(grid.across, grid.up)
    return Sheet("Sweep", [*names, f"CV {grid.scorer.describe()}"], [across.ravel(), up.ravel(), grid.scores.ravel()])


def whole_sweep(document: Document, name: str) -> Swept:
    return Swept(apart_from(document.model, name), document.data, document.partition, name, score=document.score)
