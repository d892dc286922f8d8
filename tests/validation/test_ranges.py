import numpy as np
import pytest

import regviz

PENALTY, DEGREE, K = (
    regviz.Linear.param("penalty"),
    regviz.Polynomial.param("degree"),
    regviz.NearestNeighbors.param("k"),
)


def sine(n):
    rng = np.random.default_rng(0)
    return (x := rng.uniform(0, 10, n)), 3 * np.sin(0.2 * np.pi * x) + rng.normal(0, 0.6, n)


def test_values_are_round_and_include_both_ends():
    assert regviz.values_between(0.01, 100, True, PENALTY, 5) == [0.01, 0.1, 1, 10, 100]
    assert regviz.values_between(0, 0.3, False, PENALTY, 4) == [0, 0.1, 0.2, 0.3]
    assert regviz.values_between(1000, 1000.2, False, PENALTY, 3) == [1000, 1000.1, 1000.2]
    assert regviz.values_between(2, 5, True, DEGREE) == [2, 3, 4, 5]
    assert regviz.values_between(1, 1000, True, K, 4) == [1, 10, 100, 1000]
    assert regviz.values_between(2, 2, False, PENALTY) == [2]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((0, 1, True, PENALTY), "above 0"),
        ((2, 1, False, PENALTY), "upwards"),
        ((1, 99, False, DEGREE), "at most 30"),
        ((0, np.inf, False, PENALTY), "finite"),
        ((0, 1, False, PENALTY, 1), "number of values"),
        ((0, 1, False, regviz.Linear.param("intercept")), "not a number"),
    ],
)
def test_bad_ranges(arguments, words):
    with pytest.raises(regviz.InputError, match=words):
        regviz.values_between(*arguments)


def test_the_default_range_leaves_out_a_flat_end():
    swept, whole = (regviz.sweep(regviz.Polynomial(), "degree", values, *sine(3000)) for values in (None, range(31)))
    assert 9 <= len(swept.values) <= 13 and swept.cv_mse.min() < 1.01 * whole.cv_mse.min()
    assert swept.cv_mse == pytest.approx(whole.cv_mse[: len(swept.values)])


def test_the_default_range_keeps_the_rise_of_overfitting():
    swept = regviz.sweep(regviz.Polynomial(), "degree", None, *sine(30))
    assert swept.cv_mse[-1] > 3 * swept.cv_mse[0] >= swept.cv_mse[8:-1].max(initial=0)
    neighbours = regviz.sweep(regviz.NearestNeighbors(), "k", None, *sine(3000))
    assert neighbours.values[0] == 1 and 1 < neighbours.best < neighbours.values[-1]


def test_a_range_may_pass_as_many_weights_as_points():
    model = regviz.RadialBasis()
    swept = regviz.sweep(model, "count", regviz.values_between(2, 200, True, model.param("count"), 5), *sine(12))
    assert swept.values[-1] == 200 and np.isfinite(swept.cv_mse).all() and swept.train_mse[-1] < 1e-12
