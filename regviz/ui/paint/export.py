"""Pictures as PNG, SVG or PDF, laid out afresh at the size asked for."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from regviz.data.atomic import replacing
from regviz.errors import InputError
from regviz.figures.figure import Picture
from regviz.notation import USUAL
from regviz.scene.figure_settings import MM_PER_INCH, SLIDE, PageSize
from regviz.ui.paint.page import extent, paint_page, shared_layout

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # Qt writes them, and no viewer then opens the file
_MOST_PIXELS = 100_000_000
_PDF_DPI = 96


def drawn(
    picture: Picture, page: PageSize, pixels: tuple[int, int], letter: str, *, as_frame: bool = False
) -> tuple[QImage, str]:
    """The page in so many pixels, and a sentence on anything that had to be left out."""
    ratio = pixels[0] / extent(page).width()
    if pixels[0] * pixels[1] > _MOST_PIXELS:
        raise InputError(f"{pixels[0]:,} × {pixels[1]:,} pixels are too many. Lower the dpi, or save a PDF or an SVG.")
    image = QImage(*pixels, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFFFF)
    with QPainter(image) as painter:
        painter.scale(ratio, ratio)
        remark = paint_page(
            picture, painter, page, letter, shared_layout([picture], page, letter) if as_frame else None
        )
    image.setDotsPerMeterX(per_metre := round(1000 * page.dpi / MM_PER_INCH))
    image.setDotsPerMeterY(per_metre)
    return image, remark


def image_of(picture: Picture, page: PageSize = SLIDE, letter: str = USUAL) -> QImage:
    return drawn(picture, page, page.pixels, letter)[0]


def save_picture(picture: Picture, path: Path, page: PageSize = SLIDE, letter: str = USUAL) -> str:
    """Returns a sentence on anything that had to be left out."""
    check_suffix(path)
    buffer, size = QBuffer(), extent(page)
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    match path.suffix.lower():
        case ".png":
            image, remark = drawn(picture, page, page.pixels, letter)
            image.save(buffer, "PNG")  # type: ignore[call-overload]  # the stub asks for bytes
        case ".svg":
            svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            svg.setOutputDevice(buffer)
            svg.setResolution(96)
            svg.setSize(QSize(round(size.width()), round(size.height())))
            svg.setViewBox(QRectF(QPointF(), size))
            svg.setTitle("regviz")
            svg.setDescription("")
            with QPainter(svg) as painter:
                remark = paint_page(picture, painter, page, letter)
        case _:
            with replacing(path) as temporary, pdf_pages(temporary, page.width, page.height, size.width()) as new_page:
                return paint_page(picture, new_page(), page, letter)
    content = bytes(buffer.data().data())
    with replacing(path) as temporary:
        temporary.write_bytes(_finished_svg(content, page) if path.suffix.lower() == ".svg" else content)
    return remark


@contextmanager
def pdf_pages(
    path: Path, width: float, height: float, units: float, title: str = ""
) -> Iterator[Callable[[], QPainter]]:
    """A function that starts a page of so many millimetres, and gives a painter to which it is `units` wide."""
    buffer, started = QBuffer(), False  # Qt would not tell of a full disk
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setResolution(_PDF_DPI)
    pdf.setCreator("regviz")
    pdf.setTitle(title)
    match_exactly = QPageSize.SizeMatchPolicy.ExactMatch
    pdf.setPageSize(QPageSize(QSizeF(width, height), QPageSize.Unit.Millimeter, "", match_exactly))
    pdf.setPageMargins(QMarginsF())
    with QPainter(pdf) as painter:
        painter.scale(ratio := width / MM_PER_INCH * _PDF_DPI / units, ratio)

        def new_page() -> QPainter:
            nonlocal started
            if started:
                pdf.newPage()
            started = True
            return painter

        yield new_page
    path.write_bytes(bytes(buffer.data().data()))


def _finished_svg(content: bytes, page: PageSize) -> bytes:
    """At its true size. Text stays text, and viewers without our typeface get one of like width."""
    size = f'<svg width="{page.width:.6g}mm" height="{page.height:.6g}mm"'
    drawing = re.sub(r'<svg width="[^"]*" height="[^"]*"', size, content.decode(), count=1)
    drawing = drawing.replace('font-family="Inter"', 'font-family="Inter, Helvetica, Arial, sans-serif"')
    return _NOT_XML.sub(" ", drawing).encode()


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"A figure is saved as .png, .svg or .pdf, so '{path.name}' will not do.")
