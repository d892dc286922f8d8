"""Text whose cells are set apart by whitespace."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from regviz.data.tables.cells import Content, Row, content

# A quoted cell, a date with its time, a word, or the stars that Fortran prints hard against a number.
_WORD = re.compile(r'"[^"]*"|\d+[-/.]\d+[-/.]\d+ \d+:\d\S*(?: [AP]M\b)?|-?[\d.]+(?=\*\*)|\S+')
_COMMENT_MARK = re.compile(r"\s*(?:#+|%|//)(?=\s)")


def words(line: str) -> Row:
    if '"' in line or ":" in line or "*" in line:
        return [word.strip('"') for word in _WORD.findall(line)]
    return line.split()


class Ruler:
    """Splits lines into words. Where the words stand in columns, their places settle what counting cannot:
    blank cells, and cells with spaces in them."""

    def __init__(self, sample: Sequence[str]) -> None:
        kinds = [[content(word) for word in words(line)] for line in sample]
        weights = Counter[int]()
        for row in kinds:
            weights[row.count(Content.VALUE)] += row.count(Content.VALUE) ** 2
        usual = max(weights, key=weights.__getitem__, default=0)
        typical = [index for index, row in enumerate(kinds) if row.count(Content.VALUE) == usual]
        self.width = min((len(kinds[index]) for index in typical), default=0)
        self.spans: list[tuple[int, int]] = []
        lines = [sample[index] for index in typical]
        for start, end in sorted(
            {word.span() for line in lines for word in _WORD.finditer(line.expandtabs())}
        ):
            if self.spans and start < self.spans[-1][1]:
                self.spans[-1] = (self.spans[-1][0], max(end, self.spans[-1][1]))
            else:
                self.spans.append((start, end))
        if usual and all(
            list(map(content, self._placed(line))).count(Content.VALUE) >= usual - 1 for line in lines
        ):
            aligned = len(self.spans) >= max(usual, 2) and any("  " in line.expandtabs() for line in lines)
        else:
            aligned = False
        if aligned:
            self.width = len(self.spans)
        else:
            self.spans = []

    def split(self, line: str) -> Row:
        if mark := _COMMENT_MARK.match(line):
            first, *rest = self.split(" " * mark.end() + line[mark.end() :].lstrip("#%/")) or [""]
            return [f"{mark[0].strip()} {first}", *rest]
        cells = words(line)
        if len(cells) == self.width or not cells:
            return cells
        if len(spaced := re.split(r"\s{2,}|\t", line.strip())) == self.width < len(cells):
            return [cell.strip('"') for cell in spaced]
        if self.spans:
            return self._placed(line)
        return _joined(cells, self.width)

    def _placed(self, line: str) -> Row:
        """Each word goes to the column that it overlaps most, or else is nearest to."""
        cells = [""] * len(self.spans)
        for word in _WORD.finditer(line.expandtabs()):
            start, end = word.span()
            after = bisect_right(self.spans, (start, end))
            index = max(
                range(max(after - 1, 0), min(after + 1, len(cells))),
                key=lambda near: min(end, self.spans[near][1]) - max(start, self.spans[near][0]),
            )
            cells[index] = (cells[index] + " " + word[0].strip('"')).lstrip()
        return cells


def _joined(cells: Row, width: int) -> Row:
    """Rejoin a name such as New York, or Time (s), if that gives the row its width."""
    for belongs in (
        lambda before, word: word.startswith(("(", "[")) or before.count("(") > before.count(")"),
        lambda before, word: content(before) is content(word) is Content.TEXT,
    ):
        joined = cells[:1]
        for word in cells[1:]:
            if belongs(joined[-1], word):
                joined[-1] += " " + word
            else:
                joined.append(word)
        if len(joined) == width:
            return joined
    return cells
