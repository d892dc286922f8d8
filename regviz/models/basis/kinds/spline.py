"""Polynomial pieces that join at knots."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from regviz.arrays import Floats
from regviz.models.basis.functions.base import EPSILON, check_size
from regviz.models.basis.functions.bsplines import BSplines
from regviz.models.basis.kinds.placement import as_rows, count_param, evenly, span
from regviz.models.basis.model import BasisModel
from regviz.models.basis.text import scripts
from regviz.models.basis.text.formulas import weighted_sum
from regviz.models.capabilities import Formula, Handles, Script
from regviz.params import Flag, Integer, Positions, declare
from regviz.text import counted

_NATURAL = """\
# Sharing out the second B-spline from each end removes the curvature there.
mixing = {mixing}
splines = BSpline(knots, mixing.T, 3)
inside = np.clip(X[:, 0], knots[0], knots[-1])
return splines(inside) + splines(inside, 1) * (X - inside[:, None])"""


@dataclass(frozen=True)
class Spline(BasisModel):
    """A weighted sum of B-splines over the range of x."""

    _most_inputs = 1

    count: int | None = declare(
        None,
        count_param(
            "Knots",
            "How many joins are spread evenly inside the data. More can follow finer detail.",
            "knots",
            0,
        ),
    )
    knots: tuple[float, ...] | None = declare(
        None, Positions("Positions", "Where the pieces join, in the data's own units.", resets=("count",))
    )
    degree: int = declare(
        3,
        Integer(
            "Degree",
            "The degree of each piece: 0 makes steps, 1 straight lines, and 3 joins too smoothly to see.",
            0,
            3,
            flexibility=1,
        ),
    )
    natural: bool = declare(
        False,
        Flag(
            "Natural",
            "Allow no curvature at the ends and continue straight beyond them, which steadies the edges.",
            when=lambda model, _: model.degree == 3,
        ),
    )
    ends: tuple[float, float] | None = field(default=None, kw_only=True, repr=False)  # fixed by `resolve`

    @property
    def _sums_to_intercept(self) -> bool:
        return self.intercept

    @property
    def _is_natural(self) -> bool:
        return self.natural and self.degree == 3

    def _fixed_from(self, x: Floats) -> Self:
        count = len(self.knots) if self.knots is not None else 4 if self.count is None else self.count
        check_size(count + self.degree + 1 - 2 * self._is_natural)
        if self.ends is not None and self.knots is not None and self.count == count:
            return self
        ends = self.ends or span(x[:, 0])
        knots = evenly(*ends, count + 2)[1:-1] if self.knots is None else as_rows(self.knots, 1)
        return replace(self, count=count, knots=tuple(knots.ravel().tolist()), ends=ends)

    @cached_property
    def _splines(self) -> BSplines:
        assert self.knots is not None and self.ends is not None
        return BSplines(self.knots, self.ends, self.degree, self._is_natural, self.intercept)

    def basis(self, x: Floats) -> BSplines:
        return self._splines

    def _remarks(self) -> tuple[str, ...]:
        assert self.knots is not None and self.ends is not None
        remarks = []
        if idle := sum(not self.ends[0] < knot < self.ends[1] for knot in self.knots):
            are, have = ("is", "has") if idle == 1 else ("are", "have")
            remarks.append(f"{counted(idle, 'knot')} {are} not inside the range of x, and {have} no effect.")
        if self.natural and self.degree == 2:
            remarks.append("Only a cubic spline can be natural, so this one is not.")
        return tuple(remarks)

    @property
    def complexity(self) -> str:
        return "count"

    def handles(self, inputs: int) -> Handles:
        return Handles("knot", as_rows(self.knots, 1))

    def with_handles(self, handles: Handles, x: Floats) -> Self:
        return self.with_value("knots", handles.positions)

    def _title(self) -> str:
        kinds = ("Piecewise constant", "Piecewise linear", "Quadratic spline", "Cubic spline")
        count = self.count if self.knots is None else len(self.knots)
        knots = "" if count is None else f", {counted(count, 'knot')}"
        return ("Natural cubic spline" if self._is_natural else kinds[self.degree]) + knots

    def _definition(self, inputs: int) -> tuple[Formula, ...]:
        natural = " They are combined so that f″ = 0 at both ends." if self._is_natural else ""
        caption = f"The φⱼ are the B-splines Bⱼ of the chosen degree d, which sum to 1.{natural}"
        steps = Formula(
            "Basis",
            r"B_{j,0} = 1 \ \text{if}\ t_j \leq x < t_{j+1}",
            "Zero elsewhere. The t are the knots, with each end of the data repeated d + 1 times.",
        )
        recursion = (
            Formula("Raising the degree", r"B_{j,d} = a_j B_{j,d-1} + (1 - a_{j+1}) B_{j+1,d-1}"),
            Formula("Ramp", r"a_j = \frac{x - t_j}{t_{j+d} - t_j}"),
        )
        return weighted_sum(self.intercept, caption=caption), steps, *(recursion if self.degree else ())

    def _features(self, inputs: int) -> Script:
        splines = self._splines
        knots = f"knots = {scripts.array(splines.knots.tolist())}\n"
        if self._is_natural:
            body = _NATURAL.format(mixing=scripts.array(splines.mixing.tolist()))
        else:
            nudge = f" + {4 * EPSILON * splines.jump_scale:.3g}" if len(splines.jumps) else ""
            body = f"return BSpline(knots, np.eye({splines.size}), {self.degree})(X[:, 0]{nudge})"
            body += "  # x within rounding of a jump is on its right" if nudge else ""
        return Script(knots + body, ("from scipy.interpolate import BSpline",))
