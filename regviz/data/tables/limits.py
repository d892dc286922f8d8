"""How large a table may be."""

from regviz.errors import InputError

MAX_ROWS = 5_000_000
MAX_COLUMNS = 5_000
MAX_BYTES = 500_000_000
# A sheet is unpacked as a rectangle of 32 bytes a cell, empty cells included.
MAX_SHEET_CELLS = MAX_BYTES // 32
# Titles, comments and footers do not count as rows.
SPARE_LINES = 10_000


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise InputError(f"{what} is larger than the limit of {MAX_BYTES // 10**6} MB.")


def check_shape(rows: int = 0, columns: int = 0) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"The table has more than the limit of {MAX_ROWS:,} rows.")
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has more than the limit of {MAX_COLUMNS:,} columns.")
    check_bytes(rows * columns, "The table, with its empty cells,")


def check_sheet(rows: int, columns: int) -> None:
    check_shape(rows - SPARE_LINES)
    check_shape(columns=columns)
    if rows * columns > MAX_SHEET_CELLS:
        raise InputError(
            f"The workbook's cells span {rows:,} rows and {columns:,} columns, which unpacks to more than "
            f"the limit of {MAX_BYTES // 10**6} MB."
        )
