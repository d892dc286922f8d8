"""One window in a process of its own, timed from a real mouse event to the last paint. Prints JSON."""

import json
import resource
import statistics
import sys
import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QTimer
from PySide6.QtWidgets import QApplication

import regviz
from regviz.data.sample import Sample
from regviz.models.catalog import CATALOG
from regviz.scene import scenes
from regviz.ui.app import favour_frames
from tests.benchmarks.measure import sample
from tests.driver import Driver
from tests.scratch import scratch_application


class Stopwatch(QObject):
    """Runs the real event loop until the window is at rest, and notes the longest gap in it."""

    def __init__(self, app):
        super().__init__()
        self.app, self.paints, self.longest_stall = app, 0, 0.0
        app.canvas.viewport().installEventFilter(self)

    def eventFilter(self, _, event):
        self.paints += event.type() == QEvent.Type.Paint
        return False

    def time(self, action, refits=True):
        score, paints = self.app.window.stage.scores.held, self.paints
        start = last = time.perf_counter()
        action()
        quiet = 0
        while quiet < 2:
            QApplication.processEvents()
            now = time.perf_counter()
            self.longest_stall, last = max(self.longest_stall, now - last), now
            if self.app.window.engine.idle:
                quiet += 1
            else:
                quiet = 0
                time.sleep(0.0002)
        assert not refits or (self.paints > paints and score.isEnabled()), "the frame showed no new curve and score"
        return 1e3 * (last - start)


def measure(n, name, panels=(), inputs=1):
    scene = scenes.of_points(Sample.of(*sample(n, inputs=inputs)), CATALOG[name].model, regviz.KFold(10))
    app = Driver(replace(scene, view=replace(scene.view, panels=panels or scene.view.panels)), (1280, 720))
    watch, repeats = Stopwatch(app), 21 if n <= 100_000 else 7
    start = app.canvas.viewport().mapTo(app.window, app.canvas.rect().center())  # on a point, or else it adds one
    app.press(start)
    app.settle()
    drags = [watch.time(partial(app.move, start + QPoint(0, 4 + 2 * step))) for step in range(repeats)]
    app.release(start := start + QPoint(0, 2 + 2 * repeats))
    result = {"drag": statistics.median(drags[1:])}
    if name == "polynomial" and inputs == 1:
        steps, slider = [], app.find("param-degree")

        def notch(degree):
            return slider.mapTo(app.window, QPoint(round(8 + degree * (slider.width() - 16) / slider.maximum()), 10))

        for _ in range(repeats // 3):
            app.slide("param-degree", 2 / 30)
            app.drag_pixels([start, start + QPoint(5, 0)])  # new points, so that no degree is answered from memory
            start += QPoint(5, 0)
            app.press(notch(2))
            steps += [watch.time(partial(app.move, notch(degree))) for degree in (3, 4, 5)]
            app.release(notch(5))
        result["slider"] = statistics.median(steps[1:])
    result["stall"] = 1e3 * watch.longest_stall
    _wait(2.5 if n <= 100_000 else 6)  # autosave
    used = time.process_time()
    _wait(1)
    result["idle"] = 1e3 * (time.process_time() - used)
    result["memory"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    app.close()
    return result


def linked(n, inputs=1, kind="cook"):
    """Pointing and a rubber band in the diagnostics, and a rubber band in the maximised matrix."""
    scene = scenes.of_points(Sample.of(*sample(n, inputs=inputs)), CATALOG["ols"].model, regviz.KFold(10))
    view = replace(scene.view, panels=("correlations", "diagnostics")).with_option("diagnostics.kind", kind)
    app = Driver(replace(scene, view=view), (1280, 720))
    watch, plot = Stopwatch(app), app.find("diagnostics").plot
    dots = plot.chart.keyed()["points"]
    rows = dots.y.argsort()[-200:]
    rows = rows[dots.x[rows].argsort()][::10]
    hovers = [watch.time(partial(app.move, app.pixel((dots.x[row], dots.y[row]), plot)), False) for row in rows]

    def band(plot, rect):
        start = plot.viewport().mapTo(app.window, rect.topLeft().toPoint() + QPoint(8, 8))
        ends = [start + QPoint(int(rect.width() * step / 24), int(rect.height() * 0.85)) for step in range(2, 22)]
        app.press(start)
        moves = [watch.time(partial(app.move, end), False) for end in ends]
        app.release(ends[-1])
        assert len(app.store.pointer.selection)
        return statistics.median(moves)

    result = {"hover": statistics.median(hovers[1:]), "band": band(plot, plot.frame.rect)}
    panel = app.find("correlations")
    result["maximise"] = watch.time(lambda: app.store.look(maximised="correlations"), False)
    result["matrix band"] = band(panel.plot, panel.rects()[inputs > 1])
    app.close()
    return result


def _wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()


if __name__ == "__main__":
    scratch_application()
    favour_frames()
    print(json.dumps((linked if "linked" in sys.argv[2:] else measure)(**json.loads(sys.argv[1]))))
