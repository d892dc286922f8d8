"""The lessons' claims, against answers worked out apart from the lessons."""

import numpy as np
import pytest

import regviz
from regviz.cli import main
from regviz.lessons.catalog import built_in, catalog
from regviz.lessons.checks import answer_scene, rehearse
from regviz.lessons.values import parse
from regviz.queries.query import Answers

SLUGS = """learning-problems coin gaussian least-squares intercept ridge descent polynomials radial-bases other-bases
rbf-in-2d one-neighbor more-data kernels many-dimensions test-set leave-one-out k-fold choose-a-model bias-variance
review"""


def values(slug, step, *names, answered=False):
    step = built_in(slug).steps[step - 1]
    return [parse(name).of(answer_scene(step) if answered else step.scene, Answers()) for name in names]


def test_the_command_line_lists_the_syllabus_in_order(capsys):
    assert main(["lessons"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == SLUGS.split()


@pytest.mark.parametrize("slug", catalog())
def test_every_value_is_defined_and_every_solution_needed(slug):
    lesson = built_in(slug)
    rehearse(lesson, Answers())
    assert all(step.question.hint and step.question.explanation for step in lesson.steps if step.question)


def test_one_neighbour_jumps_halfway_and_changes_only_near_a_new_point():
    assert values("one-neighbor", 1, "jump 1", "jump 2") == [1.5, 3]
    assert values("one-neighbor", 2, "jump 3", "changed_from", "changed_to", answered=True) == [4.5, 4.5, 6]
    assert values("one-neighbor", 4, "jump 2", "jump 3", "changed_from", "changed_to", answered=True) == [2.5, 3.5] * 2


def test_the_three_bumps_have_their_weights():
    assert values("radial-bases", 1, "weight 1", "weight 2", "weight 3") == pytest.approx([-0.5, 5, 2], abs=1e-4)


def test_the_labs_agree_with_hand_calculations():
    assert values("coin", 1, "coin_likeliest") == [0.7]
    (theta,) = values("coin", 3, "coin_estimate")
    assert 70 / theta - 30 / (1 - theta) == pytest.approx(2 * 250 * (theta - 0.6))
    assert values("gaussian", 3, "sample_variance", "guessed_mean") == pytest.approx([2.5, 4.6])


@pytest.mark.parametrize(("slug", "step"), [("test-set", 3), ("leave-one-out", 4), ("k-fold", 3)])
def test_the_quadratic_wins_under_every_scheme(slug, step):
    document = built_in(slug).steps[step - 1].scene.document
    x, y, labels = document.data.x[:, 0], document.data.y, document.partition.labels
    models = (
        lambda x, y, at: np.polyval(np.polyfit(x, y, 1), at),
        lambda x, y, at: np.polyval(np.polyfit(x, y, 2), at),
        lambda x, y, at: np.interp(at, x, y),
    )
    folds = [labels == fold for fold in range(labels.max() + 1)]
    scores = [np.mean([np.mean((y[f] - model(x[~f], y[~f], x[f])) ** 2) for f in folds]) for model in models]
    assert values(slug, step, "cv_mse_of 1", "cv_mse_of 2", "cv_mse_of 3") == pytest.approx(scores)
    assert scores[1] < scores[2] < scores[0]


def test_the_choices_that_are_marked_right_are_right():
    assert values("choose-a-model", 1, "chosen") == [2]
    assert values("kernels", 3, "f 0")[0] > 2.5
    knn, line = values("many-dimensions", 2, "knn_error 20", "ols_error 20")
    assert line < knn
    scene = built_in("more-data").steps[0].scene
    truth, at, errors = scene.document.generator, np.linspace(0, 10, 500), {}
    for k, n in ((1, 50), (5, 10), (5, 50)):
        data = truth.with_value("n", n).sample()
        predictions = regviz.NearestNeighbors(k=k).fit(data.x, data.y).predict(at)
        errors[k, n] = np.mean((predictions - truth.truth(at[:, None])) ** 2)
    assert min(errors, key=errors.get) == (5, 50)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--lesson", "algebra"], "no lesson 'algebra'"),
        (["render", "lesson:algebra", "out.png"], "no lesson 'algebra'"),
        (["render", "lesson:coin", "out.png", "--step", "4"], "from 1 to 3"),
        (["render", "scene.regviz", "out.png", "--step", "2"], "A scene has none"),
    ],
)
def test_bad_lesson_arguments_are_named(arguments, words, capsys):
    assert main(arguments) == 2
    assert words in capsys.readouterr().err
