"""Times Orange on the window's work, and prints JSON. It runs in Orange's own Python, and imports nothing of regviz.

A launch is timed to the first paint, after one that warms the caches. An edit is timed to the repainted plot and the
10-fold result of Test and Score. The widgets are wired directly, which spares Orange its canvas's 100 ms signal timer.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

OFFLINE = """[startup]
check-updates=false
show-welcome-screen=false
[reporting]
send-statistics=false
permission-requested=true
[notifications]
check-notifications=false
"""
REPEATS = {30: 9, 1000: 9, 10_000: 5, 100_000: 3}


def finish(result):
    os.write(1, f"\nRESULT {json.dumps(result)}\n".encode())
    os._exit(0)


def on_paint(widget, callback):
    from AnyQt.QtCore import QEvent, QObject

    class Filter(QObject):
        def eventFilter(self, _, event):
            if event.type() == QEvent.Paint:
                callback()
            return False

    widget.timing_filter = Filter(widget)
    widget.installEventFilter(widget.timing_filter)


def report_first_paint(widget):
    from AnyQt.QtCore import QTimer

    def report():
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        finish({"ms": 1e3 * (time.monotonic() - float(os.environ["BEGAN"])), "memory": memory})

    on_paint(widget, lambda: QTimer.singleShot(0, report))


def table(n, moved=0):
    import numpy as np
    from Orange.data import ContinuousVariable, Domain, Table

    rng = np.random.default_rng(0)
    x = rng.uniform(0, 1, n)
    y = np.sin(2 * np.pi * x) + rng.normal(0, 0.2, n)
    y[0] += 0.01 * moved
    return Table.from_numpy(Domain([ContinuousVariable("x")], ContinuousVariable("y")), x[:, None], y)


def polynomial_widget(n):
    from orangecontrib.educational.widgets.owpolynomialregression import OWPolynomialRegression

    w = OWPolynomialRegression()
    w.set_data(table(n))
    w.handleNewSignals()
    w.resize(1000, 700)
    return w


def launch_app():
    from Orange.canvas.__main__ import OMain

    class Timed(OMain):
        def create_main_window(self):
            window = super().create_main_window()
            report_first_paint(window)
            return window

    Timed().run(["orange", "--no-welcome", "--no-splash"])


def launch_widget():
    from AnyQt.QtWidgets import QApplication

    app = QApplication([])
    w = polynomial_widget(30)
    report_first_paint(w.plotview.viewport())
    w.show()
    app.exec()


class Outputs(dict):
    """Stands in for the canvas's signal manager."""

    def send(self, _widget, name, value, *_):
        self[name] = value

    def invalidate(self, *_):
        pass


def edits(n):
    from AnyQt.QtWidgets import QApplication

    app = QApplication([])
    from Orange.widgets.evaluate.owtestandscore import OWTestAndScore

    def until(done):
        while not done():
            app.processEvents()
            if not done():
                time.sleep(0.001)

    def repainted(paints, before):
        until(lambda: len(paints) > before)
        while before < len(paints):
            before = len(paints)
            app.processEvents()
            app.processEvents()

    def scored():
        results.clear()
        scorer.handleNewSignals()
        until(lambda: results.get("Evaluation Results") is not None)
        before = len(score_paints)
        scorer.score_table.view.viewport().update()
        repainted(score_paints, before)

    plot, scorer, plot_paints, score_paints = polynomial_widget(n), OWTestAndScore(), [], []
    plot.signalManager, scorer.signalManager = learners, results = Outputs(), Outputs()
    on_paint(plot.plotview.viewport(), lambda: plot_paints.append(1))
    on_paint(scorer.score_table.view.viewport(), lambda: score_paints.append(1))
    degree = plot.controls.polynomialexpansion
    plot.show()
    plot.move(0, 0)
    degree.setValue(2)
    repainted(plot_paints, 0)
    scorer.resampling, scorer.n_folds = scorer.KFold, scorer.NFolds.index(10)
    scorer.set_train_data(plot.data)
    scorer.insert_learner(0, learners["Learner"])
    scorer.show()
    scorer.move(700, 300)
    scored()

    def timed(step, moved):
        before, began = len(plot_paints), time.monotonic()
        if moved is None:
            degree.setValue(3 + step % 3)
        else:
            plot.set_data(moved)
            plot.handleNewSignals()
            scorer.set_train_data(moved)
        repainted(plot_paints, before)
        scorer.set_learner(0, learners["Learner"])
        scored()
        ms, found = 1e3 * (time.monotonic() - began), results["Evaluation Results"]
        assert learners["Learner"].degree == degree.value() and len(found.folds) == 10 and not any(found.failed)
        return ms

    slider = [timed(step, None) for step in range(REPEATS[n] + 1)]
    degree.setValue(3)
    drag = [timed(step, table(n, step + 1)) for step in range(REPEATS[n] + 1)]
    finish({"slider": statistics.median(slider[1:]), "drag": statistics.median(drag[1:])})


def spawn(home, job, *sizes):
    folders = {"HOME": home, "XDG_CONFIG_HOME": home, "XDG_CACHE_HOME": home, "XDG_DATA_HOME": home}
    env = os.environ | folders | {"QT_API": "pyqt6", "BEGAN": repr(time.monotonic())}
    command = [sys.executable, "-P", __file__, job.__name__, *map(str, sizes)]
    done = subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True, timeout=900, check=True)
    return json.loads(done.stdout.rpartition("RESULT ")[2])


def main():
    with tempfile.TemporaryDirectory() as home:
        (folder := Path(home, "biolab.si")).mkdir()
        (folder / "Orange.ini").write_text(OFFLINE)
        found = {n: spawn(home, edits, n) for n in REPEATS}
        for job in (launch_widget, launch_app):
            runs = [spawn(home, job) for _ in range(6)][1:]
            found[job.__name__] = [statistics.median(run[key] for run in runs) for key in ("ms", "memory")]
    print(json.dumps(found))


if __name__ == "__main__":
    name, *sizes = sys.argv[1:] or ["main"]
    globals()[name](*map(int, sizes))
