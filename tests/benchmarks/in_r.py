"""Times a fit in R, if Rscript is on the path and has the packages."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

_SCRIPT = """
all <- read.csv(commandArgs(TRUE)[1]); held <- seq_len(nrow(all) %/% 10)
d <- all[-held, ]; X <- as.matrix(d[, -1, drop = FALSE]); y <- d$y
test <- all[held, ]; T <- as.matrix(test[, -1, drop = FALSE])
job <- function() mean((test$y - suppressWarnings({{ {prediction} }}))^2)
began <- Sys.time(); times <- c()
while (length(times) < 2 || Sys.time() - began < 0.4) {{
  start <- Sys.time(); job(); times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
  if (times[length(times)] > 3) break
}}
cat(1000 * median(if (length(times) > 1) times[-1] else times))
"""


def one_fold_ms(prediction, x, y):
    """`prediction` is R code that fits X and y, or the data frame d, and predicts at T, or the data frame test."""
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        names = ",".join(["y", *(f"x{index + 1}" for index in range(x.shape[1]))])
        np.savetxt(data := Path(folder, "data.csv"), np.c_[y, x], delimiter=",", header=names, comments="")
        (script := Path(folder, "time.R")).write_text(_SCRIPT.format(prediction=prediction))
        done = subprocess.run(["Rscript", script, data], capture_output=True, text=True, check=False)
    return None if done.returncode else float(done.stdout.split()[-1])
