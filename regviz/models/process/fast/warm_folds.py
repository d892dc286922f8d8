"""Each fold climbs to its own peak of the evidence, from the peaks of the fit to all points.

That holds only where leaving a fold out cannot change the lie of the land: many points, small folds, a plain signal
and a peak that stands out. Anywhere else, and for a fold whose peak is not sharp, the whole search is made again.
"""

import math

import numpy as np

from regviz.models.partition import Partition
from regviz.models.process.evidence import Evidence
from regviz.models.process.search import Found, climbed
from regviz.models.process.tuning import Tuning, tuned

_FEWEST_POINTS = 100
_LARGEST_FOLD = 0.21
_PLAIN_SIGNAL = 20.0  # in log evidence


def worth_trying(partition: Partition) -> bool:
    points = len(partition.labels)
    small = points >= _FEWEST_POINTS and partition.sizes.max() <= _LARGEST_FOLD * points
    return bool(small and partition.count > 1 and not partition.forward)


def starts_from(evidence: Evidence, found: Found | None) -> list[dict[str, float]]:
    """The settings at every peak that could be the best in some fold; none if the folds must search afresh."""
    if found is None or found.gain < _PLAIN_SIGNAL or found.cut_short or not found.summits[0].sharp:
        return []
    if not (evidence.kernel.repeats or evidence.kernel.order) and not _stands_out(evidence, found):
        return []
    kept: list[np.ndarray] = []
    for summit in found.summits:
        close = summit.cost < found.summits[0].cost + 5 + evidence.places.points / 10
        if close and not any(np.abs(summit.point - point).max() < 0.01 for point in kept):
            kept.append(summit.point)
    return [evidence.settings_at(point) for point in kept]


def _stands_out(evidence: Evidence, found: Found) -> bool:
    """Where the RBF kernel's evidence falls slowly along the length, a fold can have a peak of its own."""
    best = found.summits[0]
    length = evidence.shape_at(best.point).length
    for trial in found.trials:
        octaves = math.log2(length / trial.shape.length)
        least_fall = 1.5 * min(octaves, 3) ** 2 if octaves > 0 else 0.5 * min(-octaves, 3)
        if abs(octaves) > 0.7 and trial.cost < best.cost + least_fall:
            return False
    return True


def tuned_from(evidence: Evidence, starts: list[dict[str, float]]) -> Tuning:
    if starts and evidence.places.varies:
        best = min((climbed(evidence, evidence.point_for(start)) for start in starts), key=lambda summit: summit.cost)
        if best.sharp:
            return Tuning(evidence.settings_at(best.point))
    return tuned(evidence)
