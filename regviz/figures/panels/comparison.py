"""The choice table: models kept side by side, on the same folds."""

from dataclasses import replace
from typing import Any

from regviz import text
from regviz.figures.charts import EVERYWHERE, HIDDEN_FIT, candidate_colour, miniature, small_points
from regviz.figures.figure import Chart, Multiples, Offer, Picture, Tabulation
from regviz.figures.marks import Curve, Label, Mark
from regviz.queries.choices import Compared, Standing, chosen, row_title
from regviz.queries.fits import Polyline, Traced
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.document import Candidate, Document
from regviz.scene.settings import ComparisonSettings
from regviz.scene.state import State
from regviz.scene.veils import BEST

WATCHES: tuple[str, ...] = ()
_EMPTY = "Keep models here to compare them on the same folds. “Classic 3” starts you off."
_OPTIMISTIC = "* Optimistic: tuned on the same folds that score it."


def wants(state: State) -> list[Query[Any]]:
    document = state.document
    rows = document.compared if state.view.settings(ComparisonSettings).mode == "side-by-side" else ()
    curves = [Traced(row.model, document.data, Transect.across(state.view), 300) for row in rows]
    return [Compared(document.compared, document.points), *curves]


def picture(state: State, results: Results) -> Picture:
    rows, standings, settings = (
        state.document.compared,
        results.value(Compared),
        state.view.settings(ComparisonSettings),
    )
    if standings is None or results.query(Compared).rows != rows:
        standings = [Standing()] * len(rows)
    best = chosen(standings) if BEST not in state.view.veils else None
    fewer = next((standing.n for standing in standings if 0 < standing.n < state.document.data.n), 0)
    remarks = (
        fewer and f"On the {text.counted(fewer, 'point')} with all these inputs.",
        any(row.tuned for row in rows) and _OPTIMISTIC,
    )
    plain = Picture(caption=" ".join(remark for remark in remarks if remark), offers={"mode": Offer(settings.mode)})
    if rows and settings.mode == "table":
        return replace(plain, table=_table(state.document, standings, best))
    if not rows or not state.shows_fit:
        return replace(plain, charts=[Chart.saying(HIDDEN_FIT if rows else _EMPTY)])
    scores = (_ticked(_shown(standing.cv_mse), index == best) for index, standing in enumerate(standings))
    cells = [_cell(state, index, results.value(Traced, index), score) for index, score in enumerate(scores)]
    return replace(plain, charts=[Chart(marks=[Multiples(cells)])])


def _table(document: Document, standings: list[Standing], best: int | None) -> Tabulation:
    rows = document.compared

    def cell(index: int, column: int) -> str:
        standing = standings[index]
        numbers = (
            _shown(standing.train_mse),
            _shown(standing.cv_mse),
            _shown(standing.degrees_of_freedom).removesuffix(".00"),
        )
        return (_ticked(_title(document, rows[index]), index == best), *numbers)[column]

    def tip(index: int) -> str:
        errors = (
            f"Training MSE {text.score(standings[index].train_mse)}, held-out {text.score(standings[index].cv_mse)}"
        )
        return f"{row_title(document, rows[index])}. {errors}. {standings[index].note}"

    return Tabulation(
        ("Model", "Train", "CV" if document.partition.test_set is None else "Test", "df"),
        len(rows),
        cell,
        colour=lambda index, column: (candidate_colour(index), "train", "held", None)[column],
        tip=tip,
        marked=next((index for index, row in enumerate(rows) if document.is_current(row)), None),
        bold=best,
    )


def _cell(state: State, index: int, curve: Polyline | None, score: str) -> Chart:
    document, view = state.document, state.view
    marks: list[Mark] = [EVERYWHERE] if document.is_current(document.compared[index]) else []
    marks.append(small_points(document.data, view))
    if curve and document.compared[index].inputs is None:  # one with other inputs has no curve over these
        marks.append(Curve(*curve, candidate_colour(index), 1.75))
    marks.append(Label(view.x_range[0], view.ranges[-1][1], score, "held", anchor=(0, 0), bold=True, backed=True))
    return Chart(miniature(view, _title(document, document.compared[index])), marks)


def _ticked(words: str, is_best: bool) -> str:
    return f"✓ {words}" if is_best else words


def _title(document: Document, candidate: Candidate) -> str:
    return ("* " if candidate.tuned else "") + row_title(document, candidate)


def _shown(value: float) -> str:
    return "–" if value != value else text.rounded(value)
