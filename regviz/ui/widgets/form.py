"""Controls generated from parameter declarations."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from statistics import fmean
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from regviz import text
from regviz.models.base import Model
from regviz.params import Choice, Declared, Flag, Integer, NamedNumbers, Number, Scale, Typed
from regviz.scene.document import Document
from regviz.ui.state.store import SliderEdits, Store
from regviz.ui.theme import GAP, PAD, TIGHT
from regviz.ui.widgets.controls import ButtonRow, IconButton, Picker, column, described, label, row, styled, vacate
from regviz.ui.widgets.slider import SliderRow, Travel
from regviz.ui.widgets.typed import NumbersRow, TypedRow
from regviz.validation.scores import model_for

_NO_SCALE = Scale()


class Form:
    """A control for each parameter of one declared value in the document. A drag is one undo step.

    It is not a widget: lay out `controls`, which lists those that apply, in a `ControlGrid`.
    """

    def __init__(
        self,
        store: Store,
        parent: QWidget,
        prefix: str,
        read: Callable[[Document], Any],
        write: Callable[[Document, Any], Document],
    ) -> None:
        self.controls: list[QWidget] = []
        self._store, self._parent, self._prefix, self._read, self._write = store, parent, prefix, read, write
        self._kind: type | None = None
        self._rows: dict[str, _NumberRow | _ChoiceRow | _FlagRow | TypedRow | NumbersRow] = {}
        self._edits = SliderEdits(store)

    def show(
        self,
        owner: Declared | None,
        scale: Scale = _NO_SCALE,
        in_force: Declared | None = None,
        without: Collection[str] = (),
    ) -> None:
        """`in_force` supplies the values of parameters that follow the data."""
        if type(owner) is not self._kind:
            self._rebuild(owner)
        self.controls = []
        for name, control in self._rows.items():
            if owner is not None and name not in without and owner.applies(name, scale.inputs):
                control.display(owner, in_force if type(in_force) is self._kind else None, scale)
                self.controls.append(control)

    def among(self, names: Collection[str]) -> list[QWidget]:
        """Those of `controls` that are for these parameters."""
        return [control for name, control in self._rows.items() if name in names and control in self.controls]

    def set(self, name: str, value: Any, *, merge: bool = False) -> None:
        def edit(document: Document) -> Document:
            owner = self._read(document)
            if not isinstance(owner, Declared) or self._kind is not type(
                owner
            ):  # the control has outlived what it controlled
                return document
            changed = owner.with_value(name, owner.parse(name, value, in_box=True) if isinstance(value, str) else value)
            return document if changed == owner else self._write(document, changed)

        self._edits.make(f"Change {name.replace('_', ' ')}", edit, merge=merge)

    def _check(self, name: str, typed: str) -> None:
        """Raises InputError, also for a name that is none of the data's."""
        document = self._store.document
        if isinstance(owner := self._read(document), Model) and type(owner) is self._kind:
            model_for(owner.with_value(name, typed), document.data).resolved(document.data.x[:0])

    def grab(self, name: str) -> None:
        self._edits.grab(f"Change {name.replace('_', ' ')}")

    def release(self) -> None:
        self._edits.release()

    def _rebuild(self, owner: Declared | None) -> None:
        self._edits = SliderEdits(self._store)  # a drag on a slider that has gone is forgotten
        old, self._kind, self._rows = self._rows, type(owner), {}
        for stale in old.values():
            stale.control.setObjectName("")
            stale.hide()
            stale.deleteLater()
        for name, param in owner.params().items() if owner else ():
            made: _NumberRow | _ChoiceRow | _FlagRow | TypedRow | NumbersRow
            if isinstance(param, Number):
                made = _NumberRow(self, name, param)
            elif isinstance(param, Choice):
                made = _ChoiceRow(self, name, param)
            elif isinstance(param, Flag):
                made = _FlagRow(self, name, param)
            elif isinstance(param, Typed):
                made = TypedRow(name, param, partial(self._check, name), partial(self.set, name))
            elif isinstance(param, NamedNumbers):
                made = NumbersRow(name, param, partial(self.set, name))
            else:
                continue  # positions belong to the Basis panel
            made.setParent(self._parent)
            made.hide()
            made.control.setObjectName(f"{self._prefix}-{name}")
            self._rows[name] = made


