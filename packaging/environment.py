"""Virtual environments made from the pinned versions. Standard library only."""

import os
import subprocess
import sys
import time
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PINS = ROOT / "packaging" / "pins.txt"
NEWEST_PINNED_PYTHON = (3, 14)  # the last one for which every pinned package has a wheel

_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
_OLDEST_SYSTEMS = "Windows 10, macOS 14 or glibc 2.34 (2.39 on ARM)"  # that Qt has wheels for


class SetupError(Exception):
    """Something that the user can put right."""


def variables() -> dict[str, str]:
    """The caller's variables, less those that would bring in other packages or double the start-up time."""
    unwanted = ("PYTHONPATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE")
    return {name: value for name, value in os.environ.items() if name not in unwanted}


def prepared(name: str, extras: Sequence[str] = ()) -> Path:
    """The interpreter of an up-to-date environment that holds the app's dependencies and these extras.

    Each purpose has its own, so that a failed install of the test tools cannot break the app.
    """
    folder = ROOT / ".venvs" / f"{name}-{sys.platform}-{_VERSION}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = project["dependencies"] + [line for extra in extras for line in project["optional-dependencies"][extra]]
    receipt, recipe = folder / "installed.txt", "\n".join([*wanted, "", PINS.read_text(encoding="utf-8")])

    def is_ready() -> bool:
        return python.exists() and receipt.exists() and receipt.read_text(encoding="utf-8") == recipe

    if not is_ready():
        try:
            folder.parent.mkdir(exist_ok=True)
            with _locked(folder.parent / f"{folder.name}.lock"):
                if not is_ready():  # another launch may have done it meanwhile
                    receipt.unlink(missing_ok=True)
                    _install(folder, python, wanted)
                    receipt.write_text(recipe, encoding="utf-8")  # last, so that an interrupted install is redone
        except OSError as error:
            raise SetupError(f"{folder} could not be written: {error.strerror}.") from None
    return python


def _install(folder: Path, python: Path, requirements: list[str]) -> None:
    if not (find_spec("venv") and find_spec("ensurepip")):
        raise SetupError(
            f"This Python lacks its venv module.\n  Debian or Ubuntu: sudo apt-get install python{_VERSION}-venv"
        )
    _say(f"Installing packages into {folder}. This happens once, and takes a minute or two.")
    _run([sys.executable, "-m", "venv", "--clear", folder], f"The environment could not be made in {folder}.")
    pip = [python, "-m", "pip", "install", "--quiet", "--no-user", "--compile", "--disable-pip-version-check"]
    pip += ["--prefer-binary", "--only-binary", "numpy,scipy"]  # compiling these is slow, and seldom works
    if sys.version_info[:2] <= NEWEST_PINNED_PYTHON:
        pip += ["--constraint", PINS.relative_to(ROOT)]
        needs = f"They need the network, and a 64-bit Python on at least {_OLDEST_SYSTEMS}."
    else:
        _say(f"Python {_VERSION} is newer than the pinned packages, so their latest versions are used.")
        needs = f"On Python {_VERSION} some may need a C compiler; on 3.11 to 3.{NEWEST_PINNED_PYTHON[1]} none does."
    _run([*pip, *requirements], f"The packages could not be installed; pip's reason is above.\n{needs}")
    site_packages = next(folder.glob("Lib/site-packages" if os.name == "nt" else "lib/python*/site-packages"))
    # Relative, so that the checkout can be moved.
    (site_packages / "regviz.pth").write_text(os.path.relpath(ROOT, site_packages) + "\n", encoding="ascii")
    subprocess.call([python, "-m", "compileall", "-qq", ROOT / "regviz"], env=variables())


def _run(command: Sequence[str | Path], failure: str) -> None:
    """Standard input and output are left to the app, which may be in a pipe."""
    if subprocess.call(command, cwd=ROOT, env=variables(), stdin=subprocess.DEVNULL, stdout=sys.stderr):
        raise SetupError(failure)


def _say(words: str) -> None:
    print(f"regviz: {words}", file=sys.stderr, flush=True)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """One install at a time. The system frees the lock when its holder dies."""
    with path.open("w") as file:
        if sys.platform == "win32":
            import msvcrt

            while True:
                try:
                    msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
                    break
                except PermissionError:
                    time.sleep(1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield
