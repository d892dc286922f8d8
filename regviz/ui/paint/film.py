"""A film as a looping GIF, or as a PDF with a page for each picture."""

from pathlib import Path

from PySide6.QtGui import QImage, QPainter

from regviz.data.atomic import replacing
from regviz.errors import InputError
from regviz.figures.film import Film
from regviz.notation import USUAL
from regviz.scene.figure_settings import PageSize
from regviz.ui.paint.export import pdf_pages
from regviz.ui.paint.page import extent, paint_page, shared_layout
from regviz.work import steps

_MOST_PIXELS = 3840 * 2160


def check_film(path: Path, page: PageSize) -> None:
    """Refuse before any frame is worked out."""
    if path.suffix.lower() not in (".gif", ".pdf"):
        raise InputError(f"An animation is saved as .gif or .pdf, so '{path.name}' will not do.")
    extent(page)
    width, height = page.pixels
    if path.suffix.lower() == ".gif" and width * height > _MOST_PIXELS:
        raise InputError(f"{width:,} × {height:,} pixels are too many for a GIF. Lower the dpi, or save a PDF.")


def save_film(film: Film, path: Path, letter: str = USUAL) -> str:
    """Returns a sentence on anything that had to be left out."""
    check_film(path, film.page)
    with replacing(path) as temporary:
        remarks = (_write_gif if path.suffix.lower() == ".gif" else _write_pdf)(film, temporary, letter)
    return next(filter(None, remarks), "")


def _write_gif(film: Film, path: Path, letter: str) -> list[str]:
    from regviz.ui.paint.gif import GifWriter

    page, layout, remarks = film.page, shared_layout(film.pictures, film.page, letter), []
    image = QImage(*page.pixels, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(image.width() / extent(page).width())
    with path.open("wb") as file:
        gif = GifWriter(file)
        for index in steps(range(len(film.pictures))):
            for picture, hundredths in film.frames(index):
                image.fill(0xFFFFFFFF)
                with QPainter(image) as painter:
                    remarks.append(paint_page(picture, painter, page, letter, layout, vector=False))
                gif.add(image, hundredths)
        gif.finish()
    return remarks


def _write_pdf(film: Film, path: Path, letter: str) -> list[str]:
    page, layout, remarks = film.page, shared_layout(film.pictures, film.page, letter), []
    with pdf_pages(path, page.width, page.height, extent(page).width()) as new_page:
        for picture in steps(film.pictures):
            remarks.append(paint_page(picture, new_page(), page, letter, layout))
    return remarks
