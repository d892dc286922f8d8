"""The way in to lessons. The classroom, the gallery and the editor are each imported and built on first use."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from regviz.lessons import SUFFIX
from regviz.ui.files.session import Session
from regviz.ui.projector.projector import Projector
from regviz.ui.state.clock import Clock
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.workspace import Workspace

if TYPE_CHECKING:
    from regviz.ui.lessons.classroom import Classroom
    from regviz.ui.lessons.editor import Editor
    from regviz.ui.lessons.gallery import Gallery


class School:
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
        self._store, self._engine, self._session = store, engine, session
        self._workspace, self._canvas, self._projector, self._clock = workspace, canvas, projector, clock
        session.openers[SUFFIX] = self._open
        session.recoverable[SUFFIX] = lambda: self.editor.recoverable

    @cached_property
    def classroom(self) -> "Classroom":
        from regviz.ui.lessons.classroom import Classroom

        return Classroom(
            self._store, self._engine, self._session, self._workspace, self._canvas, self._projector, self._clock
        )

    @cached_property
    def gallery(self) -> "Gallery":
        from regviz.ui.lessons.gallery import Gallery

        return Gallery(self._canvas.window(), self._engine, self.classroom.open_built_in)

    @cached_property
    def editor(self) -> "Editor":
        from regviz.ui.lessons.editor import Editor

        return Editor(self._canvas.window(), self._store, self._engine, self._session, self.classroom)

    def press(self, key: str) -> None:
        """A key of the player, by its name."""
        from regviz.lessons.player import Key

        self.classroom.press(Key[key])

    def keep_answers(self) -> None:
        if "classroom" in vars(self):
            self.classroom.register.flush()

    def may_discard_draft(self) -> bool:
        return "editor" not in vars(self) or self.editor.may_discard()

    def _open(self, path: Path) -> None:
        from regviz.lessons.files import UnfinishedError
        from regviz.lessons.playlists import load_playlist

        try:
            self.classroom.play(run_task(self._canvas.window(), f"Opening {path.name}", lambda: load_playlist(path)))
        except UnfinishedError:
            self.editor.edit(path)
