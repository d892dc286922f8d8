"""An unexpected error is logged and mentioned quietly. The work stays, and the app goes on."""

import logging
import sys
import threading
from collections.abc import Callable
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from regviz.ui.files.autosave import data_folder
from regviz.version import __version__


def log_path() -> Path:
    return data_folder() / "errors.log"


def catch_faults(tell: Callable[[str], None]) -> None:
    seen: set[tuple[type, str]] = set()

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if (key := (kind, str(error))) in seen:  # a fault in painting would come again with its own notice
            return
        seen.add(key)
        if sys.stderr is not None:
            sys.__excepthook__(kind, error, trace)
        where = f" The details are in {log_path()}." if _logged(error) else ""
        tell(f"Something went wrong, but your work is safe.{where}")

    sys.excepthook = report
    threading.excepthook = lambda fault: report(
        fault.exc_type, fault.exc_value or fault.exc_type(), fault.exc_traceback
    )


def _logged(error: BaseException) -> bool:
    try:
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_path(), maxBytes=1_000_000, backupCount=1, encoding="utf-8")
    except OSError:
        return False
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    details = (type(error), error, error.__traceback__)
    handler.handle(logging.makeLogRecord({"msg": f"regviz {__version__} on {sys.platform}", "exc_info": details}))
    handler.close()
    return True
