"""The robust and quantile fits, beside statsmodels and, if Rscript is on the path with MASS and quantreg, R."""

import shutil
import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np
import statsmodels.api as sm

import regviz
from tests.benchmarks.measure import median_ms, print_table, sample

_IN_R = """
d <- as.matrix(read.csv(commandArgs(TRUE)[1], header = FALSE)); y <- d[, 1]; X <- cbind(1, d[, -1]); n <- length(y)
fold <- sample(rep_len(1:10, n))
job <- function(fit) {{ fit(X, y); for (k in 1:10) mean(abs(y[fold == k] - X[fold == k, ] %*% fit(X[fold != k, ], y[fold != k]))) }}
timed <- function(fit) {{
  job(fit); runs <- 0; start <- Sys.time()
  while (runs == 0 || Sys.time() - start < 0.5) {{ job(fit); runs <- runs + 1 }}
  1000 * as.numeric(Sys.time() - start, units = "secs") / runs
}}
cat(timed(function(X, y) suppressWarnings({fit})$coefficients))
"""  # noqa: E501


def _in_r(fit, x, y):
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(data := Path(folder, "data.csv"), np.c_[y, x], delimiter=",")
        (script := Path(folder, "time.R")).write_text(_IN_R.format(fit=fit))
        done = subprocess.run(["Rscript", script, data], capture_output=True, text=True, check=False)
    return None if done.returncode else float(done.stdout)


def _in_python(fit, x, y):
    design, folds = sm.add_constant(x), np.arange(len(y)) % 10
    for fold in range(-1, 10):
        design[folds == fold] @ fit(y[folds != fold], design[folds != fold]).params


def _heavy_tailed(n, inputs):
    x, y = sample(n, inputs=inputs)
    return x, y + np.random.default_rng(n).standard_t(2, n)


def _rows():
    for n, inputs in ((30, 1), (200, 1), (1000, 1), (100_000, 1), (1000, 20)):
        method = "br" if n <= 1000 else "pfn"
        for name, model, in_r, in_python in (
            ("Huber", regviz.Linear(loss="huber"), "MASS::rlm(X, y)", lambda *data: sm.RLM(*data).fit()),
            (
                "80% quantile",
                regviz.Linear(loss="quantile", quantile=0.8),
                f"quantreg::rq.fit(X, y, 0.8, '{method}')",
                lambda *data: sm.QuantReg(*data).fit(0.8),
            ),
        ):

            def ours(x, y, model=model):
                model.fit(x, y), regviz.cross_validate(model, x, y, regviz.KFold(10))

            def make(n=n, inputs=inputs):
                return _heavy_tailed(n, inputs)

            own, python = (
                median_ms(ours, make),
                median_ms(lambda x, y, fit=in_python: _in_python(fit, x, y), make, 0.3, 1),
            )
            r = _in_r(in_r, *make())
            yield name, f"{n:,} × {inputs}", own, python, r or "–", f"{min(python, r or python) / own:.2g}×"


def main(_):
    warnings.filterwarnings("ignore", "Maximum number of iterations")  # statsmodels' quantile fit
    headings = ("Loss", "Points × inputs", "regviz, ms", "statsmodels, ms", "R, ms", "Faster than both by")
    print_table("A line under other losses: fit and 10-fold score", headings, _rows())
