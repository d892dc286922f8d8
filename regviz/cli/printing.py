"""Results as JSON or as aligned text, and progress on standard error."""

import json
import math
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from regviz.work import Job


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(_plain(result), indent=2, allow_nan=False))


def print_rows(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(len(row[column]) for row in rows) for column in range(len(rows[0]))]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


@contextmanager
def progress(label: str) -> Iterator[None]:
    """Report work that takes over a second: on one line for a terminal, now and then for a log."""
    terminal = sys.stderr.isatty()
    due = time.monotonic() + 1
    reported = False

    def report(job: Job) -> None:
        nonlocal due, reported
        if time.monotonic() >= due:
            due, reported = time.monotonic() + (0.1 if terminal else 3), True
            print(f"{label} {job.progress:.0%}", end="\r" if terminal else "\n", file=sys.stderr, flush=True)

    try:
        with Job(report).running():
            yield
    finally:
        if terminal and reported:
            print(" " * (len(label) + 5), end="\r", file=sys.stderr)


def _plain(value: Any) -> Any:
    """JSON's types, with null for what is undefined."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | list | tuple):
        return [_plain(item) for item in (value.tolist() if isinstance(value, np.ndarray) else value)]
    return None if isinstance(value, float) and not math.isfinite(value) else value
