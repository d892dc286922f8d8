"""Giving points a weight by hand."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from regviz import text
from regviz.arrays import Ints
from regviz.scene import columns
from regviz.ui.state.store import Edit, Store
from regviz.ui.widgets.asking import FieldsDialog
from regviz.ui.widgets.controls import described
from regviz.ui.widgets.dialogs import accepted
from regviz.ui.widgets.menus import Command

_HINT = "A point of weight 2 counts as two points. Zero excludes it. This multiplies any weight from a column."


def in_hand(store: Store) -> Ints:
    """The point under the pointer, unless it is one of the selection; or else the selection."""
    pointed, selection, data = store.pointer.pointed, store.pointer.selection, store.document.data
    return data.ids[data.rows_of(selection if pointed is None or pointed in selection else np.array([pointed]))]


def weight_commands(store: Store, parent: QWidget, which: Callable[[], Ints]) -> list[Command]:
    def apply(edit: Edit) -> None:
        ids = which()
        store.apply("Change weight", edit)
        if len(weights := set(store.document.points.frame.weights_of(ids).tolist())) == 1:
            store.told.emit(f"Weight {text.number(weights.pop())}")

    def scale(factor: float) -> None:
        apply(lambda document: columns.scale_weights(document, which(), factor))

    def ask() -> None:
        ids = which()
        box = described(QLineEdit(text.number(store.document.points.frame.weights_of(ids)[0])), "Weight", _HINT)
        box.selectAll()

        def use() -> None:
            changed = columns.weigh(store.document, ids, text.read_value(box.text()))
            store.apply("Change weight", lambda _: changed)

        accepted(FieldsDialog(parent, f"Weight of {text.counted(len(ids), 'point')}", _HINT, {"Weight": box}, use))

    def even() -> None:
        store.apply("Reset weights", lambda document: columns.weigh(document, document.points.frame.ids, 1))

    def has_some() -> bool:
        return len(which()) > 0

    return [
        Command("heavier", "&Double the weight", lambda: scale(2), "*", enabled=has_some),
        Command("lighter", "&Halve the weight", lambda: scale(0.5), "/", enabled=has_some),
        Command("set-weight", "Set the &weight…", ask, enabled=has_some),
        Command(
            "even-weights", "Reset &all weights", even, enabled=lambda: store.document.points.frame.weights is not None
        ),
    ]
