import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import Distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from regviz import lessons
from regviz.errors import InputError
from regviz.scene import files
from regviz.ui import system

ROOT = Path(__file__).resolve().parents[1]
PACKAGING = ROOT / "packaging"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Linux only")

APP = """
import importlib.util, os, sys, dependency
print(dependency.VERSION, os.path.basename(os.getcwd()), sys.argv[1:], bool(importlib.util.find_spec("tool")))
sys.exit(7)
"""


@pytest.fixture
def checkout(tmp_path):
    """The real launcher around a small app, whose one dependency has two versions in a local folder."""
    root = tmp_path / "a chéckout"
    shutil.copytree(PACKAGING, root / "packaging")
    (root / "regviz").mkdir()
    (root / "regviz" / "__init__.py").touch()
    (root / "regviz" / "__main__.py").write_text(APP)
    (root / "pyproject.toml").write_text(
        '[project]\ndependencies = ["dependency"]\noptional-dependencies = {test = ["tool"]}'
    )
    for name, version in (("dependency", 1), ("dependency", 2), ("tool", 1)):
        with zipfile.ZipFile(tmp_path / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{name}.py", f"VERSION = {version}")
            info = f"{name}-{version}.dist-info"
            wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{info}/RECORD", "")
    return root


def start(checkout, *arguments):
    folder = checkout.parent / "elsewhere"
    folder.mkdir(exist_ok=True)
    (folder / "dependency.py").write_text("raise SystemExit('the wrong module was imported')")
    variables = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": checkout.parent.as_uri(), "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.Popen(
        [sys.executable, checkout / "packaging" / "launch.py", *arguments],
        cwd=folder,
        env=os.environ | variables | {"PYTHONPATH": str(folder)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def outcome(process):
    out, errors = process.communicate(timeout=300)
    return process.returncode, out.strip(), errors


def test_launcher_installs_once_and_again_after_new_pins_or_a_failure(checkout):
    pins = checkout / "packaging" / "pins.txt"
    pins.write_text("dependency==1\ntool==1\n")
    both = [outcome(process) for process in [start(checkout, "a b", "--x") for _ in range(2)]]
    assert [result[:2] for result in both] == [(7, "1 elsewhere ['a b', '--x'] False")] * 2
    assert sorted("Installing" in errors for _, _, errors in both) == [False, True]
    assert list(checkout.glob(".venvs/**/dependency.*.pyc"))
    assert list(checkout.glob("regviz/__pycache__/*.pyc"))

    checkout = checkout.rename(checkout.with_name("moved"))
    pins = checkout / "packaging" / "pins.txt"
    assert outcome(start(checkout)) == (7, "1 elsewhere [] False", "")

    pins.write_text("dependency==3\n")
    code, out, errors = outcome(start(checkout))
    assert (code, out) == (1, "")
    assert "could not be installed" in errors
    assert "Traceback" not in errors
    assert "2.39 on ARM" in errors or "newer than the pinned" in errors

    pins.write_text("dependency==1\ntool==1\n")  # as first installed, but the failure left the environment empty
    assert outcome(start(checkout))[:2] == (7, "1 elsewhere [] False")


def test_an_old_python_is_named(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 10, 12))
    with pytest.raises(SystemExit, match=r"needs Python 3\.11 or later(?s:.*)apt-get install"):
        runpy.run_path(str(PACKAGING / "launch.py"))


def test_a_missing_venv_module_is_named(checkout, monkeypatch):
    environment = runpy.run_path(str(checkout / "packaging" / "environment.py"))
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(environment["SetupError"], match=rf"apt-get install python3\.{sys.version_info.minor}-venv"):
        environment["prepared"]("app")


def test_every_requirement_has_a_plain_pin_that_meets_it():
    lines = (PACKAGING / "pins.txt").read_text().splitlines()
    assert all(re.fullmatch(r"[a-z0-9-]+==[\w.]+", line) for line in lines)
    pins = dict(line.split("==") for line in lines)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for requirement in map(Requirement, group):
            assert pins[canonicalize_name(requirement.name)] in requirement.specifier, requirement


@pytest.mark.parametrize("name", ["pyqtgraph", "xlsxwriter"])
def test_a_package_whose_private_parts_are_used_is_held_to_the_tested_minor_version(name):
    pin = Version(dict(line.split("==") for line in (PACKAGING / "pins.txt").read_text().splitlines())[name])
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (requirement,) = (found for found in map(Requirement, project["dependencies"]) if found.name == name)
    assert f"{pin.major}.{pin.minor + 1}" not in requirement.specifier


def licences_of(folder, name, *file_names):
    (folder / "METADATA").write_text(f"Name: {name}\nVersion: 6.12.1\n")
    (folder / "RECORD").write_text("".join(f"{folder.name}/{file},,\n" for file in ("METADATA", *file_names)))
    for file in file_names:
        (folder / file).write_text("The terms in the wheel.")
    return "\n".join(runpy.run_path(str(PACKAGING / "notices.py"))["_licences"](Distribution.at(folder)))


@pytest.mark.parametrize("files", [(), ("LicenseRef-Qt-Commercial.txt",)], ids=["linux", "windows"])
def test_the_notices_give_qt_under_the_lgpl_whatever_its_wheel_holds(tmp_path, files):
    notice = licences_of(tmp_path, "PySide6_Essentials", *files)
    assert "Lesser General Public License" in notice and "in the wheel" not in notice


def test_other_packages_give_their_own_licence_or_stop_the_build(tmp_path):
    assert "in the wheel" in licences_of(tmp_path, "other", "LICENSE")
    with pytest.raises(SystemExit, match="other has no licence"):
        licences_of(tmp_path, "other")


def test_the_workflows_use_no_retired_runner_and_no_action_that_needs_node_20():
    first_on_node_24 = {"actions/checkout": 5, "actions/setup-python": 6, "actions/upload-artifact": 6}
    workflows = "".join(path.read_text() for path in (ROOT / ".github" / "workflows").iterdir())
    assert "ubuntu-22.04" not in workflows
    for action, major in re.findall(r"uses: (\S+)@v(\d+)", workflows):
        assert int(major) >= first_on_node_24[action], action


@on_linux
def test_missing_libraries_are_named_with_their_packages(monkeypatch):
    monkeypatch.setitem(system._FOR_X11, "libabsent.so.0", ("libabsent0", "absent"))
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    system.require_desktop()
    monkeypatch.delenv("QT_QPA_PLATFORM")
    with pytest.raises(InputError, match=r"libabsent\.so\.0\.\n.*apt-get install .*libabsent0\n.*dnf install .*absent"):
        system.require_desktop()


@pytest.mark.parametrize("suffix", [files.SUFFIX, lessons.SUFFIX])
def test_each_platform_opens_our_files(suffix):
    assert f'pattern="*{suffix}"' in (PACKAGING / "linux" / "regviz.xml").read_text()
    assert f'Classes\\{suffix}"' in (PACKAGING / "windows" / "regviz.iss").read_text()
    assert f', "{suffix[1:]}")' in (PACKAGING / "regviz.spec").read_text()


@pytest.mark.parametrize(("kind", "largest"), [("ico", 256), ("icns", 1024)])
def test_qt_reads_the_icons(qapp, tmp_path, kind, largest):
    from PySide6.QtGui import QImageReader

    path = tmp_path / f"icon.{kind}"
    path.write_bytes(runpy.run_path(str(PACKAGING / "icons.py"))[kind]())
    reader = QImageReader(str(path))
    images = [reader.read() for index in range(reader.imageCount()) if reader.jumpToImage(index)]
    assert max(image.width() for image in images) == largest
    assert {image.pixelColor(image.width() * 5 // 8, image.height() // 6).name() for image in images} == {"#3b5bdb"}


@on_linux
def test_the_linux_archive_installs_and_leaves_nothing_of_itself(tmp_path):
    unpacked, home = tmp_path / "regviz", tmp_path / 'my "$home" 100%'
    shutil.copytree(PACKAGING / "linux", unpacked / "share")
    shutil.copy(ROOT / "resources" / "regviz.svg", unpacked / "share")
    shutil.copy(PACKAGING / "linux" / "install.sh", unpacked)
    shutil.copy(shutil.which("true"), unpacked / "regviz")
    (unpacked / "_internal").mkdir()
    data = home / ".local" / "share"
    (recovered := data / "regviz" / "work.regviz").parent.mkdir(parents=True)
    recovered.touch()

    def run(script, *arguments):
        subprocess.run(["sh", script, *arguments], env={"HOME": str(home), "PATH": os.defpath}, check=True)

    run(unpacked / "install.sh")
    run(unpacked / "install.sh")
    run(data / "regviz-app" / "install.sh")
    assert (home / ".local" / "bin" / "regviz").samefile(data / "regviz-app" / "regviz")
    entry = data / "applications" / "regviz.desktop"
    assert rf'Exec="{tmp_path}/my \\"\\$home\\" 100%%/.local/share/regviz-app/regviz" %f' in entry.read_text()
    if shutil.which("desktop-file-validate") and shutil.which("update-mime-database"):
        subprocess.run(["desktop-file-validate", entry], check=True)
        assert "application/x-regviz-scene:*.regviz" in (data / "mime" / "globs2").read_text()

    run(data / "regviz-app" / "install.sh", "--remove")
    assert set(home.rglob("*regviz*")) == {recovered, recovered.parent}
