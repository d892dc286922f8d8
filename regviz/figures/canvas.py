"""The canvas's axes, and what its layers add up to."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from regviz.figures.axis import Axis
from regviz.figures.charts import fit_colour, variable_axis
from regviz.figures.figure import Figure, Swatch
from regviz.figures.layer import Drawing
from regviz.figures.marks import Curve
from regviz.figures.places import colouring_category, snap_step
from regviz.scene.state import State
from regviz.scene.view import View

_LONGEST_MAP = 1.5


def canvas_figure(state: State) -> Figure:
    data, view = state.document.data, state.view

    def axis(index: int) -> Axis:
        plain = variable_axis(data, view, index)
        return replace(plain, grid_step=snap_step(view.ranges[index])) if state.pointer.snap else plain

    across, up = view.axes
    if view.shows_output:
        return Figure(axis(across), axis(up), legend_rows=1)
    # Inputs with like ranges share one scale, so that a round bump looks round.
    shape = np.ptp(view.x_range) / np.ptp(view.y_range)
    scale, same_units = variable_axis(data, view, -1), bool(1 / _LONGEST_MAP < shape < _LONGEST_MAP)
    return Figure(axis(across), axis(up), scale=scale, same_units=same_units, legend_rows=1)


def legend_of(state: State, drawings: Sequence[Drawing]) -> tuple[Swatch, ...]:
    """From the top layer down. The heading names the fit, which needs a label only among other curves."""
    legend = tuple(dict.fromkeys(swatch for drawing in reversed(drawings) for swatch in drawing.legend))
    lines = {swatch.colour for swatch in legend if swatch.look in ("line", "dashed")}
    colour = fit_colour(state.document)
    drawn = any(m.key == "fit" and m.colour == colour for m in _curves(drawings)) and state.document.data.n
    if not lines or colour in lines or not drawn:
        return legend
    rivals = any(pin.model != state.document.model and not pin.title for pin in state.document.pins)
    return Swatch(state.model.describe() if rivals else "Fit", colour), *legend


def _curves(drawings: Sequence[Drawing]) -> Iterator[Curve]:
    return (mark for drawing in drawings for mark in drawing.marks if isinstance(mark, Curve))


def note_of(drawings: Iterable[Drawing], on_the_fit: str) -> str:
    return " ".join(dict.fromkeys(filter(None, (on_the_fit, *(drawing.note for drawing in drawings)))))


def held_variables(view: View) -> list[int]:
    """Those off the axes that the picture depends on or gives to a new point, with y first."""
    output = len(view.ranges) - 1
    inputs = [index for index in range(output) if index not in view.axes and view.picture != "actual"]
    return [output, *inputs] if view.picture in ("map", "both") else inputs


def held_sentence(state: State) -> str:
    """Where the other inputs stand, for a figure, which has no sliders."""
    inputs, view = state.document.data.inputs, state.view
    each = colouring_category(state.document.data, view)  # it has a curve for each level
    held = [(inputs[index], view.held[index]) for index in held_variables(view) if index not in (len(inputs), each)]
    listed = ", ".join(f"{variable.plain_name} = {variable.shown(value, 5)}" for variable, value in held)
    return listed and f"Held: {listed}"
