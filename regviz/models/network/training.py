"""Levenberg–Marquardt with variable projection: each step moves the units, and the output is then solved for.

Several sets of points, such as the folds, are trained together.
Rows run along the last axis of every array, and a set with fewer points than another is filled up with no weight.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from regviz.arrays import Floats, Ints
from regviz.models.network.units import Activation
from regviz.work import blocks, checkpoint

MOST_FACTORED = 200  # parameters. With more, conjugate gradients stand in for the Cholesky factor
ROUNDS = 8  # of conjugate gradients in a step
FIRST_DAMPING, LEAST_DAMPING = 0.1, 1e-9
EASING, TIGHTENING, TRIES = 2.5, 4.0, 8
LEAST_RIDGE = 1e-12
LEAST_NOISE = 1e-4  # a share of the variance of y, so that a penalty that follows the noise never quite vanishes
_BLOCK = 120_000  # entries of the Jacobian at a time


class TrainingSets(NamedTuple):
    """In each set y is standardised, and the weights sum to 1."""

    inputs: Floats  # (sets, 1 + d, n), with the ones first
    targets: Floats  # (sets, n)
    shares: Floats  # (sets, n)
    penalties: Floats  # (sets,)
    follows_noise: bool  # each penalty is then multiplied by the mean squared residual, before every step
    activation: Activation


class Position(NamedTuple):
    parameters: Floats  # (sets, p)
    hidden: Floats  # (sets, units, n)
    residuals: Floats
    mse: Floats
    size: Floats  # the sum of the squared weights


def output_layers(hidden: Floats, targets: Floats, shares: Floats, penalties: Floats) -> Floats:
    """Ridge regression on the units: (sets, units + 1), with the intercept last."""
    means, roots = hidden @ shares[:, :, None], np.sqrt(shares)
    centred = hidden - means
    centred *= roots[:, None]
    grams = centred @ centred.mT
    ridges = np.maximum(penalties, LEAST_RIDGE)[:, None]
    weights = _by_cholesky(grams, ridges, (centred @ (targets * roots)[:, :, None])[:, :, 0])
    return np.concatenate((weights, -np.vecdot(means[:, :, 0], weights)[:, None]), axis=1)


class Trainer:
    def __init__(self, task: TrainingSets, first: Floats) -> None:
        self.task, self._shape, self._units = task, first.shape, first.shape[1]
        self._roots = np.sqrt(task.shares)
        self._penalised = np.ones(first.size + self._units + 1)
        self._penalised[: self._units] = self._penalised[-1] = 0
        self._first = np.tile(first.ravel(), (len(task.shares), 1))

    def first_layers(self, parameters: Floats) -> Floats:
        return parameters[:, : self._first.shape[1]].reshape(-1, *self._shape)

    def _outputs(self, parameters: Floats, hidden: Floats) -> Floats:
        return np.asarray((parameters[:, None, -1 - self._units : -1] @ hidden)[:, 0] + parameters[:, -1:])

    def _at(self, first: Floats, penalties: Floats, sets: Ints | slice) -> Position:
        """With these units, and the best output for them."""
        targets, shares = self.task.targets[sets], self.task.shares[sets]
        hidden = self.task.activation.apply(self.first_layers(first).mT @ self.task.inputs[sets])
        checkpoint()
        parameters = np.concatenate((first, output_layers(hidden, targets, shares, penalties)), axis=1)
        residuals = targets - self._outputs(parameters, hidden)
        mse = np.vecdot(residuals * shares, residuals)
        return Position(parameters, hidden, residuals, mse, (parameters * parameters) @ self._penalised)

    def penalties(self, mse: Floats | float) -> Floats:
        return self.task.penalties * (mse + LEAST_NOISE) if self.task.follows_noise else self.task.penalties

    def positions(self, steps: int) -> Iterator[Position]:
        """The start, and then where each step leads."""
        here = self._at(self._first, self.penalties(1.0), slice(None))
        damping = np.full(len(self._first), FIRST_DAMPING)
        yield here
        for _ in blocks(steps, 1):
            here = self._stepped(here, damping)
            yield here

    def _stepped(self, here: Position, damping: Floats) -> Position:
        """A set whose step does not help tries a shorter one. The damping is changed in place."""
        slopes = self.task.activation.slope(here.hidden) * here.parameters[:, -1 - self._units : -1, None]
        downhill = _pulled_back(self.task.inputs, here.hidden, slopes, here.residuals * self.task.shares)
        penalties = self.penalties(here.mse)
        prices, bar = penalties[:, None] * self._penalised, (here.mse + penalties * here.size) * (1 + 1e-10)
        downhill -= prices * here.parameters
        curvatures = self._curvatures(here.hidden, slopes) if downhill.shape[1] <= MOST_FACTORED else None
        sets, there = np.arange(len(damping)), None
        for easing in (1 / EASING, *[1] * (TRIES - 1)):  # what took a second try is not eased
            own = slice(None) if len(sets) == len(damping) else sets  # a slice copies nothing
            diagonals = prices[own] + damping[own, None]
            if curvatures is None:
                step = self._by_conjugate_gradients(here.hidden[own], slopes[own], own, diagonals, downhill[own])
            else:
                step = _by_cholesky(curvatures[sets], diagonals, downhill[sets])
            tried = self._at((here.parameters[own] + step)[:, : -1 - self._units], penalties[own], own)
            worse = ~(tried.mse + penalties[sets] * tried.size <= bar[sets])
            damping[sets] = np.clip(damping[sets] * np.where(worse, TIGHTENING, easing), LEAST_DAMPING, 1e9)
            there = tried if there is None else _with(there, sets, tried)
            if not len(sets := sets[worse]):
                return there
        assert there is not None
        return _with(there, sets, Position(*(part[sets] for part in here)))

    def _curvatures(self, hidden: Floats, slopes: Floats) -> Floats:
        """Jᵀ W J."""
        (sets, units, n), size = hidden.shape, len(self._penalised)
        curvatures = np.zeros((sets, size, size))
        for start in range(0, n, length := max(_BLOCK // (sets * size), 256)):
            checkpoint()
            rows = slice(start, start + length)
            roots = self._roots[:, None, rows]
            jacobian = np.empty((sets, size, roots.shape[2]))
            first = jacobian[:, : -1 - units].reshape(sets, -1, units, roots.shape[2])
            np.multiply((self.task.inputs[:, :, rows] * roots)[:, :, None], slopes[:, None, :, rows], out=first)
            np.multiply(hidden[:, :, rows], roots, out=jacobian[:, -1 - units : -1])
            jacobian[:, -1:] = roots
            curvatures += jacobian @ jacobian.mT
        return curvatures

    def _by_conjugate_gradients(
        self, hidden: Floats, slopes: Floats, sets: Ints | slice, diagonals: Floats, rest: Floats
    ) -> Floats:
        inputs, shares = self.task.inputs[sets], self.task.shares[sets]
        step, direction, size = np.zeros_like(rest), rest, np.vecdot(rest, rest)[:, None] + 1e-300
        for _ in range(ROUNDS):
            checkpoint()
            change = np.einsum("sun,sun->sn", self.first_layers(direction).mT @ inputs, slopes)
            change += self._outputs(direction, hidden)
            bent = _pulled_back(inputs, hidden, slopes, change * shares) + diagonals * direction
            length = size / (np.vecdot(direction, bent)[:, None] + 1e-300)
            step, rest, before = step + length * direction, rest - length * bent, size
            size = np.vecdot(rest, rest)[:, None] + 1e-300
            direction = rest + size / before * direction
        return step


def _pulled_back(inputs: Floats, hidden: Floats, slopes: Floats, errors: Floats) -> Floats:
    """Jᵀ times the errors, which is backpropagation."""
    checkpoint()  # a product with a small result holds the interpreter, however long its rows
    weighed = errors[:, None]
    first = (inputs * weighed) @ slopes.mT if inputs.shape[1] < slopes.shape[1] else inputs @ (slopes * weighed).mT
    second = (hidden @ errors[:, :, None])[:, :, 0]
    return np.concatenate((first.reshape(len(errors), -1), second, errors.sum(axis=1, keepdims=True)), axis=1)


def _by_cholesky(curvatures: Floats, diagonals: Floats, downhill: Floats) -> Floats:
    """The curvatures are overwritten. A matrix that rounding has spoiled gives no step."""
    curvatures.reshape(len(diagonals), -1)[:, :: downhill.shape[1] + 1] += diagonals
    steps = np.empty_like(downhill)
    for index, matrix in enumerate(curvatures):
        _, step, failed = lapack.dposv(matrix.T, downhill[index], lower=1, overwrite_a=1)
        steps[index] = 0 if failed else step
    return steps


def _with(position: Position, sets: Ints, theirs: Position) -> Position:
    for whole, part in zip(position, theirs, strict=True):
        whole[sets] = part
    return position
