"""Runs inside an installed or built regviz, and touches all that it loads late: modules, panels, lessons and files."""

import pkgutil
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtGui import QAction, QFontDatabase

import regviz
from regviz.data.examples import EXAMPLES
from regviz.lessons.catalog import catalog
from regviz.scene import scenes
from regviz.scene.panels import PANELS
from regviz.ui.app import application
from regviz.ui.manual import PAGES, Manual
from regviz.ui.window import Window

_NOT_FOR_IMPORT = ("regviz.__main__", "regviz.sklearn")


def main() -> None:
    faults: list[BaseException] = []  # Qt prints an exception raised in a slot, and carries on
    sys.excepthook = lambda kind, error, trace: (faults.append(error), sys.__excepthook__(kind, error, trace))
    for module in pkgutil.walk_packages(regviz.__path__, "regviz."):
        if module.name not in _NOT_FOR_IMPORT:
            import_module(module.name)
    with tempfile.TemporaryDirectory() as folder:
        # The user's own preferences and recovery files are left alone.
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        QStandardPaths.writableLocation = staticmethod(lambda _: folder)
        app = application()
        window = Window(scenes.welcome())
        window.show()
        _settle(window)
        _require(not window.windowIcon().pixmap(32).isNull(), "The icon cannot be drawn.")
        _require(QFontDatabase.applicationFontFamilies(0), "The font is missing.")
        _show_panels(window)
        for example in EXAMPLES.values():
            window.store.open("Open", scenes.with_example(scenes.blank(), example))
            _settle(window)
        steps = sum(_play(window, slug) for slug in catalog())
        _read_manual(window)
        window.close()
    _require(not faults, "The window raised the errors above.")
    print(
        f"{Path(regviz.__file__).parent} on {app.platformName()}: "
        f"{len(PANELS)} panels, {len(EXAMPLES)} examples, {steps} lesson steps, {len(PAGES)} manual pages"
    )


def _show_panels(window: Window) -> None:
    for name in PANELS:
        window.findChild(QAction, f"panel-{name}").trigger()
        _settle(window)
        _require(window.workspace.cards[name].isVisible(), f"The panel {name} did not open.")


def _play(window: Window, slug: str) -> int:
    window.school.classroom.open_built_in(slug)
    count = len(window.school.classroom.lesson.steps)
    for index in range(count):
        window.school.classroom.go(index)
        _settle(window)
        _require(window.school.classroom.card.isVisible(), f"Step {index + 1} of the lesson {slug} did not open.")
    window.school.classroom.leave()
    return count


def _read_manual(window: Window) -> None:
    manual = Manual(window)
    for index, name in enumerate(PAGES):
        manual.contents.setCurrentRow(index)
        _require(manual.page.toPlainText(), f"The manual page {name} is empty.")


def _settle(window: Window) -> None:
    deadline = time.monotonic() + 120
    while True:
        time.sleep(0.02)
        application().processEvents()
        if window.engine.idle and window.windowHandle().isExposed():
            return
        _require(time.monotonic() < deadline, "The window did not appear, or never came to rest.")


def _require(condition: object, failure: str) -> None:
    if not condition:
        sys.exit(failure)


if __name__ == "__main__":
    main()
