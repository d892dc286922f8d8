"""Fitted networks: ridge regression on the units, wherever training has brought them."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from regviz.arrays import LARGEST_VALUE, Floats, Ints
from regviz.models.base import Fit
from regviz.models.basis.functions.base import subscript
from regviz.models.capabilities import Expansion
from regviz.models.grams import deviations
from regviz.models.network.training import Position, Trainer, TrainingSets, output_layers
from regviz.models.network.units import ACTIVATIONS, first_layer, prior_precision
from regviz.models.partition import Partition
from regviz.models.penalty import Penalty
from regviz.models.weights import Weights, total_weight, weighted
from regviz.work import blocks

if TYPE_CHECKING:
    from regviz.models.network.model import Network

_AT_ONCE = 60_000  # values of the units in all the folds together


class Layers(NamedTuple):
    first: Floats  # (1 + d, units), with the biases first
    output: Floats  # with the intercept last, in the units of y
    penalty: float  # the λ that gave it


class TrainingRun:
    """The training of a resolved network, on each of some sets of points."""

    def __init__(self, model: "Network", inputs: Floats, y: Floats, rows: Ints, weights: Floats) -> None:
        """`rows` and their `weights` are (sets, n). `inputs` are those of `_with_ones`."""
        self._model, totals, (heights, centre, spread) = model, weights.sum(axis=1), deviations(y)
        shares = weights / totals[:, None]
        # Measured from its own heaviest point, a set whose y are all the same has exactly no spread.
        anchors = heights[rows[np.arange(len(rows)), shares.argmax(axis=1)]]
        targets = heights[rows] - anchors[:, None]
        targets -= (means := np.vecdot(targets, shares))[:, None]
        sds = np.sqrt(np.vecdot(targets * shares, targets))
        targets /= np.where(sds > 0, sds, 1)[:, None]
        self._means, self._sds = centre + spread * (anchors + means), spread * sds
        width, inputs = len(inputs) - 1, np.array([inputs.take(own, axis=1) for own in rows])
        if model.penalty is None:  # λ = σ² / the prior variance, with σ² = SSE / n
            penalties = prior_precision(width) / np.count_nonzero(weights, axis=1)
        else:
            penalties = np.minimum(model.penalty / totals, 1e30)
        task = TrainingSets(inputs, targets, shares, penalties, model.penalty is None, ACTIVATIONS[model.activation])
        self.trainer = Trainer(task, first_layer(model.units, width, model.seed))

    def positions(self) -> Iterator[Position]:
        return self.trainer.positions(self._model.steps)

    def last(self) -> Position:
        return deque(self.positions(), maxlen=1)[0]

    def outputs(self, position: Position) -> Floats:
        """The best for the units there, in the units of y."""
        task = self.trainer.task
        penalties = self.trainer.penalties(position.mse) * self._model.shrinks_output
        layers: Floats = self._sds[:, None] * output_layers(position.hidden, task.targets, task.shares, penalties)
        layers[:, -1] += self._means
        return layers

    def fit(self, position: Position, x: Floats, y: Floats, weights: Weights) -> "NetworkFit":
        first = self.trainer.first_layers(position.parameters)[0]
        penalty = float(self.trainer.penalties(position.mse)[0]) * total_weight(weights, len(y))
        return NetworkFit(self._model, x, y, weights, Layers(first, self.outputs(position)[0], penalty))


def _with_ones(model: "Network", x: Floats) -> Floats:
    """(1 + d, n): a row of ones, and the scaled inputs."""
    inputs = np.ones((x.shape[1] + 1, len(x)))
    inputs[1:] = model.scaled(x).T
    return inputs


def run_on(model: "Network", x: Floats, y: Floats, weights: Weights) -> TrainingRun:
    return TrainingRun(model, _with_ones(model, x), y, np.arange(len(y))[None], weighted(np.ones((1, len(y))), weights))


def held_out(
    model: "Network", x: Floats, y: Floats, partition: Partition, weights: Weights, *, every_step: bool = False
) -> Floats:
    """(steps, n): after the last step alone, or at the start and after each."""
    predictions = np.full((model.steps + 1 if every_step else 1, len(y)), np.nan)
    inputs, activation = _with_ones(model, x), ACTIVATIONS[model.activation]
    for folds in blocks(partition.count, max(_AT_ONCE // (len(y) * model.units), 1)):
        left_out, sizes = (
            partition.labels == np.arange(folds.start, folds.stop)[:, None],
            partition.training_sizes[folds],
        )
        rows = left_out.argsort(axis=1, kind="stable")[:, : sizes.max()]
        own = (np.arange(rows.shape[1]) < sizes[:, None]).astype(float)
        run = TrainingRun(model, inputs, y, rows, own if weights is None else own * weights[rows])
        held, is_held = partition.padded(folds)
        at = inputs[:, held].swapaxes(0, 1)
        for found, position in zip(predictions, run.positions() if every_step else [run.last()], strict=True):
            layers, hidden = (
                run.outputs(position),
                activation.apply(run.trainer.first_layers(position.parameters).mT @ at),
            )
            found[held[is_held]] = ((layers[:, None, :-1] @ hidden)[:, 0] + layers[:, -1:])[is_held]
    return predictions


class NetworkFit(Fit):
    def __init__(self, model: "Network", x: Floats, y: Floats, weights: Weights, layers: Layers) -> None:
        super().__init__(model, x, y, weights)
        self._network, (self._first, self._output, self._penalty) = model, layers

    @property
    def chosen(self) -> Mapping[str, Any]:
        return {"penalty": min(self._penalty, LARGEST_VALUE)} if len(self.y) else {}

    @property
    def penalty_term(self) -> Penalty:
        return Penalty(self._penalty * self._network.shrinks_output, 0.0)

    @np.errstate(over="ignore", invalid="ignore")
    def _hidden(self, at: Floats) -> Floats:
        network = self._network
        return ACTIVATIONS[network.activation].apply(network.scaled(at) @ self._first[1:] + self._first[0])

    @np.errstate(over="ignore", invalid="ignore")
    def evaluate(self, at: Floats) -> Floats:
        heights = np.empty(len(at))
        for rows in blocks(len(at), 8192):
            heights[rows] = self._hidden(at[rows]) @ self._output[:-1] + self._output[-1]
        return np.where(np.isfinite(heights), heights, np.nan)

    @cached_property
    def expansion(self) -> Expansion:
        names = tuple(f"h{subscript(unit + 1)}" for unit in range(self._network.units))
        return Expansion(names, self._hidden, self._output[:-1], float(self._output[-1]), centres=self._centres)

    @property
    @np.errstate(all="ignore")
    def _centres(self) -> Floats | None:
        if self.x.shape[1] > 1 or (scaling := self._network.scaling) is None:
            return None
        return scaling.undo((-self._first[0] / self._first[1])[:, None])[:, 0]

    @property
    def coefficients(self) -> Floats:
        return np.roll(self._output, 1)

    def coefficient_names(self, input_names: Sequence[str]) -> tuple[str, ...]:
        return "Intercept", *self.expansion.names

    @property
    def least_squares(self) -> str:
        return "the network chose its units to suit these same points"
