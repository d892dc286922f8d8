"""Every degree of an unpenalised polynomial, or every number of harmonics, from one factorisation.

A lower one uses the leading columns, and the leading block of a triangular factor, or of its inverse,
belongs to those columns alone.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.basis.fast.downdating import Downdater
from regviz.models.basis.fast.woodbury import downdate, least_remainder, squared_errors
from regviz.models.basis.solver.factors import size_of, triangle
from regviz.models.penalty import NO_PENALTY
from regviz.models.score import SweptScores
from regviz.models.weights import of_rows, weighted
from regviz.work import steps

if TYPE_CHECKING:
    from regviz.models.basis.model import BasisModel

_WORST_CONDITION = 1e8
_MOST_MERGED_VALUES = 2**18


def nested_errors(highest: Downdater, widths: Ints, model_for: Callable[[int], "BasisModel"]) -> SweptScores:
    """Training and fold MSEs for each number of leading columns. `model_for` takes an index into `widths`."""
    partition = highest.partition
    count, width = partition.count, highest.basis.columns + 1
    few = count * count * width * width <= _MOST_MERGED_VALUES and count < len(highest.y)
    train, sound, folds, trusted = (_by_merging if few else _by_downdating)(highest, widths)
    if sound.all() and trusted.all():
        return train, folds
    for index in steps(np.flatnonzero(~(sound & trusted.all(axis=1))).tolist()):
        if sound[index]:
            for fold in np.flatnonzero(~trusted[index]).tolist():
                folds[index, fold] = highest.refit_mse(fold, model_for(index))
        else:
            alone = Downdater(model_for(index), highest.x, highest.y, partition, highest.weights)
            train[index : index + 1], folds[index : index + 1] = alone.errors([NO_PENALTY])
    return train, folds


def _nested(factors: Floats, widths: Ints, noise: float) -> tuple[Floats, Floats, Bools]:
    """For a stack of factors: their inverses, the combination at each width, and whether it is sound."""
    columns = factors.shape[2] - 1
    square = np.zeros((len(factors), columns, columns + 1))
    square[:, : factors.shape[1]] = factors[:, :columns]
    pivots = np.einsum("fii->fi", square[..., :-1])
    pivots[np.abs(pivots) < 1e-30] = 1e-30  # spoils only the widths that were singular anyway
    inverses = np.nan_to_num(np.linalg.inv(square[..., :-1]), nan=1e100, posinf=1e100, neginf=1e100)
    used = (np.arange(columns)[:, None] < widths).astype(float)
    sizes = np.einsum("fij,fij->fj", square[..., :-1], square[..., :-1]) @ used
    inverse_sizes = np.minimum(np.einsum("fij,fij->fj", inverses, inverses), 1e200) @ used
    limit = min(_WORST_CONDITION, 0.1 / noise) if noise else _WORST_CONDITION
    return inverses, inverses @ (square[..., -1:] * used), sizes * inverse_sizes < limit**2


def _train_mse(whole: Floats, widths: Ints, total: float) -> Floats:
    """What the leading columns leave of y is the rest of the factor's last column."""
    errors: Floats = (np.arange(len(whole)) >= widths[:, None]) @ whole[:, -1] ** 2 / total
    return errors


def _by_merging(highest: Downdater, widths: Ints) -> tuple[Floats, Bools, Floats, Bools]:
    """Factor the other folds' rows for each fold, and all rows last."""
    rows, count = highest.rows, highest.partition.count
    stack = rows.stack(slice(0, count))
    every = np.concatenate((stack.reshape(-1, stack.shape[2]), rows.always_training))
    owners = np.arange(len(every)) // rows.height
    owners[count * rows.height :] = -1
    factors = triangle((every.T * (owners != np.arange(count + 1)[:, None, None])).swapaxes(1, 2))
    _, combinations, sound = _nested(factors, widths, highest.basis.noise)
    residuals = stack[..., -1:] - stack[..., :-1] @ combinations[:-1]
    folds = np.einsum("fiw,fiw->wf", residuals, residuals) / highest.fold_totals
    return _train_mse(factors[-1], widths, highest.total), sound[-1], folds, sound[:-1].T


def _by_downdating(highest: Downdater, widths: Ints) -> tuple[Floats, Bools, Floats, Bools]:
    problem, partition = highest.problem, highest.partition
    (inverse,), (combinations,), (sound,) = _nested(problem.factor[None], widths, highest.basis.noise)
    folds, trusted = np.empty((len(widths), partition.count)), np.zeros((len(widths), partition.count), bool)
    least = np.array([least_remainder(problem.size * size_of(inverse[:, :width])) for width in widths])
    if partition.leaves_one_out:
        used = (np.arange(len(inverse)) < widths[:, None]).astype(float)
        for rows in highest.basis.blocks(partition.count):
            values, labels = highest.basis.at(highest.x[rows]), partition.labels[rows]
            remainders = 1 - weighted(
                used @ np.minimum((inverse.T @ values) ** 2, 1e200), of_rows(highest.weights, rows)
            )
            residuals = highest.y[rows] - problem.offset - combinations.T @ values
            folds[:, labels], trusted[:, labels] = (residuals / remainders) ** 2, remainders > least[:, None]
    else:
        for group, stack in highest.rows.groups():
            for index in steps(np.flatnonzero(sound).tolist()):
                directions, combination = inverse[:, : widths[index]], combinations[:, index]
                moves, trusted[index, group] = downdate(stack, combination, directions, least[index])
                errors = squared_errors(stack, combination + moves @ directions.T)
                folds[index, group] = errors / highest.fold_totals[group]
    return _train_mse(problem.factor, widths, highest.total), sound, folds, trusted
