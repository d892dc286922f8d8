"""The sample: the points in use, which are all that a model sees."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import Bools, Floats, Ints, as_sample, column_names, date_columns, frozen


@dataclass(frozen=True)
class Variable:
    name: str
    is_date: bool = False  # values are days since 1970-01-01


@dataclass(frozen=True, eq=False)
class Sample:
    """Read-only points. Compared by identity, so that a query on a million rows is hashed at once."""

    x: Floats  # (n, d)
    y: Floats  # (n,)
    inputs: tuple[Variable, ...]
    output: Variable
    ids: Ints  # of the frame's rows, ascending
    weights: Floats | None = None  # positive; None if they are all alike
    given_folds: Floats | None = None  # NaN for a point that was given none
    tested: Bools | None = None  # a hold-out's test set, which is never fitted

    def __post_init__(self) -> None:
        frozen(self.x)
        frozen(self.y)

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike) -> Self:
        """Checked points, named after their data frame's columns or else x (x1, x2, …) and y."""
        inputs, outputs = as_sample(x, y)
        count, dates = inputs.shape[1], date_columns(x)
        names = column_names(x) or (["x"] if count == 1 else [f"x{index + 1}" for index in range(count)])
        variables = tuple(Variable(name, index in dates) for index, name in enumerate(names))
        output = Variable((column_names(y) or ["y"])[0], bool(date_columns(y)))
        return cls(inputs, outputs, variables, output, np.arange(len(outputs)))

    @classmethod
    def empty(cls, inputs: int = 1) -> Self:
        return cls.of(np.empty((0, inputs)), np.empty(0))

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def d(self) -> int:
        return len(self.inputs)

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.inputs)

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (*self.inputs, self.output)

    @property
    def date_input(self) -> int | None:
        """The first input that is a date."""
        return next((index for index, variable in enumerate(self.inputs) if variable.is_date), None)

    def column(self, index: int) -> Floats:
        """The values of `variables[index]`."""
        return self.y if index == self.d else self.x[:, index]

    @cached_property
    def ranges(self) -> tuple[tuple[float, float], ...]:
        """The lowest and highest value of each variable; 0 to 10 with no points."""
        columns = map(self.column, range(self.d + 1))
        return tuple((float(c.min()), float(c.max())) if self.n else (0.0, 10.0) for c in columns)

    def rows_of(self, ids: Ints) -> Ints:
        """Where the rows with these ids stand. Those that are not in use are passed over."""
        unbroken = self.n > 0 and self.ids[-1] - self.ids[0] == self.n - 1
        rows = np.maximum(ids - self.ids[0], 0) if unbroken else np.searchsorted(self.ids, ids)
        rows = rows[(inside := rows < self.n)]
        found: Ints = rows[self.ids[rows] == ids[inside]]
        return found

    def take(self, rows: Ints | Bools) -> Self:
        """Some of the points, none of them set aside for testing."""
        weights, given = (None if values is None else values[rows] for values in (self.weights, self.given_folds))
        return type(self)(self.x[rows], self.y[rows], self.inputs, self.output, self.ids[rows], weights, given)

    @property
    def training(self) -> Self:
        """The points that the fit on show is made from."""
        return self if self.tested is None else self._untested

    @cached_property
    def _untested(self) -> Self:
        assert self.tested is not None
        return self.take(~self.tested)

    def spread(self, of_training: Floats, elsewhere: float = np.nan) -> Floats:
        """A value for each point, from one for each training point."""
        if self.tested is None:
            return of_training
        values = np.full(self.n, elsewhere)
        values[~self.tested] = of_training
        return values

    def with_point(self, row: tuple[float, ...]) -> Self:
        """With one more training point, of (inputs…, y), that is in no frame."""
        return replace(
            self,
            x=np.vstack((self.x, row[:-1])),
            y=np.append(self.y, row[-1]),
            ids=np.append(self.ids, np.iinfo(np.intp).max),
            weights=None if self.weights is None else np.append(self.weights, 1.0),
            given_folds=None,
            tested=None if self.tested is None else np.append(self.tested, False),
        )
