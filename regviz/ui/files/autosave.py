"""Recovery copies of unsaved work.

Each is a file of its own, with a lock beside it that its window holds. A copy whose lock can be taken has lost its
window, and nobody was asked about the work in it.
"""

import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer, Signal

from regviz.data.atomic import UNFINISHED
from regviz.errors import InputError
from regviz.ui.state import tasks
from regviz.work import Cancelled, Job

_INTERVAL = 1500  # ms
_DAY = 86400


def data_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "regviz"


def _folder() -> Path:
    return data_folder() / "recovery"


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process has gone, never by age
    return lock


@dataclass(frozen=True, eq=False)
class Orphan:
    """A copy that has lost its window. No other window is offered it until it is released."""

    path: Path
    written: float  # seconds since 1970
    lock: QLockFile

    def release(self) -> None:
        self.lock.unlock()

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release()


def claim_orphans(suffix: str) -> list[Orphan]:
    """The newest first."""
    orphans = []
    for path in _folder().glob(f"[!.]*{suffix}"):
        # Qt cannot ask after a process on another machine. But it removes no lock that the system still holds for one.
        lock = _lock_for(path)
        if lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0)):
            with suppress(OSError):
                orphans.append(Orphan(path, path.stat().st_mtime, lock))
    return sorted(orphans, key=lambda orphan: -orphan.written)


def clear_unfinished() -> None:
    """Remove what a kill left half written."""
    for path in _folder().glob(f"{UNFINISHED}*"):
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - _DAY:
                path.unlink()


class Autosave(QObject):
    """Keeps a copy of whatever `unsaved` gives, for as long as that is not None."""

    failed = Signal(str)

    def __init__(
        self, suffix: str, unsaved: Callable[[], Any], write: Callable[[Any, Path], object], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._unsaved, self._write = unsaved, write
        self.path = _folder() / f"{uuid.uuid4().hex}{suffix}"
        self._lock = _lock_for(self.path)
        self._written: object = None
        self._writing: tuple[Future[object], Job, object] | None = None
        self._failing = False
        self._timer = QTimer(self, interval=_INTERVAL)
        self._timer.timeout.connect(self.catch_up)
        self.resume()

    def resume(self) -> None:
        self._timer.start()

    def catch_up(self) -> None:
        """Start a write if the copy is behind, is missing, or could not be written last time."""
        if self._writing is not None and not self._writing[0].done():
            return
        self._finish_writing()
        if (work := self._unsaved()) is None:
            self._remove()
        elif work != self._written or not self.path.exists():
            self._hold_lock()
            job = Job()
            self._writing = tasks.start(lambda: self._write(work, self.path), job), job, work

    def flush(self) -> None:
        """Bring the copy up to date before returning."""
        self._finish_writing()
        self.catch_up()
        self._finish_writing()

    def adopt(self, orphan: Orphan) -> None:
        """Take over a copy whose work has been recovered, so that there is no moment without one."""
        self._finish_writing()
        self._hold_lock()
        with suppress(OSError):
            orphan.path.replace(self.path)
        self._written = None
        orphan.release()

    def close(self, *, keep: bool) -> None:
        """With `keep`, unsaved work stays for the next start to offer."""
        self._timer.stop()
        if keep:
            self.flush()
        else:
            if self._writing is not None:
                self._writing[1].cancelled = True
            self._finish_writing()
            self._remove()
        self._lock.unlock()

    def _hold_lock(self) -> None:
        with suppress(OSError):  # the write then fails, and says why
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (self._lock.isLocked() and Path(self._lock.fileName()).exists()):
            self._lock = _lock_for(self.path)
            self._lock.tryLock(0)

    def _remove(self) -> None:
        if self._lock.isLocked() or self._written is not None:
            with suppress(OSError):
                self.path.unlink()
        self._lock.unlock()
        self._written = None

    def _finish_writing(self) -> None:
        if self._writing is None:
            return
        (future, _, work), self._writing = self._writing, None
        try:
            future.result()
        except Cancelled:
            pass
        except InputError as error:
            if not self._failing:
                self.failed.emit(f"Autosave is not working, so save your work yourself. {error}")
            self._failing = True
        else:
            self._written, self._failing = work, False
