"""The way in to lessons. The classroom, the gallery and the editors are each imported and built on first use."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow, QWidget

from regviz.homework import ASSIGNMENT_SUFFIX, HAND_IN_SUFFIX
from regviz.lessons import SUFFIX
from regviz.ui.files.session import Session
from regviz.ui.lessons.shelf import PLAYLIST_COPY, Shelf
from regviz.ui.projector.projector import Projector
from regviz.ui.state.clock import Clock
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.menus import Item
from regviz.ui.workspace import Workspace

if TYPE_CHECKING:
    from regviz.ui.lessons.classroom import Classroom
    from regviz.ui.lessons.editor import Editor
    from regviz.ui.lessons.gallery import Gallery
    from regviz.ui.lessons.homework.office import Office
    from regviz.ui.lessons.homework.study import Study
    from regviz.ui.lessons.pane import WritingPane
    from regviz.ui.lessons.playlist_editor import PlaylistEditor

Pane = TypeVar("Pane", bound="WritingPane")


class School(QObject):
    resized = Signal()  # an editor has come, gone or changed its width

    def __init__(
        self,
        store: Store,
        engine: Engine,
        session: Session,
        workspace: Workspace,
        canvas: QWidget,
        projector: Projector,
        clock: Clock,
    ) -> None:
        super().__init__(workspace)
        self.shelf = Shelf()
        self.hideable: Callable[[], list[Item]] = list  # the menu of veils, once the window has made it
        self._panes: list[WritingPane] = []
        self._store, self._engine, self._session = store, engine, session
        self._workspace, self._canvas, self._projector, self._clock = workspace, canvas, projector, clock
        session.openers[SUFFIX] = self._open
        session.openers[ASSIGNMENT_SUFFIX] = lambda path: self.study.open_assignment(path)
        session.openers[HAND_IN_SUFFIX] = lambda path: self.study.open_hand_in(path)
        session.recoverable[SUFFIX] = lambda: self.editor.recoverable
        session.recoverable[PLAYLIST_COPY] = lambda: self.playlist_editor.recoverable

    @property
    def width_taken(self) -> int:
        """From the window, by an editor."""
        return sum(pane.width() for pane in self._panes if not pane.isHidden())

    @cached_property
    def classroom(self) -> "Classroom":
        from regviz.ui.lessons.classroom import Classroom

        return Classroom(
            self._store, self._engine, self._session, self._workspace, self._canvas, self._projector, self._clock
        )

    @cached_property
    def gallery(self) -> "Gallery":
        from regviz.ui.lessons.gallery import Gallery, GalleryDoors

        doors = GalleryDoors(
            start=lambda slug: self.classroom.open_built_in(slug),
            open=self._session.open,
            edit=self.edit,
            write_lesson=lambda: self.editor.present(),
            make_playlist=lambda: self.playlist_editor.present(),
            assign=self.assign,
            choose_file=self._choose_and_open,
            open_lab=lambda name: self._store.look(stage=name, maximised=None),
        )
        return Gallery(self._canvas.window(), self._engine, self.shelf, doors, self.keep_answers)

    @cached_property
    def editor(self) -> "Editor":
        from regviz.ui.lessons.editor import Editor

        return self._seated(Editor)

    @cached_property
    def playlist_editor(self) -> "PlaylistEditor":
        from regviz.ui.lessons.playlist_editor import PlaylistEditor

        return self._seated(PlaylistEditor)

    @cached_property
    def study(self) -> "Study":
        from regviz.ui.lessons.homework.study import Study

        return Study(self._canvas.window(), self._session, self.classroom)

    @cached_property
    def office(self) -> "Office":
        from regviz.ui.lessons.homework.office import Office

        return Office(self._canvas.window(), self._store, self._session, self.shelf)

    @property
    def in_homework(self) -> bool:
        return self._store.state.staging.in_lesson and not self.classroom.player.judges

    def assign(self) -> None:
        """It starts with the lesson that is open, or else the one that is being written."""
        editor = self.editor if "editor" in vars(self) else None
        if editor is None or editor.may_discard():  # what is assigned is the file, so it offers to save
            self.office.assign(self._session.lesson_title or (editor.title.text().strip() if editor else None))

    def edit(self, path: Path) -> None:
        from regviz.lessons.playlists import is_playlist

        with self._session.reporting(f"{path.name} could not be opened."):
            playlist = run_task(self._canvas.window(), f"Opening {path.name}", lambda: is_playlist(path))
            (self.playlist_editor if playlist else self.editor).edit(path)

    def press(self, key: str) -> None:
        """A key of the player, by its name."""
        from regviz.lessons.player import Key

        self.classroom.press(Key[key])

    def keep_answers(self) -> None:
        if "classroom" in vars(self):
            self.classroom.register.flush()

    def may_discard_draft(self) -> bool:
        return all(pane.may_discard() for pane in self._panes)

    def _seated(self, kind: type[Pane]) -> Pane:
        from regviz.ui.lessons.pane import WritingDesk

        window = self._canvas.window()
        assert isinstance(window, QMainWindow)
        services = (self._store, self._engine, self._session, self._projector, self.classroom, self.shelf)
        pane = kind(WritingDesk(window, self._canvas, *services, self.edit, self.hideable))
        pane.resized.connect(self.resized)
        self._panes.append(pane)
        return pane

    def _choose_and_open(self) -> None:
        kinds = f"Lessons, playlists and homework (*{SUFFIX} *{ASSIGNMENT_SUFFIX} *{HAND_IN_SUFFIX})"
        if path := self._session.chooser.source("Open a lesson", kinds):
            self._session.open(path)

    def _open(self, path: Path) -> None:
        from regviz.lessons.files import UnfinishedError
        from regviz.lessons.playlists import load_playlist

        try:
            self.classroom.play(run_task(self._canvas.window(), f"Opening {path.name}", lambda: load_playlist(path)))
        except UnfinishedError:
            self.editor.edit(path)
        else:
            self.shelf.remember(path)
