"""For each model, the peers in Python and R that fit the same thing, and the time of their fit and 10 folds."""

from functools import partial
from typing import NamedTuple

import numpy as np
import statsmodels.api as sm
from scipy.interpolate import make_smoothing_spline
from scipy.spatial import cKDTree
from sklearn.ensemble import GradientBoostingRegressor, HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel
from sklearn.linear_model import Lasso, LinearRegression, Ridge, RidgeCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, SplineTransformer, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import regviz
from tests.benchmarks.in_r import one_fold_ms
from tests.benchmarks.measure import FOLDS, LONGEST, median_ms, within

_MOST_PREDICTIONS = 2000


class Peer(NamedTuple):
    name: str
    fit: object  # a function of x and y that returns a predictor, or R code
    most_points: float = np.inf
    most_inputs: int = 20
    lazy: bool = False  # its work is in predicting, so the fit to all points costs next to nothing

    def ms(self, make):
        """From one fold. Infinite if all would take over a minute, and None if the peer is not installed."""
        times = FOLDS + (not self.lazy)
        if isinstance(self.fit, str):
            fold = one_fold_ms(self.fit, *make(), LONGEST / times)
        else:
            fold = within(LONGEST / times, partial(self._one_fold_ms, make))
        return fold and times * fold

    def _one_fold_ms(self, make):
        """Each prediction of a lazy peer costs the same, so only some are timed."""
        x, y = make()
        held = len(y) // FOLDS
        if self.lazy and held > _MOST_PREDICTIONS:
            fit, some = partial(self.fit, x[held:], y[held:]), _MOST_PREDICTIONS * 20_000 // len(y)
            return median_ms(fit, budget=0.1) + held / some * median_ms(partial(fit(), x[:some]), budget=0.1)
        return median_ms(lambda x, y: np.mean((y[:held] - self.fit(x[held:], y[held:])(x[:held])) ** 2), make, 0.2)


def estimator(*steps, **limits):
    whole = make_pipeline(*steps) if len(steps) > 1 else steps[0]
    return Peer(type(steps[-1]).__name__, lambda x, y: whole.fit(x, y).predict, **limits)


def statsmodel(kind, *arguments):
    def fit(x, y):
        found = kind(y, sm.add_constant(x)).fit(*arguments)
        return lambda at: found.predict(sm.add_constant(at))

    return Peer(kind.__name__, fit)


def least_squares(model):
    """NumPy's solver on the model's own functions, which are placed off the clock."""
    designs = {}

    def fit(x, y):
        if x.shape not in designs:
            designs[x.shape] = model.fit(x[:5000], y[:5000]).expansion.design
        columns = designs[x.shape](x)
        weights = np.linalg.lstsq(np.c_[np.ones(len(x)), columns], y)[0]
        return lambda at: weights[0] + designs[x.shape](at) @ weights[1:]

    return Peer("lstsq", fit)


def lasso(x, y):
    return Lasso(0.5 / len(y), precompute=True).fit(x, y).predict


def interpolated(x, y):
    order = x[:, 0].argsort()
    return lambda at: np.interp(at[:, 0], x[order, 0], y[order])


def neighbours(x, y):
    tree = cKDTree(x)
    return lambda at: y[tree.query(at, regviz.NearestNeighbors().k)[1]].mean(axis=1)


def dense(model, degree):
    """Every pair's Gaussian weight, in blocks, by matrix products."""

    def fit(x, y):
        terms = np.c_[np.ones(len(x)), x][:, : 1 + degree * x.shape[1]]
        scaled, size = x / (width := model.resolve(x).width), terms.shape[1]
        halves = (scaled * scaled).sum(axis=1) / 2
        products = (terms[:, :, None] * np.c_[terms, y][:, None]).reshape(len(x), -1)

        def some(at):
            logs = at / width @ scaled.T - halves
            logs -= logs.max(axis=1, keepdims=True)
            sums = (np.exp(logs, out=logs) @ products).reshape(len(at), size, -1)
            weights = np.linalg.solve(sums[..., :-1] + 1e-12 * np.eye(size), sums[..., -1:])[..., 0]
            return (weights * np.c_[np.ones(len(at)), at][:, :size]).sum(axis=1)

        return lambda at: np.concatenate([some(at[start : start + 64]) for start in range(0, len(at), 64)])

    return Peer("NumPy", fit, lazy=True)


