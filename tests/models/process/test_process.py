"""The Gaussian process, against scikit-learn's and against its own definition."""

import warnings

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, ExpSineSquared, Matern, WhiteKernel

import regviz
from regviz import GaussianProcess
from regviz.data.sample import Sample
from regviz.models.process.fast.state_space import StateSpace
from regviz.models.process.kernels import COVARIANCES
from regviz.models.process.places import Places
from regviz.models.weights import ErrorBars
from regviz.queries.query import Answers
from regviz.queries.simulations import Bundled
from regviz.queries.slices import Transect
from tests.models.contract import refitted_scores, responses, sample, tied_sample, uneven

FIXED = {"length": 1.3, "signal": 1.7, "noise": 0.4, "period": 3.1, "season": 0.6, "wander": 0.2}
every_kernel = pytest.mark.parametrize("kernel", COVARIANCES)


def correlation(kernel, length, period=1.0, season=1.0, wander=1.0, **_):
    if kernel == "seasonal":
        parts = RBF(length) + season**2 * RBF(20 * period) * ExpSineSquared(1, period) + wander**2 * RBF(period)
        return 1 / (1 + season**2 + wander**2) * parts
    if kernel == "periodic":
        return ExpSineSquared(length, period)
    return RBF(length) if kernel == "rbf" else Matern(length, nu=int(kernel[-2]) / 2)


def peer(kernel, settings, x, y, weights=None):
    """Fitted to y less its mean, which is returned too."""
    mean, covariance = np.average(y, weights=weights), settings["signal"] ** 2 * correlation(kernel, **settings)
    noise = settings["noise"] ** 2 / (1 if weights is None else weights)
    return GaussianProcessRegressor(covariance, alpha=noise, optimizer=None).fit(x, y - mean), mean


def assert_agrees(fit, kernel, settings, at):
    theirs, mean = peer(kernel, settings, fit.x, fit.y, fit.sample_weight)
    curve, covariance = theirs.predict(at, return_cov=True)
    sds, bands, root = np.sqrt(covariance.diagonal()), fit.intervals(at), fit.posterior(at).root
    assert_allclose(fit.predict(at), mean + curve, atol=1e-8)
    assert_allclose(bands.confidence.high, mean + curve + 1.96 * sds, atol=1e-7)
    assert_allclose(bands.prediction.low, mean + curve - 1.96 * np.hypot(sds, settings["noise"]), atol=1e-7)
    assert_allclose(root @ root.T, covariance, atol=1e-8)
    assert fit.log_evidence == pytest.approx(theirs.log_marginal_likelihood_value_, rel=1e-9)


@every_kernel
@pytest.mark.parametrize(("n", "weighted"), [(25, False), (25, True), (400, True)])
def test_at_fixed_settings_it_is_scikit_learns(kernel, n, weighted):
    fit = GaussianProcess(kernel, **FIXED).fit(*tied_sample(n), uneven(n) if weighted else None)
    assert_agrees(fit, kernel, FIXED, np.append(np.linspace(-3, 13, 90), 500)[:, None])


@pytest.mark.parametrize(("kernel", "n", "inputs"), [("rbf", 60, 3), ("matern52", 60, 20), ("matern12", 1250, 2)])
def test_and_with_several_inputs(kernel, n, inputs):
    assert_agrees(GaussianProcess(kernel, **FIXED).fit(*sample(n, inputs)), kernel, FIXED, sample(9, inputs, 1)[0])


@pytest.mark.parametrize(
    ("kernel", "n", "inputs"),
    [*((kernel, n, 1) for kernel in list(COVARIANCES)[:5] for n in (12, 170)), ("rbf", 70, 3), ("matern32", 40, 20)],
)
def test_tuning_finds_at_least_scikit_learns_evidence(kernel, n, inputs):
    x, y = sample(n, inputs, seed=n)
    fit, start = GaussianProcess(kernel).fit(x, y), ConstantKernel() * correlation(kernel, 1.0, 6.0) + WhiteKernel()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        theirs = GaussianProcessRegressor(start, n_restarts_optimizer=1, random_state=0).fit(x, y - y.mean())
    assert fit.log_evidence >= theirs.log_marginal_likelihood_value_ - 1e-6
    assert fit.log_evidence == pytest.approx(peer(kernel, fit.chosen, x, y)[0].log_marginal_likelihood_value_, abs=1e-5)


