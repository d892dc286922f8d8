"""Many samples at the same x, as right-hand sides of one factorisation: without the lasso, a fit is linear in y."""

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.overflow import finite
from regviz.models.basis.solver.factors import factor
from regviz.models.basis.solver.problem import Problem
from regviz.models.basis.solver.rounding import condition
from regviz.models.penalty import Penalty
from regviz.models.weights import Weights, of_rows, weighted

_WORST_CONDITION = 1e6  # projecting y through the basis's columns loses this factor in accuracy


def predict_together(
    basis: Basis, penalty: Penalty, x: Floats, outputs: Floats, at: Floats, weights: Weights
) -> Floats | None:
    """Predictions (samples, m), or None where only separate fits are accurate."""
    if penalty.pull or not len(x):
        return None
    problem = Problem(basis, factor(basis, x, outputs[0], 0.0, weights), len(x), 0.0)
    spectrum = problem.spectrum_for(penalty.ridge)
    directions = spectrum.directions * np.sqrt(spectrum.shares(penalty.ridge))
    if not condition(problem, spectrum, penalty.ridge) < _WORST_CONDITION:
        return None
    offsets = outputs[:, :1] * basis.intercept
    along = np.zeros((len(outputs), directions.shape[1]))
    for rows in basis.blocks(len(x)):
        along += weighted(outputs[:, rows] - offsets, of_rows(weights, rows)) @ (basis.at(x[rows]).T @ directions)
    return finite(along @ (directions.T @ basis.at(at)) + offsets)
