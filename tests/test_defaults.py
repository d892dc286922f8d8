"""What regviz does unless it is told otherwise must not mislead."""

import datetime
import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import regviz
from regviz.assets import RESOURCES
from regviz.cli import main
from regviz.data.sample import Sample
from regviz.data.tables import read_pasted
from regviz.models.catalog import CATALOG
from regviz.queries.query import Answers
from regviz.queries.script import python_script
from regviz.scene import files, scenes
from regviz.validation.scores import shown_fit

MAUNA_LOA = RESOURCES / "examples" / "mauna-loa.csv"
RNG = np.random.default_rng(1)
X = RNG.normal(size=(60, 3)) * (1, 1000, 0.01)
Y = X @ (1, 0, 200) + RNG.normal(size=60)


@pytest.fixture
def run(capsys):
    def answer(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return answer


@pytest.fixture
def table(tmp_path):
    pd.DataFrame({**dict(zip("abc", X.T, strict=True)), "y": Y}).to_csv(path := tmp_path / "t.csv", index=False)
    return [path, "--x", "a", "--x", "b", "--x", "c", "--y", "y"]


def test_under_a_hold_out_every_number_is_of_the_training_rows(run, table, tmp_path):
    out = tmp_path / "out.csv"
    found = run("fit", *table, "--cv", "25%", "--no-shuffle", "--at", "1,2,3", "--export", f"predictions={out}")
    peer = LinearRegression().fit(X[:45], Y[:45])
    errors = (Y - peer.predict(X)) ** 2
    assert found["coefficients"] == pytest.approx([peer.intercept_, *peer.coef_])
    assert found["predictions"] == pytest.approx(peer.predict([[1, 2, 3]]))
    assert (found["train_mse"], found["cv"]["mse"]) == pytest.approx((errors[:45].mean(), errors[45:].mean()))
    assert found["r2"] == pytest.approx(peer.score(X[:45], Y[:45]))
    assert pd.read_csv(out)["prediction"].tolist() == pytest.approx(peer.predict(X))


def test_a_hold_outs_sweep_trains_on_the_training_rows():
    swept = regviz.sweep(regviz.Linear(), "penalty", [1, 10], X, Y, regviz.HoldOut(0.25, shuffle=False))
    errors = np.array([(Y - Ridge(alpha).fit(X[:45], Y[:45]).predict(X)) ** 2 for alpha in (1, 10)])
    assert [*swept.train_mse, *swept.cv_mse] == pytest.approx([*errors[:, :45].mean(1), *errors[:, 45:].mean(1)])


@pytest.mark.parametrize("name", CATALOG)
def test_a_script_validates_forward_too(name, capsys):
    x, y, scheme = X[:, 0], np.sin(X[:, 0]) + X[:, 2], regviz.Forward(3)
    document = scenes.of_points(Sample.of(x, y), CATALOG[name].model, scheme).document
    exec(python_script(document, Answers()), found := {})
    assert found["train_mse"] == pytest.approx(shown_fit(document.model, document.data).train_mse, rel=1e-6, abs=1e-12)
    assert found["cv_mse"] == pytest.approx(regviz.cross_validate(document.model, x, y, scheme).mse, rel=1e-4)


@pytest.mark.parametrize(
    ("options", "peer"),
    [
        (["--model", "lasso", "--set", "penalty=30"], Lasso(30 / 120, tol=1e-12)),
        (["--set", "penalty=30"], Ridge(30)),
        (["--model", "knn"], KNeighborsRegressor(3)),
    ],
)
def test_several_inputs_are_standardized_unless_told_otherwise(run, table, options, peer):
    at = [[0.5, 100, 0.01]]
    scaled = make_pipeline(StandardScaler(), peer).fit(X, Y).predict(at)
    assert run("fit", *table, *options, "--at", "0.5,100,0.01")["predictions"] == pytest.approx(scaled)
    raw = run("fit", *table, *options, "--set", "standardize=false", "--at", "0.5,100,0.01")["predictions"]
    assert raw == pytest.approx(peer.fit(X, Y).predict(at)) != scaled
    assert not (regviz.Linear().standardize or regviz.NearestNeighbors().standardize)


@pytest.mark.parametrize(("n", "k"), [(60, 5), (59, 3), (7, 6)])
def test_forward_validation_is_a_time_series_split_that_scales_each_fold_by_its_past(n, k):
    x, y, order = X[:n, :1], Y[:n], np.argsort(X[:n, 0])
    peer = make_pipeline(StandardScaler(), PolynomialFeatures(2, include_bias=False), Ridge(0.5))
    expected = -cross_val_score(peer, x[order], y[order], cv=TimeSeriesSplit(k), scoring="neg_mean_squared_error")
    found = regviz.cross_validate(regviz.Polynomial(2, penalty=0.5), x, y, regviz.Forward(k))
    assert found.fold_mse == pytest.approx(expected)
    assert found.partition.fold_means(found.residuals**2) == pytest.approx(expected)
    swept = regviz.sweep(regviz.Polynomial(penalty=0.5), "degree", [1, 2], x, y, regviz.Forward(k))
    assert swept.cv_mse[1] == pytest.approx(expected.mean())


@pytest.mark.parametrize("n", [0, 1, 2])
def test_forward_validation_of_few_points(n):
    score = regviz.cross_validate(regviz.Linear(), range(n), range(n), regviz.Forward())
    assert score.mse == 1 if n == 2 else np.isnan(score.mse) and "two points" in score.notes[0]


def test_a_series_in_time_is_validated_forward(run):
    dots, curve = (run("fit", MAUNA_LOA, *options)["cv"] for options in (["--model", "join-the-dots"], []))
    assert dots["mse"] > curve["mse"] and curve == run("fit", MAUNA_LOA, "--cv", "forward:5")["cv"]
    assert run("sweep", MAUNA_LOA, "--model", "polynomial", "--vary", "degree=1:30")["best"] <= 3
    assert run("fit", MAUNA_LOA, "--seed", 0)["cv"] == run("fit", MAUNA_LOA, "--cv", 5)["cv"] != curve


@pytest.mark.parametrize("library", [pd, pl], ids=lambda library: library.__name__)
def test_a_time_beside_a_float_in_a_data_frame_is_in_days_and_orders_the_folds(library):
    days = [5, 1, 4, 2, 3, 0]
    times = [datetime.datetime(2024, 1, 1, 12) + datetime.timedelta(day) for day in days]
    frame = library.DataFrame({"heat": [0.5, 3, 1, 4, 1.5, 9], "when": times})
    fit = regviz.Linear().fit(frame, y := 2.0 * np.array(days))
    assert fit.coefficients == pytest.approx([-2 * 19723.5, 0, 2], abs=1e-6)
    assert fit.predict(frame[["when", "heat"]]) == pytest.approx(y, abs=1e-6)
    assert regviz.cross_validate(regviz.Linear(), frame, y, regviz.Forward(2)).labels.tolist() == [1, -1, 1, 0, 0, -1]
    assert [variable.is_date for variable in Sample.of(frame, y).inputs] == [False, True]


@pytest.mark.parametrize(
    ("header", "first", "likely"),
    [
        ("Column 0,dose,effect,age", "1 2 3 4", (1, 2)),
        (",dose,effect,age", "3 9 11 40", (1, 2)),
        ("patient_id,dose,effect,age", "1004 1001 1017 1002", (1, 2)),
        ("day,dose,effect,age", "1 2 3 4", (0, 1)),
        ("acid,dose,effect,age", "3 9 11 40", (0, 1)),
    ],
)
def test_a_row_index_is_not_suggested_as_x(header, first, likely):
    rows = (f"{cell},{7 * index % 5},{index**2},{30 - index}" for index, cell in enumerate(first.split()))
    assert read_pasted("\n".join([header, *rows])).likely_columns() == likely


def test_no_file_holds_text_from_a_column_that_was_not_chosen(run, tmp_path):
    rows = [f"Patient {name},{dose},{2 * dose},ward {name}" for dose, name in enumerate("ABCDEF", 1)]
    rows[2] = "Patient C,3,,ward C"
    lines = ["secret name,dose,effect,secret place", *rows, "Total Zelda,21,36,", "Checked by Quentin,,,"]
    (path := tmp_path / "trial.csv").write_text("\n".join(lines))
    outputs = [tmp_path / name for name in ("a.regviz", "a.svg", "a.csv")]
    options = ["--save", outputs[0], "--plot", outputs[1], "--export", f"predictions={outputs[2]}"]
    found = run("fit", path, "--x", "dose", "--y", "effect", *options)
    assert "line 9" in " ".join(files.load_scene(outputs[0]).document.origin.notes)
    for content in (json.dumps(found), *(output.read_text() for output in outputs)):
        assert not any(word in content for word in ("secret", "Patient", "ward ", "Zelda", "Quentin"))
