"""The canvas: the plot of the points, with its layers, notes and on-screen buttons."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyqtgraph as pg

from regviz.queries.query import Query
from regviz.queries.surfaces import Mapped
from regviz.ui.canvas.gestures import Gestures
from regviz.ui.canvas.layer import NOTHING, Drawing, Layer
from regviz.ui.canvas.layers import LAYERS
from regviz.ui.canvas.notice import Notice
from regviz.ui.canvas.places import shown, snap_step
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.charts import variable_axis
from regviz.ui.plot.figure import Figure, Legend, Swatch
from regviz.ui.plot.maps import MapFigure, MapLegend
from regviz.ui.plot.plot import Plot
from regviz.ui.plot.surface import Mark
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter, Results
from regviz.ui.state.store import State, Store

_POINTER_ONLY = ("selection", "cursor", "legend")


class Canvas(Plot, Presenter):
    watches = ("snap",)

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__("Canvas")
        self.setObjectName("canvas")
        self._store = store
        self.notes: dict[str, str] = {}  # by who says them
        self.keys: dict[str, tuple[Swatch, ...]] = {}
        self.hint = ""
        # Holds the same mapping as `frame`, for scripts that drive the window through pyqtgraph.
        self.view_box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.scene().addItem(self.view_box)
        self.view_box.sigRangeChanged.connect(self._follow_view_box)
        self._syncing = False

        self._notice = Notice(self)
        self.framed.connect(self._follow_frame)

        layers = [kind() for kind in LAYERS]
        self._gestures = Gestures(store, self, layers)
        for name in (*(layer.name for layer in layers), "legend"):
            self.draw(name, ())
        self.hosts = [_Host(self, layer, store) for layer in layers]
        engine.add(self)
        for host in sorted(self.hosts, key=lambda host: host.layer.name not in ("fit", "map")):  # the fit first
            engine.add(host)
        engine.presented.connect(self._show_notes_and_keys)
        self._shown_keys: tuple[Swatch, ...] = ()
        self._legend = Legend

    def is_shown(self) -> bool:
        return bool(self.isVisible())

    def present(self, state: State, results: Results) -> None:
        self.set_figure(canvas_figure(state))

    def for_export(self) -> tuple[Figure, list[Mark]]:
        """Without what belongs to the pointer, and with the key above the frame."""
        pointer_only = {id(mark) for name in _POINTER_ONLY for mark in self.marks(name)}
        marks = [mark for mark in self.marks() if id(mark) not in pointer_only]
        return replace(self.figure, keys=self._shown_keys), marks

    @property
    def note(self) -> str:
        return " ".join(dict.fromkeys(filter(None, self.notes.values())))

    def _show_notes_and_keys(self) -> None:
        keys = tuple(dict.fromkeys(key for group in reversed(self.keys.values()) for key in group))
        legend = Legend if self._store.view.shows_output else MapLegend
        if (keys, legend) != (self._shown_keys, self._legend):
            self._shown_keys, self._legend = keys, legend
            self.draw("legend", [legend(keys)] if keys else [])
        self._notice.say(self.note or self.hint, self.frame, *shown(self._store.document.data, self._store.view))

    def _follow_frame(self) -> None:
        if self._notice.text():
            self._show_notes_and_keys()
        self._syncing = True
        self.view_box.setGeometry(self.frame.rect)
        x, y = self.frame.x, self.frame.y
        self.view_box.setRange(xRange=(x.low, x.high), yRange=(y.low, y.high), padding=0)
        self._syncing = False

    def _follow_view_box(self, _: object, ranges: list[list[float]], *__: object) -> None:
        if not self._syncing:
            (left, right), (bottom, top) = ranges
            self._store.set_view(self._store.view.with_window((left, right), (bottom, top)))


def canvas_figure(state: State) -> Figure:
    def axis(index: int) -> Axis:
        variable, span = state.document.data.variables[index], state.view.ranges[index]
        return Axis(
            *span,
            variable.name,
            dates=variable.is_date,
            grid_step=snap_step(span) if state.pointer.snap else None,
        )

    across, up = state.view.axes
    if state.view.shows_output:
        return Figure(axis(across), axis(up))
    return MapFigure(axis(across), axis(up), scale=variable_axis(state.document.data, state.view, -1))


class _Host(Presenter):
    """Seats one layer with the engine."""

    def __init__(self, canvas: Canvas, layer: Layer, store: Store) -> None:
        self.canvas, self.layer, self._store = canvas, layer, store
        self.watches = layer.watches
        self._drawing: Drawing = NOTHING
        self._overdue = self._only_detail_is_missing = False
        canvas.keys[layer.name] = ()

    def is_shown(self) -> bool:
        """Most layers are off, and cost nothing once they have been cleared."""
        return (self._drawing is not NOTHING or self.layer.is_on(self._store.state)) and self.canvas.is_shown()

    def wants(self, state: State) -> Sequence[Query[Any]]:
        return self.layer.wants(state) if self.layer.is_on(state) else ()

    def present(self, state: State, results: Results) -> None:
        drawing = self.layer.draw(state, results) if self.layer.is_on(state) else NOTHING
        if drawing is not self._drawing:
            name, self._drawing = self.layer.name, drawing
            self.canvas.draw(name, drawing.marks, cached=drawing.cached)
            self.canvas.keys[name], self.canvas.notes[name] = drawing.keys, drawing.note
        if (only_detail := self.layer.name == "map" and results.fresh(Mapped)) != self._only_detail_is_missing:
            self._only_detail_is_missing = only_detail
            self.set_overdue(self._overdue)

    def set_overdue(self, overdue: bool) -> None:
        self._overdue = overdue
        self.canvas.fade(self.layer.name, 0.3 if overdue and not self._only_detail_is_missing else 1.0)
