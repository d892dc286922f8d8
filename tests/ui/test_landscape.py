"""The loss landscape and the optimisers, by mouse and key."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint

import regviz
from regviz.data.sample import Sample
from regviz.figures.marks import Curve, Dots
from regviz.figures.pictures import figure_of
from regviz.figures.solids import Space
from regviz.optimise.settings import METHODS, Optimiser
from regviz.queries.query import Answers
from regviz.scene import scenes
from regviz.scene.state import State
from regviz.ui.headless import render
from tests.driver import with_options

X, Y = [1, 2, 3], [2, 3, 5]


def scene_of(x=X, y=Y, model=None, options=None, **fields):
    data = Sample.of(x, y)
    scene = scenes.of_points(data, model or regviz.Linear(), None)
    view = with_options(replace(scene.view, panels=("landscape", "descent")), options or {})
    return scenes.Scene(replace(scene.document, **fields), view)


def panels(app):
    return (app.window.workspace.cards[name].panel for name in ("landscape", "descent"))


def line_of(app, layer):
    curve = app.marks(layer, Curve)[0]
    return np.polyfit(curve.x, curve.y, 1)[::-1]


def test_the_landscapes_point_and_the_canvas_line_move_each_other(launch):
    app = launch(scene_of())
    plot = next(panels(app)).plot
    frame = plot.figure
    app.drag((0, 0.5), (1, 0.5), (2, 1), plot=plot)
    assert line_of(app, "hand") == pytest.approx([2, 1], abs=0.06)
    assert plot.figure == frame

    before = app.document.hand
    app.drag((2, before[0] + 2 * before[1]), (2, 3))
    point = [mark for mark in plot.marks("marks") if isinstance(mark, Dots)][-1]
    assert (point.x[0], point.y[0]) == pytest.approx((1, before[1]), abs=0.08)
    app.keys("Ctrl+Z")
    assert app.document.hand == before
    app.keys("Ctrl+Z")
    assert app.document.hand is None


def test_the_landscapes_axes_wait_for_a_dragged_point(launch):
    app = launch(scene_of())
    plot = next(panels(app)).plot
    frame = plot.figure
    app.drag((3, 5), (3, 4), (3, 2.5), release=False)
    assert plot.figure == frame
    app.release(app.pixel((3, 2.5)))
    assert plot.figure != frame


def test_the_surface_turns_without_editing_and_shows_the_likelihood(launch):
    app = launch(scene_of())
    landscape, _ = panels(app)
    app.push(landscape.views.buttons["surface"])
    app.push(landscape.measure.buttons["likelihood"])
    middle = landscape.plot.mapTo(app.window, landscape.plot.rect().center())
    app.drag_pixels([middle, middle + QPoint(50, 10)])
    (space,) = landscape.plot.marks()
    assert isinstance(space, Space) and space.z.label == "Log-likelihood"
    assert (space.camera.turn, space.camera.tilt) == (320, 29)
    assert app.store.history.undo_label is None


def test_one_step_on_screen_matches_the_hand_calculation(launch):
    app = launch(scene_of(optimiser=Optimiser(step_size=0.03)))
    _, descent = panels(app)
    app.push("descent-step")
    # From zero, w = 0.03 · (2/3) · (Σy, Σxy) = 0.02 · (10, 23).
    assert line_of(app, "descent") == pytest.approx([0.2, 0.46])
    assert descent.note.text() == "θ = (0, 0) − 0.03 × (−6.667, −15.33) = (0.2, 0.46)."
    assert list(descent.plot.marks())[-1].text == f"α = 0.03  ·  J = {1.34**2 + 1.88**2 + 3.42**2:.1f}"
    app.push("descent-reset")
    assert line_of(app, "descent") == pytest.approx([0, 0])


@pytest.mark.parametrize("method", METHODS)
def test_each_optimiser_ends_on_the_fit(launch, method):
    app = launch(scene_of())
    app.choose(list(panels(app))[1].method, method)
    app.push("descent-end")
    assert line_of(app, "descent") == pytest.approx([1 / 3, 1.5], abs=0.02)


def test_over_two_inputs_the_optimisers_contours_end_on_the_fits(launch):
    scene = scenes.with_shape(scenes.blank(), "plane")
    app = launch(replace(scene, view=replace(scene.view, panels=("landscape", "descent"))))
    app.push("descent-end")
    data, line = app.document.data, app.marks("descent")[0].lines[0]
    b, *theta = np.linalg.lstsq(np.column_stack((np.ones(data.n), data.x)), data.y)[0]
    assert b + theta[0] * line.x + theta[1] * line.y == pytest.approx(line.level, abs=1e-4)


def test_playing_moves_on_and_stops_at_the_end(launch, qtbot):
    app = launch(scene_of(optimiser=Optimiser("newton")))
    _, descent = panels(app)
    app.push("descent-play")
    qtbot.waitUntil(lambda: "exactly a quadratic" in descent.note.text())
    assert not app.find("descent-step").isEnabled()


def test_too_large_a_step_is_explained_and_undone(launch):
    app = launch(scene_of(options={"descent.step": 5}))
    _, descent = panels(app)
    app.slide("descent-step_size", 0.7, 0.9)
    limit = 3 / np.linalg.eigvalsh([[3, 6], [6, 14]])[-1]
    assert descent.note.text().startswith("Diverging") and f"below {limit:.3g}" in descent.note.text()
    app.keys("Ctrl+Z")
    assert app.document.optimiser.step_size is None and descent.note.text().startswith("θ = ")


def test_constant_random_steps_are_said_to_hover(launch):
    app = launch(scene_of(optimiser=Optimiser("stochastic"), options={"descent.step": 10_000}))
    _, descent = panels(app)
    assert descent.note.text().startswith("Settling")
    app.push("descent-decay")
    assert descent.note.text().startswith("Hovering")


def test_the_lasso_has_a_landscape_but_no_descent(launch):
    app = launch(scene_of(model=regviz.Linear(penalty=1, l1_ratio=1)))
    landscape, descent = panels(app)
    assert list(landscape.plot.marks("backdrop")) and "corner" in descent.plot.figure.message
    assert not app.marks("descent")


HARD = [
    ([], []),
    ([1], [2]),
    ([0], [0]),
    ([1, 2], [1, 3]),
    ([0.1] * 3, [1, 2, 6]),
    ([1, 2, 4], [0.1] * 3),
    ([1700000000, 1700000060, 1700000120], [1, 3, 6]),
    ([1e-90, 2e-90, 4e-90], [1e-95, 3e-95, 2e-95]),
    ([1e99, 2e99, 4e99], [1e99, -3e99, 2e99]),
    ([1e-90, 2e-90, 4e-90], [1e90, 3e90, 2e90]),
    ([1e90, 2e90, 4e90], [1, 3, 2]),
]
MODELS = [
    regviz.Linear(),
    regviz.Linear(penalty=2, intercept=False),
    regviz.Polynomial(degree=4, penalty=1, l1_ratio=1),
    regviz.Spline(),
    regviz.NearestNeighbors(),
]


@pytest.mark.parametrize("model", MODELS)
def test_hard_inputs_get_a_picture_or_a_sentence(launch, model):
    app = launch(scene_of())
    for x, y in HARD:
        for view, measure, method in (("contours", "loss", "gradient"), ("surface", "likelihood", "mini-batch")):
            options = {"landscape.view": view, "landscape.measure": measure, "descent.step": 3}
            app.store.open("Open", scene_of(x, y, model, options, optimiser=Optimiser(method)))
            app.settle()
            for panel in panels(app):
                panel.grab()
                assert bool(list(panel.plot.marks())) != bool(panel.plot.figure.message), (x, y, view)
                assert panel.plot.figure.message != "" or len(x)


@pytest.mark.parametrize(("panel", "words"), [("landscape", "Condition number"), ("descent", "Least possible")])
@pytest.mark.qt_log_ignore(".*propagateSizeHints.*")  # the offscreen platform says so of any hidden window
def test_the_panels_export(qapp, tmp_path, panel, words):
    render(figure_of(State.of(scene_of(options={"descent.step": 4})), Answers(), panel), tmp_path / "figure.svg")
    assert words in (tmp_path / "figure.svg").read_text()
