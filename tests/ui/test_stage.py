"""The lecturer's tools: the blank screen, the pen, veils, call-outs, and controls that keep out of sight."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from regviz.data.sample import Sample
from regviz.figures.marks import Curve, Remark
from regviz.models.basis import Polynomial
from regviz.scene import scenes
from regviz.scene.files import load_scene, save_scene
from tests.driver import RIGHT
from tests.ui.playing import begin, project, rest


@pytest.fixture
def app(launch):
    driver = launch(scenes.welcome())
    project(driver, (1280, 720))
    return driver


def colours(app, widget):
    """Those that are on screen where a widget is."""
    image = app.window.grab(QRect(widget.mapTo(app.window, QPoint()), widget.size())).toImage()
    return set(np.unique(np.frombuffer(image.constBits(), np.uint32)).tolist())


@pytest.mark.parametrize("key", ["B", "."])
def test_b_and_the_full_stop_blank_a_stage_and_keep_their_other_uses_on_the_desk(key, app):
    state = app.store.state
    app.keys(key)
    assert colours(app, app.window) == {0xFF000000} and app.store.state is state
    app.keys("PgDown")
    assert len(colours(app, app.window)) > 1 and app.store.view.fold is None and app.canvas.hasFocus()
    app.keys(key, key, "F5", key)
    assert (app.store.pointer.tool, app.store.view.fold) == (("spray", None) if key == "B" else ("point", 0))


def test_a_click_on_the_blank_screen_only_ends_it(app):
    app.keys("B")
    app.click(5, 9)
    assert len(app.points) == 20 and not app.window.projector.blank.isVisible()


def test_controls_show_only_after_the_pointer_moves_and_the_picture_stays_put(app, qtbot):
    wings, controls = app.window.projector.wings, (app.window.bars.toolbar, app.find("param-degree"))
    frame = app.canvas.frame
    app.keys("PgDown", "PgUp")
    assert [len(colours(app, control)) for control in controls] == [1, 1]
    app.hover(4, 4), app.hover(5, 5)
    assert all(len(colours(app, control)) > 1 for control in controls) and app.canvas.frame == frame
    qtbot.waitUntil(lambda: wings.asleep, timeout=30_000)
    app.choose("model-picker", "knn")
    assert len(colours(app, app.find("param-k"))) == 1 and not app.find("halo").isVisible()
    app.keys("F5")
    assert len(colours(app, app.find("param-k"))) > 1


def test_the_pen_draws_over_the_stage_and_changes_nothing_under_it(app):
    ink, pen = QColor(app.window.theme.hex("wrong")).rgb(), app.window.projector.pen
    app.keys("Ctrl+P")
    app.drag((1, 1), (3, 1), (5, 1))
    app.drag((1, 9), (3, 9))
    assert ink in colours(app, app.canvas) and len(pen.strokes) == 2 and len(app.points) == 20
    app.click(2, 1, button=RIGHT)
    assert len(pen.strokes) == 1
    app.keys("Ctrl+Z")
    assert ink not in colours(app, app.canvas)
    app.drag((1, 1), (3, 1))
    app.keys("Esc")
    app.click(5, 9)
    assert app.window.projector.active and len(app.points) == 21 and ink in colours(app, app.canvas)
    app.keys("Shift+E")
    assert ink not in colours(app, app.canvas)


def test_ink_stays_with_its_step(app):
    begin(app, "one-neighbor", 2)
    app.keys("Ctrl+P")
    app.drag((1, 1), (3, 1))
    counts = [(app.keys(key), len(app.window.projector.pen.strokes))[1] for key in ("PgDown", "PgDown", "PgUp")]
    assert counts == [1, 0, 1]


def hide(app, title):
    menu = app.window.bars.actions["veil"].menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == title).trigger()
    app.settle()


def test_hidden_things_come_back_a_click_at_a_time_and_go_again(app, tmp_path):
    app.keys("T", "R")
    for title in ("True function", "The fit", "The held-out score"):
        hide(app, title)

    def shown():
        return [
            bool(app.marks("truth")),
            bool(app.marks("fit") or app.marks("residuals")),
            "?" not in app.text("cv-mse"),
        ]

    save_scene(app.store.scene, tmp_path / "veiled.regviz")
    assert load_scene(tmp_path / "veiled.regviz").view.veils == app.store.view.veils
    assert "0.32" not in app.find("cv-mse").toolTip() and not app.figure().charts[0].figure.legend
    seen = [shown(), *((app.keys(key), shown())[1] for key in ["PgDown"] * 3 + ["PgUp"] * 3)]
    assert list(map(sum, seen)) == [0, 1, 2, 3, 2, 1, 0] and seen[1:3] == [[True, False, False], [True, True, False]]
    QTest.mouseClick(app.find("cv-mse"), Qt.MouseButton.LeftButton)
    app.settle()
    assert shown() == [False, False, True]


def test_a_curve_of_a_panel_or_all_of_it_can_be_hidden(app):
    plot = app.panel("complexity").plot
    hide(app, "Complexity: CV ± SE")
    hide(app, "Which is best")
    assert {mark.colour for mark in plot.marks() if isinstance(mark, Curve)} == {"train", "truth"}
    assert "best" not in plot.chart.keyed() and not app.find("tune").isVisible()
    hide(app, "Complexity: all of it")
    assert not plot.chart.marks and plot.figure.x.label == "Degree"


def test_page_up_undoes_a_reveal_and_the_end_of_the_folds_outside_a_lesson(app):
    app.keys("U")
    app.drag((1, 5), (9, 5))
    seen = [(app.store.state.mode, app.store.view)]
    for _ in range(7):
        app.keys("PgDown")
        seen.append((app.store.state.mode, app.store.view))
    for earlier in reversed(seen[:-1]):
        app.keys("PgUp")
        assert (app.store.state.mode, app.store.view) == earlier
    assert app.document.sketch.has_width


def call_out(app, x, y, words):
    app.keys("C")
    app.click(x, y)
    app.type(app.find("call-out"), words)


def remarks(app):
    return {mark.text: (mark.x, mark.y) for mark in app.canvas.wording.remarks}


def test_a_call_out_stays_with_its_point_and_with_its_curve(app, tmp_path):
    x, y = max(app.points, key=lambda point: point[1])
    curve = app.marks("fit")[0]
    call_out(app, x, y, "<b>Highest</b>")
    call_out(app, 10.3, np.interp(10.3, curve.x, curve.y), "Turns up")
    app.keys("S")
    app.drag((x, y), (x, y - 3), (x + 1, y - 4))
    app.choose("model-picker", "ols")
    line = np.polynomial.Polynomial.fit(*zip(*app.points, strict=True), 1)
    at, height = remarks(app)["Turns up"]
    assert remarks(app)["<b>Highest</b>"] == pytest.approx((x + 1, y - 4), abs=0.05) and height == pytest.approx(
        line(at)
    )
    assert {mark.text for mark in app.figure().charts[0].marks if isinstance(mark, Remark)} == set(remarks(app))
    save_scene(app.store.scene, tmp_path / "said.regviz")
    before = remarks(app)
    app.store.open("Open", load_scene(tmp_path / "said.regviz"))
    app.settle()
    assert remarks(app) == before
    hide(app, "The fit")
    assert list(remarks(app)) == ["<b>Highest</b>"]


def test_a_call_out_is_edited_removed_and_undone(app):
    from regviz.ui.paint.labels import bubble_of

    def bubble():
        return app.canvas.frame.place(
            bubble_of(app.canvas.wording.remarks[0], app.canvas.frame, app.window.theme).center()
        )

    call_out(app, *app.points[4], "First")
    call_out(app, *bubble(), "Second")
    assert list(remarks(app)) == ["Second"]
    app.click(*bubble())
    app.keys("X", "Esc")
    assert list(remarks(app)) == ["Second"] and app.window.projector.active
    app.click(*bubble(), button=RIGHT)
    assert not remarks(app)
    app.keys("Ctrl+Z")
    assert list(remarks(app)) == ["Second"]


def test_with_one_screen_the_notes_are_never_shown(app):
    assert not begin(app, "coin").notes.isVisible()


_TWO_SCREENS = """
from regviz.ui.app import application
from tests.driver import Driver
from tests.ui.playing import begin
application()
app = Driver()
room = begin(app, "coin")
app.keys("F5")
notes, seen = room.notes, []
assert notes.isVisible() and notes.screen() is not app.window.screen() and app.window.isActiveWindow()
assert notes.words.text().replace("\\xa0", " ") == room.step.notes != ""
assert room.step.notes not in room.card.words.text()
assert notes.coming.text() == "Next click: the answer" and "0.7" in notes.answer.text()
app.keys("PgDown")
assert notes.coming.text().startswith("Next click: the step")
app.keys("F5")
assert not notes.isVisible()
app.close()
"""


def test_with_two_screens_the_notes_go_to_the_other(tmp_path, monkeypatch):
    screens = [{"name": f"{left}", "x": left, "y": 0, "width": 1280, "height": 720} for left in (0, 1280)]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "HOME", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen:configfile=screens.json")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    done = subprocess.run(
        [sys.executable, "-c", _TWO_SCREENS], capture_output=True, text=True, cwd=tmp_path, timeout=120
    )
    assert done.returncode == 0, done.stderr


def asked_for_a_number(app):
    box = begin(app, "coin").card.task.form.box
    box.setFocus()
    return box, app.window.projector.blank


@pytest.mark.parametrize("key", ["B", "."])
def test_a_clicker_blanks_from_inside_an_answer_box(key, app):
    box, blank = asked_for_a_number(app)
    app.keys(key)
    assert blank.isVisible()
    app.keys(key)
    assert not blank.isVisible() and box.hasFocus() and not box.text()


@pytest.mark.parametrize("number", ["0.7", ".75", "12.5"])
def test_a_decimal_point_is_still_typed(number, app):
    box, blank = asked_for_a_number(app)
    app.window.projector.number_boxes.now = lambda: 0.0
    app.keys(*number)
    assert box.text() == number and not blank.isVisible()


def test_an_empty_answer_box_and_the_titles_arrows_wait_with_the_controls(app):
    box = begin(app, "groups", 3).card.task.form.box
    assert len(colours(app, box)) == 1 and not app.canvas.figure.x.opens
    app.keys("F6", "2")
    assert len(colours(app, box)) > 1 and app.canvas.figure.x.opens


def test_a_step_that_uses_no_folds_has_no_controls_for_them(launch):
    app = launch()
    begin(app, "least-squares")
    assert not app.find("cv-k").isVisible()
    begin(app, "choose-a-model", 2)
    assert app.find("cv-k").isVisible()


@pytest.mark.parametrize("crowded", [1.0, 9.0])
def test_the_canvass_sentence_covers_no_point(crowded, launch):
    x = np.linspace(0.5, 9.5, 12)
    scene = scenes.of_points(Sample.of(x, np.full(12, crowded)), Polynomial(degree=15), None)
    app = launch(replace(scene, view=scene.view.with_window((0, 10), (0.6, 9.4))))
    rest(app)
    notice = app.find("canvas-notice")
    assert notice.isVisible() and app.canvas.rect().contains(notice.geometry())
    assert not any(notice.geometry().contains(app.canvas.frame.pixel(*point).toPoint()) for point in app.points)
