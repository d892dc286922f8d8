"""A script that reproduces the current fit and score without regviz."""

import textwrap
from typing import Any

from numpy.typing import NDArray

from regviz.errors import InputError
from regviz.queries.fits import Resolved, Scored, Trained
from regviz.queries.query import Ask
from regviz.scene.document import Document
from regviz.text import score
from regviz.validation.scores import model_for, why_unscorable
from regviz.work import steps

MOST_VALUES = 400_000

_ERRORS = {"mse": "r**2", "mae": "np.abs(r)", "pinball": "np.maximum({quantile!r} * r, ({quantile!r} - 1) * r)"}
_TRAINING = """\
def score(predict, rows):
    r = y[rows] - predict(X[rows])
    return np.average({errors}{among})


train = {rows}
predict = fit({training})
train_{key} = score(predict, train)
print("Training {name}:", train_{key})  # on screen: {shown}
"""
_VALIDATION = """
fold_{key} = []
for fold in range(folds.max() + 1):
    train, test = folds {trains} fold, folds == fold
    fold_{key}.append(score({fit}({training}), test))
cv_{key} = np.mean(fold_{key})
print({label!r}, cv_{key})  # on screen: {shown}
"""


def python_script(document: Document, ask: Ask) -> str:
    data, partition = document.data, document.partition
    if not data.n:
        raise InputError("There is no fit to copy yet: add a point first.")
    if data.n * (data.width + 1) > MOST_VALUES:
        raise InputError(
            f"A script holds its points, and takes at most {MOST_VALUES:,} numbers. Export the points instead."
        )
    train = data.training
    script = ask(Resolved(document.model, data)).started_from(train.x, train.y, train.weights).script(data.width)
    # Names go in only through repr, which keeps any text inside its quotes and on one line.
    lines = [
        f"# {document.model.describe()}" + (f" ({document.points.remark})" if document.points.remark else ""),
        "import numpy as np",
        *script.imports,
        "",
        f"inputs, output = {list(data.input_names)!r}, {data.output.name!r}",
        f"X = np.array({_listed(data.x.ravel())}).reshape(-1, {data.width})",
        f"y = np.array({_listed(data.y)})",
        f"folds = np.array({_listed(partition.labels)})  # -1 is never held out",
    ]
    rows, scorer = "np.arange(len(y))" if data.tested is None else "folds == -1", document.score
    words = {"key": scorer.key, "name": scorer.name, "training": "X[train], y[train]", "among": ""}
    if data.weights is not None:
        lines.append(f"w = np.array({_listed(data.weights)})  # weights")
        words |= {"training": "X[train], y[train], w[train]", "among": ", weights=w[rows]"}
    errors = _ERRORS[scorer.key].format(**vars(scorer))
    scoring = _TRAINING.format(rows=rows, errors=errors, shown=score(ask(Trained.of(document))[0]), **words)
    bodies = [script.body.strip()]
    if not why_unscorable(partition):
        fit, held_out = "fit", ask(Scored.of(document)).score
        if partition.forward and set(own := _fits_going_forward(document)) != set(bodies):
            own = [textwrap.indent(f"{body}\n\nreturn fit", "    ") for body in own]
            bodies += [f"def fold_{fold}():\n{body}" for fold, body in enumerate(own)]
            bodies.append(f"fits = [{', '.join(f'fold_{fold}()' for fold in range(len(own)))}]")
            fit = "fits[fold]"
        label, trains = f"{document.scheme.describe(data.n)} {scorer.name}:", "<" if partition.forward else "!="
        scoring += _VALIDATION.format(trains=trains, fit=fit, label=label, shown=score(held_out), **words)
    return "\n\n\n".join(("\n".join(lines), *bodies, scoring))


def _fits_going_forward(document: Document) -> list[str]:
    """Each fold sets its centres, knots and scaling from its own training rows."""
    data, partition = document.data, document.partition
    model = model_for(document.model, data)
    pasts = (data.take(partition.training(fold)) for fold in steps(range(partition.count)))
    models = (model.resolved(past.x).started_from(past.x, past.y, past.weights) for past in pasts)
    return [model.script(data.width).body.strip() for model in models]


def _listed(values: NDArray[Any]) -> str:
    text = ", ".join(map(repr, values.tolist()))
    if len(text) < 60:
        return f"[{text}]"
    return (
        "[\n" + textwrap.fill(text, 96, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False) + "\n]"
    )
