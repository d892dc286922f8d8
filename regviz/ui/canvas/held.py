"""Where the inputs that are off the axes stand."""

import math
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from regviz.arrays import LARGEST_VALUE
from regviz.data.variable import Variable
from regviz.figures.axis import round_step, snapped
from regviz.figures.canvas import held_variables
from regviz.params import Number
from regviz.queries.results import Results
from regviz.scene.state import State
from regviz.scene.view import Range, usual_places
from regviz.text import shortened
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.theme import GAP, theme_of
from regviz.ui.widgets.controls import (
    IconButton,
    LiveText,
    Picker,
    column,
    row,
    scrolling,
)
from regviz.ui.widgets.form import ControlGrid
from regviz.ui.widgets.slider import SliderRow, Travel

_ANY_VALUE = Number("", "", -LARGEST_VALUE, LARGEST_VALUE)
_MOST_ROWS = 2
_MOST_LISTED = 200  # a level among more is typed


class _HeldNumber(SliderRow):
    def __init__(self, variable: Variable, title: str, tip: str, store: Store) -> None:
        super().__init__(title, tip)
        self._variable, self._store, self.control = variable, store, self.slider
        self.box.typed.connect(self._type)

    def hold(self, value: float, span: Range) -> None:
        step = round_step((span[1] - span[0]) / 200)
        travel = Travel(snapped(span[0], step), snapped(span[1], step))
        digits = 1 + math.ceil(math.log10(max(abs(value) / step, 100)))  # finer than the slider's step
        if levels := self._variable.levels:
            travel = Travel(0, len(levels) - 1, whole=True)
        self.show_value(value, self._variable.shown(value, digits), travel)

    def _type(self, typed: str) -> None:
        with self._store.telling_refusals():
            self.slid.emit(_ANY_VALUE.clean(self._variable.name, self._variable.read(typed)))


class _HeldLevel(QWidget):
    slid = Signal(float)

    def __init__(self, variable: Variable, title: str, tip: str) -> None:
        super().__init__()
        (caption := LiveText("")).setText(title)
        levels = {str(place): shortened(level, 40) for place, level in enumerate(variable.levels or ())}
        self.control = Picker(title, tip, levels, look="small")
        self.control.picked.connect(lambda place: self.slid.emit(float(place)))
        self.setLayout(column(caption, self.control, gap=2))

    def hold(self, value: float, _: Range) -> None:
        self.control.select(str(min(max(round(value), 0), self.control.count() - 1)))


class HeldSliders(QWidget, Presenter):
    """A slider for each variable that is off the axes, or a list of its levels. Beyond two rows, they scroll."""

    watches = ("tool",)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._variables: tuple[Variable, ...] = ()
        self._rows: list[_HeldNumber | _HeldLevel] = []
        self._cells: list[QWidget] = []
        self._grid = ControlGrid()
        self._grid.setContentsMargins(0, 0, GAP, 0)
        self._area = scrolling(self._grid)
        tip = "Hold the inputs at their means or, if points are selected, at the means of those."
        self._recentre = IconButton("crosshair", "Hold at the means", self._hold_at_means, tip)
        self._recentre.setObjectName("hold-at-means")
        self.setLayout(row(self._area, self._recentre, gap=0))

    def is_shown(self) -> bool:
        return self.isVisible()

    def present(self, state: State, results: Results) -> None:
        data, view = state.document.data, state.view
        if data.variables != self._variables:
            self._rebuild(data.variables)
        held = held_variables(view)
        for index in held:
            self._rows[index].hold(view.held[index], view.ranges[index])
        makes_points = state.pointer.tool in ("point", "spray") and not state.document.locked
        self._rows[-1].setEnabled(makes_points)
        self._recentre.setVisible(held != [data.d])
        self._cells = [self._rows[index] for index in held]
        self._arrange()

    def _rebuild(self, variables: tuple[Variable, ...]) -> None:
        self._grid.arrange([])
        for stale in self._rows:
            stale.control.setObjectName("")
            stale.deleteLater()
        self._variables, self._rows = variables, []
        for index, variable in enumerate(variables):
            title, tip = (
                variable.plain_name,
                f"The {variable.plain_name} at which the fit is shown, and new points are.",
            )
            if index == len(variables) - 1:
                title, tip = f"New {variable.name}", f"The {variable.name} that a click gives a new point."
            listed = variable.levels is not None and len(variable.levels) <= _MOST_LISTED
            made = _HeldLevel(variable, title, tip) if listed else _HeldNumber(variable, title, tip, self._store)
            made.setParent(self._grid)
            made.hide()
            made.control.setObjectName(f"held-{index}")
            made.slid.connect(partial(self._hold, index))
            self._rows.append(made)

    def _arrange(self) -> None:
        if self._cells:
            columns = max(self.width() // theme_of(self).px(190), 1)
            self._grid.arrange(self._cells, columns if len(self._cells) > 1 else min(columns, 2))
            rows = min(-(-len(self._cells) // columns), _MOST_ROWS)
            self._area.setFixedHeight(rows * (max(cell.sizeHint().height() for cell in self._cells) + GAP) - GAP + 2)

    def _hold(self, index: int, value: float) -> None:
        self._store.set_view(self._store.view.with_held(index, value))

    def _hold_at_means(self) -> None:
        data, selection = self._store.document.data, self._store.state.selected
        if data.n:
            usual = usual_places(data.take(selection) if len(selection) else data)
            self._store.look(held=(*usual[:-1], self._store.view.held[-1]))

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._arrange()
