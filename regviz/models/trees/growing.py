"""CART on squared error, for many trees at once.

Each tree has its own copy of its points, called its members. For every input the members are kept sorted within
their nodes, so that a running sum gives the gain of each split: with D = Σ w (y − ȳ) over the left side, the SSE falls
by D² W / (W_left W_right). Each node's terms are scaled and rounded so that those sums are exact. A node's split then
owes nothing to the other nodes, and two inputs that part it in the same way tie exactly.
"""

from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.arrays import Bools, Floats, Ints
from regviz.models.trees.groves import TIE, Branching, midway
from regviz.models.trees.ordered import Ordered
from regviz.work import checkpoint

Split = tuple[int, int, float]  # a node (1 is the root, and k has the children 2k and 2k + 1), an input from 1, a value

_GRAIN = 2.0**-51  # sums of its multiples are exact up to 4
_NO_GAIN = 1e-22  # in a node's own units, below this there is only rounding
_LEFT, _RIGHT, _DONE = range(3)


class Members:
    """The points of some trees. `counts` (trees, n) says how often each tree has each point."""

    def __init__(self, points: Ordered, counts: NDArray[Any]) -> None:
        present = counts.astype(bool, copy=False)
        places = np.flatnonzero(present)
        self.points, self.sizes = points, np.count_nonzero(present, axis=1)
        self.rows = places - (np.arange(len(counts)) * points.n).repeat(self.sizes)
        self.weights = None if points.weights is None else points.weights[self.rows]
        if counts.dtype != bool:
            self.weights = counts.take(places) * (1.0 if self.weights is None else self.weights)
        self.order = np.arange(len(places))[None]  # (d, members): by tree, and then along each input
        if points.inputs > 1:
            numbers = np.full(counts.shape, -1)
            numbers.ravel()[places] = self.order[0]
            along = numbers.take(points.by_input, axis=1).transpose(1, 0, 2).ravel()
            self.order = along.take(np.flatnonzero(along >= 0)).reshape(points.inputs, -1)
        self.tied = points.tied if points.inputs > 1 else np.arange(int(points.first_is_tied))
        self._tied_values = points.columns[self.tied].take(self.rows, axis=1)

    def x(self, inputs: Ints | int, members: Ints) -> Floats:
        values: Floats = self.points.columns[inputs, self.rows[members]]
        return values

    def differ(self, order: Ints) -> Bools:
        """For each input with ties, whether each member's value is below the next one's."""
        values = self._tied_values.take(order[self.tied] + (np.arange(len(self.tied)) * len(self.rows))[:, None])
        differ: Bools = values[:, :-1] != values[:, 1:]
        return differ


def grow(
    members: Members,
    y: Floats,
    depth: int | None,
    leaf: int,
    by_hand: Sequence[Split] = (),
    fitted: Floats | None = None,
) -> Branching:
    """The trees for a y of each member. Each member's prediction goes into `fitted`, if that is given."""
    order, here, sizes = members.order, members.order[0], members.sizes
    terms = np.empty(len(y), float if members.weights is None else complex)
    sides, paths = np.empty(len(y), np.int8), np.ones(len(sizes), np.intp)
    values: list[Floats] = []
    splits: list[tuple[Ints, Ints, Floats, Floats]] = []  # nodes, inputs, and the values on each side
    first = 0  # the number of this level's first node
    for level in count():
        checkpoint()
        means, varies, totals = _summarise(members, y, here, sizes, None if level == depth else terms)
        values.append(means)
        if fitted is not None:
            fitted[here] = means.repeat(sizes)
        if not len(nodes := np.flatnonzero(varies & (sizes >= 2 * leaf))):
            break
        if level or len(nodes) < len(sizes):  # those that go on: every left child, and then every right one
            side = np.full(len(sizes), _DONE, np.int8)
            side[nodes] = nodes & 1 if level else _LEFT
            sides[here] = side.repeat(sizes)
            order, nodes = _parted(order, sides), nodes[side[nodes].argsort(kind="stable")]
        lengths = sizes[nodes]
        starts = lengths.cumsum() - lengths
        inputs, lefts = _best_splits(members, terms, order, starts, lengths, totals[nodes], leaf)
        below, above = (members.x(inputs, order[inputs, starts + lefts - back]) for back in (1, 0))
        for path, column, threshold in by_hand:
            passed = np.add.reduceat(members.x(column - 1, order[column - 1]) <= threshold, starts, dtype=np.intp)
            mine = (paths[nodes] == path) & (passed >= leaf) & (lengths - passed >= leaf)
            inputs[mine], lefts[mine] = column - 1, passed[mine]
            below[mine], above[mine] = threshold, np.nextafter(threshold, np.inf)
        here = order.take(inputs.repeat(lengths) * order.shape[1] + np.arange(order.shape[1]))
        if not (found := lefts > 0).all():  # the rest have the same x throughout
            sides[here], here = _DONE, here[found.repeat(lengths)]
            nodes, inputs, lefts, lengths = nodes[found], inputs[found], lefts[found], lengths[found]
            below, above = below[found], above[found]
            if not len(nodes):
                break
        splits.append((first + nodes, inputs, below, above))
        first += len(sizes)
        sizes = lefts.repeat(2)
        sizes[1::2] = lengths - lefts
        if by_hand:
            paths = np.add.outer(2 * np.minimum(paths[nodes], 2**60), (0, 1)).ravel()
    return _table(np.concatenate(values), splits, len(members.sizes))


