"""A fitted formula: its curve, its uncertainty by the delta method, and what to say of it."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from regviz import text
from regviz.arrays import LARGEST_VALUE, Bools, Floats, frozen
from regviz.expressions.graph import Program
from regviz.expressions.tree import (
    BINDING,
    COMPARING,
    Call,
    Constant,
    Expression,
    Reference,
    as_name,
    nodes,
    rewritten,
    spelled,
)
from regviz.models.base import Fit, Model
from regviz.models.basis.overflow import finite, quietly
from regviz.models.basis.text.equations import ALL_DIGITS, plain_names
from regviz.models.capabilities import Equation, Intervals, LeastSquares, Parameters
from regviz.models.noise import Noise
from regviz.models.nonlinear.search import typical_sizes
from regviz.models.nonlinear.solving import Bottoms, surface_of
from regviz.models.nonlinear.surface import ErrorSurface
from regviz.models.nonlinear.tangent import Tangent
from regviz.models.typed.binding import inputs_sentence
from regviz.models.typed.tracing import traced
from regviz.models.weights import Weights, weighted
from regviz.work import blocks

_ASSUMES = (
    "Assumes the formula is right and nearly linear in its parameters, with independent Gaussian noise of one size."
)
_COMPARED, _FARTHEST_DAY = (COMPARING, BINDING["-"]), 500_000
_FAR = 10  # times its own range
_LOOSE = 20  # standard errors of this many times a parameter's size leave it all but free
_VALLEYS_IN_REACH = 5  # of a wave's frequency


class UnfittedFormula(Fit):
    """With no points."""

    def __init__(self, model: Model, x: Floats, y: Floats, names: tuple[str, ...]) -> None:
        super().__init__(model, x, y)
        self._names = names

    def evaluate(self, at: Floats) -> Floats:
        return np.full(len(at), np.nan)

    @property
    def coefficients(self) -> Floats:
        return np.full(len(self._names), np.nan)

    def coefficient_names(self, input_names: Sequence[str]) -> tuple[str, ...]:
        return self._names


class NonlinearFit(Fit):
    """The curve comes from the working parameters, so it is right even where a typed one is too large to hold."""

    def __init__(self, model: Model, x: Floats, y: Floats, weights: Weights, found: Bottoms) -> None:
        super().__init__(model, x, y, weights)
        self._found, self._plan, self._place, self._names = found, found.plan, found.places[0], found.plan.curve.names

    def _run(self, program: Program, at: Floats) -> Floats:
        """A row for each output."""
        out = np.empty((len(program.outputs), len(at)))
        for rows in blocks(len(at), 2**14):
            for index, values in enumerate(
                program([*self._place, *self._plan.features(at[rows], self._found.anchors), 0])
            ):
                out[index, rows] = values
        return out

    @quietly
    def evaluate(self, at: Floats) -> Floats:
        return finite(self._run(self._plan.value, at)[0])

    def trace(self, low: float, high: float, samples: int) -> tuple[Floats, Floats]:
        return traced(self.evaluate, low, high, samples, self.y)

    @cached_property
    @quietly
    def _tangent(self) -> Tangent:
        return Tangent.at(self._surface, self._place)

    @cached_property
    @quietly
    def _surface(self) -> ErrorSurface:
        return surface_of(self._plan, self._found.anchors, self.x, self.y, self.sample_weight)

    @property
    def _root(self) -> Floats:
        """Of (JᵀWJ)⁻¹, in the weights' own scale."""
        return self._tangent.root / (1.0 if self.sample_weight is None else float(self.sample_weight.max()) ** 0.5)

    @cached_property
    @quietly
    def converged(self) -> bool:
        tangent, surface = self._tangent, self._surface
        if (level := tangent.is_level(surface.rounding)) or not self._plan.has_corners:
            return level
        # The bottom may be a crease, where the slope never vanishes but every step leads up.
        nearby = surface.sse(self._place + np.outer(4.0 ** -np.arange(10), tangent.step))
        return bool(nearby.min() >= tangent.sse * (1 - 1e-6))

    @cached_property
    @quietly
    def _values(self) -> Floats:
        """NaN for one that a float cannot hold."""
        plan, anchors = self._plan, self._found.anchors
        values = plan.typed(self._place[None], anchors)[0]
        values[((np.abs(values) < 1e-300) & (self._place != 0) & (values != self._place) & self._underflows)] = np.nan
        if self._found.path is None:
            turns = values[plan.typed_phases]
            values[plan.typed_phases] = turns - 2 * np.pi * np.round(turns / (2 * np.pi))
        return frozen(finite(values) + 0.0)

    @property
    def _underflows(self) -> Bools:
        return np.abs(self._plan.typed_slopes(self._place, self._found.anchors).diagonal()) < 1e-290

    @property
    def coefficients(self) -> Floats:
        return self._values.copy()

    def coefficient_names(self, input_names: Sequence[str]) -> tuple[str, ...]:
        return self._names

    @property
    def degrees_of_freedom(self) -> float:
        return float(len(self._tangent.pull))

    @cached_property
    def _noise(self) -> Noise | None:
        return None if self._why_uncertain else Noise.of(self, len(self.y) - self.degrees_of_freedom)

    @property
    def _why_uncertain(self) -> str:
        if self._tangent.unfixed.any():
            return f"the points cannot fix {self._listed(self._tangent.unfixed)}"
        return "" if self.converged else "the fit did not converge"

    @property
    @quietly
    def standard_errors(self) -> Floats | None:
        if self._noise is None:
            return None
        root = self._plan.typed_slopes(self._place, self._found.anchors) @ self._root
        return finite(self._noise.sigma * np.hypot.reduce(root, axis=1, initial=0.0) + 0 * self._values)

    @quietly
    def _curves(self, at: Floats) -> Floats:
        """The tangent's curves (rank, m), which are orthonormal over the weighted points."""
        return self._root.T @ np.nan_to_num(self._run(self._plan.slopes, at)[:-1], posinf=0, neginf=0)

    @cached_property
    @quietly
    def leverage(self) -> Floats:
        """In the tangent plane."""
        return frozen(np.minimum(weighted(np.square(self._curves(self.x)).sum(axis=0), self.sample_weight), 1.0))

    @quietly
    def intervals(self, at: Floats) -> Intervals | None:
        if self._noise is None:
            return None
        variances = finite(np.square(self._curves(at)).sum(axis=0))
        return self._noise.intervals(self.evaluate(at), variances, _ASSUMES, self.sample_weight)

    @property
    def why_no_intervals(self) -> str:
        return self._why_uncertain or super().why_no_intervals

    @property
    def least_squares(self) -> LeastSquares | str:
        if not self.converged:
            return "the fit did not converge"
        return LeastSquares(len(self._tangent.pull), True, self._curves, self._why_uncertain, is_tangent=True)

    # What to say.

    def _listed(self, which: Bools) -> str:
        *others, last = (name for name, chosen in zip(self._names, which, strict=True) if chosen)
        return f"{', '.join(others)} and {last}" if others else last

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(filter(None, (self._note_on_inputs, self._note_on_parameters, self._note_on_size)))

    @property
    def _note_on_inputs(self) -> str:
        naming, used = self.naming, self._plan.curve.used
        if not used:
            joined = next((name for name in self._names if name.endswith("x") and len(name) == 2), None)
            advice = f"For a product, write {joined[0]}*x." if joined else inputs_sentence(naming)
            return f"The formula uses no input, so its curve is level. {advice}"
        unused = [as_name(name[:40]) for index, name in enumerate(naming.inputs) if index not in used]
        return f"The formula does not use {', '.join(unused[:4])}{', …' if unused[4:] else '.'}" if unused else ""

    @property
    @quietly
    def _note_on_parameters(self) -> str:
        tangent = self._tangent
        if not self.converged:
            advice = self._advice_on_origin or "The formula may not suit these points."
            advice = advice if self._found.path is None else "Try other start values, or none."
            return f"The fit did not converge: its parameters were still moving. {advice}"
        if tangent.unfixed.any() and set(np.flatnonzero(tangent.unfixed).tolist()) <= set(self._plan.jumps):
            return f"The points fix {self._listed(tangent.unfixed)} only to within a gap between two of them."
        if tangent.unfixed.any():
            names, advice = self._listed(tangent.unfixed), self._advice_on_origin if self._plan.nonlinear else ""
            return f"The points cannot fix {names}: other values fit just as well. {advice}".strip()
        if self._noise is not None:
            errors = self._noise.sigma * np.hypot.reduce(self._root, axis=1, initial=0.0)
            if (loose := errors > _LOOSE * np.abs(self._place)).any():
                loose &= errors > _LOOSE * typical_sizes(self._surface)
            if loose.any():
                return f"The points hardly fix {self._listed(loose)}: very different values fit about as well."
        return ""

    @property
    def _note_on_size(self) -> str:
        if not (lost := np.isnan(self._values)).any():
            return ""
        return (
            f"The curve is right, but {self._listed(lost)} cannot be held as a number. {self._advice_on_origin}".strip()
        )

    @property
    def _advice_on_origin(self) -> str:
        for index in self._plan.curve.used:
            low, high, naming = float(self.x[:, index].min()), float(self.x[:, index].max()), self.naming
            if low > _FAR * (high - low) > 0:
                name = "x" if len(naming.inputs) == 1 else as_name(naming.inputs[index][:40])
                origin = f"'{text.date(np.floor(low))}'" if index in naming.dates else text.number(low, 10)
                return f"{name} is far from 0: try ({name} - {origin}) in its place."
        return ""

    @quietly
    def equation(self, input_names: Sequence[str], output_name: str, digits: int = 17) -> Equation | None:
        variables, output, note = plain_names(input_names, output_name)
        tree, numbers = self._plan.curve.tree, self._values
        if np.isnan(numbers).any():
            tree, numbers = self._plan.centring.tree, self._place
        else:
            digits = next(count for count in range(min(digits, ALL_DIGITS), ALL_DIGITS + 1) if self._suffice(count))
        count = len(numbers)
        known = dict(enumerate(_rounded(numbers, digits if numbers is self._values else ALL_DIGITS).tolist()))
        known |= dict(enumerate(self._found.anchors, count + len(variables)))

        def filled(node: Expression) -> Expression | None:
            if not isinstance(node, Reference) or (value := known.get(node.index)) is None:
                return None
            return Constant(value) if value >= 0 else Call("negative", (Constant(-value),))

        words = spelled(rewritten(tree, filled), lambda index: variables[index - count])
        words = re.sub(r"([-+]) -", lambda signs: "+ " if signs[1] == "-" else "- ", words.replace("--", ""))
        return Equation(f"{output} = {words}", note)

    def _suffice(self, digits: int) -> bool:
        """Whether the typed formula gives the curve, with its parameters to this many digits."""
        rows = slice(None, None, len(self.y) // 200 + 1)
        misses = self._by_hand(_rounded(self._values, digits)[None], self.x[rows])[0] - self.fitted[rows]
        return digits == ALL_DIGITS or bool(np.abs(misses).max() <= 2e-3 * self._height)

    @property
    def _height(self) -> float:
        return float(np.ptp(self.y) or abs(self.y[0]) or 1.0)

    # The parameters, to set by hand.

    @quietly
    def _by_hand(self, values: Floats, at: Floats) -> Floats:
        curves = self._plan.as_typed[0]([*values.T[:, :, None], *at.T])[0]
        return finite(np.broadcast_to(curves, (len(values), len(at))))

    @quietly
    def _slopes(self, values: Floats, at: Floats) -> Floats:
        slopes = [np.broadcast_to(each, len(at)) for each in self._plan.as_typed[1]([*values, *at.T])]
        return finite(np.reshape(slopes, (len(values), len(at))))

    @cached_property
    @quietly
    def parameters(self) -> Parameters:
        plan, path = self._plan, self._found.path
        path = None if path is None else plan.typed(path, self._found.anchors)
        kinds = tuple(plan.typed_linear), tuple(plan.typed_phases), self._dates
        return Parameters(self._names, self._values, self._ranges(), *kinds, path, self._by_hand, self._slopes)

    @cached_property
    def _dates(self) -> frozenset[int]:
        """The parameters that are subtracted from a date, as m is in x − m."""
        count = len(self._names)
        dates = {Reference(count + index) for index in self.naming.dates}
        pairs = (
            set(node.arguments)
            for node in nodes(self._plan.curve.tree)
            if isinstance(node, Call) and BINDING.get(node.function) in _COMPARED and node.function != "+"
        )
        others = (node for pair in pairs if pair & dates for node in pair if isinstance(node, Reference))
        return frozenset(
            node.index for node in others if node.index < count and 0 < abs(self._values[node.index]) < _FARTHEST_DAY
        )

    def coefficient_notes(self, digits: int) -> tuple[str, ...]:
        if not self.naming.dates & set(self._plan.curve.used):
            return ()
        dated = "".join(f" So {self._names[i]} is {text.date(round(self._values[i], 3))}." for i in sorted(self._dates))
        return (f"A date counts as days since 1970-01-01.{dated}",)

    def _ranges(self) -> Floats:
        """As far to each side as moves the curve by about the spread of the points."""
        plan, values, kinds = self._plan, np.nan_to_num(self._values), self._plan.sizes
        slopes = np.nan_to_num(self._slopes(values, self.x[:: len(self.y) // 2000 + 1]))
        reach = 0.6 * self._height / np.sqrt(np.square(slopes).mean(axis=1))
        reach[list(kinds.frequencies)] *= _VALLEYS_IN_REACH
        reach = np.fmin(reach, np.fmax(4 * np.abs(values), 2 * typical_sizes(self._surface)))
        ranges = values[:, None] + np.outer(np.fmax(reach, 1e-9 * np.abs(values) + 1e-100), (-1, 1))
        for index in plan.nonlinear:  # a rate or a width makes quite another curve beyond zero, and so does a pole
            is_place = index in kinds.places and not self._beyond_the_points(index)
            if values[index] and not is_place and index not in plan.typed_phases:
                ranges[index] = np.maximum(ranges[index], 0) if values[index] > 0 else np.minimum(ranges[index], 0)
        ranges = np.clip(ranges, -LARGEST_VALUE, LARGEST_VALUE)
        ranges[~(ranges[:, 1] > ranges[:, 0])] = -LARGEST_VALUE, LARGEST_VALUE
        units = 10.0 ** np.floor(np.log10(np.ptp(ranges, axis=1) + 1e-300) - 0.2)  # round ends seldom move
        ranges = np.column_stack((np.floor(ranges[:, 0] / units) * units, np.ceil(ranges[:, 1] / units) * units))
        ranges[plan.typed_phases] = -np.pi, np.pi
        for index in kinds.frequencies:  # towards a period of 0 the valleys crowd closer than any picture can show
            if kinds.leans[index] < 0 < values[index]:
                ranges[index, 0] = max(ranges[index, 0], float(f"{values[index] / 3:.1g}"))
        return ranges

    def _beyond_the_points(self, index: int) -> bool:
        feature, sign = self._plan.sizes.places[index]
        along = self._surface.features[feature]
        return not along.min() <= sign * self._place[index] <= along.max()


def _rounded(values: Floats, digits: int) -> Floats:
    return np.array([float(f"{value:.{digits}g}") for value in values.tolist()])
