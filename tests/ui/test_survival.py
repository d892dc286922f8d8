import sys
import threading

import pytest
from PySide6.QtWidgets import QProgressBar, QWidget

from regviz.data.generators import Generator
from regviz.queries.fits import Traced
from regviz.scene import scenes
from regviz.ui import faults
from regviz.ui.widgets.form import ControlGrid
from tests.random_user import RandomUser, allocated_megabytes


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_user(launch, home, seed):
    user = RandomUser(launch(scenes.welcome()), seed, home)
    for _ in range(250):
        user.act()
    assert user.checked > 100


@pytest.mark.qt_no_exception_capture
def test_a_fault_is_logged_and_mentioned_and_the_app_goes_on(launch, monkeypatch):
    app = launch(scenes.welcome())
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    faults.catch_faults(app.store.told.emit)
    with monkeypatch.context() as patch:
        patch.setattr(Traced, "run", lambda *_: 1 / 0)
        app.click(5, 9)
    assert "ZeroDivisionError" in faults.log_path().read_text()
    assert "your work is safe" in app.text("notice") and app.marks("fit") == []
    app.click(6, 9)
    assert app.document.data.n == 22 and app.marks("fit")


@pytest.mark.skipif(sys.platform != "linux", reason="reads glibc's tallies")
def test_arranging_controls_again_keeps_no_memory(qtbot):
    qtbot.addWidget(grid := ControlGrid())
    cells = [QWidget(grid) for _ in range(40)]
    grid.arrange(cells)
    before = allocated_megabytes()
    for turn in range(1000):  # a layout item left behind for each cell would come to 3.5 MB
        grid.arrange(cells, 2 - turn % 2)
    assert allocated_megabytes() - before <= 1


def test_closing_stops_heavy_work(launch, qtbot):
    app = launch(scenes.with_generator(scenes.welcome(), Generator(n=200_000)))
    app.window.workspace.switch_to("simulate")
    qtbot.waitUntil(lambda: any(bar.isVisible() for bar in app.window.status.findChildren(QProgressBar)))
    app.window.close()
    assert not [thread for thread in threading.enumerate() if thread.name == "regviz-lane"]
