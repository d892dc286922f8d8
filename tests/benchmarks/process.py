"""The Gaussian process against scikit-learn's, and a drag in the window."""

import statistics
import time
import warnings
from dataclasses import replace
from functools import partial

from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel
from sklearn.model_selection import KFold, cross_val_score

import regviz
from tests.benchmarks.measure import median_ms, print_table, sample

MOST_FOR_PEER = 3000
SHAPES = {"rbf": RBF, "matern32": partial(Matern, nu=1.5)}
# The kernel, whether it is tuned, the inputs and the sizes.
CASES = (
    ("rbf", True, 1, (30, 200, 1000, 100_000)),
    ("rbf", False, 1, (200, 1000)),
    ("matern32", True, 1, (200, 1000)),
    ("matern32", False, 1, (200, 1000)),
    ("rbf", True, 3, (200, 1000)),
    ("rbf", True, 20, (200, 1000)),
)


def ours(model, x, y):
    model.fit(x, y)
    regviz.cross_validate(model, x, y, regviz.KFold(10))


def theirs(peer, x, y):
    peer.fit(x, y - y.mean())
    cross_val_score(peer, x, y - y.mean(), cv=KFold(10, shuffle=True), scoring="neg_mean_squared_error")


def rows():
    for kernel, tuned, inputs, sizes in CASES:
        model = regviz.GaussianProcess(kernel) if tuned else regviz.GaussianProcess(kernel, 2, 2, 0.6)
        covariance = ConstantKernel(4) * SHAPES[kernel](2.0) + WhiteKernel(0.36)
        peer = GaussianProcessRegressor(covariance, optimizer="fmin_l_bfgs_b" if tuned else None)
        for n in sizes:
            make = partial(sample, n, inputs=inputs)
            mine, work = median_ms(partial(ours, model), make), f"{kernel}, {'tuned' if tuned else 'fixed'}"
            if n > MOST_FOR_PEER:
                yield work, inputs, n, mine, "out of memory", ""
                continue
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                other = median_ms(partial(theirs, peer), make)
            yield work, inputs, n, mine, other, f"{other / mine:.1f}×"


def dragged(kernel):
    """From a mouse move to the painted curve, and to the painted score."""
    from PySide6.QtCore import QPoint
    from PySide6.QtWidgets import QApplication

    from regviz.data.sample import Sample
    from regviz.scene import scenes
    from tests.benchmarks.frames import Stopwatch
    from tests.driver import Driver

    scene = scenes.of_points(Sample.of(*sample(200)), regviz.GaussianProcess(kernel), regviz.KFold(10))
    app = Driver(replace(scene, view=replace(scene.view, panels=("basis", "fold-errors"))))
    watch, engine, curves, scores = Stopwatch(app), app.window.engine, [], []
    app.press(start := app.canvas.viewport().mapTo(app.window, app.canvas.rect().center()))
    app.settle()
    for step in range(21):
        paints, began = watch.paints, time.perf_counter()
        app.move(start + QPoint(0, 4 + 2 * step))
        while engine.behind or watch.paints == paints or not app.canvas.hosts["fit"].results.fresh():
            QApplication.processEvents()
        curves.append(1e3 * (time.perf_counter() - began))
        watch.time(lambda: None, refits=False)
        assert app.window.stage.scores.held.isEnabled()
        scores.append(1e3 * (time.perf_counter() - began))
    app.release(start)
    app.close()
    return kernel, statistics.median(curves), statistics.median(scores)


def main(_):
    headings = ("Kernel", "Inputs", "Points", "regviz, ms", "scikit-learn, ms", "Faster by")
    print_table("A Gaussian process: fit and 10-fold score", headings, rows())


def window(_):
    from regviz.ui.app import application, favour_frames

    application()
    favour_frames()
    rows = map(dragged, ("rbf", "matern32"))
    print_table("Dragging one of 200 points under a tuned Gaussian process", ("Kernel", "Curve, ms", "Score, ms"), rows)
