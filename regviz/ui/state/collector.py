"""Garbage is collected on the GUI thread only: on a worker it could destroy a Qt object there, and crash."""

import gc

_busy: set[object] = set()
_was_enabled = False


def set_busy(worker: object, busy: bool) -> None:
    """Call from the GUI thread. Automatic collection is off for just as long as some worker is busy."""
    global _was_enabled
    if busy and not _busy:
        _was_enabled = gc.isenabled()
        gc.disable()
    if busy:
        _busy.add(worker)
        if _was_enabled and gc.get_count()[0] > 10_000:
            gc.collect(1)
    elif worker in _busy:
        _busy.remove(worker)
        if not _busy and _was_enabled:
            gc.enable()
