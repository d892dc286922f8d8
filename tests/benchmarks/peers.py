"""A fit and its 10-fold score, beside the fastest peer in Python or R that fits the same model."""

import itertools
import warnings
from functools import partial
from typing import NamedTuple

import numpy as np
import statsmodels.api as sm
from scipy.interpolate import make_smoothing_spline
from scipy.optimize import curve_fit
from sklearn.ensemble import GradientBoostingRegressor, HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel
from sklearn.linear_model import RidgeCV
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import regviz
from tests.benchmarks.in_r import one_fold_ms
from tests.benchmarks.measure import median_ms, print_table, sample, shown
from tests.models.typed.problems import OTHERS, PRESETS

FOLDS = 10
SIZES = ((200, 1), (1000, 1), (100_000, 1), (200, 3), (1000, 3), (200, 20), (1000, 20))
_seeds = itertools.count()


class Peer(NamedTuple):
    name: str
    fit: object  # a function of x and y that returns a predictor, or R code
    most_points: int = 100_000
    most_inputs: int = 20


def estimator(*steps, **limits):
    whole = make_pipeline(*steps) if len(steps) > 1 else steps[0]
    return Peer(type(steps[-1]).__name__, lambda x, y: whole.fit(x, y).predict, **limits)


def statsmodel(kind, *arguments):
    def fit(x, y):
        found = kind(y, sm.add_constant(x)).fit(*arguments)
        return lambda at: found.predict(sm.add_constant(at))

    return Peer(kind.__name__, fit, 1000)


def scipy_spline(x, y):
    places, first = np.unique(x[:, 0], return_index=True)
    spline = make_smoothing_spline(places, y[first])
    return lambda at: spline(at[:, 0])


def process(shape):
    kernel = ConstantKernel(4) * shape + WhiteKernel(0.36)
    return estimator(GaussianProcessRegressor(kernel, normalize_y=True), most_points=1000)


_LINE = "cbind(1, T) %*% {}$coefficients"
_GBM = "gbm::gbm.fit(X, y, distribution = 'gaussian', shrinkage = 0.1, interaction.depth = 7, n.minobsinnode = 1, bag.fraction = 1, verbose = FALSE)"  # noqa: E501
_RANGER = (
    "ranger::ranger(x = X, y = y, num.trees = 100, mtry = ncol(X), min.bucket = 5, num.threads = 1, oob.error = FALSE)"
)
_RPART = "rpart::rpart(y ~ ., d, maxdepth = 3, minsplit = 2, cp = 0, xval = 0, maxcompete = 0, maxsurrogate = 0)"
_NNET = "nnet::nnet(scale(X), scale(y), size = 16, linout = TRUE, trace = FALSE)"
CASES = {
    "Huber line": (
        regviz.Linear(loss="huber"),
        statsmodel(sm.RLM),
        Peer("rlm", _LINE.format("MASS::rlm(cbind(1, X), y)")),
    ),
    "80% quantile line": (
        regviz.Linear(loss="quantile", quantile=0.8),
        statsmodel(sm.QuantReg, 0.8),
        Peer("rq.fit", _LINE.format("quantreg::rq.fit(cbind(1, X), y, 0.8, if (nrow(X) > 1000) 'pfn' else 'br')")),
    ),
    "Smoothing spline": (
        regviz.SmoothingSpline(),
        Peer("make_smoothing_spline", scipy_spline, 200),
        Peer("smooth.spline", "predict(smooth.spline(X[, 1], y, all.knots = TRUE), T[, 1])$y"),
    ),
    "Additive": (
        regviz.Additive(),
        estimator(SplineTransformer(8), RidgeCV()),
        Peer("bam", "predict(mgcv::bam(y ~ s(x1, bs = 'cr'), data = d), test)", most_inputs=1),
    ),
    "Gaussian process": (regviz.GaussianProcess(), process(RBF(2.0))),
    "Gaussian process, Matérn 3/2": (regviz.GaussianProcess("matern32"), process(Matern(2.0))),
    "Tree": (regviz.Tree(), estimator(DecisionTreeRegressor(max_depth=3)), Peer("rpart", f"predict({_RPART}, test)")),
    "Forest": (
        regviz.Forest(),
        estimator(RandomForestRegressor(min_samples_leaf=5)),
        Peer("ranger", f"predict({_RANGER}, T, num.threads = 1)$predictions", 1000, 1),
    ),
    "Boosting": (
        regviz.Boosting(),
        estimator(GradientBoostingRegressor(), most_points=1000),
        estimator(HistGradientBoostingRegressor(max_depth=3, min_samples_leaf=1, early_stopping=False)),
        Peer("gbm", f"predict({_GBM}, T, 100)", 1000, 1),
    ),
    "Network": (
        regviz.Network(),
        estimator(StandardScaler(), MLPRegressor(hidden_layer_sizes=(16,), activation="tanh", solver="lbfgs")),
        estimator(StandardScaler(), MLPRegressor(hidden_layer_sizes=(16,), activation="tanh")),
        Peer("nnet", f"predict({_NNET}, T)", 1000, 1),
    ),
}


