"""A script that reproduces the current fit and score without regviz."""

import textwrap
from typing import Any

from numpy.typing import NDArray

from regviz.analysis.fitting import Resolved, Scored, Trained
from regviz.analysis.query import Ask
from regviz.errors import InputError
from regviz.scene.document import Document
from regviz.selection.validation import why_unscorable
from regviz.text import score

MOST_VALUES = 400_000

_TRAINING = """\
predict = fit(X, y)
train_mse = np.mean((y - predict(X)) ** 2)
print("Training MSE:", train_mse)  # on screen: {shown}
"""
_VALIDATION = """
fold_mse = []
for fold in range(folds.max() + 1):
    test = folds == fold
    fold_mse.append(np.mean((y[test] - fit(X[~test], y[~test])(X[test])) ** 2))
cv_mse = np.mean(fold_mse)
print({label!r}, cv_mse)  # on screen: {shown}
"""


def python_script(document: Document, ask: Ask) -> str:
    data = document.data
    if not data.n:
        raise InputError("There is no fit to copy yet: add a point first.")
    if data.n * (data.d + 1) > MOST_VALUES:
        raise InputError(
            f"A script holds its points, and takes at most {MOST_VALUES:,} numbers. Export the points instead."
        )
    script = ask(Resolved(document.model, data)).script(data.d)
    # Names go in only through repr, which keeps any text inside its quotes and on one line.
    lines = [
        f"# {document.model.describe()}",
        "import numpy as np",
        *script.imports,
        "",
        f"inputs, output = {list(data.input_names)!r}, {data.output.name!r}",
        f"X = np.array({_listed(data.x.ravel())}).reshape(-1, {data.d})",
        f"y = np.array({_listed(data.y)})",
        f"folds = np.array({_listed(document.partition.labels)})  # -1 is never held out",
    ]
    scoring = _TRAINING.format(shown=score(ask(Trained(document.model, data))[0]))
    if not why_unscorable(document.partition):
        mse = ask(Scored(document.model, data, document.partition)).mse
        scoring += _VALIDATION.format(label=f"{document.scheme.describe(data.n)} MSE:", shown=score(mse))
    return "\n".join(lines) + f"\n\n\n{script.body.strip()}\n\n\n{scoring}"


def _listed(values: NDArray[Any]) -> str:
    text = ", ".join(map(repr, values.tolist()))
    if len(text) < 60:
        return f"[{text}]"
    return (
        "[\n" + textwrap.fill(text, 96, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False) + "\n]"
    )
