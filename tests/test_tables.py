"""Expressions, categories, filters, groups and splits, against statsmodels' formulas."""

import json
import shutil
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, Ridge
from sklearn.neighbors import KNeighborsRegressor

import regviz
from regviz.assets import RESOURCES
from regviz.cli import main
from regviz.data.naming import read_expression
from regviz.models.catalog import CATALOG
from regviz.queries.choices import Compared
from regviz.queries.query import Answers
from regviz.queries.script import python_script
from regviz.scene import columns, edits, files, scenes

PENGUINS, MAMMALS = RESOURCES / "examples" / "penguins.csv", RESOURCES / "examples" / "mammals.csv"
BIRDS = pd.read_csv(PENGUINS).set_axis(["species", "length", "depth", "flipper", "mass", "sex"], axis=1)
BIRDS["line"] = BIRDS.index + 2
BILLS = ("--x", "bill length", "--y", "bill depth")


@pytest.fixture
def fit(capsys):
    def run(*arguments, code=0):
        assert main(["fit", *map(str, arguments), "--json"]) == code
        out, err = capsys.readouterr()
        return err if code else json.loads(out)

    return run


def held_out(formula, rows, labels):
    folds = (labels == fold for fold in np.unique(labels[labels >= 0]))
    return [((rows.depth[f] - smf.ols(formula, rows[~f]).fit().predict(rows[f])) ** 2).mean() for f in folds]


def test_the_textbook_slopes(fit):
    logs = fit(MAMMALS, "--x", "log([body (kg)])", "--y", "log([brain (g)])", "--at", "70")
    assert round(logs["coefficients"][1], 4) == 0.7517
    intercept, slope = logs["coefficients"]
    assert logs["original_predictions"] == pytest.approx([np.exp(intercept) * 70**slope])
    slopes = [fit(PENGUINS, *BILLS, *more)["coefficients"][1] for more in ([], ["--x", "species"])]
    assert np.round(slopes, 3).tolist() == [-0.085, 0.2]


@pytest.mark.parametrize(
    ("inputs", "formula", "at"),
    [
        (["length", "species"], "length + species", "45,Gentoo"),
        (["sex", "length", "species"], "length + sex + species", "male,45,Gentoo"),
        (["species"], "species", "Gentoo"),
        (["length", "mass", "length*mass"], "length * mass", "45,4000"),
        (["log(mass)", "length", "length^2"], "np.log(mass) + length + I(length**2)", "4000,45"),
        (["log(mass)", "mass/length"], "np.log(mass) + I(mass/length)", "4000,45"),
        (["length", "length*(sex == 'male')", "sex"], "length * sex", "45,male"),
    ],
)
@pytest.mark.parametrize("where", [None, "flipper > 190 and line != 200"])
def test_inputs_and_filters_agree_with_formulas(fit, tmp_path, inputs, formula, at, where):
    BIRDS.drop(columns="line").to_csv(path := tmp_path / "birds.csv", index=False)
    found = fit(path, *(f"--x={x}" for x in inputs), "--y", "depth", "--at", at, *(["--where", where] if where else []))
    rows = BIRDS.query(where) if where else BIRDS
    expected = smf.ols(f"depth ~ {formula}", rows).fit()
    assert (found["n"], found["excluded"], found["skipped"]) == (
        expected.nobs,
        342 - len(rows),
        len(rows) - expected.nobs,
    )
    assert_allclose(sorted(found["coefficients"]), sorted(expected.params), rtol=1e-8)
    assert_allclose(sorted(found["standard_errors"]), sorted(expected.bse), rtol=1e-8)
    new = pd.DataFrame({"length": [45], "mass": [4000], "sex": ["male"], "species": ["Gentoo"]})
    assert_allclose([*found["predictions"], found["r2"]], [*expected.predict(new), expected.rsquared])


def test_a_level_that_the_filter_removes_has_no_indicator(fit):
    found = fit(PENGUINS, *BILLS, "--x", "species", "--where", "species != 'Adelie'", "--at", "45,Adelie")
    expected = smf.ols("depth ~ length + species", BIRDS.query("species != 'Adelie'")).fit().params
    assert found["terms"] == ["Intercept", "bill length (mm)", "species = Gentoo"] and found["predictions"] == [None]
    assert_allclose(found["coefficients"], expected.iloc[[0, 2, 1]])