@pytest.mark.parametrize("given", [{"length": 0.8}, {"noise": 0.5}, {"signal": 3}, {"signal": 3, "noise": 0.2}])
def test_only_what_is_unset_is_tuned(given):
    (x, y), weights = tied_sample(), uneven()
    fit = GaussianProcess(**given).fit(x, y, weights)
    assert fit.chosen.keys() == {"length", "signal", "noise"} - given.keys()
    for name, value in fit.chosen.items():
        for factor in (0.99, 1.01):
            other = peer("rbf", given | fit.chosen | {name: value * factor}, x, y, weights)[0]
            assert other.log_marginal_likelihood_value_ < fit.log_evidence


def test_absolute_error_bars_are_the_noise():
    (x, y), weights = sample(), 10 * uneven()
    fit = GaussianProcess().with_error_bars(ErrorBars.ABSOLUTE).fit(x, y, weights)
    theirs, mean = peer("rbf", fit.chosen | {"noise": 1}, x, y, weights)
    curve, sds = theirs.predict(x, return_std=True)
    assert_allclose(fit.intervals(x).prediction.high, mean + curve + 1.96 * np.hypot(sds, np.median(weights**-0.5)))


def test_a_season_is_found_and_carried_on():
    def truth(x):
        return 0.4 * x + np.sin(2 * np.pi * x / 1.25)

    x = np.linspace(0, 10, 90)
    fit = GaussianProcess("seasonal").fit(x, truth(x) + np.random.default_rng(0).normal(0, 0.1, 90))
    assert fit.chosen["period"] == pytest.approx(1.25, rel=0.01)
    assert_allclose(fit.predict(x / 5 + 10), truth(x / 5 + 10), atol=0.3)


@pytest.mark.parametrize(
    ("model", "n", "scheme"),
    [
        (GaussianProcess("matern32", **FIXED), 40, regviz.KFold(5)),
        (GaussianProcess("seasonal", **FIXED), 30, regviz.LeaveOneOut()),
        (GaussianProcess(), 150, regviz.KFold(5)),
        (GaussianProcess("matern52"), 220, regviz.KFold(5)),
    ],
)
def test_the_score_is_that_of_refitting_and_retuning_each_fold(model, n, scheme):
    (x, y), weights = tied_sample(n), uneven(n)
    score = regviz.cross_validate(model, x, y, scheme, weights)
    assert_allclose(score.fold_mse, refitted_scores(model, x, y, score.partition, np.square, weights), rtol=1e-6)


@pytest.mark.parametrize(("kernel", "n"), [("matern32", 20), ("rbf", 70)])
def test_the_weights_on_the_points_are_the_response_to_each_y(kernel, n):
    model, (x, y), weights = GaussianProcess(kernel, 3, 1.7, 0.4), tied_sample(n), uneven(n)
    fit, hat = model.fit(x, y, weights), responses(model, x, x, weights)
    assert_allclose([fit.point_weights(at) for at in x], hat, atol=1e-8)
    assert_allclose(fit.leverage, hat.diagonal(), atol=1e-8)


def scripted(model, x, y, *weights):
    script, names = model.resolve(x).script(x.shape[1]), {"np": np}
    exec("\n".join((*script.imports, script.body)), names)
    return names["fit"](x, y, *weights)


@pytest.mark.parametrize(
    "model",
    [
        *(GaussianProcess(kernel, **FIXED) for kernel in COVARIANCES),
        GaussianProcess("matern32"),
        GaussianProcess("periodic"),
        GaussianProcess(noise=0.2),
        GaussianProcess(signal=2),
    ],
    ids=GaussianProcess.describe,
)
def test_the_script_gives_the_same_curve(model):
    (x, y), weights = sample(25), uneven(25)
    assert_allclose(scripted(model, x, y, weights)(x), model.fit(x, y, weights).fitted, atol=1e-5)


def test_a_copied_row_does_not_turn_the_curve_into_spikes():
    x, y = sample(22)
    copied = np.vstack((x, x[:2])), np.append(y, y[:2])
    fit, at = GaussianProcess().fit(*copied), np.linspace(0, 10, 50)[:, None]
    assert_allclose(fit.predict(at), GaussianProcess().fit(x, y).predict(at), atol=0.2)
    assert_allclose(scripted(GaussianProcess(), *copied)(at), fit.predict(at), atol=1e-5)


@every_kernel
def test_the_units_do_not_matter(kernel):
    x = np.linspace(0, 10, 24) + np.random.default_rng(1).uniform(0, 0.3, 24)
    y = np.sin(2 * x) + np.random.default_rng(2).normal(0, 0.1, 24)
    moved = GaussianProcess(kernel).fit(1.7e9 + 3600 * x, 1e-30 * y)
    assert_allclose(1e30 * moved.fitted, GaussianProcess(kernel).fit(x, y).fitted, atol=1e-3)


def test_without_noise_it_passes_through_the_points():
    x, y = sample(15)
    assert_allclose(GaussianProcess("matern32", noise=0).fit(x, y).fitted, y, atol=1e-5)


