"""Presenter mode: full screen, large type, a halo round the pointer, and a clicker's two keys."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from regviz.ui.canvas.modes import leave_mode, mode_of
from regviz.ui.canvas.tools import sketch
from regviz.ui.state.playback import step_fold
from regviz.ui.state.pointer import no_points
from regviz.ui.widgets.halo import Halo

if TYPE_CHECKING:
    from regviz.ui.window import Window

_FULL_SCREEN = Qt.WindowState.WindowFullScreen


class Presenting:
    def __init__(self, window: "Window") -> None:
        self._window, self._store, self._appearance = window, window.store, window.appearance
        self._halo = Halo(window)
        self._state_before = Qt.WindowState.WindowNoState
        self.panels_wanted = False

    @property
    def active(self) -> bool:
        return self._appearance.presenting

    @property
    def shows_panels(self) -> bool:
        return not self.active or self.panels_wanted or self._window.lesson is not None

    def toggle(self) -> None:
        window, entering = self._window, not self.active
        if entering:
            self._state_before = window.windowState()
            self.panels_wanted = self._store.view.maximised is not None
        self._set_active(entering)
        window.setWindowState(self._state_before | _FULL_SCREEN if entering else self._state_before)

    def follow_system(self) -> None:
        """The system has its own ways out of full screen, such as the green button on macOS."""
        if self.active and not (self._window.isFullScreen() or self._window.isMinimized()):
            self._set_active(False)

    def _set_active(self, active: bool) -> None:
        self._appearance.presenting = active
        self._window.menuBar().setVisible(not active)
        self._window.statusBar().setVisible(not active)
        self._halo.follow(active)
        self._appearance.changed.emit()

    def click(self, direction: int) -> None:
        """A clicker's key: the reveal, or the folds one by one. A lesson has its own order."""
        store = self._store
        if self._window.lesson is not None:
            self._window.lesson.turn(direction)
        elif store.view.stage != "canvas":
            return
        elif direction > 0 and (mode_of(store.state) or "fit" not in store.view.layers):
            leave_mode(store)
            store.set_view(store.view.with_layer("fit", True))
        elif direction > 0 or store.pointer.fold is not None:
            step_fold(store, direction)

    def escape(self) -> None:
        """Esc cancels the gesture, then the mode, then whatever else is held, and last the presentation."""
        store, pointer = self._store, self._store.pointer
        set_by_lesson = self._window.stage.mode_bar.suppressed  # leaving such a mode would give the answer away
        if store.gesture is not None:
            store.gesture.cancel()
        elif mode_of(store.state) and not set_by_lesson:
            leave_mode(store, keep=False)
        elif pointer.sketching and store.document.sketch.x:
            sketch.clear(store)
        elif pointer.what_if or pointer.fold is not None:
            store.point(what_if=False, trial=None, fold=None, hovered_fold=None)
        elif self.active:
            self.toggle()
        elif store.view.maximised:
            store.look(maximised=None)
        else:
            store.point(selection=no_points())
