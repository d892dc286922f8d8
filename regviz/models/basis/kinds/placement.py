"""Where centres and knots go, and the parameters that say so."""

import math
from typing import Any

import numpy as np

from regviz.arrays import LARGEST_VALUE, Floats
from regviz.errors import InputError
from regviz.models.basis.functions.base import NOWHERE, by_column
from regviz.params import Integer, Number, Scale
from regviz.text import counted
from regviz.work import steps


def span(column: Floats) -> tuple[float, float]:
    """The range of one input. A single value gets a range around it."""
    low, high = (float(column.min()), float(column.max())) if len(column) else (0.0, 1.0)
    if high - low > 1e-300:
        return low, high
    margin = max(0.5, 1e-6 * abs(low))
    return max(low - margin, -LARGEST_VALUE), min(high + margin, LARGEST_VALUE)


def evenly(low: float, high: float, count: int) -> Floats:
    """Both ends and the places between; a single place is the middle."""
    if count <= 1:
        return np.full(count, (low + high) / 2)
    return np.minimum(low + np.arange(count) * (high - low) / (count - 1), high)


def spread_centres(x: Floats, count: int) -> Floats:
    """(count, d) centres that cover the inputs, whatever the order of the rows."""
    inputs, spans = x.shape[1], [span(column) for column in by_column(x)]
    side = round(count ** (1 / inputs))
    if inputs == 1 or count <= 1:
        return np.column_stack([evenly(*ends, count) for ends in spans])
    if side**inputs == count:
        return np.stack(np.meshgrid(*(evenly(*ends, side) for ends in spans), indexing="ij"), -1).reshape(count, -1)
    if inputs == 2:  # lines of a grid, as equal in length as they can be
        lengths = np.diff(np.round(np.linspace(0, count, side + 1)).astype(int))
        second = np.concatenate([evenly(*spans[1], length) for length in lengths])
        return np.column_stack((np.repeat(evenly(*spans[0], side), lengths), second))
    return _farthest_points(x, np.array(spans), count) if len(x) else np.zeros((count, inputs))


def _farthest_points(x: Floats, spans: Floats, count: int) -> Floats:
    """The point nearest the middle, then again and again the point farthest from all centres so far."""
    places = x - spans.mean(axis=1)
    places /= spans[:, 1] - spans[:, 0]
    squares = np.einsum("ij,ij->i", places, places)
    centres, nearest, scores = [], np.full(len(x), np.inf), -squares
    for _ in steps(range(count)):
        (tied,) = (scores >= scores[row := scores.argmax()] - 1e-9).nonzero()
        if len(tied) > 1:
            row = tied[np.lexsort(x[tied].T[::-1])[0]]
        centres.append(x[row])
        scores = nearest = np.minimum(nearest, squares - places @ (2 * places[row]) + squares[row])
    return np.array(centres)


def as_rows(positions: tuple[Any, ...] | None, inputs: int) -> Floats:
    """Declared positions as an (m, d) array."""
    if not positions:
        return np.empty((0, inputs))
    rows = np.array(positions).reshape(len(positions), -1)
    if rows.shape[1] != inputs:
        raise InputError(
            f"The positions have {counted(rows.shape[1], 'coordinate')} each, "
            f"but the data has {counted(inputs, 'input')}."
        )
    return rows


def legal_length(length: float) -> float:
    return min(max(length, 1e-300), LARGEST_VALUE)


def count_param(noun: str, help: str, resets: str, fewest: int) -> Integer:
    def slider(_: Any, scale: Scale) -> tuple[int, int]:
        return fewest, 30 if scale.inputs == 1 else 100

    return Integer(noun, help, 0, 10**15, slider=slider, flexibility=1, resets=(resets,))


def width_param(help: str, several: bool = False) -> Number:
    return Number(
        "Width",
        help,
        0,
        above_low=True,
        slider=lambda _, scale: (legal_length(scale.extent / 200), legal_length(2 * scale.extent)),
        log=True,
        flexibility=-1,
        several=several,
    )


def around(centres: Floats, widths: Floats, reach: float, step: float) -> Floats:
    """Places within `reach` widths of each centre whose function is too narrow for samples `step` apart."""
    narrow = widths < 6 * step
    if not narrow.any():
        return NOWHERE
    offsets = np.linspace(-reach, reach, 2 * math.ceil(min(6 * reach, 4000 / narrow.sum() + 6)) + 1)
    return (centres[narrow, None] + widths[narrow, None] * offsets).ravel()


def bell(squares: Floats) -> None:
    """Replace u² by exp(−u²/2). Values below 1e-150 become zero: their squares are slow denormals."""
    near = squares < 690
    np.minimum(squares, 690, out=squares)
    squares *= -0.5
    np.exp(squares, out=squares)
    squares *= near
