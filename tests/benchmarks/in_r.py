"""Times a fit in R, if Rscript is on the path and has the packages."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

_SCRIPT = """
given <- commandArgs(TRUE); width <- as.integer(given[2])
all <- data.frame(matrix(readBin(given[1], "double", file.size(given[1]) / 8), ncol = width, byrow = TRUE))
names(all) <- c("y", paste0("x", seq_len(width - 1))); held <- seq_len(nrow(all) %/% 10)
d <- data.frame(all[-held, ], row.names = NULL); X <- as.matrix(d[, -1, drop = FALSE]); y <- d$y
test <- data.frame(all[held, ], row.names = NULL); T <- as.matrix(test[, -1, drop = FALSE])
job <- function() mean((test$y - suppressWarnings({{ {prediction} }}))^2)
cpu <- function() sum(proc.time()[1:2])
began <- cpu(); invisible(job()); first <- cpu() - began
runs <- 0; began <- cpu()
while (first < 3 && cpu() - began < 0.3) {{
  for (each in seq_len(if (first < 0.05) 10 else 1)) {{ job(); runs <- runs + 1 }}
}}
cat(1000 * if (runs) (cpu() - began) / runs else first)
"""


def one_fold_ms(prediction, x, y, seconds):
    """`prediction` is R code that fits X and y, or the data frame d, and predicts at T, or the data frame test."""
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        np.c_[y, x].tofile(data := Path(folder, "rows"))
        (script := Path(folder, "time.R")).write_text(_SCRIPT.format(prediction=prediction))
        try:
            command = ["Rscript", script, data, str(x.shape[1] + 1)]
            done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=2 * seconds + 5)
        except subprocess.TimeoutExpired:
            return np.inf
    return None if done.returncode else float(done.stdout.split()[-1])
