"""Validation schemes: how points are dealt into folds."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import Ints, frozen
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.models.partition import ALWAYS_TRAIN, Partition
from regviz.params import SEED, Declared, Flag, Integer, Number, declare
from regviz.text import number

UNDEALT = -2  # the label of a row that is in no fold yet

_SHUFFLE = Flag("Shuffle", "Deal the points at random. Without it, they are taken in the order of their rows.")


def _fold_count(help: str) -> Integer:
    return Integer("Folds", help, 2, slider=lambda _, scale: (2, max(10, min(scale.n, 50))))


@dataclass(frozen=True)
class Scheme(Declared, ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    reads_points: ClassVar[bool] = False  # its folds follow from the points' values, and not from their number alone

    @abstractmethod
    def split(self, n: int) -> Partition:
        """Deal n points."""

    @abstractmethod
    def describe(self, n: int) -> str:
        """What to call the score of n points: "5-fold"."""

    def deal(self, sample: Sample) -> Partition:
        return self.split(sample.n)

    @property
    def shuffles(self) -> bool:
        """Whether another seed gives other folds."""
        return bool(self.values().get("shuffle"))

    def reseeded(self, seed: int) -> Self:
        return self.with_value("seed", seed) if self.shuffles else self

    def mended(self, labels: Ints, count: int) -> Partition | None:
        """The folds after rows have come and gone: the old rows stay where they are, and UNDEALT ones join them.

        None if they must be dealt again, as when a fold or the training set has been emptied.
        """
        new = labels == UNDEALT
        mended = Partition(frozen(labels[~new]), count)
        if not count or mended.sizes.min() == 0:
            return None
        if new.any():
            if (joining := self._joining(mended, int(new.sum()))) is None:
                return None
            labels = labels.copy()
            labels[new] = joining
            mended = Partition(frozen(labels), max(count, int(joining.max()) + 1))
        return mended if mended.sizes.max() < len(labels) else None

    def _joining(self, partition: Partition, added: int) -> Ints | None:
        """The labels of new points."""
        return None


@dataclass(frozen=True)
class KFold(Scheme):
    """k folds, the first ones longer by one. A k above n means n."""

    name, title = "k-fold", "k-fold"
    k: int = declare(5, _fold_count("Each fold is held out in turn while the model is fitted to the others."))
    shuffle: bool = declare(True, _SHUFFLE)
    seed: int = declare(0, SEED)

    def split(self, n: int) -> Partition:
        k = min(self.k, n)
        if k == 0:
            return Partition(np.empty(0, np.intp), 0)
        sizes = np.full(k, n // k)
        sizes[: n % k] += 1
        partition = _dealt(np.arange(k).repeat(sizes), k, self.seed if self.shuffle else None)
        vars(partition)["sizes"] = sizes  # which spares counting them
        return partition

    def describe(self, n: int) -> str:
        return f"{min(self.k, n) if n > 1 else self.k}-fold"

    def _joining(self, partition: Partition, added: int) -> Ints:
        return _filling_smallest(partition, added, min(self.k, len(partition.labels) + added))


@dataclass(frozen=True)
class LeaveOneOut(Scheme):
    """Every point is a fold of its own."""

    name, title = "leave-one-out", "Leave-one-out"

    def split(self, n: int) -> Partition:
        return Partition(frozen(np.arange(n)), n)

    def describe(self, n: int) -> str:
        return "Leave-one-out"


@dataclass(frozen=True)
class HoldOut(Scheme):
    """⌈share · n⌉ points are the test set: random ones, or without shuffling the last rows."""

    name, title = "hold-out", "Hold-out"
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
    seed: int = declare(0, SEED)

    def split(self, n: int) -> Partition:
        labels = np.full(n, ALWAYS_TRAIN)
        labels[n - self._test_size(n) :] = 0
        return _dealt(labels, min(n, 1), self.seed if self.shuffle else None)

    def describe(self, n: int) -> str:
        return f"{number(100 * self.share)}% hold-out"

    def _joining(self, partition: Partition, added: int) -> Ints:
        n, tested = len(partition.labels) + added, int(partition.sizes.sum())
        wanted = min(max(self._test_size(n) - tested, 0), added)
        new = np.full(added, ALWAYS_TRAIN)
        new[np.linspace(0, added, wanted, endpoint=False).astype(np.intp)] = 0
        return new

    def _test_size(self, n: int) -> int:
        return min(n, math.ceil(self.share * n * (1 - 1e-14)))  # 0.07 · 100 is 7, not 7.000000000000001


@dataclass(frozen=True)
class Forward(Scheme):
    """In time order, each of the last k blocks of ⌊n/(k + 1)⌋ rows is predicted from all the rows before it.

    Time is the first input that is a date, or else the first input. A k above n − 1 means n − 1.
    """

    name, title, reads_points = "forward", "Forward in time", True

    k: int = declare(5, _fold_count("Each of the last blocks of time is predicted from everything before it."))

    def split(self, n: int) -> Partition:
        k = max(min(self.k, n - 1), 0)
        size = n // (k + 1)
        return Partition(frozen(np.repeat(np.arange(ALWAYS_TRAIN, k), [n - k * size, *[size] * k])), k, forward=True)

    def deal(self, sample: Sample) -> Partition:
        in_order, labels = self.split(sample.n), np.empty(sample.n, np.intp)
        labels[np.argsort(sample.column(sample.date_input or 0), kind="stable")] = in_order.labels
        return Partition(frozen(labels), in_order.count, forward=True)

    def describe(self, n: int) -> str:
        return f"Forward {min(self.k, n - 1) if n > 2 else self.k}-fold"


@dataclass(frozen=True)
class Given(Scheme):
    """A fold for each level of a column. Nothing deals them again, and a point without a level always trains."""

    name, title, reads_points = "given", "Folds by a column", True

    def split(self, n: int) -> Partition:
        return Partition(frozen(np.full(n, ALWAYS_TRAIN)), 0)

    def deal(self, sample: Sample) -> Partition:
        if sample.given_folds is None:
            return self.split(sample.n)
        labels, known = np.full(sample.n, ALWAYS_TRAIN), ~np.isnan(sample.given_folds)
        levels, labels[known] = np.unique(sample.given_folds[known], return_inverse=True)
        return Partition(frozen(labels), len(levels))

    def describe(self, n: int) -> str:
        return "Held-out"


@dataclass(frozen=True)
class TestRows(Given):
    """The rows in which a condition holds are the test set."""

    name, title = "test-rows", "Test set from a column"

    def deal(self, sample: Sample) -> Partition:
        if sample.given_tests is None or not sample.given_tests.any():
            return self.split(sample.n)
        return Partition(frozen(np.where(sample.given_tests, 0, ALWAYS_TRAIN)), 1)

    def describe(self, n: int) -> str:
        return "Test"


@dataclass(frozen=True, init=False, eq=False)
class Folds(Scheme):
    """Folds given by a label per point, in the labels' sorted order. The label −1 always trains."""

    name, title = "labels", "Given folds"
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


SCHEMES: dict[str, type[Scheme]] = {k.name: k for k in (HoldOut, KFold, LeaveOneOut, Forward, Given, TestRows)}


def usual_scheme(sample: Sample) -> Scheme:
    """Shuffled folds would let a series in time be predicted from its own future."""
    if sample.given_tests is not None or sample.given_folds is not None:
        return Given() if sample.given_tests is None else TestRows()
    return KFold() if sample.date_input is None else Forward()


def _dealt(labels: Ints, count: int, seed: int | None) -> Partition:
    if seed is not None:
        np.random.default_rng(seed).shuffle(labels)
    return Partition(frozen(labels), count)


def _filling_smallest(partition: Partition, added: int, count: int) -> Ints:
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
    return new
