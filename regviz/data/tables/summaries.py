"""Rows that sum up other rows. A label makes a row a suspect, and its arithmetic decides."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.data.tables.numbers import read_numbers
from regviz.work import steps

_TOTAL = (
    r"(?:column )?(?:totals?|totaal|totale|sum|summe|somme|suma)(?:\W.{0,30})?"
    r"|.{1,30} total|(?:ins)?gesamt\w*|overall|all"
)
_MIDDLE = r"average|avg|mean|median|mittelwert|durchschnitt|moyenne|promedio"
_SURE = r"grand total\b.*|(?:sub-? ?total|zwischensumme|sous-total).*"
# These are more often a name, or a state. They count only at the foot of the table.
_STATISTIC = r"s\.?[de]|std?\.? ?dev|std|standard \w+|variance|min(?:imum)?|max(?:imum)?|count|n"
_LABEL = re.compile(
    rf"\W*(?:(?P<sure>{_SURE})|(?P<total>{_TOTAL})|(?P<middle>{_MIDDLE})|(?P<statistic>{_STATISTIC}))\W*", re.IGNORECASE
)
_STEMS = ("tota", "sum", "somme", "gesamt", "all", *_MIDDLE.split("|"))  # quick to look for
_MEASURES: dict[str, tuple[Callable[[Floats], Any], ...]] = {
    "total": (np.sum, np.mean),
    "blank": (np.sum,),
    "middle": (np.mean, np.median),
    "statistic": (
        np.min,
        np.max,
        len,
        np.std,
        np.var,
        partial(np.std, ddof=1),
        partial(np.var, ddof=1),
        lambda values: np.std(values) / np.sqrt(len(values) - 1),
    ),
}
_COLUMNS = 20  # of labels, and of values, that are looked at
_CHECKS = 20  # rows that speak for all with their label


class Summaries:
    """`found` and `doubted` give the label of each row that is a summary, and of each that is only named as one."""

    def __init__(self, chunks: list[list[str]], numeric: Sequence[int], lines: Ints, tail: list[list[str]]) -> None:
        self._chunks, self._numeric, self._rows = chunks, numeric[:_COLUMNS], len(lines)
        self.found: dict[int, str] = {}
        self.doubted: dict[int, str] = {}
        suspects = {found[0]: found for found in (*self._at_foot(tail, lines), *self._labelled())}
        self._is_plain = np.ones(self._rows, bool)
        self._is_plain[list(suspects)] = False
        self._suspects = np.flatnonzero(~self._is_plain)
        alike = defaultdict[tuple[str, str], dict[int, str]](dict)
        for row, column, label, kind in sorted(suspects.values()):
            if np.isnan(self._readings[0][row]).all():
                continue
            if kind == "sure" or (label and column in numeric):
                self.found[row] = label
            else:  # North total and South total are alike
                alike[kind, "" if " " in label and kind == "total" else label.lower()][row] = label
        for (kind, _), labels in sorted(alike.items(), key=lambda item: max(item[1])):
            checked = list(labels)[:: len(labels) // _CHECKS + 1]
            with np.errstate(all="ignore"):
                proved = [row for row in checked if self._sums_up(row, kind)]
            if 2 * len(proved) > len(checked):
                self.found |= labels
            elif proved and len(checked) < 4:
                self.found |= {row: labels[row] for row in proved}
            elif kind in ("total", "middle") and 2 * len(labels) <= self._rows:
                self.doubted |= labels

    def _labelled(self) -> Iterator[tuple[int, int, str, str]]:
        """The row, column, label and kind of each total or average."""
        columns = [index for index in range(len(self._chunks)) if not index or index not in self._numeric]
        for column in reversed(columns[:_COLUMNS]):
            found, start = [], 0
            for chunk in steps(self._chunks[column]):
                if any(map(chunk.lower().__contains__, _STEMS)):
                    cells = chunk.split("\n")
                    kinds = {cell: kind for cell in set(cells) if (kind := _kind(cell)) not in ("", "statistic")}
                    found += [(row, column, c.strip(), kinds[c]) for row, c in enumerate(cells, start) if c in kinds]
                start += chunk.count("\n") + 1
            if len(found) < self._rows:  # or else it is what the table is about, as in "Population, total"
                yield from found

    def _at_foot(self, tail: list[list[str]], lines: Ints) -> Iterator[tuple[int, int, str, str]]:
        """Statistics that are set apart or among other summaries, and a last row that lacks a label."""
        run = []
        for row, cells in zip(reversed(range(self._rows)), reversed(list(zip(*tail, strict=True))), strict=False):
            column, label = next(((i, cell.strip()) for i, cell in enumerate(cells) if cell.strip()), (0, ""))
            if kind := _kind(label):
                run.append((row, column, label, kind))
            elif any(re.match(r"\W*\d", cells[index]) for index in self._numeric):
                above = row - self._rows
                if not run and any(all(map(str.strip, other[:above])) for other in tail[:column]):
                    yield row, column, "", "blank"
                break
        for row, column, label, kind in run:
            if len(run) > 1 or column in self._numeric or lines[row] > lines[row - 1] + 1:
                yield row, column, label, kind

    @cached_property
    def _readings(self) -> list[Floats]:
        """The values (rows, columns), with a decimal point and with a decimal comma where both are possible."""
        columns = [np.concatenate(list(map(read_numbers, steps(self._chunks[index])))) for index in self._numeric]
        return [
            np.column_stack([np.where(np.isnan(both[:, mark]), both[:, 1 - mark], both[:, mark]) for both in columns])
            for mark in (0, 1)
        ]

    def _sums_up(self, row: int, kind: str) -> bool:
        return any(
            _agrees(values[row], values[group], kind) for group in self._groups(row) for values in self._readings
        )

    def _groups(self, row: int) -> Iterator[Ints]:
        """The rows that it might sum up: the run above, the run below, and at either end the whole table."""
        plain = np.flatnonzero(self._is_plain)
        runs = np.searchsorted(self._suspects, plain)
        after = int(np.searchsorted(plain, row))
        for neighbour in runs[max(after - 1, 0) : after + 1]:
            yield plain[runs == neighbour]
        if after in (0, len(plain)):
            yield plain
            yield np.delete(np.arange(self._rows), [row, *self.found])  # with any who are only called Max


def _kind(label: str) -> str:
    match = _LABEL.fullmatch(label) if len(label) < 80 else None
    return (match and match.lastgroup) or ""


def _agrees(row: Floats, group: Floats, kind: str) -> bool:
    """Whether the cells that the row fills are one measure of the group."""
    columns = [column[np.isfinite(column)] for column in group.T]
    pairs = [(value, c) for value, c in zip(row.tolist(), columns, strict=True) if np.isfinite(value) and len(c)]
    if len(group) < 2 or not pairs:
        return kind == "total" and len(pairs) > 1 and all(value == column[0] for value, column in pairs)
    inside = [column.min() <= value <= column.max() for value, column in pairs]
    for measure in _MEASURES[kind]:
        close = [
            len(c) > 1 and _rounds_to(float(measure(c)), value, len(c) * (measure is np.sum)) for value, c in pairs
        ]
        if all(close) and (kind != "blank" or len(close) > 1):
            return True
        # Beside its sums a total may hold a rate or a year, which lies among those of its group.
        telling = sum(hit and not within for hit, within in zip(close, inside, strict=True))
        if (telling > (kind == "blank") if measure is np.sum else 2 * sum(close) > len(close)) and all(
            map(max, close, inside)
        ):
            return True
    # The total of a longer list than the one shown
    return kind == "total" and all(len(c) > 4 and c.min() > 0 and value > c.sum() for value, c in pairs)


def _rounds_to(exact: float, shown: float, terms: int) -> bool:
    """Each term of a sum may have been rounded too, and a large sum to three figures."""
    unit = 10.0 ** -len(np.format_float_positional(shown, 9, trim="-").partition(".")[2])
    slack = max(min(unit * terms / 2, 0.05 * abs(shown)), 0.005 * abs(shown)) if terms else 0
    return abs(exact - shown) <= max(unit / 2, slack) + 1e-9 * abs(shown)
