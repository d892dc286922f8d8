"""Weights, local polynomials, bands, traces, formulas and scripts."""

import numpy as np
import pytest
import statsmodels.api as sm

from regviz.models.local import JoinTheDots, KernelRegression, LocallyWeighted, NearestNeighbors
from regviz.notation import spelt_latex
from regviz.validation.splits import KFold
from tests.models.local.samples import assert_close, every_model, name, sample, smoothers


@pytest.mark.parametrize("model", every_model(0.2), ids=name)
def test_weights_and_leverage_are_the_response_to_each_y(model):
    x, _ = sample(10, layout="tied")
    at = np.vstack((x, [[0.35], [5]]))
    responses = np.array([model.fit(x, unit).predict(at) for unit in np.eye(10)]).T
    fit = model.fit(x, np.arange(10))
    assert_close([fit.point_weights(place) for place in at], responses)
    assert_close(fit.leverage, responses.diagonal())


@pytest.mark.parametrize("degree", [0, 1, 2])
def test_local_fit_is_the_weighted_polynomial(degree):
    (x, y), along = sample(30), np.linspace(-1, 2, 7)
    roots = np.exp(-(((x[:, 0] - 0.4) / 0.1) ** 2) / 4)
    found = LocallyWeighted(degree, width=0.1).fit(x, y + 50).local_fit(np.array([0.4]), along[:, None])
    assert_close(found, np.polyval(np.polyfit(x[:, 0], y + 50, degree, w=roots), along))


def test_local_fit_in_a_gap_and_where_singular():
    fit, along = LocallyWeighted(2, "uniform", 1.5).fit([0, 1, 9], [0, 2, 5]), np.array([[3.0]])
    assert_close([fit.local_fit(np.array([at]), along)[0] for at in (0.5, 5.0, 9.0)], [6, np.nan, 5])


def test_bands_of_an_endless_width_are_those_of_least_squares():
    (x, y), at = sample(25), np.array([[-1.0], [0.5]])
    bands = LocallyWeighted(width=1e9).fit(x, y).intervals(at)
    peer = sm.OLS(y, sm.add_constant(x)).fit().get_prediction(sm.add_constant(at))
    assert_close(bands.confidence, peer.conf_int().T)
    assert_close(bands.prediction, peer.conf_int(obs=True).T)


def test_no_bands_without_residuals_or_for_too_many_points():
    assert NearestNeighbors(1).fit(*sample(25)).intervals(np.zeros((1, 1))) is None
    assert NearestNeighbors(5).fit(*sample(5000)).intervals(np.zeros((1, 1))) is None


@pytest.mark.parametrize(
    ("model", "x", "y"),
    [
        (NearestNeighbors(1), [0, 1.5, 1.5, 3, 3, 5], [1, 1, 2, 2, 4, 4]),
        (KernelRegression(k=2), [0, 2.5, 2.5, 5], [1.5, 1.5, 3, 3]),
        (JoinTheDots(), [0, 1, 2, 4, 5], [1, 1, 2, 4, 4]),
        (
            KernelRegression("uniform", 0.5),
            [0, 0.5, 0.5, 1.5, 1.5, 2.5, 2.5, 3.5, 3.5, 4.5, 4.5, 5],
            [np.nan, np.nan, 1, 1, 2, 2, np.nan, np.nan, 4, 4, np.nan, np.nan],
        ),
    ],
    ids=name,
)
def test_exact_steps_corners_and_gaps(model, x, y):
    np.testing.assert_array_equal(model.fit([1, 2, 4], [1, 2, 4]).trace(0, 5, 100), (x, y))


@pytest.mark.parametrize("n", [3, 3000])
def test_gaps_of_a_smooth_kernel_end_exactly(n):
    x = np.append(np.linspace(1, 2, n), 4)
    along, curve = KernelRegression("tricube", 0.5).fit(x, x).trace(0, 5, 77)
    changes = np.flatnonzero(np.diff(np.isnan(curve)))
    assert along[changes].tolist() == along[changes + 1].tolist() == [0.5, 2.5, 3.5, 4.5]


