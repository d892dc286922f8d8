"""One full-screen window in a process of its own, watched as it moves. Prints JSON."""

import json
import sys
import time
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtTest import QTest

from regviz.data.sample import Sample
from regviz.models.catalog import CATALOG
from regviz.scene import scenes
from regviz.ui.app import favour_frames
from regviz.ui.state.motion import FRAME
from regviz.ui.widgets.plot import Plot
from tests.benchmarks.measure import sample
from tests.driver import Driver
from tests.scratch import scratch_application

WATCHED = 0.5  # seconds. Longer animations are cut short by the next key, which must not wait for them
PAUSE = 0.1  # between frames: the picture has arrived, and what follows is something else


class Camera(QObject):
    """Notes when each repaint of the window is finished, and when the window is free to take a key."""

    paints = 0  # of any plot: a number that changes beside a still picture is not a frame

    def __init__(self, window):
        super().__init__()
        self.window, self.frames, self.pulses = window, [], []
        pulse = QTimer(self, interval=4, timerType=Qt.TimerType.PreciseTimer)
        pulse.timeout.connect(lambda: self.pulses.append((time.perf_counter(), time.thread_time())))
        pulse.start()
        window.installEventFilter(self)

    def eventFilter(self, _, event):
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        before = Camera.paints
        self.window.event(event)
        if Camera.paints > before or not self.frames:
            self.frames.append((time.perf_counter(), time.process_time(), not self.window.motion.at_rest))
        return True

    def watch(self, name, action):
        self.frames, start, loop = [], time.perf_counter(), QEventLoop()
        self.pulses = [(start, time.thread_time())]
        action()
        QTimer.singleShot(int(1000 * WATCHED), loop.quit)
        loop.exec()
        times, work, moving = np.transpose(self.frames)
        between = (moving[:-1] > 0) & (np.diff(times) < PAUSE)
        gaps, moves = np.diff(times)[between], between.sum() > 3
        stall, busiest = 1e3 * np.diff(self.pulses, axis=0).max(axis=0)
        return {
            "name": name,
            "wait": 1e3 * (times[0] - start),
            "rate": len(gaps) / np.maximum(gaps, FRAME / 1000).sum() if moves else None,  # an early frame earns nothing
            "stall": stall,
            # Processor time, which other programs on the machine hardly change. A frame's includes the workers'.
            "frame cpu": 1e3 * np.median(np.diff(work)[between]) if moves else None,
            "stall cpu": busiest,
        }


def count_paints(plot, event, paint=Plot.paintEvent):
    Camera.paints += 1
    paint(plot, event)


def lecture(app, camera, slug):
    room = app.window.school.classroom
    room.open_built_in(slug)
    app.settle()
    while not (room.player.at_summary and room.next_title is None):
        name = f"{room.lesson.title} {room.index + 1}"
        yield camera.watch(name, partial(QTest.keyClick, app.window.windowHandle(), Qt.Key.Key_PageDown))


def sandbox(app, camera):
    """Every model in turn, a fold of each, and its first slider played."""
    picker, handle = app.find("model-picker"), app.window.windowHandle()
    for name, entry in CATALOG.items():
        yield camera.watch(name, partial(picker.setCurrentIndex, picker.findData(name)))
        for key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
            yield camera.watch(f"{name} fold", partial(QTest.keyClick, handle, key))
        rows = (app.window.findChild(QObject, f"param-{param}") for param in entry.model.params())
        if row := next((s.parent() for s in rows if s and s.isVisible() and s.inherits("QSlider")), None):
            yield camera.watch(f"{name} slider", row.toggle_playing)
            app.window.clock.pause()


if __name__ == "__main__":
    scratch_application()
    Plot.paintEvent = count_paints
    favour_frames()
    app = Driver(scenes.of_points(Sample.of(*sample(30)), CATALOG["polynomial"].model, None), (1920, 1080))
    app.watches_motion = True
    app.keys("F5")
    app.window.setGeometry(0, 0, 1920, 1080)  # with no window manager, nothing else would
    app.settle()
    camera = Camera(app.window)
    moves = list(sandbox(app, camera) if sys.argv[1] == "sandbox" else lecture(app, camera, sys.argv[1]))
    app.close()
    print(json.dumps(moves))
