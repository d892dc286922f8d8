"""Autosave, and recovery after a crash.

Each window writes a file of its own and holds a lock beside it. A file whose lock can be taken has lost its
window, so that window did not close in the ordinary way.
"""

import uuid
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer, Signal

from regviz.errors import InputError
from regviz.scene.files import SUFFIX, save_scene
from regviz.scene.scenes import Scene
from regviz.ui.state import tasks
from regviz.work import Cancelled, Job

_DELAY = 1500  # ms after the first unsaved change, however many follow


def data_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "regviz"


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process has gone, never by age
    return lock


class Autosave(QObject):
    failed = Signal(str)

    def __init__(self, unsaved: Callable[[], Scene | None], parent: QObject) -> None:
        super().__init__(parent)
        self._unsaved = unsaved
        self._folder = data_folder() / "recovery"
        self.path = self._folder / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock = _lock_for(self.path)
        self._written: Scene | None = None
        self._writing: tuple[Future[None], Job] | None = None
        self._warned = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._save)

    def note_change(self) -> None:
        if not self._timer.isActive():
            self._timer.start(_DELAY)

    def claim_orphan(self) -> Path | None:
        """Take over the newest file that has lost its window, as this window's own."""
        with suppress(OSError):
            for path in sorted(self._folder.glob(f"*{SUFFIX}"), key=lambda found: -found.stat().st_mtime):
                if path != self.path and (lock := _lock_for(path)).tryLock(0):
                    self.discard()
                    self.path, self._lock = path, lock
                    return path
        return None

    def leave(self) -> None:
        """Let go of the file without deleting it."""
        self._lock.unlock()
        self.path = self._folder / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock = _lock_for(self.path)

    def discard(self) -> None:
        self._timer.stop()
        if self._writing is not None:
            self._writing[1].cancelled = True
            wait([self._writing[0]])
            self._finish_writing()
        with suppress(OSError):
            self.path.unlink()
        self._lock.unlock()
        self._written = None

    def _save(self) -> None:
        if self._writing is not None and self._writing[0].done():
            self._finish_writing()
        if self._writing is None:
            scene, path = self._unsaved(), self.path
            if scene is None:
                self.discard()
            elif not (self._written and scene.document is self._written.document and scene.view == self._written.view):
                with suppress(OSError):  # the write then fails, and says why
                    self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not self._lock.isLocked():
                    self._lock.tryLock(0)
                self._written, job = scene, Job()
                self._writing = tasks.start(lambda: save_scene(scene, path), job), job
        if self._writing is not None:
            self._timer.start(_DELAY if self._written and self._written.document.data.n > 50_000 else 300)

    def _finish_writing(self) -> None:
        assert self._writing is not None
        (future, _), self._writing = self._writing, None
        try:
            tasks.finish(future)
        except Cancelled:
            pass
        except InputError as error:
            if not self._warned:
                self._warned = True
                self.failed.emit(f"Autosave is not working, so save your work yourself. {error}")
