"""The smoothing spline, the additive model and the network against their peers, and a drag in the window."""

import warnings
from functools import partial
from statistics import median
from time import perf_counter, process_time, sleep

import numpy as np
from scipy.interpolate import make_smoothing_spline
from sklearn.linear_model import RidgeCV
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler

import regviz
from regviz.data.sample import Sample
from regviz.models.catalog import CATALOG
from regviz.scene import scenes
from tests.benchmarks.measure import median_ms, print_table, sample

FOLDS = 10
ONE_INPUT = ((200, 1), (1000, 1), (100_000, 1))
SIZES = (*ONE_INPUT, (200, 3), (1000, 3), (200, 20), (1000, 20))


def scipy_spline(x, y):
    """Beyond a few thousand points its GCV fails or takes minutes, so there it is given λ."""
    places, first = np.unique(x[:, 0], return_index=True)
    spline = make_smoothing_spline(places, y[first], lam=None if len(y) <= 1000 else 10.0)
    return lambda at: spline(at[:, 0])


def pipeline(*steps):
    return lambda x, y: make_pipeline(*steps).fit(x, y).predict


def perceptron(solver):
    return pipeline(StandardScaler(), MLPRegressor(hidden_layer_sizes=(16,), activation="tanh", solver=solver))


CASES = (
    (regviz.SmoothingSpline(), ONE_INPUT, {"make_smoothing_spline": scipy_spline}),
    (regviz.Additive(), SIZES, {"SplineTransformer, RidgeCV": pipeline(SplineTransformer(8), RidgeCV())}),
    (regviz.Network(), SIZES, {f"MLPRegressor, {solver}": perceptron(solver) for solver in ("lbfgs", "adam")}),
)


def whole(model, x, y):
    model.fit(x, y)
    regviz.cross_validate(model, x, y, regviz.KFold(FOLDS))


def one_fit(peer, x, y):
    """Each of the folds and the whole fit costs at least this."""
    held = len(y) // FOLDS
    np.mean((y[:held] - peer(x[held:], y[held:])(x[:held])) ** 2)


def rows():
    for model, sizes, peers in CASES:
        for n, inputs in sizes:
            time = partial(median_ms, make=partial(sample, n, inputs=inputs), budget=0.4, clock=process_time)
            theirs, name = min(((FOLDS + 1) * time(partial(one_fit, peer)), name) for name, peer in peers.items())
            mine, goal = time(partial(whole, model)), "1×" if inputs > 1 else "4×" if n == 200 else "2×"
            yield type(model).__name__, n, inputs, mine, f"`{name}`", theirs, f"{theirs / mine:.1f}×", goal


def main(_):
    warnings.simplefilter("ignore")  # that scikit-learn's network has not converged
    headings = ("Model", "Points", "Inputs", "regviz, ms", "Fastest peer", "Peer, ms", "Faster by", "Goal")
    print_table("Smooth models: a fit and its 10-fold score, in CPU time", headings, rows())


def dragged(name, **settings):
    """From a mouse move to the painted curve, and to the painted score."""
    from PySide6.QtCore import QPoint
    from PySide6.QtWidgets import QApplication

    from tests.benchmarks.frames import Stopwatch
    from tests.driver import Driver

    model = CATALOG[name].model.with_values(settings)
    app = Driver(scenes.of_points(Sample.of(*sample(200)), model, regviz.KFold(FOLDS)))
    watch, curves, scores = Stopwatch(app), [], []
    app.press(start := app.canvas.viewport().mapTo(app.window, app.canvas.rect().center()))
    app.settle()
    for step in range(31):
        paints, before, began = watch.paints, app.marks("fit")[0], perf_counter()
        app.move(start + QPoint(0, 4 + step))
        while watch.paints == paints or app.marks("fit")[0].y is before.y:
            sleep(0.0005)
            QApplication.processEvents()
        curves.append(1e3 * (perf_counter() - began))
        app.settle()
        assert app.window.stage.scores.held.isEnabled()
        scores.append(1e3 * (perf_counter() - began))
    app.release(start)
    app.close()
    return model.describe(), median(curves), median(scores)


def drags(_):
    from regviz.ui.app import application, favour_frames

    application()
    favour_frames()
    cases = [*map(dragged, ("polynomial", "smoothing-spline", "additive", "network"))]
    cases.insert(2, dragged("smoothing-spline", freedom=8))
    print_table("Dragging one of 200 points, with the inside on show", ("Model", "Curve, ms", "Score, ms"), cases)
