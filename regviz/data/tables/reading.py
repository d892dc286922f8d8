"""From a file or the clipboard to a table."""

from dataclasses import replace
from pathlib import Path

from regviz.data.tables.arff import Arff
from regviz.data.tables.body import Body
from regviz.data.tables.cells import quoted
from regviz.data.tables.contents import contents
from regviz.data.tables.delimited import Text, detect_encoding
from regviz.data.tables.grid import Grid
from regviz.data.tables.layout import Style
from regviz.data.tables.limits import check_bytes, check_shape
from regviz.data.tables.options import SEPARATORS, ReadOptions
from regviz.data.tables.stack import MAX_TABLES, find_tables, main_table, title_of
from regviz.data.tables.surplus import settled
from regviz.data.tables.table import Table
from regviz.data.tables.workbook import SIGNATURES, Workbook
from regviz.errors import InputError
from regviz.text import counted

SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".prn", ".md", ".arff", ".gz"),
    *(".xlsx", ".xlsm", ".xls", ".ods"),
)

_NO_OVERRIDES = ReadOptions()
_DISPLAYED = "Pasted cells carry only the digits that the spreadsheet displayed. Open its file to get them all."


class _NoDataError(InputError):
    """Another sheet may do better."""


def read_table(path: Path, options: ReadOptions = _NO_OVERRIDES) -> Table:
    """Read text or a workbook. The content decides which it is, not the suffix."""
    try:
        data = contents(path)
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
    return _from_text("Pasted data", text.encode(errors="replace"), "utf-8", options, pasted=True)


def _from_text(name: str, data: bytes, encoding: str, options: ReadOptions, pasted: bool = False) -> Table:
    text = Text(data, encoding, options)
    if text.is_arff:
        arff = Arff(data, encoding)
        given = replace(options, header_row=arff.header_line, decimal=options.decimal or ".")
        return _table(name, (), Grid(arff.blocks()), Style(), given, ReadOptions(encoding=encoding))
    separator = {mark: word for word, mark in SEPARATORS.items()}.get(text.separator, text.separator)
    grid = Grid(text.blocks())
    if pasted and separator == "tab":
        grid.notes.append(_DISPLAYED)
    found = ReadOptions(separator=separator, encoding=encoding)
    return _table(name, (), grid, Style(text.separator, text.marks_row_names), options, found)


def _from_workbook(name: str, book: Workbook, options: ReadOptions) -> Table:
    """The sheet asked for, or else the first with two columns of values, passing over any cover sheet."""
    tables = []
    refusal = InputError("The workbook has no sheet of cells.")
    for sheet in book.visible if options.sheet is None else [book.find(options.sheet)]:
        try:
            table = _table(name, book.sheets, Grid(book.blocks(sheet)), Style(), options, ReadOptions(sheet=sheet))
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
    name: str, sheets: tuple[str, ...], grid: Grid, style: Style, given: ReadOptions, found: ReadOptions
) -> Table:
    title = name if found.sheet is None else f"Sheet {quoted(found.sheet)} of {name}"
    if not (bodies := find_tables(grid, style, given)):
        raise _NoDataError(f"{title} is empty{f' from row {given.header_row:,} on' if given.header_row else ''}.")
    number = given.table or (1 if given.header_row else main_table(bodies))
    if number > len(bodies):
        raise _NoDataError(f"There is no table {number:,}: {title} has {counted(len(bodies), 'table')}.")
    body = bodies[number - 1]
    if not len(body.rows):
        raise _NoDataError(" ".join([f"{title} has no rows of data.", *body.notes]))
    check_shape(len(body.rows), body.layout.width)
    titles = tuple(title_of(grid, other) for other in bodies)
    notes = _others(grid, bodies, number)
    if len(sheets) > 1 and given.sheet is None and found.sheet != sheets[0]:
        notes.insert(0, f"{title} is the first with data.")
    grid, body = settled(grid, replace(body, notes=(*notes, *body.notes)), style, given.surplus)
    found = replace(found, header_row=body.layout.header_line, table=number if len(bodies) > 1 else None)
    return Table(name, sheets, titles, grid, body, given, found)


def _others(grid: Grid, bodies: list[Body], number: int) -> list[str]:
    if len(bodies) == 1:
        return []
    first, last = grid.lines[bodies[number - 1].rows[[0, -1]]]
    count = f"{len(bodies):,}{' or more' * (len(bodies) == MAX_TABLES)}"
    other = number % len(bodies)
    return [
        f"This is table {number:,} of {count}, on lines {first:,} to {last:,}. For the one at line "
        f"{grid.lines[min(bodies[other].layout.top, len(grid) - 1)]:,}, pass --table {other + 1}."
    ]
