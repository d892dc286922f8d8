"""Pearson's correlation between each pair of a sample's variables."""

from dataclasses import dataclass

import numpy as np

from regviz.arrays import Floats
from regviz.data.sample import Sample


@dataclass(frozen=True, eq=False)
class Correlations:
    """In the order of the sample's variables, with y last."""

    names: tuple[str, ...]
    matrix: Floats  # NaN for a category, and for a variable that does not vary


@np.errstate(all="ignore")
def correlations(sample: Sample) -> Correlations:
    names, count = tuple(variable.name for variable in sample.variables), sample.d + 1
    if sample.n < 2:
        return Correlations(names, np.full((count, count), np.nan))
    units = np.empty((count, sample.n))
    for index, unit in enumerate(units):
        column = sample.column(index)
        np.subtract(column, column[0], out=unit)  # exactly zero for a constant, where column − mean is not
        unit /= np.abs(unit).max()
        unit -= np.average(unit, weights=sample.weights)
        if sample.weights is not None:
            unit *= np.sqrt(sample.weights)
        unit /= np.linalg.norm(unit) if sample.variables[index].levels is None else np.nan
    matrix = np.clip(units @ units.T, -1, 1)
    np.fill_diagonal(matrix, matrix.diagonal().round())
    return Correlations(names, matrix)
