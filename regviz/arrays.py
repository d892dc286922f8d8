"""Array types, and the one place where outside values become checked arrays."""

import sys
from datetime import date
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regviz.errors import InputError
from regviz.text import days_since_1970

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
AnyArray = TypeVar("AnyArray", bound=NDArray[Any])

# Squares and their sums stay finite below this.
LARGEST_VALUE = 1e100


def frozen(array: AnyArray) -> AnyArray:
    """Make an array of our own read-only, so that it can be shared."""
    array.flags.writeable = False
    return array


def as_inputs(x: ArrayLike, name: str = "x") -> Floats:
    """(n,) or (n, d) values as a read-only (n, d) array."""
    values = _finite(x, name)
    if values.ndim > 2 or (values.ndim == 2 and values.shape[1] == 0):
        raise InputError(f"{name} must have the shape (n,) or (n, d), not {values.shape}.")
    return values if values.ndim == 2 else values.reshape(-1, 1)


def as_number(value: ArrayLike, name: str) -> float:
    if (values := _finite(value, name)).size != 1:
        raise InputError(f"{name} must be one number, but its shape is {values.shape}.")
    return float(values.item())


def as_sample(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Read-only inputs (n, d) and outputs (n,)."""
    inputs, outputs = as_inputs(x), _finite(y, "y")
    if outputs.ndim == 2 and outputs.shape[1] == 1:
        outputs = outputs[:, 0]
    if outputs.ndim != 1:
        raise InputError(f"y must be one column of numbers, but its shape is {outputs.shape}.")
    if len(inputs) != len(outputs):
        raise InputError(f"x has {len(inputs):,} rows but y has {len(outputs):,}.")
    return inputs, outputs


def column_names(values: ArrayLike) -> list[str]:
    """Those of a data frame or a named series; none for a plain array."""
    if hasattr(values, "columns"):
        return [str(name) for name in values.columns]
    name = getattr(values, "name", None)
    return [str(name)] if name else []


def frame_columns(frame: Any) -> list[ArrayLike]:
    """A data frame's columns, each with its own type. As one array, polars would turn a time into microseconds."""
    return [column for _, column in frame.items()] if hasattr(frame, "items") else [frame[n] for n in frame.columns]


def date_columns(values: ArrayLike) -> set[int]:
    """The places of the columns that hold dates."""
    if hasattr(values, "columns"):
        return {index for index, column in enumerate(frame_columns(values)) if date_columns(column)}
    if (given := np.asarray(values)).dtype.kind not in "MO":
        return set()
    first = given.reshape(len(given), -1)[0] if given.size and given.ndim else ()
    return {index for index, value in enumerate(first) if isinstance(value, date | np.datetime64)}


def first_lowest(scores: Floats) -> int | None:
    """The flat index of the first lowest score that is defined, if any is."""
    return None if np.isnan(scores).all() else int(np.nanargmin(scores))


def places_among(ascending: Ints, sought: Ints) -> Ints:
    """Where some numbers stand among distinct, ascending ones. Those that are not there are passed over."""
    count = len(ascending)
    unbroken = count > 0 and ascending[-1] - ascending[0] == count - 1
    places = np.maximum(sought - ascending[0], 0) if unbroken else np.searchsorted(ascending, sought)
    places = places[(inside := places < count)]
    found: Ints = places[ascending[places] == sought[inside]]
    return found


def true_runs(flags: Bools) -> Ints:
    """A row for each run of True: its first index, and the one after its last."""
    return np.flatnonzero(np.diff(np.concatenate(([False], flags, [False])))).reshape(-1, 2)


def is_masked(values: ArrayLike) -> bool:
    return "numpy.ma" in sys.modules and bool(np.ma.is_masked(values))  # which is slow to import


def _days(value: object) -> object:
    return days_since_1970(value) if isinstance(value, date) else value


def _numbers(values: ArrayLike) -> NDArray[Any]:
    if hasattr(values, "columns") and (columns := frame_columns(values)):
        return np.column_stack([_numbers(column) for column in columns])
    given = np.asarray(values)
    if given.dtype.kind in "cm":
        raise TypeError(f"it holds {given.dtype} values")
    if given.dtype.kind == "O":
        given = np.vectorize(_days, [object])(given)
    if given.dtype.kind == "M":
        given = (given - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    return np.where(np.ma.asarray(values).mask, np.nan, given) if is_masked(values) else given


def as_numbers(values: ArrayLike, name: str) -> Floats:
    """A copy, with dates as days and NaN for None."""
    try:
        return np.array(_numbers(values), dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must hold real numbers: {error}.") from None


def _finite(values: ArrayLike, name: str) -> Floats:
    try:
        given = _numbers(values)
        # A fit outlives the call, so it copies whatever the caller could still change.
        shared = not given.flags.writeable and given.flags.owndata
        array = np.array(given, dtype=np.float64, order="C", copy=None if shared else True)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must hold real numbers: {error}.") from None
    # One quick pass clears nearly all input: a NaN or a huge value would show in the sum of squares.
    if not np.vdot(array, array) < LARGEST_VALUE**2 and not (np.abs(array) <= LARGEST_VALUE).all():
        bad = np.argwhere(~(np.abs(np.atleast_1d(array)) <= LARGEST_VALUE))[0]
        value = np.atleast_1d(array)[tuple(bad)]
        raise InputError(
            f"{name} holds {'NaN' if np.isnan(value) else value} in row {bad[0] + 1}: "
            f"every value must be finite and at most {LARGEST_VALUE:g} in size."
        )
    return frozen(array)
