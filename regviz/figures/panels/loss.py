"""The loss L(r), with each point's residual on it."""

from dataclasses import replace

import numpy as np

from regviz import text
from regviz.figures.axis import Axis, round_step
from regviz.figures.charts import HIDDEN_FIT, saying
from regviz.figures.figure import Chart, Figure, Offer, Picture, Swatch
from regviz.figures.looks import dot_size
from regviz.figures.marks import Curve, Dots, Label, Mark, Rule
from regviz.models.loss import SQUARED, HuberLoss, Loss, QuantileLoss
from regviz.queries.costs import Costed, Costs
from regviz.queries.results import Results
from regviz.scene.scenes import Scene
from regviz.scene.settings import LossSettings
from regviz.scene.state import State
from regviz.scene.veils import TRAIN

WATCHES: tuple[str, ...] = ("before", "selection")
GRIP_AT = 0.7  # of the way along a quantile loss's right arm
_MOST_THRESHOLDS = 12  # from the middle to the frame's edge, beyond which the bend could not be seen


def wants(state: State) -> list[Costed]:
    """The second holds the axes still through a drag."""
    return [
        Costed.of(Scene(document, state.view)) for document in (state.document, state.pointer.before or state.document)
    ]


def picture(state: State, results: Results) -> Picture:
    offers = {"fan": Offer(state.view.settings(LossSettings).fan)} if "fan" in state.view.layers else {}
    if (found := results.value(Costed)) is None or not state.shows_fit:
        return saying(results.refusal(Costed) if state.shows_fit else HIDDEN_FIT, offers)
    data, loss = results.query(Costed).data.training, found.loss
    across, up = _axes(results.value(Costed, 1) or found, "r / σ" if data.has_error_bars else "r")
    r = np.sort(np.append(np.linspace(across.low, across.high, 160), 0))
    marks: list[Mark] = [Rule(x=0, colour="line")]
    legend = [Swatch(loss.describe().partition(",")[0].capitalize(), "accent")] * (type(loss) is not QuantileLoss)
    if isinstance(loss, HuberLoss):
        marks.append(Curve(r, SQUARED.of(r), "faint", 1.5, dashed=True))
        legend.append(Swatch("Squared", "faint", "dashed"))
    marks.append(Curve(r, loss.of(r), "accent", 2.5))
    arguments, ids = found.arguments[found.spread_out], data.ids[found.spread_out]
    shown = np.clip(arguments, across.low, across.high)
    inside, heights, size = shown == arguments, loss.of(shown), 0.8 * dot_size(data.n)
    marks.append(Dots(shown[inside], heights[inside], "train", size, alpha=0.85, at_edge=True, ids=ids[inside]))
    if not inside.all():
        marks.append(
            Dots(shown[~inside], heights[~inside], "train", size + 2, shape="triangle", at_edge=True, key="beyond")
        )
        legend.append(Swatch("Farther out", "train", "triangle"))
    if len(rows := data.rows_of(state.pointer.selection)):
        chosen = np.clip(found.arguments[rows], across.low, across.high)
        marks.append(Dots(chosen, loss.of(chosen), "accent", size + 9, hollow=True, at_edge=True, key="selected"))
    caption = "" if TRAIN in state.view.veils else _caption(found)
    chart = Chart(Figure(across, up, tuple(legend)), [*marks, *_grips(loss, across, up)])
    return Picture([chart], caption, offers=offers, stale=not results.fresh(Costed))


def _axes(found: Costs, argument: str) -> tuple[Axis, Axis]:
    loss, sizes = found.loss, np.abs(found.arguments[found.spread_out])
    reach = min(float(sizes[np.isfinite(sizes)].max(initial=0)) * 1.08, 1e90) or 1.0
    if isinstance(loss, HuberLoss) and loss.bend > 1e-6 * reach:
        reach = min(max(reach, 1.5 * loss.bend), _MOST_THRESHOLDS * loss.bend, 1e90)
    step = round_step(max(reach, 1e-90) / 5)
    reach = float(np.ceil(reach / step)) * step
    top = 2 * reach if type(loss) is QuantileLoss else float(loss.of(np.array(reach))) or reach
    up = Axis.covering(top, zero=True, label=f"Loss L({argument})")
    return Axis(-reach, reach, f"Residual {argument}"), replace(up, low=-0.05 * up.high)


def _grips(loss: Loss, across: Axis, up: Axis) -> list[Mark]:
    marks: list[Mark] = []
    if isinstance(loss, HuberLoss) and loss.bend > 0:
        x, y, words = np.array([-loss.bend, loss.bend]), np.full(2, up.at(0.72)), f"δ = {text.number(loss.bend, 3)}"
        marks += [Rule(x=side, colour="guess", width=1.5, dashed=True) for side in x.tolist()]
    elif type(loss) is QuantileLoss:
        x, words = np.array([GRIP_AT * across.high]), f"τ = {text.number(loss.quantile, 3)}"
        y = loss.of(x)
    else:
        return []
    return [
        *marks,
        Dots(x, y, "paper", 15, at_edge=True, key="under grips"),
        Dots(x, y, "guess", 15, hollow=True, at_edge=True, key="grips"),
        Dots(x, y, "guess", 7, at_edge=True),
        Label(x[-1], y[-1], words, "guess", offset=(0, -10), size=12, bold=True, backed=True),
    ]


def _caption(found: Costs) -> str:
    loss, total, count = found.loss, float(found.costs.sum()), len(found.costs)
    words = f"{loss.total_name[0].upper()}{loss.total_name[1:]} {text.rounded(total)}"
    if isinstance(loss, QuantileLoss):
        rounding = 1e-9 * np.abs(found.residuals).max()
        below, above = (int((side * found.residuals > rounding).sum()) for side in (-1, 1))
        return f"{words}. {below:,} below, {above:,} above, {count - below - above:,} on the curve."
    if isinstance(loss, HuberLoss):
        beyond = int((np.abs(found.arguments) > loss.bend).sum())
        return f"{words}. Beyond δ: {beyond:,} of {text.counted(count, 'point')}."
    if not 0 < total < np.inf or count < 2:
        return f"{words}."
    return f"{words}. The costliest point is {found.costs.max() / total:.0%} of it."
