"""The panels that score and choose models."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import StandardScaler

from regviz.data.generators import Generator
from regviz.figures.charts import EVERYWHERE, candidate_colour, sweep_picture
from regviz.figures.figure import Swatch
from regviz.figures.marks import Band, Boxes, Curve, Dots, Heat, Label, Rule
from regviz.models.basis import Polynomial
from regviz.models.local import JoinTheDots, KernelRegression, NearestNeighbors
from regviz.scene import edits
from regviz.scene.veils import BEST, Veils
from regviz.validation.splits import Folds, LeaveOneOut
from regviz.validation.sweeps import sweep_folds
from tests.figures.reading import (
    FOLD,
    HOLD_OUT,
    SPLITS,
    TESTED,
    X,
    Y,
    about,
    at_fold,
    called,
    canvas,
    cells,
    chart_of,
    covers,
    fold_errors,
    follows,
    generated,
    legend,
    legible,
    look_of,
    mse,
    numbers,
    of_kind,
    only,
    panel,
    polynomial,
    same,
    scattered,
    showing,
    stands_at,
    state_of,
    viewed,
)

ERRORS = fold_errors()


def training_error(degree, x=X, y=Y):
    return mse(polynomial(x, y, degree)(x), y)


def test_a_bar_for_each_fold_between_the_mean_and_the_training_error():
    assert {bar.colour for bar in of_kind(chart_of("fold-errors", state_of()).marks, Boxes)} == {"error"}
    picture = panel("fold-errors", showing(state_of(), "fold-colours"))
    chart, points = picture.charts[0], legend(canvas(showing(state_of(), "fold-colours")))
    for number, error in enumerate(ERRORS, 1):
        bar = chart.keyed()[f"fold {number}"]
        marker = only(chart.marks, Dots, bar.colour)
        same([(bar.x0 + bar.x1) / 2, bar.y0, bar.y1, marker.x], [number, 0, error, number])
        assert bar.colour == points[f"Fold {number}"] and error < marker.y < chart.figure.y.high
        assert chart.figure.x.low < bar.x0 < bar.x1 < chart.figure.x.high
    same(called(chart, "Mean held-out", Rule).y, ERRORS.mean())
    same(called(chart, "Training", Rule).y, training_error(1))
    assert numbers(picture.caption) == about([3, ERRORS.mean()], 3) and not picture.stale and chart.figure.y.low == 0


def test_with_folds_of_unequal_size_the_mean_so_far_ends_at_the_score():
    state = state_of(cv=Folds(labels := np.arange(12) % 5))
    for variant in state, at_fold(state, 4):
        same(only(chart_of("fold-errors", variant).marks, Rule, "held").y, fold_errors(1, labels).mean())


def test_a_fold_that_cannot_be_predicted_has_a_question_mark_and_is_counted():
    state = state_of([*X[:11] / 10, 9], Y, KernelRegression(kernel="epanechnikov", width=2.0))  # 9 is out of reach
    label = only(chart_of("fold-errors", state).marks, Label)
    assert (label.x, label.y, label.text) == (3, 0, "?")
    chart = chart_of("spread", state)
    for row, (label, dots) in enumerate(zip(of_kind(chart.marks, Label), of_kind(chart.marks, Dots), strict=True)):
        assert (label.y, label.text) == (-row, f"{np.isnan(dots.x).sum()} undefined")


def test_the_mean_builds_up_as_folds_are_played_but_not_as_they_are_pointed_at():
    played, pointed = panel("fold-errors", at_fold(state_of(), 1)), state_of().pointing(hovered_fold=1)
    same(called(played.charts[0], "Mean so far", Rule).y, ERRORS[:2].mean())
    same(called(chart_of("fold-errors", pointed), "Mean held-out", Rule).y, ERRORS.mean())
    assert numbers(played.caption) == about([2, ERRORS[1], ERRORS[:2].mean()], 3)
    past, present = (bar.alpha for bar in of_kind(played.charts[0].marks, Boxes))  # the last is not given away
    assert past < present


def test_a_test_set_is_one_bar():
    picture, error = panel("fold-errors", state_of(cv=HOLD_OUT)), ERRORS[1]
    same(only(picture.charts[0].marks, Boxes).y1, error)
    assert picture.caption == f"4 test points: {error:#.3g}" and picture.charts[0].figure.x.named == ((1, "Test set"),)


@pytest.mark.parametrize(("n", "together"), [(30, 1), (700, 2)])
def test_many_folds_make_a_skyline_in_which_the_tallest_stands_for_its_neighbours(n, together):
    x, y = scattered(n)
    hat = (design := np.c_[np.ones(n), x]) @ np.linalg.pinv(design)
    errors = ((y - hat @ y) / (1 - hat.diagonal())) ** 2  # PRESS
    chart = chart_of("fold-errors", at_fold(state_of(x, y, cv=LeaveOneOut()), 9))
    played, whole = (
        only(chart.marks, Boxes),
        only(chart_of("fold-errors", state_of(x, y, cv=LeaveOneOut())).marks, Boxes),
    )
    same(whole.y1, errors.reshape(-1, together).max(axis=1))
    same(whole.x0 + whole.x1, 2 * np.arange(1, n + 1).reshape(-1, together).mean(1))
    same(played.y1, whole.y1[: 10 // together])
    stands_at(only(chart.marks, Dots), 10, errors[9])
    assert len(played.y1) == 10 / together and only(chart.marks, Rule, "ink").x == 10
    assert (played.x0 < played.x1).all() and played.colour == "held"


def test_a_small_plot_for_each_fold():
    (grid,) = chart_of("fold-errors", at_fold(state_of(), 1), mode="plots").marks
    assert [EVERYWHERE in cell.marks for cell in grid.cells] == [False, True, False]
    for fold, cell in enumerate(grid.cells):
        out = fold == FOLD
        stands_at(only(cell.marks, Dots, "faint"), X, Y)
        stands_at(only(cell.marks, Dots, f"series{fold}"), X[out], Y[out])
        follows(only(cell.marks, Curve), polynomial(X[~out], Y[~out]))
        assert numbers(cell.figure.title) == about([fold + 1, ERRORS[fold]], 3)
        assert covers(cell.figure.x, X) and covers(cell.figure.y, Y)


def test_the_small_plots_turn_to_the_page_of_the_fold_on_show():
    (grid,) = chart_of("fold-errors", at_fold(state_of(*scattered(30), cv=LeaveOneOut()), 14), mode="plots").marks
    assert [numbers(cell.figure.title)[0] for cell in grid.cells] == list(range(13, 25))


def test_the_table_of_folds_works_out_training_errors_for_the_rows_in_view():
    table = panel("fold-errors", at_fold(state_of(), 2).pointing(top_row=1), mode="table").table
    first, *others = cells(table)
    assert first[2] == "…" and table.headings[2:] == ("Train MSE", "Test MSE") and table.marked == 2
    assert [table.colour(0, column) for column in (2, 3)] == ["train", "held"]
    for fold, row in enumerate(others, 1):
        trained = training_error(1, X[fold != FOLD], Y[fold != FOLD])
        assert numbers(" ".join(row)) == about([fold + 1, 8, 4, trained, ERRORS[fold]], 3)


def test_error_against_degree_marks_the_best_and_the_simplest_within_a_standard_error():
    state = generated(Generator("sine", n=24, noise=1.0, seed=11), Polynomial(degree=2), Folds(np.arange(24) % 4))
    x, y = state.document.data.x[:, 0], state.document.data.y
    chart, degrees = chart_of("complexity", state), range(8)
    errors = np.array([fold_errors(degree, np.arange(24) % 4, x, y) for degree in degrees])
    means, margins, band = errors.mean(axis=1), errors.std(axis=1, ddof=1) / 2, called(chart, "CV ± SE", Band)
    same(called(chart, "Training").y[:8], [training_error(degree, x, y) for degree in degrees], 1e-6)
    same([called(chart, "CV ± SE").x[:8], called(chart, "CV ± SE").y[:8]], [degrees, means], 1e-6)
    same([band.low[:8], band.high[:8]], [means - margins, means + margins], 1e-6)
    best = means.argmin()
    simplest = np.flatnonzero(means <= means[best] + margins[best])[0]
    assert simplest < best
    stands_at(chart.keyed()["best"], best, means[best])
    stands_at(chart.keyed()["one-se"], simplest, means[simplest])
    new = np.linspace(0, 10, 2000)
    true = [1 + mse(polynomial(x, y, degree)(new), 5 + 3 * np.sin(np.pi * new / 5)) for degree in range(4)]
    same(called(chart, "True").y[:4], true, 0.01)
    for key, label in ("best", "Best"), ("one-se", "1-SE pick"):
        assert Swatch(label, "ink", look_of(chart.keyed()[key])) in chart.figure.legend
    assert covers(chart.figure.y, called(chart, "Training").y[:8])
    assert chart.keyed()["now"].x == 2 and covers(chart.figure.y, means[:5]) and chart.figure.x.label == "Degree"


def test_error_against_k_agrees_with_scikit_learn_on_a_test_set():
    x, y = scattered(12)
    curve = called(chart_of("complexity", state_of(x, y, NearestNeighbors(), HOLD_OUT)), "Test")
    fits = (KNeighborsRegressor(k).fit(x[~TESTED], y[~TESTED]) for k in range(1, 6))
    same([curve.x[:5], curve.y[:5]], [range(1, 6), [mse(fit.predict(x[TESTED]), y[TESTED]) for fit in fits]])


def test_a_sweep_over_words_puts_them_along_the_axis():
    document = state_of(model=Polynomial(degree=1, standardize=False)).document
    sweep = sweep_folds(document.model, "intercept", [True, False], document.data, document.partition)
    picture = legible(sweep_picture(sweep, document))
    (chart,) = picture.charts
    assert (picture.title, picture.phrases[0].words) == ("Error against intercept", "Held-out validation")
    stands_at(called(chart, "Training"), [0, 1], [training_error(1), mse(X * (X @ Y) / (X @ X), Y)])
    assert chart.figure.x.named == ((0, "True"), (1, "False")) and covers(chart.figure.x, 0, 1)


def test_the_heat_map_is_brighter_where_scikit_learn_scores_better():
    state = state_of(model=Polynomial(degree=3, penalty=1))
    picture = panel("complexity", state, across="degree", up="penalty")
    chart, z = picture.charts[0], StandardScaler().fit_transform(X[:, None])
    shares, (star, _, ring) = only(chart.marks, Heat).shares, of_kind(chart.marks, Dots)
    degrees, penalties = ([float(label) for _, label in axis.named] for axis in (chart.figure.x, chart.figure.y))

    def error(row, column):
        powers = z ** np.arange(int(degrees[column]) + 1)
        return -cross_val_score(Ridge(penalties[row]), powers, Y, cv=SPLITS, scoring="neg_mean_squared_error").mean()

    assert shares.shape == (len(penalties), len(degrees)) and shares[star.y, star.x] == 1 and shares.min() == 0
    assert numbers(chart.figure.title) == about([error(star.y, star.x)], 2)
    assert list(np.argsort(-shares[star.y, :4])) == list(np.argsort([error(star.y, column) for column in range(4)]))
    assert degrees[int(ring.x)] == 3 and penalties[int(ring.y)] <= 1 <= penalties[int(np.ceil(ring.y))]
    assert (chart.figure.x.label, chart.figure.y.label) == ("Degree", "Penalty λ") and ring.hollow
    assert picture.offers["across"].choices.items() >= {("degree", "Degree"), ("penalty", "Penalty λ")}
    assert (chart.figure.x.low, chart.figure.x.high) == (-0.5, len(degrees) - 0.5)
    assert [offer.chosen for offer in picture.offers.values()] == ["degree", "penalty"]
    assert "penalty" in picture.offers["up"].choices and "degree" not in picture.offers["up"].choices


def test_a_model_with_nothing_to_tune_says_so():
    assert "no number to tune" in chart_of("complexity", state_of(model=JoinTheDots())).figure.message


def three_polynomials():
    rows = tuple(edits.candidate(Polynomial(degree=degree), tuned=degree == 5) for degree in (1, 2, 5))
    return state_of(model=Polynomial(degree=5), compared=rows)


def test_the_comparison_ticks_the_lowest_held_out_error_and_stars_a_tuned_model():
    picture = panel("comparison", three_polynomials())
    table, rows = picture.table, cells(picture.table)
    for degree, row in zip((1, 2, 5), rows, strict=True):
        assert numbers(" ".join(row[:4])) == about(
            [degree, training_error(degree), fold_errors(degree).mean(), degree + 1], 3
        )
    assert fold_errors(2).mean() < min(fold_errors(1).mean(), fold_errors(5).mean())
    assert [row[0][0] for row in rows] == ["P", "✓", "*"] and (table.bold, table.marked) == (1, 2)
    assert table.headings == ("Model", "Train", "CV", "df") and "* Optimistic" in picture.caption
    assert [table.colour(2, column) for column in range(3)] == [candidate_colour(2), "train", "held"]
    split = panel("comparison", state_of(cv=HOLD_OUT, compared=three_polynomials().document.compared[:1]))
    assert (split.table.headings[2], cells(split.table)[0][2]) == (
        "Test",
        f"{ERRORS[1]:#.3g}",
    ) and "keep that too" in split.caption
    hidden = panel("comparison", viewed(three_polynomials(), veils=Veils((BEST,)))).table
    assert "Keep models here" in chart_of("comparison", state_of()).figure.message
    assert hidden.bold is None and "✓" not in str(cells(hidden))


def test_side_by_side_each_model_has_its_curve_and_its_score():
    (grid,) = chart_of("comparison", three_polynomials(), mode="side-by-side").marks
    for degree, cell in zip((1, 2, 5), grid.cells, strict=True):
        follows(only(cell.marks, Curve), polynomial(degree=degree))
        label = only(cell.marks, Label)
        assert numbers(cell.figure.title + " " + label.text) == about([degree, fold_errors(degree).mean()], 3)
        assert ("✓" in label.text, EVERYWHERE in cell.marks) == (degree == 2, degree == 5)
        assert (label.x, label.y) == pytest.approx((cell.figure.x.at(0.5), cell.figure.y.high))