def test_groups_are_fits_to_their_own_rows_beside_the_pooled_one(fit):
    found, pooled = fit(PENGUINS, *BILLS, "--group", "sex", "--at", "45"), fit(PENGUINS, *BILLS, "--at", "45")
    assert {**found, "groups": None} == pooled and list(found["groups"]) == ["female", "male"]
    for level, own in found["groups"].items():
        assert_allclose(own["coefficients"], smf.ols("depth ~ length", BIRDS[BIRDS.sex == level]).fit().params)
        assert own["cv"] == fit(PENGUINS, *BILLS, "--where", f"sex == '{level}'")["cv"] and own.keys() == found.keys()


def test_folds_by_a_column_and_a_test_set(fit):
    by_species = held_out("depth ~ length", BIRDS, pd.factorize(BIRDS.species, sort=True)[0])
    assert_allclose(fit(PENGUINS, *BILLS, "--cv", "by:species")["cv"]["fold_mse"], by_species)
    found, tested = fit(PENGUINS, *BILLS, "--test", "mass > 5000"), (BIRDS.mass > 5000).to_numpy()
    assert_allclose(found["coefficients"], smf.ols("depth ~ length", BIRDS[~tested]).fit().params)
    assert_allclose(found["cv"]["fold_mse"], held_out("depth ~ length", BIRDS, tested - 1))


@pytest.mark.parametrize("name", ["ols", "polynomial", "knn"])
def test_a_level_that_a_fold_never_saw_is_predicted_as_its_first(name):
    model = CATALOG[name].model
    analysis = regviz.analyse(BIRDS, ["length", "species"], "depth", model, folds="species")
    resolved = model.with_indicators(2).resolve(x := analysis.fit.x)
    for fold, first in ((0, [1, 0]), (1, [0, 0]), (2, [0, 0])):
        out = analysis.validation.labels == fold
        as_first = np.column_stack((x[out, 0], np.tile(first, (out.sum(), 1))))
        assert_allclose(
            analysis.validation.predictions[out], resolved.fit(x[~out], BIRDS.depth[~out]).predict(as_first)
        )
    assert "first level" in " ".join(analysis.notes)
    parameter = model.complexity
    assert analysis.sweep(parameter, [getattr(model, parameter)]).cv_mse[0] == pytest.approx(analysis.validation.mse)


@pytest.mark.parametrize(
    ("model", "formula"),
    [
        (regviz.Polynomial(degree=3), "length + I(length**2) + I(length**3)"),
        (regviz.Polynomial(degree=0), "1"),
        (regviz.Spline(knots=(40, 48)), "bs(length, knots=(40, 48), lower_bound=32.1, upper_bound=59.6)"),
    ],
)
@pytest.mark.parametrize("cv", [regviz.KFold(4), regviz.HoldOut()])
def test_a_category_enters_a_basis_model_linearly(model, formula, cv):
    analysis, formula = regviz.analyse(BIRDS, ["length", "species"], "depth", model, cv), f"depth ~ {formula} + species"
    labels = analysis.validation.labels
    expected = smf.ols(formula, BIRDS[labels < 0] if isinstance(cv, regviz.HoldOut) else BIRDS).fit()
    assert_allclose(analysis.predict(BIRDS[::40]), expected.predict(BIRDS[::40]))
    assert_allclose(analysis.fit.coefficients[-2:], expected.params.iloc[1:3])
    assert_allclose(analysis.validation.fold_mse, held_out(formula, BIRDS, labels))
    if isinstance(model, regviz.Polynomial):
        assert_allclose(sorted(analysis.fit.standard_errors), sorted(expected.bse), rtol=1e-6)
        assert analysis.terms[-2:] == ("species = Chinstrap", "species = Gentoo")


