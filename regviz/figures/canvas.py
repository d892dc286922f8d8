"""The canvas's axes, and what its layers add up to."""

from collections.abc import Iterable
from dataclasses import replace

from regviz.figures.axis import Axis
from regviz.figures.charts import variable_axis
from regviz.figures.figure import Figure, Swatch
from regviz.figures.layer import Drawing
from regviz.figures.places import colouring_category, snap_step
from regviz.scene.state import State
from regviz.scene.view import View


def canvas_figure(state: State) -> Figure:
    data, view = state.document.data, state.view

    def axis(index: int) -> Axis:
        plain = variable_axis(data, view, index)
        return replace(plain, grid_step=snap_step(view.ranges[index])) if state.pointer.snap else plain

    across, up = view.axes
    return Figure(axis(across), axis(up), scale=None if view.shows_output else variable_axis(data, view, -1))


def legend_of(drawings: Iterable[Drawing]) -> tuple[Swatch, ...]:
    """From the top layer down."""
    return tuple(dict.fromkeys(swatch for drawing in reversed(list(drawings)) for swatch in drawing.legend))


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
    listed = ", ".join(f"{variable.plain_name} = {variable.shown(value, 6)}" for variable, value in held)
    return listed and f"Held: {listed}"
