"""Each point's residual and influence, as R's plot(lm) shows them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from regviz.arrays import Floats
from regviz.models.inference.estimates import is_exact

if TYPE_CHECKING:
    from regviz.models.base import Fit

_NO_NOISE = "The residuals cannot be standardized, as the fit leaves no noise to measure."
_NO_LEVERAGE = "This fit is not linear in y, so it has no leverages, and each residual is only divided by σ."
_NOT_LEAST_SQUARES = "Only least squares has studentised residuals. For this fit the other measures are approximate."


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """A value for each point, and NaN where it has none."""

    fitted: Floats
    residuals: Floats
    leverage: Floats
    standardised: Floats  # r √w / (σ √(1 − h))
    studentised: Floats  # the same, with σ from the fit without the point
    cooks_distance: Floats  # how far the fit moves without the point; infinite if it alone sets the fit there
    note: str = ""  # why some are missing

    @property
    def root_standardised(self) -> Floats:
        """√|standardized residual|, for a scale-location plot."""
        return np.sqrt(np.abs(self.standardised))

    @property
    def normal_quantiles(self) -> Floats:
        """Where R's qqnorm puts each standardised residual."""
        from scipy.special import ndtri

        count = int(np.count_nonzero(~np.isnan(self.standardised)))
        offset, quantiles = 3 / 8 if count <= 10 else 1 / 2, np.full(len(self.standardised), np.nan)
        order = np.argsort(self.standardised, kind="stable")[:count]
        quantiles[order] = ndtri((np.arange(1, count + 1) - offset) / (count + 1 - 2 * offset))
        return quantiles

    @property
    def quartile_line(self) -> tuple[float, float]:
        """The intercept and slope of R's qqline, which passes through the quartiles."""
        if np.isnan(self.standardised).all():
            return np.nan, np.nan
        low, high = np.nanquantile(self.standardised, [0.25, 0.75]).tolist()
        return (low + high) / 2, (high - low) / (2 * 0.6744897501960817)

    def mapped(self, change: Callable[[Floats], Floats]) -> Self:
        arrays: dict[str, Any] = {name: change(values) for name, values in vars(self).items() if name != "note"}
        return replace(self, **arrays)


@np.errstate(all="ignore")
def diagnosed(fit: "Fit") -> Diagnostics:
    n, leverage, used = len(fit.y), fit.leverage, fit.degrees_of_freedom
    missing = np.full(n, np.nan)
    plain = Diagnostics(fit.fitted, fit.residuals, missing if leverage is None else leverage, missing, missing, missing)
    if not (freedom := n - used) > 1e-6 or is_exact(fit):
        return replace(plain, note=_NO_NOISE)
    scaled = fit.weighted_residuals / (fit.sse / freedom) ** 0.5
    if leverage is None:
        return replace(plain, standardised=scaled, note=_NO_LEVERAGE)
    alone = leverage > 1 - 1e-10
    standardised = np.where(alone, np.nan, scaled / np.sqrt(1 - leverage))
    distance = np.where(alone, np.inf, standardised**2 * leverage / (used * (1 - leverage)))
    found = replace(plain, standardised=standardised, cooks_distance=distance)
    if isinstance(fit.least_squares, str):
        return replace(found, note=_NOT_LEAST_SQUARES)
    if freedom < 1.5:
        return replace(found, note="The residuals cannot be studentised, as that needs two points to spare.")
    left = 1 - standardised**2 / freedom  # the share of the SSE that remains without the point
    return replace(found, studentised=standardised * np.sqrt((1 - 1 / freedom) / np.where(left < 1e-14, 0, left)))
