"""The choice table: models kept side by side, on the same folds."""

from dataclasses import replace
from typing import Any

from regviz import text
from regviz.figures.charts import HIDDEN_FIT, candidate_colour
from regviz.figures.figure import Chart, Offer, Picture, Tabulation
from regviz.figures.panels import side_by_side
from regviz.queries.choices import Compared, Standing, chosen, row_title
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.controls import is_bare
from regviz.scene.document import Candidate, Document
from regviz.scene.settings import ComparisonSettings
from regviz.scene.state import State
from regviz.scene.veils import BEST

WATCHES: tuple[str, ...] = ("hovered_fold",)
_EMPTY = "Keep models here to compare them on the same folds. “Classic 3” starts you off."
_OPTIMISTIC = "* Optimistic: tuned on the same folds that score it."


def wants(state: State) -> list[Query[Any]]:
    document = state.document
    curves = side_by_side.wants(state) if state.view.settings(ComparisonSettings).mode == "side-by-side" else []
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
        table = _table(state.document, standings, best)
        return replace(plain, table=replace(table, headings=table.headings[: 4 - is_bare(state.staging.controls)]))
    if not rows or not state.shows_fit:
        return replace(plain, charts=[Chart.saying(HIDDEN_FIT if rows else _EMPTY)])
    return replace(plain, charts=[side_by_side.models_chart(state, results, standings, best)])


def _table(document: Document, standings: list[Standing], best: int | None) -> Tabulation:
    rows = document.compared

    def cell(index: int, column: int) -> str:
        standing = standings[index]
        numbers = (
            _shown(standing.train_mse),
            _shown(standing.cv_mse),
            _freedom(standing.degrees_of_freedom),
        )
        return (_ticked(_title(document, rows[index]), index == best), *numbers)[column]

    def tip(index: int) -> str:
        standing = standings[index]
        errors = f"Training MSE {text.number(standing.train_mse, 8)}, held-out {text.number(standing.cv_mse, 8)}"
        return f"{row_title(document, rows[index])}. {errors}. {standing.note}"

    return Tabulation(
        ("Model", "Train", "CV" if document.partition.test_set is None else "Test", "df"),
        len(rows),
        cell,
        colour=lambda index, column: (candidate_colour(index), "train", "held", None)[column],
        tip=tip,
        marked=next((index for index, row in enumerate(rows) if document.is_current(row)), None),
        bold=best,
    )


def _ticked(words: str, is_best: bool) -> str:
    return f"✓ {words}" if is_best else words


def _title(document: Document, candidate: Candidate) -> str:
    return ("* " if candidate.tuned else "") + row_title(document, candidate)


def _shown(value: float) -> str:
    return "–" if value != value else text.rounded(value)


def _freedom(value: float) -> str:
    return "–" if value != value else text.number(value, 3)
