"""Source code that fits a basis model without regviz."""

import textwrap
from collections.abc import Iterable
from typing import Any

from regviz.models.capabilities import Script
from regviz.models.penalty import Penalty

_CENTRED = """\
def fit(X, y):
    Phi = features(X)
    # Centring leaves the intercept unpenalised. This form turns a constant column into exact zeros.
    means, y_mean = Phi[0] + (Phi - Phi[0]).mean(axis=0), y.mean()
    Phi, y = Phi - means, y - y_mean
{solve}
    return lambda X: y_mean + (features(X) - means) @ theta
"""
_UNCENTRED = """\
def fit(X, y):
    Phi = features(X)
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


def script(features: Script, penalty: Penalty, intercept: bool, opening: str = "") -> Script:
    """`features` holds the body of a function of X that returns Φ. `opening` comes first in `fit`."""
    solve = _ELASTIC_NET if penalty.pull else _RIDGE if penalty.ridge else _LEAST_SQUARES
    solve = textwrap.indent(solve.format(pull=penalty.pull, ridge=penalty.ridge), "    ")
    fit = (_CENTRED if intercept else _UNCENTRED).format(solve=solve)
    fit = fit.replace("\n", "\n" + textwrap.indent(opening, "    "), 1)
    imports = ("from sklearn.linear_model import ElasticNet",) if penalty.pull else ()
    body = f"def features(X):\n{textwrap.indent(features.body, '    ')}\n\n\n{fit}"
    return Script(body, features.imports + imports)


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
