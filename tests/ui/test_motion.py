"""What moves and what does not. The clock is the test's own, so nothing here is timed."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from regviz.data.sample import Sample
from regviz.figures.marks import Curve, Dots, Segments
from regviz.models.catalog import CATALOG
from regviz.scene import scenes
from regviz.ui.state.motion import STEP_SECONDS
from tests.ui.playing import begin


@pytest.fixture
def app(launch):
    driver = launch(scenes.welcome())
    driver.watches_motion, driver.time = True, 0.0
    driver.window.motion.now = lambda: driver.time
    return driver


def wait(app, share):
    app.time += share * STEP_SECONDS
    app.window.motion.tick()


def height(marks, x=2.0):
    curve = [mark for mark in marks if isinstance(mark, Curve)][-1]
    return np.interp(x, curve.x, curve.y)


def test_a_new_model_morphs_while_its_scores_are_there_at_once(app):
    before = height(app.marks("fit"))
    app.choose("model-picker", "ols")
    after = height(app.marks("fit"))
    assert abs(after - before) > 0.3 and "2.71" in app.text("cv-mse")
    assert height(app.canvas.painted("fit")) == pytest.approx(before, abs=1e-3)
    wait(app, 0.5)
    assert height(app.canvas.painted("fit")) == pytest.approx((before + after) / 2, abs=1e-3)
    wait(app, 0.51)
    assert app.canvas.painted("fit") == app.marks("fit") and app.window.motion.at_rest


def test_a_second_step_sets_off_from_where_the_first_had_got_to(app):
    app.choose("model-picker", "ols")
    wait(app, 0.5)
    reached = height(app.canvas.painted("fit"))
    app.choose("model-picker", "knn")
    assert height(app.canvas.painted("fit")) == pytest.approx(reached, abs=1e-3)


def test_a_fold_lifts_its_points_out_and_the_fit_moves_off_the_old_one(app):
    whole = height(app.marks("fit"))
    app.keys(".")
    assert height(app.canvas.painted("shown-fold")) == pytest.approx(whole, abs=1e-6)
    wait(app, 0.3)
    passing, final = (list(marks) for marks in (app.canvas.painted("shown-fold"), app.marks("shown-fold")))
    rings, stems = (
        [next(m for m in marks if type(m) is kind and m.colour == "held") for marks in (passing, final)]
        for kind in (Dots, Segments)
    )
    assert rings[0].size < rings[1].size and (abs(stems[0].y1 - stems[0].y0) < abs(stems[1].y1 - stems[1].y0)).all()


@pytest.mark.parametrize("gesture", ["point", "slider", "wheel", "nudge", "hover"])
def test_the_users_own_hand_is_followed_at_once(gesture, app):
    x, y = app.points[3]
    app.choose("model-picker", "polynomial")
    if gesture == "point":
        app.drag((x, y), (x, y + 1), (x, y + 2), release=False)
    elif gesture == "slider":
        app.slide("param-degree", 0.1, 0.3)
    elif gesture == "wheel":
        app.wheel(5, 5, 2)
    elif gesture == "nudge":
        app.keys("]", "Shift+Up")
    else:
        app.keys("I")
        app.hover(3, 9)
    assert all(list(app.canvas.painted(name)) == app.marks(name) for name in app.canvas.hosts)
    assert app.canvas.painted_frame == app.canvas.frame
    if gesture == "point":
        app.release(app.pixel((x, y + 2)))


def test_a_drag_ends_a_move_that_is_under_way(app):
    app.choose("model-picker", "ols")
    app.press(pixel := app.pixel(app.points[0]))
    assert app.window.motion.at_rest
    app.release(pixel)


def test_motion_can_be_turned_off_for_good(app, launch):
    app.run("motion")
    app.choose("model-picker", "ols")
    assert app.window.motion.at_rest and app.canvas.painted("fit") == app.marks("fit")
    begin(app, "polynomials", "Overfitting")
    app.keys("PgDown")
    assert app.document.model.degree > 9 and app.window.clock.reel is None
    assert not launch().window.motion.enabled


def test_any_slider_plays_to_its_end_as_one_undo_step(launch, qtbot):
    app = launch(scenes.welcome())
    row, seen = app.find("cv-k").parent(), []
    assert not row.play.isVisible()
    app.move(row.mapTo(app.window, QPoint(5, 5)))
    app.store.changed.connect(lambda: seen.append(app.document.scheme.k))
    app.type(row.box, str(row.slider.maximum() - 3))
    start = app.document
    app.push(row.play)
    qtbot.waitUntil(lambda: app.window.clock.reel is None, timeout=30_000)
    assert list(dict.fromkeys(seen))[-4:] == list(range(row.slider.maximum() - 3, row.slider.maximum() + 1))
    app.run("undo")
    assert app.document is start


@pytest.mark.parametrize("how", ["space", "point", "model"])
def test_a_playing_slider_stops_for_the_user(how, launch):
    app = launch(scenes.welcome())
    app.find("param-degree").setFocus()
    app.keys("Space")
    assert app.window.clock.reel is not None and app.document.model.degree > 3
    {
        "space": lambda: app.keys("Space"),
        "point": lambda: app.click(5, 9),
        "model": lambda: app.choose("model-picker", "ols"),
    }[how]()
    assert app.window.clock.reel is None


def test_an_answer_is_a_sweep_and_the_next_key_does_not_wait_for_it(launch, qtbot):
    app, seen = launch(), []
    room = begin(app, "polynomials", "Overfitting")
    first, last = app.document.model.degree, room.step.solution.document.model.degree
    app.store.changed.connect(lambda: seen.append(app.document.model.degree))
    app.keys("PgDown")
    assert app.document.model.degree < last
    qtbot.waitUntil(lambda: app.window.clock.reel is None, timeout=30_000)
    assert list(dict.fromkeys(seen[1:])) == list(range(first + 1, last + 1))
    index = room.index
    app.keys("PgUp", "PgDown", "PgDown")
    assert room.index == index + 1
    app.keys("PgUp")
    assert app.document.model.degree == last


def dots(marks):
    return next(mark for mark in marks if isinstance(mark, Dots) and np.size(mark.x))


def pixels(app):
    image = app.canvas.grab().toImage()
    return np.array(image.constBits(), float)


def test_a_crowd_of_points_moves_too(app):
    x = np.linspace(0, 10, 1000)
    app.store.open("Open", scene := scenes.of_points(Sample.of(x, np.sin(x)), CATALOG["ols"].model, None))
    app.settle()
    wait(app, 2)
    raised = scenes.of_points(Sample.of(x, np.sin(x) + 0.2), CATALOG["ols"].model, None)
    app.store.open("Open", replace(raised, view=scene.view))
    app.settle()
    wait(app, 0.5)
    assert dots(app.canvas.painted("points")).y == pytest.approx(np.sin(x) + 0.1)


def test_a_map_comes_through_the_old_one_and_ends_as_if_it_had_cut(app):
    begin(app, "rbf-in-2d")
    wait(app, 9)
    before, items = pixels(app), len(app.canvas.scene().items())
    app.choose("model-picker", "ols")
    wait(app, 0.5)
    halfway = pixels(app)
    wait(app, 9)
    after = pixels(app)
    changed = np.abs(after - before) > 30
    assert np.median((halfway - before)[changed] / (after - before)[changed]) == pytest.approx(0.5, abs=0.05)
    assert len(app.canvas.scene().items()) == items
    app.run("motion")
    app.keys("Ctrl+Z", "Ctrl+Shift+Z")
    assert np.abs(pixels(app) - after).max() <= 8


def test_points_travel_to_their_places_on_a_log_scale(app):
    def heights():
        return app.canvas.frame.y.share(dots(app.canvas.painted("points")).y)

    begin(app, "logs")
    wait(app, 9)
    before = heights()
    app.keys("PgDown")
    assert heights() == pytest.approx(before)
    wait(app, 2)
    midway = heights()
    wait(app, 9)
    assert np.median(before) < 0.1 < np.median(midway) < 0.35 < np.median(heights())


def test_a_view_that_flies_in_from_far_away_does_not_draw_every_line_of_the_snapping_grid(app):
    def ruled():
        image, grid = app.canvas.grab().toImage(), app.window.appearance.theme.colour("grid")
        return np.mean([image.pixelColor(x, 100) == grid for x in range(image.width())])

    app.push("snap-button")
    app.store.set_view(app.store.view.zoomed(1e-3))
    app.settle()
    wait(app, 1.1)
    app.run("generate-step")
    wait(app, 0.5)
    assert 0 < ruled() < 0.1
    wait(app, 0.6)
    assert 0 < ruled() < 0.1
