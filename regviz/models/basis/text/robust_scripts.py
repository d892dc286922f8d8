"""Source code that minimises a loss other than the squared. It is given Phi, y and w, and sets theta."""

from regviz.models.capabilities import Script
from regviz.models.loss import HuberLoss, Loss, QuantileLoss
from regviz.models.penalty import Penalty

_LINEAR_PROGRAM = """\
# A linear program in the positive and negative parts of theta and of the residuals.
tau, lasso, ones = {quantile!r}, {lasso!r} * penalised, sparse.eye(len(y))
costs = np.r_[lasso, lasso, 2 * tau * w, 2 * (1 - tau) * w]
parts = linprog(costs / w.mean(), A_eq=sparse.hstack([Phi, -Phi, ones, -ones]), b_eq=y / unit).x
theta = unit * (parts[: len(penalised)] - parts[len(penalised) : 2 * len(penalised)])"""
_REWEIGHTED = """\
# Each round is least squares on a quadratic that touches the objective from above.
ridge, lasso, tiny = {ridge!r}, {lasso!r}, 1e-12 * unit
share, target, reach = w, y, np.ones(len(penalised))
for _ in range(20_000):
    rows = np.vstack([Phi * np.sqrt(share)[:, None], np.diag(np.sqrt(penalised * (ridge + lasso / 2 / reach)))])
    sizes = np.linalg.norm(rows, axis=0) + 1e-300
    theta = np.linalg.lstsq(rows / sizes, np.r_[target * np.sqrt(share), 0 * reach])[0] / sizes
    size, reach = np.maximum(np.abs(y - Phi @ theta), tiny), np.abs(theta) + tiny
    before = share
{reweigh}
    if np.allclose(share, before, rtol=1e-10, atol=0):
        break"""
_QUANTILE = "    share, target = w / (2 * size), y + (2 * {quantile!r} - 1) * size"
_MEDIAN = 'np.quantile({size}, [0.5 - 1e-12, 0.5 + 1e-12], weights={counts}, method="inverted_cdf").mean()'
_HUBER = """\
    delta = {threshold}
    share = w * np.minimum(1, delta / {size})"""


def minimising(loss: Loss, penalty: Penalty, from_errors: bool) -> Script:
    """`penalised` is 1 for each column but the intercept's, and `unit` is the size of y."""
    if isinstance(loss, HuberLoss):
        size = "(size * np.sqrt(w))" if from_errors else "size"
        median = _MEDIAN.format(size=size, counts=None if from_errors else "w")
        threshold = repr(loss.threshold) if loss.threshold else f"1.345 / 0.6745 * {median}"
        reweigh = _HUBER.format(threshold=threshold, size=size)
        return Script(_REWEIGHTED.format(ridge=penalty.ridge, lasso=penalty.lasso, reweigh=reweigh))
    assert isinstance(loss, QuantileLoss)
    opening = "w = np.sqrt(w)  # the loss is of each residual over its error bar\n" * from_errors
    if penalty.ridge:
        reweigh = _QUANTILE.format(quantile=loss.quantile)
        return Script(opening + _REWEIGHTED.format(ridge=penalty.ridge, lasso=penalty.lasso, reweigh=reweigh))
    imports = "from scipy import sparse", "from scipy.optimize import linprog"
    return Script(opening + _LINEAR_PROGRAM.format(quantile=loss.quantile, lasso=penalty.lasso), imports)
