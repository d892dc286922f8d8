"""Where the data starts, and which row names its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from regviz.data.tables import headers
from regviz.data.tables.cells import Content, Row, content, typicality
from regviz.data.tables.headers import filled, is_comment, is_labelled_data
from regviz.data.tables.numbers import STORED
from regviz.errors import InputError
from regviz.text import counted

_HEADER_REACH = 40  # rows above the data


@dataclass(frozen=True)
class Layout:
    header_line: int  # 0 for none
    header_rows: list[Row]  # the names and units as written, which may be repeated further down
    first_line: int  # of the data
    names: Row  # one for each column, and empty where it has none
    numeric: tuple[int, ...]  # the columns in which a typical row has values
    notes: tuple[str, ...]

    @property
    def width(self) -> int:
        return len(self.names)


def find_layout(lines: Sequence[int], rows: Sequence[Row], header_row: int | None, ragged: bool) -> Layout:
    """From the first rows of a file. Rows are `ragged` if their lengths are as written, not padded."""
    head = _Head(rows, [index for index, line in enumerate(lines) if line > (header_row or 0)])
    if header_row is None:
        start, header = head.start_and_header()
    elif header_row == 0:
        start, header = head.first_data_row(labelled=False), None
    elif header_row in lines:
        header = lines.index(header_row)
        start = head.first_data_row(labelled=True) if head.numeric else header + 1
    else:
        raise InputError(f"Row {header_row:,} cannot be the header: it is the rest of the row above.")
    names, notes = [], []
    if header is not None:
        names = headers.column_names(rows[header], rows[header - 1] if header else [], rows[header + 1 : start])
    passed = [i for i in head.usable if i < start and i != header and head.count(i, Content.VALUE) > 1]
    if lost := list(filter(head.is_data, passed)):
        notes.append(f"Left out {counted(len(lost), 'row')} above the table, from line {lines[lost[0]]:,}.")
    top = start if header is None else header
    if header_row is None and top + 1 < len(rows) and headers.are_years(head.values(top)):
        if header is None:
            notes.append(f"Line {lines[top]:,} is read as data. If its years are names, make it the header row.")
        elif any(headers.are_years(head.values(index)) for index in head.typical if index > top):
            notes.append(f"The years on line {lines[top]:,} are read as names. If they are data, set no header row.")
    if ragged:
        names = headers.plain_names(names)
    body = [rows[index] for index in head.typical if index >= start]
    width = Counter(map(filled, body)).most_common(1)[0][0] if body else 1
    if ragged and names and len(names) == width - 1 and headers.are_row_names([row[0] for row in body]):
        names = ["", *names]
        notes.append("The header is one name short, so the first column is taken as row names.")
    # Under a header, a line of text that is wider than the rest is a fault and not another column.
    wider = (index for index in range(start, len(rows)) if not ragged or (not names and head.is_data(index)))
    width = max(width, filled(names), *(filled(rows[index]) for index in wider))
    return Layout(
        header_line=0 if header is None else lines[header],
        header_rows=[] if header is None else [[c.strip() for c in row] for row in rows[header:start][:5]],
        first_line=lines[start] if start < len(lines) else lines[-1] + 1,
        names=(names + [""] * width)[:width],
        numeric=tuple(index for index in head.numeric if index < width),
        notes=tuple(notes),
    )


class _Head:
    """The first rows, compared with the most typical of them. A row's shape is where it has values."""

    def __init__(self, rows: Sequence[Row], considered: list[int]) -> None:
        self.rows = rows
        self.kinds = [list(map(content, row)) for row in rows]
        self.shapes = [tuple(i for i, kind in enumerate(row) if kind is Content.VALUE) for row in self.kinds]
        self.usable = [index for index in considered if not is_comment(rows[index])]
        if not any(self.shapes[index] for index in self.usable):  # row names such as #1
            self.usable = [index for index in considered if not "".join(rows[index][:1]).startswith("# ")]
        if not any(self.shapes[index] for index in self.usable):  # or # 1
            self.usable = sorted({*self.usable, *(index for index in considered if len(self.shapes[index]) > 1)})
        counts = Counter(self.shapes[index] for index in self.usable if self.shapes[index])
        self.numeric = max(counts, key=lambda shape: typicality(counts[shape], len(shape)), default=())
        # Under the header, a row may start with a comment mark and still be data.
        first = next((index for index in self.usable if self.shapes[index] == self.numeric), 0)
        top = max((i for i in considered if i < first and self.count(i, Content.TEXT)), default=-1)
        marked = (i for i in considered if top < i < first and is_comment(rows[i]) and len(self.shapes[i]) > 1)
        self.usable = sorted({*self.usable, *(i for i in marked if is_labelled_data(self.kinds[i], self.numeric))})
        self.typical = [i for i in self.usable if self.shapes[i] == self.numeric and filled(rows[i])]

    def values(self, index: int) -> Row:
        return [self.rows[index][column].strip() for column in self.shapes[index]]

    def count(self, index: int, kind: Content) -> int:
        """How many cells of this kind the row has in the numeric columns."""
        kinds = self.kinds[index]
        return sum(kinds[column] is kind for column in self.numeric if column < len(kinds))

    def is_data(self, index: int) -> bool:
        """It has values, and no text in their place at its start, where a title or a header would."""
        kinds = self.kinds[index]
        first = kinds[self.numeric[0]] if self.numeric and self.numeric[0] < len(kinds) else Content.EMPTY
        values, texts = self.count(index, Content.VALUE), self.count(index, Content.TEXT)
        return values > 0 and (not texts or (first is Content.VALUE and texts <= values))

    def _has_digits(self, index: int) -> bool:
        """Whether a numeric column has a value, or a spoilt one such as <0.5."""
        cells = [self.rows[index][column] for column in self.numeric if column < len(self.rows[index])]
        spoilt = any(re.fullmatch(r"\s*(?:[<>~≈≤≥] ?|ca?\. ?)?\d[\d.,]*\W{0,3}", cell) for cell in cells)
        return spoilt or self.count(index, Content.VALUE) > 0

    def first_data_row(self, labelled: bool) -> int:
        """Climb from the first typical row to the header. If `labelled`, any row with a value is data."""
        start = self.typical[0] if self.typical else 0
        for index in reversed([index for index in self.usable if index < start]):
            if self.is_data(index) or (labelled and self._has_digits(index)):
                start = index
            elif self.count(index, Content.TEXT):
                row = self.rows[index]
                if filled(row) > 1 and row not in self.rows[:index]:  # not a section's label, nor a repeat
                    break
            elif self.count(index, Content.MISSING) and not headers.is_rule(self.rows[index]):
                start = index
        return start

    def start_and_header(self) -> tuple[int, int | None]:
        if not self.numeric:
            widest = max(self.usable[:20], key=lambda index: filled(self.rows[index]), default=0)
            return widest + 1, widest
        start = self.first_data_row(labelled=True)
        header = self._header_above(start)
        # A header may hold numbers. It then looks like the first row of data, or like a spoilt one.
        for index in range(start, min(self.typical[0] + 1, start + _HEADER_REACH)):
            if self._is_numbered_header(index, header is not None):
                return index + 1, index
        if header is None:
            start = self.first_data_row(labelled=False)
            header = self._header_above(start)
        if header is None and start and self.count(start - 1, Content.TEXT) and self.count(start - 1, Content.MISSING):
            header = start - 1  # a name may look missing, as NA does
        return start, header

    def _header_above(self, start: int) -> int | None:
        """The nearest row that names the numeric columns, passing over units and, if it can, comments."""
        width = filled(self.rows[self.typical[0]])
        found = [i for i in reversed(range(max(start - _HEADER_REACH, 0), start)) if self._has_names(i, width)]
        found = [index for index in found if not is_comment(self.rows[index])] or found
        for index, above in pairwise(found):
            adjoins = index - above <= 2 and abs(filled(self.rows[above]) - width) <= 1
            if not (adjoins and headers.is_second_row(self.rows[index], self.rows[above])):
                return index
        return found[-1] if found else None

    def _has_names(self, index: int, width: int) -> bool:
        row, texts = self.rows[index], self.count(index, Content.TEXT)
        if is_comment(row) and filled(row) != width:
            return False
        if len(row) == width - 1 > 1 and set(self.kinds[index]) == {Content.TEXT}:  # none over the row names
            return True
        most = 2 * (texts + self.count(index, Content.VALUE)) > len(self.numeric)
        return texts > 0 and (most or not row[0].strip())

    def _is_numbered_header(self, index: int, has_header: bool) -> bool:
        """Years or dates over columns of other values, or the 0, 1, 2 that pandas calls unnamed columns."""
        row, columns = self.rows[index], self.shapes[index]
        cells = self.values(index)
        below = [self.rows[other] for other in self.usable if other > index][:20]
        under = [other[column].strip() for other in below for column in columns if column < len(other)]
        if not under or len(set(cells)) < len(cells) or is_comment(row):
            return False
        if headers.are_periods(cells, under):
            texts = self.count(index, Content.TEXT)
            if texts:
                return len(cells) + texts >= len(self.numeric) and self.is_data(index + 1)
            return len(cells) > 1 + has_header and 2 * len(cells) > len(self.numeric)
        if not has_header and columns == self.numeric and headers.are_years(cells):
            label = row[0].strip() if columns[0] else ""
            rest = [[other[0], *(other[c] for c in columns)] for other in below if len(other) > columns[-1]]
            if headers.head_values_like_them(cells, label, rest):
                return True
        if not has_header and STORED not in "".join(row) and all(STORED in "".join(other) for other in below):
            return True  # a workbook's text over its numbers
        if has_header or len(cells) < 2 or cells != [str(number) for number in range(len(cells))]:
            return False
        return not row[0].strip() or (len(cells) > 2 and not any(cell.isdigit() for cell in under))
