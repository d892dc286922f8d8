"""Offering the copies that windows have left behind."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from regviz.errors import InputError
from regviz.ui.files.autosave import Orphan, claim_orphans, clear_unfinished
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.dialogs import ask
from regviz.work import Cancelled


@dataclass(frozen=True)
class Recoverable:
    """A kind of work."""

    question: str
    read: Callable[[Path], Any]
    describe: Callable[[Any], str]
    restore: Callable[[Any, Orphan], bool]  # False if the user would rather keep what is there now


def offer_recovery(
    window: QWidget, kinds: Mapping[str, Callable[[], Recoverable]], tell: Callable[[str], None]
) -> bool:
    """Ask about each copy of each kind, by its suffix, until one is recovered. False if there are none."""
    clear_unfinished()
    claimed = {suffix: claim_orphans(suffix) for suffix in kinds}
    try:
        for suffix, orphans in claimed.items():
            if orphans and _left_waiting(window, kinds[suffix](), orphans):
                tell("There is more unsaved work from before. File > Recover work offers it.")
    except Cancelled:
        tell("Cancelled.")
    finally:
        for orphans in claimed.values():
            for orphan in orphans:
                orphan.release()
    return any(claimed.values())


def _left_waiting(window: QWidget, kind: Recoverable, orphans: list[Orphan]) -> bool:
    unreadable = []
    for orphan in orphans:
        try:
            work = run_task(window, "Reading the recovery copy", partial(kind.read, orphan.path))
        except InputError as error:
            unreadable.append((orphan, error))  # it must not stand in the way of a good one
            continue
        when = datetime.fromtimestamp(orphan.written).isoformat(" ", "minutes")
        detail = f"regviz was closed before this was saved, but it kept a copy.\n\n{kind.describe(work)}\nFrom {when}"
        answer = ask(window, kind.question, detail, ("Recover", "Discard", "Cancel"))
        if answer == "Discard":
            orphan.discard()
        elif answer == "Recover" and kind.restore(work, orphan):
            return orphan is not orphans[-1]
    for orphan, fault in unreadable:
        if ask(window, "A recovery copy cannot be read.", str(fault), ("Keep it", "Discard")) == "Discard":
            orphan.discard()
    return False
