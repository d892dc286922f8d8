"""Typed formulas against NIST's certified values, R's nls and SciPy."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.optimize import curve_fit
from sklearn.base import clone

import regviz
from regviz import InputError, Nonlinear
from regviz.data.sample import Sample
from regviz.queries.query import Answers
from regviz.queries.script import python_script
from regviz.scene import files, scenes
from regviz.sklearn import Regressor
from regviz.validation.scores import fold_fit
from tests.models.typed.problems import OTHERS, PRESETS

PUROMYCIN = Path(__file__).parents[3] / "resources" / "examples" / "puromycin.csv"
TREATED = ("--where", "state == 'treated'")
every_preset = pytest.mark.parametrize("problem", PRESETS.values(), ids=PRESETS)


def nist(folder):
    for name, entry in json.loads((folder / "nist-nonlinear" / "certified.json").read_text()).items():
        table = np.genfromtxt(folder / "nist-nonlinear" / entry["file"], delimiter=",", names=True)
        y = np.log(table["y"]) if "log" in entry["y"] else table["y"]
        yield name, entry, np.column_stack([table[column] for column in entry["x"]]), y


def test_nist_to_nine_digits_from_both_starts(reference_data):
    count = 0
    for name, entry, x, y in nist(reference_data):
        for start in entry["starts"]:
            fit = Nonlinear(entry["formula"], {f"b{j}": value for j, value in enumerate(start, 1)}).fit(x, y)
            assert_allclose(fit.coefficients, entry["parameters"], rtol=1e-9, err_msg=name)
            assert_allclose(fit.standard_errors, entry["standard_errors"], 1e-2 if name == "Lanczos1" else 1e-8)
            assert not fit.notes
            count += 1
    assert count == 54


def test_nist_from_nothing(reference_data):
    for name, entry, x, y in nist(reference_data):
        sse = Nonlinear(entry["formula"]).fit(x, y).sse
        assert sse < 1e-20 if name == "Lanczos1" else sse == pytest.approx(entry["sse"], rel=1e-6), name


def test_puromycin_is_as_r_gives_it(cli):
    found = cli("fit", PUROMYCIN, *TREATED, "--model", "nonlinear", "--set", "formula=michaelis-menten", "--json")
    assert found["terms"] == ["a", "b"] and found["f"] is None
    assert_allclose(found["coefficients"], [212.6837, 0.06412128], rtol=1e-6)
    assert_allclose(found["t"], [30.615, 7.743], rtol=1e-4)
    assert found["sigma"] == pytest.approx(10.93366)


def test_the_command_line_takes_names_and_start_values(cli, tmp_path):
    typed = ("--model", "nonlinear", "--set", "formula=rate = Vm*concentration/(K + concentration)")
    starts, path = ("--start", "Vm=200", "--start", "K=0.1"), tmp_path / "a.regviz"
    found = cli("fit", PUROMYCIN, *TREATED, *typed, *starts, "--save", path, "--json")
    assert dict(zip(found["terms"], found["coefficients"], strict=True)) == pytest.approx(
        {"K": 0.0641213, "Vm": 212.6837}
    )
    assert files.load_scene(path).document.model.start == {"Vm": 200, "K": 0.1}
    assert "no parameter 'vm' to start. It has K, Vm" in cli("fit", PUROMYCIN, *typed, "--start", "vm=1", code=2)
    assert "NAME=VALUE" in cli("fit", PUROMYCIN, *typed, "--start", "7", code=2)
    assert "--model nonlinear" in cli("fit", PUROMYCIN, "--start", "a=1", code=2)


@pytest.mark.parametrize("problem", [*PRESETS.values(), *OTHERS.values()], ids=[*PRESETS, *OTHERS])
@pytest.mark.parametrize(("shift", "unit", "size"), [(0, 1, 1), (0, 1e-9, 1e7), (19_000, 30, 1e-12), (1.7e9, 60, 1)])
def test_the_search_needs_no_start_in_any_units(problem, shift, unit, size):
    x, y = problem.sample(120)
    fit = Nonlinear(problem.formula).fit(shift * problem.may_shift + unit * x, size * y)
    assert fit.sse / size**2 <= 2 * problem.solved(x, y).cost * (1 + 1e-6)


@every_preset
def test_errors_and_bands_follow_from_the_jacobian(problem):
    x, y = problem.sample()
    weights = np.random.default_rng(1).lognormal(0, 0.7, len(x))
    fit, peer = Nonlinear(problem.formula).fit(x, y, weights), problem.solved(x, y, weights)
    freedom = len(x) - len(peer.x)
    covariance = np.linalg.inv(peer.jac.T @ peer.jac) * 2 * peer.cost / freedom
    assert_allclose(fit.coefficients, peer.x, rtol=1e-6)
    assert_allclose(fit.standard_errors, np.sqrt(covariance.diagonal()), rtol=1e-5)
    slopes = peer.jac / np.sqrt(weights)[:, None]
    reach = stats.t.ppf(0.975, freedom) * np.sqrt(((slopes @ covariance) * slopes).sum(axis=1))
    assert_allclose(fit.intervals(x[:, None]).confidence.high - fit.fitted, reach, rtol=1e-5)


@every_preset
@pytest.mark.parametrize(("n", "scheme"), [(30, regviz.KFold(5)), (16, regviz.LeaveOneOut()), (9000, regviz.KFold(2))])
def test_each_fold_converges_on_its_own_rows(problem, n, scheme):
    x, y = problem.sample(n)
    weights = np.random.default_rng(1).lognormal(0, 0.5, n)
    score = regviz.cross_validate(Nonlinear(problem.formula), x, y, scheme, weights)
    for fold in range(score.partition.count):
        test = score.labels == fold
        expected = problem.function(x[test], *problem.solved(x[~test], y[~test], weights[~test]).x)
        assert_allclose(score.predictions[test], expected, atol=1e-5)
        assert_allclose(
            fold_fit(score.model, score.sample, score.partition, fold).predict(x[test]), expected, atol=1e-5
        )


def test_a_fold_learns_nothing_from_the_points_that_it_holds_out():
    for formula, x, y in (("decay", [1, 2, 4], [9, 5, 3]), ("a + b*(x > k)", range(8), [0, 0, 0, 0, 9, 9, 9, 9])):
        assert Nonlinear(formula).fit(x, y).train_mse == 0
        assert regviz.cross_validate(Nonlinear(formula), x, y, regviz.LeaveOneOut()).mse > 0.1


def test_start_values_lead_to_their_own_valley_and_the_rest_are_searched_for():
    x, y = PRESETS["sinusoid"].sample(100)
    best, start = Nonlinear("sinusoid").fit(x, y), {"a": 1, "c": 1, "p": 0, "T": 1.2}
    stuck = Nonlinear("sinusoid", start).fit(x, y)
    path = stuck.parameters.path
    assert stuck.sse > 10 * best.sse and abs(stuck.coefficients[3] - 1.2) < 0.2 and best.parameters.path is None
    assert_allclose(path[[0, -1]], [list(start.values()), stuck.coefficients])
    heights = np.square(y - stuck.parameters.curves(path, x[:, None])).sum(axis=1)
    assert (np.diff(heights) < 1e-9).all()
    assert Nonlinear("sinusoid", {"T": 4.2}).fit(x, y).sse == pytest.approx(best.sse)


@pytest.mark.parametrize(
    ("formula", "y", "words"),
    [
        ("a*b*x + c", lambda x: 2 * x + np.sin(9 * x), "cannot fix a and b"),
        ("a*exp(x + b)", lambda x: np.exp(x) + np.sin(9 * x), "cannot fix a and b"),
        ("a*x/(b + x)", lambda x: x**2, None),
        ("a/(1 + b^2*x)", lambda x: 1 / x, "did not converge|fix"),
        ("ax + b", lambda x: x, r"write a\*x"),
        ("a + b*(x > k)", lambda x: (x > 5) + np.sin(9 * x) / 9, "k only to within a gap"),
    ],
)
def test_a_fit_says_what_is_wrong_with_it(formula, y, words):
    x = np.linspace(1, 10, 30)
    fit = Nonlinear(formula).fit(x, y(x))
    if words is None:
        assert not fit.notes and fit.standard_errors is not None
    else:
        assert pd.Series(fit.notes).str.contains(words).any() and fit.standard_errors is None


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("a*exp(-k*x", "At character 11: a \\) is missing"),
        ("y = 2x", "At character 6: an operator"),
        ("a*exp + 1", "At character 3: exp is a function"),
        ("a*[mass]", "no input mass"),
        ("a*y", "y is the output"),
        ("__import__('os')", "no function __import__"),
        ("", "Type a formula"),
        ("+".join(f"b{j}*x" for j in range(21)), "21 parameters"),
        ("a*log(x - 2)", "no finite value where x = 1"),
    ],
)
def test_mistakes_are_named_with_their_place(formula, words):
    with pytest.raises(InputError, match=words):
        Nonlinear(formula).fit([1, 2, 3], [1, 2, 4])


def test_parameters_are_in_natural_order_and_columns_go_by_name():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"dose (mg)": rng.uniform(1, 5, 30), "T": rng.uniform(280, 320, 30)})
    y = 3 * frame["dose (mg)"] ** 0.5 * np.exp(-900 / frame["T"])
    for formula in ("b10*dose^b2*exp(-t/T)", "b10*[dose (mg)]^b2*e^(-t/x2)"):
        fit = Nonlinear(formula).fit(frame, y)
        assert fit.terms == ("b2", "b10", "t")
        assert_allclose(fit.coefficients, [0.5, 3, 900], rtol=1e-8)
    estimator = clone(Regressor(Nonlinear("a*dose^b*exp(-t/T)", {"t": 800}))).fit(frame, y)
    assert_allclose(pickle.loads(pickle.dumps(clone(estimator))).fit(frame, y).predict(frame), y, rtol=1e-8)


def test_absolute_error_bars_are_curve_fits_absolute_sigma():
    problem, errors = PRESETS["decay"], np.linspace(0.2, 0.9, 60)
    x, y = problem.sample()
    fit = regviz.analyse(
        {"x": x, "y": y, "s": errors}, "x", "y", Nonlinear("decay"), error="s", absolute_error=True
    ).fit
    covariance = curve_fit(problem.function, x, y, problem.truth, errors, absolute_sigma=True)[1]
    assert_allclose(fit.standard_errors, np.sqrt(covariance.diagonal()), rtol=1e-4)


def test_a_category_is_compared_with_a_level():
    formula = "(V + d*(state == 'untreated'))*x/(K + x)"
    fit = regviz.analyse(PUROMYCIN, ["concentration", "state"], "rate", Nonlinear(formula)).fit
    assert_allclose(fit.coefficients, [-42.026, 0.057972, 208.63], rtol=1e-4)  # R's nls


def test_dates_are_days():
    days = pd.date_range("2020-03-01", periods=60)
    t, wobble = np.arange(60.0), np.sin(np.arange(60.0) * 9) / 1e3
    rise = Nonlinear("logistic").fit(days, 100 / (1 + np.exp(-0.2 * (t - 31.5))) + wobble)
    assert "So m is 2020-04-01" in rise.coefficient_notes(4)[0]
    decay = Nonlinear("decay").fit(days, y := 8 * np.exp(-0.1 * t) + 1 + wobble)
    assert_allclose(decay.fitted, y, atol=2e-3)
    assert np.isnan(decay.coefficients[0]) and "try (x - '2020-03-01')" in decay.notes[0]
    mended = Nonlinear("a*exp(-k*(x - '2020-03-01')/week) + c").fit(days, y)
    assert_allclose(mended.coefficients, [8, 1, 0.7], rtol=1e-3)


def test_the_f_test_finds_out_whether_formulas_are_nested():
    x, y = PRESETS["decay"].sample()
    small, large = Nonlinear("exponential").fit(x, y), Nonlinear("decay").fit(x, y)
    assert regviz.f_test(small, large).f == pytest.approx((small.sse - large.sse) / (large.sse / 57))
    assert "nested" in regviz.f_test(Nonlinear("power").fit(x, y), large).why_not


@every_preset
@pytest.mark.parametrize(("shift", "scheme"), [(0, regviz.KFold(3)), (2000, regviz.HoldOut(0.3))])
def test_the_script_and_the_equation_give_the_same_curve(problem, shift, scheme, capsys):
    x, y = problem.sample(30)
    x, model, variables = x + shift * problem.may_shift, Nonlinear(problem.formula), {}
    exec(python_script(scenes.of_points(Sample.of(x, y), model, scheme).document, Answers()), variables)
    assert variables["cv_mse"] == pytest.approx(regviz.cross_validate(model, x, y, scheme).mse, rel=1e-5)
    fit = model.fit(x, y)
    written = fit.equation(["x"], "y").text.removeprefix("y = ").replace("^", "**")
    assert_allclose(eval(written, {**vars(np), "x": x}), fit.fitted, rtol=1e-8)


def test_a_pole_is_a_gap_in_the_curve():
    x = np.array([0.0, 1, 2, 4, 5, 6])
    across, up = Nonlinear("a/(x - b)").fit(x, 2 / (x - 3.03)).trace(0, 6, 100)
    assert across[np.isnan(up)] == pytest.approx([3.03], abs=0.01)


def test_one_parameter_costs_as_much_as_the_mean_so_r2_needs_no_adjusting():
    x = np.arange(1.0, 9)
    y = 2 * x + np.sin(x)
    sse = np.sum((y - x * (x @ y) / (x @ x)) ** 2)
    assert Nonlinear("a*x").fit(x, y).inference.adjusted_r2 == pytest.approx(1 - sse / (8 * y.var()))


@pytest.mark.parametrize("shift", [0, 50])
def test_a_factor_and_a_term_may_both_absorb_the_origin(shift):
    x = np.linspace(0, 2, 9)
    assert_allclose(Nonlinear("a*exp(b + x)").fit(x + shift, 3 * np.exp(x)).fitted, 3 * np.exp(x))
