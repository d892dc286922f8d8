"""The one place where state changes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from regviz.arrays import Ints
from regviz.errors import InputError
from regviz.scene.document import Document
from regviz.scene.history import Filing, History, Moment
from regviz.scene.scenes import Scene
from regviz.scene.settings import PanelSettings
from regviz.scene.state import Pointer, State
from regviz.scene.view import View
from regviz.work import Cancelled

Edit = Callable[[Document], Document]


class Store(QObject):
    changed = Signal()
    told = Signal(str)  # a quiet notice, such as why an edit was refused

    def __init__(self, scene: Scene, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.state = State.of(scene)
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
        return self.state.scene

    def begin(self, label: str) -> "Gesture":
        """Start a drag: any number of previews that make one undo step."""
        self.settle()
        gesture = self.gesture = Gesture(self, label)
        self.point(before=self.document)
        return gesture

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

    def advance(self, label: str, state: State) -> None:
        """Take a whole state. If its document is another, that is one undo step, which restores the view too."""
        if state.document is not self.document:
            self.history.record(Moment(label, self.document, self.view))
        self.become(state)

    def start_afresh(self, state: State) -> None:
        """Take a whole state, with nothing to undo."""
        self.settle()
        self.history = History()
        self.state = state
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

    def adjust(self, kind: type[PanelSettings], /, **values: Any) -> None:
        """Change a panel's settings."""
        self.set_view(self.view.with_settings(kind, **values))

    def point(self, **changes: Any) -> None:
        """Change fields of the pointer."""
        if any(not same(getattr(self.pointer, name), value) for name, value in changes.items()):
            self.put(pointer=replace(self.pointer, **changes))

    def select(self, rows: Sequence[int] | Ints, **changes: Any) -> None:
        """Select the points that stand in these rows of the sample."""
        self.point(selection=self.document.data.ids[np.asarray(rows, np.intp)], **changes)

    def put(self, document: Document | None = None, view: View | None = None, pointer: Pointer | None = None) -> None:
        """Set parts of the state, with no undo step."""
        self.become(State(document or self.document, view or self.view, pointer or self.pointer, self.state.staging))

    def become(self, state: State) -> None:
        if state is not self.state:
            self.state = state.following(self.state)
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
            store.put(pointer=replace(store.pointer, before=None, dragged_from=None, band=None))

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
