"""Each optimiser's formula, one step worked out, and what became of the run."""

import math

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.optimise.descent import MOST_STEPS, Run, largest_step

_SHOWN = 3  # weights, or points of a batch


def formulas(method: str, decay: bool, penalised: bool) -> tuple[str, str]:
    """The update, and the loss that it lowers."""
    error, alpha = r"(f(x_i) - y_i)\,\phi_i", r"\alpha_t" if decay else r"\alpha"
    total, gram = rf"{{\textstyle\sum}}_i {error}", r"\Phi^\top \Phi" + r" + \lambda D" * penalised
    pull = r" + \tfrac{2\lambda}{n} \theta" * penalised
    sampled = rf"w \leftarrow w - {alpha}\, g, \quad g = "
    update = {
        "gradient": rf"w \leftarrow w - \alpha \nabla J / n, \quad \nabla J = 2 {total}"
        + r" + 2\lambda\theta" * penalised,
        "stochastic": rf"{sampled} 2 {error}{pull} \approx \nabla J / n",
        "mini-batch": rf"{sampled} \tfrac{{2}}{{m}} {total}{pull} \approx \nabla J / n",
        "newton": rf"w \leftarrow w - H^{{-1}} \nabla J, \quad H = 2 ({gram})",
        "normal": rf"w = ({gram})^{{-1}} \Phi^\top y",
    }[method]
    loss = r"J = {\textstyle\sum}_i (f(x_i) - y_i)^2" + r" + \lambda {\textstyle\sum}_j \theta_j^2" * penalised
    return update, rf"{loss}, \quad f(x_i) = w \cdot \phi_i"


def symbols(run: Run) -> str:
    objective, optimiser = run.objective, run.optimiser
    names = ("1",) * objective.lead + objective.expansion.names
    listed = ", ".join(names[: _SHOWN + 1]) + ", …" * (len(names) > _SHOWN + 1)
    words = f"w is {'the intercept and then ' * objective.lead}the weights θ, and φᵢ is ({listed}) at point i."
    if objective.has_penalty and objective.lead:
        words += " The intercept is not penalised."
    if objective.has_penalty and not optimiser.descends:
        words += " D is 1 on the diagonal for each θ."
    if math.isfinite(run.halving):
        words += f" After t steps, αₜ = α / (1 + t/{text.number(run.halving)})."
    return words


def worked_step(run: Run, step: int) -> str:
    """The numbers of the step that led here."""
    now = _vector(run.weights[step])
    if not step:
        return f"It starts at w = {now}."
    if not run.optimiser.descends:
        return f"w = {now}."
    before, rate = run.weights[step - 1], run.step_size_at(step - 1)
    points = None if run.batches is None else run.batches[step - 1]
    with np.errstate(all="ignore"):
        gradient = run.objective.gradient(before, points)
    words = f"w = {_vector(before)} − {text.number(rate)} × {_vector(gradient)} = {now}"
    if points is None:
        return f"{words}."
    listed = ", ".join(str(point + 1) for point in points[: 2 * _SHOWN]) + ", …" * (len(points) > 2 * _SHOWN)
    return f"{words}, from point{'s' * (len(points) > 1)} {listed}."


def diverging(run: Run, step: int) -> bool:
    if run.optimiser.random:
        return bool(run.losses[step] > 100 * run.losses[0] and run.outcome == "diverged") or (
            run.outcome == "diverged" and step == run.last
        )
    return run.optimiser.descends and run.outcome != "converged" and run.step_size >= largest_step(run.objective)


def verdict(run: Run, step: int) -> str:
    """What the run has come to; nothing while it is simply under way."""
    objective, optimiser, ended = run.objective, run.optimiser, step == run.last
    condition = objective.curvature.condition
    if diverging(run, step) and (step or ended):
        cure = "Try a smaller α." if optimiser.random else f"Keep α below {text.number(largest_step(objective), 3)}."
        return f"Diverging: each step overshoots the valley and lands higher up the far side. {cure}"
    if ended and run.outcome == "converged":
        if math.isinf(condition):
            return "At the least loss. Many weights share it, so the matrix has no inverse and this is one of them."
        return {
            "normal": "Solved outright, with no search.",
            "newton": "One step lands on the minimum, because this loss is exactly a quadratic.",
        }.get(optimiser.method, f"Converged in {text.counted(step, 'step')}, to the normal equations' answer.")
    least = float(objective.loss(objective.best))
    if step == MOST_STEPS and condition > 2000 and run.losses[step] > 1.001 * least:
        return (
            f"Still crawling along a narrow valley (condition number {text.number(condition, 2)}). "
            "Rescaled inputs or a penalty would widen it; Newton's method does not mind."
        )
    if run.batches is not None and step >= 200 and _levelled(run, step) and run.batches.shape[1] < objective.n:
        if optimiser.decay:
            return f"Settling: the step has shrunk to {text.number(run.step_size_at(step), 2)}, and the jitter with it."
        return "Hovering: the points pull different ways, so a constant step never settles on the minimum."
    return f"Stopped after {MOST_STEPS:,} steps." * (step == MOST_STEPS)


def _levelled(run: Run, step: int) -> bool:
    """Whether noise has taken over: the latest weights lie round the best ones, more than to one side."""
    recent = run.weights[step // 2 : step + 1]
    least, centre = run.objective.loss(np.array([run.objective.best, recent.mean(axis=0)]))
    return bool(centre - least < 0.5 * (run.losses[step // 2 : step + 1].mean() - least))


def _vector(values: Floats) -> str:
    values = np.where(np.abs(values) < 1e-14 * np.abs(values).max(), 0, values)  # rounding, where by hand it is 0
    shown = [text.number(value).replace("-", "−") for value in values[:_SHOWN]]
    return f"({', '.join(shown)}{', …' * (len(values) > _SHOWN)})"
