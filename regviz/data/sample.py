"""The sample: the points in use, which are all that a model sees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import Bools, Floats, Ints, as_sample, column_names, date_columns, frozen, places_among
from regviz.data.design import Design
from regviz.data.variable import Levels, Variable
from regviz.errors import InputError
from regviz.expressions.evaluation import by_level

MOST_LEVELS = 50


@dataclass(frozen=True, eq=False)
class Groups:
    name: str
    levels: tuple[str, ...]
    codes: Ints  # each point's place among the levels, or −1


@dataclass(frozen=True, eq=False)
class Sample:
    """Read-only points. Compared by identity, so that a query on a million rows is hashed at once."""

    x: Floats  # what a model gets, a row for each point
    y: Floats
    inputs: tuple[Variable, ...]  # the d variables that x is plotted by
    output: Variable
    ids: Ints  # of the frame's rows, ascending
    weights: Floats | None = None  # positive; None if they are all alike
    has_error_bars: bool = False  # the weights are 1/σ²
    absolute_errors: bool = False  # and σ is the noise itself, not only in proportion to it
    given_folds: Floats | None = None  # NaN for a point that was given none
    given_tests: Bools | None = None
    tested: Bools | None = None  # a hold-out's test set, which is never fitted
    groups: Groups | None = None
    design: Design | None = None  # None where x is just those variables
    plotted: Floats | None = None  # their values (n, d), where it is not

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
        """One for each column of x."""
        return self.design.input_names(self.inputs) if self.design else tuple(v.name for v in self.inputs)

    @property
    def width(self) -> int:
        return int(self.x.shape[1])

    @property
    def indicators(self) -> int:
        """How many of the last columns of x stand for the levels of categories."""
        return self.width - len(self.design.terms) if self.design else 0

    @property
    def places(self) -> Floats:
        return self.x if self.plotted is None else self.plotted

    def plots_input(self, index: int) -> bool:
        """Whether a variable is the column of x in the same place, and moves no other."""
        return self.design is None or (self.design.plots_terms and index < len(self.design.terms))

    def inputs_at(self, places: Floats) -> Floats:
        """What a model gets for these values (m, d) of the plotted variables. NaN where a term has no value."""
        return places if self.design is None else self.design.inputs(places, self.inputs)

    def designed(self, design: Design, terms: Sequence[Floats]) -> Self:
        """With these numeric inputs, then an indicator for each level that a training point has, but the first."""
        places, inputs, used = self.places.copy(), list(self.inputs), []
        for index in design.categories:
            variable, codes = inputs[index], places[:, index].astype(np.intp)
            if len(levels := variable.levels or ()) > MOST_LEVELS:  # or else a level keeps its place on an axis
                present = np.flatnonzero(occurs := np.bincount(codes) > 0)
                if len(present) > MOST_LEVELS:
                    raise InputError(
                        f"{variable.name} has {len(present):,} different values. "
                        f"A category may have at most {MOST_LEVELS}."
                    )
                places[:, index] = codes = (np.cumsum(occurs) - 1)[codes]
                inputs[index] = replace(variable, levels=Levels(levels[code] for code in present.tolist()))
            used.append(
                tuple(np.flatnonzero(np.bincount(codes if self.tested is None else codes[~self.tested])).tolist())
            )
        design = replace(design, levels=tuple(used))
        if not (columns := [*terms, *design.indicators(places)]):
            if not self.n:
                raise InputError(f"No row that is in use has a value for both {inputs[0].name} and {self.output.name}.")
            raise InputError(f"{inputs[0].name} is the same in every row that is fitted, so it predicts nothing.")
        return replace(self, x=np.column_stack(columns), inputs=tuple(inputs), design=design, plotted=frozen(places))

    def testing(self, test_set: Bools | None) -> Self:
        """With this test set, whose own levels the fit knows nothing of."""
        if test_set is None and self.tested is None:
            return self
        split, design = replace(self, tested=test_set), self.design
        return split.designed(design, list(self.x.T[: len(design.terms)])) if design and design.categories else split

    @property
    def errors(self) -> Floats | None:
        """Each point's error bar."""
        if not self.has_error_bars:
            return None
        return np.ones(self.n) if self.weights is None else self.weights**-0.5

    @cached_property
    def usual_weight(self) -> float:
        return 1.0 if self.weights is None else float(np.median(self.weights))

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (*self.inputs, self.output)

    @property
    def date_input(self) -> int | None:
        """The first input that is a date."""
        return next((index for index, variable in enumerate(self.inputs) if variable.is_date), None)

    def column(self, index: int) -> Floats:
        """The values of `variables[index]`."""
        return self.y if index == self.d else self.places[:, index]

    @cached_property
    def ranges(self) -> tuple[tuple[float, float], ...]:
        """The lowest and highest value of each variable; 0 to 10 with no points."""
        columns = map(self.column, range(self.d + 1))
        return tuple((float(c.min()), float(c.max())) if self.n else (0.0, 10.0) for c in columns)

    def rows_of(self, ids: Ints) -> Ints:
        """Where the rows with these ids stand. Those that are not in use are passed over."""
        return places_among(self.ids, ids)

    def take(self, rows: Ints | Bools) -> Self:
        """Some of the points, none of them set aside for testing."""
        parts = ("x", "y", "ids", "weights", "given_folds", "given_tests", "plotted")
        taken = {part: values[rows] for part in parts if (values := getattr(self, part)) is not None}
        groups = self.groups and replace(self.groups, codes=self.groups.codes[rows])
        return replace(self, tested=None, groups=groups, **taken)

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
        if np.isnan(inputs := self.inputs_at(np.array([row[:-1]]))).any():
            raise InputError("An input has no value there.")
        return replace(
            self,
            x=np.vstack((self.x, inputs)),
            y=np.append(self.y, row[-1]),
            ids=np.append(self.ids, np.iinfo(np.intp).max),
            weights=None if self.weights is None else np.append(self.weights, self.usual_weight),
            given_folds=None,
            given_tests=None,
            tested=None if self.tested is None else np.append(self.tested, False),
            groups=None,
            plotted=None if self.plotted is None else np.vstack((self.plotted, row[:-1])),
        )


def among_present(codes: Floats, levels: Sequence[str], variable: Variable) -> Floats:
    """Places among a column's levels as places among a variable's; NaN for a level that it lacks."""
    present = {level: place for place, level in enumerate(variable.levels or ())}
    return by_level([present.get(level) for level in levels], codes)
