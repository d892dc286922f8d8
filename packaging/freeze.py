"""Builds the double-click app for this platform into dist/. Run it with `python3 packaging/launch.py build`."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from environment import ROOT

from regviz.assets import RESOURCES
from regviz.errors import InputError
from regviz.ui.system import require_libraries
from regviz.version import __version__

_HERE, _WORK, _DIST = ROOT / "packaging", ROOT / "build", ROOT / "dist"
_APP = _DIST / "regviz"
_NOTICES = _WORK / "regviz" / "THIRD-PARTY-NOTICES.txt"
_MOST_MEGABYTES = 350


def main() -> None:
    packages = {"linux": ("linux", _archive), "win32": ("windows", _installer), "darwin": ("macos", _image)}
    system, package = packages[sys.platform]
    if system == "linux" and not shutil.which("objdump"):
        sys.exit("The build needs objdump.\n  Debian or Ubuntu: sudo apt-get install binutils")
    require_libraries(x11=True)  # some of them go into the build
    options = ["--noconfirm", "--clean", "--log-level", "WARN", "--workpath", _WORK, "--distpath", _DIST]
    _run(sys.executable, "-m", "PyInstaller", *options, _HERE / "regviz.spec")
    unpacked = sum(path.lstat().st_size for path in _APP.rglob("*")) / 1e6
    if system == "linux" and unpacked > _MOST_MEGABYTES:
        sys.exit(f"The app takes {unpacked:.0f} MB, and should take at most {_MOST_MEGABYTES}.")
    made = package(f"regviz-{__version__}-{system}-{platform.machine().lower()}")
    print(f"Built {made}: {made.stat().st_size / 1e6:.0f} MB, or {unpacked:.0f} MB unpacked.")


def _archive(stem: str) -> Path:
    desktop = _APP / "share"
    desktop.mkdir()
    for file in (_HERE / "linux" / "regviz.desktop", _HERE / "linux" / "regviz.xml", RESOURCES / "regviz.svg"):
        shutil.copy(file, desktop)
    shutil.copy(_NOTICES, _APP)
    Path(shutil.copy(_HERE / "linux" / "install.sh", _APP)).chmod(0o755)
    return Path(shutil.make_archive(str(_DIST / stem), "gztar", _DIST, _APP.name, owner="root", group="root"))


def _installer(stem: str) -> Path:
    homes = (os.environ["PROGRAMFILES(X86)"], os.environ["PROGRAMFILES"], Path(os.environ["LOCALAPPDATA"], "Programs"))
    places = [os.environ["PATH"], *(str(folder) for home in homes for folder in Path(home).glob("Inno Setup *"))]
    compiler = shutil.which("iscc", path=os.pathsep.join(places))
    shutil.copy(_NOTICES, _APP)
    if not compiler:
        sys.exit(f"The app is in {_APP}. Its installer needs Inno Setup:\n  winget install JRSoftware.InnoSetup")
    _run(compiler, "/Q", f"/DVersion={__version__}", f"/O{_DIST}", f"/F{stem}-setup", _HERE / "windows" / "regviz.iss")
    return _DIST / f"{stem}-setup.exe"


def _image(stem: str) -> Path:
    contents, image = _WORK / "image", _DIST / f"{stem}.dmg"
    shutil.rmtree(contents, ignore_errors=True)
    _run("ditto", _DIST / "regviz.app", contents / "regviz.app")  # keeps the links and the signature
    (contents / "Applications").symlink_to("/Applications")
    shutil.copy(_NOTICES, contents)
    _run("hdiutil", "create", "-ov", "-volname", "regviz", "-format", "ULFO", "-srcfolder", contents, image)
    return image


def _run(*command: str | Path) -> None:
    if code := subprocess.call(command):
        sys.exit(code)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(f"regviz: {error}")
