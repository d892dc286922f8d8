"""How the curve at one place varies with the curve at another, before the points are seen and after."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.figures.axis import Axis
from regviz.figures.charts import HIDDEN_FIT, variable_axis
from regviz.figures.figure import Chart, Figure, Multiples, Offer, Picture, Swatch
from regviz.figures.insides import point_weights
from regviz.figures.layers.plausible import COLOUR
from regviz.figures.marks import Band, Curve, Dots, Mark, Patch, Rule
from regviz.figures.places import explanation_for, settled
from regviz.queries.beliefs import Belief, Believed
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.settings import CovarianceSettings
from regviz.scene.state import State

WATCHES = point_weights.WATCHES
_MOST_POINTS_MARKED = 300


def wants(state: State) -> list[Query[Any]]:
    by_points = state.view.settings(CovarianceSettings).mode == "weights"
    return point_weights.wants(state) if by_points else [Believed.of(state)]


def picture(state: State, results: Results) -> Picture:
    mode, belief = state.view.settings(CovarianceSettings).mode, results.value(Believed)
    if mode == "weights":
        charts = point_weights.picture(state, results).charts
    elif state.hides_own_fit:
        charts = [Chart.saying(HIDDEN_FIT)]
    elif state.document.data.inputs[state.view.axes[0]].levels:
        charts = [Chart.saying("Put a number across the canvas to see the covariance along it.")]
    elif belief is None or (prior := belief.fit.prior_covariance) is None:
        charts = [Chart.saying(results.refusal())]
    else:
        data = results.query(Believed).data.training
        seen = data.column(state.view.axes[0])[: _MOST_POINTS_MARKED * (data.n <= _MOST_POINTS_MARKED)]
        with np.errstate(all="ignore"):
            charts = [(_kernel if mode == "kernel" else _matrices)(state, belief, np.square(prior.signal), seen)]
    return Picture(charts, title="Covariance", offers={"covariance": Offer(mode)})


def _kernel(state: State, belief: Belief, variance: float, seen: Floats) -> Chart:
    """One row of each matrix: that of the place which is pointed at."""
    data, axis, x, root = state.document.data, state.view.axes[0], belief.positions, belief.posterior.root
    hover = state.pointer.hover
    pointed = explanation_for(state, settled(state, hover) if hover else state.pointer.probe).at[axis]
    row = int(np.abs(x - pointed).argmin())
    before, after = variance * _correlations(belief, slice(row, row + 1))[0], root @ root[row]
    marks: list[Mark] = [Rule(y=0, colour="line"), Rule(x=x[row], colour="accent", dashed=True)]
    marks += [Band(x, 0 * x, before, "ink", 0.07), Curve(x, before, "ink", 2)]
    legend = [Swatch("Prior: the kernel", "ink")]
    if len(belief.fit.y):
        marks += [Dots(seen, 0, "faint", 5), Curve(x, after, COLOUR, 2)]
        legend.append(Swatch("Posterior", COLOUR))
    title = f"With the curve at {data.inputs[axis].plain_name} = {data.inputs[axis].shown(x[row], 3)}"
    up = Axis.covering([-0.2 * variance, 1.1 * variance])
    return Chart(Figure(variable_axis(data, state.view, axis, titled=False), up, tuple(legend), title), marks)


def _matrices(state: State, belief: Belief, variance: float, seen: Floats) -> Chart:
    """Each on its own scale, from dark at 0 or below to bright at its largest."""
    x, root = belief.positions, belief.posterior.root
    side = replace(variable_axis(state.document.data, state.view, state.view.axes[0], titled=False), grid=False)

    def cell(name: str, covariance: Floats, *marks: Mark) -> Chart:
        largest = float(covariance.diagonal().max())
        shares = np.clip(covariance / (largest or 1.0), 0, 1)
        figure = Figure(side, side.unlabelled(), title=f"{name}: 0 to {text.rounded(largest, 2)}")
        return Chart(figure, [Patch(x, x, shares), *marks])

    cells = [cell("Prior", variance * _correlations(belief, slice(None)))]
    if len(belief.fit.y):
        cells.append(cell("Posterior", root @ root.T, Dots(seen, seen, "#ffffff", 5)))
    return Chart(marks=[Multiples(cells)])


def _correlations(belief: Belief, rows: slice) -> Floats:
    assert belief.fit.prior_covariance is not None
    return belief.fit.prior_covariance.correlations(belief.inputs[rows], belief.inputs)
