"""Predictions over two inputs."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from regviz.arrays import Floats
from regviz.data.generators import Generator
from regviz.errors import InputError
from regviz.models.capabilities import Handles
from regviz.models.partition import Partition
from regviz.queries.contours import Contour, contour_lines
from regviz.queries.fits import OnData, Scored
from regviz.queries.folds import FoldFitted
from regviz.queries.inspection import predict_by_hand
from regviz.queries.parameters import Deepest, formula_by_hand
from regviz.queries.query import Ask, Query
from regviz.queries.slices import InputPlane, where_defined
from regviz.scene.state import State
from regviz.validation.scores import shown_fit

ROUGH = 49  # nodes along each side of a map that keeps up with a drag


@dataclass(frozen=True)
class Predictor(OnData):
    """The fit or one of its variants: by hand, without a fold, or with one more point."""

    hand: tuple[float, ...] | None = None
    without: tuple[Partition, int] | None = None
    extra: tuple[float, ...] | None = None

    def predict(self, ask: Ask, at: Floats) -> Floats:
        if self.extra is not None:
            return shown_fit(self.model, self.data.with_point(self.extra)).evaluate(at)
        fit = self.fit(ask) if self.without is None else ask(FoldFitted(self.model, self.data, *self.without))
        if self.hand is None:
            return fit.evaluate(at)
        if fit.parameters is not None:
            return formula_by_hand(ask(Deepest(self.model, self.data)), self.hand, at)
        if fit.expansion is None:
            raise InputError("Only a model with weights can be fitted by hand.")
        return predict_by_hand(fit.expansion, self.hand, at)


def predictor_for(state: State, fold: int | None) -> Predictor:
    document = state.document
    without = None if fold is None or document.hand is not None else (document.partition, fold)
    return Predictor(state.model, document.data, document.hand, without)


@dataclass(frozen=True, eq=False)
class Relief:
    x: Floats
    y: Floats
    heights: Floats  # (len(y), len(x)), with NaN where the prediction is undefined
    contours: tuple[Contour, ...]


@dataclass(frozen=True)
class Mapped(Query[Relief]):
    source: Predictor | Generator
    plane: InputPlane
    levels: tuple[float, ...] = ()
    size: int = ROUGH

    def run(self, ask: Ask) -> Relief:
        x, y, at = self.plane.grid(self.size)
        with np.errstate(all="ignore"):
            if isinstance(source := self.source, Generator):
                flat = source.truth(at)
            else:
                flat = where_defined(partial(source.predict, ask), source.data.inputs_at(at))
        heights = np.where(np.abs(flat) < 1e150, flat, np.nan).reshape(self.size, self.size)
        low, high = np.fmin.reduce(heights, axis=None), np.fmax.reduce(heights, axis=None)
        blur = 1e-13 * np.abs(self.levels).max(initial=0)  # a level surface has no contours, whatever its rounding
        crossed = [level for level in self.levels if low + blur < level < high - blur]
        return Relief(x, y, heights, contour_lines(x, y, heights, crossed) if crossed else ())


@dataclass(frozen=True)
class MappedFinely(Mapped):
    """The same map in detail, which replaces the rough one when there has been time."""

    batch = True


@dataclass(frozen=True)
class AtPoints(Query[Floats]):
    """The predictions at some of the points."""

    source: Predictor
    rows: bytes  # their numbers, as an array's bytes so that the query can be hashed

    def run(self, ask: Ask) -> Floats:
        return self.source.predict(ask, self.source.data.x[np.frombuffer(self.rows, np.intp)])


@dataclass(frozen=True)
class HeldOutValues(OnData, Query[Floats]):
    """Each point's prediction by the fit that left it out."""

    partition: Partition

    def run(self, ask: Ask) -> Floats:
        return ask(Scored(self.model, self.data, self.partition, self.model.loss_function.score)).predictions


@dataclass(frozen=True)
class Placed(OnData, Query[Handles | None]):
    """The centres in force."""

    def run(self, ask: Ask) -> Handles | None:
        return self.handles(ask) if self.data.design is None else None  # a map may have a category along it
