"""Markup laid out at one width: lines of text, with formulas on their baselines, and pictures."""

import math
from collections.abc import Mapping
from functools import lru_cache

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QImage,
    QImageReader,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtSvg import QSvgRenderer

from regviz.lessons import latex, markup
from regviz.lessons.markup import MarkupBlock, MarkupSpan
from regviz.typesetting import INK
from regviz.ui.theme import Theme

MOST_PIXELS = 4096 * 4096  # of a picture, which takes four bytes for each while it is read
_LONGEST_SIDE = 2048  # of a picture as it is kept
_FORMATS = {b"\x89PNG\r\n\x1a\n": b"png", b"\xff\xd8\xff": b"jpeg"}
# In ems of the text.
_MATHS_SIZE = 1.14  # gives STIX Two Math the x-height of Inter
_PARAGRAPH_GAP, _ITEM_GAP, _DISPLAY_GAP, _INDENT, _TALLEST_PICTURE = 0.7, 0.25, 0.45, 1.5, 18


class ProsePage:
    def __init__(self, text: str, width: int, font: QFont, theme: Theme, pictures: Mapping[str, bytes]) -> None:
        self.height = 0.0
        self.breaks: list[float] = []  # the foot of each line
        self.layouts: list[QTextLayout] = []
        self.formulas: list[tuple[latex.SetFormula, QRectF]] = []
        self.pictures: list[tuple[bytes, QRectF]] = []
        self.missing: list[tuple[str, bool, str, bool]] = []
        self._width, self._font, self._theme, self._files = width, font, theme, pictures
        self._metrics = QFontMetricsF(font)
        self._em = font.pixelSize() if font.pixelSize() > 0 else self._metrics.height() / 1.2
        blocks = markup.blocks(text) if text else ()
        marks = [self._metrics.horizontalAdvance(f"{mark} ") for block in blocks for mark in block.markers]
        self._indent = max([_INDENT * self._em, *marks])
        for before, block in zip((None, *blocks), blocks, strict=False):
            if before is not None:
                self.height += round(self._em * _gap(before, block))
            self._add(block)
            self.breaks += [self.height] * (self.height not in self.breaks[-1:])

    @property
    def is_stale(self) -> bool:
        """Whether a formula has been typeset since its gap was left."""
        return any(latex.known(*formula) for formula in self.missing)

    def paint(self, painter: QPainter, ink: QColor, top: float = -math.inf, bottom: float = math.inf) -> None:
        """All of it or, where it runs over a page, what lies between two of its `breaks`."""
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(ink)
        for layout in self.layouts:
            for line in map(layout.lineAt, range(layout.lineCount())):
                if top <= line.y() + line.ascent() / 2 < bottom:
                    line.draw(painter, QPointF())
        for formula, place in self.formulas:
            if formula.svg and top <= place.center().y() < bottom:
                _renderer(formula.svg, ink.name()).render(painter, place)
        for file, place in (each for each in self.pictures if top <= each[1].center().y() < bottom):
            pixels = (place.size() * painter.device().devicePixelRatioF()).toSize()
            painter.fillRect(place, Qt.GlobalColor.white)  # a clear background was drawn for paper
            painter.drawImage(place, _scaled(file, pixels.width(), pixels.height()))

    def _add(self, block: MarkupBlock) -> None:
        left = min(block.depth * self._indent, self._width / 2)
        room, baseline = self._width - left, self.height + self._metrics.ascent()
        only = block.spans[0] if len(block.spans) == 1 else MarkupSpan("text", "")
        if only.kind == "picture" and (size := picture_size(file := self._files.get(only.name, b""))):
            self._add_picture(file, size, left, room)
        elif only.kind == "display" and not (formula := self._formula(only)).fault:
            scale = self._scale(formula, room)
            baseline = self.height + max(formula.ascent * scale, self._metrics.ascent())
            self._place(formula, left + (room - formula.width * scale) / 2, baseline, scale)
            self.height = baseline + max(formula.descent * scale, self._metrics.descent())
        else:
            baseline = self._add_lines(block.spans, left, room)
        for level, marker in enumerate(reversed(block.markers)):
            layout = QTextLayout(marker, self._font)
            layout.beginLayout()
            line = layout.createLine()
            line.setNumColumns(len(marker))
            right = left - level * self._indent - self._metrics.horizontalAdvance(" ") * (2 if marker == "•" else 1)
            line.setPosition(QPointF(right - line.naturalTextWidth(), baseline - line.ascent()))
            layout.endLayout()
            self.layouts.append(layout)

    def _add_picture(self, file: bytes, pixels: QSize, left: float, room: float) -> None:
        size = QSizeF(pixels) * self._theme.text_scale
        size *= min(1, room / size.width(), _TALLEST_PICTURE * self._em / size.height())
        corner = QPointF(round(left + (room - size.width()) / 2), round(self.height))
        self.pictures.append((file, QRectF(corner, size)))
        self.height = corner.y() + size.height()

    def _add_lines(self, spans: tuple[MarkupSpan, ...], left: float, room: float) -> float:
        """Returns the first baseline. A formula takes the place of an unseen letter, spaced out to its width."""
        words, length, formats, inline = "", 0, [], []
        for span in spans:
            formula = self._formula(span) if span.is_formula else None
            style, part = QTextCharFormat(), span.source.replace("\n", "\N{LINE SEPARATOR}")
            if formula is not None and not formula.fault:
                part, scale = "x", self._scale(formula, room - self._em)
                style.setForeground(Qt.GlobalColor.transparent)
                style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
                style.setFontLetterSpacing(formula.width * scale - self._metrics.horizontalAdvance(part))
                inline.append((length, formula, scale))
            else:
                self._dress(style, span)
            stretch = QTextLayout.FormatRange()
            stretch.start, stretch.length, stretch.format = length, len(part.encode("utf-16-le", "replace")) // 2, style
            formats.append(stretch)
            words, length = words + part, length + stretch.length
        layout, option = QTextLayout(words, self._font), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.setFormats(formats)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        lines = []
        while (line := layout.createLine()).isValid():
            line.setLineWidth(room)
            lines.append(line)
        layout.endLayout()
        for line in lines:
            here = [item for item in inline if 0 <= item[0] - line.textStart() < line.textLength()]
            baseline = round(self.height + max([self._metrics.ascent(), *(f.ascent * s for _, f, s in here)]))
            line.setPosition(QPointF(left, baseline - line.ascent()))
            for index, formula, scale in here:
                edges = (line.cursorToX(index + side)[0] for side in (0, 1))  # type: ignore[index]
                self._place(formula, min(edges), baseline, scale)
            self.height = baseline + max([self._metrics.descent(), *(f.descent * s for _, f, s in here)])
            self.breaks.append(self.height)
        self.layouts.append(layout)
        return lines[0].y() + lines[0].ascent()

    def _dress(self, style: QTextCharFormat, span: MarkupSpan) -> None:
        if span.bold:
            style.setFontWeight(QFont.Weight.DemiBold)
        if span.italic:
            style.setFontItalic(True)
        if span.kind == "code":
            style.setFontFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
            style.setBackground(self._theme.colour("faint", 0.25))

    def _formula(self, span: MarkupSpan) -> latex.SetFormula:
        wanted = (span.text, span.kind == "display", self._theme.letter, self._theme.large_indices)
        if (formula := latex.known(*wanted)) is None:
            self.missing.append(wanted)
        return formula or latex.known(*wanted[:3], not wanted[3]) or latex.estimate(*wanted[:2])

    def _scale(self, formula: latex.SetFormula, room: float) -> float:
        """Pixels to the formula's em."""
        return min(max(_MATHS_SIZE * self._em, self._theme.least_type / formula.smallest), max(room, 1) / formula.width)

    def _place(self, formula: latex.SetFormula, x: float, baseline: float, scale: float) -> None:
        size = QSizeF(formula.width, formula.ascent + formula.descent) * scale
        self.formulas.append((formula, QRectF(QPointF(x, baseline - formula.ascent * scale), size)))


