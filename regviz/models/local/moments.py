"""Local fits from sums of weighted powers, trusted only where rounding cannot have spoilt them."""

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.local.polynomials import factor, substitute, terms
from regviz.models.local.rule import Estimates, Rule
from regviz.models.local.space import BLOCK, Space
from regviz.work import blocks

# Each pivot must be this share of the sums that were rounded to find it, which leaves about ten digits.
TRUSTED = 1e-6
MOST_TERMS = 10
LARGEST_EXPONENT = 1e4  # in a matrix product, whose rounding then moves a weight by 1e-12


def from_moments(
    gram: Floats, right: Floats, target: Floats, rounded: Floats, own: Floats | float
) -> tuple[Estimates, Bools]:
    """Solve the normal equations (p, p, m) and (p, m), and evaluate at the terms `target`.

    `rounded` (p, m) bounds the error of the diagonal, in units of the machine's epsilon, and `own` is the
    kernel's weight at distance zero.
    """
    lower, pivots = factor(gram)
    solution = substitute(lower, pivots, target)
    values = (solution * right).sum(axis=0)
    trusted = (pivots > TRUSTED * rounded + 1e-100).all(axis=0) & np.isfinite(values)
    return Estimates(values, own * (solution * target).sum(axis=0), np.zeros(len(values), bool)), trusted


def gaussian_products(space: Space, rule: Rule, at: Floats, folds: Ints | None) -> tuple[Estimates, Bools]:
    """A fixed Gaussian over several inputs as two matrix products: one for −u²/2, one for the sums."""
    assert rule.width is not None
    centre = space.x.mean(axis=0)
    x, places = (space.x - centre) / rule.width, (space.scaled(at) - centre) / rule.width
    halves, place_halves = np.vecdot(x, x) / 2, np.vecdot(places, places) / 2
    if not halves.max() <= LARGEST_EXPONENT:
        return Estimates.undefined(len(at)), np.zeros(len(at), bool)
    left = np.column_stack((places, -place_halves, np.ones(len(at))))
    right = np.vstack((x.T, np.ones(len(x)), -halves))
    design = terms(x.T, rule.degree)
    first, second = np.triu_indices(len(design))
    features = np.vstack((design[first] * design[second], design * space.y)).T.copy()
    sums = np.empty((len(at), features.shape[1]))
    for block in blocks(len(at), max(4, 2 * BLOCK // len(x))):
        weights = left[block] @ right
        if not (halves.max() ** 0.5 + place_halves[block].max() ** 0.5) ** 2 < 600:
            np.clip(weights, -600.0, 0.0, out=weights)  # exp is slow where it underflows
        np.exp(weights, out=weights)
        if space.partition is not None and folds is not None:
            np.putmask(weights, space.partition.labels == folds[block, None], 0)
        np.matmul(weights, features, out=sums[block])
    gram = np.empty((len(design), len(design), len(at)))
    gram[first, second] = gram[second, first] = sums.T[: len(first)]
    rounded = np.einsum("jjm->jm", gram)
    found, trusted = from_moments(gram, sums.T[len(first) :], terms(places.T, rule.degree), rounded, 1.0)
    # An input that varies by rounding alone is constant, which only the plain route can tell.
    return found, trusted & (rule.degree == 0 or space.varies_clearly)
