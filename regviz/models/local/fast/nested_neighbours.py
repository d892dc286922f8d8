"""A sweep of k from one sort or search: the k nearest points are among the k + 1 nearest."""

from collections.abc import Sequence

import numpy as np

from regviz.models.local.fast.router import Router
from regviz.models.local.weighting import Weighting
from regviz.models.scaling import Scaling
from regviz.models.score import Scoring, SweptScores
from regviz.work import blocks

MOST_PREDICTIONS = 2**21  # held at once


def sweep_k(
    weighting: Weighting, scaling: Scaling | None, values: Sequence[int], scoring: Scoring
) -> SweptScores | None:
    """Covers plain, unweighted means, under any score."""
    x, y, partition, score, weights = scoring
    if not weighting.averages or weights is not None:
        return None
    router, ks = Router(x, y, scaling, partition), np.array([min(k, len(y)) for k in values])
    train, folds = np.empty(len(ks)), np.empty((len(ks), partition.count))
    for block in blocks(len(ks), max(1, MOST_PREDICTIONS // len(y))):
        train[block] = score.errors(y - router.each_k(weighting, ks[block])).mean(axis=1)
        errors = score.errors(y - router.each_k(weighting, ks[block], held_out=True))
        folds[block] = [partition.fold_means(row) for row in errors]
    return train, folds
