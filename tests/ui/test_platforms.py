"""The window keeps to what each system sends and expects."""

import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTranslator
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QFileOpenEvent,
    QNativeGestureEvent,
    QPointingDevice,
)
from PySide6.QtWidgets import QApplication, QWidget

from regviz.cli import main
from regviz.figures.figure import Picture
from regviz.scene import scenes
from regviz.ui import headless
from regviz.ui.app import FileOpener
from tests.driver import LEFT, SHIFT
from tests.ui.playing import begin

COPY, MOVE = Qt.DropAction.CopyAction, Qt.DropAction.MoveAction
ON_SCREEN = (780, 720)  # Qt finds the widget under a pinch only within the screen


def drag_in(app, offered, onto):
    """A table dragged with Shift held, which proposes a move. Gives what the source is told at each stage."""
    content, place, told = QMimeData(), onto.mapTo(app.window, QPointF(5, 5)), []
    content.setText("x,y\n1,2\n3,4\n")
    for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
        event = kind(place, offered, content, LEFT, SHIFT)
        assert event.proposedAction() == MOVE
        QApplication.sendEvent(app.window.windowHandle(), event)
        told.append(event.dropAction() if event.isAccepted() else None)
        if told[-1] is None:
            break
    app.settle()
    return told


@pytest.mark.parametrize("onto", [lambda app: app.canvas, lambda app: app.find("param-penalty").parent().box])
def test_a_drop_is_a_copy_or_nothing(launch, onto):
    app = launch()
    assert drag_in(app, MOVE, onto(app)) == [None] and app.points == []
    assert drag_in(app, COPY | MOVE, onto(app)) == [COPY] * 3 and app.points == [(1, 2), (3, 4)]


def test_macos_open_events_for_the_arguments_are_ignored_but_a_later_one_opens(launch, home, monkeypatch):
    script, table = home / "regviz", home / "table.csv"
    script.write_text("x,y\n7,7\n8,8\n")
    table.write_text("x,y\n1,2\n3,4\n")
    monkeypatch.chdir(home)
    monkeypatch.setattr(sys, "orig_argv", ["python", str(script), "table.csv"])
    app, receiver = launch(), QApplication.instance()
    receiver.installEventFilter(FileOpener(app.window))
    for path, points in ((script, []), (table, []), (table, [(1, 2), (3, 4)])):
        QApplication.sendEvent(receiver, QFileOpenEvent(str(path)))
        app.settle()
        assert app.points == points


class MacKeys(QTranslator):
    """Elsewhere than on macOS, Qt's native names for keys are translations."""

    def translate(self, context, words, *_):
        return {"Ctrl": "⌘", "Alt": "⌥"}.get(words) if context == "QShortcut" else None


def test_tips_name_keys_as_the_platform_does(launch, qapp, request):
    qapp.installTranslator(keys := MacKeys())
    request.addfinalizer(lambda: qapp.removeTranslator(keys))
    app = launch()
    begin(app, "coin")
    tips = " ".join(part.toolTip() for part in (*app.window.findChildren(QWidget), *app.window.bars.actions.values()))
    assert "Ctrl" not in tips and "Alt+" not in tips
    assert "⌥" in app.find("lesson-next").toolTip() and "⌘" in app.find("lesson-check").toolTip()


def pinch(app, plot, pixel, amount, kind=Qt.NativeGestureType.ZoomNativeGesture):
    inside, on_screen = plot.viewport().mapTo(app.window, pixel), plot.viewport().mapToGlobal(pixel)
    device = QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(
        app.window.windowHandle(), QNativeGestureEvent(kind, device, 2, inside, inside, on_screen, amount, QPointF())
    )
    app.settle()


def span(app):
    low, high = app.store.view.x_range
    return high - low


def test_a_pinch_zooms_the_canvas_about_the_fingers(launch):
    app = launch(scenes.welcome(), ON_SCREEN)
    before, pixel = span(app), app.canvas.frame.pixel(2, 7)
    pinch(app, app.canvas, pixel, 0.25)
    pinch(app, app.canvas, pixel, 30, Qt.NativeGestureType.RotateNativeGesture)
    assert span(app) == pytest.approx(before / 1.25)
    assert app.canvas.frame.place(pixel) == pytest.approx((2, 7), abs=0.05)
    pinch(app, app.canvas, pixel, -0.2)
    assert span(app) == pytest.approx(before)


def test_a_pinch_zooms_the_landscape_and_the_3d_view(launch):
    app = launch(scenes.welcome(), ON_SCREEN)
    pinch(app, app.panel("landscape").plot, QPointF(80, 60), 0.5)
    assert app.store.view.options["landscape.zoom"] == 1.5
    app.run("example-cherry-trees")
    app.store.set_view(app.store.view.with_option("inputs.view", "3d"))
    app.settle()
    before = span(app)
    pinch(app, app.find("solid"), QPointF(80, 60), 0.5)
    assert span(app) == pytest.approx(before / 1.5)


@pytest.mark.parametrize(("system", "platform"), [("win32", "windows"), ("linux", "offscreen")])
def test_figures_are_drawn_on_a_platform_that_has_the_systems_fonts(monkeypatch, system, platform):
    asked = []
    monkeypatch.setattr(headless, "save_picture", lambda *_: None)
    monkeypatch.setattr(headless, "application", lambda *arguments: asked.extend(arguments))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        headless.render(Picture(), Path("figure.png"))
    assert asked == ["-platform", platform]


def test_a_control_character_in_a_name_leaves_the_svg_valid(qapp, home):
    (table := home / "table.csv").write_text("a\x01b\x1b,c\uffffé\n1,2\n2,3\n3,5\n", encoding="utf-8")
    assert main(["fit", str(table), "--plot", str(home / "figure.svg")]) == 0
    words = "".join(ElementTree.parse(home / "figure.svg").getroot().itertext())
    assert "a b" in words and "c é" in words
