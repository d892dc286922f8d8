"""The licence of everything in a build, worked out from the files that went into it."""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

import ziafont

from regviz.assets import RESOURCES
from regviz.data.examples import EXAMPLES
from regviz.version import __version__

_TEXTS = Path(__file__).with_name("licences")
_QT = """\
regviz uses Qt and Qt for Python {version}, Copyright (C) The Qt Company Ltd. and other contributors, under the GNU
Lesser General Public License, version 3, which is given below with the GNU General Public License that it extends.
They are unmodified shared libraries in this program's PySide6 and shiboken6 folders, and you may replace them.

Their source: https://download.qt.io/official_releases/qt/ and https://download.qt.io/official_releases/QtForPython/
The components that Qt itself contains, with their licences: https://doc.qt.io/qt-6/licenses-used-in-qt.html
ICU, which comes with Qt on Linux, is Copyright (C) Unicode, Inc., under the MIT terms given below."""
# The only licence file in Qt's wheels for Windows, and not the one under which regviz uses Qt.
_NOT_OURS = "LicenseRef-Qt-Commercial.txt"
# These wheels carry no licence file that applies.
_SUPPLIED = {
    "pyside6_essentials": _QT,
    "shiboken6": "Part of Qt for Python: see PySide6_Essentials.",
    "latex2mathml": "Copyright (C) Ronie Martinez, under the MIT terms given below. Its unimathsymbols.txt is\n"
    "Copyright (C) 2011 Günter Milde, under the LaTeX Project Public License: https://www.latex-project.org/lppl.txt",
}

Notice = tuple[str, str]


def notices(bundled: Iterable[str]) -> str:
    """`bundled` is where each file of the build came from."""
    sources = {Path(source) for source in bundled}
    parts = [
        (f"Python {platform.python_version()}", _python_licence()),
        *_packages(sources),
        *_fonts(sources),
        ("Inter and STIX Two Math: the SIL Open Font License", _read(RESOURCES / "fonts" / "LICENSE.txt")),
        ("Lucide icons", _read(RESOURCES / "icons" / "LICENSE.txt")),
        ("Example data", "\n".join(f"{example.title}: {example.source}" for example in EXAMPLES.values())),
        *_system_libraries(sources),
        *((f"Licence text: {path.stem}", _read(path)) for path in sorted(_TEXTS.iterdir())),
    ]
    contents = "".join(f"  {title}\n" for title, _ in parts)
    sections = "".join(f"\n\n{'=' * 100}\n{title}\n{'=' * 100}\n\n{body.strip()}\n" for title, body in parts)
    return f"regviz {__version__} includes the work of others:\n\n{contents}{sections}"


def _python_licence() -> str:
    return _read(Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")) / "LICENSE.txt")


def _packages(sources: set[Path]) -> Iterator[Notice]:
    used = {found.name: found for found in distributions() if any(Path(f.locate()) in sources for f in found.files)}
    used["pyinstaller"] = distribution("pyinstaller")  # its loader is the executable
    for name, package in sorted(used.items(), key=lambda item: item[0].lower()):
        yield f"{name} {package.version}", "\n\n".join([*_licences(package), *_crates(package)])


def _licences(package: Distribution) -> list[str]:
    files = [file for file in package.files if re.match(r"(?i)(licen[cs]e|copying|notice)(?!.*\.pyc?$)", file.name)]
    texts = [f"--- {file} ---\n\n{_read(Path(file.locate()))}" for file in files if file.name != _NOT_OURS]
    if supplied := _SUPPLIED.get(package.name.lower()):
        texts.insert(0, supplied.format(version=package.version))
    return texts or sys.exit(f"{package.name} has no licence file. Add its terms to packaging/notices.py.")


def _crates(package: Distribution) -> Iterator[str]:
    """A wheel built from Rust lists what is compiled into it."""
    for file in package.files:
        if file.name.endswith(".cyclonedx.json"):
            yield "It is built from these crates:\n" + "\n".join(
                f"  {crate['name']} {crate['version']} ({crate['licenses'][0]['expression']}) {crate.get('author', '')}"
                for crate in json.loads(file.read_text(encoding="utf-8"))["components"]
            )


def _fonts(sources: set[Path]) -> Iterator[Notice]:
    for path in sorted(source for source in sources if source.suffix == ".ttf"):
        names = ziafont.Font(path).info.names
        yield f"The font {names.family}", f"{names.copyright}\n\n{names.license}"


def _system_libraries(sources: set[Path]) -> Iterator[Notice]:
    """Libraries copied from a Linux build machine. Python's licence covers those in its Windows and macOS builds."""
    libraries = sorted(
        source
        for source in sources
        if sys.platform == "linux"
        and re.match(r"lib(?!python).*\.so", source.name)
        and not source.is_relative_to(sys.prefix)
    )
    if libraries and not shutil.which("dpkg-query"):
        sys.exit("Build on Debian or Ubuntu, where the licences of the system's libraries can be looked up.")
    owners = set()
    for library in libraries:
        answer = subprocess.check_output(["dpkg-query", "--search", f"*/{library.resolve().name}"], text=True)
        owners.add(answer.partition(":")[0])
    for owner in sorted(owners):
        yield owner, _read(Path("/usr/share/doc", owner, "copyright"))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
