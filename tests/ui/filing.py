"""Working the file commands and their questions."""

from contextlib import contextmanager

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox

from regviz.ui.files.autosave import Autosave


def typing_path(path):
    def fill(dialog):
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return fill


def press(box, answer):
    next(button for button in box.buttons() if button.text() == answer).click()


@contextmanager
def replying(app, reply):
    """Every modal dialog meanwhile goes to `reply`."""
    timer, seen = QTimer(app.window, interval=2), []

    def look():
        dialog = QApplication.activeModalWidget()
        if dialog and not dialog.inherits("QProgressDialog") and not any(dialog is other for other in seen):
            seen.append(dialog)
            QTimer.singleShot(0, dialog, lambda: reply(dialog))

    timer.timeout.connect(look)
    timer.start()
    try:
        yield
    finally:
        timer.stop()
        app.window.activateWindow()
        app.settle()


@contextmanager
def answering(app, *answers):
    """Exactly these dialogs come up. An answer is a button's text, or a function of the dialog. Gives their words."""
    waiting, asked = list(answers), []

    def reply(dialog):
        asked.append(dialog.text() if isinstance(dialog, QMessageBox) else dialog.windowTitle())
        answer = waiting.pop(0) if waiting else lambda _: dialog.done(0)
        answer(dialog) if callable(answer) else press(dialog, answer)

    with replying(app, reply):
        yield asked
    assert len(asked) == len(answers), asked


def opened(app, path):
    app.window.session.open(path)
    app.window.activateWindow()
    app.settle()


def saved_as(app, stem):
    with answering(app, typing_path(stem)):
        app.run("save-as")
    return app.window.session.path


def tick(preview, *names):
    for index in range(preview.inputs.count()):
        item = preview.inputs.item(index)
        item.setCheckState(Qt.CheckState.Checked if item.text() in names else Qt.CheckState.Unchecked)


def choosing(output, *inputs):
    def choose(preview):
        tick(preview, *inputs)
        preview.output.setCurrentText(output)
        preview.accept()

    return choose


def copies(home, suffix=".regviz"):
    return sorted(home.glob(f"data/regviz/recovery/[!.]*{suffix}"), key=lambda path: path.stat().st_mtime_ns)


def crash(app):
    """As if the process died once autosave had caught up: the copies stay as they are, and their locks are freed."""
    for autosave in app.window.findChildren(Autosave):
        autosave.flush()
        autosave._timer.stop()
        autosave._lock.unlock()
        autosave.close = lambda keep: None
    app.window.close()
