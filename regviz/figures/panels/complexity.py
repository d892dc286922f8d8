"""Error against one parameter, or a heat map over two."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from regviz import text
from regviz.figures.axis import Axis
from regviz.figures.charts import complexity_chart, current_value, looks_flat, saying
from regviz.figures.evidence import with_evidence
from regviz.figures.figure import Chart, Figure, Offer, Picture
from regviz.figures.marks import Dots, Heat, Mark
from regviz.models.base import Model
from regviz.models.doubts import OPENING, is_doubt
from regviz.queries.choices import ScoreGrid, Swept, SweptPair, TrueErrors, tunable
from regviz.queries.complexity import evidence_of, sweep_of, truth_of, varied
from regviz.queries.fits import InForce, value_in_force
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.controls import is_bare, put_away
from regviz.scene.settings import ALONE, ComplexitySettings
from regviz.scene.state import State
from regviz.scene.veils import BEST
from regviz.validation.sweeps import Sweep, listed

WATCHES: tuple[str, ...] = ("before",)


def wants(state: State) -> list[Query[Any]]:
    if (sweep := sweep_of(state)) is None:
        return []
    queries: list[Query[Any]] = [sweep, InForce(state.document.model, sweep.data)]
    if isinstance(sweep, Swept):
        others = truth_of(sweep, state.document), sweep.over, evidence_of(state, sweep)
        queries += [more for more in others if isinstance(more, Query)]
    return queries


def picture(state: State, results: Results) -> Picture:
    model, names, varying = state.document.model, tunable(state.document), varied(state)
    if not names:
        return saying("This model has no number to tune. Try a polynomial, or nearest neighbours.")
    offers = {"across": Offer(varying[0], {name: model.param(name).label for name in names})}
    if others := {name: f"and {model.param(name).label}" for name in names if name != varying[0]}:
        offers["up"] = Offer((*varying, ALONE)[1], {ALONE: "alone", **others})
    now = [value_in_force(model, results.value(InForce), name) for name in varying]
    sweep, grid = results.value(Swept), results.value(SweptPair)
    picks = set() if BEST in state.view.veils else {"best", "one-se"} - put_away("complexity", state.staging.controls)
    if sweep is not None and (sweep.name,) == varying and type(results.query(Swept).model) is type(model):
        true_errors = results.value(TrueErrors)
        matching = true_errors is not None and true_errors[0] == sweep.values
        banded, truth = not is_bare(state.staging.controls), true_errors if matching else None
        settings, scale = state.view.settings(ComplexitySettings), _scale(state, results, sweep)
        spacing = settings.spacing if settings.ranged == sweep.name else "auto"
        chart = complexity_chart(
            sweep, model.param(sweep.name), truth, picks=picks, banded=banded, spacing=spacing, scale=scale
        )
        charts = with_evidence(chart, results, sweep.name, picks="best" in picks)
        charts = [replace(c, marks=[*current_value(c.figure.x, now[0]), *c.marks]) for c in charts]
        return Picture(charts, _doubts(sweep) if banded else "", offers=offers)
    if grid is not None and results.query(SweptPair).names == varying:
        return Picture([_heat_map(grid, model, varying, now, bool(picks))], offers=offers)
    return saying(results.refusal(), offers)


def _doubts(sweep: Sweep) -> str:
    values = [value for value, notes in zip(sweep.values, sweep.value_notes, strict=False) if any(map(is_doubt, notes))]
    return f"{OPENING} the scores at {listed(values)}." if values else ""


def _scale(state: State, results: Results, sweep: Sweep) -> str:
    """The automatic one is judged from the sweep that sets the range, and so it too waits for the end of a drag."""
    scale, over = state.view.settings(ComplexitySettings).scale, results.query(Swept).over
    judged = results.answer_to(over) if isinstance(over, Swept) else None
    flat = scale == "auto" and not state.staging.in_lesson and looks_flat(judged.focused() if judged else sweep)
    return "close" if flat else scale


def _heat_map(grid: ScoreGrid, model: Model, names: Sequence[str], now: Sequence[Any], picks: bool) -> Chart:
    def axis(name: str, values: list[Any]) -> Axis:
        named = tuple((index, text.number(value, 2)) for index, value in enumerate(values))
        return Axis(-0.5, len(values) - 0.5, model.param(name).label, named=named, grid=False)

    marks: list[Mark] = []
    title = "No score is defined."
    if best := grid.best:
        lowest = grid.scores[best]
        with np.errstate(all="ignore"):  # brightest at the best score, and darkest from ten times that
            ratios = np.log(np.maximum(grid.scores, 1e-300) / max(lowest, 1e-300))
            shares = 1 - np.sqrt(np.clip(ratios / max(min(np.nanmax(ratios), np.log(10)), 1e-12), 0, 1))
        marks += [Heat(shares), Dots(best[1], best[0], "#000000", 11, shape="star")] if picks else [Heat(shares)]
        title = f"Held-out {grid.scorer.name}: brighter is lower, down to {text.rounded(lowest)}"
    if all(isinstance(value, int | float) for value in now):
        x, y = (
            np.interp(value, side, range(len(side))) for value, side in zip(now, (grid.across, grid.up), strict=True)
        )
        marks += [Dots(x, y, "#000000", 18, hollow=True), Dots(x, y, "#ffffff", 15, hollow=True)]
    return Chart(Figure(axis(names[0], grid.across), axis(names[1], grid.up), title=title), marks)
