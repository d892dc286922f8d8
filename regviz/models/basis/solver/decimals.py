"""Arrays of Decimals, for the few small steps that need more digits than a float has.

They work to the precision of the context in force, which `digits` sets.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regviz.arrays import Floats
from regviz.work import checkpoint

Numbers = NDArray[Any]  # floats, or Decimals and whole numbers
Arithmetic = Callable[[ArrayLike], Numbers]  # `floats` or `decimals`

_exactly = np.frompyfunc(Decimal, 1, 1)


def digits(count: int) -> AbstractContextManager[Context]:
    return localcontext(Context(count, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[]))


def decimals(values: ArrayLike) -> Numbers:
    return np.asarray(_exactly(np.asarray(values, float)), object)


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, float)


def product(left: Numbers, right: Numbers) -> Numbers:
    """left @ right, without the time that the zeros of `left` would take."""
    result = np.empty((len(left), *right.shape[1:]), object)
    for index, row in enumerate(left):
        checkpoint()
        used = np.flatnonzero(row)
        result[index] = row[used] @ right[used] if len(used) else Decimal(0)
    return result


def pivoted_lq(matrix: Numbers, rank: int) -> tuple[Numbers, Numbers]:
    """matrix = L Q, by Gram–Schmidt on the longest row that is left. Q has `rank` orthonormal rows.

    No entry of L exceeds its column's pivot, so L is well conditioned but for the sizes of its columns.
    """
    lower, axes = np.zeros((len(matrix), rank), object), np.empty((rank, matrix.shape[1]), object)
    squares, left = (matrix * matrix).sum(axis=1), list(range(len(matrix)))
    for step in range(rank):
        checkpoint()
        row = left.pop(int(squares[left].argmax()))
        rest = matrix[row] - lower[row, :step] @ axes[:step] if step else matrix[row]
        lower[row, step] = length = Decimal(rest @ rest).sqrt()
        axes[step] = rest * (1 / length)
        lower[left, step] = along = matrix[left] @ axes[step]
        squares[left] -= along * along
    return lower, axes


def inverse_root(symmetric: Numbers) -> Numbers:
    """The inverse of the lower Cholesky factor, of which only the lower half is read. NaN unless positive definite."""
    root = np.full(symmetric.shape, Decimal(0))
    for i, row in enumerate(symmetric):
        checkpoint()
        along = root[:i, :i] @ row[:i]
        root[i, i] = scale = 1 / Decimal(row[i] - along @ along).sqrt()
        root[i, :i] = -scale * along @ root[:i, :i]
    return root
