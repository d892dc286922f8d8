"""One step of iterative refinement, which gives a polynomial's least squares coefficients to the last digit.

The gradient Φᵀ W (y − Φc) is taken at the points themselves in double-double, and the factor turns it into a step.
"""

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.powers import Powers
from regviz.models.basis.solver.decimals import decimals, digits, floats
from regviz.models.basis.solver.double_double import DoubleDouble
from regviz.models.basis.solver.factors import size_of
from regviz.models.basis.solver.problem import Problem
from regviz.models.basis.solver.solution import Solution
from regviz.models.weights import Weights

MOST_VALUES = 2**18  # points × coefficients
_MOST_COEFFICIENTS = 150
_WORST_CONDITION = 1e7  # the step itself is right to ε times its square
_ZERO = 1e-27  # of its terms, a coefficient is only the rounding of double-double


def refined_coefficients(
    problem: Problem, solution: Solution, powers: Powers, x: Floats, y: Floats, weights: Weights
) -> Floats | None:
    """In the data's units. None unless the fit is unique least squares, of a size that takes a few milliseconds."""
    basis, spectrum, combination = problem.basis, solution.spectrum, solution.combination
    if spectrum is None or spectrum.strengths is not None or not 0 < basis.columns <= _MOST_COEFFICIENTS:
        return None
    if len(y) * basis.columns > MOST_VALUES or problem.size * size_of(spectrum.directions) > _WORST_CONDITION:
        return None
    columns = DoubleDouble.joined([powers.exact_columns(x), DoubleDouble.of(x[:, powers.inputs :].T)])
    terms = columns * DoubleDouble.of(-combination[:, None])
    residuals = DoubleDouble.joined([DoubleDouble.difference(y, problem.offset), terms]).sum(axis=0)
    if weights is not None:
        residuals *= DoubleDouble.of(weights)
    step = spectrum.directions @ ((columns * residuals).sum(axis=1).high @ spectrum.directions)
    with digits(60):
        exact, own = decimals(combination) + decimals(step), powers.columns
        exact[: basis.lead] += decimals([problem.offset])
        conversion = powers.converted(powers.newton, powers.powers_of(None), decimals)
        found = floats(np.append(conversion @ exact[:own], exact[own:]))
    reach = np.append(np.abs(floats(conversion)).sum(axis=1), np.ones(basis.columns - own))
    found[np.abs(found) < _ZERO * reach * np.abs(combination).max()] = 0.0
    return found if np.isfinite(found).all() else None
