import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QGraphicsView, QSlider

import regviz
from regviz.data.sample import Sample
from regviz.figures.marks import Curve, Dots
from regviz.scene import scenes
from tests.driver import RIGHT, SHIFT


def snapped_points(app, *points):
    app.push("snap-button")
    for point in points:
        app.click(point[0] + 0.1, point[1] - 0.1)


def test_one_neighbour_draws_exact_steps(launch):
    app = launch()
    snapped_points(app, (1, 1), (2, 2), (4, 4))
    app.choose("model-picker", "knn")
    app.slide("param-k", 0)
    assert app.points == [(1, 1), (2, 2), (4, 4)]
    (curve,) = app.marks("fit", Curve)
    jumps = np.flatnonzero(np.diff(curve.y))
    assert [(curve.x[i], curve.x[i + 1], curve.y[i], curve.y[i + 1]) for i in jumps] == [(1.5, 1.5, 1, 2), (3, 3, 2, 4)]
    assert (curve.x[0], curve.x[-1]) == (0, 10)
    picture = app.canvas.grab().toImage()
    assert picture.pixelColor(app.canvas.frame.pixel(3, 3.3).toPoint()) == app.window.theme.colour("accent")


def test_names_for_automation(launch):
    app = launch(scenes.welcome())
    assert "regviz" in app.window.windowTitle()
    assert app.find("canvas", QGraphicsView).isVisible()
    assert app.find("basis").isVisible() and app.find("fold-errors").isVisible()
    assert app.find("param-degree", QSlider).value() == 3
    assert app.text("point-count") == "n = 20"
    data = app.document.data
    assert f"{regviz.cross_validate(regviz.Polynomial(3), data.x, data.y).mse:#.3g}" in app.text("cv-mse")


def test_a_drag_is_live_is_one_undo_step_and_moves_nothing_else(launch):
    app = launch()
    snapped_points(app, (1, 1), (2, 3), (4, 4), (6, 5), (8, 9), (9, 8))
    before, view, score = app.document, app.store.view, app.text("cv-mse")
    app.drag((4, 4), (4, 6), (5, 9), release=False)
    assert app.points[2] == (5, 9)
    assert app.text("cv-mse") != score
    app.release(app.pixel((5, 9)))
    assert app.store.view == view
    assert app.document.partition is before.partition
    app.keys("Ctrl+Z")
    assert app.document is before
    assert app.text("cv-mse") == score
    app.keys("Ctrl+Shift+Z")
    assert app.points[2] == (5, 9)


def test_escape_cancels_a_drag(launch):
    app = launch()
    snapped_points(app, (2, 2))
    app.drag((2, 2), (5, 5), release=False)
    app.keys("Esc")
    app.move(app.pixel((7, 7)))
    app.release(app.pixel((7, 7)))
    assert app.points == [(2, 2)]
    assert app.store.history.undo_label == "Add point"


def test_undo_in_the_middle_of_a_drag_ends_it(launch):
    app = launch()
    snapped_points(app, (2, 2), (3, 8))
    app.drag((2, 2), (5, 5), release=False)
    app.keys("Ctrl+Z", "Ctrl+Z")
    app.move(app.pixel((7, 7)))
    app.release(app.pixel((7, 7)))
    assert app.points == [(2, 2)]


def test_clicking_a_point_selects_it_and_the_keys_nudge_and_remove_it(launch):
    app = launch()
    snapped_points(app, (2, 2), (5, 5))
    app.click(5, 5)
    app.keys("Right", "Up", "Up")
    assert app.points == [(2, 2), (6, 7)]
    app.keys("G", "Left", "Left", "Left")
    assert app.points[1] == (5.7, 7)
    app.keys("Delete")
    app.click(2, 2, button=RIGHT)
    assert app.points == []


def test_select_box_moves_points_together_and_adds_none(launch):
    app = launch()
    snapped_points(app, (1, 1), (2, 2), (8, 8), (9, 3))
    app.push("tool-select-button")
    app.click(5, 5)
    app.drag((0.5, 0.5), (3, 3))
    app.click(9, 3, modifier=SHIFT)
    app.drag((2, 2), (2, 5))
    assert app.points == [(1, 4), (2, 5), (8, 8), (9, 6)]


def test_spray_and_erase_are_one_step_each(launch):
    app = launch()
    app.keys("B")
    app.drag((1, 5), (5, 5), (9, 5))
    sprayed = app.document.data
    assert sprayed.n > 30 and abs(sprayed.y.mean() - 5) < 0.2
    assert np.ptp(app.document.partition.sizes) <= 1
    app.keys("E")
    app.drag((0, 5), (5, 5))
    assert 0 < app.document.data.n < 0.7 * sprayed.n
    app.keys("Ctrl+Z")
    assert app.document.data is sprayed
    app.keys("Ctrl+Z")
    assert app.points == []


