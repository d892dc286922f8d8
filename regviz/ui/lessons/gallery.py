"""The gallery of lessons. It opens at once, and its pictures arrive one by one."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QPainter, QPaintEvent, QPen, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QDialog, QSizePolicy, QWidget

from regviz.lessons import TOPICS
from regviz.lessons.catalog import LessonEntry, built_in, catalog
from regviz.ui.headless import OffScreen
from regviz.ui.plot.export import Poster
from regviz.ui.plot.figure import Figure
from regviz.ui.theme import GAP, PAD, Theme, theme_of
from regviz.ui.widgets.controls import button, column, described, holder, label, row, scrolling
from regviz.ui.widgets.form import Grid

_PICTURE_HEIGHT = 96
_ZOOM = 0.6  # pictures are drawn large and shrunk, so that lines and markers keep their proportions


class Tile(QAbstractButton):
    def __init__(self, entry: LessonEntry) -> None:
        super().__init__()
        self.entry = entry
        self.poster: Poster | None = None
        described(self, entry.title, entry.summary).setObjectName(f"tile-{entry.slug}")
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(100, theme_of(self).px(_PICTURE_HEIGHT + 62) + 2 * GAP)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, _: QPaintEvent) -> None:
        theme, lit = theme_of(self), self.hasFocus() or self.underMouse()
        inner = self.rect().adjusted(GAP + 2, GAP, -GAP - 2, -GAP)
        picture = QRect(inner.left(), inner.top(), inner.width(), theme.px(_PICTURE_HEIGHT))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("accent" if lit else "line"), 2 if lit else 1))
            painter.setBrush(theme.colour("paper"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 8, 8)
            inner.setTop(picture.bottom() + theme.px(6))
            painter.setPen(theme.colour("ink"))
            painter.setFont(theme.font(13, bold=True))
            painter.drawText(inner, 0, self.entry.title)
            inner.setTop(inner.top() + theme.px(20))
            painter.setPen(theme.colour("muted"))
            painter.setFont(theme.font(12))
            painter.drawText(inner, Qt.TextFlag.TextWordWrap, self.entry.summary)
            if self.poster is not None:
                self._paint_picture(painter, picture, self.poster, theme)

    def _paint_picture(self, painter: QPainter, rect: QRect, poster: Poster, theme: Theme) -> None:
        zoom = _ZOOM * theme.text_scale
        painter.translate(rect.topLeft())
        painter.scale(zoom, zoom)
        figure, marks = poster.figures[0]
        across, up = (replace(axis.unlabelled(), grid=False, grid_step=None) for axis in (figure.x, figure.y))
        room = QRectF(0, 0, rect.width() / zoom, rect.height() / zoom)
        Figure(across, up).paint(painter, room, Theme(theme.name), marks, vector=True)


class Gallery(QDialog):
    def __init__(self, window: QWidget, start: Callable[[str], None]) -> None:
        super().__init__(window)
        self.setWindowTitle("Lessons")
        self.tiles = {slug: Tile(entry) for slug, entry in catalog().items()}
        self._grids = {topic: Grid() for topic in TOPICS}
        page = column()
        for topic, grid in self._grids.items():
            page.addWidget(label(TOPICS[topic].upper(), "heading"))
            page.addWidget(grid)
        page.addStretch()
        for slug, tile in self.tiles.items():
            tile.clicked.connect(self.accept)
            tile.clicked.connect(lambda _=False, slug=slug: start(slug))
        words = label("Your own work is kept aside, and comes back when you leave the lesson.", "muted")
        close = button("Close", "Close the gallery.", self.reject)
        self.setLayout(column(scrolling(holder(page)), row(words, None, close), margin=PAD))
        self._sitting: tuple[Tile, OffScreen] | None = None
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._develop)

    def present(self) -> None:
        room, theme = self.parentWidget(), theme_of(self)
        assert room is not None
        self.resize(min(theme.px(1160), room.width() - 4 * PAD), min(theme.px(900), room.height() - 5 * PAD))
        self._arrange()
        self.open()
        next(iter(self.tiles.values())).setFocus()

    def _arrange(self) -> None:
        columns = max(1, self.width() // theme_of(self).px(225))
        for topic, grid in self._grids.items():
            grid.arrange([tile for tile in self.tiles.values() if tile.entry.topic == topic], columns)

    def _develop(self) -> None:
        """Take the picture that is ready, or else set up the next. The fitting happens off this thread."""
        if self._sitting is not None:
            tile, scene = self._sitting
            if scene.engine.idle:
                tile.poster = scene.poster()
                tile.update()
                self._stop_sitting()
        elif waiting := [tile for tile in self.tiles.values() if tile.poster is None]:
            lesson = built_in(waiting[0].entry.slug)
            self._sitting = waiting[0], OffScreen(lesson.steps[lesson.cover - 1].scene, size=(480, 300))
        else:
            self._timer.stop()

    def _stop_sitting(self) -> None:
        if self._sitting is not None:
            self._sitting[1].close()
            self._sitting = None

    def showEvent(self, _: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, _: QHideEvent) -> None:
        self._timer.stop()
        self._stop_sitting()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._arrange()
