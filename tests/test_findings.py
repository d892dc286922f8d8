"""Tests, predictions and diagnostics on tables, through `analyse` and the command line."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import regviz
from regviz.assets import RESOURCES

EXAMPLES = RESOURCES / "examples"
CARS = EXAMPLES / "cars.csv"
BIRDS = ["--x", "length", "--x", "species", "--y", "depth"]


@pytest.fixture
def birds(tmp_path):
    frame = pd.read_csv(EXAMPLES / "penguins.csv").rename(columns=lambda name: name.removeprefix("bill ").split()[0])
    frame = frame.dropna().reset_index(drop=True)
    frame.to_csv(path := tmp_path / "birds.csv", index=False)
    return path, frame


def test_the_books_numbers(cli, reference_data):
    options = [reference_data / "islr" / "auto.csv", "--x", "horsepower", "--y", "mpg", "--at", 98]
    assert "24.46708    [23.973, 24.961]  [14.809, 34.125]" in cli("fit", *options)
    found = cli("fit", *options, "--json")
    assert np.round([*found["predictions"], *found["confidence"][0], *found["prediction"][0]], 3).tolist() == [
        24.467, 23.973, 24.961, 14.809, 34.125,
    ]  # fmt: skip


@pytest.mark.parametrize("held_out", [False, True])
def test_json_agrees_with_statsmodels(cli, birds, held_out):
    path, frame = birds
    options = ["--at", "45,Gentoo", "--at", "99,Adelie", "--drop", "species"]
    found = cli("fit", path, *BIRDS, *options, *["--test", "sex == 'male'"] * held_out, "--json")
    frame = frame[frame["sex"] != "male"] if held_out else frame
    theirs, order = smf.ols("depth ~ length + species", frame).fit(), [0, 3, 1, 2]
    new = theirs.get_prediction(pd.DataFrame({"length": [45, 99], "species": ["Gentoo", "Adelie"]}))
    wanted = {
        "t": theirs.tvalues.iloc[order],
        "p": theirs.pvalues.iloc[order],
        "intervals": theirs.conf_int().iloc[order],
        "sigma": theirs.scale**0.5,
        "adjusted_r2": theirs.rsquared_adj,
        "f": theirs.fvalue,
        "f_p": theirs.f_pvalue,
        "aic": theirs.aic + 2,
        "bic": theirs.bic + np.log(len(frame)),
        "confidence": new.conf_int(),
        "prediction": new.conf_int(obs=True),
    }
    for key, value in wanted.items():
        assert_allclose(found[key], value, rtol=1e-8, err_msg=key)
    nested = theirs.compare_f_test(smf.ols("depth ~ length", frame).fit())
    assert_allclose([found["f_test"][key] for key in ("f", "p", "df")], nested, rtol=1e-8)
    assert found["extrapolated"] == [False, True]


def test_what_a_model_lacks_is_null(cli):
    found = cli("fit", CARS, "--model", "lasso", "--at", 10, "--at-y", 40, "--json")
    keys = ("t", "p", "intervals", "sigma", "adjusted_r2", "f", "f_p", "aic", "bic", "confidence", "prediction")
    assert [found[key] for key in keys] == [None] * len(keys) and "penalty" in found["notes"][0]
    assert len(found["calibrations"][0]["x"]) == 1 and found["calibrations"][0]["intervals"] is None


def test_fit_prints_the_summary_in_80_columns(cli, birds):
    analysis = regviz.analyse(birds[0], ["length", "species"], "depth", group="sex")
    printed = cli("fit", birds[0], *BIRDS, "--group", "sex")
    assert printed == f"{analysis.summary()!r}\n" and max(map(len, printed.splitlines())) <= 80
    assert analysis.fit.summary().split("\n\n")[1] in printed and "Group: sex = male" in printed
    assert repr(analysis).startswith("<Analysis: Least squares; depth on length, species; 333 points; R² 0.7")


def test_indicators_are_named_by_their_levels(birds):
    for model in (regviz.Linear(), regviz.Spline(degree=0, knots=(45,))):
        fit = regviz.analyse(birds[0], ["length", "species"], "depth", model).fit
        assert fit.expansion.names[-2:] == fit.terms[-2:] == ("species = Chinstrap", "species = Gentoo")
    assert fit.terms[1:3] == ("length < 45", "length ≥ 45")


def test_a_file_of_new_rows_comes_back_with_its_predictions(cli, birds, tmp_path):
    (new := tmp_path / "new.csv").write_text("ring,species,length\nA1,Gentoo,45\nA2,Adelie,\nA3,Adelie,58\n")
    found = cli("fit", birds[0], *BIRDS, "--predict", new, "--out", out := tmp_path / "out.csv", "--json")
    typed = cli("fit", birds[0], *BIRDS, "--at", "45,Gentoo", "--at", "58,Adelie", "--json")
    assert found["prediction"] == [typed["prediction"][0], [None, None], typed["prediction"][1]]
    written = pd.read_csv(out)
    assert written["ring"].tolist() == ["A1", "A2", "A3"] and written["extrapolation"][::2].tolist() == ["no", "yes"]
    assert_allclose(written[["95% confidence low", "95% confidence high"]][::2], typed["confidence"])
    analysis = regviz.analyse(birds[0], ["length", "species"], "depth")
    assert_allclose(analysis.predict_intervals(new).prediction[::2], typed["prediction"])
    assert "another name" in cli("fit", birds[0], *BIRDS, "--predict", new, "--out", new, code=2)


def test_logs_are_undone_in_both_directions(cli):
    options = [EXAMPLES / "mammals.csv", "--x", "log(body)", "--y", "log(brain)", "--json"]
    read = cli("fit", *options, "--at-y", 1300)["calibrations"][0]
    places = [word for x in (*read["x"], *read["intervals"][0]) for word in ("--at", x)]
    found = cli("fit", *options, *places)
    bands = found["original_prediction"]
    assert_allclose([found["original_predictions"][0], bands[1][1], bands[2][0]], 1300)


def test_terms_of_one_column_are_read_backwards_along_it(birds):
    terms = regviz.analyse(birds[0], ["length", "length^2"], "depth")
    powers = regviz.analyse(birds[0], "length", "depth", regviz.Polynomial(2))
    assert len(terms.calibrate(17.5).x) == 2
    assert_allclose(terms.calibrate(17.5).intervals, powers.calibrate(17.5).intervals)
    assert terms.f_test("length^2").p == pytest.approx(powers.f_test(model=regviz.Linear()).p)


def test_an_f_test_keeps_to_the_rows_that_both_fits_have(birds):
    frame = birds[1].assign(flipper=birds[1]["flipper"].mask(birds[1].index < 50))
    test = regviz.analyse(frame, ["length", "flipper"], "depth").f_test("flipper")
    assert test.p == pytest.approx(smf.ols("depth ~ length + flipper", frame).fit().pvalues["flipper"], rel=1e-8, abs=0)


def test_exports_carry_intervals_tests_and_diagnostics(cli, birds, tmp_path):
    path, frame = birds
    outs = {name: tmp_path / f"{name}.csv" for name in ("predictions", "curve", "coefficients", "diagnostics")}
    cli("fit", path, "--x", "length", "--y", "depth", *(f"--export={name}={out}" for name, out in outs.items()))
    points, curve, coefficients, diagnostics = map(pd.read_csv, outs.values())
    theirs = smf.ols("depth ~ length", frame).fit()
    for table in (points, curve):
        wanted = theirs.get_prediction(table)
        assert_allclose(table.filter(like="95%"), np.hstack((wanted.conf_int(), wanted.conf_int(obs=True))))
    assert list(curve)[:2] == ["length", "predicted depth"]
    assert_allclose(coefficients[["p", "95% low", "95% high"]], np.column_stack((theirs.pvalues, theirs.conf_int())))
    assert_allclose(diagnostics["studentised residual"], theirs.get_influence().resid_studentized_external)


@pytest.mark.parametrize("model", [["--model", "knn"], ["--model", "spline", "--set", "degree=0"]])
def test_an_exported_band_jumps_with_its_curve(cli, tmp_path, model):
    cli("fit", CARS, *model, "--export", f"curve={tmp_path / 'curve.csv'}")
    curve = pd.read_csv(tmp_path / "curve.csv")
    assert curve.iloc[:, 0].duplicated().any()
    assert_allclose(curve.filter(like="confidence").mean(axis=1), curve.iloc[:, 1])


def test_a_test_point_has_no_diagnostics(birds):
    found = regviz.analyse(birds[0], "length", "depth", test="sex == 'male'").diagnostics
    assert (np.isnan(found.normal_quantiles) == (birds[1]["sex"] == "male")).all()


def test_correlations(birds):
    frame = birds[1].assign(same=0.1, far=birds[1]["flipper"] + 1e13)
    found = regviz.analyse(frame, ["length", "far", "same", "species"], "depth").correlations
    assert found.names == ("length", "far", "same", "species", "depth") and np.isnan(found.matrix[2:4]).all()
    assert_allclose(found.matrix[np.ix_([0, 1, 4], [0, 1, 4])], frame[["length", "flipper", "depth"]].corr())


def test_sweeps_take_a_log_range_or_choose_their_own(cli, tmp_path):
    found = cli("sweep", CARS, "--vary", "penalty=0.1:100:log:4", "--out", out := tmp_path / "out.csv", "--json")
    assert pd.read_csv(out)["penalty"].tolist() == found["values"] == [0.1, 1, 10, 100]
    assert_allclose(pd.read_csv(out)["CV MSE"], found["cv_mse"])
    assert cli("sweep", CARS, "--model", "polynomial", "--json")["values"][:9] == list(range(9))
    assert "no number to sweep" in cli("sweep", CARS, "--model", "join-the-dots", code=2)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--at-y", "lots"], "--at-y: 'lots'"),
        (["--at-y", "17"], "one input"),
        (["--out", "a.csv"], "--at or --predict"),
        (["--predict", "missing.csv"], "missing.csv"),
        (["--predict", CARS], "lack an input"),
        (["--drop", "sex"], "not an input"),
        (["--drop", "length", "--drop", "species"], "leaves no input"),
        (["--versus", "degree=1"], "no parameter 'degree'"),
    ],
)
def test_bad_questions_name_the_cause(cli, birds, options, words):
    assert words in cli("fit", birds[0], *BIRDS, *options, code=2)


def test_a_total_among_the_new_rows_gets_no_prediction(birds, cli, tmp_path):
    (new := tmp_path / "new.csv").write_text("species,length\nGentoo,45\nAdelie,38\nGentoo,47\nTotal,130\n")
    *found, total = cli("fit", birds[0], *BIRDS, "--predict", new, "--json")["predictions"]
    assert total is None and found[:1] == cli("fit", birds[0], *BIRDS, "--at", "45,Gentoo", "--json")["predictions"]


@pytest.mark.parametrize(("x", "means"), [("factor(dose)", [2, 10]), ("dose == 'control'", [2, 12])])
def test_a_word_among_numbers_that_is_fitted_can_be_predicted(cli, tmp_path, x, means):
    rows = ["control,1", "control,3", "1,4", "1,6", "1,5", "2,9", "2,11", "2,10", "5,20", "5,22", "5,21"]
    (path := tmp_path / "doses.csv").write_text("\n".join(["dose,y", *rows]))
    found = cli("fit", path, "--x", x, "--y", "y", "--at", "control", "--at", "2", "--json")
    assert_allclose(found["predictions"], means)
