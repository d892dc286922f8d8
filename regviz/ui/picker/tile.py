"""One model in the picker: its fit, and its name."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton

from regviz.figures.previews import Preview
from regviz.ui.paint.figure import paint_marks
from regviz.ui.paint.surface import Surface, Viewport
from regviz.ui.theme import TIGHT, Theme, theme_of

TYPE_SIZE = 12


class ModelTile(QAbstractButton):
    focused = Signal()
    keyed = Signal(QKeyEvent)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.preview: Preview | None = None
        self.is_current = False
        self.setObjectName(f"model-{name}")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def why_not(self) -> str:
        return self.preview.why_not if self.preview else ""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setFocus()  # one highlight, for the pointer and the keys alike
        super().mouseMoveEvent(event)

    def focusInEvent(self, _: object) -> None:
        self.focused.emit()
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.keyed.emit(event)  # passed up, the arrows would only scroll

    def paintEvent(self, _: QPaintEvent) -> None:
        theme, whole = theme_of(self), QRectF(self.rect()).adjusted(1, 1, -1, -1)
        inner = whole.adjusted(TIGHT, TIGHT, -TIGHT, -2)
        picture = inner.adjusted(0, 0, 0, -2 * theme.line_height(TYPE_SIZE))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("accent" if self.hasFocus() else "line"), 2 if self.hasFocus() else 1))
            painter.setBrush(theme.colour("tint" if self.is_current else "paper"))
            painter.drawRoundedRect(whole, 6, 6)
            painter.setPen(theme.colour("faint" if self.why_not else "ink"))
            painter.setFont(theme.font(TYPE_SIZE, bold=self.is_current))
            words = inner.adjusted(-2, picture.height(), 2, 0)
            painter.drawText(words, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.text())
            if self.preview is not None:
                figure = self.preview.chart.figure
                painter.setClipRect(picture)
                painter.setOpacity(0.35 if self.why_not else 1)
                look = Theme(theme.name, mark_scale=0.8 * theme.text_scale)
                paint_marks(
                    Surface(painter, Viewport(picture, figure.x, figure.y), look, False), self.preview.chart.marks
                )
