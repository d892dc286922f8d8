"""A sample of the grid by each way in: the API, choosing the model in the window, and a whole `regviz fit`."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np

from regviz.data.sample import Sample
from regviz.scene import edits, scenes
from regviz.scene.defaults import usual_model
from regviz.ui.app import favour_frames
from tests.benchmarks.frames import Stopwatch
from tests.benchmarks.grid import fit_and_score
from tests.benchmarks.measure import FOLDS, median_ms, print_table, sample, ten_folds
from tests.driver import Driver
from tests.scratch import scratch_application

CASES = (
    ("polynomial", 200, 20),
    ("ridge", 300_000, 3),
    ("knn", 20_000, 20),
    ("local", 300_000, 1),
    ("additive", 20_000, 3),
    ("tree", 20_000, 20),
)


def in_the_window(name, x, y):
    app = Driver(scenes.of_points(Sample.of(x, y), None, ten_folds()))
    choose = partial(app.store.apply, "Choose model", partial(edits.choose_model, name=name))
    ms = Stopwatch(app).time(choose, refits=False)
    app.close()
    return ms


def by_command(name, x, y):
    with tempfile.TemporaryDirectory() as folder:
        names = [f"x{index + 1}" for index in range(x.shape[1])]
        np.savetxt(path := Path(folder, "a.csv"), np.c_[x, y], "%.8g", ",", header=",".join([*names, "y"]), comments="")
        command = [sys.executable, "-m", "regviz", "fit", path, *(f"--x={each}" for each in names), "--y=y"]
        began = perf_counter()
        subprocess.run([*command, f"--model={name}", f"--cv={FOLDS}"], check=True, capture_output=True)
    return 1e3 * (perf_counter() - began)


def rows():
    for name, n, inputs in CASES:
        make = partial(sample, n, "skewed", inputs)
        by_api = median_ms(partial(fit_and_score, usual_model(name, inputs)), make, 0.2)
        yield f"`{name}`", f"{n:,} × {inputs}", by_api, in_the_window(name, *make()), by_command(name, *make())


def main(_):
    scratch_application()
    favour_frames()
    print_table("By each way in, ms", ("Model", "Points × inputs", "API", "Window", "Command line"), rows())
