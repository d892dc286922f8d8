"""The additive model against mgcv, and against the smoothing spline that it is for one input."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import make_smoothing_spline
from scipy.stats import t

import regviz
from regviz import Additive
from regviz.assets import RESOURCES
from regviz.models.additive.factors import factored
from tests.models.contract import refitted_scores, responses, sample, uneven
from tests.models.smooth.scripts import scripted

NEW = np.array([[35, 14, 0, 0], [45, 17, 1, 0], [55, 20.5, 0, 1]])


def penguins():
    table = pd.read_csv(RESOURCES / "examples" / "penguins.csv").iloc[:, :5].dropna()
    levels = pd.get_dummies(table.species, drop_first=True)
    return np.column_stack((table.iloc[:, 1:3], levels)).astype(float), table.iloc[:, 4].to_numpy(float)


# The numbers are those of gam(mass ~ s(length, bs = "cr") + s(depth, bs = "cr") + species, method = "REML"), given
# the same knots.


def test_weighted_predictions_and_degrees_of_freedom_are_mgcvs():
    x, y = penguins()
    fit = Additive().fit(x, y, 1 + np.arange(len(y)) % 3)
    assert_allclose(fit.predict(NEW), [2493.50683, 3327.76378, 6400.73443], rtol=1e-6)
    assert_allclose(fit.partial_effects.freedom, [2.4773445, 3.05735549, 1, 1], rtol=1e-5)
    assert fit.degrees_of_freedom == pytest.approx(8.53469999, rel=1e-5)


@pytest.mark.parametrize(
    ("column", "effects", "errors"),
    [
        (0, [-516.1372891, 88.1057423, 500.6618195], [73.4123321, 24.048312, 89.7534359]),
        (1, [-725.1468338, 38.0702524, 563.8007787], [78.1948113, 24.7130241, 66.5027365]),
    ],
)
def test_partial_effects_and_their_bands_are_mgcvs(column, effects, errors):
    parts, at = Additive().fit(*penguins()).partial_effects, NEW[:, [column]]
    assert_allclose(parts.of([column], at), effects, rtol=1e-5)
    low, high = parts.band([column], at)
    assert_allclose((high - low) / 2 / t.ppf(0.975, 342 - 8.31996267), errors, rtol=1e-5)


def test_the_parts_average_zero_and_add_up_to_the_fit():
    (x, y), weights = penguins(), uneven(342)
    fit = Additive().fit(x, y, weights)
    parts = [fit.partial_effects.of(columns, x[:, columns]) for columns in ([0], [1], [2, 3])]
    assert_allclose(np.array(parts) @ weights, 0, atol=1e-6)
    assert_allclose(np.average(y, weights=weights) + sum(parts), fit.fitted)


def test_with_a_knot_at_every_point_it_is_the_smoothing_spline():
    (x, y), weights = sample(25), uneven(25)
    x = np.sort(x[:, 0])
    theirs = make_smoothing_spline(x, y, weights, 1e-4 * np.ptp(x) ** 3)
    assert_allclose(Additive(1e-4, 25).fit(x, y, weights).fitted, theirs(x), atol=1e-9)


def test_each_input_can_have_its_own_penalty():
    x, y = sample(60, 2)
    assert_allclose(Additive([1e30, 0]).fit(x, y).partial_effects.freedom, [1, 9], atol=1e-5)
    chosen = Additive().fit(x, y)
    assert_allclose(Additive(**chosen.chosen).fit(x, y).fitted, chosen.fitted, atol=1e-10)
    with pytest.raises(regviz.InputError, match="one for each input"):
        Additive([1, 2, 3]).fit(x, y)


def test_at_a_set_penalty_the_leverages_and_bands_follow_from_the_hat_matrix():
    (x, y), weights, model = sample(30, 2), uneven(30), Additive(0.003, 6)
    fit, hat = model.fit(x, y, weights), responses(model, x, x, weights)
    assert_allclose([fit.point_weights(at) for at in x], hat, atol=1e-10)
    assert_allclose(fit.leverage, hat.diagonal())
    spare = np.sum(weights[:, None] * (np.eye(30) - hat) ** 2 / weights)
    reach = t.ppf(0.975, spare) * np.sqrt(fit.sse / spare * (hat**2 @ (1 / weights)))
    assert_allclose(fit.intervals(x).confidence.low, hat @ y - reach, rtol=1e-8)


@pytest.mark.parametrize("model", [Additive(), Additive(0.01), Additive([1, 1e-4], 5)], ids=repr)
def test_folds_and_scripts_with_a_category_and_weights(model):
    (x, y), weights, partition = penguins(), uneven(342), regviz.KFold(3).split(342)
    found = model.resolve(x).fold_scores(x, y, partition, weights=weights)
    assert_allclose(found, refitted_scores(model, x, y, partition, np.square, weights), rtol=1e-7)
    assert_allclose(scripted(model.resolve(x), x, y, weights)(x), model.fit(x, y, weights).fitted, rtol=1e-6)


def test_many_inputs_with_different_numbers_of_knots():
    x, y = sample(150, 9)
    x[:, 2], x[:, 3], x[:, 7] = x[:, 2] // 2, x[:, 3] > 5, x[:, 7] // 3
    fit = Additive().fit(x, y)
    assert_allclose(fit.fitted, scripted(Additive().resolve(x), x, y, np.ones(150))(x), atol=1e-5)
    model = Additive(1e-3)
    assert_allclose(model.fit(x, y).leverage, responses(model, x, x, None).diagonal())


@pytest.mark.parametrize("seed", range(6))
def test_with_more_functions_than_points_the_folds_are_still_those_of_refitting(seed):
    (x, y), partition = sample(20, 8, seed), regviz.KFold(5).split(20)
    model = Additive().resolve(x)
    assert_allclose(model.held_out(x, y, partition), model.refit_held_out(x, y, partition), rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("inputs", [1, 2, 3])
def test_folds_that_leave_a_curve_open_are_those_of_refitting(inputs):
    partition = regviz.KFold(3).split(9)
    for seed in range(40):
        x = np.random.default_rng(seed).integers(0, 4, (9, inputs)).astype(float)
        y, model = np.sin(x[:, 0]), Additive().resolve(x)
        assert_allclose(model.held_out(x, y, partition), model.refit_held_out(x, y, partition), rtol=1e-4, atol=1e-4)


def test_an_input_with_two_of_its_values_left_gets_its_line():
    model = Additive().resolve([0, 1, 2, 3, 4])
    x, y = np.array([[1.0], [1], [4], [4], [4]]), np.array([1, 1, 7, 7, 7.0])
    at = np.array([[0.0], [2], [3]])
    assert_allclose(model.fit(x, y).predict(at), [-1, 3, 5], atol=1e-8)
    assert_allclose(scripted(model, x, y, np.ones(5))(at), [-1, 3, 5], atol=1e-8)


def test_a_factor_that_rounding_spoils_is_mended():
    gram = np.array([[[1, 1 + 1e-9], [1 + 1e-9, 1]]])
    (factor,) = factored(gram, np.full((1, 2), 1e-10))
    assert factor[1, 0] == 0
    assert_allclose(np.linalg.eigvalsh(factor.T @ factor), [1e-10, 2], rtol=1e-4)


def test_a_repeated_input_changes_no_line_and_is_reported():
    x, y = sample(50)
    twice = Additive().fit(np.hstack((x, 3 * x)), y)
    assert_allclose(twice.fitted, Additive().fit(x, y).fitted, atol=1e-5)
    assert "not unique" in twice.notes[0]


def test_too_many_functions_are_refused():
    with pytest.raises(regviz.InputError, match="at most 600 functions, and this one has 693"):
        Additive(count=100).fit(*sample(200, 7))


@pytest.mark.parametrize("model", [Additive(), regviz.SmoothingSpline()], ids=repr)
@pytest.mark.parametrize("n", [60, 300])
def test_one_far_x_does_not_flatten_the_rest(model, n):
    x, y = sample(n)
    fit = model.fit(np.append(x, 1e5), np.append(y, 0))
    assert np.std(fit.fitted[:-1] - np.sin(x[:, 0])) < 0.2


@pytest.mark.parametrize("model", [Additive(count=30), regviz.SmoothingSpline()], ids=repr)
def test_a_curve_without_noise_is_followed(model):
    x = sample(300)[0][:, 0]
    assert_allclose(model.fit(x, np.sin(x)).fitted, np.sin(x), atol=5e-3)
