"""An optimiser's run, and the curve at one of its steps."""

from dataclasses import dataclass
from typing import Self

from regviz.analysis.fitting import OnData, Polyline
from regviz.analysis.inspection import predict_by_hand
from regviz.analysis.landscape import LossOf
from regviz.analysis.query import Ask, Query
from regviz.analysis.slices import Line
from regviz.labs.descent import MOST_STEPS, Run, descend
from regviz.labs.settings import Optimiser
from regviz.scene.document import Document
from regviz.scene.view import View

STEP = "descent.step"


def shown_step(view: View) -> int:
    """The playhead. A run that ends sooner shows its last step."""
    return int(view.number(STEP, 0, MOST_STEPS, 0))


@dataclass(frozen=True)
class Descent(OnData, Query[Run]):
    optimiser: Optimiser
    start: tuple[float, ...]  # laid out as a fit by hand is
    steps: int

    @classmethod
    def of(cls, document: Document, view: View) -> Self:
        """Far enough to pass the playhead."""
        steps = next((count for count in (100, 400, 2000) if count > shown_step(view)), MOST_STEPS)
        return cls(document.model, document.data, document.optimiser, document.hand or (), steps)

    def run(self, ask: Ask) -> Run:
        objective = ask(LossOf(self.model, self.data))
        return descend(objective, self.optimiser, objective.from_hand(self.start), self.steps)


@dataclass(frozen=True)
class CurveAtStep(Query[tuple[int, Polyline]]):
    """The step reached, and its curve."""

    descent: Descent
    step: int
    line: Line

    def run(self, ask: Ask) -> tuple[int, Polyline]:
        run, positions = ask(self.descent), self.line.positions()
        step, objective = min(self.step, run.last), run.objective
        hand = objective.to_hand(run.weights[step])
        return step, (positions, predict_by_hand(objective.expansion, hand, self.line.inputs(positions)))
