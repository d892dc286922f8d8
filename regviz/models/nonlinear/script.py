"""Source code that fits a formula with SciPy. The user's names go in only through repr."""

from collections.abc import Mapping

import numpy as np

from regviz.expressions.tree import Constant, Expression, Reference, rewritten
from regviz.expressions.writing import in_python
from regviz.models.basis.text.scripts import array
from regviz.models.capabilities import Script
from regviz.models.nonlinear.curve import TypedCurve
from regviz.models.nonlinear.solving import Bottoms

_BODY = """\
parameters = {names!r}{remark}


def f(X, p):
    with np.errstate(all="ignore"):
        return np.zeros(len(X)) + ({formula})


def fit(X, y, w=1.0):
    def residuals(p):
        return np.sqrt(w) * (f(X, p) - y)

    # The bottoms of the deepest valleys that a search of all the points found.
    starts = {starts}
    start = min(starts, key=lambda p: np.nan_to_num(np.sum(residuals(p) ** 2), nan=np.inf))
    size = np.where(start == 0, 1, np.abs(start))  # so that differences suit each parameter's units
    tight = {{"ftol": 1e-15, "xtol": 1e-15, "gtol": None, "x_scale": "jac"}}
    with np.errstate(all="ignore"):
        p = size * least_squares(lambda q: residuals(size * q), start / size, "3-point", **tight).x
    return lambda X: f(X, p)
"""
_FIXED = """\
def fit(X, y, w=1.0):
    return lambda X: np.zeros(len(X)) + ({formula})
"""
_CENTRED = "\n# x is far from zero, so it is measured from the middle of the points. That changes some of p."


@np.errstate(all="ignore")
def script(curve: TypedCurve, found: Bottoms | None, start: Mapping[str, float]) -> Script:
    """Without a fit to go by, it starts from the start values, or from 1."""
    count, tree, remark = len(curve.names), curve.tree, ""
    if found is None:
        starts = np.array([[start.get(name, 1.0) for name in curve.names]])
    elif any(anchor not in (0, 1) for anchor in found.anchors):
        first, anchors = count + curve.inputs, found.anchors

        def anchored(node: Expression) -> Expression | None:
            return (
                Constant(anchors[node.index - first]) if isinstance(node, Reference) and node.index >= first else None
            )

        starts, tree, remark = found.places, rewritten(found.plan.centring.tree, anchored), _CENTRED
    else:
        starts = found.plan.typed(found.places, found.anchors)
    formula = in_python(tree, lambda index: f"p[{index}]" if index < count else f"X[:, {index - count}]")
    if not count:
        return Script(_FIXED.format(formula=formula))
    listed = array(np.nan_to_num(starts).tolist()).replace("\n", "\n    ")
    body = _BODY.format(names=list(curve.names), remark=remark, formula=formula, starts=listed)
    return Script(body, ("from scipy.optimize import least_squares",))
