"""Each fold climbs to its own peak of the evidence, from the peaks of the fit to all points.

That holds only where leaving a fold out cannot change the lie of the land: many points, small folds, a plain signal
and sharp peaks. Anywhere else, and for a fold whose peak is not sharp or has a rival, the whole
search is made again.
"""

import numpy as np

from regviz.models.partition import Partition
from regviz.models.process.evidence import Evidence
from regviz.models.process.newton import Summit
from regviz.models.process.search import Found, best_level, climbed
from regviz.models.process.tuning import Tuning, tuned

_FEWEST_POINTS = 100
_LARGEST_FOLD = 0.21
_PLAIN_SIGNAL, _RIVAL = 20.0, 0.5  # in log evidence


def worth_trying(partition: Partition) -> bool:
    points = len(partition.labels)
    small = points >= _FEWEST_POINTS and partition.sizes.max() <= _LARGEST_FOLD * points
    return bool(small and partition.count > 1 and not partition.forward)


def starts_from(evidence: Evidence, found: Found | None) -> list[dict[str, float]]:
    """The settings at every peak that could be the best in some fold; none if the folds must search afresh."""
    if found is None or found.gain < _PLAIN_SIGNAL or found.cut_short or not found.summits[0].sharp:
        return []
    kept: list[np.ndarray] = []
    for summit in found.summits:
        close = summit.cost < found.summits[0].cost + 5 + evidence.places.points / 10
        if close and not any(np.abs(summit.point - point).max() < 0.01 for point in kept):
            kept.append(summit.point)
    return [evidence.settings_at(point) for point in kept]


def tuned_from(evidence: Evidence, starts: list[dict[str, float]]) -> Tuning:
    if starts and evidence.places.varies:
        best = min((climbed(evidence, evidence.point_for(start)) for start in starts), key=lambda summit: summit.cost)
        if best.sharp and _stands_alone(evidence, best):
            return Tuning(evidence.settings_at(best.point))
    return tuned(evidence)


def _stands_alone(evidence: Evidence, summit: Summit) -> bool:
    """A fold can have a peak that the whole has not. It is at a shorter length, where the evidence falls slowly."""
    if "length" not in evidence.names or evidence.kernel.repeats:
        return True
    shape, level = evidence.shape_at(summit.point), evidence.level_at(summit.point)
    shorter = shape._replace(length=max(shape.length / 2, evidence.solver.least_length))
    return best_level(evidence, shorter, level + 2).cost > summit.cost + _RIVAL
