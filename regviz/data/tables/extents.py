"""How much memory a workbook would take, found before the library asks for all of it at once.

A file of a few kilobytes can hold one cell a million rows away, or one row repeated a million times.
The same pass notes what the library does not tell, such as hidden rows.
"""

import io
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from regviz.data.tables.limits import check_bytes, check_sheet
from regviz.errors import InputError
from regviz.work import blocks

_FILLED_CELL = re.compile(rb"""r=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>\s*<(?!/)""")
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00..\0\0(..[\0\1]\0).\0(.[\0\1])\0\0", re.DOTALL)
_BARE_FORMULA = re.compile(
    rb"""<c r="([A-Z]+)\d+"(?![^<>]*t="str")[^<>]*><f[^<>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>"""
)
_XLS_SHEET = b"\x09\x08\x10\x00\x00\x06\x10\x00"
_XLS_ROW = re.compile(rb"\x08\x02\x10\x00.{8}\0\0..(.)\x01", re.DOTALL)
_HIDDEN_ROW = re.compile(rb"""<(?:\w+:)?row [^<>]*?hidden=["'](?:1|true)["'][^<>]*(?<!/)>""")
_CHUNK = 1 << 17

LOCKED = "The file is protected by a password: open it in its own program, and save a copy with none."


@dataclass
class Survey:
    """Of one sheet."""

    hidden: int = 0  # rows
    unsaved: list[str] = field(default_factory=list)  # the columns with formulas that were saved without results
    merged: list[tuple[tuple[int, int], tuple[int, int]]] | None = None  # corners, unless the library knows them


def check_workbook(data: bytes) -> list[Survey]:
    """Before opening it: XLS and ODS workbooks are unpacked whole, so all their sheets are surveyed."""
    if not data.startswith(b"PK"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError(LOCKED)
        for rows, columns in _XLS_DIMENSIONS.findall(data):
            check_sheet(*struct.unpack("<IH", rows + columns))
        sheets = data.split(_XLS_SHEET)[1:]
        return [Survey(sum(bool(flags[0] & 0x20) for flags in _XLS_ROW.findall(sheet))) for sheet in sheets]
    with ZipFile(io.BytesIO(data)) as archive:
        check_bytes(sum(part.file_size for part in archive.infolist()), "The unpacked workbook")
        if any(part.flag_bits & 1 or part.filename == "encrypted-package" for part in archive.infolist()):
            raise InputError(LOCKED)
        if "content.xml" not in archive.namelist():
            return []
        if "META-INF/manifest.xml" in archive.namelist() and b"encryption-data" in archive.read(
            "META-INF/manifest.xml"
        ):
            raise InputError(LOCKED)
        parser, extent = expat.ParserCreate(), _OdsExtent()
        parser.StartElementHandler, parser.CharacterDataHandler = extent.start, extent.text
        for chunk in _chunks(archive, "content.xml"):
            parser.Parse(chunk)
        return extent.surveys


def check_xlsx_sheet(data: bytes, name: str) -> Survey:
    """Before reading one sheet. The size that a sheet declares is no guide: it counts empty cells."""
    if not data.startswith(b"PK"):
        return Survey()
    unsaved: set[bytes] = set()
    with ZipFile(io.BytesIO(data)) as archive:
        rows = columns = hidden = 0
        rest = b""
        for chunk in (chunk for part in _sheet_parts(archive, name) for chunk in _chunks(archive, part)):
            if cells := _FILLED_CELL.findall(rest + chunk):
                letters, numbers = zip(*cells, strict=True)
                rows = max(rows, *map(int, set(numbers)))
                columns = max(columns, *map(_column_number, set(letters)))
                check_sheet(rows, columns)
            if b"<f" in chunk:
                unsaved.update(_BARE_FORMULA.findall(rest + chunk))
            if b"hidden" in rest + chunk:
                hidden += sum(row.end() > len(rest) for row in _HIDDEN_ROW.finditer(rest + chunk))
            rest = chunk[-200:]
    return Survey(hidden, [letters.decode() for letters in sorted(unsaved, key=_column_number)])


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
        self.surveys: list[Survey] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag.endswith("table-cell"):
            repeats = int(attributes.get("table:number-columns-repeated", 1))
            if (down := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                merged = self.surveys[-1].merged
                assert merged is not None
                merged.append(((self.row - 1, self.column), (self.row + down - 2, self.column)))
            self.column += repeats
            self.copies = repeats * self.row_repeats
            if any(key.startswith("office:") for key in attributes):
                self.width = max(self.width, self.column)
                check_sheet(self.row, self.width)
        elif tag == "table:table-row":
            self.row_repeats = int(attributes.get("table:number-rows-repeated", 1))
            self.row += self.row_repeats
            self.column = 0
            if attributes.get("table:visibility", "visible") != "visible":
                self.surveys[-1].hidden += self.row_repeats
        elif tag == "table:table":
            self.row = self.width = 0
            self.surveys.append(Survey(merged=[]))
        elif tag == "text:s":
            self._count(int(attributes.get("text:c", 1)))

    def text(self, text: str) -> None:
        self._count(len(text.strip()))

    def _count(self, characters: int) -> None:
        self.characters += characters * self.copies
        check_bytes(self.characters, "The unpacked workbook")
