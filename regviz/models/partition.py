"""Which fold holds each point out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regviz.arrays import Bools, Floats, Ints

ALWAYS_TRAIN = -1


@dataclass(frozen=True, eq=False)
class Partition:
    """Labels from 0 to count − 1, each of them used, or ALWAYS_TRAIN (the training set of a hold-out)."""

    labels: Ints
    count: int
    forward: bool = False  # a fold is predicted from those before it alone

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels + 1, minlength=self.count + 1)[1:]

    @property
    def training_sizes(self) -> Ints:
        return self.bounds[:-1] if self.forward else len(self.labels) - self.sizes

    @cached_property
    def order(self) -> Ints:
        """Row numbers grouped by label, ALWAYS_TRAIN first: fold f is order[bounds[f]:bounds[f + 1]]."""
        narrow = np.int8 if self.count < 2**7 else np.int16 if self.count < 2**15 else np.intp
        return self.labels.astype(narrow).argsort(kind="stable")  # a radix sort, for narrow types

    @cached_property
    def bounds(self) -> Ints:
        ends = np.concatenate(([0], self.sizes.cumsum()))
        bounds: Ints = ends + (len(self.labels) - ends[-1])
        return bounds

    @property
    def leaves_one_out(self) -> bool:
        return self.count == len(self.labels)

    @property
    def shares_a_start(self) -> bool:
        """Whether a fold's search may start from the fit to all points. A test set and the future stay unseen."""
        return self.count > 1 and not self.forward

    @cached_property
    def test_set(self) -> Bools | None:
        """Of a hold-out, which has one split and so one fit: that of the other rows."""
        one_split = self.count == 1 and not self.forward and self.sizes[0] < len(self.labels)
        return self.labels == 0 if one_split else None

    def among(self, rows: Bools) -> "Partition":
        """The same folds of some of the rows, less any that is left empty."""
        if rows.all():
            return self
        used = np.bincount(self.labels[rows] + 1, minlength=self.count + 1)[1:] > 0
        renumbered = np.append(np.cumsum(used) - 1, ALWAYS_TRAIN)
        return Partition(renumbered[self.labels[rows]], int(used.sum()), self.forward)

    def held_out(self, fold: int) -> Ints:
        return self.order[self.bounds[fold] : self.bounds[fold + 1]]

    def padded(self, folds: slice) -> tuple[Ints, Bools]:
        """The rows of some folds, made as long as the longest fold with any others, and which are their own."""
        places = self.bounds[folds.start : folds.stop, None] + np.arange(self.sizes.max())
        return self.order.take(places, mode="clip"), places < self.bounds[folds.start + 1 : folds.stop + 1, None]

    def totals(self, weights: Floats | None) -> Floats | Ints:
        """Each fold's total weight."""
        return self.sizes if weights is None else np.bincount(self.labels + 1, weights, self.count + 1)[1:]

    def training(self, fold: int) -> Ints:
        return (self.labels < fold if self.forward else self.labels != fold).nonzero()[0]

    def fold_means(self, values: Floats) -> Floats:
        """The mean of each fold's values. What stands at ALWAYS_TRAIN rows is ignored."""
        means: Floats = np.bincount(self.labels + 1, values, self.count + 1)[1:] / self.sizes
        return means
