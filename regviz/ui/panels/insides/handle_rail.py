"""The centres, knots and widths that can be dragged in the basis panel."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit, QMenu, QToolButton

from regviz.figures.insides.basis_functions import RAIL, drawn_curves, width_grips
from regviz.figures.places import settled
from regviz.models.capabilities import Handles
from regviz.queries.inspection import BasisCurves
from regviz.scene import handles as handle_edits
from regviz.scene.document import Document
from regviz.scene.typed_handles import read_positions, written_positions
from regviz.ui.state.store import Store
from regviz.ui.widgets.asking import FieldsDialog
from regviz.ui.widgets.controls import IconButton, described, styled
from regviz.ui.widgets.dialogs import accepted
from regviz.ui.widgets.touch import Drag, Touch, nearest


class HandleRail:
    """A strip under the functions: drag a handle along it, click it to add one, right-click to remove one."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._curves: BasisCurves | None = None
        self._last: int | None = None
        self.button = IconButton(
            "sliders-horizontal",
            "Centres and knots",
            lambda: None,
            "Drag the triangles to move centres or knots, and the rings to change one width. "
            "Click the strip to add one; right-click to remove it. They can be typed here.",
        )
        styled(self.button, "tight").setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.button.setMenu(menu := QMenu(self.button))
        menu.addAction("Type the positions…", self._type)
        for title, edit in (
            ("Space evenly", handle_edits.evenly_spaced),
            ("Put at quantiles of x", handle_edits.at_quantiles),
            ("Put at the data points", handle_edits.at_points),
            ("Add one", self._added_in_gap),
            ("Remove one", self._without_last),
        ):
            menu.addAction(title, partial(self._apply, title, edit))

    def hold(self, curves: BasisCurves | None) -> None:
        self._curves = curves
        self.button.setVisible(self._handles is not None)

    @property
    def _handles(self) -> Handles | None:
        return self._curves.handles if self._curves else None

    def press(self, touch: Touch) -> Drag | None:
        if (curves := self._curves) is None or (handles := curves.handles) is None:
            return None
        frame, axis = touch.frame, self._store.view.axes[0]
        if frame.y.share(touch.y) > RAIL:
            x, y = width_grips(handles, axis, curves.positions, drawn_curves(self._store.state, curves)).T
            index = nearest(touch, frame.px(x), frame.py(y))
            return None if index is None or touch.secondary else self._drag_width(handles, index)
        index = nearest(touch, frame.px(handles.positions[:, axis]), np.array(touch.pixel.y()))
        if not touch.secondary:
            return self._drag_position(handles, index, touch)
        if index is not None:
            self._apply(f"Remove {handles.noun}", lambda d, held: handle_edits.removed(d, held, index))
        return None

    def _drag_position(self, handles: Handles, index: int | None, touch: Touch) -> Drag:
        store, axis = self._store, self._store.view.axes[0]
        gesture = store.begin(f"{'Add' if index is None else 'Move'} {handles.noun}")
        self._last = index

        def move(to: Touch) -> None:
            position = np.array(
                store.view.held[: handles.positions.shape[1]] if index is None else handles.positions[index]
            )
            position[axis] = settled(store.state, (to.x, 0))[0]
            if index is None:
                gesture.preview(lambda document: handle_edits.added(document, handles, position))
            else:
                gesture.preview(lambda document: handle_edits.moved(document, handles, index, position))

        if index is None:
            move(touch)
        return Drag(move, gesture.commit)

    def _drag_width(self, handles: Handles, index: int) -> Drag:
        gesture, axis = self._store.begin("Change width"), self._store.view.axes[0]

        def move(to: Touch) -> None:
            least = (to.frame.x.high - to.frame.x.low) / 300
            reach = float(f"{max(abs(to.x - handles.positions[index, axis]), least):.3g}")
            gesture.preview(lambda document: handle_edits.widened(document, handles, index, axis, reach))

        return Drag(move, gesture.commit)

    def _type(self) -> None:
        if (handles := self._handles) is None:
            return
        store, known = self._store, handles.positions
        variables, nouns = store.document.data.inputs[: known.shape[1]], f"{handles.noun}s"
        box = described(QLineEdit(maxLength=10**6), nouns.capitalize())
        box.setText(written_positions(known, variables))
        box.selectAll()

        def use() -> None:
            if not np.array_equal(positions := read_positions(box.text(), variables, known), known):
                placed = handle_edits.placed(store.document, handles, positions)  # a refusal keeps the dialog open
                store.apply(f"Type {nouns}", lambda _: placed)

        hint = f"Values of {', '.join(v.plain_name for v in variables)}, with semicolons between the {nouns}."
        accepted(FieldsDialog(self.button.window(), f"Type the {nouns}", hint, {nouns.capitalize(): box}, use))

    def _apply(self, label: str, edit: Callable[[Document, Handles], Document]) -> None:
        if (handles := self._handles) is not None:
            self._store.apply(label, lambda document: edit(document, handles))

    def _added_in_gap(self, document: Document, handles: Handles) -> Document:
        view = self._store.view
        edges = np.sort([*document.data.ranges[view.axes[0]], *handles.positions[:, view.axes[0]]])
        position, widest = np.array(view.held[:-1]), int(np.argmax(np.diff(edges)))
        position[view.axes[0]] = edges[widest : widest + 2].mean()
        return handle_edits.added(document, handles, position)

    def _without_last(self, document: Document, handles: Handles) -> Document:
        """Remove the handle that was touched last, or else the final one."""
        count = len(handles.positions)
        index, self._last = self._last if self._last is not None and self._last < count else count - 1, None
        return handle_edits.removed(document, handles, index) if count else document
