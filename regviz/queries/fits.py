"""One model on one data set: its fit, scores and curve."""

from dataclasses import dataclass, replace
from typing import Self

from regviz.arrays import Floats
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.models.base import Fit, Model
from regviz.models.capabilities import Handles
from regviz.models.partition import Partition
from regviz.models.score import MSE, Score
from regviz.params import Scale
from regviz.queries.query import Ask, Query
from regviz.queries.slices import CURVE_SAMPLES, Transect
from regviz.scene.document import Document
from regviz.validation.scores import Validation, model_for, shown_fit, validate
from regviz.validation.sweeps import slider_scale

Polyline = tuple[Floats, Floats]


@dataclass(frozen=True)
class OnData:
    """The fields that most queries start with."""

    model: Model
    data: Sample

    def __post_init__(self) -> None:
        object.__setattr__(self, "model", model_for(self.model, self.data))

    def handles(self, ask: Ask) -> Handles | None:
        """The centres or knots in force, if they lie along the variables that are plotted."""
        design, own = self.data.design, self.model.own_inputs(self.data.x).shape[1]
        return (
            self.resolved(ask).handles(own)
            if design is None or (design.plots_terms and own == len(design.terms))
            else None
        )

    def fit(self, ask: Ask) -> Fit:
        return ask(Fitted(self.model, self.data))

    def resolved(self, ask: Ask) -> Model:
        return ask(Resolved(self.model, self.data))

    def require_points(self, least: int = 1) -> None:
        if self.data.n < least:
            raise InputError("Add a point to begin." if least == 1 else f"This needs at least {least} points.")


@dataclass(frozen=True)
class Resolved(OnData, Query[Model]):
    def run(self, ask: Ask) -> Model:
        return self.model.resolved(self.data.x)


@dataclass(frozen=True)
class Fitted(OnData, Query[Fit]):
    def run(self, ask: Ask) -> Fit:
        return shown_fit(self.resolved(ask), self.data)


@dataclass(frozen=True)
class InForce(OnData, Query[tuple[Model, Scale]]):
    """The values in force for parameters that follow the data, and the scale that sets slider ranges."""

    def run(self, ask: Ask) -> tuple[Model, Scale]:
        try:
            model = self.resolved(ask)
            if model.traits.fit_chooses:
                model = replace(model, **self.fit(ask).chosen)
        except InputError:  # the sliders must still offer a way back
            model = self.model
        return model, slider_scale(model, self.data)


def value_in_force(model: Model, in_force: tuple[Model, Scale] | None, name: str) -> object:
    own = getattr(model, name)
    return in_force[0].values().get(name) if own is None and in_force else own


@dataclass(frozen=True)
class Trained(OnData, Query[tuple[float, tuple[str, ...]]]):
    """The training score and the fit's notes."""

    score: Score = MSE

    @classmethod
    def of(cls, document: Document, model: Model | None = None) -> Self:
        return cls(model or document.model, document.data, document.score)

    def run(self, ask: Ask) -> tuple[float, tuple[str, ...]]:
        fit, notes = self.fit(ask), []
        if self.data.indicators and fit.expansion is not None and fit.expansion.intercept is None:
            notes = ["Without an intercept, a category's first level has no height of its own."]
        return fit.train_score(self.score), (*notes, *fit.notes)


@dataclass(frozen=True)
class ReducedChiSquared(OnData, Query[float]):
    def run(self, ask: Ask) -> float:
        return self.fit(ask).reduced_chi_squared


@dataclass(frozen=True)
class Scored(OnData, Query[Validation]):
    partition: Partition
    score: Score = MSE

    @classmethod
    def of(cls, document: Document, model: Model | None = None) -> Self:
        return cls(model or document.model, document.data, document.partition, document.score)

    @property
    def trails(self) -> bool:
        return self.model.traits.slow_to_score

    def run(self, ask: Ask) -> Validation:
        model = self.model if self.partition.forward else self.resolved(ask)
        return validate(model, self.data, self.partition, self.score)


@dataclass(frozen=True)
class Traced(OnData, Query[Polyline]):
    line: Transect
    samples: int = CURVE_SAMPLES

    def run(self, ask: Ask) -> Polyline:
        return self.line.trace(self.fit(ask), self.data, self.samples)


@dataclass(frozen=True)
class FittedValues(OnData, Query[Floats]):
    """NaN for a test point, which was not fitted."""

    def run(self, ask: Ask) -> Floats:
        return self.data.spread(self.fit(ask).fitted)
