"""The residuals and the small tree that is fitted to them, over the errors at each stage."""

from typing import Any

from regviz.figures.axis import Axis
from regviz.figures.charts import variable_axis
from regviz.figures.figure import Chart, Figure, Picture
from regviz.figures.looks import NEWEST_TREE, dot_size
from regviz.figures.marks import Curve, Dots, Mark, Rule
from regviz.figures.stage_errors import stage_chart, stage_errors
from regviz.figures.trees.plots import on_show, two_plots
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.queries.trees import LastTree
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ()


def wants(state: State) -> list[Query[Any]]:
    last_tree: Query[Any] = LastTree(state.model, state.document.data, Transect.across(state.view))
    return list(on_show(state, last_tree, stage_errors(state)))


def picture(state: State, results: Results) -> Picture:
    return two_plots(state, results, ("Tree by tree", "Residuals", "Errors"), _residuals, stage_chart)


def _residuals(state: State, results: Results) -> Chart:
    """The axis closes in only by halves, so that the residuals are seen to shrink."""
    if (step := results.value(LastTree)) is None:
        return Chart.saying(results.refusal(LastTree))
    points, axis = results.query(LastTree).data.training, state.view.axes[0]
    x, size = points.column(axis), 0.6 * dot_size(points.n)
    marks: list[Mark] = [Rule(y=0), Dots(x, step.residuals, "train", size, crowd=4, ids=points.ids)]
    title = f"Tree {step.number:,}, fitted to what was left" if step.number else "What the mean leaves"
    if step.curve is not None:
        marks.append(Curve(*step.curve, NEWEST_TREE, 2.5, key="tree"))
    elif step.fitted is not None:  # it may split on inputs that are not across the plot
        marks.append(Dots(x, step.fitted, NEWEST_TREE, size, shape="square", crowd=4, ids=points.ids, key="tree"))
    across = variable_axis(points, state.view, axis, titled=points.d > 1)
    up = Axis.covering(-step.reach, step.reach, label="Residual")
    return Chart(Figure(across, up, title=title), marks)
