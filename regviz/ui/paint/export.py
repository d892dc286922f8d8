"""Pictures as PNG, SVG or PDF, laid out afresh at the size asked for."""

import re
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QFontMetricsF, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from regviz.data.atomic import replacing
from regviz.errors import InputError
from regviz.figures.figure import Figure, Picture
from regviz.notation import USUAL
from regviz.ui.paint.figure import frame_of, paint_chart
from regviz.ui.paint.surface import Surface
from regviz.ui.theme import PAD, Theme

SLIDE = (960, 540)
_THEME = Theme("light", text_scale=1.3, mark_scale=1.15)
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # Qt writes them, and no viewer then opens the file


def _paint(picture: Picture, device: QPaintDevice, size: tuple[int, int], letter: str) -> None:
    theme = replace(_THEME, letter=letter)
    with QPainter(device) as painter:
        page = QRectF(0, 0, *size)
        painter.fillRect(page, _THEME.colour("paper"))
        room = page.adjusted(PAD, PAD, -PAD, -PAD / 2)
        pen = Surface(painter, frame_of(Figure(), room, theme), theme)
        pen.write(picture.title, room.topLeft(), (0, 0), "ink", 16, bold=True, within=room)
        room.setTop(room.top() + _THEME.px(22))
        left = room.left()
        for phrase, colour in picture.phrases or ():
            pen.write(phrase, QPointF(left, room.top()), (0, 0), colour, 13, bold=True)
            left += QFontMetricsF(_THEME.font(13, bold=True)).horizontalAdvance(phrase) + 2 * PAD
        room.setTop(room.top() + _THEME.px(18) * bool(picture.phrases))
        if picture.caption:
            pen.write(picture.caption, room.bottomLeft(), (0, 1), size=10, within=room)
            room.setBottom(room.bottom() - _THEME.px(16))
        width = room.width() / len(picture.charts)
        for index, chart in enumerate(picture.charts):
            rect = QRectF(room.left() + index * width, room.top(), width, room.height())
            paint_chart(chart, painter, rect, theme, vector=True)


def image_of(picture: Picture, size: tuple[int, int] = SLIDE, letter: str = USUAL) -> QImage:
    image = QImage(2 * size[0], 2 * size[1], QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(2)
    _paint(picture, image, size, letter)
    return image


def save_picture(picture: Picture, path: Path, size: tuple[int, int] = SLIDE, letter: str = USUAL) -> None:
    check_suffix(path)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    match path.suffix.lower():
        case ".png":
            image_of(picture, size, letter).save(buffer, "PNG")  # type: ignore[call-overload]  # the stub asks for bytes
        case ".svg":
            svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            svg.setOutputDevice(buffer)
            svg.setResolution(96)
            svg.setSize(QSize(*size))
            svg.setViewBox(QRectF(0, 0, *size))
            svg.setTitle("regviz")
            svg.setDescription("")
            _paint(picture, svg, size, letter)
        case _:
            pdf = QPdfWriter(buffer)
            pdf.setResolution(96)
            pdf.setCreator("regviz")
            match_exactly = QPageSize.SizeMatchPolicy.ExactMatch
            pdf.setPageSize(QPageSize(QSizeF(*size) * 0.75, QPageSize.Unit.Point, "", match_exactly))
            pdf.setPageMargins(QMarginsF())
            _paint(picture, pdf, size, letter)
    content = bytes(buffer.data().data())
    if path.suffix.lower() == ".svg":  # text stays text; viewers without our typeface get one of like width
        content = content.replace(b'font-family="Inter"', b'font-family="Inter, Helvetica, Arial, sans-serif"')
        content = _NOT_XML.sub(" ", content.decode()).encode()
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"A figure is saved as .png, .svg or .pdf, so '{path.name}' will not do.")
