"""The two plots of each inside, either of which can have all the room."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from regviz.figures.charts import HIDDEN_FIT
from regviz.figures.figure import Chart, Picture
from regviz.queries.results import Results
from regviz.scene.settings import TreeSettings
from regviz.scene.state import State

T = TypeVar("T")


def on_show(state: State, first: T, second: T) -> Sequence[T]:
    return {"both": (first, second), "first": (first,), "second": (second,)}[state.view.settings(TreeSettings).plots]


def two_plots(
    state: State, results: Results, titles: tuple[str, str, str], *charts: Callable[[State, Results], Chart]
) -> Picture:
    """`titles` are for both plots, the first and the second."""
    title = titles[("both", "first", "second").index(state.view.settings(TreeSettings).plots)]
    if state.hides_own_fit:
        return Picture([Chart.saying(HIDDEN_FIT)], title=title)
    made = [chart(state, results) for chart in on_show(state, *charts)]
    return Picture(made if made[0].marks else made[:1], title=title)  # one says why there is nothing
