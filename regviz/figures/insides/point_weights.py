"""The equivalent kernel: how much each point's y counts in one prediction."""

from typing import Any

import numpy as np

from regviz.figures.axis import Axis
from regviz.figures.charts import HIDDEN_FIT, variable_axis
from regviz.figures.figure import Chart, Figure, Picture
from regviz.figures.marks import Dots, Mark, Rule, Segments
from regviz.figures.places import explanation_for, settled
from regviz.queries.inspection import Explained
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ("probe", "hover")


def wants(state: State) -> list[Query[Any]]:
    hover = state.pointer.hover
    return [explanation_for(state, settled(state, hover) if hover else state.pointer.probe)]


def picture(state: State, results: Results) -> Picture:
    if state.hides_own_fit:
        chart = Chart.saying(HIDDEN_FIT)
    else:
        chart = Chart.saying(results.refusal()) if results.value(Explained) is None else _chart(state, results)
    return Picture([chart], title="Weights on the points")


def _chart(state: State, results: Results) -> Chart:
    found, query, axis = results.value(Explained), results.query(Explained), state.view.axes[0]
    if found is None or found.weights is None:
        return Chart.saying("This fit is not a fixed weighted sum of the y values.")
    counting = np.flatnonzero(found.weights)
    x, weights = query.data.column(axis)[counting], found.weights[counting]
    at = query.data.inputs[axis].shown(query.at[axis], 6)
    marks: list[Mark] = [Rule(y=0, colour="line"), Rule(x=query.at[axis], colour="accent", dashed=True)]
    if len(x) <= 300:
        marks.append(Segments(x, 0, x, weights, "series1", 1.5))
    if query.data.n <= 300:
        marks.append(Dots(query.data.column(axis), 0, "faint", 5))
    marks.append(Dots(x, weights, "series1", 7 if len(x) <= 300 else 3, crowd=4))
    title = f"Shares in the prediction at {query.data.inputs[axis].plain_name} = {at}"
    message = "The prediction here is undefined." if np.isnan(found.prediction) else ""
    across = variable_axis(query.data, state.view, axis, titled=False)
    return Chart(Figure(across, Axis.covering(weights, zero=True), title=title, message=message), marks)
