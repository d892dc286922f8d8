"""Results out: tables, figures and scripts, to files or the clipboard."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from regviz.data.atomic import require_apart
from regviz.data.writers import sheet_text, write_sheet
from regviz.errors import InputError
from regviz.figures.figure import Picture
from regviz.queries.script import python_script
from regviz.queries.sheets import SHEETS
from regviz.scene.figure_settings import PageSize
from regviz.scene.panels import PANELS
from regviz.scene.scenes import Scene
from regviz.ui.files.session import Session
from regviz.ui.paint.export import image_of, save_picture
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.theme import theme_of
from regviz.ui.widgets.dialogs import accepted

if TYPE_CHECKING:
    from regviz.figures.composition import Composition
    from regviz.lessons.playlists import Playlist

_FIGURES = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
_TABLES = {".csv": "CSV table", ".xlsx": "Excel workbook"}


class Exports:
    def __init__(self, window: QWidget, store: Store, engine: Engine, session: Session) -> None:
        self._window, self._store, self._engine, self._session = window, store, engine, session

    def table(self, name: str) -> None:
        scene = self._scene()
        with self._session.reporting("The table could not be exported."):
            sheet = run_task(self._window, "Computing the table", lambda: SHEETS[name][1](scene, self._engine.answers))
            if path := self._target("Export table", name, _TABLES):
                run_task(self._window, f"Writing {path.name}", lambda: write_sheet(sheet, path))
                self._store.told.emit(f"Exported {path.name}.")

    def copy_points(self) -> None:
        scene = self._scene()
        self._copy("the points", lambda: sheet_text(SHEETS["points"][1](scene, self._engine.answers)))

    def copy_script(self) -> None:
        document = self._scene().document
        self._copy(
            "a script that reproduces the fit and its score",
            lambda: python_script(document, self._engine.answers),
        )

    def figure(self, panel: str | None = None) -> None:
        """A preview, which starts on this panel or else on what was last chosen. Its changes are one undo step."""
        from regviz.ui.files.figure_dialog import FigureDialog, subject_titles

        with self._session.reporting("The figure could not be exported."):
            first, view = self._composition(self._window, panel), self._store.view
            subjects = subject_titles(view, view.stage)
            dialog = FigureDialog(self._window, first, subjects, self._composition, save=self._save, copy=self._clip)
            accepted(dialog)
            if (chosen := dialog.settings) != self._store.document.figure:
                self._store.apply("Change the figure", lambda document: replace(document, figure=chosen))

    def animation(self) -> None:
        from regviz.ui.files.animation_dialog import AnimationDialog

        self._session.settle()
        with self._session.reporting("The animation could not be exported."):
            dialog = AnimationDialog(self._window, self._store.state, self._engine.answers, self._target)
            if accepted(dialog):
                self._store.told.emit(dialog.outcome)

    def handout(self, open_now: "Sequence[Playlist]") -> None:
        """It offers what is being played first."""
        from regviz.ui.files.handout_dialog import HandoutDialog

        accepted(HandoutDialog(self._window, open_now, self._session.chooser, self._engine.answers))

    def copy_figure(self, panel: str | None = None) -> None:
        with self._store.telling_refusals():
            composition, settings = self._composition(self._window, panel), self._store.document.figure
            self._clip(self._window, composition.picture(settings), settings.page)
            named = f" of the {PANELS[composition.subject].title} panel" if composition.subject in PANELS else ""
            self._store.told.emit(f"Copied the figure{named}.")

    def figure_menu(self, panel: str) -> QMenu:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy the figure", lambda: self.copy_figure(panel))
        menu.addAction("Export the figure…", lambda: self.figure(panel))
        return menu

    def _scene(self) -> Scene:
        self._session.settle()
        return self._store.scene

    def _target(self, title: str, stem: str, kinds: dict[str, str], over: QWidget | None = None) -> Path | None:
        if path := self._session.chooser.target(title, stem, kinds, over):
            for scene in (self._store.scene, self._session.work):
                for source in scene.document.origin.table_paths:
                    require_apart(path, source)
        return path

    def _composition(self, parent: QWidget, subject: str | None) -> "Composition":
        from regviz.figures.composition import Composition

        self._session.settle()
        state, answers = self._store.state, self._engine.answers

        def compose() -> Composition:
            if subject is None and (chosen := state.document.figure.subject(state.view.shown_panels)):
                with suppress(InputError):  # it has since become a table
                    return Composition.of(state, answers, chosen)
            return Composition.of(state, answers, subject)

        return run_task(parent, "Finishing the figure", compose)

    def _save(self, dialog: QWidget, picture: Picture, page: PageSize) -> str:
        if (path := self._target("Export figure", "figure", _FIGURES, dialog)) is None:
            return ""
        save_picture(picture, path, page, theme_of(dialog).letter)
        return f"Exported {path.name}."

    def _clip(self, parent: QWidget, picture: Picture, page: PageSize) -> str:
        QGuiApplication.clipboard().setImage(image_of(picture, page, theme_of(parent).letter))
        return "Copied the figure."

    def _copy(self, what: str, make: Callable[[], str]) -> None:
        with self._store.telling_refusals():
            QGuiApplication.clipboard().setText(run_task(self._window, "Copying", make))
            self._store.told.emit(f"Copied {what}.")
