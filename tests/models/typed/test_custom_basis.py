"""Typed functions against statsmodels, scikit-learn and the polynomial model."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score

import regviz
from regviz import CustomBasis, InputError
from regviz.data.sample import Sample
from regviz.queries.query import Answers
from regviz.queries.script import python_script
from regviz.scene import scenes
from tests.models.contract import sample, uneven

FUNCTIONS = "x; x^2; sin(2*pi*x/6); log(x + 1); x > 4; max(x - 7, 0)"


def design(x):
    x = np.ravel(x)
    return np.column_stack((x, x**2, np.sin(2 * np.pi * x / 6), np.log(x + 1), x > 4, np.maximum(x - 7, 0)))


@pytest.mark.parametrize("intercept", [True, False])
def test_weighted_least_squares_agrees_with_statsmodels(intercept):
    x, y = sample()
    fit = CustomBasis(FUNCTIONS, intercept=intercept).fit(x, y, uneven())
    peer = sm.WLS(y, sm.add_constant(design(x)) if intercept else design(x), uneven()).fit()
    assert_allclose([fit.coefficients, fit.standard_errors], [peer.params, peer.bse], rtol=1e-9)
    assert fit.terms == ("Intercept",) * intercept + tuple(FUNCTIONS.split("; "))


def test_ridge_falls_on_the_weights_as_typed():
    x, y = sample()
    score = regviz.cross_validate(CustomBasis(FUNCTIONS, penalty=2), x, y)
    peer = cross_val_score(Ridge(2), design(x), y, cv=PredefinedSplit(score.labels), scoring="neg_mean_squared_error")
    assert_allclose(score.fold_mse, -peer, rtol=1e-9)


@pytest.mark.parametrize(("shift", "unit"), [(2000, 3), (1.7e9, 60), (0, 1e-12), (0, 1e12)])
def test_typed_powers_are_as_exact_as_the_polynomial(shift, unit):
    x, y = sample()
    typed = CustomBasis("x^3; x; x^5; x^2; x^4").fit(shift + unit * x, y)
    assert_allclose(typed.fitted, np.polyval(np.polyfit(x[:, 0] - 5, y, 5), x[:, 0] - 5), atol=1e-7)
    assert not typed.notes


def test_functions_of_very_different_sizes_all_count():
    x = np.linspace(1, 2, 20)
    fit = CustomBasis("1e-30*sin(9*x); 1e30/x").fit(x, np.sin(9 * x) + 1 / x)
    assert_allclose(fit.coefficients[1:], [1e30, 1e-30])


@pytest.mark.parametrize("functions", ["x; sin(2*pi*x)", "x; 1", "x; 2*x + 1"])
def test_a_function_that_adds_nothing_is_not_fitted_to_rounding(functions):
    x, y = np.arange(1990.0, 2010), sample(20)[1]
    fit = CustomBasis(functions).fit(x, y)
    assert "not unique" in fit.notes[0]
    assert_allclose(fit.predict([2000.25]), np.polyval(np.polyfit(x, y, 1), [2000.25]))


def test_names_dates_and_categories():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=40, freq="17D"), "kind": ["p", "q"] * 20})
    days, is_q = np.arange(40) * 17.0 + 18262, np.arange(40) % 2
    table["size (m)"], table["y"] = rng.uniform(1, 2, 40), rng.normal(size=40)
    model = CustomBasis(["cos(2*pi*day/year)", "log(size)", "size*(kind == 'q')"])
    fit = regviz.analyse(table, ["day", "size", "kind"], "y", model).fit
    size = table["size (m)"].to_numpy()
    columns = np.column_stack((np.ones(40), np.cos(2 * np.pi * days / 365.25), np.log(size), size * is_q, is_q))
    assert_allclose(fit.coefficients, np.linalg.lstsq(columns, table.y)[0], rtol=1e-9)
    assert fit.terms[-1] == "kind = q"


@pytest.mark.parametrize(
    ("functions", "words"),
    [
        ("x; sin(x", "In “sin\\(x”: at character 6"),
        ("x; a*x", "no input a. The input is x"),
        ("log(x - 1)", "log\\(x - 1\\) has no finite value where x = 1"),
        ("exp(99*x)", "too large where x = 3"),
        (7, "must be text"),
        ("x;" * 51, "at most 50"),
    ],
)
def test_mistakes_are_named(functions, words):
    with pytest.raises(InputError, match=words):
        CustomBasis(functions).fit([1, 2, 3], [1, 2, 4])


@pytest.mark.parametrize("settings", [{}, {"penalty": 0.5}, {"loss": "absolute"}])
def test_the_script_and_the_equation_give_the_same_curve(settings, capsys):
    (x, y), model, variables = sample(), CustomBasis(FUNCTIONS, **settings), {}
    exec(python_script(scenes.of_points(Sample.of(x, y), model, None).document, Answers()), variables)
    fit = model.fit(x, y)
    assert_allclose(variables["predict"](x), fit.fitted, atol=1e-6)
    written = fit.equation(["x"], "y").text.removeprefix("y = ").replace("^", "**")
    assert_allclose(eval(written, {**vars(np), "max": np.maximum, "x": x[:, 0]}), fit.fitted, atol=1e-9)