def _summarise(
    members: Members, y: Floats, here: Ints, sizes: Ints, terms: NDArray[Any] | None
) -> tuple[Floats, Bools, Floats]:
    """Each node's mean, whether it could be split, and its total weight in its own units.

    A member's term is its share of Σ |w (y − ȳ)| with, as an imaginary part, its share of the weight.
    """
    starts, pulls = sizes.cumsum() - sizes, y.take(here)
    bases = pulls[starts]
    pulls -= bases.repeat(sizes)  # exactly zero where y is constant
    if members.weights is None:
        shares, totals = None, sizes.astype(float)
        means = np.add.reduceat(pulls, starts) / totals
    else:
        shares = members.weights.take(here)
        shares /= (totals := np.add.reduceat(shares, starts)).repeat(sizes)
        means = np.add.reduceat(pulls * shares, starts)
    if terms is None:
        return bases + means, np.zeros(len(sizes), bool), totals
    pulls -= means.repeat(sizes)
    if shares is not None:
        pulls *= shares
    spreads = np.add.reduceat(np.abs(pulls), starts)
    pulls /= (spreads + (spreads == 0)).repeat(sizes)
    pulls = _in_grains(pulls)
    pulls[starts] -= np.add.reduceat(pulls, starts)
    terms.real[here] = pulls
    if shares is not None:
        terms.imag[here] = shares = np.maximum(_in_grains(shares), _GRAIN)
        totals = np.add.reduceat(shares, starts)
    return bases + means, spreads > 0, totals


def _in_grains(shares: Floats) -> Floats:
    shares += 3.0  # between 2 and 4, floats are a grain apart
    shares -= 3.0
    return shares


def _parted(order: Ints, sides: NDArray[np.int8]) -> Ints:
    side = sides.take(order)
    return np.hstack([order.take(np.flatnonzero(side == each)).reshape(len(order), -1) for each in (_LEFT, _RIGHT)])


def _best_splits(
    members: Members, terms: NDArray[Any], order: Ints, starts: Ints, sizes: Ints, totals: Floats, leaf: int
) -> tuple[Ints, Ints]:
    """For each node, the input and how many members go left: 0 where there is no split."""
    width, nodes = order.shape[1], np.arange(len(sizes)).repeat(sizes)
    on_left = np.arange(1, width + 1) - starts.take(nodes)
    allowed = (on_left >= leaf) & (on_left <= (sizes - leaf).take(nodes))
    whole = np.where(allowed, totals.take(nodes), np.inf)  # which leaves no gain elsewhere
    sums = terms.take(order)
    if members.weights is not None:
        sums.imag[:, starts[1:]] -= totals[:-1]
    sums.cumsum(axis=1, out=sums)
    gains = np.square(sums.real)
    left = on_left if members.weights is None else sums.imag
    spread = whole - left
    spread *= left
    gains /= spread
    if len(members.tied):
        differ = np.ones(order.shape, bool)
        differ[members.tied, :-1] = members.differ(order)
        gains *= differ
    enough = np.maximum.reduceat(gains.max(axis=0), starts) * (1 - TIE) - _NO_GAIN / totals**2
    best = np.flatnonzero(gains >= np.where(allowed, enough.take(nodes), np.inf))
    if len(members.tied):
        best = best[differ.take(best)]
    chosen = np.full(len(sizes), order.size)
    np.minimum.at(chosen, nodes.take(best % width), best)  # the first input, and then the lowest threshold
    inputs, places = np.divmod(chosen, width)
    found = chosen < order.size
    return inputs * found, on_left.take(places) * found


def _table(values: Floats, splits: Sequence[tuple[Ints, Ints, Floats, Floats]], trees: int) -> Branching:
    size = len(values)
    inputs, thresholds, limits, lefts = np.zeros(size, np.intp), np.zeros(size), np.full(size, np.inf), np.arange(size)
    if splits:
        nodes, along, below, above = map(np.concatenate, zip(*splits, strict=True))
        inputs[nodes], lefts[nodes] = along, np.arange(trees, size, 2)
        thresholds[nodes], limits[nodes] = midway(below, above)
    return Branching(values, inputs, thresholds, limits, lefts, np.arange(trees), len(splits))
