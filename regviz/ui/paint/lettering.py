"""Marks made of text that suits its size to the room."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from regviz.figures.marks import Inscriptions, MatrixEquation, Pill
from regviz.notation import WEIGHT
from regviz.ui.paint.surface import Surface, paint
from regviz.ui.theme import Theme

_SMALLEST, _LARGEST = 11, 20
_ONES_COLOUR = "series5"
_MIDDLE = (0.5, 0.5)


@paint.register
def _inscriptions(mark: Inscriptions, surface: Surface) -> None:
    frame, theme = surface.frame, surface.theme
    width, height = abs(frame.px(mark.room[0]) - frame.px(0)), abs(frame.py(mark.room[1]) - frame.py(0))

    def fits(words: str, size: int) -> bool:
        return bool(theme.width(words, size, bold=mark.bold) + 4 <= width and 0.9 * theme.px(size) <= height)

    sizes, texts = range(int(mark.size), _SMALLEST - 1, -1), {*mark.texts, *mark.peers}
    size = next((s for s in sizes if all(fits(words, s) for words in texts)), None)
    if size is None and not mark.needed:
        return
    size = size or _SMALLEST
    places = np.broadcast_arrays(np.atleast_1d(mark.x), np.atleast_1d(mark.y))
    for x, y, words in zip(*(place.tolist() for place in places), mark.texts, strict=True):
        lines = [words] if fits(words, size) else words.split(" ", 1)
        for index, line in enumerate(lines):
            at = frame.pixel(x, y) + QPointF(0, (index - (len(lines) - 1) / 2) * theme.px(size))
            surface.write(line, at, _MIDDLE, mark.colour, size, bold=mark.bold)


@paint.register
def _pill(mark: Pill, surface: Surface) -> None:
    frame, theme, painter = surface.frame, surface.theme, surface.painter
    (across, up), at, rim = mark.room, frame.pixel(mark.x, mark.y), theme.px(3)
    width, height = abs(frame.px(mark.x + across) - at.x()), abs(frame.py(mark.y + up) - at.y())
    line = theme.line_height(_SMALLEST)
    fitting = (w for w in mark.wordings if theme.width(w, bold=mark.bold) + 2 * rim < width and line < height)
    words = next(fitting, mark.wordings[-1] if mark.needed else "")
    dot = min(theme.px(9), max(width - 1, 3))
    box = QRectF(0, 0, theme.width(words, bold=mark.bold) + 2 * rim, line) if words else QRectF(0, 0, dot, dot)
    box.moveCenter(at)
    if words:
        box.moveLeft(max(min(box.left(), frame.rect.right() - box.width() - 1), frame.rect.left() + 1))
        box.moveTop(max(min(box.top(), frame.rect.bottom() - box.height() - 1), frame.rect.top() + 1))
    painter.setPen(surface.pen(mark.colour, 2 if mark.bold else 1))
    painter.setBrush(theme.colour("paper"))
    painter.drawRoundedRect(box, 1.5 * rim, 1.5 * rim)
    if mark.tinted:
        painter.setBrush(theme.colour(mark.colour, 0.22 if words else 1))
        painter.drawRoundedRect(box, 1.5 * rim, 1.5 * rim)
    if words:
        surface.write(words, box.center(), _MIDDLE, "ink", _SMALLEST, bold=mark.bold)


@dataclass(frozen=True)
class _Layout:
    """Of a matrix equation, in pixels."""

    em: float
    widths: list[float]  # of the columns of X that are shown, with any "…"
    weights: float
    outputs: float

    @classmethod
    def of(cls, mark: MatrixEquation, theme: Theme, size: int, columns: int) -> "_Layout":
        em = theme.px(size)

        def widest(texts: Sequence[str]) -> float:
            """In whole steps, so that the brackets stay put while the numbers change."""
            return (max(theme.width(words, size, bold=True) for words in texts) // (0.7 * em) + 1.8) * 0.7 * em

        widths = [widest([mark.names[j], *(row[j] for row in mark.entries)]) for j in range(columns)]
        widths += [1.3 * em] * (columns < mark.extent[1])
        return cls(em, widths, widest([*mark.weights[:columns], "−0.00"]), widest(mark.outputs))

    @property
    def line(self) -> float:
        return 1.3 * self.em

    @property
    def width(self) -> float:
        return sum(self.widths) + self.weights + self.outputs + 2.6 * self.em

    def lines_in(self, height: float) -> int:
        """Under the two lines of headings."""
        return max(int((height - 4) / self.line) - 2, 2)


def shown_rows(mark: MatrixEquation, lines: int) -> list[int | None]:
    """Places among the mark's rows, with None for a run that is left out. Lit rows come first, then the top ones."""

    def with_gaps(chosen: list[int]) -> list[int | None]:
        shown, expected = list[int | None](), 0
        for index in sorted(chosen):
            shown += [None] * (mark.rows[index] > expected) + [index]
            expected = mark.rows[index] + 1
        return shown + [None] * (expected < mark.extent[0])

    wanted = sorted(range(len(mark.rows)), key=lambda index: mark.rows[index] not in mark.lit)
    options = (with_gaps(wanted[:count]) for count in range(len(wanted), 0, -1))
    return next((option for option in options if len(option) <= lines), [*wanted[:1], None])


