"""A quick look at any model on the points."""

from dataclasses import dataclass

from regviz.data.sample import Sample
from regviz.queries.fits import OnData, Polyline
from regviz.queries.query import Ask, Query
from regviz.queries.slices import Transect
from regviz.validation.scores import shown_fit
from regviz.validation.simulations import subset

MOST_POINTS = 300


@dataclass(frozen=True)
class Thinned(Query[Sample]):
    """The training points, or a random few of them."""

    data: Sample

    def run(self, ask: Ask) -> Sample:
        training = self.data.training
        return training if training.n <= MOST_POINTS else subset(training, MOST_POINTS)


@dataclass(frozen=True)
class Previewed(OnData, Query[Polyline]):
    batch = True
    line: Transect

    def run(self, ask: Ask) -> Polyline:
        points = ask(Thinned(self.data))
        return self.line.trace(shown_fit(self.model, points), points, 240)
