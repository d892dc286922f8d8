"""Figures without a display: the real canvas and panels, laid out off screen."""

import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout

from regviz.errors import InputError
from regviz.scene.scenes import Scene
from regviz.ui.app import application
from regviz.ui.centre import Centre
from regviz.ui.panels.catalog import PANELS
from regviz.ui.plot.charts import complexity_chart
from regviz.ui.plot.export import SLIDE, Poster, check_suffix
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.workspace import make_panel
from regviz.validation.sweeps import Sweep


def render_scene(scene: Scene, out: Path, panel: str | None = None, size: tuple[int, int] = SLIDE) -> None:
    check_suffix(out)
    _start_qt()
    poster_of(scene, panel, size).save(out, size)


def render_sweep(sweep: Sweep, scene: Scene, out: Path) -> None:
    _start_qt()
    document = scene.document
    phrases = [(f"{document.scheme.describe(document.data.n)} validation", "muted")]
    chart = complexity_chart(sweep, document.model.param(sweep.name))
    Poster(f"Error against {sweep.name.replace('_', ' ')}", phrases, [chart]).save(out)


def _start_qt() -> None:
    """On Windows the off-screen platform has none of the system's fonts, and the usual one needs no display."""
    application("-platform", "windows" if sys.platform == "win32" else "offscreen")


def poster_of(scene: Scene, panel: str | None = None, size: tuple[int, int] = SLIDE) -> Poster:
    with closing(OffScreen(scene, panel, size)) as laid_out:
        return laid_out.poster()


class OffScreen:
    """The canvas, or a panel: the one named, or else the one that the scene has maximised."""

    def __init__(self, scene: Scene, panel: str | None = None, size: tuple[int, int] = SLIDE) -> None:
        if panel is not None and panel not in PANELS:
            raise InputError(f"There is no panel '{panel}'. The panels are {', '.join(PANELS)}.")
        panel = panel or (scene.view.maximised if scene.view.maximised in PANELS else None)
        self._store = Store(replace(scene, view=replace(scene.view, maximised=None)))
        self.engine = Engine(self._store, self._store)
        self._widget = make_panel(panel, self._store, self.engine) if panel else Centre(self._store, self.engine)
        self._widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self._widget.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        if (layout := self._widget.layout()) is not None:  # the size asked for holds, whatever its parts would like
            layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._widget.resize(*size)
        self._widget.show()

    def poster(self) -> Poster:
        """Waits for whatever the engine has still to do."""
        self.engine.finish()
        return self._widget.poster()

    def close(self) -> None:
        self.engine.close()
        self._widget.hide()
        self._widget.deleteLater()
