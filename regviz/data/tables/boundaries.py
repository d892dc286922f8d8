"""Whether a row of text among the data starts another table."""

import re
from itertools import islice

import numpy as np

from regviz.arrays import Floats
from regviz.data.tables import headers
from regviz.data.tables.cells import Content, Row, content
from regviz.data.tables.dates import read_date
from regviz.data.tables.grid import Grid
from regviz.data.tables.headers import filled, is_value
from regviz.data.tables.layout import Layout
from regviz.data.tables.numbers import read_number
from regviz.data.tables.units import split_unit

_REACH = 12  # rows either side
_PAGE = re.compile(r"\bpage \d+(?: of \d+)?|\bcont(?:inued|'?d)?\b|\W+", re.IGNORECASE)


def next_table(grid: Grid, layout: Layout, index: int) -> int | None:
    """The first row of the table, title and all, whose header this row is. None if the table above goes on."""
    row = [cell.strip() for cell in grid.row(index)]
    header = layout.header_rows[0] if layout.header_rows else []
    repeated = row[: filled(row)] == header
    if not layout.numeric or not (repeated or _may_be_names(row, header, layout)):
        return None
    before = [grid.row(other) for other in range(max(index - _REACH, layout.start), index)]
    after = [grid.row(other) for other in range(index + 1, min(index + _REACH, len(grid)))]
    if not any(_has_values(other) for other in after) or not before:
        return None
    lead = _lead(before, layout)
    titles = [other for other in before[len(before) - lead :] if filled(other) and not headers.is_rule(other)]
    if repeated:
        known = {_plain(other) for other in (*layout.above, *layout.header_rows)} | {""}
        is_new = any(_plain(other) not in known and _is_title(other, row, layout) for other in titles)
    else:
        above = [other for other in before[: len(before) - lead] if _has_values(other)]
        is_new = bool(above) and _heads_other_rows(row, header, layout, above, after, apart=lead > 0)
    if not is_new:
        return None
    # Text straight under the data and over a gap is the footer of the table above.
    gaps = [place for place in range(lead) if not filled(before[place - lead])]
    return index - lead + (gaps[0] if gaps and any(map(filled, before[gaps[0] - lead :])) else 0)


def _has_values(row: Row) -> bool:
    return any(map(is_value, row)) and not headers.is_comment(row)


def _plain(row: Row) -> str:
    return _PAGE.sub("", " ".join(row)).casefold()


def _may_be_names(row: Row, header: Row, layout: Layout) -> bool:
    names = [cell for cell in row if cell]
    if len(names) < 2 or layout.repeats(row) or any(map(headers.is_spoilt, names)):
        return False
    cells = [row[column] for column in layout.numeric if column < len(row) and row[column]]
    if any(map(is_value, cells)):  # the same first name over other years
        return bool(header) and row[0] == header[0] and (headers.are_years(cells) or content(row[0]) is Content.TEXT)
    reaches = bool(cells) or len(row) <= layout.numeric[0]
    return len(set(names)) == len(names) and reaches and all(content(cell) is Content.TEXT for cell in cells)


def _lead(before: list[Row], layout: Layout) -> int:
    """How many rows lie between the last of the data and this one."""
    for count, row in enumerate(reversed(before)):
        cells = [row[column] for column in layout.numeric if column < len(row)]
        values = sum(map(is_value, cells))
        is_data = values and not headers.is_comment(row) and sum(bool(cell.strip()) for cell in row) > 1
        # A title may hold a number, as "Run, 2" does, but then it stands under a gap, or has words for values.
        if is_data and values < len(layout.numeric):
            under_gap = count + 1 < len(before) and not filled(before[-count - 2])
            is_data = not under_gap and (Content.TEXT not in map(content, cells) or headers.is_summary(row))
        if is_data:
            return count
    return len(before)


