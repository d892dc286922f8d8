"""Dragging one of 200 points, for every model, loss and preset: to the painted curve, and to the painted score."""

from statistics import median
from time import perf_counter, sleep

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

import regviz
from regviz.data.sample import Sample
from regviz.models.catalog import CATALOG
from regviz.scene import scenes
from regviz.ui.app import favour_frames
from tests.benchmarks.frames import Stopwatch
from tests.benchmarks.measure import print_table, sample
from tests.driver import Driver
from tests.models.typed.problems import PRESETS
from tests.scratch import scratch_application

POINTS = 200


def dragged(model, x, y):
    app = Driver(scenes.of_points(Sample.of(x, y), model, regviz.KFold(10)))
    watch, curves, scores, start = Stopwatch(app), [], [], app.pixel((x.flat[0], y[0]))
    app.press(start)
    app.settle()
    for step in range(21):
        paints, began = watch.paints, perf_counter()
        app.move(start + QPoint(0, 4 + 2 * step))
        QApplication.processEvents()
        while app.window.engine.behind or watch.paints == paints:
            sleep(0.0002)
            QApplication.processEvents()
        curves.append(1e3 * (perf_counter() - began))
        scores.append(curves[-1] + watch.time(lambda: None, refits=False))
        assert app.window.stage.scores.held.isEnabled() and app.canvas.hosts["fit"].results.fresh()
    app.release(start)
    app.close()
    return median(curves[1:]), median(scores[1:])


def rows():
    for entry in CATALOG.values():
        yield entry.title, *dragged(entry.model, *sample(POINTS))
    for model in (
        regviz.GaussianProcess("matern32"),
        *(kind(loss=loss) for kind in (regviz.Polynomial, regviz.Spline) for loss in ("absolute", "huber")),
        regviz.Polynomial(loss="quantile", quantile=0.9),
    ):
        yield model.describe(), *dragged(model, *sample(POINTS))
    for name, problem in PRESETS.items():
        yield f"Formula: `{name}`", *dragged(regviz.Nonlinear(name), *problem.sample(POINTS, 0.04, 0))


def main(_):
    scratch_application()
    favour_frames()
    print_table(f"Dragging one of {POINTS} points", ("Model", "Curve, ms", "Score, ms"), rows())
