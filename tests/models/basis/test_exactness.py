"""Six digits wherever arithmetic allows them, and a note wherever it does not."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from regviz.models.basis import CustomBasis, Linear, Polynomial, RadialBasis, Sigmoid, Spline
from regviz.models.basis.fast import downdating
from regviz.models.catalog import CATALOG
from regviz.validation.scores import cross_validate
from regviz.validation.splits import Forward, HoldOut, KFold, LeaveOneOut
from regviz.validation.sweeps import sweep
from tests.models.basis import oracle
from tests.models.basis.cases import every_model, every_setting, sine

HARD_FITS = Path(__file__).with_name("hard-fits")
CASES = json.loads((HARD_FITS / "expected.json").read_text())


def points(name):
    return np.loadtxt(HARD_FITS / name, delimiter=",", skiprows=1).T


def doubts(result):
    return [note for note in result.notes if "rounding affects" in note.lower()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_hard_fits(case):
    (x, y), model = points(case["file"]), CATALOG[case["model"]].model.with_values(case["settings"])
    if "at" in case:
        fit = model.fit(x, y)
        assert fit.predict([case["at"]])[0] == pytest.approx(case["prediction"], rel=1e-9)
        assert not doubts(fit)
    else:
        assert doubts(cross_validate(model, x, y))


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 22, 33, 87, 139, 393, 455, 571, 743])
def test_penalised_polynomials_against_mpmath(seed):
    found, notes = oracle.misses(seed)
    assert max(found.values()) < oracle.SIX_DIGITS, found
    assert not notes


@pytest.mark.parametrize("seed", [189, 881])
def test_products_that_floats_cannot_hold_say_so(seed):
    found, notes = oracle.misses(seed)
    assert found["at the points"] > oracle.SIX_DIGITS
    assert notes[0].startswith("Rounding affects this curve")


def test_typed_powers_are_as_exact():
    x, y = points("ridge-cars.csv")
    typed = CustomBasis([f"x^{power}" for power in range(1, 26)], penalty=1)
    assert typed.fit(x, y).predict([4.5])[0] == pytest.approx(CASES[0]["prediction"], rel=1e-9)


def test_the_stages_of_an_ill_conditioned_lasso_end_at_its_fit():
    x, y = points("lasso-outlier.csv")
    model = Polynomial(**CASES[3]["settings"]).resolve(x)
    *earlier, last = model.stages(x[:, None], y)
    assert len(earlier) > 10
    assert last.predict([CASES[3]["at"]])[0] == pytest.approx(CASES[3]["prediction"], rel=1e-9)


def test_copies_of_an_indicator_share_a_lassos_weight_beside_high_powers():
    x, y = np.tile([-9.0, -0.5, 0, 0.7, 8], 2), np.arange(10.0) ** 2 % 7
    model = Polynomial(30, penalty=1e-3, l1_ratio=1, standardize=False, indicators=2)
    inputs = np.column_stack((x, np.arange(10) < 5, np.arange(10) < 5))
    fit = model.fit(inputs, y)
    exact = oracle.Exact(fit.model, inputs, y, guess=fit.expansion.weights)
    assert_allclose(fit.expansion.weights, exact.theta.astype(float), rtol=1e-8)
    assert fit.coefficients[-1] == pytest.approx(fit.coefficients[-2]) != 0
    assert "not unique" in fit.notes[0]


@pytest.mark.parametrize("weighted", [False, True])
def test_coefficients_are_the_nearest_floats(weighted):
    x, noise = 2000 + np.arange(12.0), np.random.default_rng(0).normal(size=12)
    inputs, weights = np.column_stack((x, x % 5, x % 2)), np.arange(1.0, 13) if weighted else None
    fit = Polynomial(2, indicators=1).fit(inputs, noise, weights)
    assert_allclose(fit.coefficients, oracle.Exact(fit.model, inputs, noise, weights).coefficients, rtol=3e-16)


def test_an_exact_polynomial_has_exact_coefficients():
    x = np.arange(1.0, 12)
    fit = Polynomial(4).fit(x, 3 * x**3 - x / 4)
    assert list(map(Fraction, fit.coefficients)) == [0, Fraction(-1, 4), 0, 3, 0]


def test_rounded_results_do_no_refinement():
    fit = Polynomial().fit(*sine(20))
    fit.summary(), fit.inference, fit.standardised_coefficients, fit.equation(["x"], "y", 4)
    assert "_refined" not in vars(fit)
    assert_allclose(fit.coefficients, fit.quick_coefficients, rtol=1e-12)
    assert "_refined" in vars(fit)


@every_model
@every_setting
def test_ordinary_fits_have_no_doubts(model, setting):
    model, (x, y) = model.with_values(setting), sine(60)
    assert not doubts(model.fit(x, y)) + doubts(cross_validate(model, x, y))


def test_functions_without_points_are_not_a_matter_of_rounding():
    x, y = sine(12)
    assert "not unique" in Spline(30).fit(x, y).notes[0]
    assert not doubts(cross_validate(Spline(30, degree=1), x, y))
    assert not doubts(Linear().fit(np.hstack((x, 3 * x)), y))


@pytest.mark.parametrize("loss", ["squared", "absolute"])
@pytest.mark.parametrize("scheme", [KFold(), LeaveOneOut(), HoldOut(), Forward(2)], ids=repr)
def test_wide_bumps_say_that_rounding_affects_them(scheme, loss):
    model, (x, y) = RadialBasis(15, width=2.0, loss=loss), sine(60)
    assert "this curve" in doubts(model.fit(x, y))[0]
    assert any("the score" in note for note in doubts(cross_validate(model, x, y, scheme)))
    assert not doubts(cross_validate(model.with_strength(1e-3), x, y, scheme))


def test_a_line_between_tight_clusters_at_a_high_degree_says_so():
    x = np.repeat([1.0, 9.0], 10) + np.random.default_rng(0).normal(0, 0.01, 20)
    assert doubts(Polynomial(15).fit(x, 0.1 * x))
    assert not doubts(Polynomial(2).fit(x, 0.1 * x))


def test_a_sweep_names_the_values_in_doubt():
    swept = sweep(RadialBasis(15), "width", [0.05, 0.1, 1, 2], *sine(60))
    assert swept.notes[0].startswith("At width = 1, 2: rounding affects the score")


@pytest.mark.parametrize("model", [RadialBasis(12, width=0.6), RadialBasis(15, width=2.0), Sigmoid(12, width=0.7)])
@pytest.mark.parametrize("scheme", [KFold(130), LeaveOneOut()], ids=repr)
def test_many_folds_of_alike_functions_are_those_of_refitting(model, scheme):
    x, y = sine(260)
    model, partition = model.resolved(x), scheme.split(260)
    assert_allclose(model.held_out(x, y, partition), model.refit_held_out(x, y, partition), rtol=1e-9)


@pytest.mark.parametrize("scheme", [KFold(130), LeaveOneOut()], ids=repr)
@pytest.mark.parametrize("width", [0.2, 0.3, 0.4, 0.6, 2.0])
def test_folds_too_many_to_refit_are_right_or_say_so(monkeypatch, width, scheme):
    monkeypatch.setattr(downdating, "MOST_REFITS", 50)
    x, y = sine(260)
    scored = cross_validate(RadialBasis(15, width=width), x, y, scheme)
    wanted = scored.model.refit_held_out(x, y, scored.partition)
    assert_allclose(scored.predictions, wanted, atol=0.1 if doubts(scored) else 1e-6)
    assert np.isfinite(scored.mse)


def test_hundreds_of_unstandardised_products_fit_as_standardised_ones_do():
    rng = np.random.default_rng(0)
    x, y = (
        rng.normal(size=(600, 8)) * [5, 1e3, 1, 1, 10, 0.01, 1, 1] + [2000, 5e3, 0, 3, 50, 1, 0, 0],
        rng.normal(size=600),
    )
    x[:, -1] = x[:, -1] > 0
    assert_allclose(Polynomial(standardize=False).fit(x, y).fitted, Polynomial().fit(x, y).fitted, atol=1e-10)


@pytest.mark.parametrize(
    ("degree", "centres", "units"),
    [(3, [30, 0, 0, 0], [1000, 10, 0.1, 10]), (4, [0, 3, 30, 0], [100, 1000, 0.01, 0.01])],
)
def test_ridge_on_products_of_very_different_sizes(degree, centres, units, monkeypatch):
    monkeypatch.setattr(oracle, "DIGITS", 150)
    z = np.random.default_rng(0).normal(size=(120, 4))
    x, y = (z + centres) * units, np.sin(z).sum(axis=1)
    fit = Polynomial(degree, penalty=1, standardize=False).fit(x, y)
    exact = oracle.Exact(fit.model, x, y)
    assert_allclose(fit.fitted, exact.predict(x), atol=1e-9)
    assert_allclose(fit.coefficients, exact.coefficients, rtol=1e-7)
    assert not doubts(fit)


def test_products_that_are_barely_told_apart_cast_doubt_on_small_coefficients():
    x, y = sine(200, inputs=3)
    assert "smallest coefficients" in Polynomial(intercept=False).fit(x + 100, y).coefficient_notes(4)[-1]
    assert not Polynomial().fit(x, y).coefficient_notes(4)
