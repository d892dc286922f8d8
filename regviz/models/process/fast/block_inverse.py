"""Every fold's predictions from one inverse P = C⁻¹, for settings that are all fixed.

Leaving out the rows F, and with m the mean of the others, the residuals of F are (P_FF)⁻¹ [P (y − m)]_F.
"""

from typing import TYPE_CHECKING

import numpy as np
from scipy.linalg import lapack

from regviz.arrays import Floats
from regviz.models.partition import Partition
from regviz.models.process.dense import factored
from regviz.models.process.limits import MOST_PLACES
from regviz.models.weights import Weights
from regviz.work import steps

if TYPE_CHECKING:
    from regviz.models.process.fit import ProcessPrior

_WORST_CONDITION = 1e7
_ROWS_A_FOLD = 30  # with more, refitting on a cosine series is quicker


def block_held_out(
    prior: "ProcessPrior", x: Floats, y: Floats, partition: Partition, weights: Weights
) -> Floats | None:
    has_series = x.shape[1] == 1 and not prior.model.covariance.order
    if len(y) > MOST_PLACES or partition.count < 4 or (has_series and len(y) > _ROWS_A_FOLD * partition.count):
        return None
    (correlations, signal, noise), own = prior.prior_covariance, np.ones(len(y)) if weights is None else weights
    with np.errstate(all="ignore"):
        ratios = np.square(np.float64(noise) / signal) / own
    if not (ratios.min() > len(y) / _WORST_CONDITION and ratios.max() < _WORST_CONDITION**2):
        return None
    covariance = correlations(x, x)
    covariance[np.diag_indices(len(y))] += ratios
    if not np.isfinite(covariance).all():
        return None
    inverse = np.tril(lapack.dpotri(factored(covariance, 0.0), lower=1, overwrite_c=1)[0])
    inverse += np.tril(inverse, -1).T
    deviations, predictions = y - y[0], np.full(len(y), np.nan)
    of_y, of_ones = inverse @ deviations, inverse.sum(axis=1)
    for fold in steps(range(partition.count)):
        train, test = partition.training(fold), partition.held_out(fold)
        mean = np.average(deviations[train], weights=own[train])
        predictions[test] = y[test] - np.linalg.solve(inverse[np.ix_(test, test)], of_y[test] - mean * of_ones[test])
    return predictions
