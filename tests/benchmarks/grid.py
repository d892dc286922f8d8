"""Every model's fit and 10-fold score at each size, on skewed data, beside the fastest peer with the same answer."""

import warnings
from functools import partial

import numpy as np

import regviz
from tests.benchmarks.measure import LONGEST, median_ms, print_table, sample, shown, ten_folds, within
from tests.benchmarks.peers import CASES

SIZES = [(n, inputs) for inputs in (1, 3, 20) for n in (200, 20_000, 300_000)]


def fit_and_score(model, x, y):
    model.fit(x, y)
    regviz.cross_validate(model, x, y, ten_folds())


def unless_refused(model, make):
    try:
        return median_ms(partial(fit_and_score, model), make, 0.2)
    except regviz.InputError:
        return None


def duration(ms):
    return "over a minute" if ms == np.inf else f"{shown(ms)} ms" if ms < 1000 else f"{shown(ms / 1000)} s"


def verdict(mine, theirs):
    """`theirs` has each peer's time and name."""
    fastest, name = min(((ms, name) for ms, name in theirs if ms), default=(None, ""))
    if not fastest or mine == fastest == np.inf:
        return duration(mine)
    bound = ">" if fastest == np.inf else "<" if mine == np.inf else ""
    fastest, limited = (1000.0 * LONGEST if ms == np.inf else ms for ms in (fastest, mine))
    return f"{duration(mine)}, {bound}{shown(fastest / limited)}× `{name}`"


def row(model, peers, sizes):
    """No job is quicker per point with more points, so one that would pass the minute is not run."""
    per_point = {}

    def timed(who, n, inputs, run):
        ms = np.inf if per_point.get((who, inputs), 0) * n > 1000 * LONGEST else run()
        if ms and (ms > 1000 or n > 1000):
            per_point[who, inputs] = ms / n
        return ms

    for n, inputs in sizes:
        make = partial(sample, n, "skewed", inputs)
        if (mine := timed(None, n, inputs, partial(within, LONGEST, partial(unless_refused, model, make)))) is None:
            yield "–"
            continue
        able = [peer for peer in peers if n <= peer.most_points and inputs <= peer.most_inputs]
        yield verdict(mine, [(timed(peer, n, inputs, partial(peer.ms, make)), peer.name) for peer in able])


def main(options):
    warnings.simplefilter("ignore")  # that a peer has not converged
    sizes = options.sizes or SIZES
    chosen = {name: case for name, case in CASES.items() if not options.models or name in options.models}
    rows = ((name, *row(model, peers, sizes)) for name, (model, *peers) in chosen.items())
    print_table("A fit and its 10-fold score", ("Points × inputs", *(f"{n:,} × {d}" for n, d in sizes)), rows)
