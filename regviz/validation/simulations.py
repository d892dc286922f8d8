"""What would happen on other samples: true error, bias and variance, the spread of scores, learning curves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regviz.arrays import Floats
from regviz.data.generators import Generator
from regviz.data.sample import Sample
from regviz.models.base import Fit, Model
from regviz.models.partition import Partition
from regviz.models.score import MSE, Score
from regviz.models.weights import Weights, of_rows, weighted
from regviz.validation.scores import defined, shown_fit, validate
from regviz.validation.splits import HoldOut, KFold, LeaveOneOut, Scheme
from regviz.work import blocks, steps

Redraw = Callable[[int], tuple[Floats, Floats, Weights]]  # the sample with a given number
_MOST_VALUES_AT_ONCE = 5_000_000
_DRAWS = 100


class TrueError:
    """The expected error of a fit on a new point. Squared, it is mean (f̂ − f)² + the noise's variance."""

    def __init__(self, generator: Generator, score: Score = MSE) -> None:
        self._at, self._score = generator.test_inputs(), score
        self._truth = generator.truth(self._at)
        self._variance = float(generator.noise_variance(self._at).mean())
        if score != MSE:  # it has no such formula, so it is averaged over one fixed draw of the noise and its opposite
            outputs = generator.draw_outputs(np.tile(self._at, (_DRAWS, 1)), np.random.default_rng(8))
            self._noise = (outputs.reshape(_DRAWS, -1) - self._truth) * np.array([1, -1])[:, None, None]

    @np.errstate(over="ignore")
    def of(self, fit: Fit) -> float:
        misses = self._truth - fit.evaluate(self._at)
        if self._score == MSE:
            return float(defined(misses**2).mean()) + self._variance
        return float(defined(self._score.errors(misses + self._noise)).mean())


def new_noise(generator: Generator, x: Floats, weights: Weights = None) -> Redraw:
    return lambda number: (x, generator.draw_outputs(x, np.random.default_rng([generator.seed, 3, number])), weights)


