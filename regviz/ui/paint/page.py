"""A picture laid out on a page: its title, scores, charts, equation and caption.

Every page has one theme, and the unit of length is whatever gives that theme's type the point size asked for.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QTextLayout, QTextOption

from regviz.errors import InputError
from regviz.figures.figure import Chart, Figure, Phrase, Picture
from regviz.notation import spelt
from regviz.scene.figure_settings import MM_PER_INCH, POINTS_PER_INCH, PageSize
from regviz.ui.paint.figure import frame_of, laid_out, legend_rows, paint_chart, paint_marks, y_title_room
from regviz.ui.paint.surface import Surface
from regviz.ui.theme import GAP, PAD, TIGHT, Theme

_THEME = Theme("light", text_scale=1.3, mark_scale=1.15)
_PRINT_MARKS = 0.85  # paper is read from closer than a slide is
_BODY, _CAPTION = 11, 10
_LEAST = QSizeF(199.5, 149.5)
_INSET_WIDTHS = (0.95, 0.6, 0.45)  # shares of the frame
_MOST_LINES_OF_INSET = 8
_HEADING_SHARE, _CAPTION_SHARE = 0.36, 0.2  # of the page's height, at the most
_NO_ROOM_FOR_EQUATION = "The equation does not fit at this size, so it is left out."
_TITLE_CUT = "An axis title is too long for this size, so it is cut short."
_NO_ROOM = "There is no room for the equation or R² at this size."


def extent(page: PageSize) -> QSizeF:
    """In the units that it is laid out in."""
    per_mm = POINTS_PER_INCH / MM_PER_INCH * _THEME.type_px(_BODY) / page.type_size
    size = QSizeF(round(page.width * per_mm, 6), round(page.height * per_mm, 6))
    if size.width() < _LEAST.width() or size.height() < _LEAST.height():
        raise InputError(f"{page.width:.4g} × {page.height:.4g} mm is too small for type of {page.type_size:g} points.")
    return size


@dataclass(frozen=True)
class SharedLayout:
    """What keeps the plots of an animation in one place while its words change."""

    room: QRectF  # for the charts
    legend_rows: tuple[int, ...]  # of each


def shared_layout(pictures: Sequence[Picture], page: PageSize, letter: str) -> SharedLayout:
    room, image = QRectF(QPointF(), extent(page)), QImage(1, 1, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        for picture in pictures:
            sheet = _with_words(picture, painter, page, letter, roaming=False)[0]
            room &= sheet.room
    sheet.room, rows = room, [0] * max(len(picture.charts) for picture in pictures)
    for picture in pictures:
        for index, (chart, rect) in enumerate(zip(picture.charts, sheet.shares(picture.charts), strict=True)):
            rows[index] = max(rows[index], legend_rows(chart.figure, rect, sheet.theme))
    return SharedLayout(room, tuple(rows))


def paint_page(
    picture: Picture,
    painter: QPainter,
    page: PageSize,
    letter: str,
    layout: SharedLayout | None = None,
    *,
    vector: bool = True,
) -> str:
    """Returns a sentence on anything that had to be left out."""
    sheet, spot, remark = _with_words(picture, painter, page, letter, roaming=layout is None)
    theme, charts = sheet.theme, picture.charts
    if layout is not None:
        sheet.room, pairs = layout.room, zip(charts, layout.legend_rows, strict=False)
        charts = [replace(chart, figure=replace(chart.figure, legend_rows=rows)) for chart, rows in pairs]
    for chart, rect in zip(charts, sheet.shares(charts), strict=True):
        paint_chart(chart, painter, rect, theme, vector=vector, labelled=layout is None)
        remark = remark or _TITLE_CUT * _cuts_a_title(chart, rect, theme)
    if spot:
        lines, box = spot
        painter.fillRect(box.adjusted(-TIGHT, -2, TIGHT, 2), theme.colour("paper"))
        sheet.write(lines, box.topLeft(), _type_size(page))
    return remark


def _type_size(page: PageSize) -> int:
    return _BODY if page.printed else 13


def _with_words(
    picture: Picture, painter: QPainter, page: PageSize, letter: str, *, roaming: bool
) -> "tuple[_PageWriter, tuple[list[Phrase], QRectF] | None, str]":
    """Writes the head and the foot. If the equation is `roaming`, it may get a free corner of the plot instead."""
    whole, printed = QRectF(QPointF(), extent(page)), page.printed
    theme = replace(_THEME, letter=letter, mark_scale=_PRINT_MARKS if printed else _THEME.mark_scale)
    (margin, title_size), size = (TIGHT, 13) if printed else (PAD, 16), _type_size(page)
    painter.setClipping(False)
    painter.fillRect(whole.adjusted(0, 0, 2, 2), theme.colour("paper"))  # a PDF's page is rounded to whole points
    painter.setClipRect(whole)
    sheet = _PageWriter(painter, theme, whole.adjusted(margin, margin, -margin, -margin / 2))
    sheet.head(sheet.wrapped([Phrase(picture.title, "ink")], title_size, most=2, bold=True), title_size)
    sheet.flow(picture.phrases or (), size, bold=not printed)
    most = max(1, int(_CAPTION_SHARE * whole.height() / theme.line_height(_CAPTION)))
    sheet.foot(sheet.wrapped([Phrase(picture.caption, "muted")], _CAPTION, most=most))

    spot, remark = None, ""
    most = max(1, int((_HEADING_SHARE * whole.height() - sheet.room.top()) / theme.line_height(size)))
    for inset in picture.insets:
        if inset and roaming:
            spot = _free_spot(inset, size, picture.charts[0], sheet.shares(picture.charts)[0], sheet)
        if not inset or spot:
            break
        if len(sheet.flowed(inset, size)) <= most:
            sheet.flow(inset, size)
            break
        remark = _NO_ROOM if inset is picture.insets[-1] else _NO_ROOM_FOR_EQUATION
    return sheet, spot, remark


class _PageWriter:
    """Writes at the head and the foot of what room is left."""

    def __init__(self, painter: QPainter, theme: Theme, room: QRectF) -> None:
        self.theme, self.room = theme, room
        self._pen = Surface(painter, frame_of(Figure(), room, theme), theme)

    def wrapped(
        self, phrases: Sequence[Phrase], size: float, *, width: float = 0, most: int = 100, bold: bool = False
    ) -> list[Phrase]:
        """Each phrase's last line holds the rest of it, and is cut short as it is written."""
        option, lines = QTextOption(), []
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        for words, colour in phrases:
            layout = QTextLayout(words := spelt(words, self.theme.letter), self.theme.font(size, bold=bold))
            layout.setTextOption(option)
            layout.beginLayout()
            starts = list[int]()
            while words and len(starts) < most and (line := layout.createLine()).isValid():
                line.setLineWidth((width or self.room.width()) - 1)
                starts.append(2 * line.textStart())
            layout.endLayout()
            units = words.encode("utf-16-le", "replace")  # which is what Qt counts
            parts = (units[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False))
            lines += [Phrase(part.decode("utf-16-le", "replace").strip(), colour) for part in parts]
        return lines

    def write(self, lines: Sequence[Phrase], corner: QPointF, size: float, bold: bool = False) -> None:
        within = QRectF(self.room.left(), 0, self.room.width(), 1e6)
        for index, (words, colour) in enumerate(lines):
            at = corner + QPointF(0, index * self.theme.line_height(size))
            self._pen.write(words, at, (0, 0), colour, size, bold=bold, within=within)

    def head(self, lines: Sequence[Phrase], size: float) -> None:
        self.write(lines, self.room.topLeft(), size, bold=True)
        self.room.setTop(self.room.top() + len(lines) * self.theme.line_height(size) + 2 * bool(lines))

    def flowed(self, phrases: Sequence[Phrase], size: float, *, bold: bool = False) -> list[list[tuple[float, Phrase]]]:
        """Rows in which phrases stand side by side while they fit, each with its distance from the left."""
        rows, left = list[list[tuple[float, Phrase]]](), 0.0
        for phrase in phrases:
            for index, line in enumerate(self.wrapped([phrase], size, bold=bold)):
                width = self.theme.width(line.words, size, bold=bold)
                if not rows or index or left + width > self.room.width():
                    rows.append([])
                    left = 0.0
                rows[-1].append((left, line))
                left += width + 2 * PAD
        return rows

    def flow(self, phrases: Sequence[Phrase], size: float, *, bold: bool = False) -> None:
        for row in (rows := self.flowed(phrases, size, bold=bold)):
            for left, line in row:
                self.write([line], self.room.topLeft() + QPointF(left, 0), size, bold)
            self.room.setTop(self.room.top() + self.theme.line_height(size))
        self.room.setTop(self.room.top() + 2 * bool(rows))

    def foot(self, lines: Sequence[Phrase]) -> None:
        height = len(lines) * self.theme.line_height(_CAPTION)
        self.write(lines, self.room.bottomLeft() - QPointF(0, height), _CAPTION)
        self.room.setBottom(self.room.bottom() - height - TIGHT * bool(lines))

    def shares(self, charts: Sequence[Chart]) -> list[QRectF]:
        """Side by side or, on an upright page, one above another."""
        room, count = self.room, max(len(charts), 1)
        upright = room.height() > room.width()
        step = QPointF(0, room.height() / count) if upright else QPointF(room.width() / count, 0)
        size = QSizeF(step.x() or room.width(), step.y() or room.height())
        return [QRectF(room.topLeft() + step * index, size) for index in range(len(charts))]


