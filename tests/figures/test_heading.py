from dataclasses import replace

import numpy as np
import pytest

from regviz.figures import heading
from regviz.models.basis import Polynomial, Sigmoid
from regviz.models.local import KernelRegression
from regviz.queries.query import Answers
from regviz.queries.results import Results
from regviz.scene.document import Origin
from regviz.scene.state import Staging
from regviz.validation.splits import KFold
from tests.figures.reading import (
    X,
    Y,
    about,
    fit_hidden,
    fold_errors,
    mse,
    numbers,
    polynomial,
    stage,
    state_of,
)


def test_the_heading_gives_the_model_and_both_errors():
    state = state_of(model=Polynomial(degree=2), cv=KFold(4, shuffle=False), origin=Origin("Cars", "Ezekiel"))
    picture, errors = stage(state), fold_errors(2, np.arange(12) // 3)
    train, held = picture.phrases
    assert (picture.title, picture.caption) == ("Polynomial, degree 2", "Cars · Ezekiel")
    assert (train.colour, held.colour) == ("train", "held") and held.words.startswith("4-fold MSE")
    assert train.words == f"Training MSE {mse(polynomial(degree=2)(X), Y):#.3g}"
    assert numbers(held.words) == [4, about(errors.mean(), 3), about(errors.std(ddof=1) / 2, 2)]


def test_by_hand_it_sets_your_squared_errors_against_the_least_possible():
    yours, best = stage(state_of(hand=(1.0, 0.5))).phrases
    assert yours == (f"Your SSE {sum((Y - 1 - 0.5 * X) ** 2):#.3g}", "guess")
    assert best == (f"Best possible {sum((Y - polynomial()(X)) ** 2):#.3g}", "train")


@pytest.mark.parametrize(("scores", "shown"), [("none", []), ("training", ["train"]), ("both", ["train", "held"])])
def test_a_lesson_shows_only_the_scores_that_it_has_come_to(scores, shown):
    state = replace(state_of(origin=Origin("Cars")), staging=Staging(scores=scores))
    assert [phrase.colour for phrase in stage(state).phrases] == shown
    assert stage(state).title != "Cars" and (stage(fit_hidden(state)).title == "Cars") == (scores == "none")


def test_a_score_that_does_not_exist_is_a_dash():
    empty, lone = stage(state_of([], [])), stage(state_of([1.0], [2.0]))
    assert [phrase.words[-1] for phrase in (*empty.phrases, *lone.phrases)] == ["–", "–", "0", "–"]
    assert not empty.caption


def test_the_caption_warns_of_more_weights_than_points():
    assert stage(state_of(X[:3], Y[:3], Polynomial(degree=5))).caption and not stage(state_of()).caption


def test_why_a_score_is_undefined_is_told_only_where_that_score_shows():
    state = state_of([*X[:11] / 10, 9], Y, KernelRegression(kernel="epanechnikov", width=2.0))  # 9 is out of reach
    assert stage(state).caption and not stage(replace(state, staging=Staging(scores="training"))).caption


def test_a_doubt_about_the_score_comes_before_other_notes():
    x, model = np.array([0, 0.3, 0.5, 0.9, 1.2, 1.5, 2, 10.0]), Sigmoid(centers=(1, 1, 9), width=0.1)
    state = state_of(x, np.sin(5 * x), model=model, cv=KFold(4))
    assert "not unique" in model.fit(x, np.sin(5 * x)).notes[0]
    shown = heading.heading(state, Results.of(heading.wants(state), Answers()))
    assert shown.note.startswith("Rounding affects the score") and shown.note in shown.scores[1].tip