@pytest.mark.parametrize(("mix", "peer"), [(0, Ridge(20)), (1, Lasso(20 / 684, tol=1e-13, max_iter=10**6))])
def test_a_penalty_falls_on_the_indicators_too(mix, peer):
    model = regviz.Polynomial(degree=2, penalty=20, l1_ratio=mix)
    z = (BIRDS.length - BIRDS.length.mean()) / BIRDS.length.std(ddof=0)
    design = np.column_stack((z, z**2, BIRDS.species == "Chinstrap", BIRDS.species == "Gentoo"))
    found = regviz.analyse(BIRDS, ["length", "species"], "depth", model).fit
    assert_allclose(found.fitted, peer.fit(design, BIRDS.depth).predict(design))
    powers = np.column_stack((np.vander(BIRDS.length, 3, increasing=True), design[:, 2:]))
    assert_allclose(powers @ found.coefficients, found.fitted)


def test_neighbours_count_an_indicator_as_an_input():
    rows = pd.DataFrame({"x": np.random.default_rng(0).random(30), "g": list("abc") * 10, "y": np.arange(30.0)})
    design = pd.get_dummies(rows[["x", "g"]], drop_first=True)
    found = regviz.analyse(rows, ["x", "g"], "y", regviz.NearestNeighbors(k=3)).fit.fitted
    assert_allclose(found, KNeighborsRegressor(3).fit(design, rows.y).predict(design))


@pytest.mark.parametrize("name", [name for name in CATALOG if name != "join-the-dots"])
def test_every_model_with_a_category_gives_its_scores_by_refitting_and_by_script(name):
    rows = BIRDS[::6].assign(length=lambda r: r.length + np.arange(len(r)) / 997)
    analysis = regviz.analyse(rows, ["length", "species"], "depth", CATALOG[name].model, regviz.LeaveOneOut())
    fit, score, document = analysis.fit, analysis.validation, analysis.scene.document
    assert_allclose(score.predictions, fit.model.refit_held_out(fit.x, fit.y, document.partition), rtol=1e-5)
    exec(python_script(document, Answers()), script := {"print": lambda *_: None})
    assert_allclose([script["train_mse"], script["cv_mse"]], [fit.train_mse, score.mse], rtol=1e-4)


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, dict])
def test_data_frames_with_gaps_and_text(table):
    rows = table({"x": [1, 2, None, 4, 0, 8], "g": ["b", "a", "a", None, "a", "b"], "y": [1.0, 3, 4, 5, 6, 2]})
    analysis = regviz.analyse(rows, ["log2(x)", "g"], "y")
    assert (analysis.n, analysis.skipped) == (
        3,
        3,
    ) and "log2(x) has no finite value, first on line 3" in analysis.notes[0]
    assert_allclose(analysis.predict(table({"g": ["b", "a"], "x": [64, 2]})), [3, 3])


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--where", "mass"], "not true or false"),
        (["--where", "species"], "compare it: species == 'Adelie'"),
        (["--where", "mass < 0"], "No row passes the filter"),
        (["--group", "mass"], "the most groups there may be is 50"),
        (["--test", "mass > 5000", "--cv", "5"], "not both"),
        (["--x", "species", "--at", "45"], "2 inputs: bill length (mm), species"),
        (["--x", "species", "--at", "45,Emu"], "No row has 'Emu'"),
        (["--x", "log(-mass)"], "No row has a value"),
        (["--x", "bill depth"], "would predict itself"),
    ],
)
def test_refusals(fit, options, said):
    assert said in fit(PENGUINS, *BILLS, *options, code=2)


def test_names_are_no_category(fit):
    assert "62 different values" in fit(MAMMALS, "--x", "species", "--y", "brain", code=2)
    assert "use a line" in fit(PENGUINS, "--x", "species", "--y", "mass", "--model", "spline", code=2)


def test_what_the_reader_leaves_out_comes_back_with_all_rows(fit, tmp_path):
    (path := tmp_path / "t.csv").write_text("who,x,y\na,1,2\nb,2,5\nc,3,-999\nd,4,8\ne,5,9\nf,6,13\nTotal,21,-962\n")
    usual, whole = fit(path), fit(path, "--all-rows")
    assert [[each[key] for key in ("n", "skipped", "excluded")] for each in (usual, whole)] == [[5, 1, 1], [7, 0, 0]]
    assert [note[:15] for note in usual["notes"]] == ["Excluded line 8", "In column 'y', "] and whole["notes"] == []


