"""The weights behind a forest's prediction, over its errors as the trees join. The canvas has the trees."""

from functools import partial
from typing import Any

from regviz.figures.figure import Chart, Picture
from regviz.figures.insides import point_weights
from regviz.figures.stage_errors import stage_chart, stage_errors
from regviz.figures.trees.plots import on_show, two_plots
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.state import State

WATCHES = point_weights.WATCHES


def wants(state: State) -> list[Query[Any]]:
    return list(on_show(state, point_weights.wants(state)[0], stage_errors(state)))


def picture(state: State, results: Results) -> Picture:
    errors = partial(stage_chart, starred=False)  # which number of trees scores best is luck
    return two_plots(state, results, ("Forest", "Weights on the points", "Errors"), _weights, errors)


def _weights(state: State, results: Results) -> Chart:
    return point_weights.picture(state, results).charts[0]
