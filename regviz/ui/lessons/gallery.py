"""The gallery of lessons. It opens at once, and its pictures arrive one by one."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QDialog, QSizePolicy, QWidget

from regviz.figures.figure import Chart
from regviz.lessons import TOPICS
from regviz.lessons.catalog import LessonEntry, catalog
from regviz.lessons.pictures import Cover
from regviz.queries.results import Results
from regviz.scene.state import State
from regviz.ui.paint.figure import paint_chart
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter
from regviz.ui.theme import GAP, PAD, Theme, theme_of
from regviz.ui.widgets.controls import button, column, described, holder, label, row, scrolling
from regviz.ui.widgets.form import ControlGrid

_PICTURE_HEIGHT = 96
_ZOOM = 0.6  # pictures are drawn large and shrunk, so that lines and markers keep their proportions


class Tile(QAbstractButton):
    def __init__(self, entry: LessonEntry) -> None:
        super().__init__()
        self.entry = entry
        self.chart: Chart | None = None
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
            if self.chart is not None:
                self._paint_picture(painter, picture, self.chart, theme)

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


class Gallery(QDialog):
    def __init__(self, window: QWidget, engine: Engine, start: Callable[[str], None]) -> None:
        super().__init__(window)
        self.setWindowTitle("Lessons")
        self.tiles = {slug: Tile(entry) for slug, entry in catalog().items()}
        self._grids = {topic: ControlGrid() for topic in TOPICS}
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
        self._engine = engine
        engine.add(_Covers(self))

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

    def showEvent(self, _: QShowEvent) -> None:
        self._engine.schedule()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._arrange()


class _Covers(Presenter):
    """Asks for the tiles' pictures while the gallery is open. They are worked out off this thread."""

    def __init__(self, gallery: Gallery) -> None:
        self._gallery = gallery

    def is_shown(self) -> bool:
        return self._gallery.isVisible()

    def wants(self, state: State) -> list[Cover]:
        return [Cover(slug) for slug in self._gallery.tiles]

    def present(self, state: State, results: Results) -> None:
        for index, tile in enumerate(self._gallery.tiles.values()):
            if tile.chart is None and (chart := results.value(Cover, index)) is not None:
                tile.chart = chart
                tile.update()
