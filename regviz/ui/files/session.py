"""The file behind a window: opening, saving, the modified mark, recent files and recovery."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from regviz.data import tables
from regviz.data.examples import Example
from regviz.errors import InputError
from regviz.scene import files, scenes
from regviz.scene.history import Filing, History
from regviz.scene.scenes import Scene
from regviz.ui.files.autosave import Autosave
from regviz.ui.preferences import Preferences
from regviz.ui.state.pointer import Pointer
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.dialogs import ask, inform
from regviz.work import Cancelled

_MOST_RECENT = 10
_SCENES = {files.SUFFIX: "regviz scene"}


@dataclass(frozen=True)
class _Loan:
    """The user's own work, set aside while a lesson has the window."""

    scene: Scene
    history: History
    pointer: Pointer
    title: str  # the lesson's


class Session(QObject):
    """Opening anything is an undo step, so it needs no prompt unless it leaves unsaved work for another file."""

    retitled = Signal()
    closed = Signal()
    taken_back = Signal()

    def __init__(self, window: QWidget, store: Store, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._store, self._preferences = window, store, preferences
        self.guards_closing = False  # ask about unsaved work however the window is closed
        self.openers: dict[str, Callable[[Path], None]] = {files.SUFFIX: self._open_scene}  # the rest are tables
        self._loan: _Loan | None = None
        self.autosave = Autosave(lambda: self.work if self.modified and not window.isHidden() else None, self)
        self.autosave.failed.connect(store.told)
        self._seen = (store.document, store.view)
        store.changed.connect(self._note_change)

    @property
    def work(self) -> Scene:
        return self._loan.scene if self._loan else self._store.scene

    @property
    def modified(self) -> bool:
        return self.work.document is not self._store.filing.clean

    @property
    def path(self) -> Path | None:
        return self._store.filing.path

    @property
    def title(self) -> str:
        return self.path.name if self.path else self.work.document.origin.title or "Untitled"

    @property
    def lesson_title(self) -> str | None:
        return self._loan.title if self._loan else None

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in self._preferences.texts("recent")]

    @contextmanager
    def reporting(self, headline: str) -> Iterator[None]:
        """Name the cause of a failure. The work is untouched, since nothing changes until all has gone well."""
        try:
            yield
        except InputError as error:
            inform(self._window, headline, str(error))
        except Cancelled:
            self._store.told.emit("Cancelled.")

    def lend(self, title: str) -> None:
        """Give a lesson the window. Autosave and the modified mark go on following the user's own work."""
        store = self._store
        store.settle()
        pointer = Pointer(store.pointer.tool, store.pointer.snap, store.pointer.sketching)
        self._loan = replace(self._loan or _Loan(store.scene, store.history, pointer, title), title=title)
        self.retitled.emit()

    def take_back(self) -> None:
        """End the lesson, if there is one, and bring the work back with its undo history."""
        if (loan := self._loan) is not None:
            self._store.settle()
            self._loan, self._store.history = None, loan.history
            self._store.put(loan.scene.document, loan.scene.view, loan.pointer)
            self.taken_back.emit()
            self.retitled.emit()

    def may_discard(self) -> bool:
        if not self.modified:
            return True
        detail = "This is your own work from before the lesson." if self._loan else ""
        question = f"Save the changes to {self.title}?" if self.path else "Save this work as a scene?"
        answer = ask(self._window, question, detail, ("Save", "Don’t save", "Cancel"))
        return self._save_work(self.path) if answer == "Save" else answer is not None

    def quit(self) -> None:
        guarded, self.guards_closing = self.guards_closing, True
        self._window.close()
        self.guards_closing = guarded

    def close(self) -> None:
        self.autosave.discard()
        self.closed.emit()

    def new(self) -> None:
        if self.may_discard():
            self.take_back()
            self._store.open("New", scenes.emptied(self._store.scene))
            self._store.point(tool="point")
            self._start_afresh(None)

    def choose_and_open(self, *, always_preview: bool = False) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (*self.openers, *tables.SUFFIXES))
        name, _ = QFileDialog.getOpenFileName(
            self._window, "Open", self._folder(), f"Tables, scenes and lessons ({patterns});;All files (*)"
        )
        if name:
            self.open(Path(name), always_preview=always_preview)

    def open(self, path: Path, *, always_preview: bool = False) -> None:
        with self.reporting(f"{path.name} could not be opened."):
            if opener := self.openers.get(path.suffix.lower()):
                opener(path)
            elif not self._import(
                f"Open {path.name}", lambda options: tables.read_table(path, options), always_preview
            ):
                return
            self.remember(path)

    def open_example(self, example: Example) -> None:
        from regviz.ui.files.importing import open_measured

        scene = self._store.scene
        with self.reporting("The example could not be opened."):
            opened = run_task(self._window, "Opening the example", lambda: scenes.with_example(scene, example))
            if self._may_leave_file():
                self._replace_points(lambda: open_measured(self._store, "Open example", opened))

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
        return self.save_as() if self._loan else self._save_work(self.path)

    def save_as(self) -> bool:
        """During a lesson this saves a copy of the scene on screen, and leaves the user's own file alone."""
        if self._loan is None:
            return self._save_work(None)
        path = self.choose_target("Save this scene of the lesson", "Lesson scene", _SCENES)
        if path is None or not self._write(lambda: self._store.scene, path):
            return False
        if path == self.path:  # the file no longer holds the work that is set aside
            self._file_under(None, clean=False)
        return True

    def _save_work(self, path: Path | None) -> bool:
        path = path or self.choose_target("Save scene", Path(self.title).stem, _SCENES)
        if path is None or not self._write(lambda: self.work, path):
            return False
        self._file_under(path)
        return True

    def choose_target(self, title: str, stem: str, kinds: dict[str, str]) -> Path | None:
        """Where to write. The dialog adds the suffix itself, so that it asks before replacing that very file."""
        filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
        dialog = QFileDialog(self._window, title, self._folder(), ";;".join(filters))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(kinds)))
        dialog.selectFile(stem)
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters.get(chosen, "")))
        done = dialog.exec()
        dialog.deleteLater()
        if not done:
            return None
        path = Path(dialog.selectedFiles()[0])
        if path.suffix.lower() not in kinds:  # "v1.2" has a suffix, but not one of ours
            path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
            if path.exists() and not ask(self._window, f"Replace {path.name}?", "", ("Replace", "Cancel")):
                return None
        self._preferences.put("folder", str(path.parent))
        return path

    def offer_recovery(self) -> None:
        if (path := self.autosave.claim_orphan()) is None:
            return
        detail = "regviz did not close properly last time, but it kept a copy of your unsaved work."
        answer = ask(self._window, "Recover your work?", detail, ("Recover", "Discard", "Cancel"))
        if answer == "Discard":
            self.autosave.discard()
            return
        recovered = False
        if answer == "Recover":
            with self.reporting("The work could not be recovered."):
                scene = run_task(self._window, "Recovering", lambda: files.load_scene(path))
                self.take_back()
                self._store.open("Recover", scene)
                self._start_afresh(None, clean=False)
                recovered = True
        if not recovered:
            self.autosave.leave()

    def _open_scene(self, path: Path) -> None:
        scene = run_task(self._window, f"Opening {path.name}", lambda: files.load_scene(path))
        if self.may_discard():
            self.take_back()
            self._store.open(f"Open {path.name}", scene)
            self._store.point(tool="select" if scene.document.origin.title else "point")
            self._start_afresh(path)

    def _import(self, label: str, reader: Callable[[tables.ReadOptions], tables.Table], always_preview: bool) -> bool:
        from regviz.ui.files.importing import imported, open_points

        if (chosen := imported(self._window, reader, always_preview=always_preview)) is None:
            return False
        self.take_back()
        if self._may_leave_file():
            self._replace_points(lambda: open_points(self._store, label, chosen))
        return True

    def _may_leave_file(self) -> bool:
        """Ask about changes to a saved scene. Asking about untitled work would interrupt every example in a lecture."""
        return self._loan is not None or self.path is None or self.may_discard()

    def _replace_points(self, change: Callable[[], None]) -> None:
        """Unsaved work is one Undo away, and the modified mark stays so that closing still asks about it."""
        was_modified = self.modified and self.path is None
        change()
        if self._loan is None:
            self._start_afresh(None, clean=not was_modified)

    def _start_afresh(self, path: Path | None, *, clean: bool = True) -> None:
        self._store.filing = Filing()
        self._file_under(path, clean=clean)

    def _file_under(self, path: Path | None, *, clean: bool = True) -> None:
        self._store.filing.path, self._store.filing.clean = path, self.work.document if clean else None
        self.autosave.note_change()
        self.retitled.emit()

    def _write(self, source: Callable[[], Scene], path: Path) -> bool:
        self._store.settle()
        scene = source()
        with self.reporting(f"{path.name} could not be saved."):
            run_task(self._window, f"Saving {path.name}", lambda: files.save_scene(scene, path))
            self.remember(path)
            return True
        return False

    def remember(self, path: Path) -> None:
        names = dict.fromkeys(map(str, (path.absolute(), *self.recent)))
        self._preferences.put("recent", list(names)[:_MOST_RECENT])
        self._preferences.put("folder", str(path.absolute().parent))

    def _folder(self) -> str:
        return self._preferences.text("folder")

    def _note_change(self) -> None:
        store = self._store
        if store.document is not self._seen[0] or store.view is not self._seen[1]:
            self._seen = (store.document, store.view)
            self.autosave.note_change()
            self.retitled.emit()