def scipy_spline(x, y):
    places, first = np.unique(x[:, 0], return_index=True)
    spline = make_smoothing_spline(places, y[first])
    return lambda at: spline(at[:, 0])


def process(shape):
    kernel = ConstantKernel(4) * shape + WhiteKernel(0.36)
    return estimator(GaussianProcessRegressor(kernel, normalize_y=True), most_points=2000)


def basis(model):
    return model, least_squares(model)


_LINE = "cbind(1, T) %*% {}$coefficients"
_GBM = "gbm::gbm.fit(X, y, distribution = 'gaussian', shrinkage = 0.1, interaction.depth = 7, n.minobsinnode = 1, bag.fraction = 1, verbose = FALSE)"  # noqa: E501
_RANGER = (
    "ranger::ranger(x = X, y = y, num.trees = 100, mtry = ncol(X), min.bucket = 5, num.threads = 1, oob.error = FALSE)"
)
_RPART = "rpart::rpart(y ~ ., d, maxdepth = 3, minsplit = 2, cp = 0, xval = 0, maxcompete = 0, maxsurrogate = 0)"
_NNET = "nnet::nnet(scale(X), scale(y), size = 16, linout = TRUE, trace = FALSE)"
_POWERS = "cbind(1, T, T^2, T^3) %*% .lm.fit(cbind(1, X, X^2, X^3), y)$coefficients"
CASES = {
    "Least squares": (
        *basis(regviz.Linear()),
        estimator(LinearRegression()),
        Peer(".lm.fit", _LINE.format(".lm.fit(cbind(1, X), y)")),
    ),
    "Ridge": (regviz.Linear(penalty=1), estimator(Ridge())),
    "Lasso": (regviz.Linear(penalty=1, l1_ratio=1), Peer("Lasso", lasso)),
    "Polynomial": (
        regviz.Polynomial(),
        estimator(StandardScaler(), PolynomialFeatures(3, include_bias=False), LinearRegression()),
        Peer(".lm.fit", _POWERS, most_inputs=1),
    ),
    "Radial basis": basis(regviz.RadialBasis()),
    "Sigmoid": basis(regviz.Sigmoid()),
    "Spline": basis(regviz.Spline()),
    "Piecewise linear": basis(regviz.Spline(degree=1)),
    "Fourier": basis(regviz.Fourier()),
    "Wavelet": basis(regviz.Wavelet()),
    "Your own basis": basis(regviz.CustomBasis()),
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
    "Join the dots": (regviz.JoinTheDots(), Peer("interp", interpolated)),
    "kNN": (
        regviz.NearestNeighbors(),
        Peer("cKDTree", neighbours, lazy=True),
        estimator(KNeighborsRegressor(regviz.NearestNeighbors().k), lazy=True),
    ),
    "Kernel regression": (regviz.KernelRegression(), dense(regviz.KernelRegression(), 0)),
    "Locally weighted": (regviz.LocallyWeighted(), dense(regviz.LocallyWeighted(), 1)),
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
        Peer("ranger", f"predict({_RANGER}, T, num.threads = 1)$predictions", most_inputs=1),
    ),
    "Boosting": (
        regviz.Boosting(),
        estimator(GradientBoostingRegressor()),
        estimator(
            HistGradientBoostingRegressor(max_depth=3, min_samples_leaf=1, early_stopping=False), most_points=255
        ),
        Peer("gbm", f"predict({_GBM}, T, 100)", most_inputs=1),
    ),
    "Network": (
        regviz.Network(),
        estimator(StandardScaler(), MLPRegressor(hidden_layer_sizes=(16,), activation="tanh", solver="lbfgs")),
        estimator(StandardScaler(), MLPRegressor(hidden_layer_sizes=(16,), activation="tanh")),
        Peer("nnet", f"predict({_NNET}, T)", most_inputs=1),
    ),
}
