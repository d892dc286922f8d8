"""Source code that fits a smoothing spline without regviz. It is written to be read, and is slow on many points."""

import textwrap

from regviz.models.capabilities import Script
from regviz.models.smoothing.every_knot.choosing import KNOTS_PER_FREEDOM
from regviz.models.smoothing.every_knot.spectrum import LOWEST_RUNG
from regviz.models.smoothing.span import Span

NULL_SPACE = "from scipy.linalg import null_space"
BENDS = '''\
def bends(knots):
    """Natural cubic splines on these knots, such that the integral of f''² is the sum of their squared weights."""
    def cubes(u):
        return np.abs(u[:, None] - knots) ** 3 / 12

    natural = null_space([np.ones(len(knots)), knots])
    costs, shapes = np.linalg.eigh(natural.T @ cubes(knots) @ natural)
    kept = costs > 1e-15 * costs.max(initial=0)
    return lambda u: cubes(u) @ (natural @ shapes[:, kept] / np.sqrt(costs[kept]))


def unexplained(columns, free):
    return columns - free @ np.linalg.lstsq(free, columns, rcond=1e-6)[0]
'''
_FIT = """\
def fit(X, y, w=1.0):
    low, length, n, w = {low!r}, {length!r}, len(y), w * np.ones(len(y))
    u, means, root = (X[:, 0] - low) / length, np.average(X, 0, w), np.sqrt(w / w.sum())
    distinct, place = np.unique(u, return_inverse=True)
    every = distinct[np.linspace(0, len(distinct) - 1, min(len(distinct), {most})).round().astype(int)]

    def free(X):  # the line and any indicators, which are not penalised
        return np.column_stack([np.ones(len(X)), (X[:, 0] - means[0]) / length, X[:, 1:] - means[1:]])

    F = free(X) * root[:, None]
    rest = unexplained(y * root, F)

    def spectrum(knots, columns=F):
        return np.linalg.svd(unexplained(bends(knots)(u) * root[:, None], columns), full_matrices=False)

    U, s, Vt = spectrum(every)
{choice}
    curves, theta = bends(every), Vt.T @ (s / (s**2 + penalty) * (U.T @ rest))
    line = np.linalg.lstsq(F, (y - curves(u) @ theta) * root, rcond=1e-6)[0]
    return lambda X: free(X) @ line + curves((X[:, 0] - low) / length) @ theta
"""
_GIVEN = "penalty = {penalty!r} / length**3 / w.sum() + 1e-26"
_FOR_FREEDOM = """\
own = spectrum(every, F[:, :2])[1] ** 2
wanted = np.clip({freedom!r} - 2, 1e-9, len(own) - 1e-9)
penalty = np.exp(brentq(lambda t: np.sum(own / (own + np.exp(t))) - wanted, -200, 60)) if len(own) else 1.0"""
_BY_GCV = f"""
def by_gcv(U, s, _):
    def gcv(t):  # near interpolation it is only luck, so a quarter of the degrees of freedom are left for the noise
        shares = s**2 / (s**2 + np.exp(t))
        left = n - np.linalg.matrix_rank(F, 3e-6) - shares.sum()
        squares = np.sum((rest - U @ (shares * (U.T @ rest))) ** 2)
        return squares / left**2 if left > max(n - 2, 1e-6) / 4 else np.inf

    best = -np.argmin([gcv(-rung) * (1 + 1e-9 * rung) for rung in range({1 - LOWEST_RUNG})])
    bounds = best - np.isfinite(gcv(best - 1)), min(best + 1, 0)
    if bounds[0] < bounds[1]:
        best = minimize_scalar(gcv, bounds=bounds, options={{"xatol": 1e-9}}).x
    return np.exp(best), 2 + np.sum(s**2 / (s**2 + np.exp(best)))
"""
_ON_EVERY_KNOT = "\npenalty = by_gcv(U, s, Vt)[0]"
_ON_FEW_KNOTS = """
marks = np.array({marks})
for knots in {coarse}:  # GCV is minimised on the fewest knots that will do
    penalty, freedom = by_gcv(*spectrum(knots))
    misses = np.bincount(place, root * (rest - U @ (s**2 / (s**2 + penalty) * (U.T @ rest))))
    misses /= np.sqrt(np.bincount(place, root**2))
    pairs = misses[1:] * misses[:-1]  # neighbours that miss together show that something was missed
    if {spare} * freedom <= len(knots) and pairs.sum() <= 3 * np.linalg.norm(pairs) + 1e-20 * np.ptp(y) ** 2:
        break
else:
    penalty = by_gcv(U, s, Vt)[0]"""
_MOST_KNOTS = 1000
_MOST_VALUES = 30_000_000


def spline_script(penalty: float | None, freedom: float | None, span: Span) -> Script:
    imports = [NULL_SPACE]
    if penalty is not None:
        choice = _GIVEN.format(penalty=penalty)
    elif freedom is not None:
        choice = _FOR_FREEDOM.format(freedom=freedom)
        imports.append("from scipy.optimize import brentq")
    else:
        choice = _BY_GCV + _search(span)
        imports.append("from scipy.optimize import minimize_scalar")
    most = min(_MOST_KNOTS, _MOST_VALUES // max(span.distinct, 1))
    fit = _FIT.format(low=span.low, length=span.length, most=most, choice=textwrap.indent(choice, "    "))
    return Script(f"{BENDS}\n\n{fit}", tuple(imports))


def _search(span: Span) -> str:
    if not (coarse := span.coarse_knots):
        return _ON_EVERY_KNOT
    marks = textwrap.fill(repr(list(coarse[-1])), 96, subsequent_indent="    ", break_on_hyphens=False)
    strides = ", ".join(f"marks[::{(len(coarse[-1]) - 1) // (len(knots) - 1)}]" for knots in coarse)
    return _ON_FEW_KNOTS.format(marks=marks, coarse=f"[{strides}]", spare=KNOTS_PER_FREEDOM)
