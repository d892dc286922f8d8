"""Presenter mode: full screen, large type, a halo round the pointer, and a clicker's two keys."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMainWindow

from regviz.scene import playback
from regviz.scene.state import no_points
from regviz.scene.timeline import FOLDS
from regviz.ui.appearance import Appearance
from regviz.ui.canvas.modes import leave_mode
from regviz.ui.canvas.tools import sketch
from regviz.ui.state.store import Store
from regviz.ui.widgets.halo import Halo

_FULL_SCREEN = Qt.WindowState.WindowFullScreen


class Projector(QObject):
    panels_toggled = Signal()

    def __init__(self, window: QMainWindow, store: Store, appearance: Appearance) -> None:
        super().__init__(window)
        self._window, self._store, self._appearance = window, store, appearance
        self._halo = Halo(window)
        self._state_before = Qt.WindowState.WindowNoState
        self.panels_wanted = False

    @property
    def active(self) -> bool:
        return self._appearance.presenting

    @property
    def shows_panels(self) -> bool:
        return not self.active or self.panels_wanted or self._store.state.staging.in_lesson

    def want_panels(self, wanted: bool) -> None:
        self.panels_wanted = wanted
        self.panels_toggled.emit()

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
        """A clicker's key outside a lesson: the reveal, or the folds one by one."""
        store = self._store
        if store.view.stage != "canvas":
            return
        if direction > 0 and (store.state.mode or not store.state.shows_fit):
            leave_mode(store)
            store.set_view(store.view.with_layer("fit", True))
        elif direction > 0 or store.view.fold is not None:
            store.become(playback.fold_stepped(store.state, direction))

    def escape(self) -> None:
        """Esc cancels the gesture, then the mode, then whatever else is held, and last the presentation."""
        store, pointer = self._store, self._store.pointer
        if store.gesture is not None:
            store.gesture.cancel()
        elif store.state.mode and not store.state.staging.holds_mode:
            leave_mode(store, keep=False)
        elif pointer.sketching and store.document.sketch.x:
            sketch.clear(store)
        elif pointer.what_if or store.view.fold is not None:
            store.become(playback.placed(store.state, FOLDS, None).pointing(what_if=False, trial=None))
        elif self.active:
            self.toggle()
        elif store.view.maximised:
            store.look(maximised=None)
        else:
            store.point(selection=no_points())
