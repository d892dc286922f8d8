"""The bytes of a file or a pipe: unpacked, within the limit, and not of a format that is known to be unreadable."""

import gzip
import io
import re
import zlib
from pathlib import Path

from regviz.data.tables.limits import MAX_BYTES, check_bytes
from regviz.errors import InputError
from regviz.work import checkpoint

_FOREIGN = {
    "an SPSS": rb"\$FL[23]|(?s:.{0,240})SPSS PORT FILE",
    "a Stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00",
    "a SAS": rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
    "an R data": rb"RD[XA][23]\n|X\n\0\0\0[\x02\x03]",
    "a Parquet": rb"PAR1[\x15\0]",
}
_PIECE = 1 << 20


def contents(path: Path) -> bytes:
    check_bytes(size := path.stat().st_size)
    with path.open("rb") as file:
        data = _rest(file, file.read(size), "The file")
    if data.startswith(b"\x1f\x8b"):
        data = _unpacked(data)
    if not data:
        raise InputError(f"{path} is empty.")
    for kind, signature in _FOREIGN.items():
        if re.match(signature, data):
            raise InputError(f"{path.name} is {kind} file, which regviz cannot read: export it as CSV or XLSX.")
    return data


def _unpacked(data: bytes) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            if int.from_bytes(data[-4:], "little") > MAX_BYTES:  # its own word for its size, unless it is cut short
                check_bytes(file.seek(MAX_BYTES + 1), "The unpacked file")  # which takes no memory
                file.rewind()
            return _rest(file, b"", "The unpacked file")
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"The gzip file is damaged ({error}).") from None


def _rest(file: io.BufferedIOBase, start: bytes, what: str) -> bytes:
    """A piece at a time, as a pipe has no size to check beforehand."""
    parts, size = [start], len(start)
    while part := file.read(_PIECE):
        checkpoint()
        parts.append(part)
        check_bytes(size := size + len(part), what)
    return b"".join(parts)
