"""From Weka's ARFF to rows of cells. SciPy's reader takes neither strings nor sparse rows."""

import io
import re
from collections.abc import Iterator
from itertools import islice

from regviz.data.tables.cells import Row
from regviz.data.tables.grid import Block
from regviz.data.tables.limits import check_shape
from regviz.data.tables.numbers import STORED
from regviz.errors import InputError
from regviz.work import checkpoint

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_CELL = re.compile(rf"{_QUOTED}|[^,\s{{}}]+|(?<=,)(?=\s*,)")
_REMARK = re.compile(rf"({_QUOTED})|%.*")


def is_arff(head: str) -> bool:
    return bool(re.match(r"(?:\s*+%.*+)*+\s*+@relation\b", head, re.IGNORECASE))


class Arff:
    """The names of the attributes make a header, on the line of `@data`."""

    def __init__(self, data: bytes, encoding: str) -> None:
        self._lines = enumerate(io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace"), 1)
        self._names: Row = []
        self._zeros: Row = []  # what a sparse row leaves unsaid
        self.header_line = 0
        for _, line in self._lines:
            self.header_line += 1
            if line.strip().lower().startswith("@data"):
                break
            if attribute := _ATTRIBUTE.match(line.strip()):
                name, kind = attribute.groups()
                if kind.lower().startswith("relational"):
                    raise InputError(f"The attribute on line {self.header_line:,} is relational, and not a column.")
                self._names.append(_plain(name))
                self._zeros.append(_plain(level[0]) if kind[:1] == "{" and (level := _CELL.search(kind)) else "0")
                check_shape(columns=len(self._names))

    def blocks(self) -> Iterator[Block]:
        yield Block.of([self.header_line], [self._names])
        while part := list(islice(self._lines, 100_000 // (len(self._names) + 1) + 1)):
            checkpoint()
            yield Block.of([number for number, _ in part], [self._row(line) for _, line in part])

    def _row(self, line: str) -> Row:
        line = (_REMARK.sub(r"\1", line) if "%" in line else line).replace(STORED, "").strip()
        cells = list(map(_plain, _CELL.findall(line)))
        if not line.startswith("{"):
            return cells[: len(self._names)] if line.endswith("}") else cells  # less its {weight}
        given = dict(zip(cells[::2], cells[1::2], strict=False))
        return [given.get(str(place), zero) for place, zero in enumerate(self._zeros)]


def _plain(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] in "'\"":
        return re.sub(r"\\(.)", r"\1", cell[1:-1])
    return "" if cell == "?" else cell