class _NumberRow(SliderRow):
    def __init__(self, form: Form, name: str, param: Number) -> None:
        super().__init__(param.label, param.help)
        self.control, self._name, self._param = self.slider, name, param
        self.box.setPlaceholderText(param.unset)
        self._automatic = IconButton("rotate-ccw", param.unset or "Follow the data again", lambda: form.set(name, None))
        styled(self._automatic, "bare")
        self.heading.insertWidget(1, self._automatic)
        self._stops = ButtonRow({repr(v): (t, param.help) for v, t in (param.stops or {}).items()})
        if layout := self.layout():
            layout.addWidget(self._stops)
        self._stops.setHidden(not param.stops)
        self._stops.picked.connect(lambda value: form.set(name, float(value)))
        self.slid.connect(lambda value: form.set(name, value, merge=self.slider.repeating))
        self.box.typed.connect(lambda typed: form.set(name, typed.strip() or "auto"))
        self.slider.sliderPressed.connect(lambda: form.grab(name))
        self.slider.sliderReleased.connect(form.release)

    def display(self, owner: Declared, in_force: Declared | None, scale: Scale) -> None:
        param, own = self._param, getattr(owner, self._name)
        value = own if own is not None or in_force is None else getattr(in_force, self._name)
        # Positions placed by hand override a count, which then says how many there are.
        placed = (getattr(owner, other) for other in param.resets if isinstance(param, Integer))
        if counted := [
            len(p) for p, other in zip(placed, param.resets, strict=False) if _are_positions(owner, other, p)
        ]:
            value = counted[0]
        if isinstance(value, tuple):
            value, shown = fmean(value or [0]), "varies"
        elif value is None:
            value, shown = param.slider_range(owner, scale)[1] if param.unset else 0, ""
        else:
            shown = text.number(value, 3 if own is None else 12)
        low, high = param.slider_range(owner, scale)
        whole = isinstance(param, Integer)
        if whole and shown:
            low, high = min(low, value), max(high, value)
        log = param.log and low > 0 and not whole
        self.show_value(value, shown, Travel(low, high, whole, log, log and param.low == 0 and not param.above_low))
        self._automatic.setVisible(owner.follows_data(self._name) and own is not None)
        self._stops.select(repr(next((stop for stop in param.stops or () if stop == value), None)))


def _are_positions(owner: Declared, name: str, value: Any) -> bool:
    return isinstance(value, tuple) and not isinstance(owner.param(name), Number)


class _ChoiceRow(QWidget):
    def __init__(self, form: Form, name: str, param: Choice) -> None:
        super().__init__()
        self._name = name
        self.control = Picker(param.label, param.help, param.options)
        self.control.picked.connect(lambda key: form.set(name, key))
        layout = row(label(param.label), self.control)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def display(self, owner: Declared, *_: object) -> None:
        self.control.select(getattr(owner, self._name))


class _FlagRow(QCheckBox):
    def __init__(self, form: Form, name: str, param: Flag) -> None:
        super().__init__(param.label)
        self.control, self._name = described(self, param.label, param.help), name
        self.clicked.connect(lambda checked: form.set(name, checked))

    def display(self, owner: Declared, *_: object) -> None:
        self.setChecked(getattr(owner, self._name))


class ControlGrid(QWidget):
    """Controls in equal columns, in reading and tab order."""

    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(PAD + TIGHT)
        self._grid.setVerticalSpacing(GAP)
        self.setLayout(column(self._grid, None, gap=0))
        self._arranged: tuple[list[QWidget], int] = ([], 0)

    def arrange(self, cells: Sequence[QWidget], columns: int = 1) -> None:
        if (list(cells), columns) == self._arranged:
            return
        self._arranged = (list(cells), columns)
        for widget in vacate(self._grid):
            if widget not in cells:
                widget.hide()
        place = 0
        for cell in cells:
            span = min(2 if cell.property("wide") else 1, columns - place % columns)
            self._grid.addWidget(cell, *divmod(place, columns), 1, span)
            cell.show()
            place += span
        for index in range(max(columns, self._grid.columnCount())):
            self._grid.setColumnStretch(index, int(index < columns))
        stops = [
            widget
            for cell in cells
            for widget in (cell, *cell.findChildren(QWidget))
            if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.window() is cell.window()
        ]
        for earlier, later in zip(stops, stops[1:], strict=False):  # noqa: RUF007
            QWidget.setTabOrder(earlier, later)
