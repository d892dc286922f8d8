"""Source code that trains a network without regviz."""

import textwrap
from typing import TYPE_CHECKING

from regviz.models.capabilities import Script
from regviz.models.network import training
from regviz.models.network.units import ACTIVATIONS, FIRST_REACH, first_slope, parameter_count, prior_precision

if TYPE_CHECKING:
    from regviz.models.network.model import Network

_FIT = """\
def fit(X, y, w=1.0):
    units, w = {units}, w * np.ones(len(y))
    share = w / w.sum()
    mean = share @ y
    sd = np.sqrt(share @ (y - mean) ** 2) or 1.0
    target = (y - mean) / sd

    def inputs(X):
        return np.column_stack([np.ones(len(X)), (X - {centre!r}) / {spread!r}])

    def hidden(Z, theta):  # theta is the units' biases and slopes, then the output's weights and intercept
        a = Z @ theta[: Z.shape[1] * units].reshape(-1, units)
        return {apply}

    def with_best_output(first, penalty):
        h = hidden(Z, first)
        centred = h - share @ h
        ridge = max(penalty, {training.LEAST_RIDGE:g}) * np.eye(units)
        v = np.linalg.solve(share * centred.T @ centred + ridge, share * centred.T @ target)
        return np.concatenate([first, v, [-share @ h @ v]])

    def residuals(theta):
        return target - hidden(Z, theta) @ theta[-units - 1 : -1] - theta[-1]

    def penalty(mse):
        return {penalty}

    def objective(theta):
        return share @ residuals(theta) ** 2 + price @ theta**2

    Z, random = inputs(X), np.random.default_rng({seed})
    slopes = random.normal(size=(X.shape[1], units))
    slopes *= {slope!r} / np.linalg.norm(slopes, axis=0)
    centres = {reach!r} * (2 * (np.arange(units) + random.random(units)) / units - 1)
    theta = with_best_output(np.append(-{slope!r} * np.sign(slopes[0]) * centres, slopes), penalty(1))
    penalised, damping = np.ones(len(theta)), {training.FIRST_DAMPING!r}
    penalised[:units] = penalised[-1] = 0
    for _ in range({steps}):  # Levenberg-Marquardt
        h, price = hidden(Z, theta), penalty(share @ residuals(theta) ** 2) * penalised
        inner = Z[:, :, None] * (({derivative}) * theta[-units - 1 : -1])[:, None]
        J = np.column_stack([inner.reshape(len(y), -1), h, np.ones(len(y))])
        curvature, downhill = share * J.T @ J, share * J.T @ residuals(theta) - price * theta
        for attempt in range({training.TRIES}):
            A = curvature + np.diag(price + damping)
{solving}
            tried = with_best_output((theta + step)[: -units - 1], price.max())
            if objective(tried) <= objective(theta) * (1 + 1e-10):
                eased = max(damping / {training.EASING:g}, {training.LEAST_DAMPING:g})
                theta, damping = tried, damping if attempt else eased
                break
            damping = min(damping * {training.TIGHTENING:g}, 1e9)
    theta = with_best_output(theta[: -units - 1], penalty(share @ residuals(theta) ** 2))
    return lambda X: mean + sd * (hidden(inputs(X), theta) @ theta[-units - 1 : -1] + theta[-1])
"""
_EXACTLY = "step = np.linalg.solve(A, downhill)"
_ROUGHLY = f"step = cg(A, downhill, rtol=1e-150, maxiter={training.ROUNDS})[0]"


def network_script(model: "Network", inputs: int) -> Script:
    factored, scaling = parameter_count(model.units, inputs) <= training.MOST_FACTORED, model.scaling
    apply, derivative = ACTIVATIONS[model.activation].code
    body = _FIT.format(
        units=model.units,
        penalty=f"{prior_precision(inputs)!r} * (mse + {training.LEAST_NOISE}) / len(y)"
        if model.penalty is None
        else f"{model.penalty!r} / w.sum()",
        seed=model.seed,
        steps=model.steps,
        centre=list(scaling.centre) if scaling else 0.0,
        spread=list(scaling.spread) if scaling else 1.0,
        apply=apply,
        derivative=derivative,
        slope=first_slope(inputs),
        reach=FIRST_REACH,
        training=training,
        solving=textwrap.indent(_EXACTLY if factored else _ROUGHLY, 12 * " "),
    )
    return Script(body, () if factored else ("from scipy.sparse.linalg import cg",))
