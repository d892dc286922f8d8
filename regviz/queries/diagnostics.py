"""Where each point stands in a diagnostic plot, and what the fit would be without it."""

from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.inference.diagnostics import Diagnostics
from regviz.queries.fits import FittedValues, OnData, Polyline
from regviz.queries.inference import Diagnosed
from regviz.queries.query import Ask, Query
from regviz.queries.slices import Transect, where_defined
from regviz.queries.surfaces import Predictor
from regviz.validation.scores import shown_fit

_NO_LEVERAGE = "Leverage is not defined here, because this fit is not linear in y."
_NO_DISTANCE = "Cook’s distance is not defined here, because this fit is not linear in y."
_FEWEST_FOR_A_TREND = 15
MOST_EXTREMES = 300


@dataclass(frozen=True, eq=False)
class Spots:
    """A value for each point of the sample, and NaN where it has none."""

    x: Floats | None  # None where it is an input or the point's place in the table
    y: Floats
    extremity: Floats  # what makes a point stand out in this plot
    line: tuple[float, float] | None = None  # the intercept and slope of a guide
    trend: Polyline | None = None
    parameters: float = np.nan  # the p of Cook's distance
    approximate: str = ""  # a sentence, if the measure is
    in_units_of_y: bool = False
    most_extreme: Ints = field(init=False)  # found by the worker, as that takes a while among a million

    def __post_init__(self) -> None:
        object.__setattr__(self, "most_extreme", self.extremes(MOST_EXTREMES))

    @cached_property
    def plotted(self) -> Ints:
        return np.flatnonzero(~np.isnan(self.y))

    def extremes(self, count: int | None = None) -> Ints:
        """The most extreme of the plotted points, or all of them, with the most extreme first."""
        rows = self.plotted
        if count is not None and count < len(rows):
            rows = np.sort(rows[np.argpartition(-self.extremity[rows], count)[:count]])
        return rows[np.argsort(-self.extremity[rows], kind="stable")]


@dataclass(frozen=True)
class Spotted(OnData, Query[Spots]):
    kind: str

    def run(self, ask: Ask) -> Spots:
        self.require_points()
        if self.kind in ("residuals", "fitted", "actual"):  # these need no leverages, which can be slow
            fitted = ask(FittedValues(self.model, self.data))
            residuals = self.data.y - fitted
            if self.kind == "actual":
                return Spots(self.data.y, fitted, np.abs(residuals), in_units_of_y=True)
            return Spots(fitted if self.kind == "fitted" else None, residuals, np.abs(residuals), in_units_of_y=True)
        found, fit = ask(Diagnosed(self.model, self.data)), self.fit(ask)
        if fit.leverage is None and self.kind in ("leverage", "cook", "influence"):
            raise InputError(_NO_LEVERAGE if self.kind == "leverage" else _NO_DISTANCE)
        spots = self._spots(found, fit)
        if not len(spots.plotted):
            raise InputError(found.note or "No point has a value to plot.")
        return spots

    def _spots(self, found: Diagnostics, fit: Fit) -> Spots:
        size, distance = np.abs(found.standardised), found.cooks_distance
        rough = "Approximate, as the fit is not least squares." * isinstance(fit.least_squares, str)
        spots = partial(Spots, approximate=found.note if fit.leverage is None else rough)
        match self.kind:
            case "qq":
                return spots(found.normal_quantiles, found.standardised, size, found.quartile_line)
            case "scale":
                root = found.root_standardised
                return spots(found.fitted, root, size, trend=_running_mean(found.fitted, root))
            case "studentised":
                if rough:
                    raise InputError("Only least squares has studentised residuals.")
                return spots(found.fitted, found.studentised, np.abs(found.studentised))
            case "cook":
                return spots(None, distance, distance)
            case "influence":
                return spots(found.leverage, found.standardised, distance, parameters=fit.degrees_of_freedom)
        return Spots(None, found.leverage, distance)


def _running_mean(x: Floats, y: Floats, bins: int = 60) -> Polyline | None:
    """Under a Gaussian kernel an eighth of the range wide, from binned sums."""
    known = np.isfinite(x + y)
    x, y = x[known], y[known]
    if len(x) < _FEWEST_FOR_A_TREND or not np.ptp(x) > 1e-9 * np.abs(x).max():
        return None
    cells, places = np.rint((x - x.min()) / np.ptp(x) * bins).astype(np.intp), np.arange(bins + 1)
    kernel = np.exp(-0.5 * (np.subtract.outer(places, places) / (bins / 8)) ** 2)
    return np.linspace(x.min(), x.max(), bins + 1), kernel @ np.bincount(cells, y) / (kernel @ np.bincount(cells))


@dataclass(frozen=True)
class FittedWithout(OnData, Query[Fit]):
    """Centres and knots stay where they are, as they do for a fold."""

    row_id: int

    def run(self, ask: Ask) -> Fit:
        others = self.data.training.take(self.data.training.ids != self.row_id)
        if not others.n:
            raise InputError("Without it there is nothing to fit.")
        return shown_fit(self.resolved(ask), others)


@dataclass(frozen=True)
class TracedWithout(OnData, Query[Polyline]):
    row_id: int
    line: Transect

    def run(self, ask: Ask) -> Polyline:
        return self.line.trace(ask(FittedWithout(self.model, self.data, self.row_id)), self.data)


@dataclass(frozen=True)
class PredictorWithout(Predictor):
    row_id: int = field(kw_only=True)

    def predict(self, ask: Ask, at: Floats) -> Floats:
        return ask(FittedWithout(self.model, self.data, self.row_id)).evaluate(at)


@dataclass(frozen=True)
class Shift:
    """What leaving one point out does to a number."""

    term: str | None  # the coefficient; None for the prediction at that point
    before: float
    after: float


@dataclass(frozen=True)
class Shifted(OnData, Query[Shift]):
    """With several inputs, the coefficient that moves most. Otherwise the point's own prediction."""

    row_id: int

    def run(self, ask: Ask) -> Shift:
        whole, rest = self.fit(ask), ask(FittedWithout(self.model, self.data, self.row_id))
        before, after = whole.quick_coefficients, rest.quick_coefficients
        if self.data.width > 1 and before is not None and after is not None and len(before) == len(after):
            moves = np.nan_to_num(np.abs(after - before) / _units(whole, before))
            moves[0] *= whole.expansion is None or whole.expansion.intercept is None
            if moves[most := int(moves.argmax())] > 0:
                return Shift(whole.terms[most], float(before[most]), float(after[most]))
        at = self.data.x[self.data.rows_of(np.array([self.row_id]))]
        return Shift(None, *(float(where_defined(fit.evaluate, at)[0]) for fit in (whole, rest)))


@np.errstate(all="ignore")
def _units(fit: Fit, coefficients: Floats) -> Floats:
    """What makes moves comparable: standard errors, as in DFBETAS, or else the units of standardised coefficients."""
    if (errors := fit.standard_errors) is not None and (errors > 0).all():
        return errors
    standardised = fit.standardised_coefficients
    return np.ones(len(coefficients)) if standardised is None else np.abs(coefficients / standardised)