def test_zoom_keeps_the_place_under_the_wheel_and_resamples_the_curve(launch):
    app = launch(scenes.welcome())
    pixel = app.pixel((2, 7))
    app.wheel(2, 7, 5)
    assert (app.pixel((2, 7)) - pixel).manhattanLength() <= 2
    (curve,) = app.marks("fit", Curve)
    assert (curve.x[0], curve.x[-1]) == app.store.view.x_range
    assert np.ptp(app.store.view.x_range) == pytest.approx(10.8 / 1.2**5)
    app.keys("M")
    app.drag((2, 7), (3, 7))
    assert app.pixel((2, 7)).x() > pixel.x() + 50
    assert app.store.history.undo_label is None


def test_the_keyboard_alone_can_add_a_point(launch):
    app = launch()
    app.keys("G", "Right", "Right", "Down", "Space")
    assert app.points == [(7, 4)]


def test_typed_coordinates_and_the_table(launch):
    app = launch()
    app.keys("Ctrl+T")
    entry = app.find("point-entry")
    assert entry.hasFocus()
    for typed in ("1.5, 2", "(3 4)", "5,5; 6", "1, banana"):
        app.type(entry, typed)
    assert app.points == [(1.5, 2), (3, 4), (5.5, 6)]
    assert "banana" in app.text("notice")
    cells = app.panel("points").table.model()
    cells.setData(cells.index(1, 1), "-1e3")
    cells.setData(cells.index(0, 0), "nan")
    assert app.points == [(1.5, 2), (3, -1000), (5.5, 6)]


def test_a_slider_drag_is_one_step_and_models_keep_their_settings(launch):
    app = launch(scenes.welcome())
    app.slide("param-degree", 0.2, 0.3, 0.5)
    assert app.document.model.degree == 15
    app.choose("model-picker", "ridge")
    app.type(box := app.find("param-penalty").parent().box, "1.523e-08")
    assert box.text() == "1.523e-08" and box.cursorPositionAt(QPoint(6, 8)) == 0  # its start is in view
    assert box.fontMetrics().horizontalAdvance(box.text()) < box.width() - 14
    app.type(box, "2.5")
    app.type(app.find("param-penalty").parent().box, "-1")
    assert app.document.model == regviz.Linear(penalty=2.5)
    assert "penalty must be" in app.text("notice")
    app.choose("model-picker", "polynomial")
    assert app.find("param-degree").value() == 15
    for _ in range(5):
        app.run("undo")
    assert app.document.model.degree == 3


def test_an_impossible_fit_gets_a_sentence_and_no_stale_curve(launch):
    app = launch(scenes.welcome())
    app.choose("model-picker", "fourier")
    app.store.apply("Too many", lambda d: regviz.scene.edits.set_parameter(d, "harmonics", 1500))
    app.settle()
    assert "3,000" in app.canvas.note
    assert app.marks("fit") == []
    assert app.text("cv-mse") == "5-fold MSE –"


def test_points_at_one_x_are_noted_as_not_unique(launch):
    app = launch()
    snapped_points(app, (3, 1), (3, 2), (3, 6))
    assert "not unique" in app.canvas.note
    assert np.allclose(app.marks("fit", Curve)[0].y, 3)


def test_a_huge_sample_is_drawn_whole(launch):
    rng = np.random.default_rng(0)
    x, y = np.append(rng.random(50_000), 2), np.append(rng.random(50_000), 2)
    app = launch(scenes.of_points(Sample.of(x, y), None, None))
    assert len(app.marks("points", Dots)[0].x) == 50_001
    picture, centre = app.canvas.grab().toImage(), app.canvas.frame.pixel(2, 2).toPoint()
    near = [picture.pixelColor(centre.x() + dx, centre.y() + dy) for dx in range(-3, 4) for dy in range(-3, 4)]
    assert min(colour.lightness() for colour in near) < 200  # the lone outlier still shows


def test_the_bracket_keys_walk_through_the_points(launch):
    app = launch(scenes.of_points(Sample.of([5, 1, 5, 3], [1, 2, 3, 4]), None, None))
    visited = []
    for key in "]]]]][":
        app.keys(key)
        visited += app.store.state.selected.tolist()
    assert visited == [1, 3, 0, 2, 1, 0]
