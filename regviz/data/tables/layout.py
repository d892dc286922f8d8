"""Where the data starts, and which row names its columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from regviz.data.tables import headers
from regviz.data.tables.cells import Content, Row, content, typicality
from regviz.data.tables.grid import Grid
from regviz.data.tables.headers import filled, is_comment, is_labelled_data
from regviz.data.tables.limits import check_shape
from regviz.data.tables.numbers import STORED, read_number
from regviz.data.tables.units import is_quantity
from regviz.errors import InputError
from regviz.text import counted

_HEADER_REACH = 40  # rows above the data
_HEAD_CELLS, _HEAD_ROWS = 10_000, 20  # enough to see past titles and comments


@dataclass(frozen=True)
class Style:
    """What the cells no longer show of how they were written."""

    separator: str = ""  # none in a workbook, whose rows are padded to one length
    marks_row_names: bool = False


@dataclass(frozen=True)
class Layout:
    header_line: int  # 0 for none
    header_rows: list[Row]  # the names and units as written, which may be repeated further down
    above: list[Row]  # the titles
    top: int  # the row of the grid that holds the header, or else the first data
    start: int  # the row of the grid at which the data starts
    names: Row  # one for each column, and empty where it has none
    named: int  # the columns that the header covers
    numeric: tuple[int, ...]  # the columns in which a typical row has values
    notes: tuple[str, ...]

    @property
    def width(self) -> int:
        return len(self.names)

    def repeats(self, row: Row) -> bool:
        """Whether these stripped cells are a row of the header again."""
        return row[: filled(row)] in self.header_rows


def find_layout(grid: Grid, span: range, header_row: int | None, style: Style) -> Layout:
    """From the first of these rows of the grid, of which one at least is not blank."""
    places, rows = _first_rows(grid, span)
    lines: list[int] = grid.lines[places].tolist()
    head = _Head(rows, [index for index, line in enumerate(lines) if line > (header_row or 0)], style)
    if header_row is None:
        start, header = head.start_and_header()
    elif header_row == 0:
        start, header = head.first_data_row(labelled=False), None
    elif header_row in lines:
        header = lines.index(header_row)
        start = head.first_data_row(labelled=True) if head.numeric else header + 1
    else:
        raise InputError(f"Row {header_row:,} cannot be the header: it is the rest of the row above.")
    if header is not None:
        start = head.under_header(header, start)
    top = start if header is None else header
    notes = head.doubts(lines, top, header is not None) if header_row is None else []
    if lost := [i for i in head.usable if i < top and head.count(i, Content.VALUE) > 1 and head.is_data(i)]:
        notes.append(f"Left out {counted(len(lost), 'row')} above the table, from line {lines[lost[0]]:,}.")
    body = [rows[index] for index in head.typical if index >= start]
    width = Counter(map(filled, body)).most_common(1)[0][0] if body else 1
    names = []
    if header is not None:
        names = headers.column_names(rows[header], rows[header - 1] if header else [], rows[header + 1 : start])
        names = headers.plain_names(names, width) if style.separator else names
    # Under a header, a line of text that is wider than the rest is a fault and not another column.
    wider = (i for i in range(start, len(rows)) if not style.separator or (not names and head.is_data(i)))
    width = max(width, filled(names), *(filled(rows[index]) for index in wider))
    return Layout(
        header_line=0 if header is None else lines[header],
        header_rows=[[cell.strip() for cell in row[: filled(row)]] for row in rows[top:start][:5]],
        above=[row for row in rows[:top] if filled(row) and not headers.is_rule(row)],
        top=places[top] if top < len(places) else span.stop,
        start=places[start] if start < len(places) else places[-1] + 1,
        names=(names + [""] * width)[:width],
        named=min(len(names), width),
        numeric=tuple(index for index in head.numeric if index < width),
        notes=tuple(notes),
    )


def _first_rows(grid: Grid, span: range) -> tuple[list[int], list[Row]]:
    """Enough rows to judge the layout by, and their places. One blank row stands for a run."""
    places: list[int] = []
    rows: list[Row] = []
    cells = 0
    for index in span:
        if len(rows) > 1 and grid.is_bare[index] and grid.is_bare[index - 1]:
            continue
        check_shape(columns=filled(row := grid.row(index)))
        places.append(index)
        rows.append(row)
        if (cells := cells + len(row)) > _HEAD_CELLS and len(rows) > _HEAD_ROWS:
            break
    return places, rows


class _Head:
    """The first rows, compared with the most typical of them. A row's shape is where it has values."""

    def __init__(self, rows: Sequence[Row], considered: list[int], style: Style) -> None:
        self.rows, self.style = rows, style
        self.kinds = [list(map(content, row)) for row in rows]
        # 65 kg is a value in a column of its like. On its own, as 24 h, it may well be a name.
        texts = [(i, column) for i in considered for column, kind in enumerate(self.kinds[i]) if kind is Content.TEXT]
        measured = [(index, column) for index, column in texts if is_quantity(rows[index][column])]
        tally = Counter(column for _, column in measured)
        for index, column in measured:
            if tally[column] > max(len(considered) // 3, 1):
                self.kinds[index][column] = Content.VALUE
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
        return any(map(headers.is_spoilt, cells)) or self.count(index, Content.VALUE) > 0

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

    def under_header(self, header: int, start: int) -> int:
        """Where the data starts: at `start`, or before it at a row that only lacks its values."""
        described = False
        for index in range(header + 1, start):
            row = self.rows[index]
            if not filled(row) or headers.is_rule(row) or is_comment(row) or row == self.rows[header]:
                continue
            if described and headers.is_index_name(row, self.rows[index - 1]):
                continue
            names = [cell if content(cell) is not Content.VALUE else f"_{cell}" for cell in self.rows[header]]
            if not (headers.describes(row, names) and (described or self.count(index, Content.TEXT))):
                return index
            described = True
        return start

    def doubts(self, lines: Sequence[int], top: int, is_header: bool) -> list[str]:
        """A note if the top row is numbers that could be either names or data."""
        if top + 1 >= len(self.rows):
            return []
        cells, line = self.values(top), lines[top]
        if not (headers.are_years(cells) or (_counts_up(cells) and len(cells) == filled(self.rows[top]))):
            return []
        if not is_header:
            return [f"The numbers on line {line:,} are read as data. If they are names, pass --header-row {line}."]
        if _counts_up(cells) or any(headers.are_years(self.values(index)) for index in self.typical if index > top):
            return [f"The numbers on line {line:,} are read as names. If they are data, pass --header-row 0."]
        return []

    def _header_above(self, start: int) -> int | None:
        """The topmost of the rows of names that adjoin over the data, passing over comments if it can."""
        width = filled(self.rows[self.typical[0]])
        found = [i for i in reversed(range(max(start - _HEADER_REACH, 0), start)) if self._has_names(i, width)]
        found = [index for index in found if not is_comment(self.rows[index])] or found
        for index, above in pairwise(found):
            row, upper = self.rows[index], self.rows[above]
            if index - above > 2 or (abs(filled(upper) - width) > 1 and filled(upper) != filled(row)):
                return index
            # Two cells may be a key and its value, and a title between spaces may have a word for each column.
            is_whole = index - above == 1 and filled(upper) == filled(row) > 2 and self.style.separator != " "
            is_whole = is_whole and headers.are_names(upper) and upper[1][:1].isspace() == row[1][:1].isspace()
            if not (is_whole or headers.describes(row, upper)):
                return index
        return found[-1] if found else None

    def _has_names(self, index: int, width: int) -> bool:
        row, texts = self.rows[index], self.count(index, Content.TEXT)
        if is_comment(row) and filled(row) != width:
            return False
        if len(row) == width - 1 > 1 and set(self.kinds[index]) == {Content.TEXT}:  # none over the row names
            return True
        is_short = self.style.separator == "," and len(row) < width <= 2 * len(row) and ", " not in ",".join(row)
        if is_short and texts and headers.are_names(row):  # over numbers that their own commas have cut in two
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
        if has_header or not _counts_up(cells):
            return False
        if not row[0].strip():
            return True
        # Whole numbers over fractions, unless the 0 is the first step of a series.
        x = [min(read_number(other[0])) for other in below[:2] if other]
        starts = len(x) > 1 and 0 < x[0] <= 3 * (x[1] - x[0])
        fractions = [not any(other[c].strip().isdigit() for other in below if c < len(other)) for c in columns]
        return (all(fractions) and len(cells) > 2) or (any(fractions) and not starts and len(cells) == filled(row))


def _counts_up(cells: Row) -> bool:
    return len(cells) > 1 and cells == [str(number) for number in range(len(cells))]
