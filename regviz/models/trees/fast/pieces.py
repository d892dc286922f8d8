"""Boosting on one input with many points, of which few need be looked at.

The entries are taken in pieces on which the fit is constant. Within a piece the running sum of the residuals strays
from a straight line by an amount that no stage changes. That bounds the gain inside the piece, and only those pieces
that could hold the best split are opened. The splits are exactly those of `boost_runs`.
"""

import math

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.trees.fast.boosting import Leaves
from regviz.models.trees.fast.runs import NO_GAIN, Entries, first_best, prefix_sums, spanning
from regviz.models.trees.groves import TIE
from regviz.work import steps

FEWEST_POINTS = 5000  # for this to be the quicker way


@np.errstate(divide="ignore", invalid="ignore")  # at the cuts that there are already
def boost_pieces(entries: Entries, residuals: Floats, trees: int, depth: int, leaf: int, rate: float) -> list[Leaves]:
    pieces, stages = _Pieces(entries, residuals), []
    for _ in steps(range(trees)):
        cuts = entries.bounds
        for _level in range(depth):
            chosen = pieces.best_cuts(cuts, leaf)
            pieces.divide(chosen)
            cuts = np.union1d(cuts, chosen)
        sizes, _wholes, values = pieces.nodes(cuts, pieces.left_over())[1:]
        pieces.fitted += rate * values.repeat(sizes)
        stages.append((cuts[1:], values))
    return stages


class _Pieces:
    def __init__(self, entries: Entries, residuals: Floats) -> None:
        self._entries, self._residuals, self._total_before = entries, residuals, prefix_sums(residuals)
        size = max(round(math.sqrt(entries.bounds[1]) / 2), 1)
        self._edges: Ints = np.union1d(entries.bounds, np.arange(0, len(residuals), size))
        starts, sizes = self._edges[:-1], np.diff(self._edges)
        self._weights, self._sums = np.add.reduceat(entries.weights, starts), np.add.reduceat(residuals, starts)
        strays = (residuals - entries.weights * (self._sums / self._weights).repeat(sizes)).cumsum()
        # The width of a band that holds the running sum, which so holds that of any part of the piece.
        self._sway: Floats = np.maximum.reduceat(strays, starts) - np.minimum.reduceat(strays, starts)
        self.fitted: Floats = np.zeros(len(starts))

    def left_over(self) -> Floats:
        """Each piece's sum of weighted residuals."""
        return self._sums - self.fitted * self._weights

    def nodes(self, cuts: Ints, left_over: Floats) -> tuple[Ints, Ints, Floats, Floats]:
        """Each node's first piece, how many it has, its weight and its mean residual."""
        places = self._edges.searchsorted(cuts)
        wholes = np.add.reduceat(self._weights, starts := places[:-1])
        return starts, places[1:] - starts, wholes, np.add.reduceat(left_over, starts) / wholes

    def best_cuts(self, cuts: Ints, leaf: int) -> Ints:
        """For each node. One that is not to be split gives its own start."""
        entries, edges, left_over = self._entries, self._edges[:-1], self.left_over()
        starts, sizes, wholes, means = self.nodes(cuts, left_over)
        nodes, means = np.arange(len(starts)).repeat(sizes), means.repeat(sizes)
        pulls = prefix_sums(left_over - means * self._weights)
        weight = entries.weight_before[edges]
        left = weight - weight[starts].repeat(sizes)
        spreads = np.append(left * (wholes.repeat(sizes) - left), 0.0)
        firsts, lasts = entries.allowed(cuts[:-1], cuts[1:], leaf)

        def at_least_nothing(gains: Floats, at: Ints, of: Ints, own_starts: Ints) -> Floats:
            if leaf > 1:
                gains[(at < firsts[of]) | (at > lasts[of])] = 0.0
            gains[own_starts] = NO_GAIN
            return gains

        known = np.maximum.reduceat(at_least_nothing(pulls[:-1] ** 2 / spreads[:-1], edges, nodes, starts), starts)
        reach = np.abs(pulls)
        most = (np.maximum(reach[:-1], reach[1:]) + self._sway) ** 2
        opened = np.flatnonzero(most >= (known * (1 - 2 * TIE)).repeat(sizes) * np.minimum(spreads[:-1], spreads[1:]))

        inside, _ = spanning(edges[opened], lengths := self._edges[opened + 1] - edges[opened])
        along = entries.weight_before.take(inside) - weight[opened].repeat(lengths)
        gains = self._total_before.take(inside) - self._total_before[edges[opened]].repeat(lengths)
        gains += pulls[opened].repeat(lengths) - (self.fitted[opened] + means[opened]).repeat(lengths) * along
        along += left[opened].repeat(lengths)
        gains *= gains / (along * (wholes[nodes[opened]].repeat(lengths) - along))
        places = inside.searchsorted(cuts)
        gains = at_least_nothing(gains, inside, nodes[opened].repeat(lengths), places[:-1])
        chosen: Ints = inside[first_best(gains, places[:-1], places[1:] - places[:-1])]
        return chosen

    def divide(self, cuts: Ints) -> None:
        """At most one of them lies in each piece."""
        after = self._edges.searchsorted(cuts)
        if not (new := self._edges[after] != cuts).any():
            return
        copies = np.ones(len(self._edges), np.intp)
        copies[after[new] - 1] = 2
        made = after[new] + np.arange(np.count_nonzero(new))
        self._edges = self._edges.repeat(copies)
        self._edges[made] = cuts[new]
        self._weights, self._sums, self._sway, self.fitted = (
            each.repeat(copies[:-1]) for each in (self._weights, self._sums, self._sway, self.fitted)
        )
        halves = np.concatenate((made - 1, made))
        inside, starts = spanning(self._edges[halves], self._edges[halves + 1] - self._edges[halves])
        self._weights[halves] = np.add.reduceat(self._entries.weights[inside], starts)
        self._sums[halves] = np.add.reduceat(self._residuals[inside], starts)
