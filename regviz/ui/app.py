"""Starting the window, as an app of its own or inside a Python program."""

import gc
import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent, QPixmapCache
from PySide6.QtWidgets import QApplication

from regviz.scene.scenes import Scene
from regviz.ui.faults import catch_faults
from regviz.ui.files.termination import before_termination
from regviz.ui.system import require_desktop
from regviz.ui.theme import Theme
from regviz.ui.welcome import Welcome
from regviz.ui.window import Window
from regviz.version import __version__

_open_windows: list[Window] = []  # so that a window outlives a caller who drops it


def application(*arguments: str) -> QApplication:
    """The host's application if there is one, and otherwise ours."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = QApplication(["regviz", *arguments])
        app.setApplicationVersion(__version__)
        app.setDesktopFileName("regviz")
        app.setStyle("Fusion")
        app.setFont(Theme().font())
    QPixmapCache.setCacheLimit(max(QPixmapCache.cacheLimit(), 128 * 1024))  # kB, for cached layers on a 4K screen
    return app


def show_scene(scene: Scene, *, block: bool) -> Window:
    if QApplication.instance() is None:
        require_desktop()  # Qt would abort the caller's whole process
    application()
    _open_windows[:] = [window for window in _open_windows if window.isVisible()]
    _open_windows.append(window := Window(scene))
    window.show_to_fit()
    if block:
        _wait_until_closed(window)
    return window


def _wait_until_closed(window: Window) -> None:
    """Ctrl+C ends the wait and leaves the window open. Python notices it only when it runs, hence the ticks."""
    loop, ticks = QEventLoop(), QTimer(interval=250)
    window.session.closed.connect(loop.quit)
    ticks.timeout.connect(lambda: None)
    ticks.start()
    before = signal.signal(signal.SIGINT, lambda *_: loop.exit(1))
    try:
        if loop.exec():
            raise KeyboardInterrupt
    finally:
        ticks.stop()
        signal.signal(signal.SIGINT, before)


def favour_frames() -> None:
    """For a process that is regviz's own."""
    sys.setswitchinterval(0.0005)  # a worker hands the interpreter back to the window ten times sooner
    gc.freeze()  # what start-up made is never garbage, so full collections stay short


def run(scene: Scene, path: Path | None = None, lesson: str | None = None) -> int:
    """The app: one window, until it is closed."""
    app = application()
    window = Window(scene)
    before_termination(app, window.flush_autosaves)
    catch_faults(window.store.told.emit)
    window.session.guards_closing = True
    if path is None and lesson is None and scene.document.generator is not None:
        Welcome(window)
    if scene.document.origin.title:
        window.store.point(tool="select")
    if sys.platform == "darwin":
        app.installEventFilter(FileOpener(window))
    if lesson is not None:
        window.school.classroom.open_built_in(lesson)
    FirstPaint(window)
    window.show_to_fit()
    favour_frames()

    def begin() -> None:
        if path is not None:
            window.session.open(path)
        window.session.offer_recovery()

    QTimer.singleShot(0, window, begin)
    return app.exec()


class FirstPaint(QObject):
    """Until it, slow work waits: loading the typesetter would delay the window by a tenth of a second."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        window.engine.hold_batch(True)
        window.installEventFilter(self)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self._window.removeEventFilter(self)
            self._window.engine.hold_batch(False)
        return False


class FileOpener(QObject):
    """macOS hands over a double-clicked file as an event, not as an argument.

    It also sends each argument as such an event, once, even the script that Python is running.
    """

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._arguments = set(map(os.path.realpath, sys.orig_argv))

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            path = Path(event.file())
            if (real := os.path.realpath(path)) in self._arguments:
                self._arguments.remove(real)
            else:
                QTimer.singleShot(0, self._window, lambda: self._window.session.open(path))
            return True
        return False
