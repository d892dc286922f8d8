"""From a file or the clipboard to a table."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from regviz.data.tables.body import Body
from regviz.data.tables.cells import Block, Row, quoted
from regviz.data.tables.delimited import Text, detect_encoding
from regviz.data.tables.headers import filled
from regviz.data.tables.layout import find_layout
from regviz.data.tables.limits import SPARE_LINES, check_bytes, check_shape
from regviz.data.tables.options import SEPARATORS, ReadOptions
from regviz.data.tables.table import Table
from regviz.data.tables.workbook import SIGNATURES, Workbook
from regviz.errors import InputError
from regviz.work import checkpoint

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".prn", ".md", ".xlsx", ".xlsm", ".xls", ".ods")

_NO_OVERRIDES = ReadOptions()
_HEAD_CELLS, _HEAD_ROWS = 10_000, 20  # enough to see past titles and comments


class _NoDataError(InputError):
    """Another sheet may do better."""


def read_table(path: Path, options: ReadOptions = _NO_OVERRIDES) -> Table:
    """Read text or a workbook. The content decides which it is, not the suffix."""
    try:
        data = _contents(path)
        if data.startswith(SIGNATURES):
            table = _from_workbook(path.name, Workbook(data), options)
        else:
            table = _from_text(path.name, data, options.encoding or detect_encoding(data), options)
        table.path = path.absolute()
        return table
    except OSError as error:
        raise InputError(f"Cannot read {path}: {(error.strerror or str(error)).lower()}.") from None
    except UnicodeError as error:
        raise InputError(f"Cannot read {path} as {options.encoding or 'text'}: {error}.") from None
    except MemoryError:
        raise InputError(f"There is not enough memory to read {path}.") from None


def read_pasted(text: str, options: ReadOptions = _NO_OVERRIDES) -> Table:
    check_bytes(len(text), "The pasted text")
    return _from_text("Pasted data", text.encode(errors="replace"), "utf-8", options)


def _contents(path: Path) -> bytes:
    check_bytes(size := path.stat().st_size)
    with path.open("rb") as file:
        parts = [file.read(size)]
        while part := file.read(1 << 20):  # a pipe has no size to check beforehand
            checkpoint()
            parts.append(part)
            check_bytes(size := size + len(part))
    if not (data := b"".join(parts)):
        raise InputError(f"{path} is empty.")
    return data


def _from_text(name: str, data: bytes, encoding: str, options: ReadOptions) -> Table:
    text = Text(data, encoding, options)
    separator = {mark: word for word, mark in SEPARATORS.items()}.get(text.separator, text.separator)
    found = ReadOptions(separator=separator, encoding=encoding)
    return _table(name, (), text.blocks(), options, found, text.line_count)


def _from_workbook(name: str, book: Workbook, options: ReadOptions) -> Table:
    """The sheet asked for, or else the first with two columns of values, passing over any cover sheet."""
    tables = []
    refusal = InputError("The workbook has no sheet of cells.")
    for sheet in book.visible if options.sheet is None else [book.find(options.sheet)]:
        try:
            table = _table(name, book.sheets, book.blocks(sheet), options, ReadOptions(sheet=sheet))
        except _NoDataError as error:
            refusal = error
            continue
        if len(table.kinds) - table.kinds.count("text") >= 2 and table.rows >= 2:
            return table
        tables.append(table)
    if not tables:
        raise refusal
    return max(tables, key=lambda table: table.rows)


def _table(
    name: str,
    sheets: tuple[str, ...],
    blocks: Iterator[Block],
    given: ReadOptions,
    found: ReadOptions,
    line_count: int = 0,
) -> Table:
    title = name if found.sheet is None else f"Sheet {quoted(found.sheet)} of {name}"
    head, lines, rows = _head(blocks, (given.header_row or 0) - 1)
    if not any(cell.strip() for row in rows for cell in row) or lines[-1] < (given.header_row or 0):
        raise _NoDataError(f"{title} is empty{f' from row {given.header_row:,} on' if given.header_row else ''}.")
    layout = find_layout(lines, rows, given.header_row, ragged=not sheets)
    check_shape(line_count - SPARE_LINES, layout.width)
    body = Body(chain(head, blocks), layout, ragged=not sheets)
    if not len(body.lines):
        raise _NoDataError(" ".join([f"{title} has no rows of data.", *body.notes]))
    if len(sheets) > 1 and given.sheet is None and found.sheet != sheets[0]:
        body.notes.insert(0, f"{title} is the first with data.")
    return Table(name, sheets, layout.names, body, given, replace(found, header_row=layout.header_line))


def _head(blocks: Iterator[Block], first_line: int) -> tuple[list[Block], list[int], list[Row]]:
    """The blocks that it took to find enough rows to judge the layout by, and those rows with their lines."""
    taken: list[Block] = []
    lines: list[int] = []
    rows: list[Row] = []
    cells = 0
    for block in blocks:
        taken.append(block)
        for index, line in enumerate(block.lines.tolist()):
            if line < first_line:
                continue
            row = block.row(index)
            check_shape(columns=filled(row))
            if any(row) or (rows and any(rows[-1])) or line <= first_line + 1:  # one blank row stands for a run
                lines.append(line)
                rows.append(row)
                cells += len(row)
            if cells > _HEAD_CELLS and len(rows) > _HEAD_ROWS:
                return taken, lines, rows
    return taken, lines, rows
