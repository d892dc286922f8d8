"""Every degree of an unpenalised polynomial, or every number of harmonics, from one factorisation.

A lower one uses the leading columns, and the leading block of a triangular factor, or of its inverse,
belongs to those columns alone.
"""

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.basis.fast.downdating import Downdater
from regviz.models.basis.fast.woodbury import downdate, least_remainder, squared_errors
from regviz.models.basis.solver.factors import size_of, triangle
from regviz.models.basis.solver.problem import Problem
from regviz.models.basis.solver.rounding import is_mild
from regviz.models.weights import of_rows, weighted
from regviz.work import steps

_WORST_CONDITION = 1e8
_MOST_MERGED_VALUES = 2**18


def nested_errors(highest: Downdater, widths: Ints) -> tuple[Floats, Floats, Bools]:
    """Training and fold MSEs for each number of leading columns, and whether all of them can be trusted."""
    count, width = highest.partition.count, highest.basis.columns + 1
    few = count * count * width * width <= _MOST_MERGED_VALUES and count < len(highest.y)
    train, sound, folds, trusted = (_by_merging if few else _by_downdating)(highest, widths)
    if highest.basis.graded and not trusted.all():
        for fold in steps(np.flatnonzero(~trusted[sound].all(axis=0)).tolist()):
            left = sound & ~trusted[:, fold]
            folds[left, fold], trusted[left, fold] = _in_own_columns(highest, widths[left], fold)
    return train, folds, sound & trusted.all(axis=1)


def _in_own_columns(highest: Downdater, widths: Ints, fold: int) -> tuple[Floats, Bools]:
    """A fold that holds out a far point is well conditioned only in columns that are fitted to its training set."""
    x, y, weights, held = highest.x, highest.y, highest.weights, highest.partition.held_out(fold)
    train = highest.partition.training(fold)
    problem = Problem.of(basis := highest.model.whole_basis(x[train]), x[train], y[train], of_rows(weights, train))
    _, (combinations,), (conditions,) = _nested(problem.factor[None], widths)
    errors = np.zeros(len(widths))
    for rows in basis.blocks(len(held)):
        residuals = y[own := held[rows]] - problem.offset - combinations.T @ basis.at(x[own])
        errors += np.vecdot(weighted(residuals, of_rows(weights, own)), residuals)
    mild = is_mild(conditions, size_of(problem.factor[:, -1]), np.sqrt(_train_mse(problem.factor, widths, 1.0)))
    return errors / highest.fold_totals[fold], mild & _are_sound(conditions, basis.noise)


def _are_sound(conditions: Floats, noise: float) -> Bools:
    return conditions < (min(_WORST_CONDITION, 0.1 / noise) if noise else _WORST_CONDITION)


def _nested(factors: Floats, widths: Ints) -> tuple[Floats, Floats, Floats]:
    """For a stack of factors: their inverses, the combination at each width, and its condition."""
    columns = factors.shape[2] - 1
    square = np.zeros((len(factors), columns, columns + 1))
    square[:, : factors.shape[1]] = factors[:, :columns]
    pivots = np.einsum("fii->fi", square[..., :-1])
    pivots[np.abs(pivots) < 1e-30] = 1e-30  # spoils only the widths that were singular anyway
    inverses = np.nan_to_num(np.linalg.inv(square[..., :-1]), nan=1e100, posinf=1e100, neginf=1e100)
    used = (np.arange(columns)[:, None] < widths).astype(float)
    sizes = np.einsum("fij,fij->fj", square[..., :-1], square[..., :-1]) @ used
    inverse_sizes = np.minimum(np.einsum("fij,fij->fj", inverses, inverses), 1e200) @ used
    return inverses, inverses @ (square[..., -1:] * used), np.sqrt(sizes * inverse_sizes)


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
    _, combinations, conditions = _nested(factors, widths)
    sound = _are_sound(conditions, highest.basis.noise)
    residuals = stack[..., -1:] - stack[..., :-1] @ combinations[:-1]
    folds = np.einsum("fiw,fiw->wf", residuals, residuals) / highest.fold_totals
    return _train_mse(factors[-1], widths, highest.total), sound[-1], folds, sound[:-1].T


def _by_downdating(highest: Downdater, widths: Ints) -> tuple[Floats, Bools, Floats, Bools]:
    problem, partition = highest.problem, highest.partition
    (inverse,), (combinations,), (conditions,) = _nested(problem.factor[None], widths)
    sound = _are_sound(conditions, highest.basis.noise)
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
