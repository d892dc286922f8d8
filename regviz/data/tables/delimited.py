"""From text to rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from regviz.data.tables.aligned import Ruler, words
from regviz.data.tables.arff import is_arff
from regviz.data.tables.cells import Content, Row, content
from regviz.data.tables.grid import Block
from regviz.data.tables.limits import SPARE_LINES, check_shape
from regviz.data.tables.numbers import STORED
from regviz.data.tables.options import ReadOptions
from regviz.data.tables.units import is_quantity
from regviz.errors import InputError
from regviz.work import checkpoint, steps

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_CHUNK = 1 << 17  # characters split at a time
_LONGEST_LINE = 5_000_000
_LINES_IN_CELL = 200
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[mK]")
_QUOTED_LABEL = re.compile(r'"[^"]*"(?:\W"[^"]*")*+\W-?\d')  # beside a number with no quotes
_STRAY = "Quotes that would join whole rows into one cell are read as text, first on line {:,}."
# Commas and spaces also turn up inside cells, so they need more evidence than the others.
_HEAD_STARTS = {"\t": 0.25, ";": 0.25, "|": 0.25, ",": 0.0, " ": -0.1}


# Each line of a table may be wrapped: in Markdown's bars, in brackets, or in quotes by a careless export.
_WRAPPINGS = tuple(
    re.compile(wrapping, re.MULTILINE)
    for wrapping in (
        r"^ *\|(.*)\| *$",
        r"^[ \[]{0,20}[(\[]([^()\[\]\n,]*+,[^()\[\]\n]*+)[)\]][\], ]*$",
        r'^"((?:[^"\n]|"")*+)"$',
    )
)


def detect_encoding(data: bytes) -> str:
    import chardet

    data = data.replace(b"\x1b", b" ")  # a terminal's colour codes are text
    if (encoding := chardet.detect(data, include_encodings=_ENCODINGS)["encoding"]) is None:
        raise InputError(
            "The file is neither text nor a workbook: it holds binary data. If it is text, pass --encoding."
        )
    return encoding.lower()


class Text:
    """The rows of a text file."""

    def __init__(self, data: bytes, encoding: str, options: ReadOptions) -> None:
        self._size = len(data)
        self._has_strays = False
        self._stream = io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace")
        check_shape(sum(data.count(b"\n", at, at + _CHUNK) for at in range(0, len(data), _CHUNK)) - SPARE_LINES)
        self._head = self._read().removeprefix("\ufeff")
        self.is_arff = is_arff(self._head)
        if re.match(r"\s*(?:<(?i:[?!]|html|table|meta|head)|\[?\s*\{\s*[\"\\]|%PDF)", self._head):
            raise InputError("This is HTML, XML, JSON or PDF, and not a table: save it as CSV or XLSX.")
        if declared := re.match(r'"?sep=(.)"?[,;\t]*\n', self._head, re.IGNORECASE):
            self._head = "\n" + self._head[declared.end() :]
        lines = self._head.split("\n")[max((options.header_row or 1) - 1, 0) :]
        lines = [line for line in lines if line.strip()]
        sample = _sample(lines)
        self._wrapping = next((w for w in _WRAPPINGS if 2 * sum(map(bool, map(w.match, sample))) > len(sample)), None)
        lines = list(map(self._unwrapped, lines))
        self.separator = options.delimiter or (declared[1] if declared else _separator(lines))
        # R quotes its row names but not its numbers, or sets its header in from them.
        self.marks_row_names = 2 * sum(bool(_QUOTED_LABEL.match(line)) for line in sample) > len(sample)
        if self.separator == " " and lines and lines[0].startswith("  "):
            self.marks_row_names |= not any(line.startswith(" ") for line in lines[1:50])
        self._ruler = Ruler(_sample(lines), lines[:100]) if self.separator == " " else None

    def blocks(self) -> Iterator[Block]:
        line, chunk = 1, self._head
        for _ in steps(range(self._size // _CHUNK + 1)):  # no character is shorter than a byte
            if not chunk:
                break
            yield self._split(chunk.removesuffix("\n"), line)
            line += chunk.count("\n")
            chunk = self._read()

    def _read(self) -> str:
        """Whole lines, ending outside quotes."""
        parts = [self._stream.read(_CHUNK), self._stream.readline(_LONGEST_LINE)]
        if len(parts[1]) == _LONGEST_LINE:
            raise InputError(f"A line is longer than the limit of {_LONGEST_LINE:,} characters.")
        quotes = sum(part.count('"') for part in parts if '"' in part)
        while quotes % 2 and len(parts) < _LINES_IN_CELL and parts[-1].endswith("\n"):
            parts.append(self._stream.readline())
            quotes += parts[-1].count('"')
        text = "".join(parts)
        return (
            (_COLOUR_CODE.sub("", text) if "\x1b" in text else text)
            .replace(STORED, "")
            .replace("\0", "")
            .replace("\x1a", "")
        )

    def _unwrapped(self, text: str) -> str:
        return self._wrapping.sub(r"\1", text).replace('""', '"') if self._wrapping else text

    def _split(self, chunk: str, first_line: int) -> Block:
        chunk = self._unwrapped(chunk)
        if not self._ruler and self.separator.isascii() and (block := _plain_block(chunk, self.separator, first_line)):
            return block
        lines = chunk.split("\n")
        if self._ruler:
            return Block.of(range(first_line, first_line + len(lines)), list(self._ruler.rows(lines)))
        records, strays = _records(lines, self.separator)
        notes = [] if self._has_strays else [_STRAY.format(first_line + index) for index in strays[:1]]
        self._has_strays |= bool(strays)
        return Block.of([first_line + index for index in records], list(records.values()), notes)


def _plain_block(chunk: str, separator: str, first_line: int) -> Block | None:
    """All rows at once, if every quote opens or closes a cell of one line."""
    text = np.frombuffer(bytearray(f"{chunk}\n".encode(errors="replace")), np.uint8)
    is_break = text == ord("\n")
    is_end = is_break | (text == ord(separator))
    ends, breaks = np.flatnonzero(is_end), np.flatnonzero(is_break)
    if has_quotes := '"' in chunk:
        quotes = np.flatnonzero(text == ord('"'))
        if (np.searchsorted(quotes, breaks) % 2).any() or not (
            is_end[quotes[::2] - 1] & is_end[quotes[1::2] + 1]
        ).all():
            return None
        opens, closes = np.searchsorted(ends, quotes[::2]), np.searchsorted(ends, quotes[1::2])
        if (opens < closes).any():
            ends = ends[np.searchsorted(quotes, ends) % 2 == 0]
    text[ends] = ord("\n")
    counts = np.diff(np.searchsorted(ends, breaks), prepend=-1)
    cells = text.tobytes()
    return Block(np.arange(len(breaks)) + first_line, counts, cells.replace(b'"', b"") if has_quotes else cells)


def _records(lines: list[str], separator: str) -> tuple[dict[int, Row], list[int]]:
    """The rows, by the index of their first line, and the lines whose quote only seems to open a cell."""
    records: dict[int, Row] = {}
    strays = []
    index = 0
    while index < len(lines):
        start = index
        rest = (lines[line] for line in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                if start + reader.line_num > index + 1:  # again, with a space for each line break
                    spanned = lines[index : start + reader.line_num]
                    row = _cells(" ".join(spanned), separator)
                    if _are_rows(spanned, separator, len(row), len(records.get(index - 1, ()))):
                        strays.append(index)
                        raise csv.Error
                records[index] = row
                index = start + reader.line_num
        except csv.Error:  # a stray quote spoils its own line and no other
            checkpoint()
            records[index] = _cells(lines[index], separator)
            index += 1
    return records, strays


def _are_rows(lines: list[str], separator: str, joined_width: int, width_above: int) -> bool:
    """Whether the lines between two quotes are whole rows, with their values in the same columns."""
    if sum(separator in line for line in lines) < 2:
        return False
    first, *rest = (list(map(content, _cells(line, separator))) for line in lines if line.strip())
    if len(first) < joined_width and len(first) != width_above:
        return False
    needed = max(2, first.count(Content.VALUE) // 2 + 1)
    alike = sum(
        Content.VALUE in row and sum(Content.TEXT not in pair for pair in zip(first, row, strict=False)) >= needed
        for row in rest
    )
    return 2 * alike > len(rest)


def _cells(line: str, separator: str) -> Row:
    """One line on its own."""
    if separator == " ":
        return words(line)
    if '"' not in line or len(line) > csv.field_size_limit():
        return line.split(separator)
    if line.count('"') % 2:  # only quotes that wrap a whole cell count
        mark = re.escape(separator)
        cells = re.findall(rf'{mark}(?: *"([^"]*)"(?={mark}|$)|([^{mark}]*))', separator + line)
        return [wrapped or bare for wrapped, bare in cells]
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _sample(lines: list[str], size: int = 200) -> list[str]:
    """Lines with digits, spread over the text."""
    lines = [line for line in lines if re.search(r"\d", line)] or lines
    lines = [line for line in lines if not line.startswith("#")] or lines
    size = min(size, 20_000 * len(lines) // (sum(map(len, lines)) + 1) + 2)
    return [line[:50_000] for line in lines[:: len(lines) // size + 1]]


def _separator(lines: list[str]) -> str:
    """The mark that best cuts the lines into values under a header. CleverCSV settles what values cannot."""
    if (
        len(lines) > 1
        and re.fullmatch(r"[^\W\d][^,;|\s]*", lines[0])
        and Content.TEXT not in map(content, lines[1:200])
    ):
        return ";"  # one name over one column, whose commas are decimal marks
    sample = _sample(lines, 60)
    scores = {mark: _score(lines, sample, mark) for mark in _HEAD_STARTS if any(mark in line for line in sample)}
    if any("\t" in line for line in sample):
        scores[" "] = _score(lines, sample, " ")
    best = [mark for mark, score in scores.items() if score == max(scores.values())]
    if len(best) > 1:
        import clevercsv

        dialect = clevercsv.Detector().detect("\n".join(line[:200] for line in sample[:20]), delimiters=best)
        if dialect and dialect.delimiter in best:
            return str(dialect.delimiter)
    return best[0] if best else ","


def _score(lines: list[str], sample: list[str], mark: str) -> float:
    """The share of cells that are values, with credit for even rows and for a header as wide as they are."""
    rows = [[Content.VALUE if is_quantity(cell) else content(cell) for cell in _cells(line, mark)] for line in sample]
    rows = [row for row in rows if len(row) - row.count(Content.EMPTY) > 1]
    if not rows:
        return -1.0
    width, even = Counter(map(len, rows)).most_common(1)[0]
    shares = sum(1 - row.count(Content.TEXT) / (len(row) - row.count(Content.EMPTY)) for row in rows)
    first = next(index for index, line in enumerate(lines) if len(_cells(line[:50_000], mark)) == width)
    above = (_cells(line[:50_000], mark) for line in lines[first : first + 30])
    header = any(len(row) == width and Content.VALUE not in map(content, row) for row in above)
    return (shares + len(rows) * _HEAD_STARTS[mark] + 0.2 * even + 0.5 * header * len(rows)) / len(sample)
