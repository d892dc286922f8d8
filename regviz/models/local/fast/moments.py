"""Local fits from sums of weighted powers, trusted only where rounding cannot have spoilt them."""

import numpy as np

from regviz.arrays import Bools, Floats
from regviz.models.local.polynomials import factor, substitute
from regviz.models.local.weighting import LocalEstimates

# Each pivot must be this share of the sums that were rounded to find it, which leaves about ten digits.
TRUSTED = 1e-6


def from_moments(
    gram: Floats, right: Floats, target: Floats, rounded: Floats, own: Floats | float
) -> tuple[LocalEstimates, Bools]:
    """Solve the normal equations (p, p, m) and (p, m), and evaluate at the terms `target`.

    `rounded` (p, m) bounds the error of the diagonal, in units of the machine's epsilon, and `own` is the
    kernel's weight at distance zero.
    """
    lower, pivots = factor(gram)
    weighing, coefficients = substitute(lower, pivots, (target, right))
    values, leverage = (weighing * right).sum(axis=0), (weighing * target).sum(axis=0)
    trusted = (pivots > TRUSTED * rounded + 1e-100).all(axis=0) & np.isfinite(values)
    # An error E in the matrix moves the value by weighingᵀ E coefficients, so neither may cancel much.
    for vector, length in ((weighing, leverage), (coefficients, (coefficients * right).sum(axis=0))):
        trusted &= TRUSTED * (vector * vector * rounded).sum(axis=0) <= length
    return LocalEstimates(values, own * leverage, np.zeros(len(values), bool)), trusted


def powers(base: Floats, count: int) -> Floats:
    found = np.empty((count, *base.shape))
    found[0] = 1
    for j in range(1, count):
        np.multiply(found[j - 1], base, out=found[j])
    return found
