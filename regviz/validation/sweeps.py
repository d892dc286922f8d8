"""Training and held-out error against one parameter."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import Floats, first_lowest
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.models import doubts, tuning
from regviz.models.base import Model
from regviz.models.partition import Partition
from regviz.models.score import MSE, Score, SweptScores
from regviz.models.traits import Capability
from regviz.params import Integer, Number, Scale
from regviz.text import number
from regviz.validation.levels import folds_with_unseen
from regviz.validation.ranges import MOST_VALUES
from regviz.validation.scores import (
    checked_job,
    fold_predictions,
    mean_and_error,
    model_for,
    score_for,
    shown_fit,
    validate,
    why_undefined,
    why_unscorable,
)
from regviz.validation.splits import Scheme
from regviz.validation.stages import swept_stages
from regviz.work import blocks, steps

_MOST_WEIGHTS = 300
_MOST_FOLD_SCORES = 2**21  # held at once, if that is enough for a few values
_FLAT = 0.02  # a score within this share of the best is as good
_RISEN = 0.25  # and one this far above it shows overfitting
_RUINED = 3  # times the simplest setting's score
_FEWEST_SHOWN = 9


@dataclass(frozen=True, eq=False)
class Sweep:
    name: str
    values: list[Any]
    train_score: Floats
    cv_score: Floats
    score_se: Floats
    flexibility: int  # +1 if larger values are more flexible, −1 if less, 0 if neither
    value_notes: tuple[tuple[str, ...], ...] = ()  # for each value, why its score is undefined or in doubt
    scorer: Score = MSE
    in_mse: "Callable[[list[Any]], Sweep] | None" = field(default=None, repr=False)  # if the score is another

    @property
    def notes(self) -> tuple[str, ...]:
        """Each note once, with the values that it is about unless that is all of them."""
        about: dict[str, list[Any]] = {}
        for value, notes in zip(self.values, self.value_notes, strict=False):
            for note in notes:
                about.setdefault(note, []).append(value)
        return tuple(
            note if len(own) == len(self.values) else f"At {self.name} = {listed(own)}: {note[0].lower()}{note[1:]}"
            for note, own in about.items()
        )

    @cached_property
    def _squared(self) -> "Sweep | None":
        return self.in_mse(self.values) if self.in_mse else None

    @property
    def train_mse(self) -> Floats:
        return (self._squared or self).train_score

    @property
    def cv_mse(self) -> Floats:
        return (self._squared or self).cv_score

    @property
    def cv_se(self) -> Floats:
        """Of the MSE."""
        return (self._squared or self).score_se

    @property
    def best_index(self) -> int | None:
        return first_lowest(self.cv_score)

    @property
    def best(self) -> Any:
        """The first value with the lowest defined score; NaN if none is defined."""
        return np.nan if self.best_index is None else self.values[self.best_index]

    @property
    def one_se_index(self) -> int | None:
        best = self.best_index
        if best is None or not self.flexibility or np.isnan(self.score_se[best]):
            return None
        close = np.flatnonzero(self.cv_score <= self.cv_score[best] + self.score_se[best])
        return int(min(close, key=lambda index: self.flexibility * np.mean(self.values[index])))

    @property
    def one_se(self) -> Any:
        """The simplest value whose score is within one standard error of the best."""
        return np.nan if self.one_se_index is None else self.values[self.one_se_index]

    @property
    def verdicts(self) -> dict[int | None, str]:
        """By the index of the value."""
        return {self.one_se_index: "simplest within one SE", self.best_index: "best"}

    def focused(self) -> Self:
        """The part that matters, of ascending values.

        It ends where overfitting has made the score far worse than the simplest setting's. If the score never rises
        again, it runs twice as far as the score takes to level out.
        """
        if (best := self.best_index) is None or not self.flexibility:
            return self
        simplest_first = np.arange(len(self.values))[:: self.flexibility]
        scores, lowest = self.cv_score[simplest_first], self.cv_score[best]
        count = max(2 * int(np.argmax(scores <= lowest * (1 + _FLAT))) + 1, _FEWEST_SHOWN)
        if not (scores[count:] <= lowest * (1 + _RISEN)).all():
            first = max(int(np.nanargmin(scores)), _FEWEST_SHOWN - 1)
            ruined = np.flatnonzero(scores[first:] > _RUINED * scores[0])
            count = first + int(ruined[0]) + 1 if len(ruined) else len(scores)
        kept = np.sort(simplest_first[:count])
        values = [self.values[index] for index in kept]
        train, held_out, errors = self.train_score[kept], self.cv_score[kept], self.score_se[kept]
        notes = tuple(self.value_notes[index] for index in kept) if self.value_notes else ()
        return replace(self, values=values, train_score=train, cv_score=held_out, score_se=errors, value_notes=notes)


def listed(values: list[Any]) -> str:
    words = [number(value) if isinstance(value, float) else str(value) for value in values]
    return ", ".join(words if len(words) <= 4 else [*words[:2], "…", words[-1]])


def sweep(
    model: Model,
    name: str,
    values: Iterable[Any] | None,
    x: ArrayLike,
    y: ArrayLike,
    cv: Scheme | None = None,
    sample_weight: ArrayLike | None = None,
    score: str | None = None,
) -> Sweep:
    """Fit and validate at each value of one parameter, always on the same folds. None picks values to suit."""
    return sweep_folds(model, name, values, *checked_job(model, x, y, cv, sample_weight), score_for(model, score))


def sweep_folds(
    model: Model, name: str, values: Iterable[Any] | None, sample: Sample, partition: Partition, score: Score = MSE
) -> Sweep:
    if values is None:
        usual = worthwhile_values(model, name, sample)
        return sweep_folds(model, name, usual, sample, partition, score).focused()
    model, param, legal = model_for(model, sample), model.param(name), []
    for value in values:
        legal.append(param.clean(name, value))
        if len(legal) > MOST_VALUES:
            raise InputError(f"A sweep takes at most {MOST_VALUES:,} values.")
    if not legal:
        raise InputError(f"There are no values of {name} to sweep.")
    train, scores, errors = np.empty((3, len(legal)))
    with doubts.gathering() as doubted:
        for part in blocks(len(legal), max(_MOST_FOLD_SCORES // max(partition.count, 1), 2)):
            train[part], scores[part], errors[part] = _scored(model, name, legal[part], sample, partition, score)

    def notes_at(value: Any, mean: float) -> tuple[str, ...]:
        own = tuple(dict.fromkeys(each.note for each in doubted if getattr(each.model, name, value) == value))
        if own or not math.isnan(mean):
            return own
        return (why_unscorable(partition) or why_undefined(model.with_value(name, value)),)

    flexibility = param.flexibility if isinstance(param, Number) else 0
    in_mse = None if score == MSE else partial(sweep_folds, model, name, sample=sample, partition=partition)
    notes = tuple(map(notes_at, legal, scores.tolist()))
    return Sweep(
        name, legal, score.without_rounding(train, sample.y), scores, errors, flexibility, notes, score, in_mse
    )


def tuned(model: Model, name: str, sample: Sample, partition: Partition, score: Score = MSE) -> Model | None:
    """At the worthwhile value with the lowest held-out score, of those that rounding leaves in no doubt."""
    with tuning.only_the_best():
        swept = sweep_folds(model, name, worthwhile_values(model, name, sample), sample, partition, score)
    doubted = [any(map(doubts.is_doubt, notes)) for notes in swept.value_notes]
    best = first_lowest(np.where(doubted, np.nan, swept.cv_score))
    return None if best is None else model.with_value(name, swept.values[best])


def _scored(
    model: Model, name: str, values: list[Any], sample: Sample, partition: Partition, score: Score
) -> tuple[Floats, Floats, Floats]:
    """The training scores, and the held-out ones with their standard errors."""
    one_by_one = partition.forward or partition.test_set is not None or folds_with_unseen(sample, partition)
    if name == model.stage_parameter:
        train, folds = swept_stages(model, name, values, sample, partition, score)
    elif why_unscorable(partition) or one_by_one:
        train, folds = _refitted([model.with_value(name, value) for value in values], sample, partition, score)
    else:
        train, folds = model.sweep_scores(name, values, sample.x, sample.y, partition, score, sample.weights)
    means, errors = np.empty((2, len(values)))
    for rows in blocks(len(values), 2**16 // max(partition.count, 1) + 1):
        means[rows], errors[rows] = mean_and_error(score.without_rounding(folds[rows], sample.y))
    return train, means, errors


def _refitted(models: list[Model], sample: Sample, partition: Partition, score: Score) -> SweptScores:
    """Under a hold-out the training score and the test score both come from the one fit."""
    train, folds = np.empty(len(models)), np.empty((len(models), partition.count))
    sample = replace(sample, tested=partition.test_set)
    test = None if sample.tested is None else sample.take(sample.tested)
    for index, model in enumerate(steps(models)):
        fit = shown_fit(model, sample)
        train[index] = fit.train_score(score)
        if test is None:
            folds[index] = validate(model, sample, partition, score).fold_scores
        else:
            folds[index] = score.mean(test.y - fold_predictions(fit, sample, partition, 0), test.weights)
    return train, folds


def sweep_pair(
    model: Model,
    across: tuple[str, list[Any]],
    up: tuple[str, list[Any]],
    sample: Sample,
    folds: Partition,
    score: Score = MSE,
) -> Floats:
    """Scores over two parameters, with a row for each value of `up`."""
    if across[0] != up[0] == model.strength_parameter:  # one factorisation serves every penalty
        return sweep_pair(model, up, across, sample, folds, score).T
    rows = (sweep_folds(model.with_value(up[0], value), *across, sample, folds, score) for value in steps(up[1]))
    return np.array([row.cv_score for row in rows])


def slider_scale(model: Model, data: Sample) -> Scale:
    """The height goes in octaves, so that dragging a point seldom changes a slider's range."""
    low, high = data.ranges[-1] if data.n else (0, 0)
    height = 2.0 ** (math.frexp(high - low)[1] - 2) if high - low > 1e-300 else 1.0
    weight = 1.0 if data.weights is None or not data.n else float(np.median(data.weights[:: data.n // 1000 + 1]))
    return replace(model.scale(data.x), height=height, root_weight=weight**0.5)


def candidates(model: Model, name: str, scale: Scale, most: int = 31) -> list[Any]:
    """Values that cover the parameter's slider: every whole number if there are few, else round steps."""
    param = model.param(name)
    if not isinstance(param, Number):
        raise InputError(f"{name} is not a number, so it has no range to sweep.")
    low, high = param.slider_range(model, scale)
    whole = isinstance(param, Integer)
    if whole and high - low < most:
        return list(range(int(low), int(high) + 1))
    if low > 0 and (param.log or whole):
        spaced = np.geomspace(low, high, most)
    else:
        spaced = np.linspace(low, high, most if whole else min(most, 21))
    rounded = (round(value) if whole else float(f"{value:.3g}") for value in spaced.tolist())
    return sorted(set(rounded))


def worthwhile_values(model: Model, name: str, data: Sample, most: int = 31) -> list[Any]:
    """The slider's values, short of those with about as many weights as points: they show nothing more."""
    model = model_for(model, data)
    if not (model.traits.offers(Capability.EXPANSION) and isinstance(model.param(name), Integer)):
        return candidates(model, name, slider_scale(model, data), most)
    values = candidates(model, name, slider_scale(model, data))
    room = min(max(2 * data.n // 3, 10), _MOST_WEIGHTS)
    sizes: list[int] = []
    with suppress(InputError):  # too large a basis
        for value in values:
            size = model.with_value(name, value).resolved(data.x).function_count(data.width)
            if len(sizes) >= 3 and size > max(room, sizes[-1]):
                break
            sizes.append(size)
    return values[: len(sizes) or 1 : -(-len(sizes) // most) or 1]
