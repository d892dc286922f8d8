"""Fits over several inputs against scikit-learn, through the API and the command line."""

import json

import numpy as np
import pytest
from sklearn import linear_model, model_selection, neighbors
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, StandardScaler

import regviz
from regviz.cli import main
from regviz.data.generators import Generator
from regviz.models.catalog import CATALOG
from regviz.validation.dimensions import INPUT_COUNTS, curse, draw

RNG = np.random.default_rng(6)
X = RNG.normal(size=(60, 3)) * (1, 3, 0.5) + (0, 10, -2)
Y = X[:, 0] * X[:, 1] / 5 + np.sin(X[:, 2]) + RNG.normal(size=60) / 4
AT = X[:3] + 0.25
CENTRES = X[10:15]
Z = StandardScaler().fit(X)  # regviz fixes the scaling from all the points, for every fold


def scaled(estimator):
    return make_pipeline(FunctionTransformer(Z.transform), estimator)


def gaussian(distances):
    return np.exp(-(distances**2) / (2 * 1.5**2))


CASES = {
    "ols": ("ols", {}, linear_model.LinearRegression()),
    "ridge": ("ridge", {"penalty": 3}, linear_model.Ridge(3)),
    "ridge-standardized": ("ridge", {"penalty": 3, "standardize": True}, scaled(linear_model.Ridge(3))),
    "cross-terms": ("polynomial", {"degree": 2}, make_pipeline(PolynomialFeatures(2), linear_model.LinearRegression())),
    "rbf": (
        "rbf",
        {"centers": CENTRES.tolist(), "width": 2},
        make_pipeline(
            FunctionTransformer(lambda x: rbf_kernel(x, CENTRES, gamma=1 / 8)), linear_model.LinearRegression()
        ),
    ),
    "knn": ("knn", {"k": 4}, neighbors.KNeighborsRegressor(4)),
    "knn-standardized": ("knn", {"k": 4, "standardize": True}, scaled(neighbors.KNeighborsRegressor(4))),
    "kernel": ("kernel", {"width": 1.5}, neighbors.KNeighborsRegressor(48, weights=gaussian)),
}


def expected(name):
    """Predictions and the five folds' errors."""
    estimator = CASES[name][2]
    scores = model_selection.cross_val_score(estimator, X, Y, cv=5, scoring="neg_mean_squared_error")
    if name == "kernel":  # every point is a neighbour: 48 in a fold, 60 in all
        estimator = neighbors.KNeighborsRegressor(60, weights=gaussian)
    return estimator.fit(X, Y).predict(AT), -scores


def typed(value):
    return ";".join(",".join(map(repr, row)) for row in value) if isinstance(value, list) else str(value).lower()


@pytest.mark.parametrize("name", CASES)
def test_api_agrees(name):
    model = CATALOG[CASES[name][0]].model.with_values(CASES[name][1])
    predictions, fold_mse = expected(name)
    assert model.fit(X, Y).predict(AT) == pytest.approx(predictions, rel=1e-7)
    assert regviz.cross_validate(model, X, Y, regviz.KFold(5, shuffle=False)).fold_mse == pytest.approx(fold_mse)


@pytest.mark.parametrize("name", CASES)
def test_command_line_agrees(name, tmp_path, capsys):
    np.savetxt(table := tmp_path / "t.csv", np.column_stack((X, Y)), "%.17g", ",", header="a,b,c,y", comments="")
    arguments = ["fit", str(table), "--x=a", "--x=b", "--x=c", "--y=y", "--no-shuffle", "--json"]
    settings = {"standardize": CATALOG[CASES[name][0]].model.standardize, **CASES[name][1]}
    arguments += [f"--model={CASES[name][0]}", *(f"--set={key}={typed(v)}" for key, v in settings.items())]
    assert main([*arguments, *(f"--at={typed([row])}" for row in AT.tolist())]) == 0
    report, (predictions, fold_mse) = json.loads(capsys.readouterr().out), expected(name)
    assert report["predictions"] == pytest.approx(predictions, rel=1e-7)
    assert report["cv"]["fold_mse"] == pytest.approx(fold_mse)


def test_local_planes_are_weighted_least_squares():
    weights = gaussian(euclidean_distances(AT, X))
    planes = [linear_model.LinearRegression().fit(X, Y, w).predict([at])[0] for w, at in zip(weights, AT, strict=True)]
    assert regviz.LocallyWeighted(width=1.5, degree=1).fit(X, Y).predict(AT) == pytest.approx(planes)


def test_fifty_inputs_under_the_lasso():
    x = np.random.default_rng(0).normal(size=(120, 50))
    y = x[:, :4] @ (3, -2, 1, 0.5) + np.random.default_rng(1).normal(size=120)
    reference = linear_model.Lasso(24 / (2 * 120), tol=1e-12).fit(x, y)
    fit = regviz.Linear(penalty=24, l1_ratio=1).fit(x, y)
    assert fit.coefficients == pytest.approx([reference.intercept_, *reference.coef_], abs=1e-7)


def test_the_curse_matches_scikit_learn():
    generator, index = Generator("sine", n=80), INPUT_COUNTS.index(7)
    found, rows = curse(generator, 5), []
    for x, y, new in (draw(generator, repeat) for repeat in range(4)):
        truth, distances = 5 + 3 * np.sin(np.pi * new[:, 0] / 5), euclidean_distances(new[:, :7], x[:, :7]) / 10
        models = neighbors.KNeighborsRegressor(5), linear_model.LinearRegression()
        errors = [np.mean((m.fit(x[:, :7], y).predict(new[:, :7]) - truth) ** 2) + 0.49 for m in models]
        rows.append([distances.min(axis=1).mean(), distances.mean(), *errors])
    ours = found.nearest[index], found.average[index], found.knn_mse[index], found.ols_mse[index]
    assert ours == pytest.approx(np.mean(rows, axis=0))


def test_neighbours_win_in_one_dimension_and_lose_in_fifty():
    found = curse(Generator("sine", n=200), 5)
    assert found.knn_mse[0] < found.ols_mse[0] and found.knn_mse[-1] > found.ols_mse[-1]
    assert (np.diff(found.nearest / found.average) > 0).all()
    assert found.average[0] == pytest.approx(1 / 3, abs=0.02)  # the mean gap between two uniform numbers
