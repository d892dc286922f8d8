"""Source code that fits an additive model without regviz."""

import textwrap

import numpy as np

from regviz.models.additive.reml import FIRST_RATIO, FLATTEST, LARGEST_RATIO, SMALLEST_SHARE, UNSEEN
from regviz.models.additive.terms import Terms
from regviz.models.capabilities import Script
from regviz.models.smoothing.scripts import BENDS, NULL_SPACE

_FIT = """\
def fit(X, y, w=1.0):
    low = np.array({lows!r})
    length = np.array({lengths!r})
    knots = [
{knots}
    ]
    splines = [bends(np.array(each)) for each in knots]
    owner = np.repeat(range(len(knots)), [spline(np.zeros(1)).shape[1] for spline in splines])

    def columns(X):  # a line for each input, which is not penalised, and then its curves
        U = (X - low) / length
        return np.hstack([U, *(spline(u) for spline, u in zip(splines, U.T))])

    w = w * np.ones(len(y))
    total, means, mean = w.sum(), np.average(columns(X), 0, w), np.average(y, weights=w)
    root = np.sqrt(w / total)
    lines, curves = np.hsplit((columns(X) - means) * root[:, None], [len(knots)])
    B, rest = unexplained(curves, lines), unexplained((y - mean) * root, lines)
    G, sizes = B.T @ B, np.bincount(owner, (root**2 @ columns(X) ** 2)[len(knots) :], len(knots)) + 1e-40
{choice}
    theta = np.linalg.solve(G + np.diag(1 / variances[owner]), B.T @ rest)
    slopes = np.linalg.lstsq(lines, (y - mean) * root - curves @ theta, rcond=1e-6)[0]
    return lambda X: mean + (columns(X) - means) @ np.append(slopes, theta)
"""
_GIVEN = "variances = total / np.maximum({penalties!r}, total * sizes / {largest:g})"
_BY_REML = f"""\
spare = len(y) - 1 - np.linalg.matrix_rank(lines, 3e-6)
left_over = np.bincount(owner, G.diagonal(), len(knots))
traces = np.maximum(left_over, {SMALLEST_SHARE:g} * sizes)

def reml(phi):  # -2 log likelihood and its gradient, where 1 / penalty = expm1(phi) / traces
    variances = (np.expm1(phi) / traces)[owner]
    A = np.eye(len(G)) + G * variances
    u = np.linalg.solve(A, B.T @ rest)
    least = max(rest @ rest - (B.T @ rest) @ (variances * u), 0) + 1e-12 * np.sum((root * (y - mean)) ** 2) + 1e-300
    slopes = np.bincount(owner, np.linalg.solve(A, G).diagonal() - spare * u**2 / least, len(knots))
    return spare * np.log(least) + np.linalg.slogdet(A)[1], slopes * np.exp(phi) / traces

phi = np.full(len(knots), {FLATTEST:g})
if spare > 1 and len(G):
    for j in set(owner):
        own = np.sort(G.diagonal()[owner == j])
        phi[j] = np.log1p(traces[j] * {FIRST_RATIO:g} / max(own[len(own) // 2], {100 / LARGEST_RATIO:g} * sizes[j]))
    seen = left_over > {UNSEEN * SMALLEST_SHARE:g} * sizes
    highest = np.where(seen, np.log1p(traces * {LARGEST_RATIO:g} / sizes), {FLATTEST:g})
    bounds = [({FLATTEST:g}, most) for most in highest]
    phi = minimize(reml, np.minimum(phi, highest), jac=True, bounds=bounds, options={{"ftol": 0, "gtol": 1e-9}}).x
variances = np.expm1(phi) / traces"""


def additive_script(penalty: float | tuple[float, ...] | None, terms: Terms) -> Script:
    imports = [NULL_SPACE]
    if penalty is None:
        choice = _BY_REML
        imports.append("from scipy.optimize import minimize")
    else:
        choice = _GIVEN.format(penalties=np.resize(penalty, len(terms.each)).tolist(), largest=LARGEST_RATIO)
    knots = "\n".join(f"        {term.curves.knots.tolist()!r}," for term in terms.each)
    lows, lengths = [term.low for term in terms.each], [term.length for term in terms.each]
    fit = _FIT.format(lows=lows, lengths=lengths, knots=knots, choice=textwrap.indent(choice, "    "))
    return Script(f"{BENDS}\n\n{fit}", tuple(imports))
