"""Tests, predictions, calibration and diagnostics for the fit on show, which under a hold-out is the training rows'."""

from dataclasses import dataclass

from regviz.arrays import Floats
from regviz.data.correlations import Correlations, correlations
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.models.inference.calibration import Abscissa, Calibration, calibrated_along
from regviz.models.inference.diagnostics import Diagnostics
from regviz.models.inference.estimates import DateSlope, Inference
from regviz.models.inference.nesting import FTest, f_test
from regviz.queries.fits import Fitted, OnData
from regviz.queries.query import Ask, Query
from regviz.scene.document import Candidate
from regviz.scene.points import Points


@dataclass(frozen=True, eq=False)
class TermReport:
    terms: tuple[str, ...]
    coefficients: Floats | None
    standardised: Floats | None
    inference: Inference
    date_slopes: tuple[DateSlope, ...]
    standardising: Floats | None


@dataclass(frozen=True)
class TermsTested(OnData, Query[TermReport]):
    def run(self, ask: Ask) -> TermReport:
        self.require_points()
        fit = self.fit(ask)
        return TermReport(
            fit.terms,
            fit.quick_coefficients,
            fit.standardised_coefficients,
            fit.inference,
            fit.date_slopes,
            fit.standardising_factors,
        )


@dataclass(frozen=True)
class Calibrated(OnData, Query[Calibration]):
    """Both y and the answer are as plotted: for a logarithm, on its scale."""

    y: float

    def run(self, ask: Ask) -> Calibration:
        self.require_points()
        data, variable = self.data, self.data.inputs[0]
        if data.d > 1:
            raise InputError(f"Only a fit to one input can be read backwards, and this one has {data.d}.")
        if variable.levels is not None:
            raise InputError(f"A fit is read backwards along a number, and {variable.name} is a category.")
        inputs_at = None if data.design is None else data.inputs_at
        along = Abscissa(variable.plain_name, *data.training.ranges[0], lambda x: variable.shown(x, 7), inputs_at)
        return calibrated_along(self.fit(ask), self.y, along)


@dataclass(frozen=True)
class Diagnosed(OnData, Query[Diagnostics]):
    """For each point of the sample; NaN for a test point."""

    def run(self, ask: Ask) -> Diagnostics:
        self.require_points()
        return self.fit(ask).diagnostics.mapped(self.data.spread)


@dataclass(frozen=True)
class Correlated(Query[Correlations]):
    data: Sample

    def run(self, ask: Ask) -> Correlations:
        return correlations(self.data)


@dataclass(frozen=True)
class NestingTested(Query[FTest]):
    """Between two rows of a comparison, on the points that all of its rows are scored on."""

    batch = True
    rows: tuple[Candidate, ...]
    pair: tuple[int, int]
    points: Points

    def run(self, ask: Ask) -> FTest:
        choices = [row.inputs or self.points.roles.inputs for row in self.rows]
        among = self.points.complete_in(choices)
        fits = (ask(Fitted(self.rows[i].model, self.points.with_inputs(choices[i], among)[0])) for i in self.pair)
        return f_test(*fits)
