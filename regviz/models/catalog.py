"""The models by name, as the picker, the command line and scene files know them."""

from dataclasses import dataclass

from regviz.errors import InputError
from regviz.models.additive import Additive
from regviz.models.base import Model
from regviz.models.basis import CustomBasis, Fourier, Linear, Polynomial, RadialBasis, Sigmoid, Spline, Wavelet
from regviz.models.local import JoinTheDots, KernelRegression, LocallyWeighted, NearestNeighbors
from regviz.models.network import Network
from regviz.models.nonlinear import Nonlinear
from regviz.models.process import GaussianProcess
from regviz.models.smoothing import SmoothingSpline
from regviz.models.trees import Boosting, Forest, Tree


@dataclass(frozen=True)
class ModelEntry:
    name: str
    title: str
    group: str
    model: Model
    summary: str
    pinned: tuple[str, ...] = ()  # parameters that make the preset what it is, and get no control
    costly: bool = False  # a sweep of it takes as long as those of all the others together


_LINES, _BASES, _LOCAL = "Straight lines", "Basis functions", "Non-parametric"

# fmt: off
CATALOG: dict[str, ModelEntry] = {entry.name: entry for entry in (
    ModelEntry("ols", "Least squares (OLS)", _LINES, Linear(),
          "The line with the smallest sum of squared errors", ("penalty", "l1_ratio")),
    ModelEntry("ridge", "Ridge", _LINES, Linear(penalty=1),
          "A line whose slopes are shrunk by a penalty on their squares", ("l1_ratio",)),
    ModelEntry("lasso", "Lasso", _LINES, Linear(penalty=1, l1_ratio=1),
          "A line whose slopes a penalty can set to exactly zero", ("l1_ratio",)),
    ModelEntry("polynomial", "Polynomial", _BASES, Polynomial(),
          "A weighted sum of powers of x"),
    ModelEntry("rbf", "Radial basis", _BASES, RadialBasis(),
          "A weighted sum of Gaussian bumps"),
    ModelEntry("sigmoid", "Sigmoid", _BASES, Sigmoid(),
          "A weighted sum of smooth steps"),
    ModelEntry("spline", "Spline", _BASES, Spline(),
          "Polynomial pieces that join smoothly at knots"),
    ModelEntry("piecewise-linear", "Piecewise linear", _BASES, Spline(degree=1),
          "Straight pieces that join at knots", ("degree", "natural")),
    ModelEntry("fourier", "Fourier", _BASES, Fourier(),
          "A weighted sum of sines and cosines"),
    ModelEntry("wavelet", "Wavelet", _BASES, Wavelet(),
          "A weighted sum of short waves at several scales"),
    ModelEntry("network", "Neural network", _BASES, Network(),
          "A weighted sum of steps or hinges that learn where to stand", costly=True),
    ModelEntry("custom-basis", "Your own basis", "Typed", CustomBasis(),
          "A weighted sum of functions that you type"),
    ModelEntry("nonlinear", "Typed formula", "Typed", Nonlinear(),
          "Any curve that you type, such as a*exp(-k*x) + c"),
    ModelEntry("join-the-dots", "Join the dots", _LOCAL, JoinTheDots(),
          "Straight lines from each point to the next"),
    ModelEntry("knn", "Nearest neighbours (kNN)", _LOCAL, NearestNeighbors(),
          "The mean y of the k nearest points"),
    ModelEntry("kernel", "Kernel regression", _LOCAL, KernelRegression(),
          "A mean of y in which nearer points weigh more"),
    ModelEntry("local", "Locally weighted", _LOCAL, LocallyWeighted(),
          "A separate weighted fit around every x"),
    ModelEntry("smoothing-spline", "Smoothing spline", _LOCAL, SmoothingSpline(),
          "A knot at every point, tamed by a penalty on bending"),
    ModelEntry("additive", "Additive", _LOCAL, Additive(),
          "A sum of smooth curves, one for each input"),
    ModelEntry("gp", "Gaussian process", _LOCAL, GaussianProcess(),
          "The mean of every curve that a prior and the points allow"),
    ModelEntry("tree", "Tree", "Trees", Tree(),
          "Flat pieces, from splitting the points again and again"),
    ModelEntry("forest", "Forest", "Trees", Forest(),
          "The mean of many trees, each grown on resampled points", costly=True),
    ModelEntry("boosting", "Boosting", "Trees", Boosting(),
          "A sum of small trees, each fitted to what is left"),
)}
# fmt: on


def entry_named(name: str) -> ModelEntry:
    if (key := name.strip().lower()) not in CATALOG:
        raise InputError(f"There is no model '{name}'. The models are {', '.join(CATALOG)}.")
    return CATALOG[key]


def entry_for(model: Model) -> ModelEntry:
    """The most specific entry that can show this model with all of its settings."""
    family = [entry for entry in CATALOG.values() if type(entry.model) is type(model)]
    if not family:
        raise InputError(f"{model!r} is not one of regviz's models, such as regviz.Polynomial(degree=3).")
    fitting = [e for e in family if all(getattr(e.model, name) == getattr(model, name) for name in e.pinned)]
    return max(fitting, key=lambda entry: len(entry.pinned), default=family[-1])
