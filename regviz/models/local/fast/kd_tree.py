"""The nearest points from a k-d tree. Places that are close together share one query if each needs many points."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.rounding import EPSILON
from regviz.work import blocks

_MANY_PLACES = 10_000
_FEWEST_TO_SHARE, _MOST_INPUTS_TO_SHARE = 24, 3  # neighbours; inputs


class Nearest(NamedTuple):
    """For some of the places, their nearest points. Those are in order of distance, but for rounding."""

    rows: Ints
    distances: Floats
    points: Ints
    covered: Floats  # no nearer point is missing


class NeighbourTree:
    def __init__(self, x: Floats) -> None:
        self._tree = _tree_of(x, leafsize=32)

    def nearest(self, places: Floats, count: int, size: int) -> Iterator[Nearest]:
        """For about `size` places at a time."""
        (n, inputs), order = self._tree.data.shape, np.arange(len(places))
        if min(len(places), n) > _MANY_PLACES:  # those that are close together also find their part in the cache
            if count >= _FEWEST_TO_SHARE and inputs <= _MOST_INPUTS_TO_SHARE and 2 * len(places) > n:
                yield from self._by_leaves(places, count, size)
                return
            order = _tree_of(places, leafsize=64, compact_nodes=False, balanced_tree=False).indices
        for block in blocks(len(places), size):
            yield Nearest(order[block], *self._alone(places[order[block]], count))

    def _alone(self, places: Floats, count: int) -> tuple[Floats, Ints, Floats]:
        distances, points = self._tree.query(places, count)
        return distances, points, distances[:, -1].copy()

    def _by_leaves(self, places: Floats, count: int, size: int) -> Iterator[Nearest]:
        """A balanced tree of the places halves their order, so its leaves are equal stretches of that."""
        order, leaves = _tree_of(places, leafsize=count).indices, 1 << (len(places) // count).bit_length()
        starts, inputs = np.arange(leaves + 1) * len(places) // leaves, places.shape[1]
        length = int(np.diff(starts).max())
        shared = min(round(count * (1 + 1.2 * (length / count) ** (1 / inputs)) ** inputs), self._tree.n)
        for block in blocks(leaves, max(size // length, 1)):
            slots, stops = starts[block, None] + np.arange(length), starts[block.start + 1 : block.stop + 1, None]
            own, rows = slots < stops, order[np.minimum(slots, stops - 1)]
            distances, points, covered, sure = (found[own] for found in self._among_shared(places[rows], count, shared))
            rows, left = rows[own], ~sure
            distances[left], points[left], covered[left] = self._alone(places[rows[left]], count)
            yield Nearest(rows, distances, points, covered)

    def _among_shared(self, places: Floats, count: int, shared: int) -> tuple[Any, ...]:
        """For leaves (l, m, d), the nearest of the points round each leaf's centre, and whether those were enough."""
        centres = places.mean(axis=1)
        reach, candidates = self._tree.query(centres, shared)
        reach, x = reach[:, -1:], np.moveaxis(self._tree.data.take(candidates, axis=0), 2, 0).copy()
        a, b = places - centres[:, None], x - centres.T[..., None]
        # ‖b‖² − 2a·b + 2·reach² is positive, so in the order of its bits. The last few make way for the column.
        left = np.concatenate((-2 * a, np.ones((*a.shape[:2], 1))), axis=2)
        right = np.concatenate((b, [np.einsum("dlw,dlw->lw", b, b) + 2 * reach * reach]))
        keys, mask = (left @ right.swapaxes(0, 1)).view(np.int64), (1 << shared.bit_length()) - 1
        keys &= ~mask
        keys |= np.arange(shared)
        keys.partition(count - 1)
        columns = (np.sort(keys[..., :count]) & mask) + np.arange(0, candidates.size, shared)[:, None, None]
        squares = np.zeros(columns.shape)
        for along, own in zip(x, np.moveaxis(places, 2, 0), strict=True):
            gaps = along.take(columns)
            gaps -= own[..., None]
            squares += np.square(gaps, out=gaps)
        covered = np.sqrt(np.maximum(squares[..., -1] - 16 * mask * EPSILON * reach * reach, 0))
        enough = covered + np.sqrt(np.vecdot(a, a)) < (1 - 1e-9) * reach
        return np.sqrt(squares, out=squares), candidates.take(columns), covered, enough & (covered > 1e-3 * reach)


def _tree_of(x: Floats, **options: Any) -> Any:
    from scipy.spatial import KDTree

    return KDTree(x, **options)