@pytest.mark.parametrize("model", every_model(0.08), ids=name)
@pytest.mark.parametrize("layout", ["uniform", "tied"])
def test_the_trace_lies_on_the_curve_between_its_vertices(model, layout):
    fit = model.fit(*sample(14, layout=layout, seed=3))
    x, y = fit.trace(-0.1, 1.1, 6000)
    assert (x[0], x[-1]) == (-0.1, 1.1)
    assert (np.diff(x) >= 0).all()
    at = np.random.default_rng(0).uniform(-0.1, 1.1, 3000)
    assert_close(np.interp(at, x, y), fit.predict(at), 0.02)


@pytest.mark.parametrize("model", [JoinTheDots(), NearestNeighbors(1), NearestNeighbors(2, "distance")], ids=name)
def test_a_crowded_trace_is_short_and_keeps_each_columns_extremes(model):
    x, y = sample(20_000)
    along, curve = model.fit(x, y).trace(0, 1, 50)
    assert len(along) <= 5 * 50 + 7
    for column in range(50):
        inside, near = np.floor(x[:, 0] * 50) == column, np.abs(along * 50 - column - 0.5) < 0.52
        assert curve[near].min() <= y[inside].min() < y[inside].max() <= curve[near].max()


def test_steps_closer_together_than_rounding_still_show_the_shape():
    x = 1.7e9 + np.arange(5000) * 1e-6
    along, curve = NearestNeighbors(20).fit(x, np.arange(5000) / 5000).trace(x[0], x[-1], 50)
    assert_close(curve, (along - x[0]) / 0.005, 0.03)


def test_a_crowded_trace_keeps_a_wide_gap():
    x, y = sample(20_000)
    along, curve = KernelRegression("uniform", 1e-5).fit(x + (x > 0.5), y).trace(0, 2, 50)
    assert len(along) <= 5 * 50 + 7
    assert np.isnan(np.interp([0.51, 1, 1.49], along, curve)).all()
    assert np.isfinite(curve).sum() > 50


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # ziamath's own, on import
def test_formulas_typeset_and_are_short():
    import ziamath

    models = [*every_model(1), LocallyWeighted(standardize=True)]
    formulas = {formula.latex for model in models for inputs in (1, 2) for formula in model.formulas(inputs)}
    assert all(model.formulas(1)[0].title == "Definition" for model in models)
    assert any(r"\lambda = \mathrm{width}^2" in formula.latex for formula in KernelRegression().formulas(1))
    for latex in formulas:
        assert 20 < ziamath.Latex(spelt_latex(latex), size=16).getsize()[0] <= 230, latex


def scripted(model, inputs):
    script, names = model.script(inputs), {"np": np}
    exec("\n".join((*script.imports, script.body)), names)
    return names["fit"]


def assert_script_agrees(model, x, y, at):
    model, partition = model.resolved(x), KFold(3).split(len(y))
    fit = scripted(model, x.shape[1])
    assert_close(fit(x, y)(at), model.solve(x, y).evaluate(at))
    held_out = model.held_out(x, y, partition)
    for fold in range(3):
        train, test = partition.training(fold), partition.held_out(fold)
        assert_close(fit(x[train], y[train])(x[test]), held_out[test])


@pytest.mark.parametrize("model", [*every_model(0.2, span=0.2), LocallyWeighted(2, width=0.01)], ids=name)
@pytest.mark.parametrize(("layout", "shift"), [("uniform", 0), ("tied", 0), ("tied", 2000)])
def test_script_with_one_input(model, layout, shift):
    x, y = sample(18, layout=layout)
    assert_script_agrees(model, x + shift, y, np.arange(-6, 27)[:, None] / 20 + shift)


@pytest.mark.parametrize("model", smoothers(1.5, span=0.6), ids=name)
@pytest.mark.parametrize("inputs", [1, 2])
def test_script_with_standardized_inputs(model, inputs):
    x, y = sample(30, inputs, "tied")
    x *= [100, 1][:inputs]
    assert_script_agrees(model.with_value("standardize", True), x, y, x)
