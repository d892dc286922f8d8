"""The panels about other samples. Where they are random, they are held to what theory expects."""

import numpy as np
import pytest

from regviz.data.generators import Generator
from regviz.figures.marks import Boxes, Curve, Dots, Label, Rule
from regviz.models.basis import Polynomial
from regviz.models.local import KernelRegression, NearestNeighbors
from regviz.validation.splits import Folds
from tests.figures.reading import (
    X,
    about,
    called,
    chart_of,
    covers,
    fold_errors,
    follows,
    frames,
    generated,
    legend,
    mse,
    numbers,
    of_kind,
    only,
    panel,
    polynomial,
    same,
    stands_at,
    state_of,
)

BOWL = Generator("quadratic", n=40, noise=0.5, even=True)


def bowl(x):
    return 2 + 0.2 * (x - 4) ** 2


def true_error(x, y):
    """Of a line through points from the bowl."""
    new = np.linspace(0, 10, 4000)
    return mse(polynomial(x, y)(new), bowl(new)) + 0.5**2


def test_bias_falls_and_variance_rises_with_the_degree():
    picture = panel("bias-variance", generated(BOWL, Polynomial(degree=1)), repeats="300")
    chart, x, new = picture.charts[0], np.linspace(0, 10, 40), np.linspace(0, 10, 4000)
    bias, variance, total = (called(chart, label).y for label in ("Bias²", "Variance", "Test error"))
    same(bias[:4], [mse(polynomial(x, bowl(x), degree)(new), bowl(new)) for degree in range(4)], 0.005)
    assert variance[:4] == pytest.approx(0.25 * np.arange(1, 5) / 40, rel=0.25)  # σ²p/n
    same(total, bias + variance + 0.25)
    assert called(chart, "Noise", Rule).y == 0.25 and chart.keyed()["now"].x == 1
    assert picture.caption == f"Bias² {bias[1]:.3g} + variance {variance[1]:.3g} + noise 0.25 = {total[1]:.3g}"
    assert covers(chart.figure.y, total[:4]) and set(picture.offers) == {"repeats", "redraw"}


def test_a_model_with_nothing_to_tune_has_a_bar_for_each_part():
    picture = panel("bias-variance", generated(Generator("line", n=40, noise=0.5, even=True)))
    chart = picture.charts[0]
    names = dict(chart.figure.x.named)
    bars = {names[round((bar.x0 + bar.x1) / 2, 9)]: bar.y1 - bar.y0 for bar in of_kind(chart.marks, Boxes)}
    expected = {"Bias²": 0, "Variance": 0.25 * 2 / 40, "Noise": 0.25, "Test error": 0.25 * 42 / 40}
    assert bars == pytest.approx(expected, abs=0.004) and picture.caption.startswith("Bias² ≈ 0 + ")
    assert covers(chart.figure.x, 0, 3) and covers(chart.figure.y, 0, 0.27)


def test_real_data_has_only_a_variance():
    picture = panel("bias-variance", state_of(model=NearestNeighbors(k=2)))
    assert list(legend(picture.charts[0])) == ["Variance"] and list(picture.offers) == ["repeats"]
    assert numbers(picture.caption) == about([called(picture.charts[0], "Variance").y[1]], 3)


def test_the_learning_curve_ends_at_the_errors_of_the_whole_sample():
    chart, data = chart_of("learning-curve", generated(BOWL, cv=Folds(np.arange(40) % 4))), BOWL.sample()
    x, y, training, held_out = data.x[:, 0], data.y, called(chart, "Training"), called(chart, "Held-out")
    same([training.x[-1], training.y[-1]], [40, mse(polynomial(x, y)(x), y)])
    same([held_out.x[-1], held_out.y[-1]], [40, fold_errors(1, np.arange(40) % 4, x, y).mean()])
    same(called(chart, "True").y[-1], true_error(x, y), 0.005)
    assert (training.y < held_out.y).all() and (training.colour, held_out.colour) == ("train", "held")
    assert covers(chart.figure.x, training.x) and covers(chart.figure.y, training.y[-1], held_out.y[-1])
    assert "True" not in legend(chart_of("learning-curve", state_of()))


