"""Where the best weights fall when the noise is drawn again: the same draws at every λ."""

from dataclasses import dataclass, replace

import numpy as np

from regviz.arrays import LARGEST_VALUE, Floats
from regviz.data.generators import Generator
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.models.basis.solver.factors import triangle
from regviz.models.penalty import NO_PENALTY
from regviz.optimise.refitting import Factors
from regviz.queries.fits import OnData
from regviz.queries.landscape import LossOf, weight_axes, weight_names
from regviz.queries.query import Ask, Query
from regviz.scene.document import Document
from regviz.scene.settings import OptimaSettings
from regviz.scene.view import Range, View, padded
from regviz.work import blocks

DRAWS = 120
_MOST_WEIGHTS = 30
_MOST_LIVE_POINTS = 500


@dataclass(frozen=True, eq=False)
class Draws:
    factors: Factors
    free: Floats  # each draw's weights without a penalty
    truth: Floats | None  # the weights without noise or a penalty
    exact: bool  # whether those give the true function itself


@dataclass(frozen=True)
class _Drawn(OnData, Query[Draws]):
    """New noise at the same x, in pairs of opposite sign, or else the bootstrap."""

    generator: Generator | None

    def run(self, ask: Ask) -> Draws:
        objective = ask(LossOf(self.model, self.data))
        self.require_points(2)
        objective.require_quadratic()
        if not 2 <= (size := len(objective.best)) <= _MOST_WEIGHTS:
            raise InputError(f"This view needs from 2 to {_MOST_WEIGHTS} weights, and the model has {size}.")
        design, places, generator = objective.design(objective.x), self.data.training.places, self.generator
        random, n = np.random.default_rng([generator.seed if generator else 0, 7]), objective.n

        roots = np.ones((n, 1)) if (weights := objective.fit.sample_weight) is None else np.sqrt(weights)[:, None]

        def factored(columns: Floats) -> Floats:
            return triangle(np.concatenate((columns, np.zeros((len(columns), size + 1, size + 1))), axis=1))

        def at_these_x(outputs: Floats) -> Floats:
            return factored(np.dstack((np.broadcast_to(design, (len(outputs), n, size)), outputs)) * roots)

        parts, true_y = [], generator.truth(places) if generator else objective.y
        for pairs in blocks(DRAWS // 2, max(2**17 // (n * size), 1)):
            count = len(range(DRAWS // 2)[pairs])
            if generator:
                y = generator.draw_outputs(np.tile(places, (count, 1)), random).reshape(count, n)
                parts.append(at_these_x(np.vstack((y, 2 * true_y - y))))
            else:
                parts.append(
                    factored((np.column_stack((design, true_y)) * roots)[random.integers(n, size=(2 * count, n))])
                )
        factors = Factors(np.concatenate(parts), objective.lead)
        if generator is None:
            return Draws(factors, factors.solve(NO_PENALTY), None, False)
        truth = Factors(at_these_x(true_y[None]), objective.lead).solve(NO_PENALTY)[0]
        return Draws(factors, factors.solve(NO_PENALTY), truth, np.allclose(design @ truth, true_y))


@dataclass(frozen=True, eq=False)
class OptimaCloud:
    """Places are on the two axes."""

    names: tuple[str, ...]  # of every weight
    lead: int
    axes: tuple[int, ...]
    window: tuple[Range, ...]
    places: Floats
    free: Floats  # the same draws without a penalty
    own: Floats  # the fit to the points themselves
    truth: Floats | None
    exact: bool

    @property
    def spread(self) -> float:
        """The root mean square distance from the cloud's middle."""
        return float(np.hypot(*self.places.std(axis=0)))


@dataclass(frozen=True)
class Optima(OnData, Query[OptimaCloud]):
    generator: Generator | None
    chosen: tuple[int | None, int | None] = (None, None)
    framed_on: Sample | None = None  # the points as they were, to hold the axes still through a drag

    def run(self, ask: Ask) -> OptimaCloud:
        objective = ask(LossOf(self.model, self.data))
        draws = ask(_Drawn(self.model.unpenalised(), self.data, self.generator))
        axes = list(weight_axes(objective, self.chosen))
        places, free = draws.factors.solve(objective.penalty)[:, axes], draws.free[:, axes]
        if not (np.abs([places, free]) < LARGEST_VALUE).all():
            raise InputError("These weights are too large to draw. Rescale the data.")
        truth = None if draws.truth is None else draws.truth[axes]
        if self.framed_on is not None and self.framed_on.n > 1:
            window = ask(replace(self, data=self.framed_on, framed_on=None)).window
        else:  # nothing here depends on λ; a few wild draws may fall outside
            level = np.where(objective.penalised, 0, objective.y.mean())[axes]  # where a great penalty leads
            own = ask(LossOf(self.model.unpenalised(), self.data)).best[axes]
            ends = np.vstack((np.quantile(free, [0.01, 0.99], axis=0), level, own))
            window = tuple(padded(side.min(), side.max(), 0.12) for side in ends.T)
        names, best = weight_names(objective, self.data), objective.best[axes]
        return OptimaCloud(names, objective.lead, tuple(axes), window, places, free, best, truth, draws.exact)


@dataclass(frozen=True)
class SlowOptima(Optima):
    batch = True


def optima_for(document: Document, view: View, before: Document | None = None) -> Optima:
    data, settings, generator = document.data, view.settings(OptimaSettings), document.generator
    kind = Optima if data.n <= _MOST_LIVE_POINTS else SlowOptima
    framed_on = before.data if before is not None and before.data is not data else None
    known = generator if generator and generator.inputs == data.d else None
    return kind(document.model, data, known, (settings.across, settings.up), framed_on)
