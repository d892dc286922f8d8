"""A table of 20 columns: from its file to a fit, against pandas with statsmodels' formulas."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import statsmodels.formula.api as smf

import regviz
from regviz.data.tables import read_table
from tests.benchmarks.measure import median_ms, print_table

SIZES = (300, 100_000, 1_000_000)


def table_of(n):
    random = np.random.default_rng()
    numbers = {f"c{index}": random.lognormal(size=n).round(4) + 1e-4 for index in range(19)}
    return pl.DataFrame({**numbers, "g": random.choice(list("abcde"), n)})


def opened(path):
    return read_table(path).select([0], 1)


def fitted(table):
    return regviz.analyse(table, ["log(c0)", "c1", "c1*c2", "g"], "c3", where="c4 > 0.5").fit.standard_errors


def fitted_by_peers(table):
    rows = pd.read_csv(table) if isinstance(table, Path) else table
    return smf.ols("c3 ~ np.log(c0) + c1 + c1:c2 + g", rows.query("c4 > 0.5")).fit().bse


def rows(folder):
    for n in SIZES:
        table_of(n).write_csv(path := folder / "table.csv", float_precision=4)
        jobs = {
            "Open, with two columns": (partial(opened, path), partial(pd.read_csv, path)),
            "Open, filter and fit": (partial(fitted, path), partial(fitted_by_peers, path)),
            "Filter and fit, once open": (
                partial(fitted, read_table(path)),
                partial(fitted_by_peers, pd.read_csv(path)),
            ),
        }
        for title, both in jobs.items():
            mine, theirs = (median_ms(work, most=5) for work in both)
            yield title, n, mine, theirs, f"{theirs / mine:.2g}×"


def main(_):
    with tempfile.TemporaryDirectory() as folder:
        print_table("Tables", ("Work", "Rows", "regviz, ms", "Peers, ms", "Faster by"), rows(Path(folder)))
