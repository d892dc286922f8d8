"""Least squares as maximum likelihood: a bell of noise stands on the curve at each point."""

import math

import numpy as np

from regviz import text
from regviz.arrays import Floats, Ints
from regviz.figures.axis import Axis
from regviz.figures.layer import Drawing, Layer, Switch
from regviz.figures.marks import Boxes, Curve, Label, Mark, Segments, Tint
from regviz.figures.places import shown
from regviz.models.inference.wording import in_powers_of_ten
from regviz.queries.noise import CurveLikelihood, Plausibility
from regviz.queries.results import Results
from regviz.scene.state import State

MOST_BELLS = 12
_Z = np.linspace(-3.2, 3.2, 41)


class _OfLikelihood(Layer):
    watches = ("hovered_fold", "before")
    reveals_fit = True

    def applies(self, state: State) -> bool:
        return Bells.name in state.view.layers and state.shown_fold is None

    def wants(self, state: State) -> list[CurveLikelihood]:
        return [CurveLikelihood.of(state.scene)]


class Bells(_OfLikelihood):
    name = "bells"
    switch = Switch(
        "Likelihood bells", "Gaussian noise round the curve. Least squares makes the product of the bars largest."
    )

    def draw(self, state: State, results: Results) -> Drawing:
        if (found := results.value(CurveLikelihood)) is None:
            return Drawing(note=(results.refusal() or "") if state.document.data.n else "")
        x, y = shown(results.query(CurveLikelihood).data.training, state.view)
        low, high = state.view.x_range
        rows = _spaced(x, low, high)
        reach = (high - low) * min(0.1, 0.7 / max(len(rows), 1))
        marks = _bells(x[rows], y[rows], found.heights[rows], found.sigmas[rows], reach) if len(rows) else []
        note = f"Bells on {len(rows)} of {len(x):,} points. L uses them all." if len(x) > MOST_BELLS else ""
        return Drawing(marks, note=note)


class LikelihoodGauge(_OfLikelihood):
    """The bells' product. It is a layer of its own so as to lie over the points and the curves."""

    name = "likelihood"

    def draw(self, state: State, results: Results) -> Drawing:
        if (found := results.value(CurveLikelihood)) is None:
            return Drawing()
        across, up = Axis(*state.view.x_range), Axis(*state.view.y_range)
        x, y = shown((state.pointer.before or state.document).data, state.view)
        right = up.share(y[across.share(x) > 0.55])
        at_top = np.count_nonzero(right > 0.6) < np.count_nonzero(right < 0.4)  # in the emptier corner
        foot, head = (0.68, 0.93) if at_top else (0.03, 0.28)
        lines = (
            ("Product of the bars", 11, -25),
            (f"L = {from_logarithm(found.log_likelihood)}", 15, -7),
            (f"ln L = {text.number(found.log_likelihood, 3).replace('-', '−')}", 13, 13),
        )
        marks: list[Mark] = [
            Label(across.at(0.925), up.at((foot + head) / 2 - 0.02), words, "train", anchor=(1, 0.5),
                  offset=(0, 1.25 * drop), size=size, bold=size > 11, backed=True, key=f"reading {index}")
            for index, (words, size, drop) in enumerate(lines)
        ]  # fmt: skip
        if not math.isnan(found.best):
            left, right = across.at(0.94), across.at(0.98)
            level = up.at(foot + (head - foot) * _fullness(found))
            marks += [
                Boxes(left, up.at(foot), right, up.at(head), "train", alpha=0.1, outlined=True, key="tube"),
                Boxes(left, up.at(foot), right, level, "train", key="level"),
                Label(across.at(0.96), up.at(head), "best", "train", offset=(0, -1), backed=True, key="best"),
            ]
        return Drawing(marks)


def from_logarithm(logarithm: float) -> str:
    """The number itself, even where a float could not hold it."""
    if abs(logarithm) < 6:
        return text.number(math.exp(logarithm), 3)
    if not abs(logarithm) < 1e9:
        return "almost 0"
    digits, power = in_powers_of_ten(logarithm, 2)
    return f"{digits} × 10{text.raised(power)}"


def _fullness(found: Plausibility) -> float:
    """The least SSE over this curve's. It rises with L, but unlike L it can be seen to from far away."""
    return 1 / (1 + 2 * found.gap / len(found.heights))


def _spaced(x: Floats, low: float, high: float) -> Ints:
    """Every row or, of many, the first in each of some equal stretches of the view."""
    if len(x) <= MOST_BELLS:
        return np.arange(len(x))
    places = (x - low) / (high - low) * (MOST_BELLS - 2)
    stretches = (np.abs(places - middle - 0.4) < 0.25 for middle in range(MOST_BELLS - 2))
    return np.array([inside.argmax() for inside in stretches if inside.any()], np.intp)


def _bells(x: Floats, y: Floats, heights: Floats, sigmas: Floats, reach: float) -> list[Mark]:
    """The densest place of all reaches `reach` to the right."""
    peaks = reach * sigmas.min() / sigmas
    across, up = x[:, None] + np.outer(peaks, np.exp(-(_Z**2) / 2)), heights[:, None] + np.outer(sigmas, _Z)
    with np.errstate(all="ignore"):
        bars = peaks * np.exp(-(((y - heights) / sigmas) ** 2) / 2)
    outline = (np.column_stack((side, np.full(len(x), np.nan))).ravel() for side in (across, up))
    return [
        *(Tint(across[i], up[i], "train", 0.13, key=f"bell {i + 1}") for i in range(len(x))),
        Segments(x, np.minimum(up[:, 0], y), x, np.maximum(up[:, -1], y), "faint", key="bases"),
        Curve(next(outline), next(outline), "train", 1.25, alpha=0.7, key="outlines"),
        Segments(x, y, x + bars, y, "train", 4, key="bars"),
    ]
