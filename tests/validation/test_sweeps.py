import tracemalloc

import numpy as np
import pandas as pd
import pytest

import regviz
from regviz import LeaveOneOut, Polynomial, sweep
from regviz.data.sample import Sample
from regviz.validation import sweeps
from regviz.validation.sweeps import Sweep, sweep_pair

ISLR = [24.23151, 19.24821, 19.33498, 19.42443, 19.03321, 18.97864, 18.83305, 18.96115, 19.06863, 19.49093]


def test_one_sweep_gives_the_books_ten_figures(reference_data):
    auto = pd.read_csv(reference_data / "islr" / "auto.csv")
    swept = regviz.sweep(regviz.Polynomial(), "degree", range(1, 11), auto.horsepower, auto.mpg, regviz.LeaveOneOut())
    assert swept.cv_mse == pytest.approx(ISLR, abs=6e-6)
    assert (swept.best, swept.one_se) == (7, 2)


def test_best_is_the_first_lowest_defined_score_and_one_se_the_simplest_near_it():
    scores, errors = np.array([np.nan, 3, 2, 2, 2.4, 9]), np.full(6, 0.5)
    values = [1, 2, 3, 4, 5, 6]
    assert Sweep("k", values, scores, scores, errors, -1).best == 3
    assert Sweep("k", values, scores, scores, errors, -1).one_se == 5
    assert Sweep("degree", values, scores, scores, errors, 1).one_se == 3
    assert np.isnan(regviz.sweep(regviz.Polynomial(), "degree", [1, 2], [1], [1]).best)


def test_a_heat_map_holds_each_pairs_own_score():
    rng = np.random.default_rng(1)
    x, y = rng.uniform(0, 10, (30, 1)), rng.normal(size=30)
    widths, penalties = [0.5, 1, 2], [0.1, 10]
    scores = sweep_pair(
        regviz.RadialBasis(), ("width", widths), ("penalty", penalties), Sample.of(x, y), regviz.KFold().split(30)
    )
    singly = [
        [regviz.cross_validate(regviz.RadialBasis(width=w, penalty=p), x, y).mse for w in widths] for p in penalties
    ]
    assert scores == pytest.approx(np.array(singly))


def test_exact_fits_tie_so_the_simplest_is_best():
    x = np.arange(2000.0, 2021, 2)
    assert regviz.sweep(regviz.Polynomial(), "degree", range(1, 8), x, (x - 2010) ** 3).best == 3


def test_a_sweep_says_why_a_score_is_undefined():
    swept = regviz.sweep(regviz.KernelRegression("uniform"), "width", [0.1, 9], [1, 2, 4], [1, 2, 3])
    assert swept.best == 9 and "no prediction" in swept.notes[0]


def test_a_leave_one_out_sweep_holds_only_a_few_values_at_once(monkeypatch):
    rng = np.random.default_rng(0)
    x, y, values = rng.uniform(size=20_000), rng.normal(size=20_000), np.geomspace(1e-3, 1e3, 60)
    whole = sweep(Polynomial(), "penalty", values, x, y, LeaveOneOut())
    monkeypatch.setattr(sweeps, "_MOST_FOLD_SCORES", 1)
    tracemalloc.start()
    in_parts = sweep(Polynomial(), "penalty", values, x, y, LeaveOneOut())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(values) * len(y) / 2
    np.testing.assert_allclose([in_parts.cv_score, in_parts.score_se], [whole.cv_score, whole.score_se], rtol=1e-12)
