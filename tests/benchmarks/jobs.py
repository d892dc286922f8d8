"""Sweeps and spans on skewed data, beside the peers that are made for them. The last few approximate."""

import warnings
from functools import partial

import numpy as np
from scipy.spatial import cKDTree
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LassoCV, LinearRegression
from sklearn.model_selection import KFold
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import regviz
from regviz.data.sample import Sample
from regviz.validation.sweeps import worthwhile_values
from tests.benchmarks.grid import fit_and_score, verdict
from tests.benchmarks.measure import FOLDS, LONGEST, median_ms, print_table, sample, ten_folds, within
from tests.benchmarks.peers import Peer, estimator

DEGREES, PENALTIES, NEIGHBOURS = (1, 2, 3), np.geomspace(1e-3, 1, 31), range(1, 51)
_LOESS = "predict(loess(y ~ ., d, span = 0.3, degree = 1, normalize = FALSE, statistics = 'none'), test)"
_LOCPOLY = "sapply(c({}), function(h) approx(KernSmooth::locpoly(X[, 1], y, degree = {}, bandwidth = h, gridsize = {}), xout = T[, 1], rule = 2)$y)"  # noqa: E501


def swept(model, name, values):
    return lambda x, y: regviz.sweep(model, name, values(x, y) if callable(values) else values, x, y, ten_folds())


def powers(degree):
    return StandardScaler(), PolynomialFeatures(degree, include_bias=False)


def each_degree(x, y):
    fits = [make_pipeline(*powers(degree), LinearRegression()).fit(x, y) for degree in DEGREES]
    return lambda at: np.array([fit.predict(at) for fit in fits])


class WholeJob(Peer):
    def ms(self, make):
        return within(LONGEST, partial(median_ms, self.fit, make, 0.2))


def lasso_cv(x, y):
    make_pipeline(*powers(2), LassoCV(alphas=PENALTIES, cv=KFold(FOLDS, shuffle=True))).fit(x, y)


def by_one_search(search):
    def fit(x, y):
        nearest = search(x)
        return lambda at: (y[nearest(at)].cumsum(axis=1) / NEIGHBOURS).T

    return fit


def sklearn_search(x):
    return partial(NearestNeighbors(n_neighbors=NEIGHBOURS[-1]).fit(x).kneighbors, return_distance=False)


def tree_search(x):
    tree = cKDTree(x)
    return lambda at: tree.query(at, NEIGHBOURS[-1])[1]


def widths(model, x, y):
    return worthwhile_values(model, "width", Sample.of(x, y))


def locpoly(model, degree, sweep):
    """On its usual grid of 401 places, or as many more as the narrowest width needs."""
    x, y = sample(300_000, "skewed")
    each = widths(model, x, y) if sweep else [model.resolve(x).width]
    places = max(401, int(np.ptp(x) / min(each)))
    return Peer("locpoly", _LOCPOLY.format(", ".join(map(str, each)), degree, places), lazy=True)


def jobs():
    lasso, knn = regviz.Polynomial(2, l1_ratio=1), swept(regviz.NearestNeighbors(), "k", NEIGHBOURS)
    searches = (
        Peer("NearestNeighbors", by_one_search(sklearn_search), lazy=True),
        Peer("cKDTree", by_one_search(tree_search), lazy=True),
    )
    yield (
        "Degrees 1 to 3",
        200,
        20,
        swept(regviz.Polynomial(), "degree", DEGREES),
        Peer("LinearRegression", each_degree),
    )
    for n in (200, 20_000):
        path = swept(lasso, "penalty", 2 * n * PENALTIES)
        yield "Lasso on a quadratic, 31 λ", n, 20, path, WholeJob("LassoCV", lasso_cv)
    yield "k from 1 to 50", 20_000, 20, knn, *searches
    yield "k from 1 to 50", 300_000, 3, knn, *searches
    binned = estimator(HistGradientBoostingRegressor(max_depth=3, min_samples_leaf=1, early_stopping=False))
    yield "Boosting", 20_000, 3, partial(fit_and_score, regviz.Boosting()), binned
    span = partial(fit_and_score, regviz.LocallyWeighted(kernel="tricube", span=0.3))
    yield "Local lines, a span of 0.3", 20_000, 3, span, Peer("loess", _LOESS, lazy=True)
    for degree, (name, model) in enumerate(
        {"Kernel": regviz.KernelRegression(), "Local lines": regviz.LocallyWeighted()}.items()
    ):
        yield name, 300_000, 1, partial(fit_and_score, model), locpoly(model, degree, False)
        yield (
            f"{name}, every width",
            300_000,
            1,
            swept(model, "width", partial(widths, model)),
            locpoly(model, degree, True),
        )


def rows():
    for name, n, inputs, work, *peers in jobs():
        make = partial(sample, n, "skewed", inputs)
        mine = within(LONGEST, partial(median_ms, work, make, 0.2))
        yield name, f"{n:,} × {inputs}", verdict(mine, [(peer.ms(make), peer.name) for peer in peers])


def main(_):
    warnings.simplefilter("ignore")  # that a peer has not converged
    print_table("Sweeps and spans, on 10 folds", ("Job", "Points × inputs", "regviz, and faster by"), rows())
