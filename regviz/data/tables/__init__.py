"""The one reader of tables: delimited or aligned text, workbooks and the clipboard."""

from regviz.data.selection import Selection
from regviz.data.tables.options import AmbiguousError, ReadOptions
from regviz.data.tables.reading import SUFFIXES, read_pasted, read_table
from regviz.data.tables.table import Table

__all__ = ["SUFFIXES", "AmbiguousError", "ReadOptions", "Selection", "Table", "read_pasted", "read_table"]
