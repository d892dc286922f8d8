"""The controls for several inputs: how they are shown, and where those that are off the axes stand."""

import math
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from regviz.arrays import LARGEST_VALUE
from regviz.data.variable import Variable
from regviz.figures.axis import round_step, snapped
from regviz.figures.canvas import held_variables
from regviz.models.capabilities import Handles
from regviz.params import Number
from regviz.queries.results import Results
from regviz.queries.surfaces import Placed
from regviz.scene import handles as handle_edits
from regviz.scene.settings import InputsSettings
from regviz.scene.state import State
from regviz.scene.view import View, usual_places
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.theme import GAP, TIGHT, theme_of
from regviz.ui.widgets.controls import STRETCH, IconButton, Picker, described, holder, label, row, scrolling
from regviz.ui.widgets.form import ControlGrid
from regviz.ui.widgets.offers import mode_buttons
from regviz.ui.widgets.slider import SliderRow, Travel

_ANY_VALUE = Number("", "", -LARGEST_VALUE, LARGEST_VALUE)
_MOST_ROWS = 2


class InputsBar(QWidget, Presenter):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._handles: Handles | None = None
        self.pictures = mode_buttons(InputsSettings.param("view"))
        self.pictures.picked.connect(lambda picture: self._show(store.view.with_picture(picture)))
        self._axes = (
            Picker("Input across", "The input that runs across the plot.", look="small"),
            Picker("Input up", "The input that runs up the map.", look="small"),
        )
        for side, (picker, name) in enumerate(zip(self._axes, ("input-across", "input-up"), strict=True)):
            picker.setObjectName(name)
            picker.setMaximumWidth(150)
            picker.picked.connect(lambda key, side=side: self._show(store.view.with_axis(side, int(key))))
        self._by = label("by", "muted")
        self._centres = described(QCheckBox("Centres"), "Show the centres", InputsSettings.param("centres").help)
        self._centres.clicked.connect(lambda on: store.adjust(InputsSettings, centres=on))
        add = IconButton("plus", "Add a centre", self._add, "Add a centre on the point that is furthest from any.")
        remove = IconButton("minus", "Remove a centre", self._remove, "Remove the newest centre.")
        for widget, name in ((self._centres, "show-centres"), (add, "add-centre"), (remove, "remove-centre")):
            widget.setObjectName(name)
        self._centre_controls = holder(row(self._centres, remove, add, gap=0))
        across, up = self._axes
        self.setLayout(row(self.pictures, STRETCH, self._centre_controls, across, self._by, up, gap=TIGHT))

    def is_shown(self) -> bool:
        return self.isVisible()

    def wants(self, state: State) -> list[Placed]:
        return [Placed(state.document.model, state.document.data)]

    def present(self, state: State, results: Results) -> None:
        view, picture = state.view, state.view.picture
        self.pictures.select(picture)
        names = {str(index): name for index, name in enumerate(v.name for v in state.document.data.inputs)}
        for picker, variable in zip(self._axes, view.axes, strict=True):
            picker.offer(names)
            picker.select(str(variable))
            picker.setVisible(picture != "actual" and variable < len(names))
        self._by.setVisible(picture not in ("slice", "actual"))
        self._handles = results.value(Placed)
        self._centre_controls.setVisible(self._handles is not None and picture in ("map", "both"))
        self._centres.setChecked(view.settings(InputsSettings).centres)

    def _show(self, view: View) -> None:
        if view.axes != self._store.view.axes:  # places on the old axes mean nothing on the new
            self._store.point(hover=None, probe=None, trial=None)
        self._store.set_view(view)

    def _add(self) -> None:
        if (handles := self._handles) is not None:
            self._store.apply("Add centre", lambda document: handle_edits.in_emptiest_place(document, handles))

    def _remove(self) -> None:
        if (handles := self._handles) is not None and (count := len(handles.positions)):
            self._store.apply("Remove centre", lambda document: handle_edits.removed(document, handles, count - 1))


class HeldSliders(QWidget, Presenter):
    """A slider for each variable that is off the axes. Beyond two rows of them, they scroll."""

    watches = ("tool",)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._variables: tuple[Variable, ...] = ()
        self._rows: list[SliderRow] = []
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
            value, (low, high) = view.held[index], view.ranges[index]
            step = round_step((high - low) / 200)
            travel = Travel(snapped(low, step), snapped(high, step))
            digits = 1 + math.ceil(math.log10(max(abs(value) / step, 100)))  # finer than the slider's step
            if levels := data.variables[index].levels:
                travel = Travel(0, max(len(levels) - 1, 1), whole=True)
            self._rows[index].show_value(value, data.variables[index].shown(value, digits), travel)
        self._rows[-1].setEnabled(
            state.pointer.tool in ("point", "spray") and not state.document.locked
        )  # only they make new points
        self._recentre.setVisible(held != [data.d])
        self._cells = [self._rows[index] for index in held]
        self._arrange()

    def _rebuild(self, variables: tuple[Variable, ...]) -> None:
        self._grid.arrange([])
        for stale in self._rows:
            stale.slider.setObjectName("")
            stale.deleteLater()
        self._variables, self._rows = variables, []
        for index, variable in enumerate(variables):
            if index == len(variables) - 1:
                made = SliderRow(f"New {variable.name}", f"The {variable.name} that a click gives a new point.")
            else:
                made = SliderRow(
                    variable.plain_name, f"The {variable.plain_name} at which the fit is shown, and new points are."
                )
            made.setParent(self._grid)
            made.hide()
            made.slider.setObjectName(f"held-{index}")
            made.slid.connect(partial(self._hold, index))
            made.box.typed.connect(partial(self._type, index))
            self._rows.append(made)

    def _arrange(self) -> None:
        if self._cells:
            columns = max(self.width() // theme_of(self).px(190), 1)
            self._grid.arrange(self._cells, columns if len(self._cells) > 1 else min(columns, 2))
            rows = min(-(-len(self._cells) // columns), _MOST_ROWS)
            self._area.setFixedHeight(rows * (self._cells[0].sizeHint().height() + GAP) - GAP + 2)

    def _hold(self, index: int, value: float) -> None:
        self._store.set_view(self._store.view.with_held(index, value))

    def _type(self, index: int, typed: str) -> None:
        variable = self._variables[index]
        with self._store.telling_refusals():
            self._hold(index, _ANY_VALUE.clean(variable.name, variable.read(typed)))

    def _hold_at_means(self) -> None:
        data, selection = self._store.document.data, self._store.state.selected
        if data.n:
            usual = usual_places(data.take(selection) if len(selection) else data)
            self._store.look(held=(*usual[:-1], self._store.view.held[-1]))

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._arrange()
