"""The choice table: models kept side by side, on the same folds."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from regviz import text
from regviz.data.naming import title
from regviz.figures.charts import HIDDEN_FIT, candidate_colour
from regviz.figures.figure import Chart, Offer, Picture, Tabulation
from regviz.figures.panels import side_by_side
from regviz.figures.whiskers import p_statement, short_p
from regviz.models.inference.nesting import FTest
from regviz.models.score import MSE
from regviz.queries.choices import Compared, RowScored, Standing, chosen, row_title
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.significance import RowsTested, added_inputs
from regviz.scene.controls import is_bare
from regviz.scene.document import Candidate, Document
from regviz.scene.settings import ComparisonSettings
from regviz.scene.state import State
from regviz.scene.veils import BEST, HELD, TRAIN

WATCHES: tuple[str, ...] = ("hovered_fold",)
_EMPTY = "Keep models here to compare them on the same folds. “Classic 3” starts you off."
_KEEP_ANOTHER = "Change the model or its inputs, and keep that too. Nested rows get an F test."
_OPTIMISTIC = "* Optimistic: tuned on the same folds that score it."


def wants(state: State) -> list[Query[Any]]:
    document = state.document
    curves = side_by_side.wants(state) if state.view.settings(ComparisonSettings).mode == "side-by-side" else []
    tests = [RowsTested.of(document)] if _shows_tests(state) else []
    return [*Compared.of(document).each, *curves, *tests]


def picture(state: State, results: Results) -> Picture:
    rows, score, settings = state.document.compared, state.document.score, state.view.settings(ComparisonSettings)
    known = [_standing(results, index, row) for index, row in enumerate(Compared.of(state.document).each)]
    standings = [standing or Standing() for standing in known]
    tells_best = all(known) and not any(name in state.view.veils for name in (BEST, "comparison"))
    best = chosen(standings) if tells_best else None
    fewer = next((standing.n for standing in standings if 0 < standing.n < state.document.data.n), 0)
    tests, against = dict[int, FTest](), RowsTested.of(state.document).against
    if _shows_tests(state) and (found := results.value(RowsTested)):
        asked = results.query(RowsTested)
        tests = found if (asked.rows, asked.against) == (rows, against) else {}
    remarks = (
        rows and score != MSE and f"Every row is scored by {score.describe()}.",
        _verdict(state, tests, against),
        len(rows) == 1 and not state.staging.in_lesson and _KEEP_ANOTHER,
        fewer and f"On the {text.counted(fewer, 'point')} with all these inputs.",
        any(row.tuned for row in rows) and _OPTIMISTIC,
    )
    plain = Picture(caption=" ".join(remark for remark in remarks if remark), offers={"mode": Offer(settings.mode)})
    if rows and settings.mode == "table":
        table = _table(state.document, standings, best, tests, against)
        columns = 3 if is_bare(state.staging.controls) else 4 + any(not test.why_not for test in tests.values())
        return replace(plain, table=replace(table, headings=table.headings[:columns]))
    if not rows or not state.shows_fit:
        return replace(plain, charts=[Chart.saying(HIDDEN_FIT if rows else _EMPTY)])
    return replace(plain, charts=[side_by_side.models_chart(state, results, standings, best)])


def _standing(results: Results, index: int, row: RowScored) -> Standing | None:
    standing = results.value(RowScored, index)
    return standing if standing and results.query(RowScored, index).is_like(row) else None


def _shows_tests(state: State) -> bool:
    """A test would give away a hidden score, or which row is best. Tuning on these points would flatter its p."""
    if any(row.tuned for row in state.document.compared):
        return False
    hidden = any(name in state.view.veils for name in (BEST, TRAIN, HELD))
    as_table = state.view.settings(ComparisonSettings).mode == "table"
    return as_table and len(state.document.compared) > 1 and not hidden and not is_bare(state.staging.controls)


def _verdict(state: State, tests: Mapping[int, FTest], against: int) -> str:
    """The test of the nearest nested row, a smaller one first; and why the last row that has none has none."""
    made = [index for index, test in tests.items() if not test.why_not]
    nearest = sorted(made, key=lambda index: (tests[index].larger, tests[index].df, -index))[:1]
    sentences = [_test_words(state.document, tests[index], index, against) for index in nearest]
    if len(made) < len(tests) and not state.staging.in_lesson:
        why = tests[max(tests.keys() - made)].why_not
        sentences.append(f"At “–”, t{why[1:]}" if made else why)
    return " ".join(sentences)


def _test_words(document: Document, test: FTest, index: int, against: int) -> str:
    if test.why_not:
        return test.why_not
    small, large = (document.compared[i] for i in ((against, index) if test.larger else (index, against)))
    added = added_inputs(document.points, small, large)
    change = f"Adding {', '.join(added)}" if added else f"“{_name(document, large)}” against “{_name(document, small)}”"
    return f"{change}: F = {text.rounded(test.f)} on {test.df:,} and {test.residual_df:,} df, {p_statement(test.p)}."


def _table(
    document: Document, standings: list[Standing], best: int | None, tests: Mapping[int, FTest], against: int
) -> Tabulation:
    rows, chances = document.compared, {index: test.p for index, test in tests.items()}
    titles = cache(lambda index: _title(document, rows[index]))

    def cell(index: int, column: int) -> str:
        standing = standings[index]
        numbers = (
            _shown(standing.training),
            _shown(standing.held_out),
            _freedom(standing.degrees_of_freedom),
            short_p(chances[index]) if index in chances else "",
        )
        return (_ticked(titles(index), index == best), *numbers)[column]

    def exact(index: int, column: int) -> float | str:
        standing, name = standings[index], row_title(document, rows[index])
        numbers = (standing.training, standing.held_out, standing.degrees_of_freedom, chances.get(index, math.nan))
        return numbers[column - 1] if column else name

    def tip(index: int) -> str:
        standing, name = standings[index], document.score.describe()
        errors = f"Training {name} {text.number(standing.training, 8)}, held-out {text.number(standing.held_out, 8)}"
        test = _test_words(document, tests[index], index, against) if index in tests else ""
        return " ".join(filter(None, (f"{row_title(document, rows[index])}. {errors}.", standing.note, test)))

    return Tabulation(
        ("Model", "Train", "CV" if document.partition.test_set is None else "Test", "df", "p (F)"),
        len(rows),
        cell,
        colour=lambda index, column: (candidate_colour(index), "train", "held", None, None)[column],
        tip=tip,
        marked=next((index for index, row in enumerate(rows) if document.is_current(row)), None),
        bold=best,
        exact=exact,
    )


def _ticked(words: str, is_best: bool) -> str:
    return f"✓ {words}" if is_best else words


def _title(document: Document, candidate: Candidate) -> str:
    return ("* " if candidate.tuned else "") + _name(document, candidate)


def _name(document: Document, candidate: Candidate) -> str:
    """Where every row builds on the same inputs, by what it adds, newest first: a card has room for no more."""
    points, rows = document.points, document.compared
    choices = dict.fromkeys(row.inputs or points.roles.inputs for row in rows)
    own = candidate.inputs or points.roles.inputs
    shared = [term for term in own if all(term in inputs for inputs in choices)]
    if len(choices) == 1 or len(shared) < (1 if tuple(shared) in choices else 2):
        return row_title(document, candidate)
    added = " ".join(f"+ {title(points.frame.names, term)}" for term in reversed(own) if term not in shared)
    base = (
        text.counted(len(shared), "input")
        if len(shared) > 2
        else ", ".join(title(points.frame.names, t) for t in shared)
    )
    return f"{added or base}: {candidate.model.describe()}"


def _shown(value: float) -> str:
    return "–" if value != value else text.rounded(value)


def _freedom(value: float) -> str:
    return "–" if value != value else text.number(value, 3)
