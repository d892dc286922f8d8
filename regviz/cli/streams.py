"""Standard output and error, wherever they lead."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from regviz.errors import InputError


def choose_encodings() -> None:
    """Files and pipes get UTF-8 unless the user has chosen: Windows would give them a code page without λ."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            settled = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if settled else "utf-8", errors="replace")


@contextmanager
def checked_output() -> Iterator[None]:
    """A failure to print is named, unless the reader, such as `head`, has only had enough."""
    try:
        try:
            yield
        finally:
            print(end="", flush=True)
    except OSError as error:
        if error.filename is not None:  # a stream's errors name no file
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python would try again as it exits
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"Cannot write the output: {(error.strerror or str(error)).lower()}.") from None
