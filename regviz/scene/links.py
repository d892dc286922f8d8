"""The way back from a saved scene to its table, whose other columns the scene does not hold."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from regviz.assets import RESOURCES
from regviz.data import tables
from regviz.data.atomic import fingerprint
from regviz.data.frame import ADDED, Frame
from regviz.data.source import unread_columns
from regviz.data.tables import ReadOptions
from regviz.errors import InputError

EXAMPLES_FOLDER = RESOURCES / "examples"
Stamp = tuple[int, int]


@dataclass(frozen=True)
class Link:
    paths: tuple[Path, ...]  # where the file may be, the likeliest first
    options: ReadOptions
    sha256: str

    @classmethod
    def to(cls, table: "tables.Table") -> Self | None:
        if table.path is None or (stamp := _stamp(table.path)) is None:
            return None
        path = table.path.absolute()
        return cls((path,), table.given, sha256) if (sha256 := _sha256(path, stamp)) else None

    @property
    def path(self) -> Path:
        return next((path for path in self.paths if _stamp(path)), self.paths[0])

    def rejoined(self, frame: Frame) -> Frame:
        """The frame with the table's other columns after its own, unread."""
        stamps = {path: stamp for path in self.paths if (stamp := _stamp(path))}
        path = next((path for path, stamp in stamps.items() if _sha256(path, stamp) == self.sha256), None)
        if path is None:
            why = "has changed since it was saved" if stamps else "is not where it was, nor beside it"
            raise InputError(f"The scene holds only its own columns: {self.paths[0].name} {why}.")
        table = tables.read_table(path, self.options)
        lines = np.empty(0, np.intp) if frame.lines is None else frame.lines
        if not np.array_equal(lines, np.pad(table.lines, (0, max(frame.n - table.rows, 0)), constant_values=ADDED)):
            raise InputError(f"The scene holds only its own columns: its rows are not those of {path.name}.")
        others = {column.variable.name: column for column in unread_columns(table)}
        own = [replace(c, place=others.pop(c.variable.name, c).place) for c in frame.columns]
        return replace(frame, columns=(*own, *others.values()), source=table)


def _stamp(path: Path) -> Stamp | None:
    with suppress(OSError, ValueError):
        if path.is_file():  # a device or a pipe could be read for ever
            return path.stat().st_size, path.stat().st_mtime_ns
    return None


@lru_cache(maxsize=8)
def _sha256(path: Path, _: Stamp) -> str | None:
    digest = fingerprint(path)
    return None if digest is None else digest.hex()