def test_exports_say_what_was_excluded_and_edited(fit, tmp_path):
    scene = regviz.analyse(MAMMALS, "log(body)", "log(brain)", where="body < 1000", label="species").scene
    document = replace(scene.document, locked=False)
    document = columns.set_cell(columns.exclude(document, document.data.ids[:1]), document.data.ids[1], 2, "16")
    files.save_scene(replace(scene, document=document), saved := tmp_path / "s.regviz")
    fit(
        saved, *(f"--export={name}={tmp_path / name}.csv" for name in ("points", "table")), "--plot", tmp_path / "p.svg"
    )
    points, table = (pd.read_csv(tmp_path / f"{name}.csv") for name in ("points", "table"))
    assert points.iloc[0].tolist() == pytest.approx([np.log(0.48), np.log(16), 0.48, 16, "Owl monkey", "edited"])
    assert points.columns[-1] == "3 excluded, 1 edited" in (tmp_path / "p.svg").read_text()
    assert table.set_index("line").status.dropna().to_dict() == {
        2: "Excluded by hand",
        3: "edited",
        20: "Left out by the filter",
        34: "Left out by the filter",
    }


def test_sets_of_inputs_are_compared_on_the_same_rows_and_folds(tmp_path):
    scene = regviz.analyse(BIRDS, ["length", "sex"], "depth").scene
    document, frame = edits.keep_for_comparison(scene.document), scene.document.points.frame
    scene = scenes.with_roles(
        replace(scene, document=document), replace(document.points.roles, inputs=(read_expression(frame, "mass"),))
    )
    files.save_scene(replace(scene, document=edits.keep_for_comparison(scene.document)), path := tmp_path / "s.regviz")
    document = files.load_scene(path).document
    known = BIRDS.sex.notna().to_numpy()
    expected = [
        np.mean(held_out(f"depth ~ {x}", BIRDS[known], document.partition.labels[known]))
        for x in ("length + sex", "mass")
    ]
    standings = Answers()(Compared(document.compared, document.points))
    assert [standing.held_out for standing in standings] == pytest.approx(expected) and standings[0].n == 333
    assert columns.take_up(document, document.compared[0]).points.input_titles == ["length", "sex"]


