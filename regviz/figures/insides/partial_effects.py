"""Each input's part of an additive fit, with its band and its partial residuals, all on one scale."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz.arrays import Bools, Floats
from regviz.data.sample import Sample
from regviz.figures.axis import Axis
from regviz.figures.charts import EVERYWHERE, HIDDEN_FIT, fit_colour, variable_axis
from regviz.figures.figure import Chart, Figure, Multiples, Picture
from regviz.figures.marks import Band, Boxes, Curve, Dots, Mark, Rule, Segments
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.smoothness import Effect, Effects
from regviz.scene.controls import is_bare
from regviz.scene.state import State
from regviz.text import number, shortened

WATCHES: tuple[str, ...] = ("selection",)
_TITLE = "Partial effects"
_MOST_SHOWN, _MOST_MAXIMISED = 6, 20
_BAR = 0.35  # half the width of a level's


def wants(state: State) -> list[Query[Any]]:
    return [Effects(state.model, state.document.data)]


def picture(state: State, results: Results) -> Picture:
    if state.hides_own_fit or (found := results.value(Effects)) is None:
        return Picture([Chart.saying(HIDDEN_FIT if state.hides_own_fit else results.refusal())], title=_TITLE)
    (every, ids), data = found, results.query(Effects).data
    effects, selected = shown_effects(state, every), np.isin(ids, state.pointer.selection)
    up = Axis.covering(0, *(part for effect in effects for part in (effect.curve, effect.residuals)))
    cells = [_cell(state, data, effect, up, selected, len(effects)) for effect in effects]
    words = [f"What {'it' if len(every) == 1 else 'each'} adds to {shortened(data.output.name, 14)}, with a 95% band."]
    if len(effects) < len(every):
        words.append(f"{len(effects)} of {len(every)} inputs: the canvas’s, and the largest.")
    if len(ids) < data.training.n:
        words.append(f"{len(ids):,} of the points are drawn.")
    chart = cells[0] if len(cells) == 1 else Chart(Figure(), [Multiples(cells)])
    return Picture([chart], "" if is_bare(state.staging.controls) else " ".join(words), title=_TITLE)


def shown_effects(state: State, effects: list[Effect]) -> list[Effect]:
    """In their own order: the one across the canvas, and as many of the largest as there is room for."""
    most = _MOST_MAXIMISED if state.view.maximised else _MOST_SHOWN
    ranked = sorted(range(len(effects)), key=lambda i: (effects[i].variable != state.view.axes[0], -effects[i].size))
    return [effects[index] for index in sorted(ranked[:most])]


def _cell(state: State, data: Sample, effect: Effect, up: Axis, selected: Bools, count: int) -> Chart:
    colour, variable, x = fit_colour(state.document), effect.variable, effect.points
    across, levels = Axis.covering(effect.places), None if variable is None else data.inputs[variable].levels
    if variable is not None:
        own = variable_axis(data, state.view, variable, titled=False)
        across = own if count == 1 else replace(own, low=across.low, high=across.high)
    if levels:
        names = tuple((place, shortened(name, 24 // len(levels) + 2)) for place, name in across.named or ())
        across, x = replace(across, low=-0.6, high=len(levels) - 0.4, named=names, grid=False), x + _scatter(len(x))
    size = (5.0 if count == 1 else 3.5) - (len(x) > 300)
    marks: list[Mark] = [EVERYWHERE] * (count > 1 and variable == state.view.axes[0] and state.view.shows_output)
    marks += [Rule(y=0, colour="line"), Dots(x, effect.residuals, "muted", size, alpha=0.55, crowd=count)]
    marks += _heights(effect, colour) if levels else _curve(effect, colour)
    if selected.any():
        marks.append(Dots(x[selected], effect.residuals[selected], "ink", 9, hollow=True, crowd=count))
    title = shortened(effect.name, 40 if count == 1 else 16)
    if not (levels or is_bare(state.staging.controls)):
        title += f", {number(round(effect.freedom, 1))} df"
    return Chart(Figure(across, up, title=title), marks)


def _curve(effect: Effect, colour: str) -> list[Mark]:
    band = [] if effect.band is None else [Band(effect.places, *effect.band, colour, 0.22)]
    return [*band, Curve(effect.places, effect.curve, colour, 2.25)]


def _heights(effect: Effect, colour: str) -> list[Mark]:
    left, right, band = effect.places - _BAR, effect.places + _BAR, effect.band
    boxes = [] if band is None else [Boxes(left, band.low, right, band.high, colour, alpha=0.22)]
    return [*boxes, Segments(left, effect.curve, right, effect.curve, colour, 2.25)]


def _scatter(count: int) -> Floats:
    """Spreads a level's points across its bar, by the golden ratio."""
    return (np.arange(count) * 0.618034 % 1 - 0.5) * 1.6 * _BAR
