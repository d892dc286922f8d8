"""Text whose cells are set apart by whitespace."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from regviz.data.tables.cells import Content, Row, content, typicality

Span = tuple[int, int]

# A quoted cell, a date with its time, a word, or the stars that Fortran prints hard against a number.
_WORD = re.compile(r'"[^"]*"|\d+[-/.]\d+[-/.]\d+ \d+:\d\S*(?: [AP]M\b)?|-?[\d.]+(?=\*{3})|\S+')
_HAS_NUMBER = re.compile(r"(?<!\S)-?\.?\d")
_HAS_MARK = re.compile(r"^\s*(?:#+|%|//)\s| # ")
_COMMENT_MARK = re.compile(r"\s*(?:#+|%|//)(?=\s)")


def words(line: str) -> Row:
    if '"' in line or ":" in line or "*" in line:
        return [word.strip('"') for word in _WORD.findall(line)]
    return line.split()


class Ruler:
    """Splits lines into words. Where the words stand in columns, their places settle what counting cannot:
    blank cells, and cells with spaces in them."""

    def __init__(self, sample: Sequence[str], heading: Sequence[str]) -> None:
        values = [list(map(content, words(line))).count(Content.VALUE) for line in sample]
        counts = Counter(values)
        usual = max(counts, key=lambda count: typicality(counts[count], count), default=0)
        lines = [line for line, count in zip(sample, values, strict=True) if count == usual]
        self._usual, self._other_width = usual, 0
        self.width = min(map(len, map(words, lines)), default=0)
        # Where blanks are the rule, the fuller lines below show where the columns are.
        first = values.index(usual) if values else 0
        lines += [line for line, count in zip(sample[first:], values[first:], strict=True) if count > usual]
        self.spans = _spans(lines, {len(words(line)) for line in heading if not _HAS_NUMBER.search(line)})
        padded = any("  " in line.expandtabs() for line in lines)
        if padded and len(self.spans) >= max(usual, 2) and all(self._fits(line, usual) for line in lines):
            self.width = len(self.spans)
        else:
            self.spans = []

    def _fits(self, line: str, values: int) -> bool:
        """Whether no two values fall in one column. One may be part of a name, as in Route 66."""
        return list(map(content, self._placed(line))).count(Content.VALUE) >= max(values - 1, 1)

    def rows(self, lines: Sequence[str]) -> Iterator[Row]:
        """Values that each stand under a name of their own, as in another table, are not forced into these columns."""
        for index, line in enumerate(lines):
            cells = words(line)
            if len(cells) > 1 and not _HAS_NUMBER.search(line) and not _COMMENT_MARK.match(line):
                below = [list(map(content, words(other))) for other in lines[index + 1 : index + 3]]
                if cells[0].endswith(":") and len(below) > 1 and all(len(row) == len(cells) - 1 for row in below):
                    cells = cells[1:]  # names after a label, such as Data:
                fits = len(below) > 1 and all(len(row) == len(cells) and self._is_other(row) for row in below)
                self._other_width = len(cells) if fits else 0
            is_plain = len(cells) in (self.width, self._other_width) and not _HAS_MARK.search(line)
            yield cells if is_plain else self._row(line)

    def _is_other(self, row: list[Content]) -> bool:
        """And not one of the usual rows, with a space in a name."""
        values = row.count(Content.VALUE)
        return values > 1 and (values == len(row) or values != self._usual)

    def _row(self, line: str) -> Row:
        if mark := _COMMENT_MARK.match(line):  # perhaps a header, so the mark must not count as a word
            first, *rest = self._split(" " * mark.end() + line[mark.end() :]) or [""]
            return [f"{mark[0].strip()} {first}", *rest]
        data, remark, _ = line.partition(" # ")
        return self._split(data if remark and data.rstrip()[-1:].isdigit() else line)  # a remark after a value

    def _split(self, line: str) -> Row:
        cells = words(line)
        if len(cells) == self.width or not cells:
            return cells
        if len(cells) == self.width + 1 and cells[0].endswith(":") and not _HAS_NUMBER.search(line):
            return cells[1:]  # a label again, in a comment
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


def _spans(lines: Sequence[str], header_widths: set[int]) -> list[Span]:
    """The stretches of the page that words cover."""
    places = defaultdict[Span, set[int]](set)
    for index, line in enumerate(lines):
        for word in _WORD.finditer(line.expandtabs()):
            places[word.span()].add(index)
    spans = _merged(places, wandering=False)
    return list(spans if len(spans) in header_widths else _merged(spans, wandering=True))


def _merged(places: dict[Span, set[int]], wandering: bool) -> dict[Span, set[int]]:
    """Join places that overlap. If columns may wander, also join neighbours that no line fills together."""
    spans: dict[Span, set[int]] = {}
    for (start, end), lines in sorted(places.items()):
        last = next(reversed(spans), None)
        if last and (start < last[1] or (wandering and spans[last].isdisjoint(lines))):
            start, end, lines = last[0], max(end, last[1]), lines | spans.pop(last)
        spans[start, end] = lines
    return spans


def _joined(cells: Row, width: int) -> Row:
    """Rejoin a name such as New York, or Time (s), if that gives the row its width."""
    for belongs in (_is_qualifier, _are_text):
        joined = cells[:1]
        for word in cells[1:]:
            if belongs(joined[-1], word):
                joined[-1] = f"{joined[-1]} {word}"[:1000]
            else:
                joined.append(word)
        if len(joined) == width:
            return joined
    return cells


def _is_qualifier(before: str, word: str) -> bool:
    bracketed = word.startswith(("(", "[")) or before.count("(") > before.count(")")
    return bracketed or (before.lower(), word.lower()) == ("date", "time")


def _are_text(before: str, word: str) -> bool:
    return content(before) is content(word) is Content.TEXT
