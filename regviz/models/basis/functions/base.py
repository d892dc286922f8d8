"""A set of basis functions, as the formula shows them and as the solver sees them.

The two may differ: the solver's *columns* span the same curves as the *functions*, but are well conditioned.
Arrays hold one function per row, which makes their transposes the column-major matrices of LAPACK.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.errors import InputError
from regviz.models.basis.solver.decimals import Arithmetic, Numbers, floats
from regviz.models.basis.text.equations import Notation, Term
from regviz.work import blocks

MOST_FUNCTIONS = 2000
EPSILON = 2.0**-52
BLOCK_VALUES = 2**16
MOST_IN_BLOCK = 2**14
SMOOTH_TERMS = 20
NOWHERE: Floats = np.empty(0)

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Basis(ABC):
    graded = False  # the functions' sizes may differ by many orders, and the columns are fitted to the points
    is_exact = False  # it has `exact_values`, and its columns tell any two points apart
    redundant = False  # the functions sum to the intercept
    noise = 0.0  # how much the rounding of x can change a column, beyond the rounding of its own values
    jumps = NOWHERE  # where a one-input curve may be discontinuous
    jump_scale = 0.0  # the magnitude of x whose rounding may have displaced the jumps
    step_edges: Floats | None = None  # if each function is 1 on an interval: the knots, with the ends of the data
    levels: tuple[int, ...] = ()  # of each function, where they come at several scales
    # Between `piece_starts`, and over at most this length of one input, every function is to rounding a polynomial
    piece_length, piece_terms = np.inf, 0  # with so many terms; 0 if that is not known

    def __init__(self, size: int, intercept: bool) -> None:
        self.size, self.intercept = size, intercept
        self.lead = int(intercept)  # the column of ones comes first
        self.columns = size + self.lead

    @abstractmethod
    def fill(self, x: Floats, out: Floats) -> None:
        """Write the functions' values at x (m, d) into out (size, m)."""

    @abstractmethod
    def terms(self, weights: Floats, notation: Notation) -> Sequence[Term]:
        """Σ θⱼ φⱼ(x), written out."""

    def names(self) -> tuple[str, ...]:
        return tuple(f"φ{subscript(j + 1)}" for j in range(self.size))

    def landmarks(self, low: float, high: float, step: float) -> Floats:
        """The corners and narrow features that samples `step` apart would miss."""
        return NOWHERE

    def piece_starts(self, x: Floats) -> Ints:
        """The positions along sorted values of one input at which some function changes its formula."""
        return np.empty(0, np.intp)

    def fill_columns(self, x: Floats, out: Floats) -> None:
        """Write the solver's columns into out (columns, m), whose column of ones is in place."""
        self.fill(x, out[self.lead :])

    def functions_in_columns(self, numbers: Arithmetic) -> Numbers | None:
        """The ones and the functions as combinations of the columns; None where they are the columns."""
        return None

    @cached_property
    def in_columns(self) -> Floats | None:
        return self.functions_in_columns(floats)

    @property
    def mixed(self) -> int:
        """After the ones, how many columns are part of functions other than their own."""
        return self.columns - self.lead

    def to_columns(self, weights: Floats) -> Floats:
        """Σ θⱼ φⱼ as a combination of the columns, for a vector of weights or for each column of them."""
        if (functions := self.in_columns) is None:
            return np.concatenate((np.zeros((self.lead, *weights.shape[1:])), weights))
        mixed = functions[: self.lead + self.mixed, self.lead :] @ weights
        if len(mixed) == self.columns:
            return mixed
        return np.concatenate((mixed, (functions.diagonal()[len(mixed) :] * weights[self.mixed :].T).T))

    def of_functions(self, rows: Floats, *, sizes: bool = False) -> Floats:
        """Rows that multiply the weights, from rows that multiply the combination. With `sizes`, nothing cancels."""
        if (functions := self.in_columns) is None:
            return rows
        functions, mixed = functions[self.lead :, self.lead :], self.mixed
        found = rows[:, :mixed] @ (np.abs(functions[:mixed]) if sizes else functions[:mixed])
        if mixed < len(functions):
            found[:, mixed:] += rows[:, mixed:] * functions.diagonal()[mixed:]
        return found

    def true_rank(self, x: Floats) -> tuple[int, int]:
        """A number of leading columns, and a rank that they surely have on these points but for rounding."""
        return 0, 0

    def exact_values(self, x: Floats) -> Numbers:
        """`design` in Decimals, if the basis `is_exact`."""
        raise NotImplementedError

    def shown(self, combination: Floats) -> Floats:
        """The intercept and the smallest weights that equal a combination of the columns."""
        return combination

    def design(self, x: Floats) -> Floats:
        out = np.empty((self.size, len(x)))
        with np.errstate(all="ignore"):
            self.fill(x, out)
        return out.T

    def at(self, x: Floats, y: Floats | None = None, offset: float = 0.0) -> Floats:
        """The columns at x, followed by y − offset if y is given."""
        out = np.empty((self.columns + (y is not None), len(x)))
        out[: self.lead] = 1.0
        self.fill_columns(x, out[: self.columns])
        if y is not None:
            np.subtract(y, offset, out=out[-1])
        return out

    @property
    def block(self) -> int:
        """How many points to work on at once."""
        return max(min(BLOCK_VALUES // (self.columns + 1), MOST_IN_BLOCK), 2 * self.columns)

    def blocks(self, count: int) -> Iterator[slice]:
        return blocks(count, self.block)

    def combine(self, combination: Floats, x: Floats) -> Floats:
        if len(x) <= self.block:
            return combination @ self.at(x)
        values = np.empty(len(x))
        for rows in self.blocks(len(x)):
            values[rows] = combination @ self.at(x[rows])
        return values


def check_size(size: int) -> None:
    if size > MOST_FUNCTIONS:
        raise InputError(f"This basis has {size:,} functions; the most that regviz fits is {MOST_FUNCTIONS:,}.")


def by_column(x: Floats) -> Floats:
    """x.T, with each input's values side by side. Copied in blocks, it reads x once and not once for each input."""
    if x.shape[1] < 4:
        return x.T
    columns, block = np.empty(x.shape[::-1]), BLOCK_VALUES // 4 // x.shape[1]
    for start in range(0, len(x), block):
        columns[:, start : start + block] = x[start : start + block].T
    return columns


def distinct_rows(values: Floats, most: int) -> int:
    """How many there are, up to `most`."""
    if len(values) > 8 * most and distinct_rows(values[: 8 * most], most) == most:
        return most
    return min(len(np.unique(values[:, 0]) if values.shape[1] == 1 else np.unique(values, axis=0)), most)


def rounding_noise(magnitude: float, length: float) -> float:
    """The rounding of an x of this magnitude, as a share of the length over which a function changes."""
    return min(EPSILON * magnitude / length, 1e-10)


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)
