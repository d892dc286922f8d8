"""The fit there would be if the penalty counted the intercept too."""

from dataclasses import dataclass

from regviz.errors import InputError
from regviz.models.traits import Capability
from regviz.optimise.refitting import penalising_everything
from regviz.queries.fits import OnData, Polyline
from regviz.queries.inspection import predict_by_hand
from regviz.queries.landscape import LossOf
from regviz.queries.query import Ask, Query
from regviz.queries.slices import Transect


@dataclass(frozen=True)
class AllPenalised(OnData, Query[tuple[float, ...]]):
    """The intercept, then θ."""

    def run(self, ask: Ask) -> tuple[float, ...]:
        if not self.model.traits.offers(Capability.EXPANSION):
            raise InputError("This model has no intercept to penalise. Choose one that has, such as ridge.")
        objective = ask(LossOf(self.model, self.data))
        if not objective.lead:
            raise InputError("Turn the intercept on to see what a penalty on it would do.")
        return objective.to_hand(penalising_everything(objective) if objective.penalty.strength else objective.best)


@dataclass(frozen=True)
class AllPenalisedCurve(OnData, Query[Polyline]):
    line: Transect

    def run(self, ask: Ask) -> Polyline:
        weights, expansion = ask(AllPenalised(self.model, self.data)), self.fit(ask).expansion
        assert expansion is not None
        positions = self.line.positions(450)
        return positions, predict_by_hand(expansion, weights, self.line.inputs(positions, self.data))
