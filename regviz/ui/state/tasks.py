"""One-off work, such as reading a file, that the user waits for."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QLabel, QProgressDialog, QWidget

from regviz.ui.state import collector
from regviz.work import Cancelled, Job

T = TypeVar("T")


def start(work: Callable[[], T], job: Job) -> "Future[T]":
    """Run on a thread of its own, which does not keep the process alive."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            with job.running():
                future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
        finally:
            collector.release(future)

    collector.hold(future)
    threading.Thread(target=run, name="regviz-task", daemon=True).start()
    return future


def run_task(parent: QWidget, label: str, work: Callable[[], T]) -> T:
    """The result of `work`. Meanwhile the window goes on painting, and slow work gets progress and Cancel.

    Raises what `work` raises, or Cancelled.
    """
    job = Job()
    future = start(work, job)
    for _ in range(20):
        if wait([future], 0.02).done:
            return future.result()
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)

    dialog = _progress_dialog(parent, label, job)
    loop, ticks = QEventLoop(), QTimer(dialog, interval=30)
    ticks.timeout.connect(lambda: loop.quit() if future.done() else dialog.setValue(int(100 * job.progress)))
    ticks.start()
    dialog.open()
    loop.exec()
    job.cancelled |= not future.done()  # the app is quitting
    ticks.stop()
    dialog.hide()
    dialog.deleteLater()
    result = future.result()
    if job.cancelled:
        raise Cancelled
    return result


def run_painting(parent: QWidget, label: str, work: Callable[[], T]) -> T:
    """As `run_task`, for work that paints. Fonts and pixmaps are shared with the window, so it stays on this thread."""
    shown_from = time.monotonic() + 0.4

    def breathe(job: Job) -> None:
        if time.monotonic() >= shown_from and not job.cancelled:
            with Job().running():  # what the window does meanwhile, such as an autosave, is not cancelled with it
                if not dialog.isVisible():
                    dialog.open()
                dialog.setValue(int(100 * job.progress))
                QApplication.processEvents()
            job.cancelled |= not parent.isVisible()  # the app is quitting

    job = Job(breathe)
    dialog = _progress_dialog(parent, label, job)
    try:
        with job.running():
            return work()
    finally:
        dialog.hide()
        dialog.deleteLater()


def _progress_dialog(parent: QWidget, label: str, job: Job) -> QProgressDialog:
    dialog = QProgressDialog("", "Cancel", 0, 100, parent, autoClose=False, autoReset=False)
    dialog.setLabel(QLabel(label, textFormat=Qt.TextFormat.PlainText))
    dialog.setWindowTitle("regviz")
    dialog.canceled.connect(lambda: setattr(job, "cancelled", True))
    return dialog
