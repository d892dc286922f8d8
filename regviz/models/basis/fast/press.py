"""PRESS residuals: left out of a fit that is linear in y, a point's residual r becomes r / (1 − leverage)."""

import numpy as np

from regviz.arrays import Bools, Floats
from regviz.models.basis.solver.problem import Problem, Spectrum
from regviz.models.weights import Weights, of_rows, weighted


def press_residuals(
    problem: Problem, spectrum: Spectrum, ridge: float, x: Floats, y: Floats, weights: Weights, least: float
) -> tuple[Floats, Bools]:
    """Each point's residual when it is left out, and whether 1 − leverage is above the least that can be trusted."""
    basis, shares = problem.basis, spectrum.shares(ridge)
    residuals, trusted = np.empty(len(y)), np.empty(len(y), bool)
    for rows in basis.blocks(len(y)):
        along = spectrum.directions.T @ basis.at(x[rows])
        residuals[rows] = y[rows] - problem.offset - (shares * spectrum.targets) @ along
        along *= along
        remainders = 1 - weighted(shares @ along, of_rows(weights, rows))
        residuals[rows] /= remainders
        trusted[rows] = remainders > least
    return residuals, trusted
