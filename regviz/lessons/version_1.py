"""Lessons of format version 1. Their text is plain, so it becomes markup that shows the same characters."""

from typing import TypeVar

import msgspec

from regviz.lessons import markup

WORDS = ("text", "prompt", "hint", "explanation", "why", "otherwise")  # the fields that now hold markup
S = TypeVar("S", bound=msgspec.Struct)


def with_markup(record: S) -> S:
    changes: dict[str, object] = {}
    for name, value in msgspec.structs.asdict(record).items():
        if name in WORDS:
            changes[name] = markup.escaped(value) if value.strip() else ""
        elif name == "question" and value is not None:
            changes[name] = with_markup(value)
        elif name in ("options", "examples", "conditions"):
            changes[name] = tuple(map(with_markup, value))
    return msgspec.structs.replace(record, **changes)
