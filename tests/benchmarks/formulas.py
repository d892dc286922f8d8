"""Typed formulas beside `curve_fit`, which needs a good start, and the search from nothing."""

import itertools
from functools import partial

import numpy as np
from scipy.optimize import curve_fit

import regviz
from tests.benchmarks.grid import fit_and_score
from tests.benchmarks.measure import median_ms, print_table, shown
from tests.benchmarks.peers import Peer
from tests.models.typed.problems import OTHERS, PRESETS

_seeds = itertools.count()


def fresh(problem, n):
    return problem.sample(n, 0.04, next(_seeds))


def formula_cell(name, problem, n):
    start, make = 1.05 * np.array(problem.truth), partial(fresh, problem, n)

    def by_curve_fit(x, y):
        found = curve_fit(problem.function, x, y, start)[0]
        return lambda at: problem.function(at, *found)

    started = regviz.Nonlinear(name, dict(zip(regviz.Nonlinear(name).curve(1).names, start, strict=True)))
    mine, searched = (
        median_ms(partial(fit_and_score, model), make, 0.3) for model in (started, regviz.Nonlinear(name))
    )
    return f"{shown(mine)} ms; {shown(Peer('', by_curve_fit).ms(make) / mine)}×; {shown(searched)} ms"


def main(_):
    sizes = (30, 1000, 100_000)
    rows = ((name, *(formula_cell(name, problem, n) for n in sizes)) for name, problem in PRESETS.items())
    title = "A formula and its 10 folds: from a start that is 5% off; against `curve_fit`; with no start"
    print_table(title, ("Preset", *(f"{n:,} points" for n in sizes)), rows)
    searches = sorted(median_ms(regviz.Nonlinear(p.formula).fit, partial(fresh, p, 200), 0.1) for p in OTHERS.values())
    row = len(searches), float(np.median(searches)), searches[-1]
    print_table("A search from nothing, on 200 points", ("Formulas", "Median, ms", "Slowest, ms"), [row])
