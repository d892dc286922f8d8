"""Source code that fits these models without regviz. It is written to be read, and is slow on many points."""

import textwrap

from regviz.models.capabilities import Script
from regviz.models.smoothing.span import Span

_BENDS = '''\
def bends(knots):
    """Natural cubic splines on these knots, such that the integral of f''² is the sum of their squared weights."""
    def cubes(u):
        return np.abs(u[:, None] - knots) ** 3 / 12

    natural = null_space([np.ones(len(knots)), knots])
    costs, shapes = np.linalg.eigh(natural.T @ cubes(knots) @ natural)
    kept = costs > 1e-15 * costs.max(initial=0)
    return lambda u: cubes(u) @ (natural @ shapes[:, kept] / np.sqrt(costs[kept]))


def unexplained(columns, free):
    return columns - free @ np.linalg.lstsq(free, columns, rcond=1e-8)[0]
'''
_SPLINE = """\
def fit(X, y):
    low, length, n = {low!r}, {length!r}, len(y)
    u, means = (X[:, 0] - low) / length, X.mean(axis=0)
    knots = np.unique(u)
    curves = bends(knots[np.linspace(0, len(knots) - 1, min(len(knots), 1000)).round().astype(int)])

    def free(X):  # the line and any indicators, which are not penalised
        return np.column_stack([np.ones(len(X)), (X[:, 0] - means[0]) / length, X[:, 1:] - means[1:]])

    rest = unexplained(y, free(X))
    U, s, Vt = np.linalg.svd(unexplained(curves(u), free(X)), full_matrices=False)
{choice}
    theta = Vt.T @ (s / (s**2 + penalty) * (U.T @ rest))
    line = np.linalg.lstsq(free(X), y - curves(u) @ theta, rcond=1e-8)[0]
    return lambda X: free(X) @ line + curves((X[:, 0] - low) / length) @ theta
"""
_GIVEN = "penalty = {penalty!r} / length**3"
_FOR_FREEDOM = """\
own = np.linalg.svd(unexplained(curves(u), free(X)[:, :2]), compute_uv=False) ** 2
wanted = np.clip({freedom!r} - 2, 1e-9, len(own) - 1e-9)
penalty = np.exp(brentq(lambda t: np.sum(own / (own + np.exp(t))) - wanted, -200, 60)) if len(own) else 1.0"""
_BY_GCV = """\
spare = n - np.linalg.matrix_rank(free(X))

def gcv(t):  # near interpolation it is only luck, so a quarter of the degrees of freedom are left for the noise
    shares = s**2 / (s**2 + n * np.exp(t))
    left = spare - shares.sum()
    return np.sum((rest - U @ (shares * (U.T @ rest))) ** 2) / left**2 if left > (n - 2) / 4 else np.inf

ladder = np.arange(0, -60, -1.5)
best = ladder[np.argmin([gcv(t) for t in ladder])]
bounds = best - 1.5 * np.isfinite(gcv(best - 1.5)), min(best + 1.5, 0)
if np.isfinite(gcv(best)):
    best = minimize_scalar(gcv, bounds=bounds, options={"xatol": 1e-9}).x
penalty = n * np.exp(best)"""
_NULL_SPACE = "from scipy.linalg import null_space"


def spline_script(penalty: float | None, freedom: float | None, span: Span) -> Script:
    imports: tuple[str, ...]
    if penalty is not None:
        choice, imports = _GIVEN.format(penalty=penalty), ()
    elif freedom is not None:
        choice, imports = _FOR_FREEDOM.format(freedom=freedom), ("from scipy.optimize import brentq",)
    else:
        choice, imports = _BY_GCV, ("from scipy.optimize import minimize_scalar",)
    fit = _SPLINE.format(low=span.low, length=span.length, choice=textwrap.indent(choice, "    "))
    return Script(f"{_BENDS}\n\n{fit}", (_NULL_SPACE, *imports))
