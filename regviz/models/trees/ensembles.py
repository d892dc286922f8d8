"""A tree, a forest or a boosted sum for each of some training sets, grown a batch of them at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from regviz.arrays import Bools, Floats
from regviz.models.partition import Partition
from regviz.models.trees.bags import bags
from regviz.models.trees.fast.boosting import boost_runs, by_fold, centred
from regviz.models.trees.fast.outright import boost_outright, is_plain
from regviz.models.trees.fast.pieces import FEWEST_POINTS, boost_pieces
from regviz.models.trees.fast.runs import Entries, grow_runs, suits
from regviz.models.trees.groves import Branching, Grove
from regviz.models.trees.growing import Members, Split, grow
from regviz.models.trees.ordered import Ordered
from regviz.work import blocks, steps

BATCH = 2**16  # trees times points times inputs: enough to pay for a call, and few enough to stay in the cache


@dataclass(frozen=True, eq=False)
class Ensemble:
    """start + rate Σ trees or, with no rate, the mean of the trees."""

    grove: Grove
    start: float = 0.0
    rate: float | None = None

    def predict(self, at: Floats) -> Floats:
        predictions = np.empty(len(at))
        for rows in self.blocks(len(at)):
            each = self.grove.each(at[rows])
            if self.rate is not None:
                predictions[rows] = self.start + self.rate * each.sum(axis=0)
            else:  # exact where the trees agree
                predictions[rows] = each[0] if len(each) == 1 else each[0] + (each - each[0]).sum(axis=0) / len(each)
        return predictions

    def running(self, at: Floats) -> Floats:
        """(stages, m): the predictions as the trees join. A sum starts with none of them, and a mean with one."""
        stages = np.zeros((self.grove.count + (self.rate is not None), len(at)))
        for rows in self.blocks(len(at)):
            each = self.grove.each(at[rows])
            if self.rate is not None:
                stages[1:, rows] = self.rate * each.cumsum(axis=0)
            else:
                stages[:, rows] = each[0] + (each - each[0]).cumsum(axis=0) / np.arange(1, len(each) + 1)[:, None]
        stages += self.start
        return stages

    def blocks(self, places: int) -> Iterator[slice]:
        return blocks(places, self.grove.cells // max(self.grove.count, 1))

    def first(self, trees: int) -> Self:
        return replace(self, grove=self.grove.some(0, trees))

    def pruned(self, depth: int) -> Self:
        return replace(self, grove=self.grove.pruned(depth))


def single_trees(
    points: Ordered, partition: Partition | None, depth: int, leaf: int, by_hand: Sequence[Split]
) -> Iterator[Ensemble]:
    """The tree of all the points is always a table of nodes, since that is what is shown."""
    grown = _grower(points, depth, leaf, by_hand, quickly=partition is not None and not by_hand)
    for sets in points.training(partition, _room(points)):
        grove = grown(sets)
        yield from (Ensemble(grove.some(index, index + 1)) for index in range(len(sets)))


def forests(
    points: Ordered, partition: Partition | None, trees: int, depth: int | None, leaf: int, seed: int
) -> Iterator[Ensemble]:
    grown = _grower(points, depth, leaf)

    def drawn(sets: Bools, some: slice) -> NDArray[np.uint8]:
        counts = np.zeros((len(sets), some.stop - some.start, points.n), np.uint8)
        for own, rows in zip(counts, sets, strict=True):
            own[:, rows] = bags(seed, int(np.count_nonzero(rows)), some)
        return counts.reshape(-1, points.n)

    for sets in points.training(partition, _room(points) // trees):
        parts = [grown(drawn(sets, some)) for some in blocks(trees, _room(points))]
        grove = parts[0].joined(parts)
        yield from (Ensemble(grove.some(index * trees, (index + 1) * trees)) for index in range(len(sets)))


def boosted(
    points: Ordered, partition: Partition | None, trees: int, depth: int, leaf: int, rate: float
) -> Iterator[Ensemble]:
    boost = _boosted_runs if suits(points) else _boosted_members
    room = _room(points) * (16 if boost is _boosted_runs and points.n >= FEWEST_POINTS else 1)  # pieces are few
    for sets in points.training(partition, room):
        starts, grove = boost(points, sets, trees, depth, leaf, rate)
        for index, start in enumerate(starts.tolist()):
            yield Ensemble(grove.some(index * trees, (index + 1) * trees), start, rate)


def _boosted_members(
    points: Ordered, sets: Bools, trees: int, depth: int, leaf: int, rate: float
) -> tuple[Floats, Grove]:
    members = Members(points, sets)
    y, fitted = points.y[members.rows], np.empty(len(members.rows))
    means = grow(members, y, 0, leaf, fitted=fitted)
    residuals, parts = y - fitted, [means]
    for _ in steps(range(trees)):
        parts.append(grow(members, residuals, depth, leaf, fitted=fitted))
        residuals -= rate * fitted
    grove = Branching.joined(parts)
    return means.values, replace(grove, roots=grove.roots.reshape(-1, len(sets))[1:].T.ravel())


def _boosted_runs(points: Ordered, sets: Bools, trees: int, depth: int, leaf: int, rate: float) -> tuple[Floats, Grove]:
    entries = Entries(points, sets)
    starts, residuals = centred(entries)
    boost = (
        boost_pieces if points.n >= FEWEST_POINTS else boost_outright if is_plain(points, depth, leaf) else boost_runs
    )
    return starts, by_fold(entries, boost(entries, residuals, trees, depth, leaf, rate))


def _grower(
    points: Ordered, depth: int | None, leaf: int, by_hand: Sequence[Split] = (), *, quickly: bool = True
) -> Callable[[NDArray[Any]], Grove]:
    """From how often each tree has each point, to the trees."""
    if quickly and suits(points):
        return lambda counts: grow_runs(Entries(points, counts), depth, leaf)
    return lambda counts: grow(members := Members(points, counts), points.y[members.rows], depth, leaf, by_hand)


def _room(points: Ordered) -> int:
    """How many trees to grow at once."""
    return max(BATCH // points.columns.size, 1)
