"""One-off work, such as reading a file, that the user waits for."""

import threading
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

    dialog = QProgressDialog("", "Cancel", 0, 100, parent, autoClose=False, autoReset=False)
    dialog.setLabel(QLabel(label, textFormat=Qt.TextFormat.PlainText))
    dialog.setWindowTitle("regviz")
    dialog.canceled.connect(lambda: setattr(job, "cancelled", True))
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
