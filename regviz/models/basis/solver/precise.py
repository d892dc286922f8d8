"""A penalty on powers, in as many digits as it takes.

The points' factor R is in well conditioned columns, so floats hold it well: its rounding is like that of y. But the
penalty is on the weights θ of the functions, which are F·θ in those columns, and R·F can have a condition of 1e100.
So that one product is taken in Decimals, whatever the number of points, and turned into a problem that suits floats.
"""

import math
from functools import cached_property

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.solver.decimals import Numbers, decimals, digits, floats, pivoted_lq, product
from regviz.models.basis.solver.svd import SVD, graded_svd, with_small_entries

_SPARE_DIGITS = 45


class Precise:
    """For rows of full rank, without the intercept."""

    def __init__(self, basis: Basis, rows: Floats) -> None:
        there, back = basis.in_columns, basis.shown(np.eye(basis.columns))
        assert there is not None
        sizes = (np.nan_to_num(np.abs(matrix).max(), nan=np.inf) for matrix in (there, back))
        self.digits = _SPARE_DIGITS + 2 * math.ceil(sum(map(math.log10, sizes)))  # normal equations lose twice
        with digits(self.digits):
            functions = basis.functions_in_columns(decimals)
            assert functions is not None
            self._functions = functions[:, basis.lead :]
            self.matrix = product(decimals(_with_exact_copies(rows)), self._functions[basis.lead :])

    def lifted(self, weights: Numbers) -> Floats:
        """The basis's `to_columns`, with each entry right however its terms cancel."""
        with digits(self.digits):
            return floats(product(self._functions, weights))

    @cached_property
    def _lq(self) -> tuple[Numbers, Numbers]:
        with digits(self.digits):
            return pivoted_lq(self.matrix, len(self.matrix))

    def svd(self) -> tuple[SVD, Floats]:
        """That of R·F, and the combination of the columns for each of its right vectors."""
        lower, axes = floats(self._lq[0]), self._lq[1].T
        left, strengths, right = with_small_entries(lower, graded_svd(lower))
        return SVD(left, strengths, floats(axes) @ right), self.lifted(axes) @ right

    def unseen(self) -> tuple[Floats, Floats]:
        """Unit vectors of weights that change no fitted value, and their combinations of the columns."""
        seen = self._lq[1]
        rank, size = seen.shape
        with digits(self.digits):
            axes = pivoted_lq(decimals(np.eye(size)) - seen.T @ seen, size - rank)[1].T
        return floats(axes), self.lifted(axes)


def _with_exact_copies(rows: Floats) -> Floats:
    """Columns that are equal on the points come out of a factorisation a little apart, which would break a tie."""
    alike = np.abs(rows[:, :, None] - rows[:, None]).max(axis=0) <= 1e-14 * np.abs(rows).max(axis=0)
    return rows[:, alike.argmax(axis=0)]
