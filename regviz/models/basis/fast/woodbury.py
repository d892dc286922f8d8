"""Taking a fold out of a fit by the Woodbury identity, without fitting again.

With Z the fold's rows in coordinates where the whole fit's normal matrix is the identity, and r their
residuals, the fit without them moves by −(I − ZᵀZ)⁻¹ Zᵀ r. For one point this is PRESS.
"""

import numpy as np

from regviz.arrays import Bools, Floats
from regviz.models.basis.functions.base import EPSILON


def least_remainder(condition: float) -> float:
    """The smallest eigenvalue of I − ZᵀZ at which the formula still has about ten digits.

    Above the cap a refit would be no more accurate, and only a few folds can fall below it.
    """
    return min(2e9 * EPSILON * max(condition, 1.0), 0.25)


def downdate(stack: Floats, combination: Floats, directions: Floats, least: float) -> tuple[Floats, Bools]:
    """Each fold's move (folds, rank) along the directions, and whether it can be trusted."""
    along = stack[..., :-1] @ directions
    residuals = (stack[..., -1] - stack[..., :-1] @ combination)[..., None]
    across = along.swapaxes(1, 2)
    few_rows = along.shape[1] < along.shape[2]
    overlap = along @ across if few_rows else across @ along
    identity = np.eye(overlap.shape[1])
    try:
        inverse = np.linalg.inv(identity * (1 + EPSILON) - overlap)
    except np.linalg.LinAlgError:  # some fold alone fixes a direction; move it off exact singularity
        values, vectors = np.linalg.eigh(identity - overlap)
        inverse = vectors / np.maximum(values, EPSILON)[:, None] @ vectors.swapaxes(1, 2)
    moves = across @ (inverse @ residuals) if few_rows else inverse @ (across @ residuals)
    inverse -= identity
    return -moves[..., 0], np.einsum("fij,fij->f", inverse, inverse) < (1 / least - 1) ** 2


def squared_errors(stack: Floats, combinations: Floats) -> Floats:
    """The SSE of each fold's rows under its own combination."""
    residuals = stack[..., -1] - (stack[..., :-1] @ combinations[..., None])[..., 0]
    errors: Floats = np.einsum("fi,fi->f", residuals, residuals)
    return errors
