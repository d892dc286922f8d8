"""The F test of a least squares fit against one that is nested in it, as R's anova makes it."""

import math
from dataclasses import dataclass

import numpy as np

from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.capabilities import LeastSquares
from regviz.models.distributions import log_f_tail
from regviz.models.inference.estimates import why_untestable
from regviz.models.inference.wording import f_statement
from regviz.work import blocks

_MOST_OUTSIDE = 1e-7  # of a unit curve; R's lm takes a column for dependent at the same share


@dataclass(frozen=True, repr=False)
class FTest:
    why_not: str = ""  # empty if there is a test
    f: float = math.nan
    df: int | None = None  # the coefficients that the larger fit adds
    residual_df: int | None = None  # of the larger fit
    log_p: float = math.nan
    larger: int | None = None  # which of the two it is: 0 or 1

    @property
    def p(self) -> float:
        return math.exp(self.log_p)

    def __repr__(self) -> str:
        return self.why_not or f"F = {f_statement(self.f, self.df, self.residual_df, self.log_p)}"


def f_test(first: Fit, second: Fit) -> FTest:
    """Whether the larger of two fits, given in either order, does better than chance would have it."""
    if stranger := [type(each).__name__ for each in (first, second) if not isinstance(each, Fit)]:
        raise InputError(f"f_test takes two fits, such as model.fit(x, y) or analysis.fit, not a {stranger[0]}.")
    if isinstance(one := first.least_squares, str):
        return _refused(one)
    if isinstance(other := second.least_squares, str):
        return _refused(other)
    if not np.array_equal(first.y, second.y):
        return _refused("the two fits are to different rows, or to a different y")
    if not np.array_equal(np.asarray(first.sample_weight), np.asarray(second.sample_weight)):
        return _refused("the two fits weigh the rows differently")
    larger = int(other.rank > one.rank)
    small, inner, large, outer = (first, one, second, other) if larger else (second, other, first, one)
    if why := why_untestable(large):
        return _refused(why)
    curved = inner.is_tangent or outer.is_tangent
    if not (_beyond_reach(small, large) if curved else _outside(small, inner, large, outer)) <= _MOST_OUTSIDE:
        return _refused("neither fit is nested in the other: each can make a curve that the other cannot")
    if outer.rank == inner.rank:
        return _refused("the two fits can make just the same curves")
    added, freedom = outer.rank - inner.rank, len(large.y) - outer.rank
    f = max(small.sse - large.sse, 0.0) / added / (large.sse / freedom)
    return FTest("", f, added, freedom, log_f_tail(f, added, freedom), larger)


def _refused(clause: str) -> FTest:
    return FTest(f"There is no F test, as {clause}.")


def _beyond_reach(small: Fit, large: Fit) -> float:
    """A formula has no fixed curves. So: how closely can the larger model make the smaller fit's own curve?"""
    imitation = large.model.solve(large.x, small.fitted, large.sample_weight)
    return float((imitation.sse / large.total_squares) ** 0.5) if large.total_squares else math.inf


@np.errstate(all="ignore")
def _outside(small: Fit, inner: LeastSquares, large: Fit, outer: LeastSquares) -> float:
    """How far the smaller fit's unit curves reach out of the larger's span: the last block of their joint R factor."""
    width = outer.rank + inner.rank
    factor = np.empty((0, width))
    for rows in blocks(len(large.y), max(4096, 2 * width)):
        curves = np.vstack((outer.curves(large.x[rows]), inner.curves(small.x[rows])))
        if large.sample_weight is not None:
            curves *= np.sqrt(large.sample_weight[rows])
        factor = np.asarray(np.linalg.qr(np.vstack((factor, curves.T)), mode="r"))
    return float(np.linalg.norm(factor[outer.rank :, outer.rank :], axis=0).max(initial=0))
