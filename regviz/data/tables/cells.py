"""Rows of cells as they come from a file, and what one cell is."""

import math
import re
from enum import Enum
from functools import lru_cache

from regviz.data.tables.dates import fiscal_year, read_date
from regviz.data.tables.numbers import LONGEST_NUMBER, read_number

Row = list[str]

_MISSING = re.compile(
    r"[-–—.?*:_…/ ]*|[<(]?(?:n[./]?[ad]\.?|-?nan|nat|null|none|nil|missing|unknown|no data|k\.a\.|\\n"
    r"|not (?:available|applicable|measured|recorded)|absent|tb[acd]|dn[fs])[>)]?"
    r"|#(?:[a-zü/0]+[!?]|n/a|nv|#+)|: [a-z]{1,3}",  # a spreadsheet's errors, and Eurostat's flagged colon
    re.IGNORECASE,
)
_SIMPLE_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


class Content(Enum):
    EMPTY = 0
    MISSING = 1  # a marker such as NA
    VALUE = 2  # a number or a date
    TEXT = 3


def content(cell: str) -> Content:
    if len(cell := cell.strip()) > LONGEST_NUMBER:
        return Content.TEXT
    return Content.VALUE if _SIMPLE_NUMBER.fullmatch(cell) else _content(cell)


@lru_cache(4096)
def _content(cell: str) -> Content:
    if _MISSING.fullmatch(cell):
        return Content.MISSING if cell else Content.EMPTY
    return Content.VALUE if is_number(cell) or read_date(cell)[0] or fiscal_year(cell) else Content.TEXT


def is_number(cell: str) -> bool:
    return not all(map(math.isnan, read_number(cell)))


def typicality(rows: int, values: int) -> float:
    """Wide rows outweigh a preamble's `key, value` lines, and a shape of row seen once is seldom typical."""
    return (rows - 0.9) * values**2


def escaped(text: str) -> str:
    """Text for a CSV file, after an apostrophe if it would pass for a formula, a value or a comment."""
    risky = text.lstrip().startswith(tuple("=+-@'#")) or content(text) in (Content.VALUE, Content.MISSING)
    return "'" + text if risky else text


def unescaped(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and escaped(cell[1:]) == cell else cell


def quoted(cell: str) -> str:
    """A cell or a name, short enough for a message."""
    cell = cell.strip()
    return f"'{cell if len(cell) <= 60 else cell[:59] + '…'}'"
