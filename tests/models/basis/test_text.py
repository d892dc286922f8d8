"""Equations and scripts are checked by running them, and formulas by typesetting them."""

import numpy as np
import pytest

from regviz.models.basis import Fourier, Linear, Polynomial, RadialBasis, Sigmoid, Spline, Wavelet
from regviz.notation import spelt_latex
from regviz.validation.scores import cross_validate
from regviz.validation.splits import KFold
from tests.models.basis.cases import MODELS, SETTINGS, every_setting, sine

VARIANTS = [
    *((model, 1) for model in MODELS),
    (Linear(standardize=True), 3),
    (Polynomial(0), 1),
    (Polynomial(2), 2),
    (RadialBasis(4, width=[1, 2, 1, 3], standardize=True), 2),
    (RadialBasis(0), 1),
    (Sigmoid(standardize=True), 1),
    (Fourier(standardize=True), 1),
    (Spline(knots=[-9, 0.4, 0.4, 0.4, 0.7], degree=2), 1),
    (Spline(0, natural=True), 1),
    (Wavelet(0), 1),
]
every_variant = pytest.mark.parametrize(("model", "inputs"), VARIANTS)


def calculated(equation, names, x):
    values = {"exp": np.exp, "sin": np.sin, "cos": np.cos, "max": np.maximum, "pi": np.pi}
    values |= dict(zip(names, x.T, strict=True))
    main, _, where = equation.text.replace("^", "**").partition(", where ")
    exec(where.replace(", ", ";"), values)
    return eval(main.partition(" = ")[2], values) + np.zeros(len(x))


@every_variant
@pytest.mark.parametrize("setting", [{}, SETTINGS["lasso"], SETTINGS["origin-ridge"]])
@pytest.mark.parametrize(("shift", "stretch"), [(0, 1), (-3, 1e-2), (1.7e9, 1e5)])
def test_the_equation_gives_the_curve(model, inputs, setting, shift, stretch):
    (x, y), names = sine(50, inputs=inputs), list("abc"[:inputs])
    fit = model.with_values(setting).fit(shift + stretch * x, y)
    beyond = shift + stretch * (1.1 * x - 0.05)
    for digits, at, tolerance in ((17, beyond, 1e-6), (4, fit.x, 0.02)):
        equation = fit.equation(names, "y", digits)
        np.testing.assert_allclose(calculated(equation, names, at), fit.predict(at), atol=tolerance, rtol=0)


def test_equations_read_well():
    assert Linear().fit([0, 1, 2], [-1, -3.5, -6]).equation(["t"], "h", 4).text == "h = -1 - 2.5*t"
    steps = Spline(2, degree=0).fit([0, 0.3, 0.6, 0.9], [1, 3, 2, 2])
    assert steps.equation(["x"], "y", 4).text == "y = 1 + 2*(x >= 0.3) - 1*(x >= 0.6)"


def test_degree_six_on_years_is_written_in_z():
    x, y = np.arange(2000.0, 2021)[:, None], sine(21)[1]
    assert "z" not in Polynomial(3).fit(x, y).equation(["x"], "y").text
    fit = Polynomial(6, standardize=False).fit(x, y)
    equation = fit.equation(["year"], "y")
    assert ", where z = (year - 2010)/6.0553" in equation.text
    assert "Written in z" in equation.note
    np.testing.assert_allclose(calculated(equation, ["year"], x), fit.fitted, atol=1e-12)


@pytest.mark.parametrize("names", [["a - b", "{0}"], ["a", "a"], ["exp", "z1"], ["", "<b>"]])
def test_awkward_names_are_replaced_and_explained(names):
    x, y = sine(9, inputs=2)
    equation = Linear().fit(x, y).equation(names, "y")
    assert equation.note == f"Here x1 is “{names[0]}”, x2 is “{names[1]}”."
    np.testing.assert_allclose(calculated(equation, ["x1", "x2"], x), Linear().fit(x, y).fitted)


@every_variant
@every_setting
def test_the_script_reproduces_the_fit_and_its_score(model, inputs, setting):
    (x, y), model = sine(40, 3, inputs), model.with_values(setting)
    script, scope = model.resolve(x).script(inputs), {"np": np}
    exec("\n".join([*script.imports, script.body]), scope)
    at = 1.2 * x - 0.1
    np.testing.assert_allclose(scope["fit"](x, y)(at), model.fit(x, y).predict(at), atol=1e-7)
    scored = cross_validate(model, x, y, KFold(10))
    folds = [scored.labels == fold for fold in range(10)]
    errors = [np.mean((y[test] - scope["fit"](x[~test], y[~test])(x[test])) ** 2) for test in folds]
    assert np.mean(errors) == pytest.approx(scored.mse, rel=1e-7)


@pytest.mark.filterwarnings("ignore::DeprecationWarning:ziamath")
def test_every_formula_typesets_within_a_narrow_column():
    import ziamath

    models = [(m.with_values(setting), inputs) for m, inputs in VARIANTS for setting in SETTINGS.values()]
    for latex in {formula.latex for model, inputs in models for formula in model.formulas(inputs)}:
        typeset = ziamath.Latex(spelt_latex(latex), size=15)
        assert 20 < typeset.getsize()[0] <= 230, latex
        assert "\\" not in "".join(typeset.mathml.itertext()), latex
