"""Playing, stepping and scrubbing through a model's stages."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from regviz.queries.results import Results
from regviz.queries.stages import LastStage
from regviz.scene import playback
from regviz.scene.timeline import MOST_STAGES, TRAINING
from regviz.ui.state.store import Store
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import IconButton, described, label, row, styled
from regviz.ui.widgets.slider import Reading, Slider, Travel
from regviz.ui.widgets.touch import Drag, Touch


class StageTransport(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._last = store, 0
        self._buttons = {
            "start": IconButton("skip-back", "To the start", lambda: self.go_to(0), "Show where the fit starts."),
            "back": IconButton("chevron-left", "Stage back", lambda: self.go_to(self._stage - 1), "One stage back."),
            "play": IconButton("play", "Play", self.toggle_playing, "Play the fit stage by stage, or pause."),
            "step": IconButton("chevron-right", "Next stage", lambda: self.go_to(self._stage + 1), "One stage on."),
        }
        for key, made in self._buttons.items():
            styled(made, "tight").setObjectName(f"training-{key}")
        self._slider = described(Slider(), "Stage", "How far the fit has come. Space plays it.")
        self._slider.setObjectName("training-stage")
        self._slider.valueChanged.connect(self.go_to)
        self._slider.installEventFilter(self)
        self._status = label(look="muted")
        self._status.setObjectName("training-status")
        self._status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(row(*self._buttons.values(), gap=0), self._slider, self._status, gap=TIGHT))

    @property
    def _stage(self) -> int:
        return playback.stage_reached(self._store.state, self._last)

    @property
    def _playing(self) -> bool:
        return self._store.view.training_stage is not None and self._store.pointer.playing_to is not None

    def show_stages(self, last: int) -> None:
        self._last, traits = last, self._store.document.model.traits
        words, widest = (f"{traits.stage_name} {stage:,} of {last:,}" for stage in (self._stage, last))
        self._status.setText(words)
        self._status.setMinimumWidth(self._status.fontMetrics().horizontalAdvance(widest + "0"))
        self._slider.show_reading(Reading(self._stage, words), Travel(traits.first_stage, last, whole=True))
        self._buttons["play"].set_picture("pause" if self._playing else "play")
        for key, made in self._buttons.items():
            goes_back = key in ("start", "back")
            made.setEnabled(self._stage > traits.first_stage if goes_back else key == "play" or self._stage < last)

    def go_to(self, stage: int) -> None:
        self._store.become(playback.at_stage(self._store.state, stage, self._last))

    def toggle_playing(self) -> None:
        state = self._store.state
        if self._playing:
            self.go_to(self._stage)
        else:
            first = self._stage if self._stage < self._last else state.document.model.traits.first_stage
            self._store.become(playback.playing(state, TRAINING, first, MOST_STAGES))

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and (event.type(), event.key()) == (QEvent.Type.KeyPress, Qt.Key.Key_Space):
            self.toggle_playing()
            return True
        return False


def scrubbing(store: Store, results: Results, touch: Touch) -> Drag | None:
    """The playhead follows the pointer along a chart that has the stages across it."""
    if (last := results.value(LastStage)) is None:
        return None

    def move(to: Touch) -> None:
        store.become(playback.at_stage(store.state, round(to.x), last))

    move(touch)
    return Drag(move)
