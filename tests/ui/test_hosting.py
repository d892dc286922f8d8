"""`regviz.show` inside someone else's program."""

import gc
import os
import subprocess
import sys
import threading
import time
import weakref
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

import regviz
from regviz.ui.state import tasks
from regviz.work import Job

ROOT = Path(__file__).resolve().parents[2]
HOST = """
import os, sys, types, regviz
{before}
try:
    regviz.show([1, 2, 3], [1, 2, 4], block=False).close()
    print("shown", os.environ.get("PYQTGRAPH_QT_LIB"))
except regviz.InputError as error:
    print(error)
"""


@pytest.mark.parametrize(
    ("before", "said"),
    [
        ("sys.modules['PyQt6'] = types.ModuleType('PyQt6')", "shown None"),
        ("os.environ['PYQTGRAPH_QT_LIB'] = 'PyQt6'", "shown PyQt6"),
        ("sys.modules['PyQt6.QtCore'] = types.ModuleType('QtCore')", "has loaded PyQt6"),
        ("import pyqtgraph; pyqtgraph.Qt.QT_LIB = 'PyQt5'", "has loaded PyQt5"),
    ],
)
def test_another_binding_is_passed_over_or_named(tmp_path, before, said):
    variables = os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    command = [sys.executable, "-c", HOST.format(before=before)]
    assert said in subprocess.check_output(command, cwd=ROOT, env=variables, text=True)


def comes_true(condition):
    """With no event loop."""
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False


@pytest.fixture
def show(qapp, home):
    x, windows = np.linspace(0, 1, 400_000), []  # too many points for the first frame to wait for their fit

    def opened():
        windows.append(regviz.show(x, x**2, regviz.Polynomial(9), block=False))
        return windows[-1]

    yield opened
    gc.enable()
    for window in windows:
        window.close()


def test_the_collector_comes_back_though_no_event_loop_runs(show):
    show()
    assert comes_true(gc.isenabled)


def test_a_collector_that_the_host_turned_off_stays_off(show):
    gc.disable()
    window = show()
    assert comes_true(lambda: QApplication.processEvents() or window.engine.idle)
    window.close()
    assert not gc.isenabled()


def test_the_collector_is_off_until_the_last_worker_is_done_and_never_runs_on_one():
    gates, threads = [threading.Event(), threading.Event()], set()

    def litter(gate):
        gate.wait()
        return [[] for _ in range(50_000)]

    gc.callbacks.append(note := lambda *_: threads.add(threading.current_thread()))
    try:
        futures = [tasks.start(lambda gate=gate: litter(gate), Job()) for gate in gates]
        for gate, future in zip(gates, futures, strict=True):
            assert not gc.isenabled()
            gate.set()
            future.result()
        assert comes_true(gc.isenabled)
    finally:
        gc.callbacks.remove(note)
    assert threads == {threading.main_thread()}


def test_a_closed_window_keeps_no_cache_and_can_be_shown_again(show):
    window = show()
    assert comes_true(lambda: QApplication.processEvents() or window.engine.idle)
    cache, score = weakref.ref(window.engine.answers), window.stage.scores.train.text()
    window.close()
    assert cache() is None
    window.show()
    assert comes_true(lambda: QApplication.processEvents() or window.engine.idle)
    assert window.stage.scores.train.text() == score
