"""The weights behind generated points, where the model's basis can make the true function."""

from dataclasses import dataclass

import numpy as np

from regviz.arrays import Floats
from regviz.data.generators import Generator
from regviz.queries.fits import OnData
from regviz.queries.query import Ask, Query

_MOST_WEIGHTS = 12


@dataclass(frozen=True)
class TrueWeights(OnData, Query[Floats | None]):
    """As the fit's expansion has them. None unless just one set of weights gives the true function everywhere."""

    generator: Generator

    def run(self, ask: Ask) -> Floats | None:
        if not self.data.n or self.generator.inputs != self.data.d or self.data.design is not None:
            return None
        expansion, places = self.fit(ask).expansion, self.generator.test_inputs()[::5]
        if expansion is None or not 0 < len(expansion.weights) <= _MOST_WEIGHTS:
            return None
        lead, truth = int(expansion.intercept is not None), self.generator.truth(places)
        with np.errstate(all="ignore"):
            design = np.column_stack((np.ones((len(places), lead)), expansion.design(places)))
        if not np.isfinite(design).all():
            return None
        weights, _, rank, _ = np.linalg.lstsq(design, truth, rcond=1e-10)
        exact = rank == design.shape[1] and np.allclose(design @ weights, truth, rtol=1e-8, atol=1e-10 * np.ptp(truth))
        return np.asarray(weights[lead:], float) if exact else None
