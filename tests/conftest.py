import json
import os
import threading
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of outside reference data: NIST, ISLR and published tables."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the outside reference data is not beside this checkout")
    return folder


@pytest.fixture
def cli(capsys):
    """Runs a command, and gives its output, its JSON or its error."""
    from regviz.cli import main

    def run(*arguments, code=0):
        assert main([str(argument) for argument in arguments]) == code
        out, err = capsys.readouterr()
        return err if code else json.loads(out) if "--json" in arguments else out

    return run


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Preferences, recovery files and logs go to a folder of the test's own."""
    from PySide6.QtCore import QSettings, QStandardPaths

    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "config"))
    monkeypatch.setattr(QStandardPaths, "writableLocation", staticmethod(lambda _: str(tmp_path / "data")))
    return tmp_path


@pytest.fixture(scope="session")
def qapp():
    from regviz.ui.app import application

    return application()


@pytest.fixture
def launch(qtbot, home):
    """Opens real windows, each with a Driver, and checks that closing them leaves no thread behind."""
    from tests.driver import Driver

    drivers = []

    def open_window(scene=None, size=(1280, 720)):
        drivers.append(Driver(scene, size))
        return drivers[-1]

    yield open_window
    for driver in drivers:
        driver.close()
    assert not [thread for thread in threading.enumerate() if thread.name == "regviz-lane"]
