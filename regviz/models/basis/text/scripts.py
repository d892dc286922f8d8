"""Source code that fits a basis model without regviz."""

import textwrap
from collections.abc import Iterable
from typing import Any

from regviz.models.base import Model
from regviz.models.basis.text.robust_scripts import minimising
from regviz.models.capabilities import Script
from regviz.models.loss import SQUARED
from regviz.models.penalty import Penalty

_OPENING = """\
def fit(X, y, w=1.0):
    w = np.broadcast_to(w, y.shape)  # the points' weights
"""
_CENTRED = """\
Phi = features(X)
# Centring leaves the intercept unpenalised. This form turns a constant column into exact zeros.
means, y_mean = Phi[0] + np.average(Phi - Phi[0], axis=0, weights=w), np.average(y, weights=w)
Phi, y = (Phi - means) * np.sqrt(w)[:, None], (y - y_mean) * np.sqrt(w)
{solve}
return lambda X: y_mean + (features(X) - means) @ theta
"""
_UNCENTRED = """\
Phi, y = features(X) * np.sqrt(w)[:, None], y * np.sqrt(w)
{solve}
return lambda X: features(X) @ theta
"""
_ROBUST_CENTRED = """\
means, y_middle = features(X).mean(axis=0), np.median(y)
Phi, y = np.column_stack([np.ones(len(y)), features(X) - means]), y - y_middle
penalised, unit = np.r_[0, np.ones(len(means))], np.abs(y).mean() or 1
{solve}
return lambda X: y_middle + theta[0] + (features(X) - means) @ theta[1:]
"""
_ROBUST_UNCENTRED = """\
Phi = features(X)
penalised, unit = np.ones(Phi.shape[1]), np.abs(y).mean() or 1
{solve}
return lambda X: features(X) @ theta
"""
_LEAST_SQUARES = "theta = np.linalg.lstsq(Phi, y, rcond=1e-13)[0]"
_RIDGE = """\
penalty, p = {ridge!r}, Phi.shape[1]  # ridge is least squares with p more rows
theta = np.linalg.lstsq(np.vstack([Phi, np.sqrt(penalty) * np.eye(p)]), np.r_[y, np.zeros(p)])[0]"""
_ELASTIC_NET = """\
l1, l2 = {pull!r} / len(y), {ridge!r} / len(y)  # scikit-learn's objective is ours divided by 2n
net = ElasticNet(l1 + l2, l1_ratio=l1 / (l1 + l2), fit_intercept=False, tol=1e-12, max_iter=10**6)
theta = net.fit(Phi, y).coef_"""


def script(model: Model, features: Script, intercept: bool, opening: str = "") -> Script:
    """`features` holds the body of a function of X that returns Φ. `opening` comes first in `fit`."""
    if model.loss_function == SQUARED:
        solve, frame = _least_squares(model.penalty_term), _CENTRED if intercept else _UNCENTRED
    else:
        solve = minimising(model.loss_function, model.penalty_term, model.error_bars is not None)
        frame = _ROBUST_CENTRED if intercept else _ROBUST_UNCENTRED
    fit = _OPENING + textwrap.indent(opening + frame.format(solve=solve.body), "    ")
    body = f"def features(X):\n{textwrap.indent(features.body, '    ')}\n\n\n{fit}"
    return Script(body, features.imports + solve.imports)


def _least_squares(penalty: Penalty) -> Script:
    if penalty.pull:
        imports = ("from sklearn.linear_model import ElasticNet",)
        return Script(_ELASTIC_NET.format(pull=penalty.pull, ridge=penalty.ridge), imports)
    return Script(_RIDGE.format(ridge=penalty.ridge) if penalty.ridge else _LEAST_SQUARES)


def beside_indicators(features: Script | None, inputs: int) -> Script:
    """The first `inputs` columns are expanded, and the others join them as they are."""
    if features is None:
        return Script(f"return X[:, {inputs}:]")
    expanded = f"def expanded(X):\n{textwrap.indent(features.body, '    ')}"
    return Script(
        f"{expanded}\n\nreturn np.column_stack([expanded(X[:, :{inputs}]), X[:, {inputs}:]])", features.imports
    )


def array(values: Iterable[Any]) -> str:
    lines = textwrap.wrap(repr(list(values)), 80, subsequent_indent="    ", break_on_hyphens=False)
    return "np.array(" + "\n".join(lines) + ")"
