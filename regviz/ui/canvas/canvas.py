"""The canvas: the plot of the points, with its layers, notes and on-screen buttons."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QTimer

from regviz.figures.axis import Axis
from regviz.figures.callouts import callout_marks
from regviz.figures.canvas import canvas_figure, legend_of, note_of
from regviz.figures.layer import NOTHING, Layer
from regviz.figures.layers import LAYERS
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.state import State
from regviz.ui.canvas.gestures import Gestures
from regviz.ui.canvas.notice import Notice
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.widgets.plot import Plot


class Canvas(Plot, Presenter):
    watches = ("snap",)

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__("Canvas")
        self.setObjectName("canvas")
        self._store, self._engine = store, engine
        self._offers_menus = True
        self.fit_note = ""
        self.hint = ""
        # Holds the same mapping as `frame`, for scripts that drive the window through pyqtgraph.
        self.view_box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.scene().addItem(self.view_box)
        self.view_box.sigRangeChanged.connect(self._follow_view_box)
        self._syncing = False

        self._callouts: list[tuple[float, float, str, str]] = []
        self._notice = Notice(self)
        self.framed.connect(self._follow_frame)

        self.hosts = {layer.name: _Host(self, layer, store) for layer in LAYERS}
        self._gestures = Gestures(store, self, lambda name: self.hosts[name].results)
        for name in (*self.hosts, "call-outs"):
            self.draw(name, ())
        engine.add(self)
        for name in sorted(self.hosts, key=lambda name: name not in ("fit", "map")):  # the fit first
            engine.add(self.hosts[name])
        engine.presented.connect(self._finish_frame)

    def is_shown(self) -> bool:
        return bool(self.isVisible())

    def offer_menus(self, offering: bool) -> None:
        """A table's axis titles open menus. On a stage their arrows come and go with the other controls."""
        self._offers_menus = offering
        self._engine.invalidate(self)

    def present(self, state: State, results: Results) -> None:
        figure = canvas_figure(state)
        if state.document.points.measured and self._offers_menus:
            figure = replace(
                figure, x=_opening(figure.x), y=_opening(figure.y), scale=figure.scale and _opening(figure.scale)
            )
        self.set_figure(replace(figure, legend=self.figure.legend))

    @property
    def note(self) -> str:
        return note_of((host.drawing for host in self.hosts.values()), self.fit_note)

    def _finish_frame(self) -> None:
        state, drawings = self._store.state, [host.drawing for host in self.hosts.values()]
        if self.isVisible():
            figure = replace(self.figure, legend=legend_of(state, drawings))
            self.set_figure(figure)
            callouts = callout_marks(state, (mark for drawing in drawings for mark in drawing.marks))
            if (shown_now := [(mark.x, mark.y, mark.text, mark.key) for mark in callouts]) != self._callouts:
                self._callouts = shown_now
                self.draw("call-outs", callouts)
            self.finish_drawing()
        self._show_note()

    def _show_note(self) -> None:
        self._notice.say(self.note or self.hint)

    def _follow_frame(self) -> None:
        if self._notice.text():
            QTimer.singleShot(0, self, self._show_note)  # once the words have their places too
        self._syncing = True
        self.view_box.setGeometry(self.frame.rect)
        x, y = self.frame.x, self.frame.y
        self.view_box.setRange(xRange=(x.low, x.high), yRange=(y.low, y.high), padding=0)
        self._syncing = False

    def _follow_view_box(self, _: object, ranges: list[list[float]], *__: object) -> None:
        if not self._syncing:
            (left, right), (bottom, top) = ranges
            self._store.set_view(self._store.view.with_window((left, right), (bottom, top)))


def _opening(axis: Axis) -> Axis:
    return replace(axis, opens=True)


class _Host(Presenter):
    """Seats one layer with the engine."""

    def __init__(self, canvas: Canvas, layer: Layer, store: Store) -> None:
        self.canvas, self.layer, self._store = canvas, layer, store
        self.watches = layer.watches
        self.drawing, self.results = NOTHING, Results({}, {})
        self._drawn_from: Hashable = None
        self._overdue, self._current = False, True

    def is_shown(self) -> bool:
        """Most layers are off, and cost nothing once they have been cleared."""
        return (self.drawing is not NOTHING or self.layer.is_on(self._store.state)) and self.canvas.is_shown()

    def wants(self, state: State) -> Sequence[Query[Any]]:
        return self.layer.wants(state) if self.layer.is_on(state) else ()

    def present(self, state: State, results: Results) -> None:
        layer, self.results = self.layer, results
        drawn_from = layer.drawn_from(state, results) if (is_on := layer.is_on(state)) else None
        if drawn_from is None or (drawn_from, state.view.veils) != self._drawn_from:
            self.drawing = layer.drawing(state, results) if is_on else NOTHING
            self._drawn_from = drawn_from, state.view.veils
            self.canvas.draw(layer.name, self.drawing.marks, cached=self.drawing.cached)
        self._current = layer.is_current(results)
        if self._overdue:
            self.set_overdue(True)

    def set_overdue(self, overdue: bool) -> None:
        self._overdue = overdue
        self.canvas.fade(self.layer.name, 0.3 if overdue and not self._current else 1.0)
