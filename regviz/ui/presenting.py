"""Presenter mode: full screen, large type, a halo round the pointer, and a clicker's two keys."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMainWindow

from regviz.ui.appearance import Appearance
from regviz.ui.canvas.modes import leave_mode, mode_of
from regviz.ui.state.playback import step_fold
from regviz.ui.state.pointer import no_points
from regviz.ui.state.store import Store
from regviz.ui.widgets.halo import Halo


class Presenting:
    def __init__(self, window: QMainWindow, store: Store, appearance: Appearance) -> None:
        self._window, self._store, self._appearance = window, store, appearance
        self._halo = Halo(window)
        self._state_before = Qt.WindowState.WindowNoState
        self.panels_wanted = False
        self.turn_page: Callable[[int], None] | None = None  # set while a lesson is open

    @property
    def active(self) -> bool:
        return self._appearance.presenting

    @property
    def shows_panels(self) -> bool:
        return not self.active or self.panels_wanted or self.turn_page is not None

    def toggle(self) -> None:
        window, entering = self._window, not self.active
        if entering:
            self._state_before = window.windowState()
        self._appearance.presenting = entering
        self._appearance.screen_height = window.screen().size().height()
        window.menuBar().setVisible(not entering)
        window.statusBar().setVisible(not entering)
        self._halo.follow(entering)
        self._appearance.changed.emit()
        window.setWindowState(Qt.WindowState.WindowFullScreen if entering else self._state_before)

    def click(self, direction: int) -> None:
        """A clicker's key: the reveal, or the folds one by one, and then on to the next step."""
        store = self._store
        if direction > 0 and store.view.stage == "canvas" and "fit" not in store.view.layers:
            leave_mode(store)
            store.set_view(store.view.with_layer("fit", True))
            return
        in_lesson = self.turn_page is not None
        has_folds = store.view.stage == "canvas" and (not in_lesson or "fold-errors" in store.view.panels)
        if has_folds and direction < 0 and store.pointer.fold is not None:
            step_fold(store, -1)
            return
        if has_folds and direction > 0 and step_fold(store, 1):
            return
        if self.turn_page is not None:
            self.turn_page(direction)

    def escape(self) -> None:
        """Esc cancels the gesture, then the mode, then whatever else is held, and last the presentation."""
        store, pointer = self._store, self._store.pointer
        if store.gesture is not None:
            store.gesture.cancel()
        elif mode_of(store.state):
            leave_mode(store, keep=False)
        elif pointer.what_if or pointer.fold is not None:
            store.point(what_if=False, trial=None, fold=None, hovered_fold=None)
        elif self.active:
            self.toggle()
        elif store.view.maximised:
            store.look(maximised=None)
        else:
            store.point(selection=no_points())
