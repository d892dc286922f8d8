"""The engine through its public API, against scikit-learn and statsmodels, on fresh data each run."""

import warnings
from functools import partial

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.model_selection import KFold, cross_val_score, validation_curve
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from statsmodels.nonparametric.kernel_regression import KernelReg

import regviz
from tests.benchmarks.measure import median_ms, print_table, sample, ten_folds

SCORING = {"cv": KFold(10, shuffle=True, random_state=0), "scoring": "neg_mean_squared_error"}
WIDTH = 0.3
PREDICTIONS_TIMED = 50


def polynomial(last):
    return make_pipeline(StandardScaler(), PolynomialFeatures(3, include_bias=False), last)


def kernel_reg(kind, x, y):
    """A few of one fold's predictions. Each costs the same, so the time for all is in proportion."""
    train = slice(len(y) // 10, None)
    KernelReg(y[train], x[train], "c", kind, bw=[WIDTH]).fit(x[:PREDICTIONS_TIMED])


def tested_by_statsmodels(x, y):
    fit = sm.OLS(y, sm.add_constant(x)).fit()
    return fit.pvalues, fit.conf_int(), fit.rsquared_adj, fit.f_pvalue, fit.aic, fit.bic


def validated(model, cv=ten_folds):
    return lambda x, y: regviz.cross_validate(model, x, y, cv())


# The work, the peer, the sizes, the goal, and what regviz and the peer run.
CASES = (
    ("Polynomial, 10-fold", "`cross_val_score`", (30, 1000, 100_000), "40×", validated(regviz.Polynomial(3)),
     lambda x, y: cross_val_score(polynomial(LinearRegression()), x, y, **SCORING)),
    ("Degrees 1 to 15, 10-fold", "`validation_curve`", (30, 1000, 100_000), "300×",
     lambda x, y: regviz.sweep(regviz.Polynomial(), "degree", range(1, 16), x, y, ten_folds()),
     lambda x, y: validation_curve(polynomial(LinearRegression()), x, y, param_name="polynomialfeatures__degree",
                                   param_range=range(1, 16), **SCORING)),
    ("Polynomial, leave-one-out", "`RidgeCV`", (30, 1000, 100_000), "3× (2× at 100,000)",
     validated(regviz.Polynomial(3, penalty=0.01), regviz.LeaveOneOut),
     lambda x, y: polynomial(RidgeCV(alphas=[0.01])).fit(x, y)),
    ("kNN, 10-fold", "`cross_val_score`", (30, 1000, 100_000), "15×", validated(regviz.NearestNeighbors(5)),
     lambda x, y: cross_val_score(KNeighborsRegressor(5), x, y, **SCORING)),
    ("k from 1 to 20, 10-fold", "`validation_curve`", (30, 1000), "100×",
     lambda x, y: regviz.sweep(regviz.NearestNeighbors(), "k", range(1, 21), x, y, ten_folds()),
     lambda x, y: validation_curve(KNeighborsRegressor(), x, y, param_name="n_neighbors", param_range=range(1, 21),
                                   **SCORING)),
    ("Line, with its summary", "`OLS`", (30, 1000, 100_000), "2×", lambda x, y: regviz.Linear().fit(x, y).summary(),
     lambda x, y: str(sm.OLS(y, sm.add_constant(x)).fit().summary())),
    ("Cubic, with its summary", "`OLS`", (30, 1000, 100_000), "2×",
     lambda x, y: regviz.Polynomial(3).fit(x, y).summary(),
     lambda x, y: str(sm.OLS(y, np.vander(x[:, 0], 4)).fit().summary())),
    ("Line, tests as numbers", "`OLS`", (30, 1000, 100_000), "None", lambda x, y: regviz.Linear().fit(x, y).inference,
     tested_by_statsmodels),
    ("Gaussian kernel, 10-fold", "`KernelReg`", (10_000, 100_000), "50×",
     validated(regviz.KernelRegression(width=WIDTH)), partial(kernel_reg, "lc")),
    ("Local linear, 10-fold", "`KernelReg`", (10_000, 100_000), "50×",
     validated(regviz.LocallyWeighted(width=WIDTH)), partial(kernel_reg, "ll")),
)  # fmt: skip


def rows():
    for work, peer_name, sizes, goal, ours, peer in CASES:
        for n in sizes:
            with warnings.catch_warnings(), np.errstate(all="ignore"):
                warnings.simplefilter("ignore")
                theirs = median_ms(peer, partial(sample, n))
            theirs *= n / PREDICTIONS_TIMED if "KernelReg" in peer_name else 1
            mine = median_ms(ours, partial(sample, n))
            yield work, peer_name, n, mine, theirs, f"{theirs / mine:,.{int(theirs < 10 * mine)}f}×", goal


def main(_):
    print_table("The engine", ("Work", "Peer", "Points", "regviz, ms", "Peer, ms", "Faster by", "Goal"), rows())
