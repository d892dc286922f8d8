"""The one reader of tables: delimited or aligned text, workbooks and the clipboard."""

from importlib import import_module
from typing import TYPE_CHECKING

from regviz.data.tables.options import AmbiguousError, ReadOptions

if TYPE_CHECKING:
    from regviz.data.selection import Selection
    from regviz.data.tables.reading import SUFFIXES, read_pasted, read_table
    from regviz.data.tables.table import Table

__all__ = ["SUFFIXES", "AmbiguousError", "ReadOptions", "Selection", "Table", "read_pasted", "read_table"]


def __getattr__(name: str) -> object:
    """The reader is loaded when it is first used, so that the window opens without it."""
    if name not in __all__:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.{'table' if name in ('Table', 'Selection') else 'reading'}"), name)
