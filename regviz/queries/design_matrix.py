"""Some rows of the design matrix."""

from dataclasses import dataclass

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.errors import InputError
from regviz.models.capabilities import Expansion
from regviz.queries.fits import OnData
from regviz.queries.query import Ask, Query

MOST_ROWS = 12


@dataclass(frozen=True, eq=False)
class DesignExcerpt:
    expansion: Expansion
    count: int  # of the training points
    rows: Ints  # places among them: the first few, and those that were picked
    picked: Ints
    functions: Floats  # at those rows, without the column of ones
    y: Floats


@dataclass(frozen=True)
class DesignRows(OnData, Query[DesignExcerpt]):
    picked: tuple[int, ...]  # ids

    def run(self, ask: Ask) -> DesignExcerpt:
        self.require_points()
        fit = self.fit(ask)
        if (expansion := fit.expansion) is None:
            raise InputError("This model has no design matrix. Choose one that has, such as least squares.")
        if expansion.intercept is None and not len(expansion.weights):
            raise InputError("With no intercept and no functions, the matrix has no columns.")
        picked = self.data.training.rows_of(np.array(self.picked, np.intp))
        rows = np.union1d(np.arange(min(len(fit.y), MOST_ROWS)), picked)
        with np.errstate(all="ignore"):
            return DesignExcerpt(expansion, len(fit.y), rows, picked, expansion.design(fit.x[rows]), fit.y[rows])
