"""Tests and intervals for a least squares fit, as R's summary(lm) gives them."""

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from regviz.arrays import Floats
from regviz.models.distributions import log_f_tail, log_t_tails, t_95
from regviz.models.weights import ErrorBars
from regviz.text import counted

if TYPE_CHECKING:
    from regviz.models.base import Fit

EXACT = "the fit passes through every point, which leaves no noise to measure"
DAYS_IN = {"year": 365.25, "day": 1.0, "hour": 1 / 24, "minute": 1 / 1440, "second": 1 / 86400}


@dataclass(frozen=True, eq=False)
class Inference:
    """What is not valid for a fit is None or NaN, and `why_not` says why. Arrays follow its coefficients."""

    why_not: str = ""
    standard_errors: Floats | None = None
    t: Floats | None = None
    p: Floats | None = None  # two-sided
    log_p: Floats | None = field(default=None, repr=False)  # it holds a p that is too small for a float
    intervals: Floats | None = None  # (k, 2): 95%, low and high
    sigma: float = math.nan  # the residual standard error
    residual_df: int | None = None
    adjusted_r2: float = math.nan
    f: float = math.nan  # against the intercept alone, or without one against zero
    f_df: int | None = None
    f_p: float = math.nan
    f_log_p: float = field(default=math.nan, repr=False)
    aic: float = math.nan
    bic: float = math.nan


@dataclass(frozen=True)
class DateSlope:
    """The coefficient of a date, which is per day, in a unit that suits the span of the dates."""

    term: str
    per: str  # "year"
    slope: float
    standard_error: float = math.nan
    interval: tuple[float, float] | None = None

    @property
    def days(self) -> float:
        return DAYS_IN[self.per]


def is_exact(fit: "Fit") -> bool:
    """Whether the residuals are only rounding: of the solution, or of y itself."""
    low, high = float(fit.y.min()), float(fit.y.max())
    return bool(fit.train_mse**0.5 <= 2.0**-52 * max(abs(low), abs(high)))


def why_untestable(fit: "Fit") -> str | None:
    """Why nothing can be tested, as a clause."""
    if not len(fit.y):
        return "there are no points"
    if isinstance(form := fit.least_squares, str):
        return form
    if len(fit.y) <= form.rank:
        return f"the fit uses up its {counted(len(fit.y), 'point')}, which leaves no residual degrees of freedom"
    if not math.isfinite(fit.sse):
        return "the residuals are too large to hold"
    if not is_exact(fit):
        return None
    return "y varies too little for its squares to be held" if 0 < np.ptp(fit.y) < 1e-140 else EXACT


def inferred(fit: "Fit") -> Inference:
    if why := why_untestable(fit):
        known = fit.model.error_bars is ErrorBars.ABSOLUTE and fit.standard_errors is not None
        return _with_coefficients(Inference(), fit, math.inf) if known else Inference(f"There are no tests, as {why}.")
    form, n = fit.least_squares, len(fit.y)
    assert not isinstance(form, str)
    freedom, tested = n - form.rank, form.rank - form.intercept
    variance, total = fit.sse / freedom, fit.total_squares
    has_f = tested > 0 and not form.is_tangent  # a formula need not be able to make a level line
    f = max(total - fit.sse, 0.0) / tested / variance if has_f else math.nan
    f_log_p = log_f_tail(f, tested, freedom)
    deviance = n * (math.log(2 * math.pi) + 1 + math.log(fit.sse) - math.log(n))  # −2 log L at σ² = SSE / n
    if fit.sample_weight is not None:
        deviance -= float(np.log(fit.sample_weight).sum())
    whole = Inference(
        sigma=variance**0.5,
        residual_df=freedom,
        adjusted_r2=1 - variance * (n - form.intercept) / total if (tested > 0 or form.is_tangent) and total else 0.0,
        f=f,
        f_df=tested if has_f else None,
        f_p=math.exp(f_log_p),
        f_log_p=f_log_p,
        aic=deviance + 2 * (form.rank + 1),  # σ counts as a parameter
        bic=deviance + math.log(n) * (form.rank + 1),
    )
    if form.why_not_separate or fit.standard_errors is None:
        return replace(whole, why_not=f"The coefficients have no tests, as {form.why_not_separate}.")
    return _with_coefficients(whole, fit, math.inf if fit.model.error_bars is ErrorBars.ABSOLUTE else freedom)


def _with_coefficients(whole: Inference, fit: "Fit", freedom: float) -> Inference:
    """Where the noise is known, its degrees of freedom are infinite and t is normal."""
    errors, values = fit.standard_errors, fit.quick_coefficients
    assert errors is not None and values is not None
    with np.errstate(all="ignore"):
        t, reach = np.where(errors > 0, values / errors, np.nan), t_95(freedom) * errors
        intervals = np.column_stack((values - reach, values + reach))
        log_p = np.array([log_t_tails(each, freedom) for each in t.tolist()])
        p = np.exp(log_p)
    return replace(whole, standard_errors=errors, t=t, p=p, log_p=log_p, intervals=intervals)


def date_slopes(fit: "Fit") -> tuple[DateSlope, ...]:
    """Each is per the largest unit of which its dates span two."""
    found = []
    for index in sorted(fit.naming.dates):
        if (place := fit.slope_place(index)) is None or (values := fit.quick_coefficients) is None or not len(fit.y):
            continue
        if not (span := float(np.ptp(fit.x[:, index]))):
            continue
        per = next((unit for unit, days in DAYS_IN.items() if span >= 2 * days), "second")
        days, tests = DAYS_IN[per], fit.inference
        slope = DateSlope(fit.naming.inputs[index], per, float(values[place]) * days)
        if tests.standard_errors is not None and tests.intervals is not None:
            low, high = (tests.intervals[place] * days).tolist()
            slope = replace(slope, standard_error=float(tests.standard_errors[place]) * days, interval=(low, high))
        found.append(slope)
    return tuple(found)
