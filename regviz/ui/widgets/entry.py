"""Typing a point's coordinates, and entering what has only been typed."""

import re

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from regviz.arrays import Floats
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.scene import edits
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import described
from regviz.ui.widgets.typed import TypingBox


class PointEntry(QLineEdit):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("point-entry")
        described(self, "New point", "Type a point’s coordinates, such as 1.5, 2 or 1,5; 2, and press Enter.")
        self.setAcceptDrops(False)  # a dragged table goes to the window, as a copy
        self._store = store
        self.returnPressed.connect(self.add)

    def ask_for(self, data: Sample) -> None:
        self.setPlaceholderText("Add a point: " + ", ".join(variable.plain_name for variable in data.variables))

    def add(self) -> None:
        store = self._store
        with store.telling_refusals():
            rows = typed_row(self.text(), store.document.data)
            added = edits.add_points(store.document, rows)  # a refusal leaves the text to be mended
            store.apply("Add point", lambda _: added)
            self.clear()
            if not all(low <= value <= high for value, (low, high) in zip(rows[0], store.view.ranges, strict=True)):
                store.told.emit("The new point is outside the view. Fit the view to the points to see it.")


def typed_row(typed: str, data: Sample) -> Floats:
    """One point from "1.5, 2", "(1.5, 2)", "1.5 2" or, with decimal commas, "1,5; 2"."""
    inner = typed.strip().strip("()[]").strip()
    for separator in (r"\s*;\s*", r"\s*,\s+", r"\s+", r"\s*,\s*"):
        if len(parts := re.split(separator, inner)) == data.d + 1:
            return np.array([[v.read(part) for part, v in zip(parts, data.variables, strict=True)]])
    raise InputError(
        f"Type {data.d + 1} values with commas between them: {', '.join(v.plain_name for v in data.variables)}."
    )


def enter_typed_value(window: QWidget) -> None:
    """Do what Enter would, for a box that holds a value which the document does not have yet."""
    if isinstance(box := window.focusWidget(), TypingBox):
        box.flush()
    if isinstance(box, QLineEdit) and box.isModified() and box.text().strip():
        if isinstance(box, PointEntry):
            box.add()
        elif box.hasFocus():
            box.clearFocus()  # value boxes and cell editors take their value on losing it
            if box.isVisible():
                box.setFocus()