def test_over_new_splits_only_leave_one_out_stands_still():
    generator = Generator("quadratic", n=14, noise=0.5, even=True)
    chart, x, y = chart_of("spread", generated(generator)), np.linspace(0, 10, 14), generator.sample().y
    rows = ["30% hold-out: 1 fit", "3-fold: 3 fits", "10-fold: 10 fits", "Leave-one-out: 14 fits"]
    assert [label for _, label in chart.figure.y.named] == rows
    clouds = of_kind(chart.marks, Dots)
    for (place, _), dots in zip(chart.figure.y.named, clouds, strict=True):
        assert abs(dots.y - place).max() < 0.5 and covers(chart.figure.y, dots.y) and covers(chart.figure.x, dots.x)
    stands_at(clouds[3], fold_errors(1, np.arange(14), x, y).mean(), -3)
    assert np.std(clouds[0].x) > np.std(clouds[2].x) > 0.01
    same(called(chart, "True test error of this fit", Rule).x, true_error(x, y), 0.005)
    assert covers(chart.figure.x, true_error(x, y)) and not of_kind(chart.marks, Label)


def test_over_new_samples_leave_one_out_varies_too_but_real_data_has_none():
    chart = chart_of("spread", generated(Generator("line", n=10)), mode="samples")
    assert np.ptp(of_kind(chart.marks, Dots)[3].y) > 0  # spread out, so that each can be seen
    assert np.std(of_kind(chart.marks, Dots)[3].x) > 0.1 and called(chart, "Mean true test error", Rule).x > 0.7**2
    real = panel("spread", state_of(), mode="samples")
    assert real.caption.startswith("Over new splits") and not legend(real.charts[0]) and not real.offers


def test_each_cell_of_the_grid_is_fitted_as_its_title_says():
    chart = chart_of("sample-grid", generated(BOWL, Polynomial()), degree="1; 3", n="8; 15; 30")
    (grid,) = chart.marks
    titles = [f"degree = {degree}, n = {n}" for degree in (1, 3) for n in (8, 15, 30)]
    assert [cell.figure.title for cell in grid.cells] == titles and grid.columns == 3
    for cell in grid.cells:
        (degree, n), points = numbers(cell.figure.title), only(cell.marks, Dots)
        follows(only(cell.marks, Curve, legend(chart)["Fit"]), polynomial(points.x, points.y, int(degree)))
        follows(only(cell.marks, Curve, legend(chart)["True function"]), bowl)
        assert len(points.x) == n


@pytest.mark.parametrize(("model", "name"), [(NearestNeighbors(), "k"), (Polynomial(), "degree")])
def test_the_grid_passes_over_values_that_the_model_refuses(model, name):
    (grid,) = chart_of("sample-grid", generated(BOWL, model), **{name: "-2"}).marks
    assert [numbers(cell.figure.title) for cell in grid.cells] == [[v, n] for v in (1, 5) for n in (10, 20, 50)]


def test_the_grid_starts_with_a_narrow_and_a_wide_kernel_in_the_units_of_the_points():
    (grid,) = chart_of("sample-grid", state_of(1000 * X, model=KernelRegression())).marks
    narrow, wide = (numbers(cell.figure.title)[0] for cell in (grid.cells[0], grid.cells[-1]))
    assert 50 < narrow < wide / 2 < 5000


def test_useless_inputs_hurt_neighbours_more_than_a_line():
    picture = panel("dimensions", state_of(), shape="line", n=100, k=4)
    errors, distances = picture.charts
    line, neighbours = called(errors, "OLS"), called(errors, "kNN")
    nearest, mean = called(distances, "Nearest"), called(distances, "Mean")
    noise, inputs = only(errors.marks, Rule).y, np.array(line.x)
    assert noise == pytest.approx(0.7**2) and numbers(picture.phrases[0].words) == [100, 4]
    assert line.y == pytest.approx(noise * (1 + (inputs + 1) / (100 - inputs - 2)), rel=0.2)
    assert neighbours.y[0] == pytest.approx(noise * (1 + 1 / 4), rel=0.1) and neighbours.y[-1] > 2 * line.y[-1]
    assert [mean.y[0], mean.y[-1]] == pytest.approx([1 / 3, (inputs[-1] / 6) ** 0.5], rel=0.05)
    assert nearest.y[0] == pytest.approx(1 / 200, rel=0.2) and covers(distances.figure.y, mean.y)
    assert frames(errors, line, neighbours) and frames(distances, nearest, mean) and errors.figure.title == "Test MSE"
    alone = [chart_of("dimensions", state_of(), mode=mode, n=60).figure.title for mode in ("error", "distance")]
    assert alone == [errors.figure.title, distances.figure.title]