def _gap(before: MarkupBlock, block: MarkupBlock) -> float:
    if block.parted:
        return _PARAGRAPH_GAP
    return _DISPLAY_GAP if {s.kind for s in (*before.spans, *block.spans)} & {"display", "picture"} else _ITEM_GAP


@lru_cache(maxsize=256)
def _renderer(svg: str, ink: str) -> QSvgRenderer:
    return QSvgRenderer(svg.replace(INK, ink).encode())


def picture_size(file: bytes) -> QSize | None:
    """None unless it is a PNG or a JPEG that can be read and has at most MOST_PIXELS."""
    return None if (image := _image(file)).isNull() else image.size()


@lru_cache(maxsize=8)
def _image(file: bytes) -> QImage:
    kind = next((kind for start, kind in _FORMATS.items() if file.startswith(start)), None)
    if kind is None:
        return QImage()
    buffer = QBuffer()
    buffer.setData(file)
    reader = QImageReader(buffer, kind)
    reader.setAutoDetectImageFormat(False)
    reader.setAutoTransform(True)
    size = reader.size()
    if size.isEmpty() or size.width() * size.height() > MOST_PIXELS:
        return QImage()
    if max(size.width(), size.height()) > _LONGEST_SIDE:
        fitted = size.scaled(_LONGEST_SIDE, _LONGEST_SIDE, Qt.AspectRatioMode.KeepAspectRatio)
        reader.setScaledSize(fitted.expandedTo(QSize(1, 1)))
    return reader.read()


@lru_cache(maxsize=8)
def _scaled(file: bytes, width: int, height: int) -> QImage:
    """A painter's own scaling skips pixels, which breaks thin lines."""
    size = QSize(max(width, 1), max(height, 1))
    return _image(file).scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation)
