"""How a model turns distances into weights. This is the definition that every fast path must match."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.local.kernels import LEAST_EXPONENT, Kernel
from regviz.models.local.polynomials import equivalent_weights
from regviz.models.local.rounding import slack
from regviz.models.weights import Weights, weighted

UNDERFLOW = 38.0  # widths beyond which exp(−u²/2) is no longer a normal float


class LocalEstimates(NamedTuple):
    values: Floats
    own: Floats  # the weight of one point that lies at the place itself, per unit of its sample weight
    lowered: Bools  # where the local fit was singular

    @classmethod
    def undefined(cls, count: int) -> "LocalEstimates":
        return cls(values := np.full(count, np.nan), values.copy(), np.zeros(count, bool))

    def put(self, rows: slice | Ints | Bools, part: "LocalEstimates") -> None:
        self.values[rows], self.own[rows], self.lowered[rows] = part

    def take(self, rows: Ints | Bools) -> "LocalEstimates":
        return LocalEstimates(self.values[rows], self.own[rows], self.lowered[rows])


@dataclass
class Neighbourhoods:
    """For each of m places, w candidates that include every point with any weight there.

    With one input, distances start at the nearest place within the data's range, and `beyond` holds the
    rest of the way. They then stay distinct however far away the place is.
    """

    at: Floats  # (m, d)
    x: Floats  # (m, w, d), or (1, w, d) if all places share them
    y: Floats  # (m, w) or (1, w)
    distances: Floats  # (m, w); infinite for a candidate that does not count
    counts: Floats | None  # (m, w): the points that each candidate stands for, if not always one
    beyond: Floats  # (m, 1), as are the rest
    magnitude: Floats  # the size of the coordinates, which sets their rounding
    k: Ints
    radius: Floats  # the k-th smallest distance, if the weighting has a k
    sample_weight: Weights = None  # (m, w) or (1, w)

    def counted(self, weights: Floats | Bools) -> Floats:
        return np.asarray(weights, float) if self.counts is None else weights * self.counts


@dataclass(frozen=True)
class Weighting:
    """A kernel whose width is fixed, or else reaches the k-th or the ⌈span · n⌉-th nearest point."""

    kernel: Kernel
    width: float | None = None
    k: int = 1
    span: float | None = None
    degree: int = 0
    exactly_k: bool = False  # points tied at the k-th distance share what the nearer ones leave of k
    by_distance: bool = False

    @property
    def averages(self) -> bool:
        """Whether the prediction is a plain mean, and so a step function."""
        return self.kernel.flat and not self.degree and not self.by_distance

    def neighbours(self, sizes: Ints) -> Ints:
        """k for training sets of these sizes."""
        if self.span is None:
            return np.minimum(sizes, min(self.k, 2**62))
        k: Ints = np.ceil(self.span * (1 - 1e-14) * sizes).astype(np.intp)  # 0.07 · 100 is 7
        return k

    def extent(self, radius: Floats, beyond: Floats, magnitude: Floats) -> tuple[Floats, Floats, Floats]:
        """The width, the distance at which it ends, and the rounding of that distance."""
        if self.width is None:
            return radius + beyond, radius, slack(magnitude, radius)
        width = np.full(beyond.shape, self.width)
        return width, width - beyond, slack(magnitude, width)

    def reach(self, radius: Any, widths: float) -> Any:
        """How far points count if the k-th nearest is within `radius`: a Gaussian, to e^(−widths²/2) of it."""
        width = radius if self.width is None else self.width
        return width if self.kernel.compact else np.hypot(radius, widths * width)

    def shares(self, near: Neighbourhoods) -> tuple[Floats, Bools]:
        """Kernel times sample weight, scaled to sum to 1, or NaN; and where the nearest points' mean stands in."""
        vanished = np.zeros(len(near.at), bool)
        weights = self._neighbour_weights(near) if self.exactly_k else self._kernel_weights(near)
        if self.width is None and not self.kernel.flat:
            width, _, margin = self.extent(near.radius, near.beyond, near.magnitude)
            vanished = (width <= margin)[:, 0] | ~weights.any(axis=1)
            if vanished.any():
                weights[vanished] = near.counted(_are_nearest(near, np.s_[:]))[vanished]
        weights = weighted(weights, near.sample_weight)  # distance alone has chosen the neighbours
        weights /= weights.sum(axis=1, keepdims=True)
        return weights, vanished

    def weights(self, near: Neighbourhoods) -> tuple[Floats, Bools]:
        """Each candidate's weight in the prediction, NaN where there is none; and where the degree fell."""
        shares, vanished = self.shares(near)
        if not self.degree:
            return shares, np.zeros(len(shares), bool)
        weights, lowered = equivalent_weights(shares, near.x, near.at, self.degree)
        weights[vanished] = shares[vanished]
        return weights, lowered | vanished

    def estimates(self, near: Neighbourhoods) -> LocalEstimates:
        weights, lowered = self.weights(near)
        nearest = np.arange(len(weights)), near.distances.argmin(axis=1)
        own = weights[nearest] if near.counts is None else weights[nearest] / near.counts[nearest]
        if near.sample_weight is not None:
            own /= np.broadcast_to(near.sample_weight, weights.shape)[nearest]
        return LocalEstimates(np.vecdot(weights, near.y), own, lowered)

    def _neighbour_weights(self, near: Neighbourhoods) -> Floats:
        margin = slack(near.magnitude, near.radius)
        nearer = near.counted(near.distances < near.radius - margin)
        weights = near.counted(near.distances <= near.radius + margin) - nearer
        weights *= (near.k - nearer.sum(axis=1, keepdims=True)) / weights.sum(axis=1, keepdims=True)
        weights += nearer
        if self.by_distance:
            weights *= by_distance(near.distances + near.beyond, near.magnitude)
        return weights

    def _kernel_weights(self, near: Neighbourhoods) -> Floats:
        width, edge, margin = self.extent(near.radius, near.beyond, near.magnitude)
        if self.kernel.flat:
            return near.counted(near.distances <= edge + margin)
        if not self.kernel.compact:
            return near.counted(_gaussian(near, width))
        inside = near.distances < edge - np.minimum(margin, width / 2 if self.width else np.inf)
        return near.counted(self.kernel.inside(np.fmin((near.distances + near.beyond) / width, 1)) * inside)


