"""While a parameter is tuned, only the lowest held-out score that is not in doubt matters.

A sweep may then leave undefined its training scores, and any score that it has reported a doubt about.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_under_way: ContextVar[bool] = ContextVar("tuning", default=False)


@contextmanager
def only_the_best() -> Iterator[None]:
    token = _under_way.set(True)
    try:
        yield
    finally:
        _under_way.reset(token)


def is_under_way() -> bool:
    return _under_way.get()
