"""What the launcher can run. Standard library only."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from environment import ROOT, SetupError, prepared, variables

_LINTERS = (
    ("-m", "ruff", "check"),
    ("-m", "ruff", "format", "--check"),
    ("-m", "mypy"),
    ("-c", "from importlinter.cli import lint_imports_command; lint_imports_command()"),
)
_CHECK_QT = """
from regviz.errors import InputError
try:
    from regviz.ui.system import require_libraries
    require_libraries()
except InputError as error:
    raise SystemExit(f"regviz: {error}")
"""


def main(arguments: list[str]) -> int:
    try:
        match arguments:
            case ["test", *rest]:
                # Starting workers takes longer than a few chosen tests do.
                chosen = any(Path(argument.partition("::")[0]).is_file() for argument in rest)
                workers = [] if chosen else ["--numprocesses", "auto", "--maxprocesses", "4", "--dist", "worksteal"]
                return _with_qt(_developer_python(), "-m", "pytest", *workers, *rest)
            case ["lint"]:
                python = _developer_python()
                return max(_call([python, "-P", *linter]) for linter in _LINTERS)
            case ["benchmark", *rest]:
                return _with_qt(_developer_python(), "-m", "tests.benchmarks", *rest)
            case ["build"]:
                return _with_qt(prepared("build", ["build"]), "packaging/freeze.py")
            case ["lint" | "build" as task, *_]:
                raise SetupError(f"`{task}` takes no arguments.")
        # -P: a numpy.py in the caller's folder is not the library.
        return _become([prepared("app"), "-P", "-m", "regviz", *arguments])
    except SetupError as error:
        print(f"regviz: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _developer_python() -> Path:
    return prepared("dev", ["test", "lint"])


def _call(command: Sequence[str | Path]) -> int:
    code = subprocess.call(command, cwd=ROOT, env=variables())
    return 128 - code if code < 0 else code  # as a shell reports death by a signal


def _with_qt(python: Path, *arguments: str) -> int:
    if failed := _call([python, "-c", _CHECK_QT]):
        return failed
    os.chdir(ROOT)
    return _become([python, *arguments])


def _become(command: Sequence[str | Path]) -> int:
    """Hand over the terminal, the signals and the exit code. Windows has no exec, so there we wait."""
    if os.name != "nt":
        os.execve(command[0], list(command), variables())
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command, env=variables())
