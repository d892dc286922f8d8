"""An optimiser's run, and the fit at one of its steps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from regviz.optimise.descent import MOST_STEPS, Run, descend
from regviz.optimise.settings import Optimiser
from regviz.queries.contours import Contour
from regviz.queries.fits import OnData, Polyline
from regviz.queries.landscape import LossOf
from regviz.queries.query import Ask, Query
from regviz.queries.slices import Transect
from regviz.queries.surfaces import Mapped, Predictor
from regviz.scene.document import Document
from regviz.scene.view import View


def last_step(run: Run | None) -> int:
    """As far as the playhead can go."""
    return MOST_STEPS if run is None or run.outcome == "unfinished" else run.last


@dataclass(frozen=True)
class Descent(OnData, Query[Run]):
    optimiser: Optimiser
    start: tuple[float, ...]  # laid out as a fit by hand is
    steps: int

    @classmethod
    def of(cls, document: Document, view: View) -> Self:
        """Far enough to pass the playhead."""
        steps = next((count for count in (100, 400, 2000) if count > view.descent_step), MOST_STEPS)
        return cls(document.model, document.data, document.optimiser, document.hand or (), steps)

    def run(self, ask: Ask) -> Run:
        objective = ask(LossOf(self.model, self.data))
        return descend(objective, self.optimiser, objective.from_hand(self.start), self.steps)


@dataclass(frozen=True)
class AtStep:
    descent: Descent
    step: int

    def reached(self, ask: Ask) -> tuple[int, Predictor]:
        """The step, or the run's last if that comes first, and the fit there."""
        run = ask(self.descent)
        step = min(self.step, run.last)
        return step, Predictor(self.descent.model, self.descent.data, run.objective.to_hand(run.weights[step]))


@dataclass(frozen=True)
class CurveAtStep(AtStep, Query[tuple[int, Polyline]]):
    line: Transect

    def run(self, ask: Ask) -> tuple[int, Polyline]:
        (step, fit), positions = self.reached(ask), self.line.positions()
        return step, (positions, fit.predict(ask, self.line.inputs(positions, self.descent.data)))


@dataclass(frozen=True)
class ContoursAtStep(AtStep, Query[tuple[int, Sequence[Contour]]]):
    like: Mapped  # gives the plane and the levels

    def run(self, ask: Ask) -> tuple[int, Sequence[Contour]]:
        step, fit = self.reached(ask)
        return step, replace(self.like, source=fit).run(ask).contours
