"""Where the data starts, and which row names its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from regviz.data.tables.cells import Content, Row, content, is_number, unescaped
from regviz.errors import InputError

_COMMENT = re.compile(r"\s*(?:#+|//|%(?= ))\s*")
_UNIT = re.compile(
    r"[(\[<{].*[)\]>}]|.*[°%‰µμ²³Ω^$€£].*|\w{1,5}(?:[/·*]\w{1,5})+|[-=:+ ]+|\d+[sdn]|units?|[ymdhs]{2,4}([-/:. ][ymdhs]+)+"
    r"|[kcmnuGM]?(?:m|g|s|l|L|V|A|W|Wh|N|J|K|Pa|Hz|mol|M|bar|eV|ohms?|Ohms?)[23]?|[CFh]|deg ?[CF]?|dBm?|hPa"
    r"|(?i:(?:milli|centi|kilo)?(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|y(?:ea)?r|met(?:er|re)|gram|volt|amp|degree"
    r"|count|lb|mile|dollar|euro|unit)s?|ft|in|mph|mpg|rpm|psi|pp[mb]|pct|percent|usd|eur|gbp|a\.u\.|utc|celsius|kelvin"
    r"|u?int\d*|integer|float\d*|double|real|num(?:eric|ber)?|decimal|str(?:ing)?|text|cha?r(?:acter)?|object|factor"
    r"|bool(?:ean)?|date(?:time)?|continuous|discrete|class|meta|[if]\d\d|avg|smp|ts|rn)"
)


@dataclass(frozen=True)
class Layout:
    header_line: int  # 0 for none
    header: Row  # as written
    first_line: int  # of the data
    width: int
    numeric: tuple[int, ...]  # the columns in which a typical row has values
    names: Row  # empty where a column has none
    notes: tuple[str, ...]


def is_comment(row: Row) -> bool:
    return bool(row and _COMMENT.match(row[0])) and content(row[0]) is Content.TEXT


def find_layout(lines: Sequence[int], rows: Sequence[Row], header_row: int | None, ragged: bool) -> Layout:
    """From the first rows of a file. Rows are `ragged` if their lengths are as written, not padded."""
    head = _Head(rows, [index for index, line in enumerate(lines) if line >= (header_row or 0) + 1])
    if header_row is None:
        start, header = head.start_and_header()
    elif header_row == 0:
        start, header = head.first_data_row(mixed=True), None
    elif header_row in lines:
        header = lines.index(header_row)
        start = header + 1
        while start < len(rows) and not head.count(start, Content.VALUE) and _is_units(rows[start]):
            start += 1
    else:
        raise InputError(f"Row {header_row:,} cannot be the header: the table has no such row at its start.")
    names = [] if header is None else _names(rows, header, start, head.numeric)
    body = [index for index in head.typical if index >= start]
    width = Counter(_filled(rows[index]) for index in body).most_common(1)[0][0] if body else 1
    notes = []
    if ragged and len(names) == width - 1 and _are_row_names([rows[index][0] for index in body]):
        names = ["", *names]
        notes.append("The header is one name short, so the first column is taken as row names.")
    if header is None or not ragged:
        width = max([width, *map(_filled, rows[start:] if not ragged else (rows[index] for index in body))])
    if header is None:
        width = max(
            [
                width,
                *(_filled(rows[index]) for index in head.usable if index >= start and head.is_data(index)),
            ]
        )
    width = max(width, _filled(names))
    return Layout(
        header_line=0 if header is None else lines[header],
        header=[] if header is None else [cell.strip() for cell in rows[header]],
        first_line=lines[start] if start < len(lines) else lines[-1] + 1,
        width=width,
        numeric=tuple(index for index in head.numeric if index < width),
        names=(names + [""] * width)[:width],
        notes=tuple(notes),
    )


class _Head:
    """The first rows, compared with the most typical of them."""

    def __init__(self, rows: Sequence[Row], usable: list[int]) -> None:
        self.rows = rows
        self.kinds = [list(map(content, row)) for row in rows]
        self.usable = [index for index in usable if not is_comment(rows[index])] or usable
        shapes = {index: self._values(index) for index in self.usable}
        counts = Counter(shape for shape in shapes.values() if shape)
        # Wide rows outweigh the `key, value` lines of a preamble, and a shape seen once is seldom typical.
        self.numeric = max(counts, key=lambda shape: (counts[shape] - 0.9) * len(shape) ** 2, default=())
        self.typical = [
            index for index, shape in shapes.items() if shape == self.numeric and _filled(rows[index])
        ]

    def _values(self, index: int) -> tuple[int, ...]:
        return tuple(column for column, kind in enumerate(self.kinds[index]) if kind is Content.VALUE)

    def count(self, index: int, kind: Content) -> int:
        """How many cells of this kind the row has in the numeric columns."""
        kinds = self.kinds[index]
        return sum(kinds[column] is kind for column in self.numeric if column < len(kinds))

    def is_data(self, index: int) -> bool:
        return self.count(index, Content.VALUE) > 0 and not self.count(index, Content.TEXT)

    def first_data_row(self, mixed: bool) -> int:
        """Climb from the first typical row to the header. `mixed` rows have both text and values."""
        start = self.typical[0] if self.typical else 0
        for index in reversed([index for index in self.usable if index < start]):
            if self.is_data(index) or (mixed and self.count(index, Content.VALUE)):
                start = index
            elif self.count(index, Content.TEXT):
                break
            elif self.count(index, Content.MISSING) and not re.fullmatch(
                r"[-=:+_ ]*--[-=:+_ ]*", "".join(self.rows[index])
            ):
                start = index
        return start

    def start_and_header(self) -> tuple[int, int | None]:
        if not self.numeric:
            header = max(self.usable[:20], key=lambda index: _filled(self.rows[index]), default=0)
            return header + 1, header
        start = self.first_data_row(mixed=True)
        header = self._header_above(start)
        # A header may hold numbers, such as years. It then looks like the first row of data, or a spoilt one.
        for index in range(start, min(self.typical[0] + 1, start + 100)):
            if self._is_numbered_header(index, header is not None):
                return index + 1, index
        if header is None:
            start = self.first_data_row(mixed=False)
            header = self._header_above(start)
            if header is None and not self.is_data(start):
                start = self.typical[0]
        return start, header

    def _header_above(self, start: int) -> int | None:
        """The nearest row that names the numeric columns, passing over units and, if it can, comments."""
        width = _filled(self.rows[self.typical[0]])
        found = []
        for index in range(start - 1, max(start - 40, -1), -1):
            row, texts = self.rows[index], self.count(index, Content.TEXT)
            named = texts + self.count(index, Content.VALUE)
            short = (
                len(row) == width - 1
                and Content.TEXT in self.kinds[index]
                and Content.VALUE not in self.kinds[index]
            )
            enough = 2 * named > len(self.numeric) or (named and not row[0].strip()) or (short and width > 2)
            if (texts or short) and enough and (not is_comment(row) or _filled(row) == width):
                found.append(index)
        found = [index for index in found if not is_comment(self.rows[index])] or found
        for index, above in pairwise(found):
            fits = abs(_filled(self.rows[above]) - width) <= 1 and Content.VALUE not in self.kinds[above]
            if not (index - above <= 2 and fits and _is_units(self.rows[index])):
                return index
        return found[-1] if found else None

    def _is_numbered_header(self, index: int, has_header: bool) -> bool:
        """Years or dates over columns of other values, or the 0, 1, 2 that pandas calls unnamed columns."""
        row, columns = self.rows[index], self._values(index)
        cells = [row[column].strip() for column in columns]
        below = [self.rows[other] for other in self.typical if other > index][:20]
        if not below or not cells or len(set(cells)) < len(cells) or is_comment(row):
            return False
        under = [other[column].strip() for other in below for column in columns if column < len(other)]
        if all(map(_is_period, cells)) and 2 * sum(map(_is_period, under)) < len(under):
            return (
                len(cells) > 1 and 2 * len(cells) > len(self.numeric) and (not has_header or len(cells) > 2)
            )
        if has_header:
            return False
        if cells == [str(number) for number in range(len(cells))] and len(cells) > 1:
            return not row[0].strip() or (len(cells) > 2 and not any(cell.isdigit() for cell in under))
        return False


def _is_period(cell: str) -> bool:
    return bool(re.fullmatch(r"1[89]\d\d|2[01]\d\d", cell)) or (
        content(cell) is Content.VALUE and not is_number(cell)
    )


def _is_units(row: Row) -> bool:
    """A row of units or types, or a rule."""
    cells = [cell.strip() for cell in row if cell.strip()]
    return 2 * sum(bool(_UNIT.fullmatch(cell[:60])) for cell in cells) >= len(cells) + (len(cells) == 2)


def _filled(row: Row) -> int:
    """The length without empty cells at the end."""
    length = len(row)
    while length and not row[length - 1].strip():
        length -= 1
    return length


def _are_row_names(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) and all(cell.isdigit() or not is_number(cell) for cell in cells)


def _names(rows: Sequence[Row], header: int, start: int, numeric: tuple[int, ...]) -> Row:
    names = list(rows[header])
    if is_comment(names) and re.match(r"\s*(?:[#%/]+ (?!of )|#[^\W\d])", names[0]):
        names[0] = _COMMENT.sub("", names[0], count=1)
    return [unescaped(name) for name in names]
