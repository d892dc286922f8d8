"""The fit that an empty canvas has."""

import numpy as np

from regviz.arrays import Floats
from regviz.models.base import Fit


class FitOfNoPoints(Fit):
    def evaluate(self, at: Floats) -> Floats:
        return np.full(len(at), np.nan)
