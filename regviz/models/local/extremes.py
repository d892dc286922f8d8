"""Points among which the rounding of distances can reach the sixth digit of a local fit."""

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.doubts import OPENING
from regviz.models.local.cloud import PointCloud
from regviz.models.local.rounding import OF_COORDINATES, usual_size
from regviz.models.local.weighting import Weighting

_FAR = "a point lies so far from the others that its distances to them barely differ. Leave it out, or take logs."
_COARSE = "x is so large that few of its digits tell neighbours apart. Subtract a constant from it."

_MOST_FAR_POINTS = 32  # more are a cluster, in which each has neighbours
_JUMP = 100
_APART, _TOO_FAR = 1e3, 1e5  # times the usual distance from the middle
_COARSEST, _COARSEST_IF_FLAT = 1e-5, 1e-3  # the rounding of x, as a share of a neighbourhood
_SAMPLED = 64


class Extremes:
    """Of at least one point. A distance here is the largest along any input."""

    def __init__(self, cloud: PointCloud) -> None:
        self._cloud, self._some = cloud, cloud.x[:: len(cloud.x) // _SAMPLED + 1]
        half = (len(self._some) - 1) // 2
        self._middle = np.sort(self._some, axis=0)[half]
        distances = sorted(self._distances(self._some).tolist())
        self._usual: float = distances[half] or usual_size(self._distances(cloud.x))  # if most are tied, of the others
        self._farthest: float = max(map(abs, (cloud.scaled(cloud.ends) - self._middle).ravel().tolist()))
        self.far = self._set_apart() if self._farthest > _APART * self._usual else np.empty(0, np.intp)

    def _distances(self, x: Floats) -> Floats:
        distances: Floats = np.abs(x - self._middle).max(axis=1)
        return distances

    def _set_apart(self) -> Ints:
        """The few points that are set apart from all others by a hundredfold jump."""
        distances = self._distances(self._cloud.x)
        last = np.sort(distances)[-_MOST_FAR_POINTS - 1 :]
        apart = last[1:][(last[1:] > _JUMP * last[:-1]) & (last[1:] > _APART * self._usual)]
        return np.flatnonzero(distances >= apart.min(initial=np.inf))

    def note(self, weighting: Weighting, about: str) -> str | None:
        """`about` is "the score" or "this curve"."""
        cause = _FAR if self._is_too_far(weighting) else _COARSE if self._is_coarse(weighting) else None
        return cause and f"{OPENING} {about}: {cause}"

    def _is_too_far(self, weighting: Weighting) -> bool:
        if not len(self.far) or (weighting.width and weighting.kernel.compact):  # which never reaches so far
            return False
        return self._farthest > _TOO_FAR * self._usual

    def _is_coarse(self, weighting: Weighting) -> bool:
        """Beside a neighbourhood, or beside the gaps within a cluster. Whole numbers have no rounding."""
        cloud, (n, inputs) = self._cloud, self._cloud.x.shape
        middle = self._middle if cloud.scaling is None else self._middle * cloud.spread[:, 0] + cloud.scaling.centre
        rounding = OF_COORDINATES * float(cloud.magnitude(middle[None])[0, 0])
        share = weighting.span or min(weighting.k, n) / n
        length = min(weighting.width or self._usual * share ** (1 / inputs), self._usual)
        coarse = rounding > (_COARSEST_IF_FLAT if weighting.kernel.flat else _COARSEST) * length > 0
        if not coarse and rounding > _APART * OF_COORDINATES * self._usual:
            gaps = np.abs(self._some[:, None] - self._some).max(axis=2)
            coarse = bool(((gaps > 0) & (_COARSEST * gaps < rounding)).any())
        return coarse and bool(rounding * cloud.spread.max() > 0.1 or (cloud.raw != np.rint(cloud.raw)).any())
