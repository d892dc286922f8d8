"""Controls wait out of sight until the pointer moves. They keep their room, so the picture never jumps."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QGraphicsOpacityEffect,
    QLineEdit,
    QPlainTextEdit,
    QToolBar,
    QWidget,
)

from regviz.ui.canvas.canvas import Canvas
from regviz.ui.canvas.inputs import InputsBar
from regviz.ui.widgets.form import ControlGrid
from regviz.ui.widgets.slider import SliderRow

_AWAKE = 3000  # ms
_CONTROLS = (QToolBar, InputsBar, ControlGrid, SliderRow, QAbstractButton, QComboBox, QLineEdit)
_WAKING_KEYS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab, Qt.Key.Key_F6)


class Wings(QObject):
    """A control that is part of the picture, such as an answer's tick box, has the property "on_stage".

    A box for typing is part of it while it has the focus or holds something.
    """

    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._timer = QTimer(self, singleShot=True, interval=_AWAKE)
        self._timer.timeout.connect(self._tire)
        self._pointer: QPoint | None = None
        self.asleep = False

    def keep(self, keeping: bool) -> None:
        handle = self._window.windowHandle()  # it sees every move, whichever widget is under the pointer
        (handle.installEventFilter if keeping else handle.removeEventFilter)(self)
        self._timer.stop()
        self._pointer = None
        self._set_asleep(keeping)

    def wake(self) -> None:
        self._timer.start()
        self._set_asleep(False)

    def hide_newcomers(self) -> None:
        for control in self._controls() if self.asleep else ():
            if (hides := not _is_on_stage(control)) != (control.graphicsEffect() is not None):
                control.setGraphicsEffect(QGraphicsOpacityEffect(control, opacity=0) if hides else None)  # type: ignore[arg-type]

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            before, self._pointer = self._pointer, event.globalPosition().toPoint()
            # Going full screen sends a move of its own.
            if event.type() != QEvent.Type.MouseMove or before not in (None, self._pointer):
                self.wake()
        elif isinstance(event, QKeyEvent) and event.key() in _WAKING_KEYS:
            self.wake()
        return False

    def _tire(self) -> None:
        focused, pointed = self._window.focusWidget(), self._window.findChildren(QAbstractButton)
        typing = isinstance(focused, QPlainTextEdit) or (isinstance(focused, QLineEdit) and focused.isModified())
        held = QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton or QApplication.activePopupWidget()
        if typing or held or any(button.underMouse() for button in pointed):
            self._timer.start()
        else:
            self._set_asleep(True)

    def _set_asleep(self, asleep: bool) -> None:
        if asleep != self.asleep:
            self.asleep = asleep
            for control in () if asleep else self._controls():
                control.setGraphicsEffect(None)  # type: ignore[arg-type]
            for canvas in self._window.findChildren(Canvas):
                canvas.offer_menus(not asleep)
            self.hide_newcomers()
            self.changed.emit()

    def _controls(self) -> list[QWidget]:
        found = self._window.findChildren(QWidget)
        return [control for control in found if isinstance(control, _CONTROLS) and control.window() is self._window]


def _is_on_stage(control: QWidget) -> bool:
    return bool(
        control.property("on_stage") or (isinstance(control, QLineEdit) and (control.text() or control.hasFocus()))
    )
