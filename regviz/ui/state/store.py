"""The one place where state changes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from regviz.arrays import Ints
from regviz.errors import InputError
from regviz.scene.document import Document
from regviz.scene.history import Filing, History, Moment
from regviz.scene.scenes import Scene
from regviz.scene.view import View
from regviz.ui.state.pointer import Pointer
from regviz.work import Cancelled

Edit = Callable[[Document], Document]


@dataclass(frozen=True)
class State:
    document: Document
    view: View
    pointer: Pointer

    @cached_property
    def selected(self) -> Ints:
        """Where the selected points stand in the sample."""
        return self.document.data.rows_of(self.pointer.selection)


class Store(QObject):
    changed = Signal()
    told = Signal(str)  # a quiet notice, such as why an edit was refused

    def __init__(self, scene: Scene, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.state = State(scene.document, scene.view, Pointer())
        self.history = History()
        self.filing = Filing(clean=scene.document)
        self.gesture: Gesture | None = None
        self.may_replace: Callable[[Document], bool] = lambda _: True  # asks about work that other work would displace

    @property
    def document(self) -> Document:
        return self.state.document

    @property
    def view(self) -> View:
        return self.state.view

    @property
    def pointer(self) -> Pointer:
        return self.state.pointer

    @property
    def scene(self) -> Scene:
        return Scene(self.document, self.view)

    def begin(self, label: str) -> "Gesture":
        """Start a drag: any number of previews that make one undo step."""
        self.settle()
        self.gesture = Gesture(self, label)
        return self.gesture

    def settle(self) -> None:
        """End any drag where it stands."""
        if self.gesture is not None:
            self.gesture.commit()

    def apply(self, label: str, edit: Edit, *, merge: bool = False) -> None:
        """Make one undo step or, with `merge`, extend the last one if it has the same label."""
        self.settle()
        with self.telling_refusals():
            if (edited := edit(self.document)) is not self.document:
                if not (merge and self.history.undo_label == label and self.history.redo_label is None):
                    self.history.record(Moment(label, self.document, None))
                self.put(document=edited)

    def offer(self, label: str, scene: Scene) -> bool:
        """Open other work, unless the user would rather keep what is there."""
        if agreed := self.may_replace(scene.document):
            self.open(label, scene)
        return agreed

    def open(self, label: str, scene: Scene, filing: Filing | None = None) -> None:
        """Replace the work, as one step whose undoing restores it. By default the new work is untitled and clean."""
        self.settle()
        self.told.emit("")  # what was said of the old work no longer holds
        self.history.record(Moment(label, self.document, self.view, self.filing))
        self.filing = filing or Filing(clean=scene.document)
        self.put(scene.document, scene.view, Pointer(self.pointer.tool, self.pointer.snap))

    def forget_history(self) -> None:
        self.settle()
        self.history = History()
        self.changed.emit()

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def set_view(self, view: View) -> None:
        if view != self.view:
            self.put(view=view)

    def look(self, **changes: Any) -> None:
        """Change fields of the view."""
        self.set_view(replace(self.view, **changes))

    def point(self, **changes: Any) -> None:
        """Change fields of the pointer."""
        if any(not same(getattr(self.pointer, name), value) for name, value in changes.items()):
            self.put(pointer=replace(self.pointer, **changes))

    def select(self, rows: Sequence[int] | Ints, **changes: Any) -> None:
        """Select the points that stand in these rows of the sample."""
        self.point(selection=self.document.data.ids[np.asarray(rows, np.intp)], **changes)

    def put(self, document: Document | None = None, view: View | None = None, pointer: Pointer | None = None) -> None:
        """Set state with no undo step. The view and the pointer are kept true to the document."""
        before, document = self.document, document or self.document
        view, pointer = view or self.view, pointer or self.pointer
        if len(view.ranges) != document.data.d + 1:
            view = view.opened_on(document.data)
        if len(pointer.selection) and document.data.ids is not before.data.ids:
            present = document.data.rows_of(pointer.selection)
            if len(present) < len(pointer.selection):
                pointer = replace(pointer, selection=document.data.ids[present])
        if document.partition.count != before.partition.count:
            pointer = replace(pointer, fold=None, hovered_fold=None)
        self.state = State(document, view, pointer)
        self.changed.emit()

    @contextmanager
    def telling_refusals(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.told.emit(str(error))
        except Cancelled:
            self.told.emit("Cancelled.")

    def _travel(self, move: Callable[[Moment], Moment | None]) -> None:
        self.settle()
        if step := move(Moment("", self.document, self.view, self.filing)):
            self.filing = step.filing or self.filing
            self.put(step.document, step.view)


class Gesture:
    """A drag in progress. Once it has ended, for whatever reason, its methods do nothing."""

    def __init__(self, store: Store, label: str) -> None:
        self._store, self._label = store, label
        self.start = store.state

    @property
    def live(self) -> bool:
        return self._store.gesture is self

    def preview(self, edit: Edit) -> None:
        """Show an edit of the document as it was when the drag began."""
        if self.live:
            with self._store.telling_refusals():
                self._store.put(document=edit(self.start.document))

    def extend(self, edit: Edit) -> None:
        """Show an edit on top of the previews so far."""
        self.preview(lambda _: edit(self._store.document))

    def commit(self) -> None:
        if self.live:
            store = self._store
            if store.document is not self.start.document:
                reshaped = len(store.view.ranges) != len(self.start.view.ranges)
                store.history.record(Moment(self._label, self.start.document, self.start.view if reshaped else None))
            store.gesture = None
            store.put(pointer=replace(store.pointer, dragged_from=None, band=None))

    def cancel(self) -> None:
        if self.live:
            self._store.gesture = None
            self._store.put(self.start.document, self.start.view, self.start.pointer)


class SliderEdits:
    """Edits from a control: previews while its slider is held, and otherwise an undo step each."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._gesture: Gesture | None = None

    def grab(self, label: str) -> None:
        self._gesture = self._store.begin(label)

    def make(self, label: str, edit: Edit, *, merge: bool = False) -> None:
        if self._gesture is not None:
            self._gesture.preview(edit)
        else:
            self._store.apply(label, edit, merge=merge)

    def release(self) -> None:
        if self._gesture is not None:
            gesture, self._gesture = self._gesture, None
            gesture.commit()


def same(one: object, other: object) -> bool:
    """Equal, for plain values; identical, for arrays."""
    return one is other or (isinstance(one, tuple | str | int | float) and one == other)