def ours(model, x, y):
    model.fit(x, y)
    regviz.cross_validate(model, x, y, regviz.KFold(FOLDS))


def one_fold(fit, x, y):
    held = len(y) // FOLDS
    np.mean((y[:held] - fit(x[held:], y[held:])(x[:held])) ** 2)


def theirs(peer, make):
    """Each of the folds and the whole fit costs at least one fold."""
    if isinstance(peer.fit, str):
        return (FOLDS + 1) * (one_fold_ms(peer.fit, *make()) or np.inf)
    return (FOLDS + 1) * median_ms(partial(one_fold, peer.fit), make, 0.3)


def cell(model, peers, n, inputs):
    make = partial(sample, n, inputs=inputs)
    try:
        mine = median_ms(partial(ours, model), make, 0.3)
    except regviz.InputError:
        return "–"
    times = [(theirs(peer, make), peer.name) for peer in peers if n <= peer.most_points and inputs <= peer.most_inputs]
    fastest, name = min(times, default=(np.inf, ""))
    return f"{shown(mine)} ms" + (f"; {shown(fastest / mine)}× `{name}`" if fastest < np.inf else "")


def main(_):
    warnings.simplefilter("ignore")  # that a peer has not converged
    rows = ((name, *(cell(model, peers, *size) for size in SIZES)) for name, (model, *peers) in CASES.items())
    print_table("A fit and its 10-fold score", ("Points × inputs", *(f"{n:,} × {d}" for n, d in SIZES)), rows)


def fresh(problem, n):
    return problem.sample(n, 0.04, next(_seeds))


def formula_cell(name, problem, n):
    start, make = 1.05 * np.array(problem.truth), partial(fresh, problem, n)

    def by_curve_fit(x, y):
        found = curve_fit(problem.function, x, y, start)[0]
        return lambda at: problem.function(at, *found)

    started = regviz.Nonlinear(name, dict(zip(regviz.Nonlinear(name).curve(1).names, start, strict=True)))
    mine, searched = (median_ms(partial(ours, model), make, 0.3) for model in (started, regviz.Nonlinear(name)))
    return f"{shown(mine)} ms; {shown(theirs(Peer('', by_curve_fit), make) / mine)}×; {shown(searched)} ms"


def formulas(_):
    sizes = (30, 1000, 100_000)
    rows = ((name, *(formula_cell(name, problem, n) for n in sizes)) for name, problem in PRESETS.items())
    title = "A formula and its 10 folds: from a start that is 5% off; against `curve_fit`; with no start"
    print_table(title, ("Preset", *(f"{n:,} points" for n in sizes)), rows)
    searches = sorted(median_ms(regviz.Nonlinear(p.formula).fit, partial(fresh, p, 200), 0.1) for p in OTHERS.values())
    row = len(searches), float(np.median(searches)), searches[-1]
    print_table("A search from nothing, on 200 points", ("Formulas", "Median, ms", "Slowest, ms"), [row])
