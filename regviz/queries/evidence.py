"""How likely a model with a prior makes the points, at each value of a parameter."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from regviz.arrays import Floats
from regviz.models.base import Model
from regviz.models.traits import Capability
from regviz.queries.choices import Swept, swept_values
from regviz.queries.query import Ask, Query
from regviz.validation.scores import shown_fit
from regviz.work import steps


@dataclass(frozen=True)
class SweptEvidence(Query[tuple[list[Any], Floats]]):
    """The values of a sweep, and the log evidence at each; NaN where the model has no prior."""

    batch = True
    sweep: Swept

    def run(self, ask: Ask) -> tuple[list[Any], Floats]:
        sweep, values = self.sweep, swept_values(self.sweep, ask)
        sweep.require_points(2)
        fits = (shown_fit(sweep.model.with_value(sweep.name, value), sweep.data) for value in steps(values))
        return values, np.array([fit.log_evidence for fit in fits], float)


def has_evidence(model: Model, name: str) -> bool:
    """Along this parameter. A penalty of 0 is no prior, but the rest of its sweep is."""
    return (model.with_strength(1) if name == model.strength_parameter else model).traits.offers(Capability.POSTERIOR)
