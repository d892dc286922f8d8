"""Going on and off the stage, and a clicker's two keys outside a lesson."""

from collections import deque

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMainWindow, QWidget

from regviz.scene import playback
from regviz.scene.state import State, no_points
from regviz.scene.timeline import FOLDS, TRAINING
from regviz.ui.appearance import Appearance
from regviz.ui.canvas.modes import leave_mode
from regviz.ui.projector.blank import Blank
from regviz.ui.projector.halo import Halo
from regviz.ui.projector.number_boxes import NumberBoxes
from regviz.ui.projector.pen import Pen
from regviz.ui.projector.wings import Wings
from regviz.ui.state.clock import Clock
from regviz.ui.state.store import Store
from regviz.ui.theme import service_of

_FULL_SCREEN = Qt.WindowState.WindowFullScreen


class Projector(QObject):
    panels_toggled = Signal()
    toggled = Signal(bool)

    def __init__(self, window: QMainWindow, stage: QWidget, store: Store, appearance: Appearance) -> None:
        super().__init__(window)
        self._window, self._store, self._appearance = window, store, appearance
        self._halo, self.wings, self.pen, self.blank = Halo(window), Wings(window), Pen(stage), Blank(window)
        self.number_boxes = NumberBoxes(window, self.blank)
        self.wings.changed.connect(self._follow_wings)
        store.changed.connect(lambda: self.pen.turn_to(store.state.staging.page))
        self._clicks: deque[tuple[State, State]] = deque(maxlen=200)  # the state before each, and after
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
        self.pen.take_up(False)
        self.pen.wipe(everywhere=True)
        self.blank.cover(False)
        self._appearance.changed.emit()
        self.wings.keep(active)
        self.number_boxes.watch(active)
        self.toggled.emit(active)

    def _follow_wings(self) -> None:
        self._halo.hide()
        self._halo.setEnabled(not self.wings.asleep)

    def click(self, direction: int) -> None:
        """What is hidden, then the fit, then the stages or the folds one by one. Going back undoes each in turn."""
        store, state = self._store, self._store.state
        if direction < 0:
            if self._clicks and _same_scene(self._clicks[-1][1], state):
                store.advance("Back one click", self._clicks.pop()[0])
            elif state.view.training_stage is not None:
                self._step_stage(-1)
            elif state.view.fold is not None:
                store.become(playback.fold_stepped(state, -1))
            else:
                store.become(playback.veils_stepped(state, -1))
            return
        if state.view.veils.hidden:
            store.become(playback.veils_stepped(state, 1))
        elif state.view.stage != "canvas":
            return
        elif state.mode or not state.shows_fit:
            leave_mode(store)
            store.set_view(store.view.with_layer("fit", True))
        elif state.view.training_stage is not None:
            self._step_stage(1)
        else:
            store.become(playback.fold_stepped(state, 1))
        self._clicks.append((state.pointing(playing_to=None), store.state))

    def _step_stage(self, direction: int) -> None:
        clock = service_of(self._window, "clock", Clock)
        assert clock is not None
        state, last = self._store.state, clock.last
        self._store.become(playback.at_stage(state, playback.stage_reached(state, last) + direction, last))

    def escape(self) -> None:
        """Esc cancels the gesture, then the mode, then whatever else is held, and last the presentation."""
        store, pointer = self._store, self._store.pointer
        if store.gesture is not None:
            store.gesture.cancel()
        elif self.pen.drawing:
            self.pen.take_up(False)
        elif store.state.mode and not store.state.staging.holds_mode:
            leave_mode(store, keep=False)
        elif pointer.what_if or store.view.fold is not None:
            store.become(playback.placed(store.state, FOLDS, None).pointing(what_if=False, trial=None))
        elif store.view.training_stage is not None:
            store.become(playback.placed(store.state, TRAINING, None))
        elif self.active:
            self.toggle()
        elif store.view.maximised:
            store.look(maximised=None)
        else:
            store.point(selection=no_points())


def _same_scene(one: State, other: State) -> bool:
    return one.document is other.document and one.view == other.view
