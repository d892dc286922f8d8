"""Why this prediction? Each point's weight in it."""

import numpy as np

from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.looks import dot_size
from regviz.figures.marks import Curve, Dots, Label, Mark, Rule
from regviz.figures.places import explanation_for, shown
from regviz.queries.inspection import Explained
from regviz.queries.results import Results
from regviz.scene.state import State

_SIZES = 8
_MOST_HALOS = 100_000  # more would only cover each other


class Probe(Layer):
    name = "probe"
    watches = ("tool", "probe")
    on_maps = True
    reveals_fit = True

    def applies(self, state: State) -> bool:
        return state.pointer.tool == "probe" and state.document.hand is None

    def wants(self, state: State) -> list[Explained]:
        return [explanation_for(state, state.pointer.probe)]

    def draw(self, state: State, results: Results) -> Drawing:
        if (found := results.value(Explained)) is None:
            return NOTHING
        query, view = results.query(Explained), state.view
        data, at = query.data, query.at[view.axes[0]]
        height = found.prediction if view.shows_output else query.at[view.axes[1]]
        marks: list[Mark] = [Rule(x=at, dashed=True)] if view.shows_output else []
        legend, note = [], ""
        if found.weights is None:
            note = "This fit is not a fixed weighted sum of the y values, so the points have no weights to show."
        elif np.isfinite(found.weights).all() and (largest := np.abs(found.weights).max()) > 0:
            rows = np.flatnonzero(np.abs(found.weights) > largest / (2 * _SIZES) ** 2)
            rows = rows[:: len(rows) // _MOST_HALOS + 1]
            (x, y), weights = (values[rows] for values in shown(data, view)), found.weights[rows]
            grades = np.round(_SIZES * np.sqrt(np.abs(weights) / largest)) * np.sign(weights)  # by area
            for sign, colour, name in (
                (1, "series1", "Weight in this prediction"),
                (-1, "series0", "Negative weight"),
            ):
                for grade in range(1, _SIZES + 1):
                    if (chosen := grades == sign * grade).any():
                        size = dot_size(data.n) * (1 + 2.6 * grade / _SIZES)
                        marks.append(Dots(x[chosen], y[chosen], colour, size, alpha=0.5, crowd=2 * _SIZES))
                legend += [Swatch(name, colour, "circle")] * bool((grades * sign > 0).any())
        if found.local_curve is not None and view.shows_output:
            marks.append(Curve(*found.local_curve, "guess", 2))
            legend.append(Swatch("Local fit", "guess"))
        where = ", ".join(data.inputs[a].shown(query.at[a], 6) for a in view.axes if a < data.d)
        caption = f"f({where}) = {data.output.shown(found.prediction, 3 if state.staging.in_lesson else 5)}"
        marks.append(Dots(at, height, "accent", 14, shape="diamond"))
        height = sum(view.y_range) / 2 if np.isnan(height) else height
        marks.append(Label(at, height, caption, size=13, bold=True, backed=True, roams=True, key="prediction"))
        return Drawing(marks, tuple(legend), note)
