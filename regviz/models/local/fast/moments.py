"""Local fits from sums of weighted powers, trusted only where rounding cannot have spoilt them."""

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.local.cloud import BLOCK, PointCloud, select
from regviz.models.local.polynomials import factor, substitute, term_count, terms
from regviz.models.local.weighting import LocalEstimates, Weighting
from regviz.work import blocks

# Each pivot must be this share of the sums that were rounded to find it, which leaves about ten digits.
TRUSTED = 1e-6
MOST_TERMS = 10
LARGEST_EXPONENT = 1e4  # in a matrix product, whose rounding then moves a weight by 1e-12


def from_moments(
    gram: Floats, right: Floats, target: Floats, rounded: Floats, own: Floats | float
) -> tuple[LocalEstimates, Bools]:
    """Solve the normal equations (p, p, m) and (p, m), and evaluate at the terms `target`.

    `rounded` (p, m) bounds the error of the diagonal, in units of the machine's epsilon, and `own` is the
    kernel's weight at distance zero.
    """
    lower, pivots = factor(gram)
    weighing, coefficients = substitute(lower, pivots, target), substitute(lower, pivots, right)
    values, leverage = (weighing * right).sum(axis=0), (weighing * target).sum(axis=0)
    trusted = (pivots > TRUSTED * rounded + 1e-100).all(axis=0) & np.isfinite(values)
    # An error E in the matrix moves the value by weighingᵀ E coefficients, so neither may cancel much.
    for vector, length in ((weighing, leverage), (coefficients, (coefficients * right).sum(axis=0))):
        trusted &= TRUSTED * (vector * vector * rounded).sum(axis=0) <= length
    return LocalEstimates(values, own * leverage, np.zeros(len(values), bool)), trusted


def has_products(cloud: PointCloud, weighting: Weighting) -> bool:
    """Whether `by_products` covers this case."""
    return cloud.sample_weight is None and term_count(cloud.x.shape[1], weighting.degree) <= MOST_TERMS


def by_products(
    cloud: PointCloud, weighting: Weighting, at: Floats, folds: Ints | None
) -> tuple[LocalEstimates, Bools]:
    """Every place's normal equations from one matrix product: weights times the points' terms."""
    centre = cloud.x.mean(axis=0)
    unit = weighting.width or float(np.abs(cloud.x - centre).max())
    x, places = (cloud.x - centre) / unit, (cloud.scaled(at) - centre) / unit
    design = terms(x.T, weighting.degree)
    first, second = np.triu_indices(len(design))
    features = np.vstack((design[first] * design[second], design * cloud.y)).T.copy()
    sums, own = np.empty((len(at), features.shape[1])), np.ones(len(at))
    bells = _Bells(x, places) if weighting.width is not None and not weighting.kernel.compact else None
    for block in blocks(len(at), max(4, 2 * BLOCK // len(x))):
        if bells is not None and bells.exact:
            weights = bells.weights(block)
            if cloud.partition is not None and folds is not None:
                np.putmask(weights, cloud.partition.labels == folds[block, None], 0)
        else:
            weights, vanished = weighting.shares(cloud.everything(weighting, at[block], select(folds, block)))
            weights[vanished] = np.nan
            own[block] = weights.max(axis=1)
        np.matmul(weights, features, out=sums[block])
    gram = np.empty((len(design), len(design), len(at)))
    gram[first, second] = gram[second, first] = sums.T[: len(first)]
    right, rounded = sums.T[len(first) :], np.einsum("jjm->jm", gram)
    found, trusted = from_moments(gram, right, terms(places.T, weighting.degree), rounded, own)
    # An input that varies by rounding alone is constant, which only the plain route can tell.
    return found, trusted & (weighting.degree == 0 or cloud.varies_clearly)


class _Bells:
    """exp(−u²/2) for inputs in units of the width, with −u²/2 = a·b − ‖a‖²/2 − ‖b‖²/2 as a matrix product."""

    def __init__(self, x: Floats, places: Floats) -> None:
        halves, self.place_halves = np.vecdot(x, x) / 2, np.vecdot(places, places) / 2
        self.left = np.column_stack((places, -self.place_halves, np.ones(len(places))))
        self.right = np.vstack((x.T, np.ones(len(x)), -halves))
        self.largest = halves.max()
        self.exact = self.largest <= LARGEST_EXPONENT

    def weights(self, block: slice) -> Floats:
        exponents = self.left[block] @ self.right
        if not (self.largest**0.5 + self.place_halves[block].max() ** 0.5) ** 2 < 600:
            np.clip(exponents, -600.0, 0.0, out=exponents)  # exp is slow where it underflows
        weights: Floats = np.exp(exponents, out=exponents)
        return weights
