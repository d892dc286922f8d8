"""The work in a window, and its file: opening, saving and the modified mark.

What a person made is in a file, in a recovery copy, or was discarded by their own answer to a question.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from regviz import text
from regviz.data import tables
from regviz.data.atomic import fingerprint
from regviz.data.examples import Example
from regviz.errors import InputError
from regviz.scene import files, scenes
from regviz.scene.document import Document
from regviz.scene.handiwork import would_be_lost
from regviz.scene.history import Filing, History
from regviz.scene.scenes import Scene
from regviz.scene.state import Pointer, State
from regviz.ui.files.autosave import Autosave, Orphan
from regviz.ui.files.chooser import Chooser
from regviz.ui.files.importing import imported
from regviz.ui.files.preview import Reader
from regviz.ui.files.recovery import Recoverable, offer_recovery
from regviz.ui.preferences import Preferences
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.dialogs import ask, inform
from regviz.ui.widgets.entry import enter_typed_value
from regviz.work import Cancelled

_SCENES = {files.SUFFIX: "regviz scene"}


@dataclass(frozen=True)
class _Loan:
    """The user's own work, set aside while a lesson has the window."""

    scene: Scene
    history: History
    filing: Filing
    pointer: Pointer
    title: str  # the lesson's


class Session(QObject):
    retitled = Signal()
    closed = Signal()
    taking_back = Signal()  # while the lesson is still on screen

    def __init__(self, window: QWidget, store: Store, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._store = window, store
        self.chooser = Chooser(window, preferences)
        self.guards_closing = False  # ask about unsaved work however the window is closed
        self.openers: dict[str, Callable[[Path], None]] = {files.SUFFIX: self._open_scene}  # the rest are tables
        self.recoverable: dict[str, Callable[[], Recoverable]] = {
            files.SUFFIX: lambda: Recoverable("Recover your work?", files.load_scene, _summary, self._recover)
        }
        self.saving_instead: Callable[[], bool] | None = None  # during homework, Save hands in
        self._loan: _Loan | None = None
        self.autosave = Autosave(files.SUFFIX, lambda: self.work if self.modified else None, files.save_scene, self)
        self.autosave.failed.connect(store.told)
        self._seen = store.document
        store.changed.connect(self._note_change)
        store.may_replace = lambda replacement: self._loan is not None or self._may_replace(replacement)

    @property
    def work(self) -> Scene:
        return self._loan.scene if self._loan else self._store.scene

    @property
    def _filing(self) -> Filing:
        return self._loan.filing if self._loan else self._store.filing

    @property
    def modified(self) -> bool:
        return self.work.document is not self._filing.clean

    @property
    def path(self) -> Path | None:
        return self._filing.path

    @property
    def title(self) -> str:
        return self.path.name if self.path else self.work.document.origin.title or "Untitled"

    @property
    def lesson_title(self) -> str | None:
        return self._loan.title if self._loan else None

    @contextmanager
    def reporting(self, headline: str) -> Iterator[None]:
        """Name the cause of a failure. The work is untouched, since nothing changes until all has gone well."""
        try:
            yield
        except InputError as error:
            inform(self._window, headline, str(error))
        except Cancelled:
            self._store.told.emit("Cancelled.")

    def settle(self) -> None:
        """Make what is on screen the work: end any drag, and enter a value that is only typed."""
        self._store.settle()
        enter_typed_value(self._window)

    def lend(self, title: str) -> None:
        """Give a lesson the window. Autosave and the modified mark go on following the user's own work."""
        self.settle()
        store = self._store
        pointer = Pointer(store.pointer.tool, store.pointer.snap, store.pointer.sketching)
        self._loan = replace(self._loan or _Loan(store.scene, store.history, store.filing, pointer, title), title=title)
        self.retitled.emit()

    def take_back(self) -> None:
        """End the lesson, if there is one, and bring the work back with its undo history."""
        if (loan := self._loan) is not None:
            self._store.settle()
            self.taking_back.emit()
            self._loan, self._store.history, self._store.filing = None, loan.history, loan.filing
            self._store.become(State(loan.scene.document, loan.scene.view, loan.pointer))
            self.retitled.emit()

    def may_discard(self) -> bool:
        self.settle()
        if not self.modified:
            return True
        detail = "This is your own work from before the lesson." if self._loan else ""
        question = f"Save the changes to {self.title}?" if self.path else "Save this work as a scene?"
        answer = ask(self._window, question, detail, ("Save", "Don’t save", "Cancel"))
        return self._save_work(self._filing) if answer == "Save" else answer is not None

    def _may_replace(self, replacement: Document) -> bool:
        """Untitled work that differs only in its settings goes without a question, or every example would bring one."""
        self.settle()
        clean = self._filing.clean
        if self.path is None and clean is not None and not would_be_lost(self.work.document, clean, replacement):
            return True
        return self.may_discard()

    def _replace_work(self, label: str, scene: Scene, filing: Filing | None = None) -> bool:
        """Ends any lesson."""
        if not self._may_replace(scene.document):
            return False
        self.take_back()
        self._store.open(label, scene, filing)
        self._store.point(tool="select" if scene.document.origin.title else "point")
        return True

    def quit(self) -> None:
        guarded, self.guards_closing = self.guards_closing, True
        self._window.close()
        self.guards_closing = guarded

    def new(self) -> None:
        self._replace_work("New", scenes.emptied(self.work))

    def choose_and_open(self, *, always_preview: bool = False) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (*self.openers, *tables.SUFFIXES))
        if path := self.chooser.source("Open", f"Tables, scenes and lessons ({patterns});;All files (*)"):
            self.open(path, always_preview=always_preview)

    def open(self, path: Path, *, always_preview: bool = False) -> None:
        with self.reporting(f"{path.name} could not be opened."):
            if opener := self.openers.get(files.own_suffix(path)):
                opener(path)
            elif not self._import(
                f"Open {path.name}", lambda options: tables.read_table(path, options), always_preview
            ):
                return
            self.chooser.remember(path)

    def open_example(self, example: Example) -> None:
        """During a lesson it stays inside the step."""
        store, scene = self._store, self._store.scene
        with self.reporting("The example could not be opened."):
            opened = run_task(self._window, "Opening the example", lambda: scenes.with_example(scene, example))
            if store.offer("Open example", opened):
                store.point(tool="select")  # so that a stray click adds nothing to measured points
                store.told.emit(" ".join((f"Source: {example.source}.", *opened.document.origin.notes)))

    def take(self, paths: list[str], pasted: str) -> None:
        """Open what was dropped or pasted: a file, or cells from a spreadsheet."""
        if paths:
            self.open(Path(paths[0]))
        elif pasted.strip():
            with self.reporting("What was pasted is not a table."):
                self._import("Paste table", lambda options: tables.read_pasted(pasted, options), False)
        else:
            self._store.told.emit("There is no table to paste. Copy some cells first.")

    def save(self) -> bool:
        return self.save_as() if self._loan else self._save_work(self._filing)

    def save_as(self) -> bool:
        """During a lesson this saves a copy of the scene on screen, and leaves the user's own file alone."""
        if self._loan is None:
            return self._save_work(Filing())
        if self.saving_instead is not None:
            return self.saving_instead()
        self.settle()
        path = self.chooser.target("Save this scene of the lesson", "Lesson scene", _SCENES)
        if path is None or self._written(self._store.scene, path) is None:
            return False
        if path == self.path:  # the file no longer holds the work that is set aside
            self._filing.path = self._filing.clean = None
        return True

    def _save_work(self, where: Filing) -> bool:
        self.settle()
        with self._store.telling_refusals():
            path, work = self.chooser.target_for(where, "Save scene", Path(self.title).stem, _SCENES), self.work
            if path is not None and (written := self._written(work, path)) is not None:
                self._filing.path, self._filing.clean, self._filing.fingerprint = path, work.document, written
                self.retitled.emit()
                return True
        return False

    def _written(self, scene: Scene, path: Path) -> bytes | None:
        """The new file's fingerprint, or None if it could not be written."""
        with self.reporting(f"{path.name} could not be saved."):
            written = run_task(self._window, f"Saving {path.name}", lambda: files.save_scene(scene, path))
            self.chooser.remember(path)
            return written
        return None

    def offer_recovery(self) -> bool:
        """False if there is nothing to offer."""
        return offer_recovery(self._window, self.recoverable, self._store.told.emit)

    def _recover(self, scene: Scene, copy: Orphan) -> bool:
        if not self._replace_work("Recover", scene, Filing()):
            return False
        self._store.start_afresh(self._store.state)  # undoing it would leave the work in no file and in no copy
        self.autosave.adopt(copy)
        return True

    def _open_scene(self, path: Path) -> None:
        def load() -> tuple[bytes | None, Scene]:
            return run_task(self._window, f"Opening {path.name}", lambda: (fingerprint(path), files.load_scene(path)))

        seen, scene = load()
        if self._may_replace(scene.document):
            if self.path == path and self._filing.fingerprint != seen:  # the answer may have saved over it
                seen, scene = load()
            self.take_back()
            self._store.open(f"Open {path.name}", scene, Filing(path, scene.document, seen))
            self._store.point(tool="select" if scene.document.origin.title else "point")

    def _import(self, label: str, reader: Reader, always_preview: bool) -> bool:
        chosen = imported(self._window, reader, always_preview=always_preview)
        if chosen is None or not self._replace_work(label, scenes.with_own_table(self.work, *chosen)):
            return False
        self._store.told.emit(" ".join(chosen[1].notes))
        return True

    def _note_change(self) -> None:
        if self._store.document is not self._seen:
            self._seen = self._store.document
            self.retitled.emit()


def _summary(scene: Scene) -> str:
    document = scene.document
    title, points = document.origin.title or "Untitled", text.counted(document.data.n, "point")
    return f"{title}: {points}. {document.model.describe()}."
