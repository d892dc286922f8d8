"""What models and fits can offer beyond predictions. Callers ask for these, never for a model's class."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regviz.arrays import Floats

LAST_NODE = 2**31 - 1  # of a tree: the last that can be named


@dataclass(frozen=True)
class Formula:
    title: str  # "Definition", "Objective", "Solution"
    latex: str  # one short line, with \weight for the weights; holds no live number, so that it can be cached
    caption: str = ""  # plain text


@dataclass(frozen=True, eq=False)
class Expansion:
    """The fit as f(x) = intercept + design(x) @ weights, in the basis that the formula shows."""

    names: tuple[str, ...]  # "z²", "φ₃", "sin 2": short, plain, one per function
    design: Callable[[Floats], Floats]  # (m, d) -> (m, p), without the column of ones
    weights: Floats
    intercept: float | None  # None for a model without one
    levels: tuple[int, ...] = ()  # of each function, where they come at several scales
    centres: Floats | None = None  # along the one input, of functions whose places are learned
    of_any_size: bool = False  # the functions were not made to match, so one may dwarf the others


@dataclass(frozen=True, eq=False)
class Parameters:
    """The p named numbers of a formula, as they are set by hand. A place is a value for each."""

    names: tuple[str, ...]
    values: Floats  # at the fit; NaN for one that a float cannot hold
    ranges: Floats  # (p, 2): for sliders and the landscape
    linear: tuple[int, ...]  # the curve is jointly linear in these
    phases: tuple[int, ...]  # these are added to an angle
    dates: frozenset[int]  # these are places along an input that is a date
    path: Floats | None  # (steps + 1, p): from the start values to the fit
    curves: Callable[[Floats, Floats], Floats]  # places (k, p) and inputs (m, d) -> (k, m)
    slopes: Callable[[Floats, Floats], Floats]  # one place and inputs (m, d) -> ∂f/∂θ (p, m)


@dataclass(frozen=True, eq=False)
class Handles:
    """The parts of a basis that can be dragged, in the data's own units."""

    noun: str  # "centre" or "knot"
    positions: Floats  # (m, d)
    widths: Floats | None = None  # (m, d): the reach of each function's own width along each input


class Interval(NamedTuple):
    """The two ends at each place. They need not be equally far from the prediction."""

    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Intervals:
    """95% intervals at some places."""

    confidence: Interval  # for the curve
    prediction: Interval  # for a new point of weight 1
    assumes: str  # "Assumes the model is right, with independent Gaussian noise of one size."
    of_new_point: str = ""  # what the prediction interval assumes besides


@dataclass(frozen=True, eq=False)
class Bending:
    """Of a curve that minimises SSE + penalty · total."""

    knots: Floats
    curvature: Floats  # f″ there. It is straight between them, and zero beyond
    total: float  # ∫ f″²
    penalty: float
    freedom: float  # its own degrees of it, apart from any category's


@dataclass(frozen=True, eq=False)
class PartialEffects:
    """A fit that is a constant plus a part for each column of x. Each part averages zero over the weighted points."""

    freedom: Floats  # each column's effective degrees of freedom
    of: Callable[[Sequence[int], Floats], Floats]  # the sum of some columns' parts, at their values (m, len(columns))
    band: Callable[[Sequence[int], Floats], Interval | None]  # 95%, round that sum


class LeastSquares(NamedTuple):
    """A fit that is the projection of y on a fixed set of curves, which is what t and F tests need."""

    rank: int  # of those curves, with any intercept
    intercept: bool
    curves: Callable[[Floats], Floats]  # (m, d) -> (rank, m): they are orthonormal over the weighted points
    why_not_separate: str = ""  # completes "The coefficients have no tests, as …"
    is_tangent: bool = False  # the curves are a formula's slopes at its fit, so the tests are approximate


@dataclass(frozen=True, eq=False)
class Posterior:
    """The Gaussian belief about the curve at m places: mean + root @ z, for independent standard normal z."""

    mean: Floats  # (m,)
    root: Floats  # (m, r). It changes smoothly with the points, so that a curve of fixed z does too
    noise: float  # the σ that it assumes
    log_evidence: float  # the log marginal likelihood of y

    @property
    def sd(self) -> Floats:
        sd: Floats = np.hypot.reduce(self.root, axis=1, initial=0.0)
        return sd

    def curves(self, normals: Floats) -> Floats:
        """A curve (count, m) for each row z of `normals` (count, r)."""
        return self.mean + normals @ self.root.T

    def draw(self, count: int, seed: int = 0) -> Floats:
        return self.curves(np.random.default_rng(seed).standard_normal((count, self.root.shape[1])))


class PriorCovariance(NamedTuple):
    """How the curve varies before any point is seen: its covariance is signal² times the correlation."""

    correlations: Callable[[Floats, Floats], Floats]  # (m, d), (k, d) -> (m, k)
    signal: float
    noise: float  # the SD that a point of weight 1 adds


@dataclass(frozen=True)
class Equation:
    """The fitted function with its numbers, as plain text that gives the curve when typed in elsewhere."""

    text: str
    note: str = ""  # "Written in z because coefficients in years cannot reproduce the curve."


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    penalties: Floats  # increasing and positive
    weights: Floats  # (len(penalties), p), as in Expansion
    intercepts: Floats


class Fork(NamedTuple):
    """The question that a node of a tree asks: is this input at most the threshold? If so, go left."""

    input: int
    threshold: float
    limit: float  # the last number that goes left: the threshold, within rounding
    gap: tuple[float, float]  # the nearest values that the node has on each side
    room: tuple[float, float]  # a threshold from the first up to the second leaves enough points on both sides
    by_hand: bool


class Gains(NamedTuple):
    """A threshold between edges i and i + 1 lowers a node's SSE by gain i. Both are empty if there can be none."""

    edges: Floats
    gains: Floats


@dataclass(frozen=True, eq=False)
class Branch:
    """A node of a tree. The root is node 1, and node k has the children 2k and 2k + 1."""

    value: float  # the mean y of its points
    count: int  # of those
    gains: Callable[[int], Gains]  # along one input
    fork: Fork | None = None  # None for a leaf, as are its children
    children: "Callable[[], tuple[Branch, Branch]] | None" = None

    def way_to(self, node: int) -> "list[Branch]":
        """From this root to a node, or to the leaf that comes before it."""
        way = [self]
        for turn in f"{node:b}"[1:]:
            if (children := way[-1].children) is None:
                break
            way.append(children()[int(turn)])
        return way


@dataclass(frozen=True, eq=False)
class Parts:
    """The trees that a fit averages or adds up. A run of them is given by its first and its end."""

    count: int
    share: float  # of each tree in the fit
    predict: Callable[[int, int, Floats], Floats]  # (trees, m), at (m, d)
    jumps: Callable[[int, int, int], Floats]  # along one input
    draws: Callable[[int], Floats] | None = None  # how often one tree's bootstrap sample has each point


@dataclass(frozen=True)
class Script:
    """Source that defines `fit(X, y, w=1.0)`, which returns a function `predict(X)`. NumPy is imported as np."""

    body: str
    imports: tuple[str, ...] = ()
