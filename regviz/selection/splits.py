"""Validation schemes: how points are dealt into folds."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import Bools, Ints, frozen
from regviz.errors import InputError
from regviz.models.partition import ALWAYS_TRAIN, Partition
from regviz.params import Declared, Flag, Integer, Number, declare
from regviz.text import number

_SHUFFLE = Flag("Shuffle", "Deal the points at random. Without it, folds are runs of consecutive rows.")
_SEED = Integer("Seed", "Which random deal to use.", 0, 2**63)


@dataclass(frozen=True)
class Scheme(Declared, ABC):
    name: ClassVar[str]

    @abstractmethod
    def split(self, n: int) -> Partition:
        """Deal n points."""

    @abstractmethod
    def describe(self, n: int) -> str:
        """What to call the score of n points: "5-fold"."""

    def extended(self, partition: Partition, added: int) -> Partition:
        """The folds after `added` points are appended. The old points stay where they are."""
        return self.split(len(partition.labels) + added)

    def reduced(self, partition: Partition, kept: Bools) -> Partition:
        """The folds of the `kept` rows, dealt again only if a fold or the training set is emptied."""
        remaining = Partition(frozen(partition.labels[kept]), partition.count)
        if remaining.count and remaining.sizes.min() > 0 and remaining.sizes.max() < len(remaining.labels):
            return remaining
        return self.split(len(remaining.labels))


@dataclass(frozen=True)
class KFold(Scheme):
    """k folds, the first ones longer by one. A k above n means n."""

    name = "k-fold"
    k: int = declare(
        5,
        Integer(
            "Folds",
            "Each fold is held out in turn while the model is fitted to the others.",
            2,
            slider=lambda _, scale: (2, max(10, min(scale.n, 50))),
        ),
    )
    shuffle: bool = declare(True, _SHUFFLE)
    seed: int = declare(0, _SEED)

    def split(self, n: int) -> Partition:
        k = min(self.k, n)
        if k == 0:
            return Partition(np.empty(0, np.intp), 0)
        sizes = np.full(k, n // k)
        sizes[: n % k] += 1
        return _dealt(np.repeat(np.arange(k), sizes), k, self.seed if self.shuffle else None)

    def describe(self, n: int) -> str:
        return f"{min(self.k, n) if n > 1 else self.k}-fold"

    def extended(self, partition: Partition, added: int) -> Partition:
        return _filling_smallest(partition, added, min(self.k, len(partition.labels) + added))


@dataclass(frozen=True)
class LeaveOneOut(Scheme):
    """Every point is a fold of its own."""

    name = "leave-one-out"

    def split(self, n: int) -> Partition:
        return Partition(frozen(np.arange(n)), n)

    def describe(self, n: int) -> str:
        return "Leave-one-out"


@dataclass(frozen=True)
class HoldOut(Scheme):
    """⌈share · n⌉ points are the test set: random ones, or without shuffling the last rows."""

    name = "hold-out"
    share: float = declare(
        0.3,
        Number(
            "Test share",
            "The share of the points that is kept back for testing and never fitted.",
            0,
            1,
            above_low=True,
            below_high=True,
            slider=(0.05, 0.95),
        ),
    )
    shuffle: bool = declare(True, _SHUFFLE)
    seed: int = declare(0, _SEED)

    def split(self, n: int) -> Partition:
        labels = np.full(n, ALWAYS_TRAIN)
        labels[n - self._test_size(n) :] = 0
        return _dealt(labels, min(n, 1), self.seed if self.shuffle else None)

    def describe(self, n: int) -> str:
        return f"{number(100 * self.share)}% hold-out"

    def extended(self, partition: Partition, added: int) -> Partition:
        n, tested = len(partition.labels) + added, int(partition.sizes.sum())
        wanted = min(max(self._test_size(n) - tested, 0), added)
        new = np.full(added, ALWAYS_TRAIN)
        new[np.linspace(0, added, wanted, endpoint=False).astype(np.intp)] = 0
        return Partition(frozen(np.concatenate((partition.labels, new))), min(n, 1))

    def _test_size(self, n: int) -> int:
        return min(n, math.ceil(self.share * n * (1 - 1e-14)))  # 0.07 · 100 is 7, not 7.000000000000001


@dataclass(frozen=True, init=False, eq=False)
class Folds(Scheme):
    """Folds given by a label per point, in the labels' sorted order. The label −1 always trains."""

    name = "given"
    partition: Partition

    def __init__(self, labels: ArrayLike) -> None:
        given = np.asarray(labels)
        if given.ndim != 1:
            raise InputError(f"Fold labels must be one list, but their shape is {given.shape}.")
        tested = given != ALWAYS_TRAIN if given.dtype.kind in "if" else np.ones(len(given), bool)
        try:
            names, numbers = np.unique(given[tested], return_inverse=True)
        except TypeError:
            raise InputError("Fold labels must be all numbers or all text, with none missing.") from None
        if (names != names).any():
            raise InputError("A fold label is NaN.")
        dealt = np.full(len(given), ALWAYS_TRAIN)
        dealt[tested] = numbers
        object.__setattr__(self, "partition", Partition(frozen(dealt), len(names)))

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def split(self, n: int) -> Partition:
        if n != len(self.partition.labels):
            raise InputError(f"There are {len(self.partition.labels):,} fold labels for {n:,} points.")
        return self.partition

    def describe(self, n: int) -> str:
        return "Hold-out" if self.partition.count == 1 else f"{self.partition.count}-fold"


SCHEMES: dict[str, type[Scheme]] = {kind.name: kind for kind in (HoldOut, KFold, LeaveOneOut)}


def _dealt(labels: Ints, count: int, seed: int | None) -> Partition:
    if seed is not None:
        np.random.default_rng(seed).shuffle(labels)
    return Partition(frozen(labels), count)


def _filling_smallest(partition: Partition, added: int, count: int) -> Partition:
    """Each new point joins the smallest of `count` folds, which opens any that are still empty."""
    count = max(count, partition.count)
    sizes = np.bincount(partition.labels + 1, minlength=count + 1)[1:]
    new = np.empty(added, np.intp)
    done = 0
    while done < added:
        smallest = np.flatnonzero(sizes == sizes.min())
        rounds = added if len(smallest) == count else 1  # once level, folds take turns
        turn = np.resize(smallest, min(added - done, rounds * len(smallest)))
        new[done : done + len(turn)] = turn
        sizes[smallest] += 1
        done += len(turn)
    return Partition(frozen(np.concatenate((partition.labels, new))), count)
