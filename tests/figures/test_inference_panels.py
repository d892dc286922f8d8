"""Tests of coefficients and of nested models, named paths, and the range of the complexity curve."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import regviz
from regviz.data.generators import Generator
from regviz.data.writers import sheet_text
from regviz.figures.copies import sheet_of
from regviz.figures.figure import Tabulation
from regviz.figures.marks import Curve, CurveNames, Dots, Label, Segments
from regviz.figures.whiskers import short_p
from regviz.queries import sheets
from regviz.queries.choices import three_classics
from regviz.queries.query import Answers
from regviz.scene import columns, edits, scenes
from regviz.scene.state import Staging, State
from regviz.scene.veils import Veils
from tests.figures.reading import (
    about,
    called,
    cells,
    chart_of,
    edited,
    generated,
    legend,
    numbers,
    of_kind,
    only,
    panel,
    same,
    state_of,
    viewed,
    with_options,
)

_RANDOM = np.random.default_rng(3)
HUGE, TINY, IDLE = _RANDOM.normal(size=(3, 60)) * [[1e5], [1e-3], [1]]
LEVEL = np.arange(60) % 3
OUT = HUGE / 1e5 - 900 * TINY + (LEVEL == 2) + _RANDOM.normal(size=60)
TABLE = {"huge": HUGE, "tiny": TINY, "idle": IDLE, "kind": ["abc"[level] for level in LEVEL], "y": OUT}
DESIGN = np.column_stack((np.ones(60), HUGE, TINY, IDLE, LEVEL == 1, LEVEL == 2))
BARE = Staging(in_lesson=True, controls=("bare",))


def table_state(inputs=("huge", "tiny", "idle", "kind"), model=None, table=TABLE):
    return State.of(scenes.showing(scenes.blank(), regviz.analyse(table, inputs, "y", model)._document))


def kept(*choices):
    document = table_state().document
    for inputs in choices:
        roles = columns.typed_roles(document.points.frame, document.points.roles, inputs)
        document = edits.keep_for_comparison(columns.with_roles(document, roles))
    return State.of(scenes.showing(scenes.blank(), document))


def by_hand(design=DESIGN):
    """Coefficients, their standard errors, and the SSE."""
    inverse = np.linalg.pinv(design)
    sse = np.sum((OUT - design @ inverse @ OUT) ** 2)
    return inverse @ OUT, np.sqrt(sse / (60 - design.shape[1]) * (inverse**2).sum(axis=1)), sse


def f_by_hand(small, large):
    added, left = large.shape[1] - small.shape[1], 60 - large.shape[1]
    f = (by_hand(small)[2] / by_hand(large)[2] - 1) * left / added
    return f, stats.f.sf(f, added, left)


def row_names(chart):
    return [name for _, name in chart.figure.y.named]


@pytest.mark.parametrize("units", [None, "own"])
def test_whiskers_are_the_intervals_and_are_standardised_unless_asked(units):
    chart = chart_of("coefficients", table_state(), mode="tests", **({"units": units} if units else {}))
    values, errors, _ = by_hand()
    scale, reach = np.ones(6) if units else DESIGN.std(axis=0) / OUT.std(), stats.t.ppf(0.975, 54) * errors
    assert row_names(chart) == ["huge", "tiny", "idle", "kind = b", "kind = c", "kind as a whole"]
    for words, clear in (("Excludes 0", True), ("Includes 0", False)):
        terms = [term for term in range(1, 6) if (abs(values[term]) > reach[term]) == clear]
        whiskers = called(chart, words, Segments)
        same(whiskers.y0, 1 - np.array(terms))
        same([whiskers.x0, whiskers.x1], [((values + sign * reach) * scale)[terms] for sign in (-1, 1)])
        same(called(chart, words, Dots).x, (values * scale)[terms])
    chances = [*2 * stats.t.sf(abs(values / errors)[1:], 54), f_by_hand(DESIGN[:, :4], DESIGN)[1]]
    written = [numbers(label.text)[0] for label in of_kind(chart.marks, Label) if label.text.startswith("p")]
    assert written == pytest.approx(np.maximum(chances, 0.001), abs=5.1e-4)


def test_the_table_copies_its_tests_in_full():
    sheet = sheet_of(panel("coefficients", table_state(), mode="table").table, Answers(), 1)
    values, errors, _ = by_hand()
    assert list(sheet.names) == ["Term", "Coefficient", "SE", "t", "p", "95% low", "95% high"]
    same([column[:6] for column in sheet.columns[1:4]], [values, errors, values / errors])
    same(sheet.columns[4][6], f_by_hand(DESIGN[:, :4], DESIGN)[1])


def test_a_category_alone_is_tested_against_the_mean():
    table = panel("coefficients", table_state(["kind"]), mode="table").table
    same(table.exact(3, 4), stats.f_oneway(*(OUT[level == LEVEL] for level in range(3))).pvalue)


def test_p_is_never_rounded_across_the_level():
    assert [short_p(p) for p in (0.04999, 0.05, 0.0009)] == ["0.0499", "0.050", "< 0.001"]


@pytest.mark.parametrize("mode", ["tests", "table"])
def test_a_sentence_stands_in_for_tests_that_are_not_valid(mode):
    picture = panel("coefficients", table_state(model=regviz.Linear(penalty=1)), mode=mode)
    assert "There are no tests, as the penalty" in picture.caption
    assert "p" not in picture.table.headings if picture.table else not of_kind(picture.charts[0].marks, Segments)


def test_a_slope_along_dates_is_per_year():
    days = np.arange(60) * 100
    state = table_state(["when"], table={"when": np.datetime64("2000-01-01") + days, "y": OUT})
    picture, slope = panel("coefficients", state, mode="tests"), np.polyfit(days / 365.25, OUT, 1)[0]
    assert row_names(picture.charts[0]) == ["when, per year"]
    same(only(picture.charts[0].marks, Dots).x, slope)
    assert numbers(picture.caption.partition("Slope")[2])[0] == about(slope)


def test_a_bare_step_gains_nothing():
    picture = panel("coefficients", replace(table_state(), staging=BARE), mode="table")
    assert picture.table.headings == ("Term", "Coefficient", "Standard error") and not picture.caption
    assert set(picture.offers["mode"].choices) == {"bars", "table", "path"}
    compared = panel("comparison", replace(kept(["huge"], ["huge", "tiny"]), staging=BARE))
    assert len(compared.table.headings) == 3 and not compared.caption


def test_each_nested_row_is_tested_against_the_current_one():
    state = kept(["huge"], ["huge", "idle"], ["huge", "tiny", "huge*tiny"], ["huge", "tiny"])
    picture, current = panel("comparison", state), DESIGN[:, :3]
    smaller, larger = f_by_hand(DESIGN[:, :2], current), f_by_hand(current, np.c_[current, HUGE * TINY])
    same([picture.table.exact(row, 4) for row in (0, 2)], [smaller[1], larger[1]])
    assert [row[0].removeprefix("✓ ").partition(":")[0] for row in cells(picture.table)][:2] == ["huge", "+ idle"]
    assert picture.caption.startswith("Adding tiny: F") and numbers(picture.caption)[0] == about(smaller[0], 3)
    assert cells(picture.table)[1][4] == "–" and "neither fit is nested" in picture.caption
    sheet = sheets.comparison(state.scene, Answers())
    same(sheet.columns[sheet.names.index("F")][[0, 2]], [smaller[0], larger[0]])


def test_hidden_scores_stay_hidden_in_a_copy_and_are_not_tested():
    picture = panel("comparison", viewed(kept(["huge"], ["huge", "tiny"]), veils=Veils(("held",))))
    sheet = sheet_of(picture.table, Answers(), 1)
    assert sheet.columns[2] == ["?", "?"] and len(sheet.columns) == 4 and not picture.caption
    same(sheet.columns[1][0], by_hand(DESIGN[:, :2])[2] / 60)


def test_a_copy_has_plain_numbers_and_no_formulas():
    rows = [["=1+1", "−1,234.5"], ["@x", "6.28 × 10⁻⁷"], ["a", "-cmd"]]
    copied = sheet_text(sheet_of(Tabulation(["+name", "value"], 3, lambda r, c: rows[r][c]), Answers(), 1))
    assert copied == "'+name\tvalue\n'=1+1\t-1234.5\n'@x\t6.28e-07\na\t'-cmd\n"


def test_paths_carry_their_columns_names():
    few = chart_of("coefficients", table_state(model=regviz.Linear(penalty=1)), mode="path")
    assert list(legend(few)) == ["huge", "tiny", "idle", "kind = b", "kind = c"]
    table = {f"column {index}": np.random.default_rng(index).normal(size=60) for index in range(16)}
    state = table_state(list(table), regviz.Linear(penalty=1), {**table, "y": OUT})
    names = only(chart_of("coefficients", state, mode="path").marks, CurveNames)
    assert names.names == tuple(table)
    same(names.y, by_hand(np.column_stack((np.ones(60), *table.values())))[0][1:], 0.01)


def test_steps_are_named_by_their_intervals():
    state = table_state(["idle"], regviz.Spline(degree=0, knots=(-1, 0.5)))
    for chart in (chart_of("coefficients", state, mode=mode) for mode in ("bars", "tests")):
        assert (chart.figure.y.label, row_names(chart)) == ("idle", ["< -1", "[-1, 0.5)", "≥ 0.5"])
    assert cells(panel("coefficients", state, mode="table").table)[2][0] == "-1 ≤ idle < 0.5"
    assert "-1 ≤ x < 0.5" in legend(chart_of("basis", state))


def plenty():
    x = np.linspace(0, 1, 3000)
    return state_of(x, np.sin(6 * x) + np.random.default_rng(0).normal(0, 0.3, 3000), regviz.Polynomial())


def held_out(chart):
    return only(chart.marks, Curve, "held")


def test_the_curve_shows_the_part_that_matters_except_in_a_lesson():
    chart = chart_of("complexity", plenty())
    assert held_out(chart).x.max() <= 12 and chart.figure.y.low > 0.07 and chart.figure.y.high < 0.13
    taught = chart_of("complexity", replace(plenty(), staging=Staging(in_lesson=True)))
    assert held_out(taught).x.max() == 30 and taught.figure.y.low == 0
    assert chart_of("complexity", plenty(), scale="zero").figure.y.low == 0
    assert chart_of("complexity", plenty(), scale="log").figure.y.log


def test_the_range_waits_for_the_end_of_a_drag():
    before = plenty()
    x = before.document.data.x[:, 0]
    after = state_of(x, before.document.data.y + np.sin(25 * x), regviz.Polynomial())
    ranges = [
        held_out(chart_of("complexity", s)).x.tolist() for s in (before, after.pointing(before=before.document), after)
    ]
    assert ranges[0] == ranges[1] != ranges[2]


def test_a_typed_range_goes_past_n_weights_and_is_exported_with_the_truth():
    state = generated(Generator(n=10), regviz.Polynomial())
    state = with_options(state, "complexity", ranged="degree", low=2, high=20)
    chart, sheet = chart_of("complexity", state), sheets.complexity(state.scene, Answers())
    assert sheet.columns[0] == called(chart, "True").x == list(range(2, 21))
    same(sheet.columns[2], held_out(chart).y)
    same(sheet.columns[sheet.names.index("true MSE")], called(chart, "True").y)
    other = edited(state, model_name="knn")
    assert held_out(chart_of("complexity", other)).x.min() == 1


def test_a_heat_map_is_exported_a_row_to_a_cell():
    state = with_options(state_of(model=regviz.Polynomial(penalty=0.1)), "complexity", across="degree", up="penalty")
    degree, penalty, score = (column[7] for column in sheets.complexity(state.scene, Answers()).columns)
    fixed = state_of(model=regviz.Polynomial(degree=int(degree), penalty=penalty))
    same(score, np.mean(sheets.fold_errors(fixed.scene, Answers()).columns[3]))


def test_a_veil_over_a_table_hides_answers_in_its_first_column():
    state = state_of(compared=three_classics(1))
    state = edited(state, inquiry=replace(state.document.inquiry, output="5"))
    assert panel("predict", state).table.rows and "✓" in str(cells(panel("comparison", state).table))
    hidden = viewed(state, veils=Veils(("predict", "comparison")))
    assert panel("predict", hidden).table is None and chart_of("predict", hidden).figure.message == "?"
    assert "✓" not in str(cells(panel("comparison", hidden).table))