@pytest.fixture
def saved(fit, tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(PENGUINS, table := tmp_path / "data" / "birds.csv")
    options = ["--x", "log([bill length])", "--y", "bill depth", "--where", "line != 5 and sex != 'male'"]
    first = fit(table, *options, "--save", scene := tmp_path / "s.regviz")
    return table, scene, first


def test_a_scene_holds_only_the_columns_in_use_and_no_path_of_this_machine(fit, saved, tmp_path):
    _, scene, first = saved
    assert fit(scene) == first
    assert [word for word in ("Adelie", "flipper", tmp_path.name) if word in scene.read_text()] == []


def test_other_columns_come_from_the_file_while_it_is_unchanged(fit, saved):
    table, scene, _ = saved
    expected = smf.ols("depth ~ mass", BIRDS.dropna().query("line != 5 and sex != 'male'")).fit().params
    assert_allclose(fit(scene, "--x", "mass")["coefficients"], expected)
    table = table.rename(scene.with_name("birds.csv"))
    assert_allclose(fit(scene, "--x", "mass")["coefficients"], expected)
    table.write_text(table.read_text().replace("3750", "3751"))
    assert "birds.csv has changed" in fit(scene, "--x", "mass", code=2)
    table.unlink()
    assert "is not where it was" in fit(scene, "--x", "mass", code=2) and fit(scene, "--x", "bill length")["n"] == 164


def test_kept_columns_need_no_file(fit, saved):
    table, path, _ = saved
    scene = files.load_scene(path)
    files.save_scene(replace(scene, document=columns.keeping_columns(columns.rejoined(scene.document), True)), path)
    table.unlink()
    assert list(fit(path, "--x", "mass", "--group", "species")["groups"]) == ["Adelie", "Chinstrap", "Gentoo"]


def test_a_scene_cannot_point_at_a_server_or_a_root(saved, tmp_path):
    _, path, _ = saved
    for file in ("//host/share/birds.csv", "\\\\host\\share\\birds.csv", "/etc/birds.csv"):
        content = json.loads(path.read_text())
        content["scene"]["origin"]["source"]["file"] = file
        path.write_text(json.dumps(content))
        assert set(files.load_scene(path).document.origin.link.paths[:2]) == {tmp_path / "birds.csv"}


def test_a_pin_of_other_rows_is_saved_with_its_categories(tmp_path):
    scene = regviz.analyse(BIRDS, ["log(length)", "length*mass", "species"], "depth").scene
    document = edits.pin(scene.document)
    files.save_scene(replace(scene, document=columns.exclude(document, document.data.ids[:160])), tmp_path / "s.regviz")
    (pin,) = files.load_scene(tmp_path / "s.regviz").document.pins
    assert_allclose(pin.data.x, document.data.x)


LAB = "id,dose,x,y\n" + "".join(
    f"{row:03},{dose},{row},{(7 * row) % 11}\n" for row, dose in enumerate(["control", "5", "10", "10.0", "5"] * 4)
)


def test_a_word_among_numbers_is_a_level_and_a_label_is_as_written(fit, tmp_path):
    (path := tmp_path / "lab.csv").write_text(LAB)
    found = fit(path, "--group", "dose", "--label", "id", "--cv", "by:dose", "--save", scene := tmp_path / "s.regviz")
    assert {name: own["n"] for name, own in found["groups"].items()} == {"5": 8, "10": 8, "control": 4}
    assert len(found["cv"]["fold_mse"]) == 3 and fit(path, "--where", "dose == 'control'", "--where", "x > 0")["n"] == 3
    assert fit(path, "--x", "factor(dose)")["terms"] == ["Intercept", "dose = 10", "dose = control"]
    path.unlink()
    assert fit(scene, "--export", f"points={path}") == found and "\n5,2,control,'005" in path.read_text()


def test_codes_can_be_a_category():
    rows = BIRDS.assign(code=BIRDS.flipper // 20)
    analysis, expected = (
        regviz.analyse(rows, ["length", "C(code)"], "depth"),
        smf.ols("depth ~ length + C(code)", rows).fit(),
    )
    assert_allclose(analysis.predict(rows[::50]), expected.predict(rows[::50]))
    assert_allclose(analysis.fit.coefficients, expected.params.iloc[[0, -1, 1, 2, 3]])


def test_a_level_that_only_the_test_set_has_is_no_part_of_the_fit():
    analysis = regviz.analyse(BIRDS, ["length", "species"], "depth", test="species == 'Adelie'")
    expected = smf.ols("depth ~ length + species", BIRDS[BIRDS.species != "Adelie"]).fit()
    assert_allclose(analysis.fit.standard_errors, expected.bse.iloc[[0, 2, 1]])
    as_first = BIRDS[BIRDS.species == "Adelie"].assign(species="Chinstrap")
    assert analysis.validation.mse == pytest.approx(((as_first.depth - expected.predict(as_first)) ** 2).mean())


def test_a_scene_takes_another_split_and_positions_in_its_file(fit, saved):
    _, scene, _ = saved
    assert fit(scene, "--x", "1", "--y", "5")["terms"] == ["Intercept", "species = Chinstrap", "species = Gentoo"]
    for options, folds in ((["--cv", "by:species"], 3), (["--test", "mass > 4000"], 1), (["--cv", "4"], 4)):
        assert len(fit(scene, *options, "--save", scene)["cv"]["fold_mse"]) == folds
    assert "Adelie" not in scene.read_text() and "mass" not in scene.read_text()


def test_one_group_or_compared_model_that_cannot_be_fitted_spoils_no_other():
    analysis = regviz.analyse({"g": [*"aaabb"], "h": [*"pqpqq"], "y": [1, 2, 3, 4, 5]}, "h", "y", group="g")
    assert list(analysis.groups) == ["a"] and "The group 'b' has no fit" in analysis.notes[-1]
    document = edits.keep_for_comparison(regviz.analyse(BIRDS, "species", "depth").scene.document)
    roles = columns.typed_roles(document.points.frame, document.points.roles, ["mass"], where="species == 'Gentoo'")
    document = edits.keep_for_comparison(columns.with_roles(document, roles))
    alone, other = Answers()(Compared(document.compared, document.points))
    assert "the same in every row" in alone.note and other.held_out > 0


def test_groups_and_original_units_are_exported(fit, tmp_path):
    exports = (f"--export={name}={tmp_path / name}.csv" for name in ("predictions", "coefficients", "curve"))
    fit(PENGUINS, "--x", "log(flipper)", "--y", "log(mass)", "--group", "species", *exports)
    predictions, terms, curve = (
        pd.read_csv(tmp_path / f"{name}.csv") for name in ("predictions", "coefficients", "curve")
    )
    pooled, own = (smf.ols(f"np.log(mass) ~ np.log(flipper){by}", BIRDS).fit() for by in ("", " * species"))
    assert_allclose(
        predictions[["predicted mass (g)", "prediction of its group"]].T, [np.exp(pooled.predict()), own.predict()]
    )
    assert_allclose(terms[terms.species == "Adelie"].coefficient, own.params.iloc[[0, 3]])
    assert_allclose(curve["predicted mass (g)"], np.exp(pooled.predict(curve.assign(flipper=curve["flipper (mm)"]))))


def test_a_cell_that_is_typed_back_is_no_edit():
    document = replace(regviz.analyse(MAMMALS, "body", "brain").scene.document, locked=False)
    changed = columns.set_cell(document, first := document.data.ids[0], 2, "50")
    assert [each.points.remark for each in (changed, columns.set_cell(changed, first, 2, "44,5"))] == ["1 edited", ""]


def test_levels_that_differ_only_in_case_get_a_note():
    rows = {"sex": ["male", "Male", "female", "female"], "x": [1, 2, 3, 4], "y": [2, 1, 5, 3]}
    assert "'Male' and 'male'" in regviz.analyse(rows, "x", "y", group="sex").notes[0]
    assert "Male" not in " ".join(regviz.analyse(rows, "x", "y").notes)


def test_a_masked_value_is_missing():
    y = np.ma.masked_equal([0, 2, 4, -5000, 8, 10], -5000)
    names = np.ma.masked_equal(["a", "b", "?", "a", "b", "a"], "?")
    analysis = regviz.analyse({"x": np.arange(6), "y": y, "name": names}, "x", "y")
    assert_allclose(analysis.fit.coefficients, [0, 2], atol=1e-12)
    assert (analysis.skipped, regviz.analyse({"y": y, "name": names}, "name", "y").skipped) == (1, 2)


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, dict])
def test_a_duration_is_in_seconds_as_in_a_file(table):
    rows = table({"lap": [timedelta(minutes=1), None, timedelta(minutes=3), timedelta(hours=1)], "y": [1, 2, 3, 60]})
    assert_allclose(regviz.analyse(rows, "lap", "y").fit.coefficients, [0, 1 / 60], atol=1e-12)


