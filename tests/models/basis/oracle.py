"""Penalised polynomials by their definition, in mpmath, and a seeded fuzz of regviz against that.

`python -m tests.models.basis.oracle FIRST LAST` runs a range of seeds and prints those that fail.
"""

import sys
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import NamedTuple

import mpmath
import numpy as np

from regviz.data.sample import Sample
from regviz.models.basis import Polynomial
from regviz.validation.scores import validate
from regviz.validation.splits import KFold, LeaveOneOut

DIGITS = 600
SIX_DIGITS = 1e-6
exact = np.frompyfunc(lambda value: mpmath.mpf(float(value)), 1, 1)


def times(left, right):
    return np.array([mpmath.fdot(row, right) for row in left], object)


def solved(square, right):
    """By Cholesky's method."""
    count = len(right)
    lower, middle, answer = np.zeros((count, count), object), [], []
    for i in range(count):
        for j in range(i + 1):
            rest = square[i, j] - mpmath.fdot(lower[i, :j], lower[j, :j])
            lower[i, j] = mpmath.sqrt(rest) if i == j else rest / lower[j, j]
        middle.append((right[i] - mpmath.fdot(lower[i, :i], middle)) / lower[i, i])
    for i in reversed(range(count)):
        answer.insert(0, (middle[i] - mpmath.fdot(lower[i + 1 :, i], answer)) / lower[i, i])
    return np.array(answer, object)


def minimum(gram, products, pull, guess):
    """Of θᵀGθ − 2bᵀθ + 2·pull·‖θ‖₁. It ends only where the optimality conditions hold, whatever the guess."""
    if not pull:
        return solved(gram, products)
    theta, signs = exact(guess), np.sign(guess).astype(int)
    while True:
        used, best = np.flatnonzero(signs), exact(np.zeros(len(guess)))
        best[used] = solved(gram[np.ix_(used, used)], (products - signs * pull)[used])
        if len(wrong := np.flatnonzero(best * signs < 0)):
            rooms = theta[wrong] / (theta - best)[wrong]
            theta, signs[wrong[rooms.argmin()]] = theta + (best - theta) * rooms.min(), 0
            theta[signs == 0] = mpmath.mpf(0)
            continue
        theta, slopes = best, (products - times(gram, best)) * (signs == 0)
        if abs(slopes[entering := np.abs(slopes).argmax()]) <= pull:
            return theta
        signs[entering] = int(mpmath.sign(slopes[entering]))


class Exact:
    """The fit of a resolved polynomial. A trace of ridge picks the shortest of equally good weights."""

    @mpmath.workdps(DIGITS)
    def __init__(self, model, x, y, weights=None, guess=None):
        self.model, self.inputs = model, x.shape[1] - model.indicators
        inputs, totals = range(self.inputs), range(1, model.degree + 1)
        self.products = [each for total in totals for each in combinations_with_replacement(inputs, total)]
        scaling = model.scaling
        self.centre = exact(scaling.centre if scaling else np.zeros(self.inputs))
        self.spread = exact(scaling.spread if scaling else np.ones(self.inputs))
        table, w = np.vstack((self.design(x).T, exact(y))), exact(np.ones(len(y)) if weights is None else weights)
        means = times(table, w) / w.sum() * model.intercept
        table = (table - means[:, None]) * np.array([mpmath.sqrt(each) for each in w])
        gram = np.empty((len(table),) * 2, object)
        for i, row in enumerate(table):
            gram[i, : i + 1] = gram[: i + 1, i] = times(table[: i + 1], row)
        size, penalty = len(table) - 1, model.penalty_term
        gram[range(size), range(size)] += mpmath.mpf(penalty.ridge or "1e-280")
        guess = np.zeros(size) if guess is None else guess
        self.theta = minimum(gram[:-1, :-1], gram[-1, :-1], mpmath.mpf(penalty.pull), guess)
        self.intercept = means[-1] - mpmath.fdot(means[:-1], self.theta)

    def design(self, x):
        z, columns = (exact(x[:, : self.inputs]) - self.centre) / self.spread, {(): 1}
        for each in self.products:
            columns[each] = z[:, each[-1]] * columns[each[:-1]]
        return np.column_stack((*map(columns.get, self.products), exact(x[:, self.inputs :])))

    @mpmath.workdps(DIGITS)
    def predict(self, x):
        return (times(self.design(x), self.theta) + self.intercept).astype(float)

    @property
    @mpmath.workdps(DIGITS)
    def coefficients(self):
        """In the data's units: each product of z is multiplied out."""
        totals, expanded = {(): self.intercept}, {(): {(): 1}}
        for each, weight in zip(self.products, self.theta, strict=False):
            last, expanded[each] = each[-1], {}
            for term, value in expanded[each[:-1]].items():
                for key, factor in ((tuple(sorted((*term, last))), 1), (term, -self.centre[last])):
                    expanded[each][key] = expanded[each].get(key, 0) + value * factor / self.spread[last]
            for term, value in expanded[each].items():
                totals[term] = totals.get(term, 0) + weight * value
        found = [totals[()], *map(totals.get, self.products), *self.theta[len(self.products) :]]
        return np.array(found[1 - self.model.intercept :], float)


