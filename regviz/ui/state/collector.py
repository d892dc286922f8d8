"""Garbage is not collected while a worker is busy: on a worker it could destroy a Qt object there, and crash."""

import ctypes
import gc

_busy: set[object] = set()
_paused = False  # by us, and not by the program that shows the window


def hold(worker: object) -> None:
    """Call from the GUI thread, before the worker starts."""
    global _paused
    _busy.add(worker)  # first, since `_resume` may run between any two lines
    if gc.isenabled():
        gc.disable()
        _paused = True
    keep_up()


def keep_up() -> None:
    """Call from the GUI thread now and then, so that garbage does not pile up during long work."""
    if _paused and gc.get_count()[0] > 10_000:
        gc.collect(1)


def release(worker: object) -> None:
    """Call from any thread. It does not rely on Qt's event loop, which a script may never run."""
    if worker in _busy:
        _busy.discard(worker)
        ctypes.pythonapi.Py_AddPendingCall(_RESUME, None)  # Python's main thread runs it, as it does a signal's handler


def _resume(_: object) -> int:
    global _paused
    if _paused and not _busy:
        _paused = False
        gc.collect(0)  # or a collection would be due, and the worker's last few steps could set it off
        gc.enable()
    return 0


_RESUME = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(_resume)
