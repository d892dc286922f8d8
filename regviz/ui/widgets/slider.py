"""A slider with a box for an exact value."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QAccessible, QAccessibleValueChangeEvent, QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QLineEdit, QSlider, QStyle, QWidget

from regviz.figures.axis import round_step, snapped
from regviz.text import number
from regviz.ui.state.clock import Clock, Reel
from regviz.ui.theme import TIGHT, service_of, theme_of
from regviz.ui.widgets.controls import IconButton, LiveText, column, described, row, styled
from regviz.ui.widgets.spoken import SpokenSlider

_STOPS = 200
_CLAIMING_EXPORT = QEvent.Type.ShortcutOverride, Qt.Key.Key_E, Qt.KeyboardModifier.ControlModifier
_BOX_EDGES = 17  # pixels of border, padding and cursor
_FRAMES = 1000  # values on the way through a whole run, so that every frame has a new one
_WHOLE_RUN, _SLOWEST_STOP = 8.0, 0.6  # seconds, when it plays
_PLAY_TIP = "Play this slider to its end, or pause. (Space)"


@dataclass(frozen=True)
class Travel:
    """How a slider's positions map to values."""

    low: float = 0.0
    high: float = 1.0
    whole: bool = False
    log: bool = False
    zero_first: bool = False  # on a log scale, the first stop is 0

    @property
    def positions(self) -> tuple[int, int]:
        return (int(self.low), int(min(self.high, 2**30))) if self.whole else (0, _STOPS)

    def value(self, position: float) -> float:
        if self.whole:
            return position
        if self.log:
            exact = self.low * (self.high / self.low) ** (position / _STOPS)
            return 0.0 if self.zero_first and position == 0 else float(f"{exact:.3g}")
        step = round_step((self.high - self.low) / _STOPS / 2.5)
        return min(max(snapped(self.low + (self.high - self.low) * position / _STOPS, step), self.low), self.high)

    def position(self, value: float) -> int:
        if self.whole:
            return int(min(value, 2**30))
        if value <= self.low or self.high <= self.low:
            return int(self.zero_first and value > 0)
        if self.log:
            return round(_STOPS * min(math.log(value / self.low) / math.log(self.high / self.low), 1))
        return round(_STOPS * min((value - self.low) / (self.high - self.low), 1))


@dataclass(frozen=True)
class Reading:
    value: float
    text: str


