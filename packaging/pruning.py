"""What PyInstaller collects but regviz never loads."""

import re
import subprocess
import sys
from pathlib import PurePath

Entry = tuple[str, str, str]  # PyInstaller's: the name in the build, the source, the kind

UNUSED_MODULES = [
    *("ssl", "_ssl", "_hashlib", "readline", "curses", "sqlite3", "tkinter", "setuptools"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtUiTools"),
    *("regviz.sklearn", "pyqtgraph.opengl", "pyqtgraph.examples"),
    *("PIL._avif", "PIL._webp", "PIL._imagingft", "PIL._imagingcms", "PIL._imagingtk"),  # Pillow only writes GIFs
]
_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?translations/|PySide6/(opengl32sw|Qt6Network)\.dll|pyqtgraph/colors/maps/"
    r"|PySide6/(Qt/)?plugins/("
    r"egldeviceintegrations|generic|networkinformation|tls|xcbglintegrations|wayland-graphics-integration-client"
    r"|imageformats/(lib)?q(?!svg|gif|jpeg)|platforms/(lib)?q(?!xcb|wayland|windows|cocoa|offscreen)"
    r"|platformthemes/libqgtk3|platforminputcontexts/(lib)?qtvirtualkeyboard)"
)
# Every Linux desktop has these, and its own copies match its drivers, fonts and settings.
_FROM_THE_DESKTOP = re.compile(
    r"lib(stdc\+\+|gcc_s|z|glib-2\.0|gthread-2\.0|dbus-1|fontconfig|freetype|X11|X11-xcb|Xau|Xdmcp)\.so"
)


def pruned(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    kept = [entry for entry in binaries if _is_used(entry)]
    if sys.platform == "linux":
        kept = _reachable([entry for entry in kept if not _FROM_THE_DESKTOP.match(entry[0])])
    gone = {name for name, _, _ in binaries} - {name for name, _, _ in kept}
    return kept, [entry for entry in datas if _is_used(entry) and not (entry[2] == "SYMLINK" and entry[1] in gone)]


def _is_used(entry: Entry) -> bool:
    return not _UNUSED_FILES.match(PurePath(entry[0]).as_posix())


def _reachable(binaries: list[Entry]) -> list[Entry]:
    """Python, its extensions and Qt's plugins, with the libraries that they link to directly or in turn."""
    waiting = [e for e in binaries if e[2] == "EXTENSION" or "/plugins/" in e[0] or e[0].startswith("libpython")]
    reached = set(waiting)
    while waiting:
        names = _linked(waiting.pop()[1])
        needed = {entry for entry in binaries if PurePath(entry[0]).name in names}
        waiting += needed - reached
        reached |= needed
    return [entry for entry in binaries if entry in reached]


def _linked(binary: str) -> list[str]:
    return re.findall(r"NEEDED\s+(\S+)", subprocess.check_output(["objdump", "-p", binary], text=True))
