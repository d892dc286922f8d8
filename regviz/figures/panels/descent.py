"""An optimiser's loss step by step, one step worked out, and what became of the run."""

import math
from dataclasses import replace

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.figures.axis import Axis
from regviz.figures.charts import saying
from regviz.figures.figure import Chart, Figure, Phrase, Picture
from regviz.figures.looks import DESCENT_COLOUR
from regviz.figures.marks import Curve, Dots, Label, Rule
from regviz.notation import WEIGHT
from regviz.optimise.descent import MOST_STEPS, Run, diverging, largest_step, levelled
from regviz.optimise.settings import METHODS
from regviz.queries.descent import Descent
from regviz.queries.results import Results
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ()
_SHOWN = 3  # weights, or points of a batch


def wants(state: State) -> list[Descent]:
    return [Descent.of(state.document, state.view)]


def picture(state: State, results: Results) -> Picture:
    if (run := results.value(Descent)) is None:
        return saying(results.refusal(Descent))
    step = min(state.view.descent_step, run.last)
    phrases = [Phrase(state.document.model.describe(), "muted"), Phrase(f"Step {step:,}", "ink")]
    if run.optimiser.descends:
        phrases.append(Phrase(f"α = {text.number(run.step_size)}", "ink"))
    return Picture([_chart(run, step)], verdict(run, step), title=METHODS[run.optimiser.method], phrases=phrases)


def terse(chart: Chart) -> Chart:
    """For a small card."""
    marks = [replace(mark, label="") if isinstance(mark, Rule) else mark for mark in chart.marks]
    return Chart(replace(chart.figure, x=replace(chart.figure.x, label="")), marks)


def _chart(run: Run, step: int) -> Chart:
    losses, least = run.losses[: step + 1], float(run.objective.loss(run.objective.best))
    floor = max(least, losses.max() * 1e-15)
    if losses.max() > 8 * floor > 0:
        losses = np.maximum(losses, floor)
        up = Axis.covering(losses, floor, log=True, label="Loss J")
    else:
        up = Axis.covering(losses, least, zero=True, label="Loss J")
    span, steps = max(10, step), np.arange(step + 1)
    across = Axis(-0.03 * span, 1.03 * span, "Step", whole=True)
    few = slice(None) if step <= 30 else slice(-1, None)
    bottom, middle = floor if up.log else least, losses[(span + 3) // 4 : 3 * span // 4 + 1]
    clear = bottom if (middle > up.at(0.75)).any() else up.high  # of the curve
    rate = f"α = {text.number(run.step_size, 3)}  ·  " * run.optimiser.descends  # a stage hides its slider
    marks = [
        Rule(y=bottom, colour="accent", dashed=True, label="Least possible"),
        Curve(steps, losses, DESCENT_COLOUR, 2 if step < 300 or run.batches is None else 1),
        Dots(steps[few], losses[few], DESCENT_COLOUR, 6),
        Label(span / 2, clear, f"{rate}J = {text.rounded(run.losses[step])}", bold=True, backed=True),
    ]
    return Chart(Figure(across, up), marks)


def symbols(run: Run) -> str:
    objective = run.objective
    names = ("1",) * objective.lead + objective.expansion.names
    listed = ", ".join(names[: _SHOWN + 1]) + ", …" * (len(names) > _SHOWN + 1)
    intercept = f"the intercept {WEIGHT}₀ and then "
    words = f"{WEIGHT} is {intercept * objective.lead}the weights, and φᵢ is ({listed}) at point i."
    if objective.has_penalty:
        words += f" D is the identity{', with 0 for the intercept, which is not penalised' * objective.lead}."
    if math.isfinite(run.halving):
        words += f" After t steps, αₜ = α / (1 + t/{text.number(run.halving)})."
    return words


def worked_step(run: Run, step: int) -> str:
    """The numbers of the step that led here."""
    now = _vector(run.weights[step])
    if not step:
        return f"It starts at {WEIGHT} = {now}."
    if not run.optimiser.descends:
        return f"{WEIGHT} = {now}."
    before, rate = run.weights[step - 1], run.step_size_at(step - 1)
    points = None if run.batches is None else run.batches[step - 1]
    with np.errstate(all="ignore"):
        gradient = run.objective.gradient(before, points)
    words = f"{WEIGHT} = {_vector(before)} − {text.number(rate)} × {_vector(gradient)} = {now}"
    if points is None:
        return f"{words}."
    listed = ", ".join(str(point + 1) for point in points[: 2 * _SHOWN]) + ", …" * (len(points) > 2 * _SHOWN)
    return f"{words}, from point{'s' * (len(points) > 1)} {listed}."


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
    if run.batches is not None and step >= 200 and levelled(run, step) and run.batches.shape[1] < objective.n:
        if optimiser.decay:
            return f"Settling: the step has shrunk to {text.number(run.step_size_at(step), 2)}, and the jitter with it."
        return "Hovering: the points pull different ways, so a constant step never settles on the minimum."
    return f"Stopped after {MOST_STEPS:,} steps." if step == MOST_STEPS else ""


def _vector(values: Floats) -> str:
    values = np.where(np.abs(values) < 1e-14 * np.abs(values).max(), 0, values)  # rounding, where by hand it is 0
    shown = [text.number(value).replace("-", "−") for value in values[:_SHOWN]]
    return f"({', '.join(shown)}{', …' * (len(values) > _SHOWN)})"