def _is_title(row: Row, header: Row, layout: Layout) -> bool:
    """And not a row of the table that lacks its values."""
    return 0 in layout.numeric or Content.MISSING not in map(content, row[1 : len(header)])


def _heads_other_rows(row: Row, header: Row, layout: Layout, above: list[Row], after: list[Row], apart: bool) -> bool:
    rest = [other for other in after if filled(other) and not headers.is_rule(other)]
    while not _has_values(rest[0]) and headers.is_units(rest[0]):
        rest.pop(0)
    if not _has_values(rest[0]) or not filled(row) - 2 <= filled(rest[0]) <= filled(row) + 1:
        return False
    below = list(islice(filter(_has_values, rest), 3))
    if headers.is_comment(row) and filled(row) != filled(below[0]):
        return False
    if filled(row) <= layout.numeric[0]:  # names where the table above has its labels
        return all(map(is_value, below[0][: filled(row)]))
    if any(map(is_value, row)):
        return apart or headers.are_years(row[1 : filled(row)])
    if [cell.casefold() for cell in row if cell] == [cell.casefold() for cell in header if cell]:
        return False
    shares_a_name = any(name and name == cell for name, cell in zip(header, row, strict=False))
    if shares_a_name or min(filled(row), filled(below[0])) > layout.width:
        return True
    first = layout.numeric[0] if not above[-1][0].strip() else 0
    is_time = ":" in (last := "".join(above[-1][first : first + 1])) or read_date(last)[0] is not None
    if (runs_on := _runs_on(_numbers(above, first, True), _numbers(below, first, True), is_time)) is not None:
        return not runs_on
    seen = {column for other in above for column, cell in enumerate(other) if is_value(cell)}
    if any(is_value(cell) and column not in {*seen, *layout.numeric} for column, cell in enumerate(below[0])):
        return True
    if filled(row) == max(map(filled, below)) < min(map(filled, above)):
        return True
    # With no order to go by, words in place of values beside a label are a row of data, unless the values leap.
    leaps = (_leaps(_numbers(above, column), _numbers(below, column)) for column in layout.numeric)
    return apart or (len(layout.numeric) > 1 and (0 in layout.numeric or any(leaps)))


def _numbers(rows: list[Row], column: int, labels: bool = False) -> Floats:
    """A column's numbers and dates, and perhaps the numbers in labels such as S12."""
    numbers = []
    for cell in (row[column].strip() for row in rows if column < len(row)):
        day, time = read_date(cell)
        if day:
            numbers.append(np.fmin(day.number("dmy"), day.number("mdy")) + time / 864e8)
        else:
            label = re.fullmatch(r"\D{1,20}(\d{1,9})", cell) if labels and not is_value(cell) else None
            numbers.append(np.fmin(*read_number(label[1] if label else split_unit(cell)[0])))
    return np.array([number for number in numbers if abs(number) < 1e100])


def _runs_on(above: Floats, below: Floats, is_time: bool) -> bool | None:
    """Whether a column keeps its direction and, unless it is time, which may pause, its stride. None if it had none."""
    if not len(above) or not len(below):
        return None
    if len(above) == 1:
        return bool(below[0] > above[0]) or None
    steps, onward = np.diff(above), np.diff([above[-1], *below[:2]])
    if not steps.any():
        return bool(onward[0] == 0) or None
    if steps.min() < 0 < steps.max():
        return None
    onward = onward * np.sign(steps.sum())
    if onward[0] < 0:
        return False
    growth = (above[1:] / above[:-1]).min() if above.min() > 0 else 0  # of a series that multiplies
    return is_time or bool(
        onward.max() <= 3 * np.abs(steps).max() or (growth > 1.5 and below[0] <= 2 * growth * above[-1])
    )


def _leaps(above: Floats, below: Floats) -> bool:
    if len(above) < 2 or not len(below):
        return False
    return bool(max(below.min() - above.max(), above.min() - below.max()) > np.ptp(above))
