"""Typed formulas: the engine against SciPy's curve_fit, the search, and a drag in the window for each preset."""

import itertools
import json
import statistics
import sys
from functools import partial

import numpy as np
from scipy.optimize import curve_fit

import regviz
from tests.benchmarks.measure import median_ms, print_table
from tests.models.typed.problems import OTHERS, PRESETS

TEN = regviz.KFold(10)
_seeds = itertools.count()


def fresh(problem, n):
    return problem.sample(n, 0.04, next(_seeds))


def by_curve_fit(problem, start, labels, x, y):
    curve_fit(problem.function, x, y, start)
    for fold in range(10):
        test = labels == fold
        found = curve_fit(problem.function, x[~test], y[~test], start)[0]
        np.mean((y[test] - problem.function(x[test], *found)) ** 2)


def by_regviz(model, x, y):
    return model.fit(x, y).coefficients, regviz.cross_validate(model, x, y, TEN).mse


def engine_rows():
    for n, (name, problem) in itertools.product((30, 1000, 100_000), PRESETS.items()):
        start, make = 1.05 * np.array(problem.truth), partial(fresh, problem, n)
        started = regviz.Nonlinear(name, dict(zip(regviz.Nonlinear(name).curve(1).names, start, strict=True)))
        theirs = median_ms(partial(by_curve_fit, problem, start, TEN.split(n).labels), make, 0.3)
        mine, searched = (
            median_ms(partial(by_regviz, model), make, 0.3) for model in (started, regviz.Nonlinear(name))
        )
        yield name, n, mine, theirs, f"{theirs / mine:.1f}×", searched


def drag(name):
    """In a process of its own."""
    from PySide6.QtCore import QPoint

    from regviz.data.sample import Sample
    from regviz.scene import scenes
    from regviz.ui.app import application, favour_frames
    from tests.benchmarks.frames import Stopwatch
    from tests.driver import Driver

    application()
    favour_frames()
    x, y = fresh(PRESETS[name], 200)
    app = Driver(scenes.of_points(Sample.of(x, y), regviz.Nonlinear(name), TEN))
    watch, start = Stopwatch(app), app.pixel((x[0], y[0]))
    app.press(start)
    app.settle()
    times = [watch.time(partial(app.move, start + QPoint(0, 4 + 2 * step))) for step in range(21)]
    app.close()
    return statistics.median(times[1:])


def main(_):
    from tests.benchmarks.window import run

    headings = ("Preset", "Points", "regviz, ms", "`curve_fit`, ms", "Faster by", "With no start, ms")
    print_table("A formula and its 10 folds, from a start that is 5% off", headings, engine_rows())
    rows = (
        (name, median_ms(regviz.Nonlinear(p.formula).fit, partial(fresh, p, 200), 0.3)) for name, p in OTHERS.items()
    )
    print_table("A search from nothing, on 200 points", ("Curve", "ms"), rows)
    rows = ((name, run(sys.executable, "-m", "tests.benchmarks.formulas", name)) for name in PRESETS)
    print_table("Each preset, dragging one of 200 points", ("Preset", "ms"), rows)


if __name__ == "__main__":
    print(json.dumps(drag(sys.argv[1])))
