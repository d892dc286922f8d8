"""What a handout is set from: strips of text, plots, tables and ruled lines, which a page takes whole."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from regviz.figures.figure import Chart, Figure, Picture, Tabulation
from regviz.figures.monochrome import line_patterns, with_shapes
from regviz.lessons import latex, markup
from regviz.notation import spelt
from regviz.ui.paint.figure import frame_of, paint_chart
from regviz.ui.paint.surface import Surface
from regviz.ui.theme import Theme
from regviz.ui.widgets.prose_page import ProsePage

_FINE = 3  # units to a pixel at 96 to the inch, so that rounding to whole units does not show
MM, _POINT = _FINE * 96 / 25.4, _FINE * 96 / 72
BODY, SMALL = 10.0, 8.0  # points
_PLOT_ZOOM = 7.5 * _POINT / 14  # a plot's type of 14 pixels comes out at 7.5 points
_BETWEEN = "  ·  "
_ROW = 6.2 * MM  # of a table


@dataclass(frozen=True)
class Strip:
    height: float
    paint: Callable[[QPainter], object] = lambda _: None  # from its top left corner
    clings: bool = False  # to the next one, so that no page ends with it


def gap(millimetres: float) -> Strip:
    return Strip(millimetres * MM, clings=True)


def height_of(strips: Sequence[Strip]) -> float:
    return sum(strip.height for strip in strips)


def paint_strips(strips: Sequence[Strip], painter: QPainter, left: float = 0, top: float = 0) -> None:
    for strip in strips:
        painter.save()
        painter.translate(left, top)
        strip.paint(painter)
        painter.restore()
        top += strip.height


def abreast(*columns: tuple[float, Sequence[Strip]]) -> Strip:
    """Each column comes with its distance from the left."""

    def paint(painter: QPainter) -> None:
        for left, strips in columns:
            paint_strips(strips, painter, left)

    return Strip(max(height_of(strips) for _, strips in columns), paint)


def indented(strips: Sequence[Strip], left: float, beside_first: Sequence[Strip] = ()) -> list[Strip]:
    return [
        replace(abreast((0, () if index else beside_first), (left, [strip])), clings=strip.clings)
        for index, strip in enumerate(strips)
    ]


def _unbroken(words: str) -> str:
    return words.replace(" ", "\N{NBSP}") if len(words) < 36 else words


class Compositor:
    def __init__(self, letter: str, files: Mapping[str, bytes]) -> None:
        self._theme, self._files = Theme("contrast", text_scale=_FINE, letter=letter), files
        self._plot_theme = Theme("contrast", text_scale=1.3, mark_scale=1.1, letter=letter)

    def prose(self, text: str, width: float, size: float = BODY, *, bold: bool = False) -> list[Strip]:
        """Markup, a line to a strip."""
        for span in markup.formulas(text):
            latex.typeset(span.text, span.kind == "display", self._theme.letter)
        font = self._theme.font(size * _POINT / _FINE, bold=bold)
        page, leading = ProsePage(text, int(width), font, self._theme, self._files), 0.12 * size * _POINT

        def paint(top: float, bottom: float, painter: QPainter) -> None:
            painter.translate(0, -top)
            page.paint(painter, self._theme.colour("ink"), top, bottom)

        return [Strip(end - top + leading, partial(paint, top, end)) for top, end in pairwise((0.0, *page.breaks))]

    def plain(self, words: str, width: float, size: float = BODY, *, bold: bool = False) -> list[Strip]:
        return self.prose(self._as_markup(words), width, size, bold=bold)

    def _as_markup(self, words: str) -> str:
        return markup.escaped(spelt(words, self._theme.letter))

    def width_of(self, words: str, size: float = BODY, *, bold: bool = False) -> float:
        return self._theme.width(words, size * _POINT / _FINE, bold=bold) + 2

    def rule(self, width: float, above: float = 0, *, heavy: bool = False) -> Strip:
        def paint(painter: QPainter) -> None:
            painter.setPen(QPen(self._theme.colour("ink" if heavy else "line"), (0.3 if heavy else 0.12) * MM))
            painter.drawLine(QLineF(0, above * MM, width, above * MM))

        return Strip(above * MM, paint)

    def box(self, *, round_: bool, ticked: bool) -> Strip:
        def paint(painter: QPainter) -> None:
            place, ink = QRectF(0.2 * MM, 0.4 * MM, 3.4 * MM, 3.4 * MM), self._theme.colour("ink")
            draw = painter.drawEllipse if round_ else painter.drawRect
            painter.setPen(QPen(ink, 0.2 * MM))
            draw(place)
            if ticked:
                painter.setBrush(ink)
                draw(place.adjusted(0.7 * MM, 0.7 * MM, -0.7 * MM, -0.7 * MM))

        return Strip(4 * MM, paint)

    def barred(self, strips: Sequence[Strip]) -> list[Strip]:
        """Set off by a bar down the left, 3 mm away."""

        def paint(strip: Strip, painter: QPainter) -> None:
            painter.fillRect(QRectF(0, 0, 0.7 * MM, strip.height + 1), self._theme.colour("ink"))
            paint_strips([strip], painter, 3 * MM)

        return [replace(strip, paint=partial(paint, strip)) for strip in strips]

    def head(self, picture: Picture, width: float) -> list[Strip]:
        """A plot's title, with its scores beside it or else below."""
        said = _BETWEEN.join(_unbroken(words) for words, _ in picture.phrases or () if words)
        title, said = self._as_markup(picture.title), self._as_markup(said)
        parts = list(filter(None, (title and f"**{title}**", said)))
        one_line = self.prose(_BETWEEN.join(parts), width, SMALL)
        return one_line if len(one_line) == 1 else self.prose("\n".join(parts), width, SMALL)

    def figure(self, picture: Picture, width: float, height: float, head_room: float = 0) -> list[Strip]:
        """`height` is that of its charts. `head_room` lines them up with those of a neighbour."""
        head = self.head(picture, width)
        head.append(Strip(max(head_room - height_of(head), 0)))
        body = [Strip(height, partial(self._paint_charts, picture.charts, width, height))] * bool(picture.charts)
        body += self._table(picture.table, width) if picture.table else []
        return [*head, gap(0.5), *body, gap(0.5), *self.plain(picture.caption, width, SMALL - 1)]

    def _paint_charts(self, charts: Sequence[Chart], width: float, height: float, painter: QPainter) -> None:
        painter.scale(_PLOT_ZOOM, _PLOT_ZOOM)
        each, tall = width / len(charts) / _PLOT_ZOOM, height / _PLOT_ZOOM
        painter.setClipRect(QRectF(-4, -6, each * len(charts) + 10, tall + 10))
        for index, chart in enumerate(map(with_shapes, charts)):
            theme = replace(self._plot_theme, patterns=line_patterns(chart))
            paint_chart(chart, painter, QRectF(index * each, 0, each, tall), theme, vector=True)

    def _table(self, table: Tabulation, width: float) -> list[Strip]:
        size, columns = (BODY - 1) * _POINT / _FINE, range(len(table.headings))
        rows = [list(table.headings), *([table.cell(row, column) for column in columns] for row in range(table.rows))]
        needs = [max(self._theme.width(row[column], size, bold=True) for row in rows) + 4 * MM for column in columns]
        widths = [need * width / sum(needs) for need in needs]

        def paint(cells: Sequence[str], bold: bool, painter: QPainter) -> None:
            pen, left = Surface(painter, frame_of(Figure(), QRectF(), self._theme), self._theme), 0.0
            for column, (words, room) in enumerate(zip(cells, widths, strict=True)):
                side, box = float(column > 0), QRectF(left + MM, 0, room - 2 * MM, _ROW)
                at = QPointF(box.left() + side * box.width(), _ROW / 2)
                pen.write(words, at, (side, 0.5), "ink", size, bold=bold, within=box)
                left += room

        strips = list[Strip]()
        for index, cells in enumerate(rows):
            strips += [
                Strip(_ROW, partial(paint, cells, index - 1 in (-1, table.bold))),
                self.rule(width, heavy=not index),
            ]
        return strips