@paint.register
def _matrix_equation(mark: MatrixEquation, surface: Surface) -> None:
    rect, theme, count = surface.frame.rect, surface.theme, len(mark.names)
    tries = [(size, count) for size in range(_LARGEST, _SMALLEST, -1)] + [(_SMALLEST, n) for n in range(count, 0, -1)]
    for size, columns in tries:
        layout = _Layout.of(mark, theme, size, columns)
        lines = layout.lines_in(rect.height())
        if layout.width <= rect.width() and (size == _SMALLEST or lines >= max(min(mark.extent[0], 8), columns)):
            break
    rows, em, line = shown_rows(mark, lines), layout.em, layout.line
    weights = list(mark.weights[:columns])
    if columns < mark.extent[1] or columns > lines:
        weights = [*weights[: lines - 1], ""]
    left = rect.center().x() - layout.width / 2 + 0.2 * em
    top = rect.center().y() - (max(len(rows), len(weights)) - 2) * line / 2
    matrix = QRectF(left, top, sum(layout.widths), len(rows) * line)
    theta = QRectF(matrix.right() + 0.6 * em, top, layout.weights, len(weights) * line)
    outputs = QRectF(theta.right() + 1.6 * em, top, layout.outputs, matrix.height())

    def write(words: str, x: float, row: float, colour: str = "ink", bold: bool = False) -> None:
        at = QPointF(x, top + (row + 0.5) * line)
        if words:
            surface.write(words, at, _MIDDLE, colour, size, bold=bold)
        else:  # ⋮, which the typeface lacks
            for step in (-1, 0, 1):
                surface.write("·", at + QPointF(0, step * 0.28 * em), _MIDDLE, colour, size, bold=True)

    lit = [index is not None and mark.rows[index] in mark.lit for index in rows]
    for place in np.flatnonzero(lit).tolist():
        for box in (matrix, outputs):
            band = QRectF(box.left(), top + place * line, box.width(), line)
            surface.painter.fillRect(band, theme.colour("accent", 0.25))
    if mark.ones:
        for band in (
            QRectF(left, top, layout.widths[0], matrix.height()),
            QRectF(theta.left(), top, theta.width(), line),
        ):
            surface.painter.fillRect(band, theme.colour(_ONES_COLOUR, 0.16))
    for j, middle in enumerate((left + np.cumsum(layout.widths) - np.array(layout.widths) / 2).tolist()):
        ones = mark.ones and j == 0
        write(mark.names[j] if j < columns else "…", middle, -1, _ONES_COLOUR if ones else "muted", ones)
        for place, index in enumerate(rows):
            words = "…" if j == columns else "" if index is None else mark.entries[index][j]
            write(words, middle, place, _ONES_COLOUR if ones else "ink", ones or lit[place])
    for place, words in enumerate(weights):
        write(words, theta.center().x(), place, _ONES_COLOUR if mark.ones and not place else "accent", True)
    for place, index in enumerate(rows):
        write("" if index is None else mark.outputs[index], outputs.center().x(), place, bold=lit[place])
    for box, name, colour in ((matrix, "X", "ink"), (theta, WEIGHT, "accent"), (outputs, "y", "ink")):
        surface.write(name, QPointF(box.center().x(), top - 1.45 * line), _MIDDLE, colour, 1.3 * size, bold=True)
        _brackets(box, 0.25 * em, surface)
    between = theta.right() + 0.8 * em
    surface.write("≈", QPointF(between, top - 1.45 * line), _MIDDLE, "ink", 1.3 * size)
    write("≈", between, (min(len(rows), len(weights)) - 1) / 2)


def _brackets(box: QRectF, lip: float, surface: Surface) -> None:
    surface.painter.setPen(surface.pen("ink", 1.5))
    for x, inwards in ((box.left(), lip), (box.right(), -lip)):
        corners = (x + inwards, box.top()), (x, box.top()), (x, box.bottom()), (x + inwards, box.bottom())
        surface.painter.drawPolyline([QPointF(*corner) for corner in corners])
