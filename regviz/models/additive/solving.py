"""The weights, from the products of the columns. Each fold's products are the sum of the other folds' own."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.additive.factors import diagonals_of, divided, factored
from regviz.models.additive.reml import best_variances, largest_variances
from regviz.models.additive.terms import Terms
from regviz.models.grams import Partialled, deviations, partialled
from regviz.models.partition import Partition
from regviz.models.weights import Weights, of_rows
from regviz.work import blocks, steps

if TYPE_CHECKING:
    from regviz.models.additive.model import Additive

BLOCK = 4096
_MOST_PRODUCTS = 10_000_000  # of all the folds
_AT_ONCE = 400_000


class AdditiveSolution(NamedTuple):
    """For each of several sets. Each column and y is less its mean, and the points' weights sum to 1."""

    parts: Partialled
    variances: Floats  # 1 / λ of each input that has curves
    factors: Floats  # of G + Λ, for the curves
    weights: Floats  # of the columns

    def all_but_singular(self, knots: int) -> Bools:
        """Where the points leave a curve open, and rounding steers the search for λ."""
        pivots = diagonals_of(self.factors)
        own = self.parts.moments.diagonal(axis1=1, axis2=2)[:, -1 - pivots.shape[1] : -1]
        return np.asarray((pivots * pivots < 0.1 / knots**3 * own).any(axis=1))  # points all along x give 5 / knots³


def grams_between(terms: Terms, x: Floats, y: Floats, weights: Weights, bounds: Ints) -> Floats:
    """Of 1, the columns and y, for each run of rows."""
    size = len(terms.owners) + 2
    grams = np.zeros((len(bounds) - 1, size, size))
    for rows in blocks(len(y), BLOCK):
        columns = np.empty((rows.stop - rows.start, size))
        columns[:, 0], columns[:, 1:-1], columns[:, -1] = 1, terms.columns(x[rows]), y[rows]
        if weights is not None:
            columns *= np.sqrt(weights[rows, None])
        cuts = np.clip(bounds - rows.start, 0, len(columns))
        for run in np.flatnonzero(cuts[1:] > cuts[:-1]):
            part = columns[cuts[run] : cuts[run + 1]]
            grams[run] += part.T @ part
    return grams


def solved(model: "Additive", terms: Terms, grams: Floats, counts: Ints) -> AdditiveSolution:
    parts, sizes = partialled(grams, len(terms.each)), [size for size in terms.sizes if size]
    if model.penalty is None:
        variances = best_variances(parts, counts, sizes) if sizes else np.empty((len(grams), 0))
    else:
        given = np.resize(model.penalty, len(terms.each))[np.flatnonzero(terms.sizes)]
        variances = 1 / np.clip(given / grams[:, :1, 0], 1 / largest_variances(parts, sizes), 1e100)
    factors = factored(parts.grams, 1 / variances.repeat(sizes, axis=1))
    bent = divided(factors, parts.products)[:, :, None]
    straight = parts.fits[:, :, -1:] - parts.fits[:, :, :-1] @ bent
    return AdditiveSolution(parts, variances, factors, np.concatenate((straight, bent), axis=1)[:, :, 0])


def held_out(model: "Additive", x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats | None:
    terms, order, (heights, centre, spread) = model.terms_of(x), partition.order, deviations(y)
    if partition.count * (area := (len(terms.owners) + 2) ** 2) > _MOST_PRODUCTS:
        return None
    bounds = np.append(0, partition.bounds)
    own = grams_between(terms, x[order], heights[order], None if weights is None else weights[order], bounds)
    grams, later = own[:-1].copy(), np.zeros_like(own[0])  # sums: a difference would lose digits beside an outlier
    for fold in range(1, partition.count):
        grams[fold] += grams[fold - 1]
    for fold in reversed(range(partition.count)):
        grams[fold] += later
        later += own[fold + 1]
    slopes, constants = np.empty((partition.count, len(terms.owners))), np.empty(partition.count)
    doubtful = np.empty(partition.count, bool)
    for folds in blocks(partition.count, max(_AT_ONCE // area, 1)):
        solution = solved(model, terms, grams[folds], partition.training_sizes[folds])
        means, slopes[folds] = solution.parts.means, solution.weights
        constants[folds] = means[:, -1] - np.vecdot(means[:, :-1], solution.weights)
        doubtful[folds] = solution.all_but_singular(model.count)
    predictions, held = np.full(len(y), np.nan), order[partition.bounds[0] :]
    for rows in (held[block] for block in blocks(len(held), BLOCK)):
        sets = partition.labels[rows]
        predictions[rows] = centre + spread * (constants[sets] + np.vecdot(terms.columns(x[rows]), slopes[sets]))
    for fold in steps(np.flatnonzero(doubtful).tolist()):
        train, test = partition.training(fold), partition.held_out(fold)
        predictions[test] = model.solve(x[train], y[train], of_rows(weights, train)).evaluate(x[test])
    return predictions
