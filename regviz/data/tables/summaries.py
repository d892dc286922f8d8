"""Rows that sum up other rows. A label makes a row a suspect; its place and its arithmetic decide."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.data.tables.grid import Grid
from regviz.data.tables.headers import is_value
from regviz.data.tables.labels import STEMS, Label, is_subtotal, is_unmistakable, label_kind
from regviz.data.tables.layout import Layout
from regviz.data.tables.numbers import read_numbers
from regviz.data.tables.units import without_units
from regviz.work import checkpoint

ABOVE, BELOW = "Total or mean of the rows above", "Total or mean of the rows below"
STATISTIC = "Statistic beside a total or mean"

_Measure = Label | Literal["median", "spread", "small"]
_Measures = tuple[Callable[[Floats], Any], ...]
# An ordinary row may well hold the least or the middle of each column, but hardly their spread.
_SPREADS: _Measures = (
    *(np.std, np.var, partial(np.std, ddof=1), partial(np.var, ddof=1)),
    lambda values: np.std(values, ddof=1) / np.sqrt(len(values)),
)
_STATISTICS: _Measures = (*_SPREADS, np.min, np.max, np.ptp, np.median, len)
_COLUMNS = 20  # of labels, and of values, that are looked at
_CELLS = 2_000_000  # of values: a long block is checked in fewer columns
_CHECKS = 200  # rows that speak for all with their label, and labels that are looked into
_RUN = 15  # rows of statistics


class Summaries:
    """`found` gives the reason for each row to exclude, by its place in `rows`. The `doubted` rows stay."""

    def __init__(self, grid: Grid, rows: Ints, layout: Layout) -> None:
        self._grid, self._rows, self._numeric = grid, rows, layout.numeric[:_COLUMNS]
        self._columns = [column for column in range(layout.width) if not column or column not in layout.numeric]
        self.found: dict[int, str] = {}
        self.doubted: list[int] = []
        self._proved: list[int] = []
        self._suspects = dict(self._labelled()) if layout.numeric else {}
        self._marks = np.array(sorted(self._suspects), np.intp)
        self._gaps = np.flatnonzero(np.diff(rows) > 1) + 1  # the rows that come after a blank line
        alike = defaultdict[str, list[int]](list)
        for row in self._marks.tolist():
            alike[self._suspects[row]].append(row)
        with np.errstate(all="ignore"):
            self._judge(list(alike.values())[:_CHECKS])
            doubted = {row for label, same in alike.items() if label and 2 * len(same) <= len(rows) for row in same}
            doubted.update(self._lone_statistics(), self.doubted)
        self.doubted = sorted(doubted - set(self.found))

    def _labelled(self) -> Iterator[tuple[int, str]]:
        """Each row that is called a total or a mean, and a last row that alone lacks a label."""
        count, first = len(self._rows), self._columns[0 in self._numeric :][:1]
        if (
            first
            and count > 3
            and not self._label(count - 1)
            and all(map(self._label, range(max(count - 50, 0), count - 1)))
        ):
            yield count - 1, ""
        for rank, column in reversed(list(enumerate(self._columns[:_COLUMNS]))):
            start = 0 if rank < 3 or count < 50_000 else count - _RUN
            found = []
            for chunk in self._grid.chunks(column, self._rows[start:]):
                if any(map(chunk.lower().__contains__, STEMS)):
                    cells = chunk.lower().split("\n")
                    likely = (cell for cell in set(cells) if any(map(cell.__contains__, STEMS)))
                    if labels := {cell for cell in likely if label_kind(cell) in ("total", "mean")}:
                        found += [(row, cell.strip()) for row, cell in enumerate(cells, start) if cell in labels]
                start += chunk.count("\n") + 1
            if len(found) < count:  # or else it is what the table is about, as in "Population, total"
                yield from found

    def _label(self, row: int) -> str:
        cells = self._grid.row(self._rows[row])
        texts = (cells[column].strip() for column in self._columns if column < len(cells))
        return next((text for text in texts if text and (label_kind(text) or not is_value(text))), "")

    def _has_values(self, row: int) -> bool:
        cells = self._grid.row(self._rows[row])
        return any(is_value(cells[column]) for column in self._numeric if column < len(cells))

    def _judge(self, groups: list[list[int]]) -> None:
        """Each group of rows has one label, which must add up wherever it occurs."""
        proved: list[tuple[list[int], str, Ints]] = []
        for rows in groups:
            checked = [row for row in rows[:: len(rows) // _CHECKS + 1] if self._has_values(row)]
            for side in (ABOVE, BELOW, None) if checked else ():
                blocks = []
                for row in checked:
                    checkpoint()
                    # A subtotal may have the label of the grand total at the other end.
                    sides = [side] if side else [ABOVE, BELOW]
                    if (block := next(filter(len, (self._summed(row, s) for s in sides)), None)) is None:
                        break
                    blocks.append(block)
                if len(blocks) == len(checked) and (longest := max(blocks, key=len)).size > 1:
                    proved.append((rows, side or ABOVE, longest))
                    self._proved += rows
                    break
        # North total and South total bear each other out.
        several = sum(len(rows) for rows, _, block in proved if len(block) > 1) > 1
        for rows, side, block in proved:
            label, row = self._suspects[rows[0]], rows[0]
            closes = self._is_edge(self._past_statistics(row, block)) if side == ABOVE else self._is_edge(row)
            if several or closes or is_subtotal(label) or (is_unmistakable(label) and len(block) > 2):
                self.found |= dict.fromkeys(rows, side)
                for row in rows[:_CHECKS] if side == ABOVE else ():
                    if len(own := block if len(rows) == 1 else self._summed(row, ABOVE)):
                        self._add_statistics(row, own)

    def _is_edge(self, row: int) -> bool:
        """Whether a block starts or ends just before this row."""
        count = len(self._rows)
        return row in (0, count) or self._rows[row] > self._rows[row - 1] + 1 or not self._has_values(row)

    def _past_statistics(self, row: int, block: Ints) -> int:
        """The first row under this one that is no statistic."""
        under_mean, end = label_kind(self._suspects[row]) == "mean", row + 1
        for other in range(row + 1, min(row + _RUN, len(self._rows))):
            label = self._label(other)
            if not label or (label.lower() == "q1" and not under_mean):  # the next year's first quarter
                break
            if not label_kind(label) and not self._is_statistic(other, block, under_mean and self._marks[-1] < other):
                break
            end = other + 1
        return end

    def _is_statistic(self, row: int, block: Ints, under_last_mean: bool) -> bool:
        """An unknown word must be new to the block, and be borne out by its numbers."""
        if len(block) < 3 or self._label(row) in map(self._label, block[-50:].tolist()):
            return False
        return self._agrees(row, block, "spread", least=2) or (under_last_mean and self._agrees(row, block, "small"))

    def _add_statistics(self, row: int, block: Ints) -> None:
        """Those beside the total or mean at the foot of a block."""
        end = self._past_statistics(row, block)
        for other in (*range(max(row - _RUN, int(block[-1]) + 1), row), *range(row + 1, end)):
            # Before more data, Max may be the first person of the next block. Another total must add up itself.
            trusted = other > row and self._is_edge(end)
            if other not in self._suspects and (trusted or self._agrees(other, block, "statistic")):
                self.found.setdefault(other, STATISTIC)
        if len(self._rows) - end <= min(len(block), _RUN) and self._marks[-1] < end:
            self.doubted += range(end, len(self._rows))

    def _lone_statistics(self) -> list[int]:
        """Those at the foot of the table, with no total or mean to vouch for them."""
        count = end = len(self._rows)
        while self._numeric and end > max(count - _RUN, 2) and label_kind(self._label(end - 1)):
            end -= 1
        rest = (row for row in range(end, count) if row not in self.found)
        return [row for row in rest if self._agrees(row, np.arange(end), "statistic")]

    def _summed(self, row: int, side: str) -> Ints:
        """The rows on this side that it sums up, or none."""
        label, tried = self._suspects[row], set()
        kind: _Measure = "median" if "dian" in label else label_kind(label) or "total"
        for block in self._blocks(row, side):
            if len(block) and (span := (block[0], block[-1], len(block))) not in tried:
                tried.add(span)
                if self._agrees(row, block, kind, least=1 if label else 2):
                    return block
        return np.empty(0, np.intp)

    def _blocks(self, row: int, side: str) -> Iterator[Ints]:
        """Up to the next suspect or gap, up to the next with its label, and at either end the whole table."""
        count, step = len(self._rows), -1 if side == ABOVE else 1
        near = far = row + step
        while near in self._suspects and abs(near - row) < _RUN:
            near = far = near + step
        while 0 <= far < count and abs(far - row) < _RUN and (far in self._suspects or label_kind(self._label(far))):
            far += step
        for edge in dict.fromkeys(edge for edge in (far, near) if 0 <= edge < count):
            mark, gap = (int(np.searchsorted(stops, edge, "right")) for stops in (self._marks, self._gaps))
            if side == ABOVE:
                start = int(self._marks[mark - 1]) + 1 if mark else 0
                spans = [(start, edge + 1), (max(start, int(self._gaps[gap - 1]) if gap else 0), edge + 1)]
                # The statistics under the last total are no part of this block.
                while start < edge and label_kind(self._label(start)):
                    start += 1
                spans += [(start, edge + 1), (0, edge + 1)]
            else:
                stop = int(self._marks[mark]) if mark < len(self._marks) else count
                spans = [(edge, stop), (edge, min(stop, int(self._gaps[gap]) if gap < len(self._gaps) else count))]
                spans += [(edge, count)] if row < _RUN else []
            for span in spans:
                rows = np.arange(*span)
                yield rows[~np.isin(rows, self._marks[slice(*np.searchsorted(self._marks, span))])]
        # A grand total counts the rows that are only named like summaries.
        if row < _RUN or row >= count - _RUN:
            rows = np.arange(row) if side == ABOVE else np.arange(row + 1, count)
            yield rows[~np.isin(rows, self._proved)]
            yield rows

    def _agrees(self, row: int, block: Ints, kind: _Measure, least: int = 1) -> bool:
        """Whether the row's numbers are this measure of the block, under either decimal mark."""
        rows, verdicts = self._rows[np.append(block, row)], (list[str](), list[str]())
        for column in self._numeric:
            if len(verdicts[0]) >= max(_CELLS // len(rows), 2):
                break
            if np.isnan(self._read(column, rows[-1:])).all():
                continue
            both = self._read(column, rows)
            for mark, said in enumerate(verdicts):
                values = np.where(np.isnan(both[:, mark]), both[:, 1 - mark], both[:, mark])
                said.append(_verdict(float(values[-1]), values[:-1][np.isfinite(values[:-1])], kind))
            if all("no" in said for said in verdicts):
                return False
        return any("no" not in said and said.count("yes") >= least for said in verdicts)

    def _read(self, column: int, rows: Ints) -> Floats:
        chunks = self._grid.chunks(column, rows)
        return np.concatenate([read_numbers(without_units(chunk, {})[0]) for chunk in chunks])


def _verdict(shown: float, values: Floats, kind: _Measure) -> str:
    """Yes, no, or no telling."""
    if not len(values) or not np.isfinite(shown):
        return ""
    if kind == "small":  # as an error is, whatever its formula
        return "yes" if abs(shown) < max(np.abs(values).min(), abs(values.mean()) / 2) else "no"
    if kind in ("statistic", "spread"):
        measures, most = (_SPREADS, 0.02 * abs(shown)) if kind == "spread" else (_STATISTICS, np.inf)
        agrees = len(values) > 1 and any(_rounds_to(float(measure(values)), shown, most) for measure in measures)
        return "yes" if agrees else "no"
    inside = values.min() <= shown <= values.max()
    if kind == "total" and is_sum(shown, values) and (not inside or len(values) == 1 or values.min() < 0):
        return "yes"
    if np.ptp(values) > 0 and is_mean(shown, values):
        return "yes"
    if np.ptp(values) > 0 and kind == "median" and _rounds_to(float(np.median(values)), shown, 0.1 * values.std()):
        return "yes"
    # Beside its sums a total may hold a rate or a year, which lies among those of its block.
    return "" if inside and (kind == "total" or np.ptp(values) == 0) else "no"


def is_sum(shown: float, values: Floats) -> bool:
    """Each term may have been rounded, and a large sum to three figures."""
    slack = max(min(_last_digit(shown) * len(values) / 2, 0.02 * abs(shown)), 0.005 * abs(shown))
    return abs(float(values.sum()) - shown) <= max(slack, min(_last_digit(shown) / 2, 0.1 * abs(shown))) + 1e-12


def is_mean(shown: float, values: Floats) -> bool:
    """Rounding must be fine beside the spread, or many a value would pass. The values may have been rounded too."""
    mean, spread = float(values.mean()), float(values.std())
    return abs(mean - shown) <= 0.005 * spread or _rounds_to(mean, shown, 0.1 * spread)


def _rounds_to(exact: float, shown: float, most: float = np.inf) -> bool:
    return abs(exact - shown) <= min(_last_digit(shown) / 2, most) + 1e-9 * abs(shown)


def _last_digit(shown: float) -> float:
    return float(10.0 ** -len(np.format_float_positional(shown, 9, trim="-").partition(".")[2]))


def unlabelled_summary(columns: Sequence[Floats], rows: Ints) -> int | None:
    """Of these rows, one at the foot or the head whose values are the total or the mean of the others."""
    count = len(rows)
    places = [(place, slice(place)) for place in range(max(count - 6, 4), count)] + [(0, slice(1, count))] * (count > 4)
    values = [column[rows] for column in columns]
    for place, others in places:
        pairs = [(float(column[place]), column[others]) for column in values]
        # A series that doubles has the same sum, but no such leap.
        if all(abs(shown) > 2 * np.abs(rest).max() and is_sum(shown, rest) for shown, rest in pairs):
            return int(rows[place])
        if place and len(pairs) > 1 and all(np.ptp(rest) and is_mean(shown, rest) for shown, rest in pairs):
            return int(rows[place])
    return None
