"""A tile of the gallery: a picture, a title, a summary, and how far the student has come."""

import math
import textwrap
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QPen, QStaticText, QTextOption, QTransform
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from regviz.figures.figure import Chart
from regviz.lessons.listing import Headway, Listing
from regviz.ui.paint.figure import paint_chart
from regviz.ui.theme import GAP, TIGHT, Theme, theme_of
from regviz.ui.widgets.controls import described, holder, row
from regviz.ui.widgets.style import icon

_PICTURE_HEIGHT, _BAR, _TICK = 96, 3, 16
_ZOOM = 0.6  # pictures are drawn large and shrunk, so that lines and markers keep their proportions
_SIDE = GAP + 2
_LONGEST_SUMMARY = 600  # a file may hold pages, which are left to the tooltip


class Tile(QAbstractButton):
    """As tall as its words need."""

    def __init__(self, name: str, listing: Listing, buttons: Sequence[QWidget] = ()) -> None:
        super().__init__()
        self.listing, self.headway = listing, Headway()
        self.chart: Chart | None = None
        self.buttons = buttons
        self.setObjectName(f"tile-{name}")
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        self._corner = holder(row(*buttons, gap=2))
        self._corner.setParent(self)
        self.display(listing, self.headway)

    def display(self, listing: Listing, headway: Headway) -> None:
        self.listing, self.headway = listing, headway
        described(self, listing.title, listing.summary)
        self.setAccessibleDescription(" ".join((listing.summary, "Finished." * headway.finished, headway.words)))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        theme = theme_of(self)
        words = sum(text.size().height() for text, _ in self._texts(self.width()))
        return QSize(100, math.ceil(words) + theme.px(_PICTURE_HEIGHT + _BAR + 6 + 2 + GAP + TIGHT) + 2 * GAP)

    def _texts(self, width: int) -> list[tuple[QStaticText, QFont]]:
        theme, width = theme_of(self), width - 2 * _SIDE
        summary = textwrap.shorten(self.listing.summary, _LONGEST_SUMMARY, placeholder="…")
        return [
            _wrapped(" ".join(self.listing.title.split()), theme.font(13, bold=True), width),
            _wrapped(summary, theme.font(12), width),
            _wrapped(
                self.headway.words or " ", theme.font(11), width - theme.px(_TICK + TIGHT) * self.headway.finished
            ),
        ]

    def resizeEvent(self, _: object) -> None:
        self.updateGeometry()
        self._corner.adjustSize()
        self._corner.move(self.width() - self._corner.width() - TIGHT - 2, TIGHT + 2)

    def paintEvent(self, _: QPaintEvent) -> None:
        theme, lit = theme_of(self), self.hasFocus() or self.underMouse()
        inner = self.rect().adjusted(_SIDE, GAP, -_SIDE, -GAP)
        picture = QRect(inner.left(), inner.top(), inner.width(), theme.px(_PICTURE_HEIGHT))
        title, summary, progress = self._texts(self.width())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("accent" if lit else "line"), 2 if lit else 1))
            painter.setBrush(theme.colour("paper"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 8, 8)
            top = picture.bottom() + theme.px(6)
            _write(painter, title, inner.left(), top, "ink", theme)
            _write(painter, summary, inner.left(), top + title[0].size().height() + theme.px(2), "muted", theme)
            self._paint_headway(painter, inner, progress, theme)
            if self.chart is not None:
                self._paint_picture(painter, picture, self.chart, theme)
            elif self.listing.kind in ("missing", "damaged"):
                icon("file-x", theme).paint(painter, picture)

    def _paint_headway(self, painter: QPainter, inner: QRect, words: tuple[QStaticText, QFont], theme: Theme) -> None:
        headway, thick = self.headway, theme.px(_BAR)
        bar = QRectF(inner.left(), inner.bottom() - thick, inner.width(), thick)
        top, left = bar.top() - theme.px(TIGHT) - words[0].size().height(), inner.left()
        if headway.finished:
            place = QRect(left, round(top), theme.px(_TICK), math.ceil(theme.line_height()))
            icon("check", theme, "accent").paint(painter, place)
            left += theme.px(_TICK + TIGHT)
        role = {"draft": "accent", "missing": "wrong", "damaged": "wrong"}.get(self.listing.kind, "muted")
        _write(painter, words, left, top, "ink" if headway.share else role, theme)
        painter.setPen(Qt.PenStyle.NoPen)
        for role, share in (("grid", float(bool(self.listing.lessons))), ("accent", min(headway.share, 1))):
            painter.setBrush(theme.colour(role))
            painter.drawRoundedRect(QRectF(bar.x(), bar.y(), share * bar.width(), thick), thick / 2, thick / 2)

    def _paint_picture(self, painter: QPainter, rect: QRect, chart: Chart, theme: Theme) -> None:
        zoom = _ZOOM * theme.text_scale
        painter.translate(rect.topLeft())
        painter.scale(zoom, zoom)
        paint_chart(
            chart,
            painter,
            QRectF(0, 0, rect.width() / zoom, rect.height() / zoom),
            Theme(theme.name, letter=theme.letter),
            vector=True,
        )


def _wrapped(words: str, font: QFont, width: int) -> tuple[QStaticText, QFont]:
    text, option = QStaticText(words), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    text.setTextFormat(Qt.TextFormat.PlainText)
    text.setTextOption(option)
    text.setTextWidth(max(width, 1))
    text.prepare(QTransform(), font)
    return text, font


def _write(painter: QPainter, words: tuple[QStaticText, QFont], x: float, y: float, role: str, theme: Theme) -> None:
    painter.setPen(theme.colour(role))
    painter.setFont(words[1])
    painter.drawStaticText(QPointF(x, y), words[0])