def by_distance(distances: Floats, magnitude: Floats) -> Floats:
    """1 / distance, relative to the nearest point's. Points at distance zero take all the weight."""
    nearest, zero = distances.min(axis=1, keepdims=True), slack(magnitude, 0.0)
    return np.where(nearest <= zero, distances <= zero, nearest / distances)


def _gaussian(near: Neighbourhoods, width: Floats) -> Floats:
    """exp(−(u² − u₀²) / 2), with u₀ for the nearest point, so that the weights cannot all underflow."""
    nearest = near.distances.min(axis=1, keepdims=True)
    twice_nearest = np.minimum(2 * (nearest + near.beyond) / width, 1e300)
    excess = near.distances - nearest
    excess /= width
    remote = twice_nearest[:, 0] > 2 * UNDERFLOW
    if remote.any():  # rounding would decide between tied points
        excess[remote] = np.where(_are_nearest(near, remote), 0, excess[remote])
    exponent = excess + twice_nearest
    exponent *= excess
    exponent *= -0.5
    counts = exponent > LEAST_EXPONENT
    weights: Floats = np.exp(np.fmax(exponent, LEAST_EXPONENT, out=exponent), out=exponent)
    weights *= counts
    return weights


def _are_nearest(near: Neighbourhoods, rows: Bools | slice) -> Bools:
    distances = near.distances[rows]
    nearest = distances.min(axis=1, keepdims=True)
    tied: Bools = distances <= nearest + slack(near.magnitude[rows], nearest)
    return tied