class Slider(QSlider):
    """A press anywhere takes the handle there, which is what a finger expects."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.repeating = False
        self.travel = Travel()
        self._exact: dict[int, Reading] = {}  # for the position on show: a value may lie between stops, or beyond them

    def reading(self) -> Reading:
        value = self.travel.value(self.value())
        return self._exact.get(self.value(), Reading(value, number(value, 12)))

    def show_reading(self, reading: Reading, travel: Travel) -> None:
        before = self._exact
        if not self.isSliderDown():
            self.travel = travel
            with QSignalBlocker(self):
                self.setRange(*travel.positions)
                self.setSingleStep(1 if travel.whole else 2)
                if travel.value(self.value()) != reading.value:
                    self.setValue(travel.position(reading.value))
        self._exact = {self.value(): reading}
        if self._exact != before:
            QAccessible.updateAccessibility(QAccessibleValueChangeEvent(self, reading.text))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            knob = theme_of(self).px(8)
            along = round(event.position().x()) - knob
            self.setValue(
                QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, self.width() - 2 * knob)
            )

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        self.setSliderDown(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.repeating = event.isAutoRepeat()
        super().keyPressEvent(event)
        self.repeating = False

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


def _spoken(_: str, widget: QObject) -> SpokenSlider | None:
    return SpokenSlider(widget) if isinstance(widget, Slider) else None


QAccessible.installFactory(_spoken)


class ValueBox(QLineEdit):
    typed = Signal(str)

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)
        styled(described(self, name, tip), "value")
        self.setAcceptDrops(False)  # it would take a dragged table as a move; the window takes it as a copy
        self.setInputMethodHints(Qt.InputMethodHint.ImhPreferNumbers)
        self._shown = ""
        self.editingFinished.connect(self._finish)

    def show_text(self, text: str) -> None:
        changed, self._shown = text != self._shown, text
        if (changed or not self.isModified()) and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        """On X11 a box would take Ctrl+E, which exports, for End."""
        if isinstance(event, QKeyEvent) and (event.type(), event.key(), event.modifiers()) == _CLAIMING_EXPORT:
            event.ignore()
            return False
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self._select_for_typing)  # after the click has placed the cursor

    def _select_for_typing(self) -> None:
        if self.hasFocus() and not self.isModified():
            self.selectAll()

    def _finish(self) -> None:
        if self.isModified():
            typed = self.text()
            self.setText(self._shown)  # stays, if the typed value is refused
            self.typed.emit(typed)


class SliderRow(QWidget):
    """A title and a value box over a slider. A button to play it appears while it is pointed at or has the focus."""

    slid = Signal(float)
    box_width = 68

    def __init__(self, title: str, tip: str) -> None:
        super().__init__()
        self.title = LiveText("")
        self.title.setText(title)
        self.slider = described(Slider(), title, tip)
        self.box = ValueBox(f"{title}, exact value", tip)
        self.play = styled(IconButton("play", f"Play {title}", self.toggle_playing, _PLAY_TIP), "bare")
        self.play.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.play.hide()
        self._reel: Reel | None = None
        self.slider.installEventFilter(self)
        self.heading = row(self.title, self.play, self.box, gap=TIGHT)
        self.rail = row(self.slider, gap=TIGHT)
        self.setLayout(column(self.heading, self.rail, gap=0))
        self.slider.valueChanged.connect(lambda position: self.slid.emit(self.slider.travel.value(position)))

    def show_value(self, value: float, text: str, travel: Travel) -> None:
        self.box.ensurePolished()
        needed = self.box.fontMetrics().horizontalAdvance(text) + _BOX_EDGES
        self.box.setFixedWidth(max(theme_of(self).px(self.box_width), needed))
        self.box.show_text(text)
        self.slider.show_reading(Reading(value, text), travel)

    def toggle_playing(self) -> None:
        """From where it stands to its end or, from there, all the way again. That is one undo step."""
        clock, slider = service_of(self, "clock", Clock), self.slider
        assert clock is not None
        if self._reel is not None:
            clock.pause()
            return
        first, last = slider.value() + 1 if slider.value() < slider.maximum() else slider.minimum(), slider.maximum()
        count, travel = last - first + 1, slider.travel
        stops = min(count, _FRAMES) if travel.whole else count * _FRAMES // _STOPS

        def show(stop: int) -> None:
            position = first + stop * (last - first) / max(stops - 1, 1)
            slider.repeating = stop > 0
            self.slid.emit(travel.value(round(position) if travel.whole else position))
            slider.repeating = False

        share = count / (last - slider.minimum() + 1)
        self._reel = Reel(stops, min(stops * _SLOWEST_STOP, share * _WHOLE_RUN), show, self._stop_playing)
        clock.play(self._reel)
        self._offer_play()

    def _stop_playing(self) -> None:
        self._reel = None
        self._offer_play()

    def _offer_play(self) -> None:
        self.play.set_picture("play" if self._reel is None else "pause")
        self.play.setVisible(self.underMouse() or self.slider.hasFocus() or self._reel is not None)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self._offer_play()
        elif event.type() == QEvent.Type.Hide and self._reel is not None:
            self.toggle_playing()
        return super().event(event)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._offer_play()
        elif event.type() == QEvent.Type.MouseButtonPress and self._reel is not None:
            self.toggle_playing()
        elif isinstance(event, QKeyEvent) and (event.type(), event.key()) == (QEvent.Type.KeyPress, Qt.Key.Key_Space):
            self.toggle_playing()
            return True
        return False