def _cuts_a_title(chart: Chart, rect: QRectF, theme: Theme) -> bool:
    figure = chart.figure
    frame = frame_of(figure, rect, theme).rect
    rooms = ((figure.x, rect.width()), (figure.y, y_title_room(frame, rect)), (figure.scale, frame.height()))
    return any(axis is not None and theme.width(axis.label) > room for axis, room in rooms)


def _free_spot(
    inset: Sequence[Phrase], size: float, chart: Chart, rect: QRectF, sheet: _PageWriter
) -> tuple[list[Phrase], QRectF] | None:
    """A corner of the frame in which nothing at all is drawn, and the lines that fit there."""
    theme, marks = sheet.theme, (*chart.backdrop, *chart.marks)
    figure, frame, wording = laid_out(chart.figure, marks, rect, theme)
    if figure.message or figure.scale is not None or not (figure.x.grid or figure.y.grid):
        return None
    image = QImage(int(rect.right()) + 2, int(rect.bottom()) + 2, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        paint_marks(Surface(painter, frame, theme), (*marks, *wording.marks))
    ink = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
    inside = frame.rect.adjusted(GAP, GAP, -GAP, -GAP)
    for share in _INSET_WIDTHS:
        lines = sheet.wrapped(inset, size, width=share * inside.width())
        if len(lines) > min(len(inset) + 2, _MOST_LINES_OF_INSET):
            break
        width, height = max(theme.width(line.words, size) for line in lines), len(lines) * theme.line_height(size)
        for top in (inside.top(), inside.bottom() - height) if height < inside.height() else ():
            for left in (inside.left(), inside.right() - width):
                clear = (box := QRectF(left, top, width, height)).adjusted(-6, -6, 6, 6).toAlignedRect()
                if not ink[clear.top() : clear.bottom() + 1, clear.left() : clear.right() + 1].any():
                    return lines, box
    return None
