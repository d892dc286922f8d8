"""A last chance to write recovery copies, when the system ends the app."""

import signal
import socket
from collections.abc import Callable

from PySide6.QtCore import QSocketNotifier
from PySide6.QtGui import QGuiApplication

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGINT", "SIGHUP") if hasattr(signal, name)]


def before_termination(app: QGuiApplication, flush: Callable[[], None]) -> None:
    """Flush on logging out, and on a signal, which then ends the process as it would have."""
    # Python handles a signal only when it next runs, and Qt may be asleep: the byte on this socket wakes it.
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach())

    def end() -> None:
        number = reader.recv(1)[0]
        try:
            flush()
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, app).activated.connect(end)
    for ending in _ENDINGS:
        if signal.getsignal(ending) != signal.SIG_IGN:  # as nohup sets it
            signal.signal(ending, lambda number, _: signal.signal(number, signal.SIG_DFL))  # a second does not wait
    app.commitDataRequest.connect(lambda _: flush())