SIZES = st.sampled_from([1e-300, 1e-9, 1, 1e9, 1e99])


@given(
    st.sampled_from(list(COVARIANCES)),
    st.fixed_dictionaries({name: st.none() | SIZES for name in FIXED}),
    st.lists(st.tuples(st.integers(0, 9), st.integers(-3, 3)), min_size=1, max_size=7),
    SIZES,
    SIZES,
)
def test_any_legal_settings_give_a_curve(kernel, settings, points, across, up):
    x, y = np.transpose(points) * [[across], [up]]
    fit = GaussianProcess(kernel, **settings).fit(x, y)
    assert np.isfinite(fit.predict(x)).all() and np.isfinite(fit.intervals(fit.x).prediction).all()
    assert fit.model.with_values(fit.chosen).tuned_names == ()


def test_many_points_on_one_input():
    x, y = sample(20_000)
    fit, at = GaussianProcess().fit(x, y), np.linspace(0, 10, 30)
    assert_allclose(fit.predict(at), np.sin(at), atol=0.06)
    assert fit.chosen["noise"] == pytest.approx(0.3, rel=0.02)


@pytest.mark.parametrize(
    ("model", "n", "inputs", "words"),
    [
        (GaussianProcess(), 100_001, 1, "at most 100,000 points"),
        (GaussianProcess(), 3001, 2, "With several inputs, .* at most 3,000"),
        (GaussianProcess("matern32"), 3001, 1, "With the Matérn 3/2 kernel"),
        (GaussianProcess(length=0.001), 3001, 1, "With so short a length"),
        (GaussianProcess("periodic"), 9, 2, "one input only"),
    ],
)
def test_beyond_its_limits_it_refuses(model, n, inputs, words):
    for work in (model.fit, lambda x, y: regviz.cross_validate(model, x, y).mse):
        with pytest.raises(regviz.InputError, match=words):
            work(*sample(n + 400 * (n < 10_000), inputs))


def test_the_command_line_reports_what_was_tuned(cli, tmp_path):
    x, y = sample(30)
    np.savetxt(path := tmp_path / "a.csv", np.c_[x, y], delimiter=",", header="x,y", comments="")
    found = cli("fit", path, "--model", "gp", "--set", "noise=0.3", "--json")
    assert found["chosen"].keys() == {"length", "signal"}
    theirs = peer("rbf", found["chosen"] | {"noise": 0.3}, x, y)[0]
    assert found["log_evidence"] == pytest.approx(theirs.log_marginal_likelihood_value_)
    assert f"length {found['chosen']['length']:.7g}" in cli("fit", path, "--model", "gp", "--set", "noise=0.3")


def test_the_bootstraps_repeats_are_not_taken_for_a_lack_of_noise():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, (40, 1))
    data = Sample.of(x, np.sin(x[:, 0] / 2) + rng.normal(0, 0.3, 40))
    bundle = Answers()(Bundled(regviz.GaussianProcess(), data, None, 10, False, Transect(0, 0, 10, (0,))))
    assert bundle.parts.variance[0] < 0.3**2 / 3


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("length", [1e-3, 0.3, 1e4])
def test_kalmans_filter_keeps_its_digits_with_nearly_tied_x_at_any_noise(order, length):
    x = np.array([0, 1e-13, 0.1, 0.3, 0.5, 0.5 + 1e-9, 0.5 + 2e-6, 0.501, 0.8, 1])
    places, ratios = Places(x[:, None], np.sin(4 * x) + np.cos(1e3 * x), uneven(10)), [1e-10, 1e-3, 1e10]
    space = StateSpace(places, order)
    for ratio, determinant, form in zip(ratios, *space.terms(space.band(length), ratios), strict=True):
        with mpmath.workdps(60):
            at, roots = ([mpmath.mpf(value) for value in values] for values in (places.x[:, 0], places.roots))
            matrix = ratio * mpmath.eye(10)
            for i, j in np.ndindex(10, 10):
                u = abs(at[i] - at[j]) * mpmath.sqrt(2 * order - 1) / length
                matrix[i, j] += roots[i] * roots[j] * sum([1, u, u * u / 3][:order]) * mpmath.exp(-u)
            y = mpmath.matrix(places.roots * places.y)
            assert determinant == pytest.approx(float(mpmath.log(mpmath.det(matrix))), abs=1e-9)
            pulls = np.array(mpmath.lu_solve(matrix, y).tolist(), float)[:, 0]
            assert_allclose(space.smoothed(length, ratio), places.y - ratio * pulls / places.roots, atol=1e-9)
            assert form == pytest.approx(float((y.T * mpmath.lu_solve(matrix, y))[0]), rel=1e-9)