def test_years_to_predict_are_not_taken_for_days_since_1970():
    days = np.array(["2020-01-01", "2020-01-02", "2020-01-03"], "datetime64[D]")
    analysis = regviz.analyse({"day": days, "y": [0, 1, 2]}, "day", "y")
    with pytest.raises(regviz.InputError, match="2021-01-01"):
        analysis.predict({"day": [2021, None, 2022]})
    assert_allclose(analysis.predict({"day": [18_266]}), [4])


def test_a_filter_that_is_taken_can_be_saved_and_opened(tmp_path):
    rows = {"x": [1, 2, 3], "y": [1, 2, 4], "the number of the participant": [1, 2, 3]}
    filters = ["&".join(f"[#3]!={number}" for number in range(10, last)) for last in (50, 70)]
    regviz.analyse(rows, "x", "y", where=filters[0]).save(path := tmp_path / "a.regviz")
    assert files.load_scene(path).document.data.n == 3
    with pytest.raises(regviz.InputError, match="2,000 characters"):
        regviz.analyse(rows, "x", "y", where=filters[1])


def test_more_columns_than_a_scene_opens_are_not_saved(tmp_path):
    scene = regviz.analyse({f"c{number}": [1, 2] for number in range(5001)}, "c0", "c1").scene
    with pytest.raises(regviz.InputError, match="5,000 columns"):
        files.save_scene(replace(scene, document=columns.keeping_columns(scene.document, True)), tmp_path / "a.regviz")
