"""The lessons' claims, against answers worked out apart from the lessons."""

from pathlib import Path

import numpy as np
import pandas
import pytest
from sklearn.model_selection import KFold, TimeSeriesSplit
from statsmodels.formula.api import ols

import regviz
from regviz.cli import main
from regviz.lessons.catalog import built_in, catalog
from regviz.lessons.checks import answer_scene, rehearse
from regviz.lessons.values import parse
from regviz.queries.query import Answers

EXAMPLES = Path(__file__).parents[2] / "resources" / "examples"
SLUGS = """learning-problems coin gaussian least-squares ridge intercept descent polynomials radial-bases other-bases
rbf-in-2d one-neighbor more-data kernels many-dimensions test-set leave-one-out k-fold choose-a-model bias-variance
review review-choosing logs groups forecasting outliers quantiles own-basis growth-curves
smoothness priors trees boosting network double-descent"""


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
    (theta,) = values("coin", 4, "coin_estimate", answered=True)
    assert 70 / theta - 30 / (1 - theta) == pytest.approx(2 * 250 * (theta - 0.6))
    assert values("gaussian", 3, "sample_variance", "guessed_mean") == pytest.approx([2.5, 21 / 5])


@pytest.mark.parametrize(("slug", "step"), [("test-set", 4), ("leave-one-out", 4), ("k-fold", 4)])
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


def test_the_human_brain_is_seven_times_the_power_law():
    table = pandas.read_csv(EXAMPLES / "mammals.csv")
    body, brain = np.log(table["body (kg)"]), np.log(table["brain (g)"])
    residuals = brain - (line := np.poly1d(np.polyfit(body, brain, 1)))(body)
    assert values("logs", 3, "weight 1", "residual 32") == pytest.approx([line[1], residuals[31]])
    assert list(table.species[residuals.nlargest(3).index[:1]]) == ["Human"] and round(np.exp(residuals[31])) == 7
    assert "Rhesus monkey" in list(table.species[residuals.nlargest(3).index]) and round(16 ** line[1]) == 8


def test_the_penguins_slope_changes_sign_within_a_species():
    table = pandas.read_csv(EXAMPLES / "penguins.csv").rename(columns=lambda name: "_".join(name.split()[:2]))
    slopes = [ols("bill_depth ~ bill_length", part).fit().params.iloc[1] for _, part in table.groupby("species")]
    whole, shared = (ols(f"bill_depth ~ bill_length{more}", table).fit().params.iloc[-1] for more in ("", " + species"))
    assert values("groups", 2, "weight 1", *(f"group_slope {n}" for n in (1, 2, 3))) == pytest.approx([whole, *slopes])
    assert values("groups", 3, "weight 1") == pytest.approx([shared]) and whole < 0 < min(slopes)


@pytest.mark.parametrize(("step", "splitter", "winner"), [(1, None, 2), (4, TimeSeriesSplit(4), 1)])
def test_joining_the_dots_wins_only_on_shuffled_folds(step, splitter, winner):
    data = built_in("forecasting").steps[step - 1].scene.document.data
    x, y = (data.x[:, 0] - data.x.mean()) / 365, data.y
    errors = []
    for train, test in (splitter or KFold(5, shuffle=True, random_state=0)).split(x):
        guesses = [np.polyval(np.polyfit(x[train], y[train], degree), x[test]) for degree in (1, 2)]
        errors.append(np.mean((y[test] - [*guesses, np.interp(x[test], x[train], y[train])]) ** 2, axis=1))
    scores = values("forecasting", step, "cv_mse_of 1", "cv_mse_of 2", "cv_mse_of 3")
    assert np.argmin(scores) == winner and scores == pytest.approx(np.mean(errors, axis=0), rel=0.1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--lesson", "algebra"], "no lesson 'algebra'"),
        (["render", "lesson:algebra", "out.png"], "no lesson 'algebra'"),
        (["render", "lesson:coin", "out.png", "--step", "6"], "from 1 to 5"),
        (["render", "scene.regviz", "out.png", "--step", "2"], "A scene has none"),
    ],
)
def test_bad_lesson_arguments_are_named(arguments, words, capsys):
    assert main(arguments) == 2
    assert words in capsys.readouterr().err


def test_a_trend_and_a_season_forecast_better_than_a_polynomial():
    own, polynomial = values("own-basis", 4, "cv_mse_of 1", "cv_mse_of 2")
    assert 10 * own < polynomial


def test_the_walk_misses_the_tide_and_the_search_finds_it():
    assert values("growth-curves", 4, "parameter 4", answered=True)[0] > 20
    assert values("growth-curves", 6, "parameter 4") == pytest.approx([12.42], abs=0.1)


def test_a_deep_tree_overfits_and_a_forest_beats_every_depth():
    assert values("trees", 3, "jump 1", "jump 2", answered=True) == pytest.approx([16.5, 27.4])
    (shallow,), (deep,), (few,), (forest,) = (
        values("trees", step, "cv_mse", answered=answered) for step in (4, 7) for answered in (False, True)
    )
    assert forest < few < shallow < deep and values("trees", 4, "best depth") == [3]


def test_boostings_held_out_error_turns_and_a_lower_rate_turns_later():
    (early,), (late,) = (values("boosting", 6, "cv_mse", answered=answered) for answered in (False, True))
    (quick,), (slow,) = (values("boosting", 8, "best_stage", answered=answered) for answered in (False, True))
    assert late > 1.3 * early and slow > 2 * quick
    parts = regviz.Boosting(2, 2, 0.3).fit((data := built_in("boosting").steps[0].scene.document.data).x, data.y).parts
    first, second = np.ptp(parts.predict(0, 2, data.x), axis=1)
    assert second < first