LAYOUTS = {
    "even": lambda rng, n: rng.uniform(0, 10, n),
    "about zero": lambda rng, n: rng.normal(0, 3, n),
    "small": lambda rng, n: rng.uniform(0, 0.1, n),
    "years": lambda rng, n: 1990.0 + rng.integers(0, 35, n),
    "tied": lambda rng, n: rng.integers(4, 26, n).astype(float),
    "heavy tail": lambda rng, n: rng.lognormal(0, 1.5, n),
    "outlier": lambda rng, n: np.append(rng.uniform(0, 3, n - 1), 10 ** rng.uniform(0.7, 3)),
    "two clusters": lambda rng, n: rng.choice([2.0, 8.0], n) + rng.normal(0, 10 ** rng.uniform(-3, -1), n),
    "three clusters": lambda rng, n: rng.choice([-1.0, 0.3, 5], n) + rng.normal(0, 10 ** rng.uniform(-3, -1), n),
}


class Case(NamedTuple):
    layout: str
    model: Polynomial
    x: np.ndarray
    y: np.ndarray
    weights: np.ndarray | None
    between: np.ndarray
    scheme: KFold | LeaveOneOut


def case(seed):
    rng = np.random.default_rng(seed)
    layout, n = rng.choice(list(LAYOUTS)), int(rng.choice([4, 9, 15, 25, 40, 80]))
    inputs, indicators = int(rng.choice([1, 1, 1, 1, 1, 2])), int(rng.choice([0, 0, 0, 1, 2]))
    x = np.column_stack([LAYOUTS[layout](rng, n) for _ in range(inputs)])
    low, high = x.min(axis=0), x.max(axis=0)
    y = 5 + 2 * np.sin(6 * (x - x.mean()) / np.ptp(x)).sum(axis=1) + rng.normal(0, 0.5, n)
    model = Polynomial(
        int(rng.integers(2, 31 if inputs == 1 else 8)),
        penalty=0 if rng.random() < 0.12 else float(f"{10 ** rng.uniform(-6, 4):.3g}"),
        l1_ratio=float(rng.choice([0, 0, 1, 1, 0.5, 0.99])),
        standardize=bool(rng.random() < 0.5),
        intercept=bool(rng.random() < 0.7),
    )
    between = np.linspace(low, high, 26)[1:-1]
    x, between = (
        np.column_stack((each, rng.integers(0, indicators + 1, (len(each), 1)) == np.arange(1, indicators + 1)))
        for each in (x, between)
    )
    weights = rng.lognormal(0, 1.5, n) if rng.random() < 0.3 else None
    scheme = LeaveOneOut() if rng.random() < 0.25 else KFold(int(rng.choice([2, 5, 10])), seed=seed)
    return Case(str(layout), model.with_indicators(indicators).resolved(x), x, y, weights, between, scheme)


def miss(found, wanted, floor=0.0):
    """The largest relative error. Values below the floor count as being that large."""
    with np.errstate(all="ignore"):
        errors = np.where(found == wanted, 0, np.abs(found - wanted) / np.maximum(np.abs(wanted), floor))
    return float(np.where(np.isnan(errors), np.inf, errors).max(initial=0))


def answers(seed):
    """The oracle's, with those of two folds: the first, and the one that holds out the last point."""
    _, model, x, y, weights, between, scheme = case(seed)
    partition, scores = scheme.split(len(y)), {}

    def fitted(rows):
        own = x[rows], y[rows], None if weights is None else weights[rows]
        return Exact(model, *own, model.solve(*own).expansion.weights)

    for fold in {0, int(partition.labels[-1])}:
        held = partition.held_out(fold)
        with np.errstate(over="ignore"):
            errors = (y[held] - fitted(partition.training(fold)).predict(x[held])) ** 2
        scores[fold] = np.average(errors, weights=None if weights is None else weights[held])
    whole = fitted(slice(None))
    return whole.predict(x), whole.predict(between), whole.theta.astype(float), whole.coefficients, scores


def misses(seed, wanted=None):
    """How far regviz is from the oracle, and the notes of its curve and score that speak of rounding."""
    _, model, x, y, weights, between, scheme = case(seed)
    fitted, curve, theta, coefficients, scores = wanted or answers(seed)
    fit = model.solve(x, y, weights)
    scored = validate(model, replace(Sample.of(x, y), weights=weights), scheme.split(len(y)))
    # A tiny weight can matter on a high power, but not on an indicator.
    floors = np.where(np.arange(len(coefficients))[::-1] < model.indicators, 1e-9, 1e-200)
    found = {
        "at the points": miss(fit.fitted, fitted, y.std()),
        "between them": miss(fit.evaluate(between), curve, y.std()),
        "weights": miss(fit.expansion.weights, theta, floors[model.intercept :]),
        "coefficients": miss(fit.coefficients, coefficients, floors),
        "folds": max(
            miss(np.nan_to_num(scored.fold_scores[fold], nan=np.inf), score, y.var() / 100)
            for fold, score in scores.items()
        ),
    }
    return found, [note for note in (*fit.notes, *scored.notes) if "ounding" in note]


if __name__ == "__main__":
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        found, notes = misses(seed)
        if notes or max(found.values()) > SIX_DIGITS:
            print(seed, case(seed).layout, case(seed).model, found, notes)
