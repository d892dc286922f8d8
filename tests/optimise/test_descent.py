import math

import numpy as np
import pytest
from sklearn.linear_model import Ridge

import regviz
from regviz.errors import InputError
from regviz.optimise.descent import descend, largest_step
from regviz.optimise.objective import Objective
from regviz.optimise.settings import METHODS, Optimiser

RANDOM = np.random.default_rng(3)
X = RANDOM.uniform(0, 10, 30)
Y = 2 + 0.5 * X + np.sin(X) + RANDOM.normal(0, 0.3, 30)


def objective(model=None, x=X, y=Y):
    return Objective.of((model or regviz.Linear()).fit(x, y))


def test_one_gradient_step_by_hand():
    # From (1, 1) the errors are 0, 0, −1; so g = (2/3)·(−1, −3) + (2·3/3)·(0, 1).
    small = objective(regviz.Linear(penalty=3), [1, 2, 3], [2, 3, 5])
    run = descend(small, Optimiser(step_size=0.1), np.array([1.0, 1.0]), 1)
    assert run.weights[1] == pytest.approx([1 + 0.2 / 3, 1])
    assert run.losses[0] == pytest.approx(1 + 3)


@pytest.mark.parametrize("method", ["gradient", "stochastic", "mini-batch"])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("degree", [2, 6])
def test_every_step_follows_the_formula(method, intercept, degree):
    problem = objective(regviz.Polynomial(degree=degree, penalty=4, intercept=intercept))
    z = (X - X.mean() * intercept) / X.std()
    phi = np.column_stack([z**power for power in range(1 - intercept, degree + 1)])
    run, w = descend(problem, Optimiser(method), steps=40), np.zeros(degree + intercept)
    for t in range(40):
        points = np.arange(30) if run.batches is None else run.batches[t]
        theta = w * (np.arange(len(w)) >= intercept)
        gradient = 2 / len(points) * (phi[points] @ w - Y[points]) @ phi[points] + 2 * 4 / 30 * theta
        w = w - run.step_size / (1 + t / run.halving) * gradient
        assert run.weights[t + 1] == pytest.approx(w)
    assert run.losses[40] == pytest.approx(((phi @ w - Y) ** 2).sum() + 4 * (w[-degree:] ** 2).sum())


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "model",
    [regviz.Linear(), regviz.Linear(penalty=30), regviz.Polynomial(degree=3), regviz.RadialBasis(count=6, penalty=1)],
)
def test_the_default_step_reaches_the_closed_form(method, model):
    problem = objective(model)
    ridge = Ridge(model.penalty, solver="svd").fit(problem.expansion.design(X[:, None]), Y)
    run = descend(problem, Optimiser(method))
    assert run.weights[-1] == pytest.approx(
        [ridge.intercept_, *ridge.coef_], abs=0.05 if run.optimiser.random else 1e-5
    )
    assert run.optimiser.random or run.outcome == "converged"


@pytest.mark.parametrize("method", ["gradient", "stochastic", "mini-batch"])
@pytest.mark.parametrize("x", [X * 1e6, X * 1e-6, X + 2000, X * 0, np.append(X[1:], 1e4)])
def test_the_default_step_never_diverges(method, x):
    run = descend(objective(x=x), Optimiser(method), steps=600)
    assert run.outcome != "diverged" and run.losses[-1] < run.losses[0]


def test_a_short_step_is_exact_though_the_minimum_is_far_away():
    x, y = 1.7e9 + 60 * np.arange(5.0), np.arange(1.0, 10, 2)
    run = descend(objective(x=x, y=y), Optimiser(), steps=1)
    assert run.weights[1] == pytest.approx(run.step_size * 2 / 5 * np.array([y.sum(), x @ y]), rel=1e-6, abs=0)


def test_the_limit_parts_convergence_from_divergence():
    problem, phi = objective(), np.column_stack((np.ones(30), X))
    limit = 30 / np.linalg.eigvalsh(phi.T @ phi)[-1]
    assert largest_step(problem) == pytest.approx(limit)
    assert descend(problem, Optimiser(step_size=0.99 * limit)).outcome == "converged"
    assert descend(problem, Optimiser(step_size=1.01 * limit)).outcome == "diverged"


@pytest.mark.parametrize("method", ["gradient", "stochastic"])
@pytest.mark.parametrize("size", [1.0, 1e100])
def test_a_diverging_run_ends_on_finite_numbers(method, size):
    run = descend(objective(), Optimiser(method, size))
    assert run.outcome == "diverged" and np.isfinite(run.losses).all() and np.isfinite(run.weights).all()


def test_constant_steps_hover_where_shrinking_ones_settle():
    problem = objective()
    least = problem.loss(problem.best)
    constant, shrinking = (descend(problem, Optimiser("stochastic", decay=d)).losses - least for d in (False, True))
    assert constant[-2000:].mean() == pytest.approx(constant[3000:5000].mean(), rel=0.3)
    assert shrinking[-2000:].mean() < constant[-2000:].mean() / 10


@pytest.mark.parametrize("method", ["gradient", "stochastic", "mini-batch"])
def test_a_longer_run_begins_with_the_shorter_one(method):
    short, long = (descend(objective(), Optimiser(method), steps=steps) for steps in (100, 400))
    assert long.weights[:101] == pytest.approx(short.weights)


def test_newton_in_a_flat_valley_goes_straight_down():
    problem, phi, start = objective(x=[2, 2, 2], y=[1, 2, 6]), np.array([[1, 2.0]] * 3), np.array([5.0, 1.0])
    assert math.isinf(problem.curvature.condition)
    expected = start - np.linalg.pinv(phi.T @ phi) @ phi.T @ (phi @ start - [1, 2, 6])
    assert descend(problem, Optimiser("newton"), start).weights[1] == pytest.approx(expected)


def test_the_lasso_and_models_without_weights_decline():
    with pytest.raises(InputError, match="corner"):
        descend(objective(regviz.Linear(penalty=1, l1_ratio=0.5)), Optimiser())
    with pytest.raises(InputError, match="no weights"):
        objective(regviz.NearestNeighbors())
