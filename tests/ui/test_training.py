"""A model's stages on the timeline, with the lasso's search as the example."""

import time
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtWidgets import QApplication

import regviz
from regviz.data.sample import Sample
from regviz.figures.marks import Curve, Segments
from regviz.figures.stage_errors import stage_chart, stage_errors
from regviz.lessons.lesson import Lesson, Step
from regviz.lessons.player import Key, LessonPlayer
from regviz.lessons.values import parse
from regviz.queries import sheets
from regviz.queries.query import Answers
from regviz.queries.results import Results
from regviz.queries.surfaces import predictor_for
from regviz.scene import edits, scenes
from regviz.scene.glide import glide
from regviz.scene.state import Staging, State
from regviz.scene.timeline import TRAINING, Timeline
from regviz.text import rounded
from regviz.validation.scores import validate
from regviz.validation.stages import stage_scores
from tests.figures.reading import about, numbers, panel
from tests.models.contract import models_whose, sample, uneven

X, Y = sample(30)
LASSO = regviz.Polynomial(5, penalty=0.3, l1_ratio=1)
STAGES = list(LASSO.resolved(X).stages(X, Y))


def scene_at(stage=None):
    scene = scenes.of_points(Sample.of(X, Y), LASSO, regviz.KFold(3))
    timeline = Timeline() if stage is None else Timeline(TRAINING, stage)
    return replace(scene, view=replace(scene.view, timeline=timeline).with_layer("residuals", True))


def held_out_at(stage, partition):
    errors = []
    for test in (partition.labels == fold for fold in range(partition.count)):
        fits = list(LASSO.resolved(X).stages(X[~test], Y[~test]))
        errors.append(np.mean((Y[test] - fits[min(stage, len(fits) - 1)].predict(X[test])) ** 2))
    return np.mean(errors)


@models_whose(lambda traits: traits.stage_name)
@pytest.mark.parametrize("scheme", [regviz.KFold(3), regviz.Forward(2), regviz.HoldOut(0.3)], ids=lambda s: s.name)
def test_the_errors_at_each_stage_are_those_of_the_model_stopped_there(model, scheme):
    points = replace(Sample.of(X, Y), weights=uneven(30))
    partition = scheme.deal(points)
    scores = stage_scores(model, points, partition)
    for place in (0, 1, len(scores.stages) - 1):
        stopped = model.at_stage(int(scores.stages[place]))
        assert scores.train[place] == pytest.approx(stopped.fit(X, Y, uneven(30)).train_mse)
        assert scores.held_out[place] == pytest.approx(validate(stopped, points, partition).mse)
    assert scores.held_out[-1] == pytest.approx(validate(model, points, partition).mse)


def test_the_canvas_and_its_numbers_are_those_of_the_stage(launch):
    app = launch(scene_at())
    app.push("training-start")
    for stage in range(3):
        (curve,), (residuals,) = app.marks("fit", Curve), app.marks("residuals", Segments)
        assert_allclose(curve.y, STAGES[stage].predict(curve.x))
        assert_allclose(residuals.y1, STAGES[stage].fitted)
        assert_allclose(predictor_for(app.store.state, None).predict(Answers(), X), STAGES[stage].fitted)
        train, held = (phrase.words for phrase in app.figure().phrases)
        assert rounded(STAGES[stage].train_mse) in train
        assert rounded(held_out_at(stage, app.document.partition)) in held
        assert app.text("training-status") == f"Step {stage} of {len(STAGES) - 1}"
        app.push("training-step")
    app.slide("training-stage", 1)
    assert app.store.view.timeline == Timeline() and not app.store.history.undo_label


def test_the_panels_about_the_fit_are_those_of_the_stage():
    state = State.of(scene_at(1))
    residuals = panel("diagnostics", state).charts[0].keyed()["points"]
    assert_allclose(residuals.y, STAGES[1].residuals)
    table = panel("coefficients", state, mode="table").table
    assert_allclose([table.exact(row, 1) for row in range(table.rows)], STAGES[1].coefficients, atol=1e-12)
    (equation,) = panel("design-matrix", state).charts[0].marks
    assert numbers(" ".join(equation.weights[1:])) == about(STAGES[1].expansion.weights, 3)


def test_predictions_and_exported_tables_are_those_of_the_stage():
    scene, ask = scene_at(1), Answers()
    assert_allclose(sheets.diagnostics(scene, ask).columns[2], STAGES[1].fitted)
    assert_allclose(sheets.coefficients(scene, ask).columns[1], STAGES[1].coefficients, atol=1e-12)
    at, predicted = sheets.new_rows(scene, ask).columns[:2]
    assert_allclose(predicted, STAGES[1].predict(at))
    assert numbers(panel("predict", State.of(scene)).table.cell(0, 1)) == about(predicted)


def test_playing_goes_through_the_stages_and_comes_to_rest(launch):
    app, last = launch(scene_at(len(STAGES) - 2)), len(STAGES) - 1
    seen, start = set(), time.monotonic()
    app.store.changed.connect(lambda: seen.add(app.store.view.training_stage))
    app.push("training-play")
    while app.store.pointer.playing_to is not None and time.monotonic() - start < 20:
        QApplication.processEvents()
        time.sleep(0.005)
    assert seen == {last - 1, last, None}


def test_the_clicker_steps_both_ways_and_other_work_ends_the_stages(launch):
    app = launch(scene_at(1))
    app.keys("PgDown", "PgUp", "PgUp")
    assert app.store.view.training_stage == 0
    app.run("workspace-inspect")
    assert app.store.view.training_stage is None
    app.run("workspace-fit")
    app.push("training-back")
    app.store.apply("No penalty", lambda document: edits.set_model(document, LASSO.unpenalised()))
    app.settle()
    assert app.store.view.training_stage is None and not app.find("training-play").isVisible()


def test_the_chart_is_drawn_as_far_as_the_playhead():
    state = replace(State.of(scene_at(2)), staging=Staging(in_lesson=True, controls=["bare"]))
    marks = stage_chart(state, Results.of([stage_errors(state)], Answers())).keyed()
    assert_allclose(marks["curve:train"].y, [fit.train_mse for fit in STAGES[:3]])
    assert_allclose(marks["curve:held"].y, [held_out_at(stage, state.document.partition) for stage in range(3)])
    assert not {"best", "whole held"} & marks.keys()
    free = stage_chart(State.of(scene_at(2)), Results.of([stage_errors(state)], Answers())).keyed()
    assert len(free["whole held"].y) >= len(STAGES) and free["best"].y == free["whole held"].y.min()


def test_a_lesson_plays_from_stage_to_stage_and_goes_back():
    first, second = (replace(s, view=replace(s.view, panels=("basis",))) for s in (scene_at(0), scene_at(3)))
    opened = LessonPlayer(Lesson("Search", (Step("A", "", first), Step("", "", second, continues=True)))).opened(0)
    turn = opened.player.pressed(Key.FORWARD, opened.state)
    way = glide(opened.state, turn.state)
    assert turn.glides and [way.state_at(stop).view.training_stage for stop in range(way.stops)] == [1, 2, 3]
    assert turn.player.pressed(Key.BACK, turn.state).state.view.training_stage == 0
    assert parse("train_mse").of(second, Answers()) == pytest.approx(STAGES[3].train_mse)
