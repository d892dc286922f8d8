"""Many bases of one input from one pass over the points.

Within a short cell each function is a polynomial, to rounding, so its values at a few nodes give those at all the
cell's points. Each fold's points in the cell are factored once, in terms of the values at the nodes. A basis then
needs evaluating at the nodes alone. They are Leja's, chosen among the points, so ties and clusters do no harm.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.basis.functions.base import MOST_IN_BLOCK, Basis
from regviz.models.basis.functions.newton import Newton
from regviz.models.basis.solver.factors import triangle, whitened
from regviz.models.basis.solver.problem import offset_of
from regviz.models.partition import Partition
from regviz.models.score import Scoring
from regviz.models.weights import Weights, of_rows
from regviz.work import steps

if TYPE_CHECKING:
    from regviz.models.basis.model import BasisModel

_FEWEST_BASES, _FEWEST_POINTS, _MOST_FOLDS = 4, 10_000, 50
_SHORTEST = 1e-100  # a range of x in which Newton's products cannot underflow


class Cells:
    """Its groups are the points that always train, and then each fold."""

    @classmethod
    def shared_by(cls, models: Sequence["BasisModel"], scoring: Scoring) -> Self | None:
        """None unless they pay. Without an intercept, all the functions could be smaller than their rounding here."""
        x, y, partition, _, weights = scoring
        if len(models) < _FEWEST_BASES or len(y) < _FEWEST_POINTS or partition.count > _MOST_FOLDS or x.shape[1] > 1:
            return None
        bases = [model.whole_basis(x[:0]) for model in models]
        if not all(basis.piece_terms and basis.intercept for basis in bases):
            return None
        places = x[order := np.argsort(x[:, 0]), 0]
        length, terms = min(basis.piece_length for basis in bases), max(basis.piece_terms for basis in bases)
        if not min(length, places[-1] - places[0]) > _SHORTEST:
            return None
        even = np.flatnonzero(np.diff(np.floor((places - places[0]) / length))) + 1
        starts = [np.arange(0, len(y), MOST_IN_BLOCK), even, *(basis.piece_starts(places) for basis in bases)]
        edges = np.union1d(np.concatenate(starts), len(y))
        if 2 * len(edges) * terms * partition.count > len(y):
            return None
        in_order = Partition(partition.labels[order], partition.count)
        return cls(places, y[order] - offset_of(bases[0], y), in_order, of_rows(weights, order), edges, terms)

    def __init__(self, x: Floats, y: Floats, partition: Partition, weights: Weights, edges: Ints, terms: int) -> None:
        """The points are in order of x, and each cell runs from one edge to the next."""
        count, groups = len(edges) - 1, partition.count + 1
        self._nodes = np.repeat(x[edges[:-1], None], terms, axis=1)
        self._factors, self._targets = np.zeros((groups, count, terms, terms)), np.zeros((groups, count, terms))
        self._leftovers = np.zeros(groups)  # of y, beyond every polynomial
        for cell in steps(range(count)):
            own = slice(edges[cell], edges[cell + 1])
            nodes, cardinals = _interpolation(x[own], terms)
            values, size = whitened(np.vstack((cardinals, y[own])), of_rows(weights, own)), len(nodes)
            factors = _factor_each(values, partition.labels[own] + 1, groups)
            self._nodes[cell, :size], self._factors[:, cell, :size, :size] = nodes, factors[:, :-1, :-1]
            self._targets[:, cell, :size] = factors[:, :-1, -1]
            self._leftovers = np.hypot(self._leftovers, factors[:, -1, -1])

    def factors(self, basis: Basis) -> Floats:
        """Each group's R factor of the basis's columns and y, padded with zeros to a square."""
        (count, terms), width = self._nodes.shape, basis.columns + 1
        values = basis.at(self._nodes.reshape(-1, 1)).T.reshape(count, terms, -1)
        found = np.zeros((len(self._factors), width, width))
        for group in steps(range(len(found))):
            used = self._factors[group].any(axis=2).ravel()
            if not used.any():
                continue
            rows = np.zeros((np.count_nonzero(used) + 1, width), order="F")
            rows[:-1, :-1] = (self._factors[group] @ values).reshape(count * terms, -1).compress(used, axis=0)
            targets = self._targets[group].ravel()
            rows[:-1, -1], rows[-1, -1] = targets[used], np.hypot.reduce(targets[~used], initial=self._leftovers[group])
            found[group, : len(rows)] = triangle(rows)
        return found


def _interpolation(x: Floats, most: int) -> tuple[Floats, Floats]:
    """Nodes among the points, and at every point the polynomial that is 1 at each node and 0 at the others."""
    form, values = Newton.fitted_to(x, most, False, x[0]), np.ones((most + 1, len(x)))
    form.fill(x, values[1:])
    at_nodes = values[:most, x.searchsorted(form.nodes)]
    size = np.count_nonzero(at_nodes.diagonal())  # once every point is a node, the rest vanish
    return form.nodes[:size], np.linalg.inv(at_nodes[:size, :size]) @ values[:size]


def _factor_each(values: Floats, groups: Ints, count: int) -> Floats:
    """The square R factor of each group's columns of the values."""
    rows, own = Partition(groups, count).padded(slice(0, count))
    stack = np.zeros((count, len(values), max(rows.shape[1], len(values))))
    np.multiply(values.take(rows, axis=1).swapaxes(0, 1), own[:, None], out=stack[..., : rows.shape[1]])
    return triangle(stack.mT)
