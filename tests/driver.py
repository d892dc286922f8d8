"""Drives the real window with mouse and key events, routed as the window system would route them."""

import time

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox, QWidget

from regviz.figures.pictures import figure_of
from regviz.queries.query import Answers
from regviz.scene import scenes
from regviz.ui.window import Window

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


class Driver:
    """Places are (x, y) in the data's units, on the canvas unless another plot is given."""

    patience = float("inf")  # seconds
    watches_motion = False  # otherwise every picture is taken straight to its end

    def __init__(self, scene=None, size=(1280, 720)):
        self.window = Window(scene or scenes.blank())
        self.store, self.canvas = self.window.store, self.window.stage.canvas
        self.window.motion.drifts = False  # so that one state has one picture
        self.window.resize(*size)
        self.window.show()
        self.window.activateWindow()
        QTest.qWaitForWindowActive(self.window, 2000)
        self.settle()

    @property
    def document(self):
        return self.store.document

    @property
    def points(self):
        data = self.document.data
        return [(*row, y) for row, y in zip(data.x.tolist(), data.y.tolist(), strict=True)]

    def close(self):
        self.window.session.guards_closing = False
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self):
        """Run the event loop until everything on screen is current, or an impatient user would move on."""
        start = time.monotonic()
        while True:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if not self.watches_motion:
                self.window.motion.finish()
            if self.window.engine.idle or time.monotonic() - start > self.patience:
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
                return
            assert time.monotonic() - start < 120, "the window never came to rest"
            time.sleep(0.0005)

    def find(self, name, kind=QWidget):
        found = self.window.findChild(kind, name)
        assert found is not None, f"there is no {name}"
        return found

    def text(self, name):
        return self.find(name, QLabel).text()

    def panel(self, name):
        self.run(f"panel-{name}")
        return self.window.workspace.cards[name].panel

    def pixel(self, place, plot=None):
        plot = plot or self.canvas
        return plot.viewport().mapTo(self.window, plot.frame.pixel(*place).toPoint())

    def press(self, pixel, button=LEFT, modifier=PLAIN):
        QTest.mouseMove(self.window.windowHandle(), pixel)
        QTest.mousePress(self.window.windowHandle(), button, modifier, pixel)

    def move(self, pixel):
        QTest.mouseMove(self.window.windowHandle(), pixel)

    def release(self, pixel, button=LEFT, modifier=PLAIN):
        QTest.mouseRelease(self.window.windowHandle(), button, modifier, pixel)
        self.settle()

    def tap(self, pixel, button=LEFT, modifier=PLAIN):
        self.press(pixel, button, modifier)
        self.release(pixel, button, modifier)

    def click(self, x, y, plot=None, button=LEFT, modifier=PLAIN):
        self.tap(self.pixel((x, y), plot), button, modifier)

    def hover(self, x, y, plot=None):
        self.move(self.pixel((x, y), plot))
        self.settle()

    def drag(self, *places, plot=None, release=True):
        self.drag_pixels([self.pixel(place, plot) for place in places], release)

    def drag_pixels(self, pixels, release=True):
        self.press(pixels[0])
        for pixel in pixels[1:]:
            self.move(pixel)
            self.settle()
        if release:
            self.release(pixels[-1])

    def slide(self, slider, *shares, release=True):
        """Drag a slider through places given as shares of its length."""
        slider = self.find(slider) if isinstance(slider, str) else slider
        assert slider.isVisible()
        pixels = [QPoint(round(8 + share * (slider.width() - 16)), slider.height() // 2) for share in shares]
        self.drag_pixels([slider.mapTo(self.window, pixel) for pixel in pixels], release)

    def wheel(self, x, y, notches):
        at = QPointF(self.canvas.frame.pixel(x, y))
        phase = Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(at, at, QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton, PLAIN, phase, False)
        QApplication.sendEvent(self.canvas.viewport(), event)
        self.settle()

    def push(self, widget):
        """Click a button, given as a widget or by name."""
        widget = self.find(widget) if isinstance(widget, str) else widget
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT, pos=QPoint(min(10, widget.width() // 2), widget.height() // 2))
        self.settle()

    def keys(self, *sequences):
        for sequence in sequences:
            combination = QKeySequence(sequence)[0]
            QTest.keyClick(self.window.windowHandle(), combination.key(), combination.keyboardModifiers())
            self.settle()

    def type(self, widget, text):
        widget.setFocus()
        widget.selectAll()
        QTest.keyClicks(widget, text)
        QTest.keyClick(widget, Qt.Key.Key_Return)
        self.settle()

    def choose(self, picker, key):
        picker = self.find(picker) if isinstance(picker, str) else picker
        assert picker.findData(key) >= 0
        picker.setCurrentIndex(picker.findData(key))
        self.settle()

    def run(self, command):
        """Pick a command from its menu."""
        self.window.bars.actions[command].trigger()
        self.settle()

    def figure(self, panel=None):
        """What an export would paint."""
        return figure_of(self.store.state, Answers(), panel)

    def marks(self, layer, kind=object):
        return [mark for mark in self.canvas.marks(layer) if isinstance(mark, kind)]

    def expect_dialog(self, handle):
        """Call `handle` on the next modal dialog. The list returned then holds what it returned."""
        results, timer = [], QTimer(self.window, interval=5)

        def look():
            if (dialog := QApplication.activeModalWidget()) and not dialog.inherits("QProgressDialog"):
                timer.stop()
                try:
                    results.append(handle(dialog))
                except BaseException:
                    dialog.reject()
                    raise

        timer.timeout.connect(look)
        timer.start()
        return results

    def expect_question(self, answer):
        def reply(box):
            next(button for button in box.buttons() if button.text() == answer).click()
            return box.text()

        return self.expect_dialog(reply)

    def message(self):
        """The text of the message box that is up, which is then closed."""
        (box,) = (box for box in self.window.findChildren(QMessageBox) if box.isVisible())
        text = box.text()
        box.accept()
        self.window.activateWindow()
        self.settle()
        return text


def with_options(view, options):
    for key, value in options.items():
        view = view.with_option(key, value)
    return view
