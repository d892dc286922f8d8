"""Trees, forests and boosting against scikit-learn: a fit and a 10-fold score, and a drag in the window."""

from functools import partial
from time import process_time

import numpy as np
from sklearn.ensemble import GradientBoostingRegressor, HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

import regviz
from tests.benchmarks.measure import median_ms, print_table, sample
from tests.benchmarks.window import frames

FOLDS = 10
SIZES = ((200, 1), (1000, 1), (100_000, 1), (200, 3), (1000, 3), (200, 20), (1000, 20))
PEERS = {
    regviz.Tree(): [DecisionTreeRegressor(max_depth=3)],
    regviz.Forest(): [RandomForestRegressor(min_samples_leaf=5)],
    regviz.Boosting(): [
        GradientBoostingRegressor(),
        HistGradientBoostingRegressor(max_depth=3, min_samples_leaf=1, early_stopping=False),  # it bins the inputs
    ],
}


def ours(model, x, y):
    model.fit(x, y)
    regviz.cross_validate(model, x, y, regviz.KFold(FOLDS))


def one_fold(peer, x, y):
    """Each of the folds and the whole fit costs at least this."""
    held = len(y) // FOLDS
    np.mean((y[:held] - peer.fit(x[held:], y[held:]).predict(x[:held])) ** 2)


def rows():
    for model, peers in PEERS.items():
        for n, inputs in SIZES:
            time = partial(median_ms, make=partial(sample, n, inputs=inputs), budget=0.4, clock=process_time)
            theirs, name = min(((FOLDS + 1) * time(partial(one_fold, peer)), type(peer).__name__) for peer in peers)
            mine, goal = time(partial(ours, model)), "1×" if inputs > 1 else "4×" if n == 200 else "2×"
            yield type(model).__name__, n, inputs, mine, f"`{name}`", theirs, f"{theirs / mine:.1f}×", goal


def main(_):
    headings = ("Model", "Points", "Inputs", "regviz, ms", "Fastest peer", "Peer, ms", "Faster by", "Goal")
    print_table("Trees: a fit and its 10-fold score, in CPU time", headings, rows())


def drags(_):
    cases = ((name, frames(n=200, name=name)["drag"]) for name in ("polynomial", "tree", "forest", "boosting"))
    print_table("Trees: dragging one of 200 points, with the inside on show", ("Model", "ms"), cases)
