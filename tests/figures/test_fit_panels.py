"""The panels that look inside one fit: its basis, its coefficients and its diagnostics."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression, Ridge

from regviz.figures.marks import Boxes, Curve, Dots, Label, Rule, Segments
from regviz.models.basis import Linear, Polynomial, RadialBasis, Spline
from regviz.models.local import NearestNeighbors
from regviz.notation import WEIGHT
from tests.figures.reading import (
    X2,
    X3,
    X,
    Y,
    about,
    called,
    cells,
    chart_of,
    covers,
    follows,
    frames,
    legend,
    numbers,
    of_kind,
    only,
    panel,
    polynomial,
    same,
    selecting,
    stands_at,
    state_of,
    viewed,
)

QUADRATIC = Polynomial(degree=2, standardize=False)
B, *THETA = polynomial(degree=2).coef


def test_raw_powers_stand_over_bars_of_their_weights_in_the_same_colours():
    functions, bars = panel("basis", state_of(model=QUADRATIC)).charts
    for place, name in enumerate(["x", "x²"]):
        follows(called(functions, name), np.polynomial.Polynomial.basis(place + 1))
        bar = only(bars.marks, Boxes, legend(functions)[name])
        same([(bar.x0[0] + bar.x1[0]) / 2, bar.y0, bar.y1[0]], [place, 0, THETA[place]])
        assert bars.figure.x.named[place] == (place, name) and covers(bars.figure.x, bar.x0, bar.x1)
        assert bar.x0 < bar.x1
    assert not functions.figure.title  # which would say that some are left out
    assert (only(bars.marks, Rule).y, bars.figure.y.label) == (0, WEIGHT)
    assert (
        called(functions, "Constant", Rule).y == 1 and covers(functions.figure.y, X**2) and covers(bars.figure.y, THETA)
    )


def test_weighted_functions_and_the_intercept_add_up_to_the_fit():
    chart = chart_of("basis", state_of(model=QUADRATIC), mode="weighted")
    follows(called(chart, "x"), lambda x: THETA[0] * x)
    follows(called(chart, "x²"), lambda x: THETA[1] * x**2)
    follows(called(chart, "Sum"), polynomial(degree=2))
    same(called(chart, "Intercept", Rule).y, B)


def test_without_an_intercept_there_is_no_constant_function():
    chart = chart_of("basis", state_of(model=Linear(intercept=False)))
    assert list(legend(chart)) == ["x"] and not of_kind(chart.marks, Rule)


def test_powers_are_framed_among_the_points_however_far_the_view_reaches():
    up = chart_of("basis", viewed(state_of(model=QUADRATIC), ranges=((-30, 30), (0, 10)))).figure.y
    assert 9.5**2 < up.high < 2 * 9.5**2


def test_a_highlighted_function_stands_out_with_its_weight_written():
    functions, bars = panel("basis", state_of(model=QUADRATIC).pointing(function=1)).charts
    assert panel("basis", state_of(model=QUADRATIC).pointing(function=2)).charts  # left over from a higher degree
    (curve,), (bar,) = ([m for m in c.marks if getattr(m, "alpha", 0) == 1] for c in (functions, bars))
    follows(curve, np.square)
    same(bar.y1, THETA[1])
    same(
        of_kind(panel("basis", state_of(model=QUADRATIC).pointing(function=0)).charts[1].marks, Boxes)[-1].y1, THETA[0]
    )
    label = only(bars.marks, Label)
    assert (label.text, label.x, label.y) == (f"x²: {THETA[1]:.4g}", 1, 0)


def test_centres_sit_on_a_rail_under_their_bumps_with_grips_one_width_away():
    chart = chart_of("basis", state_of(model=RadialBasis(centers=(2.0, 9.0), width=1.5)))
    rail = only(chart.marks, Boxes)
    for colour, centre, edge in ("series0", 2, 3.5), ("series1", 9, 7.5):  # 10.5 is out of view
        bump, (marker, grip) = only(chart.marks, Curve, colour), of_kind(chart.marks, Dots, colour)
        same(bump.y, np.exp(-((bump.x - centre) ** 2) / (2 * 1.5**2)))
        same([grip.x, grip.y], [edge, np.exp(-0.5)], 1e-4)
        assert marker.x == [centre] and chart.figure.y.low == rail.y0 < marker.y < rail.y1 <= 0
    assert (rail.x0, rail.x1) == (chart.figure.x.low, chart.figure.x.high)
    knots = of_kind(chart_of("basis", state_of(model=Spline(knots=(3.0, 6.0)))).marks, Dots, "ink")
    same([knot.x for knot in knots], [3, 6])


def test_the_equivalent_kernel_is_a_row_of_the_hat_matrix():
    chart = chart_of("basis", state_of().pointing(probe=(1.0, 0.0), hover=(8.0, 0.0)), mode="kernel")
    weights, stems = np.array([1, 8]) @ np.linalg.pinv(sm.add_constant(X)), only(chart.marks, Segments)
    stands_at(only(chart.marks, Dots, "series1"), X, weights)
    same([stems.x0, stems.x1, stems.y1], [X, X, weights])
    assert chart.figure.title.endswith("x = 8") and only(chart.marks, Rule, "accent").x == 8 and stems.y0 == 0
    assert not chart.figure.message and covers(chart.figure.y, weights, 0) and np.ptp(weights) > chart.figure.y.high / 2


def test_neighbours_share_a_prediction_equally():
    picture = panel("basis", state_of(model=NearestNeighbors(k=3)).pointing(probe=(2.0, 0.0)))
    stands_at(only(picture.charts[0].marks, Dots, "series1"), [1.3, 2.1, 2.6], 1 / 3)
    stands_at(only(picture.charts[0].marks, Dots, "faint"), X, 0)
    assert picture.title == "Weights on the points" and not picture.offers


def test_the_table_of_coefficients_agrees_with_statsmodels():
    picture = panel("coefficients", state_of(X2).pointing(function=1), mode="table")
    fit, (names, values, errors, *_) = sm.OLS(Y, sm.add_constant(X2)).fit(), zip(*cells(picture.table), strict=True)
    assert names[1:] == ("x1", "x2") and names[picture.table.marked] == "x2"
    assert picture.table.headings[:3] == ("Term", "Coefficient", "SE")
    assert list(map(float, values)) == about(fit.params, 6) and list(map(float, errors)) == about(fit.bse, 3)
    assert picture.caption == f"R² {fit.rsquared:#.3g}  ·  RMSE {(fit.ssr / 12) ** 0.5:#.3g}  ·  Effective df 3"


def test_the_bars_of_named_columns_lie_beside_their_names():
    chart, plane = chart_of("coefficients", state_of(X3).pointing(function=2)), LinearRegression().fit(X3, Y)
    bars = of_kind(chart.marks, Boxes)
    assert [name for _, name in chart.figure.y.named] == ["x1", "x2", "x3"]
    for (place, _), bar, weight in zip(chart.figure.y.named, bars, plane.coef_, strict=False):
        same([bar.x0, bar.x1[0], (bar.y0[0] + bar.y1[0]) / 2], [0, weight, place])
        assert covers(chart.figure.y, bar.y0, bar.y1) and bar.y0 < bar.y1
    label = only(chart.marks, Label)
    assert (label.text, label.x, label.y) == (f"x3: {plane.coef_[2]:.4g}", 0, -2)
    assert (only(chart.marks, Rule).x, chart.figure.x.label) == (0, f"Weight {WEIGHT}") and covers(
        chart.figure.x, plane.coef_
    )
    assert chart.figure.title == f"Intercept b = {plane.intercept_:.4g}".replace("-", "−")


def test_bars_start_from_zero_even_when_all_the_weights_are_far_from_it():
    assert chart_of("coefficients", state_of(X2, X2 @ [50, 51])).figure.x.low == 0


def test_the_path_of_the_weights_agrees_with_scikit_learn():
    chart = chart_of("coefficients", state_of(X2, model=Linear(penalty=5)), mode="path")
    first, second = (called(chart, name) for name in legend(chart))
    expected = [Ridge(penalty).fit(X2, Y).coef_ for penalty in first.x[::10]]
    same(np.vstack((first.y, second.y)).T[::10], expected)
    assert chart.keyed()["now"].x == 5 and chart.figure.x.log and frames(chart, first, second)
    assert only(chart.marks, Rule, "faint").y == 0
    assert (chart.figure.x.label, chart.figure.y.label) == ("Penalty λ", f"Weight {WEIGHT}")


def test_a_model_without_coefficients_says_so():
    assert "no coefficients" in chart_of("coefficients", state_of(model=NearestNeighbors())).figure.message


FITTED = polynomial()(X)


@pytest.mark.parametrize(
    ("kind", "x", "y", "labels"),
    [
        ("residuals", X, Y - FITTED, ("x", "Residual")),
        ("fitted", FITTED, Y - FITTED, ("Prediction", "Residual")),
        ("actual", Y, FITTED, ("Actual y", "Predicted")),
        ("leverage", X, 1 / 12 + (X - X.mean()) ** 2 / (12 * X.var()), ("x", "Leverage")),
    ],
)
def test_diagnostics_plot_what_their_axes_say(kind, x, y, labels):
    chart = chart_of("diagnostics", state := selecting(state_of(), 3), kind=kind)
    assert list(chart.keyed()["points"].ids) == list(state.document.data.ids) and chart.keyed()["selection"].hollow
    stands_at(chart.keyed()["points"], x, y)
    stands_at(chart.keyed()["selection"], x[3], y[3])
    assert (chart.figure.x.label, chart.figure.y.label) == labels
    assert covers(chart.figure.x, x) and covers(chart.figure.y, y)
    if kind == "actual":
        follows(only(chart.marks, Curve), lambda x: x)
        assert not of_kind(chart.marks, Segments)
    else:
        stems = only(chart.marks, Segments)
        assert stems.y0 == only(chart.marks, Rule, "faint").y == 0
        same([stems.x0, stems.x1, stems.y1], [x, x, y])


def test_the_first_diagnostic_is_residuals_for_one_input_and_predictions_for_more():
    assert [chart_of("diagnostics", state_of(x)).figure.y.label for x in (X, X2)] == ["Residual", "Predicted"]


def test_the_points_that_pull_hard_are_those_of_statsmodels():
    chart = chart_of("diagnostics", state_of(), kind="leverage")
    influence = sm.OLS(Y, sm.add_constant(X)).fit().get_influence()
    distance, leverage, label = influence.cooks_distance[0], influence.hat_matrix_diag, only(chart.marks, Label)
    hard = distance > 4 / 12
    stands_at(called(chart, "Pulls hard: Cook’s D above 4/n", Dots), X[hard], leverage[hard])
    stands_at(label, X[distance.argmax()], leverage[distance.argmax()])
    assert numbers(label.text) == about([distance.max()], 2)
    same(called(chart, "Twice the mean: an unusual x", Rule).y, 2 * 2 / 12)
