"""Weights, error bars and scores for a table: the command line, saved scenes, scripts and exports."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import regviz
from regviz.optimise.descent import descend
from regviz.optimise.objective import Objective
from regviz.optimise.settings import Optimiser
from regviz.queries import sheets
from regviz.queries.query import Answers
from regviz.queries.script import python_script
from regviz.scene import columns, edits, files
from tests.models.contract import MODELS, sample, uneven

(X, Y), S = sample(20), uneven(20)
TABLE = {"x": X[:, 0], "y": Y, "s": S}


@pytest.fixture
def table(tmp_path):
    def write(third=None):
        cells = [repr(float(s)) for s in S]
        cells[2] = cells[2] if third is None else third
        rows = (f"{x!r},{y!r},{s}\n" for x, y, s in zip(X[:, 0].tolist(), Y.tolist(), cells, strict=True))
        (path := tmp_path / "lab.csv").write_text("x,y,s\n" + "".join(rows))
        return path

    return write


@pytest.mark.parametrize(("options", "weights"), [(("--weight", "s"), S), (("--error", "s"), S**-2)])
def test_the_command_line_matches_weighted_least_squares(cli, table, options, weights):
    found, theirs = cli("fit", table(), *options, "--json"), sm.WLS(Y, sm.add_constant(X), weights).fit()
    assert_allclose(
        [found["coefficients"], found["standard_errors"], found["p"]], [theirs.params, theirs.bse, theirs.pvalues]
    )
    assert (
        found["cv"]["score"]
        == found["cv"]["mse"]
        == pytest.approx(regviz.cross_validate(regviz.Linear(), X, Y, None, weights).mse)
    )
    assert found["reduced_chi2"] == (pytest.approx(theirs.scale) if "--error" in options else None)


def test_absolute_errors_are_not_scaled_and_their_tests_are_normal(cli, table):
    found = cli("fit", table(), "--error", "s", "--absolute-error", "--at", 4, "--json")
    theirs = sm.WLS(Y, sm.add_constant(X), S**-2).fit(cov_type="fixed scale", use_t=False)
    assert_allclose([found["standard_errors"], found["p"]], [theirs.bse, theirs.pvalues])
    assert_allclose(found["intervals"], theirs.conf_int())
    variance = np.array([1, 4]) @ theirs.cov_params() @ [1, 4] + np.median(S) ** 2
    assert np.ptp(found["prediction"][0]) == pytest.approx(2 * 1.959964 * variance**0.5)


def test_two_points_with_absolute_errors_have_standard_errors():
    fit = regviz.analyse({"x": [0, 2], "y": [1, 5], "s": [3, 4]}, "x", "y", error="s", absolute_error=True).fit
    assert_allclose(fit.inference.standard_errors, [3, 2.5])


def test_zero_excludes_a_row_and_a_gap_skips_it(cli, table):
    without = cli("fit", table(), "--weight", "s", "--where", "line != 4", "--json")
    for cell, key in (("0", "excluded"), ("", "skipped")):
        found = cli("fit", table(cell), "--weight", "s", "--json")
        assert (found["n"], found[key], found["coefficients"]) == (19, 1, without["coefficients"])


@pytest.mark.parametrize(
    ("cell", "options", "words"),
    [
        ("-2", ["--weight", "s"], "s is -2 on line 4, and a weight cannot be negative"),
        ("0", ["--error", "s"], "s is 0 on line 4, and an error bar must be above 0"),
        ("1e-80", ["--error", "s"], "too far from 1"),
        (None, ["--weight", "0*s"], "Every weight is zero"),
        (None, ["--absolute-error"], "Only error bars can be absolute"),
        (None, ["--score", "r2"], "score must be one of"),
        (None, ["--set", "quantile=0.9"], "Add --set loss=quantile"),
    ],
)
def test_what_cannot_work_is_refused_by_name(cli, table, cell, options, words):
    assert words in cli("fit", table(cell), *options, code=2)


def test_a_bad_weight_can_be_filtered_out(cli, table):
    assert cli("fit", table("-2"), "--weight", "s", "--where", "s > 0", "--json")["n"] == 19


def test_the_score_is_chosen_and_the_mse_stays(cli, table):
    plain, found = cli("fit", table(), "--json")["cv"], cli("fit", table(), "--score", "MAE", "--json")["cv"]
    validation = regviz.cross_validate(regviz.Linear(), X, Y)
    assert found["mse"] == pytest.approx(plain["mse"])
    assert found["score"] == pytest.approx(validation.partition.fold_means(abs(validation.residuals)).mean())
    swept = cli("sweep", table(), "--model", "polynomial", "--vary", "degree=1:2", "--score", "mae", "--json")
    assert (swept["cv_score"][0], swept["cv_mse"][0]) == pytest.approx((found["score"], plain["mse"]))


def test_a_scene_keeps_its_weights_its_score_and_its_pins_weights(tmp_path):
    scene = regviz.analyse(
        TABLE, "x", "y", regviz.Linear(loss="huber"), error="s", absolute_error=True, score="mse"
    ).scene
    document = edits.pin(scene.document)
    document = columns.weigh(document, document.data.ids[3:5], 3)
    files.save_scene(replace(scene, document=document), path := tmp_path / "a.regviz")
    loaded = files.load_scene(path).document
    assert_allclose(loaded.data.weights, S**-2 * np.where(np.isin(range(20), (3, 4)), 3, 1))
    assert_allclose(loaded.pins[0].data.weights, S**-2)
    assert loaded.data.absolute_errors and loaded.pins[0].data.absolute_errors
    assert (loaded.model, loaded.score.name, loaded.points.remark) == (document.model, "MSE", "2 reweighted")


def test_an_added_point_gets_the_median_weight_and_exports_show_the_weights():
    scene = regviz.analyse(TABLE, "x", "y", weight="s").scene
    document = edits.add_points(replace(scene.document, locked=False), np.array([[5.0, 0.0]]))
    sheet = sheets.points(replace(scene, document=document), Answers())
    assert_allclose(sheet.columns[sheet.names.index("weight")], [*S, np.median(S)])


@pytest.mark.parametrize("score", ["mse", "pinball"])
@pytest.mark.parametrize("name", [name for name, model in MODELS.items() if model.traits.takes_weights])
def test_the_script_has_the_weights_and_the_score(name, score):
    analysis, variables = regviz.analyse(TABLE, "x", "y", MODELS[name], regviz.KFold(2), weight="s", score=score), {}
    exec(python_script(analysis.scene.document, Answers()), variables)
    assert variables[f"cv_{score}"] == pytest.approx(analysis.validation.score, rel=1e-4)


@pytest.mark.parametrize("method", ["gradient", "stochastic"])
def test_descent_finds_the_weighted_fit(method):
    fit = regviz.Linear(standardize=True).fit(X, Y, S**3)
    run = descend(Objective.of(fit), Optimiser(method, decay=True))
    assert run.losses[-1] == pytest.approx(fit.sse, rel=5e-3)
    assert fit.sse < 0.97 * S**3 @ regviz.Linear().fit(X, Y).residuals ** 2
