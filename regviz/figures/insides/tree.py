"""A tree's diagram, over the gain of every split that its chosen node could make."""

from typing import Any

from regviz.figures.figure import Chart, Picture
from regviz.figures.trees.diagram import diagram, lit_node
from regviz.figures.trees.gains import Lanes, gain_chart
from regviz.figures.trees.plots import on_show, two_plots
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.trees import Outlined, SplitGains
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ("node", "hover")


def wants(state: State) -> list[Query[Any]]:
    return [Outlined.of(state), *([SplitGains.of(state)] if shows_gains(state) else [])]


def picture(state: State, results: Results) -> Picture:
    return two_plots(state, results, ("Splits", "The tree", "The gain of each split"), _diagram, _gains)


def shows_gains(state: State) -> bool:
    return any(on_show(state, False, True))


def lanes_in(results: Results) -> Lanes | None:
    gains = results.value(SplitGains)
    return None if gains is None else Lanes(results.query(SplitGains).data, gains)


def _diagram(state: State, results: Results) -> Chart:
    if (outline := results.value(Outlined)) is None:
        return Chart.saying(results.refusal())
    data = results.query(Outlined).data
    return diagram(outline, data, lit_node(state, outline, data), outline.chosen if shows_gains(state) else None)


def _gains(state: State, results: Results) -> Chart:
    outline, lanes = results.value(Outlined), lanes_in(results)
    if outline is None or lanes is None:
        return Chart.saying(results.refusal())
    return gain_chart(lanes, outline.nodes[outline.chosen], state.view)
