"""How much memory a workbook would take, found before the library asks for all of it at once.

A file of a few kilobytes can hold one cell a million rows away, or one row repeated a million times.
"""

import io
import re
import struct
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from regviz.data.tables.limits import check_bytes, check_sheet
from regviz.work import blocks

_FILLED_CELL = re.compile(rb"""r=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>\s*<(?!/)""")
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00..\0\0(..[\0\1]\0).\0(.[\0\1])\0\0", re.DOTALL)
_BARE_FORMULA = re.compile(
    rb"""<c r="([A-Z]+)\d+"(?![^<>]*t="str")[^<>]*><f[^<>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>"""
)
_CHUNK = 1 << 17


def check_workbook(data: bytes) -> None:
    """Before opening it: XLS and ODS workbooks are unpacked whole."""
    if not data.startswith(b"PK"):
        for rows, columns in _XLS_DIMENSIONS.findall(data):
            check_sheet(*struct.unpack("<IH", rows + columns))
        return
    with ZipFile(io.BytesIO(data)) as archive:
        check_bytes(sum(part.file_size for part in archive.infolist()), "The unpacked workbook")
        if "content.xml" in archive.namelist():
            parser, extent = expat.ParserCreate(), _OdsExtent()
            parser.StartElementHandler, parser.CharacterDataHandler = extent.start, extent.text
            for chunk in _chunks(archive, "content.xml"):
                parser.Parse(chunk)


def check_xlsx_sheet(data: bytes, name: str) -> list[str]:
    """Before reading one sheet. The size that a sheet declares is no guide: it counts empty cells.

    Returns the letters of the columns with formulas that were saved without their results.
    """
    if not data.startswith(b"PK"):
        return []
    unsaved: set[bytes] = set()
    with ZipFile(io.BytesIO(data)) as archive:
        rows = columns = 0
        rest = b""
        for chunk in (chunk for part in _sheet_parts(archive, name) for chunk in _chunks(archive, part)):
            if cells := _FILLED_CELL.findall(rest + chunk):
                letters, numbers = zip(*cells, strict=True)
                rows = max(rows, *map(int, set(numbers)))
                columns = max(columns, *map(_column_number, set(letters)))
                check_sheet(rows, columns)
            if b"<f" in chunk:
                unsaved.update(_BARE_FORMULA.findall(rest + chunk))
            rest = chunk[-200:]
    return [letters.decode() for letters in sorted(unsaved, key=_column_number)]


def _sheet_parts(archive: ZipFile, name: str) -> list[str]:
    if "xl/workbook.xml" not in archive.namelist():
        return []
    book, links = (
        ElementTree.fromstring(archive.read(part)) for part in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    sheets = (sheet for sheet in book.iterfind(".//{*}sheet") if sheet.get("name") == name)
    ids = [value for sheet in sheets for key, value in sheet.items() if key.endswith("}id")]
    targets = tuple(link.attrib["Target"].lstrip("/").lower() for link in links if link.get("Id") in ids)
    return [part for part in archive.namelist() if part.lower().endswith(targets)]


def _chunks(archive: ZipFile, part: str) -> Iterator[bytes]:
    with archive.open(part) as file:
        for _ in blocks(archive.getinfo(part).file_size, _CHUNK):
            yield file.read(_CHUNK)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[-6:])))


class _OdsExtent:
    """Follows the repeat counts. Empty rows and cells that only pad the sheet to its edge are free."""

    def __init__(self) -> None:
        self.row = self.column = self.width = self.row_repeats = self.copies = self.characters = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag.endswith("table-cell"):
            repeats = int(attributes.get("table:number-columns-repeated", 1))
            self.column += repeats
            self.copies = repeats * self.row_repeats
            if any(key.startswith("office:") for key in attributes):
                self.width = max(self.width, self.column)
                check_sheet(self.row, self.width)
        elif tag == "table:table-row":
            self.row_repeats = int(attributes.get("table:number-rows-repeated", 1))
            self.row += self.row_repeats
            self.column = 0
        elif tag == "table:table":
            self.row = self.width = 0
        elif tag == "text:s":
            self._count(int(attributes.get("text:c", 1)))

    def text(self, text: str) -> None:
        self._count(len(text.strip()))

    def _count(self, characters: int) -> None:
        self.characters += characters * self.copies
        check_bytes(self.characters, "The unpacked workbook")
