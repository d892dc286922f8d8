"""Screens and window managers. Qt's platform is chosen once, so each test has a process of its own."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
START = """
import subprocess
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
import regviz

def until(condition):
    for _ in range(1500):
        QTest.qWait(20)
        if condition():
            return
    raise SystemExit(f"line {condition.__code__.co_firstlineno} never came true")

def f5():
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_F5)

window = regviz.show([1, 2, 3], [1, 2, 4], block=False)
until(window.isActiveWindow)
"""
TWO_SCREENS = """
projector = next(screen for screen in QGuiApplication.screens() if screen.name() == "projector")
f5()
small = window.theme.text_scale
window.windowHandle().setScreen(projector)
until(lambda: window.screen().name() == "projector")
assert window.projector.active and window.theme.text_scale > small
"""
MANAGED = """
screen = window.screen().geometry()
until(lambda: window.geometry().top() > 0 and screen.contains(window.frameGeometry()))  # with a title bar
assert window.isMaximized() == (screen.height() < 900)
desk = window.geometry()

def manager_toggles_full_screen():
    subprocess.run(["xdotool", "key", "F11"], check=True)

for leave in (f5, manager_toggles_full_screen, f5):
    f5()
    until(lambda: window.geometry() == screen)
    assert window.projector.active
    leave()
    until(lambda: window.geometry() == desk and not window.projector.active)
    assert window.menuBar().isVisible() and window.statusBar().isVisible()
"""
OPENBOX = """<openbox_config xmlns="http://openbox.org/3.4/rc">
<keyboard><keybind key="F11"><action name="ToggleFullscreen"/></keybind></keyboard></openbox_config>"""


def play(steps, folder, **variables):
    variables = os.environ | {"XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder)} | variables
    subprocess.run([sys.executable, "-c", START + steps + "window.close()"], cwd=ROOT, env=variables, check=True)


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process.stdout.readline().strip()  # each says a line once it is ready
        finally:
            process.terminate()


@pytest.mark.skipif(sys.platform == "win32", reason="the platform's options cannot hold a drive's colon")
def test_presenting_takes_its_size_of_type_from_the_screen_that_it_moves_to(tmp_path):
    screens = [
        {"name": "laptop", "x": 0, "width": 1280, "height": 720},
        {"name": "projector", "x": 1280, "width": 1920, "height": 1080},
    ]
    (config := tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    play(TWO_SCREENS, tmp_path, QT_QPA_PLATFORM=f"offscreen:configfile={config}")


@pytest.mark.skipif(not all(map(shutil.which, ("Xvfb", "openbox", "xdotool"))), reason="needs Xvfb, openbox, xdotool")
@pytest.mark.parametrize("size", ["1024x600", "1280x720", "1920x1080"])
def test_the_window_fits_with_its_title_bar_and_follows_the_manager_out_of_full_screen(tmp_path, size):
    (config := tmp_path / "openbox.xml").write_text(OPENBOX)
    with running("Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24") as number:
        desktop = {"DISPLAY": f":{number}", "QT_QPA_PLATFORM": "xcb", "XDG_CACHE_HOME": str(tmp_path)}
        with running("openbox", "--config-file", config, "--startup", "echo ready", env=os.environ | desktop):
            play(MANAGED, tmp_path, **desktop)