def mirrored(redraw: Redraw, generator: Generator) -> Redraw:
    """Samples in pairs with opposite noise.

    The noise then averages to exactly zero. Otherwise variance / repeats would be left in the mean fit, and a
    flexible model would seem to be biased.
    """

    def draw(number: int) -> tuple[Floats, Floats, Weights]:
        x, y, weights = redraw(number // 2)
        return x, 2 * generator.truth(x) - y if number % 2 else y, weights

    return draw


def new_samples(generator: Generator, n: int) -> Redraw:
    def redraw(number: int) -> tuple[Floats, Floats, Weights]:
        rng = np.random.default_rng([generator.seed, 4, number])
        x = generator.draw_inputs(n, rng)
        return x, generator.draw_outputs(x, rng), None

    return redraw


def bootstrap(x: Floats, y: Floats, weights: Weights = None, *, counted: bool = False) -> Redraw:
    """`counted` gives a repeated row once, with more weight: a fit that measures the noise takes copies for none."""

    def redraw(number: int) -> tuple[Floats, Floats, Weights]:
        rows = np.random.default_rng([5, number]).integers(len(y), size=len(y))
        if counted:
            rows, counts = np.unique(rows, return_counts=True)
            return x[rows], y[rows], weighted(counts.astype(float), of_rows(weights, rows))
        return x[rows], y[rows], of_rows(weights, rows)

    return redraw


def subset(sample: Sample, size: int, number: int = 0) -> Sample:
    """A random subset. Those with one number are nested: a larger one holds the smaller."""
    return sample.take(np.sort(np.random.default_rng([6, number]).permutation(sample.n)[:size]))


def refits(models: Sequence[Model], redraw: Redraw, repeats: int, at: Floats) -> Floats:
    """Predictions (models, repeats, len(at)). Every model sees the same samples."""
    predictions = np.empty((len(models), repeats, len(at)))
    if len(models) > 1 and (stages := _as_stages(models)):
        for number in steps(range(repeats)):
            x, y, own_weights = redraw(number)
            whole = models[stages.index(max(stages))].resolved(x)
            predictions[:, number] = whole.predict_at_stages(stages, x, y, at, own_weights)
        return predictions
    x = redraw(0)[0]
    sharing_x = max(1, _MOST_VALUES_AT_ONCE // len(x)) if redraw(repeats - 1)[0] is x else 1
    for numbers in blocks(repeats, sharing_x):
        inputs, outputs, weights = zip(*map(redraw, range(repeats)[numbers]), strict=True)
        x, stacked = inputs[0], np.array(outputs)
        for index in steps(range(len(models))):
            predictions[index, numbers] = models[index].resolved(x).predict_each(x, stacked, at, weights[0])
    return predictions


def _as_stages(models: Sequence[Model]) -> list[int]:
    """If they are all stages of one search, which."""
    name = models[0].stage_parameter
    if name is None or any(model.stage_parameter != name for model in models):
        return []
    stages = [getattr(model, name) for model in models]
    return stages if all(models[0].with_value(name, k) == m for k, m in zip(stages, models, strict=True)) else []


@dataclass(frozen=True, eq=False)
class Decomposition:
    """Averages over the grid, one per model. Without a true function only the variance is known."""

    variance: Floats
    bias2: Floats | None
    noise: float | None

    @property
    def total(self) -> Floats | None:
        return None if self.bias2 is None or self.noise is None else self.bias2 + self.variance + self.noise


def decompose(predictions: Floats, at: Floats, generator: Generator | None) -> Decomposition:
    """E(y − f̂)² = (E f̂ − f)² + Var f̂ + σ², with the 1/repeats variance that makes the sum exact."""
    with np.errstate(all="ignore"):
        variance = defined(predictions.var(axis=1).mean(axis=1))
        if generator is None:
            return Decomposition(variance, None, None)
        bias2 = defined(((predictions.mean(axis=1) - generator.truth(at)) ** 2).mean(axis=1))
    return Decomposition(variance, bias2, float(generator.noise_variance(at).mean()))


COMPARED_SCHEMES: tuple[Scheme, ...] = (HoldOut(0.3), KFold(3), KFold(10), LeaveOneOut())


def scores_over_splits(model: Model, sample: Sample, repeats: int, score: Score = MSE) -> Floats:
    """Scores (COMPARED_SCHEMES, repeats) of one sample, dealt anew each time."""
    model = model.resolved(sample.x)
    scores = np.empty((len(COMPARED_SCHEMES), repeats))
    for row, scheme in enumerate(steps(COMPARED_SCHEMES)):
        deals = range(repeats if scheme.shuffles else 1)
        scores[row] = [
            validate(model, sample, scheme.reseeded(seed).deal(sample), score).score for seed in steps(deals)
        ]
    return scores


def scores_over_samples(
    model: Model, generator: Generator, n: int, repeats: int, score: Score = MSE
) -> tuple[Floats, Floats]:
    """Scores (COMPARED_SCHEMES, repeats) of new samples, and the true error of the fit to each."""
    scores, errors = np.empty((len(COMPARED_SCHEMES), repeats)), np.empty(repeats)
    redraw, true_error = new_samples(generator, n), TrueError(generator, score)
    for number in steps(range(repeats)):
        sample = Sample.of(*redraw(number)[:2])
        fit = shown_fit(model, sample)
        errors[number] = true_error.of(fit)
        for row, scheme in enumerate(steps(COMPARED_SCHEMES)):
            scores[row, number] = validate(fit.model, sample, scheme.reseeded(number).split(n), score).score
    return scores, errors


@dataclass(frozen=True, eq=False)
class LearningCurve:
    sizes: Floats
    training: Floats
    held_out: Floats
    true: Floats | None


def learning_curve(
    model: Model, sample: Sample, scheme: Scheme, partition: Partition, generator: Generator | None, score: Score = MSE
) -> LearningCurve:
    """Median errors over random subsets of each size. The last size is the whole sample in its own folds."""
    n = sample.n
    sizes = sorted({round(size) for size in np.geomspace(min(4, n), n, 12).tolist()})
    true_error = generator and TrueError(generator, score)
    medians = np.empty((len(sizes), 3))
    for index, size in enumerate(steps(sizes)):
        errors = []
        for number in steps(range(1 if size == n else 15 if size <= 2000 else 3)):
            part = subset(sample, size, number)
            folds = partition if size == n else scheme.reseeded(number).deal(part)
            fit = shown_fit(model, replace(part, tested=folds.test_set))
            error = validate(model if folds.forward else fit.model, part, folds, score).score
            errors.append((fit.train_score(score), error, true_error.of(fit) if true_error else np.nan))
        medians[index] = np.median(errors, axis=0)
    train, held_out, true = defined(medians).T
    return LearningCurve(np.array(sizes, float), train, held_out, true if generator else None)
