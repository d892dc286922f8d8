"""Questions about samples other than the one on screen."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regviz.arrays import Floats
from regviz.data.generators import Generator
from regviz.data.sample import Sample
from regviz.models.score import MSE, Score
from regviz.queries.fits import OnData, Polyline
from regviz.queries.folds import OnFolds
from regviz.queries.query import Ask, Query
from regviz.queries.slices import Transect
from regviz.scene.document import Document
from regviz.scene.settings import BiasVarianceSettings
from regviz.scene.view import View
from regviz.validation import simulations
from regviz.validation.scores import shown_fit
from regviz.validation.simulations import Decomposition, LearningCurve, Redraw
from regviz.validation.splits import Scheme
from regviz.validation.sweeps import worthwhile_values
from regviz.work import steps

GRID_POINTS = 100


@dataclass(frozen=True)
class Redrawn(OnData):
    """Samples like the data: new noise (and new x, if asked) from a generator, or else the bootstrap."""

    generator: Generator | None
    repeats: int
    redraw_x: bool

    def redraw(self) -> Redraw:
        self.require_points(2)
        if self.generator is None:
            return simulations.bootstrap(
                self.data.x, self.data.y, self.data.weights, counted=self.model.traits.fit_chooses
            )
        if self.redraw_x:
            return simulations.mirrored(simulations.new_samples(self.generator, self.data.n), self.generator)
        return simulations.mirrored(
            simulations.new_noise(self.generator, self.data.x, self.data.weights), self.generator
        )

    def grid(self) -> Floats:
        """Where errors are averaged: evenly inside the data's range or, with several inputs, at the points."""
        if self.data.d == 1 and self.data.design is None:
            return np.linspace(*self.data.ranges[0], 2 * GRID_POINTS + 1)[1::2, None]
        return self.data.x[:: -(-self.data.n // GRID_POINTS)]


@dataclass(frozen=True, eq=False)
class Bundle:
    positions: Floats
    curves: Floats  # (repeats, len(positions))
    truth: Floats | None
    parts: Decomposition  # of the one model


@dataclass(frozen=True)
class Bundled(Redrawn, Query[Bundle]):
    batch = True
    line: Transect

    def run(self, ask: Ask) -> Bundle:
        redraw, grid = self.redraw(), self.grid()
        low, high = self.data.ranges[self.line.axis]
        positions, along = self.line.defined(np.linspace(low, high, 120), self.data)
        predictions = simulations.refits([self.model], redraw, self.repeats, np.vstack((grid, along)))
        parts = simulations.decompose(predictions[..., : len(grid)], grid, self.generator)
        truth = self.generator.truth(along) if self.generator else None
        return Bundle(positions, predictions[0, :, len(grid) :], truth, parts)


def bundle_for(document: Document, view: View) -> Bundled:
    """The one bundle that the canvas draws and the panel sums up."""
    settings = view.settings(BiasVarianceSettings)
    repeats, redraw_x = int(settings.repeats), settings.redraw == "both"
    line = replace(Transect.across(view), low=0.0, high=0.0)  # it spans the data, whatever the zoom
    return Bundled(document.model, document.data.training, document.generator, repeats, redraw_x, line)


@dataclass(frozen=True)
class Decomposed(Redrawn, Query[tuple[list[Any], Decomposition]]):
    batch = True
    name: str

    def run(self, ask: Ask) -> tuple[list[Any], Decomposition]:
        redraw, grid = self.redraw(), self.grid()
        values = worthwhile_values(self.model, self.name, self.data)
        models = [self.model.with_value(self.name, value) for value in values]
        return values, simulations.decompose(
            simulations.refits(models, redraw, self.repeats, grid), grid, self.generator
        )


@dataclass(frozen=True, eq=False)
class Spread:
    scores: Floats  # (COMPARED_SCHEMES, repeats)
    true_error: float  # of the fit to these points or, over new samples, its mean; NaN without a generator
    fits: list[int]  # what one score costs under each scheme


@dataclass(frozen=True)
class ScoresSpread(OnData, Query[Spread]):
    batch = True
    generator: Generator | None
    new_samples: bool
    score: Score = MSE
    repeats: int = 40

    def run(self, ask: Ask) -> Spread:
        self.require_points(4)
        fits = [scheme.split(self.data.n).count for scheme in simulations.COMPARED_SCHEMES]
        if self.generator and self.new_samples:
            scores, errors = simulations.scores_over_samples(
                self.model, self.generator, self.data.n, self.repeats, self.score
            )
            return Spread(scores, float(errors.mean()), fits)
        scores = simulations.scores_over_splits(self.model, self.data, self.repeats, self.score)
        true_error = simulations.TrueError(self.generator, self.score).of(self.fit(ask)) if self.generator else np.nan
        return Spread(scores, true_error, fits)


@dataclass(frozen=True)
class Learned(OnFolds, Query[LearningCurve]):
    batch = True
    scheme: Scheme
    generator: Generator | None
    score: Score = MSE

    def run(self, ask: Ask) -> LearningCurve:
        self.require_points(5)
        return simulations.learning_curve(
            self.model, self.data, self.scheme, self.partition, self.generator, self.score
        )


@dataclass(frozen=True, eq=False)
class Cell:
    value: Any
    points: Sample
    curve: Polyline


@dataclass(frozen=True)
class Gridded(OnData, Query[list[list[Cell]]]):
    """A fit for each value of one parameter (rows) on samples of each size (columns)."""

    batch = True
    generator: Generator | None
    name: str | None
    values: tuple[Any, ...]
    sizes: tuple[int, ...]
    line: Transect

    def run(self, ask: Ask) -> list[list[Cell]]:
        if self.generator:
            samples = [replace(self.generator, n=size).sample() for size in self.sizes]
        else:
            self.require_points()
            sizes = sorted({min(size, self.data.n) for size in self.sizes})
            samples = [simulations.subset(self.data, n) for n in sizes]
        return [[self._cell(value, sample) for sample in steps(samples)] for value in steps(self.values)]

    def _cell(self, value: Any, sample: Sample) -> Cell:
        model = self.model.with_value(self.name, value) if self.name else self.model
        return Cell(value, sample, self.line.trace(shown_fit(model, sample), sample, 300))
