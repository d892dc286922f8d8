"""Worksheets, or their key, as one PDF."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QPainter

from regviz.data.atomic import replacing
from regviz.errors import InputError
from regviz.lessons.worksheets import PAPERS, Printing, Worksheet
from regviz.notation import USUAL
from regviz.text import shortened
from regviz.ui.files.handout_layout import Leaf, SheetLayout
from regviz.ui.files.strips import BODY, MM, SMALL, Compositor, paint_strips
from regviz.ui.paint.export import pdf_pages
from regviz.work import steps

_SIDE, _TOP, _FOOT = 16.0, 15.0, 24.0  # margins, in mm. The foot holds the page's number, and any warning


def check_handout(path: Path) -> None:
    if path.suffix.lower() != ".pdf":
        raise InputError(f"A handout is saved as .pdf, so '{path.name}' will not do.")


def leaves_of(sheets: Sequence[Worksheet], course: str, printing: Printing, letter: str = USUAL) -> list[Leaf]:
    """Each lesson starts a page."""
    width, height = PAPERS[printing.paper]
    room = (width - 2 * _SIDE) * MM, (height - _TOP - _FOOT) * MM
    return [
        leaf
        for sheet in sheets
        for leaf in SheetLayout(sheet, printing.answers, letter, *room).leaves(course, named=sheet is sheets[0])
    ]


def save_handout(sheets: Sequence[Worksheet], course: str, printing: Printing, path: Path, letter: str = USUAL) -> int:
    """Returns the number of pages. `course` is a playlist's title."""
    check_handout(path)
    (width, height), kind = PAPERS[printing.paper], "answer key" if printing.answers else "worksheet"
    title, leaves = f"{course or sheets[0].title}: {kind}", leaves_of(sheets, course, printing, letter)
    with replacing(path) as temporary, pdf_pages(temporary, width, height, width * MM, title) as new_page:
        for index, leaf in enumerate(steps(leaves)):
            paint_strips(leaf.strips, painter := new_page(), _SIDE * MM, _TOP * MM)
            foot = f"{shortened(leaf.title, 70)}: {kind}", f"{index + 1} of {len(leaves)}"
            _paint_foot(painter, leaf.warning, *foot, width, height)
    return len(leaves)


def _paint_foot(painter: QPainter, warning: str, title: str, count: str, width: float, height: float) -> None:
    put, left, right = Compositor(USUAL, {}), _SIDE * MM, (width - _SIDE) * MM
    for words, size, bold, at_right, top in (
        (warning, BODY, True, True, height - _FOOT + 3),
        (title, SMALL, False, False, height - 14),
        (count, SMALL, False, True, height - 14),
    ):
        start = right - put.width_of(words, size, bold=bold) if at_right else left
        paint_strips(put.plain(words, right - left, size, bold=bold), painter, start, top * MM)
