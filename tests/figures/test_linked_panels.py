"""The diagnostics and the correlations, against statsmodels, SciPy and pandas."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from regviz.data import tables
from regviz.data.association import association
from regviz.data.frame import Frame
from regviz.data.roles import Roles
from regviz.figures import examined
from regviz.figures.marks import Curve, Inscriptions, Label, Namings, Rule
from regviz.models.basis import Linear
from regviz.models.catalog import CATALOG
from regviz.queries.query import Answers
from regviz.queries.results import Results
from regviz.scene import columns, scenes
from regviz.scene.settings import DiagnosticSettings
from regviz.scene.state import State
from tests.figures.reading import (
    HOLD_OUT,
    TESTED,
    X2,
    X3,
    X,
    Y,
    about,
    chart_of,
    drawn,
    follows,
    numbers,
    of_kind,
    only,
    panel,
    polynomial,
    same,
    scattered,
    selecting,
    stands_at,
    state_of,
    viewed,
)

KINDS = list(DiagnosticSettings.param("kind").options)
OLS = sm.OLS(Y, sm.add_constant(X3)).fit()
INFLUENCE = OLS.get_influence()
STANDARDISED, COOK = INFLUENCE.resid_studentized_internal, INFLUENCE.cooks_distance[0]
BOATS = pd.DataFrame(
    {
        "speed": Y,
        "length": X,
        "crew": X2[:, 1],
        "age": np.where(np.arange(12) == 4, np.nan, -Y + X3[:, 2] / 9),
        "rig": list("aabbbacccccb"),
        "name": [f"boat {letter}" for letter in "ABCDEFGHIJKL"],
    }
)


def boats(inputs=("length",), frame=BOATS, **roles):
    table = tables.read_pasted(frame.to_csv(index=False))
    unread = Frame.unread(table)
    chosen = columns.typed_roles(unread, Roles.of_columns(1, 0), inputs, **roles)
    return scenes.with_points(scenes.blank(), *scenes.chosen_roles(table, unread, chosen))


def examining(state, row):
    return viewed(state, panels=("diagnostics",)).pointing(examined=int(state.document.data.ids[row]))


def sentence(state):
    return examined.sentence(state, Results.of(examined.wants(state), Answers()))


@pytest.mark.parametrize(
    ("kind", "x", "y", "extremity"),
    [
        ("qq", stats.norm.ppf((stats.rankdata(STANDARDISED) - 0.5) / 12), STANDARDISED, abs(STANDARDISED)),
        ("scale", OLS.fittedvalues, abs(STANDARDISED) ** 0.5, abs(STANDARDISED)),
        ("studentised", OLS.fittedvalues, INFLUENCE.resid_studentized_external, abs(STANDARDISED)),
        ("cook", np.arange(1, 13), COOK, COOK),
        ("influence", INFLUENCE.hat_matrix_diag, STANDARDISED, COOK),
    ],
)
def test_each_plot_has_the_numbers_of_statsmodels_and_names_the_extremes(kind, x, y, extremity):
    chart = chart_of("diagnostics", selecting(state_of(X3), 5), kind=kind)
    stands_at(chart.keyed()["points"], x, y)
    stands_at(chart.keyed()["selection"], x[5], y[5])
    names, rows = only(chart.marks, Namings), np.argsort(-extremity)[:3]
    assert names.names == tuple(f"point {row + 1}" for row in rows)
    stands_at(names, x[rows], y[rows])


def test_the_guides_are_the_usual_ones():
    def marks(kind):
        return chart_of("diagnostics", state_of(X3), kind=kind).marks

    line = only(marks("qq"), Curve)
    same(np.interp(stats.norm.ppf([0.25, 0.75]), line.x, line.y), np.quantile(STANDARDISED, [0.25, 0.75]))
    assert [rule.y for rule in of_kind(marks("studentised"), Rule, "muted")] == [-2, 2]
    assert {rule.label: rule.y for rule in of_kind(marks("cook"), Rule)} == {"4/n": 4 / 12, "1": 1}
    contour = only(marks("influence"), Curve)
    same((contour.y**2 * contour.x / (4 * (1 - contour.x)))[:, contour.x < 1], 4 / 12)


def test_the_trend_rises_with_the_noise():
    x = np.linspace(1, 10, 400)
    state = state_of(x, x + x * np.random.default_rng(1).normal(size=400) / 5)
    assert (np.diff(chart_of("diagnostics", state, kind="scale").keyed()["trend"].y[::15]) > 0).all()


@pytest.mark.parametrize(("label", "name"), [("name", "boat L"), (None, "line 13")])
def test_a_row_is_named_by_its_label_or_its_line(label, name):
    assert sm.OLS(Y, sm.add_constant(X)).fit().get_influence().cooks_distance[0].argmax() == 11
    state = State.of(boats(label=label))
    assert only(chart_of("diagnostics", state, kind="cook").marks, Namings).names[0] == name
    assert name in only(chart_of("diagnostics", state, kind="leverage").marks, Label).text


@pytest.mark.parametrize("model", CATALOG)
@pytest.mark.parametrize("x", [X, X[:0], X[:1], X[:2], X[:3], np.ones(12), np.append(np.ones(11), 2)], ids=len)
def test_every_plot_has_points_or_a_sentence(model, x):
    state = state_of(x, Y[: len(x)], CATALOG[model].model)
    for kind in KINDS:
        chart = chart_of("diagnostics", state, kind=kind)
        assert chart.figure.message.endswith(".") or np.isfinite(chart.keyed()["points"].y).any()
    assert not len(x) or sentence(examining(state, -1)).endswith(".")


def test_the_fit_without_a_point_is_a_fit_to_the_others():
    others = np.arange(12) != 11
    drawing, line = drawn("left-out", state := examining(state_of(), 11)), polynomial(X[others], Y[others])
    follows(only(drawing.marks, Curve), line)
    assert only(drawing.marks, Curve).dashed and drawing.legend[0].label == "Without point 12"
    assert numbers(sentence(state)) == about([12, polynomial()(X[11]), line(X[11])], 3)


def test_a_test_set_takes_no_part_in_the_fit_without_a_point():
    state, others = state_of(cv=HOLD_OUT), ~TESTED & (np.arange(12) != 0)
    follows(only(drawn("left-out", examining(state, 0)).marks, Curve), polynomial(X[others], Y[others]))
    assert examined.examined(examining(state, 1)) is None


def test_on_a_map_the_fit_without_a_point_is_its_contours():
    curve = only(drawn("left-out", examining(state_of(X2), 0)).marks, Curve)
    places = np.column_stack((curve.x, curve.y))[np.isfinite(curve.x)]
    heights = sm.OLS(Y[1:], sm.add_constant(X2[1:])).fit().predict(sm.add_constant(places))
    same(heights * 2, np.round(heights * 2))


@pytest.mark.parametrize("row", range(12))
def test_the_coefficient_that_moves_most_has_the_largest_dfbetas(row):
    term = 1 + abs(INFLUENCE.dfbetas[row, 1:]).argmax()
    after = sm.OLS(np.delete(Y, row), sm.add_constant(np.delete(X3, row, axis=0))).fit().params[term]
    assert numbers(sentence(examining(state_of(X3, model=Linear()), row))) == about(
        [row + 1, term, OLS.params[term], after], 3
    )


@given(st.integers(0, 1000), st.sampled_from([1e-150, 1, 1e90]))
def test_associations_are_those_of_scipy(seed, unit):
    random = np.random.default_rng(seed)
    a, b = random.normal(size=(2, 40))
    c, d = random.permuted(np.tile(np.arange(40.0) % 3, (2, 1)), axis=1)
    f = stats.f_oneway(*(a[c == level] for level in range(3))).statistic
    same(association(np.append(a * unit, np.nan), np.append(b, 9)).value, stats.pearsonr(a, b).statistic)
    same(association(a * unit, 2 * c, (False, True)).value, (2 * f / (2 * f + 37)) ** 0.5)
    same(association(c, 2 * d, (True, True)).value, stats.contingency.association(pd.crosstab(c, d).to_numpy()), 1e-6)
    assert np.isnan(association(a, np.full(40, 0.1)).value)


def test_the_other_columns_of_a_table_are_ranked_by_how_they_go_with_y():
    cells = chart_of("correlations", State.of(boats())).keyed()["cells"].cells
    shown = {cell.figure.title: numbers(only(cell.marks, Label).text)[0] for cell in cells}
    expected = BOATS.corr(numeric_only=True)["speed"].drop("speed").to_dict()
    expected["rig"] = sm.OLS(Y, pd.get_dummies(BOATS.rig, dtype=float)).fit().rsquared ** 0.5
    assert list(shown) == sorted(expected, key=lambda name: -abs(expected[name]))
    assert shown == pytest.approx(expected, abs=0.00501)


def test_the_matrix_has_names_plots_numbers_and_the_selection():
    state = viewed(selecting(State.of(boats(frame=BOATS.drop(columns="rig"))), 2), maximised="correlations")
    marks = chart_of("correlations", state).keyed()
    cells, lit = (np.reshape(marks[key].cells, (4, 4)) for key in ("cells", "selection"))
    names = [cells[i, i].marks[0].text for i in range(4)]
    assert names == ["speed", "age", "length", "crew"]
    for i, j in zip(*np.triu_indices(4, 1), strict=True):
        up, across = BOATS[names[i]], BOATS[names[j]]
        same(np.sort(cells[i, j].keyed()["points"].x), np.sort(across))
        stands_at(lit[i, j].marks[0], across[2], up[2])
        assert numbers(only(cells[j, i].marks, Inscriptions).texts[0]) == [round(up.corr(across), 2)]


def test_limits_on_columns_and_points_are_stated():
    x, y = scattered(5000, 20)
    state = viewed(state_of(x, y), maximised="correlations")
    picture = panel("correlations", state, columns=6)
    cells = picture.charts[0].keyed()["cells"].cells
    assert len(cells) == 36 and "The 5 of 20 columns" in picture.caption
    assert f"{len(cells[1].marks[0].x):,} of 5,000 points" in picture.caption
    strongest = abs(np.corrcoef(x.T, y)[-1, :-1]).argmax()
    assert cells[7].marks[0].text == f"x{strongest + 1}"


def test_excluded_rows_are_not_counted():
    scene = boats(frame=BOATS[["speed", "length"]])
    state = State.of(replace(scene, document=columns.exclude(scene.document, scene.document.data.ids[11:])))
    (cell,) = chart_of("correlations", state).keyed()["cells"].cells
    assert numbers(only(cell.marks, Label).text) == [round(np.corrcoef(X[:11], Y[:11])[0, 1], 2)]
