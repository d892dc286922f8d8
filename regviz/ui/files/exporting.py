"""Results out: tables, figures and scripts, to files or the clipboard."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from regviz.data.atomic import require_apart
from regviz.data.writers import sheet_text, write_sheet
from regviz.figures.figure import Picture
from regviz.figures.pictures import figure_of
from regviz.queries.script import python_script
from regviz.queries.sheets import SHEETS
from regviz.scene.scenes import Scene
from regviz.ui.files.session import Session
from regviz.ui.paint.export import image_of, save_picture
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.theme import theme_of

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
        """Of a panel, or else of the middle of the window."""
        with self._session.reporting("The figure could not be exported."):
            picture = self._picture(panel)
            if path := self._target("Export figure", "figure", _FIGURES):
                save_picture(picture, path, letter=theme_of(self._window).letter)
                self._store.told.emit(f"Exported {path.name}.")

    def copy_figure(self, panel: str | None = None) -> None:
        with self._store.telling_refusals():
            QGuiApplication.clipboard().setImage(image_of(self._picture(panel), letter=theme_of(self._window).letter))
            self._store.told.emit("Copied the figure.")

    def figure_menu(self, panel: str) -> QMenu:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy the figure", lambda: self.copy_figure(panel))
        menu.addAction("Export the figure…", lambda: self.figure(panel))
        return menu

    def _scene(self) -> Scene:
        self._session.settle()
        return self._store.scene

    def _target(self, title: str, stem: str, kinds: dict[str, str]) -> Path | None:
        if path := self._session.chooser.target(title, stem, kinds):
            for scene in (self._store.scene, self._session.work):
                for source in scene.document.origin.table_paths:
                    require_apart(path, source)
        return path

    def _picture(self, panel: str | None) -> Picture:
        self._session.settle()
        state = self._store.state
        return run_task(self._window, "Finishing the figure", lambda: figure_of(state, self._engine.answers, panel))

    def _copy(self, what: str, make: Callable[[], str]) -> None:
        with self._store.telling_refusals():
            QGuiApplication.clipboard().setText(run_task(self._window, "Copying", make))
            self._store.told.emit(f"Copied {what}.")
