"""A layer of the canvas: the queries it needs, and the marks it makes of their results. It keeps nothing."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from regviz.figures.figure import Swatch
from regviz.figures.marks import Dots, Mark
from regviz.figures.places import dot_scales
from regviz.figures.veiled import apart_from_colours
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.points import Points
from regviz.scene.state import State
from regviz.scene.veils import CANVAS
from regviz.scene.view import View


@dataclass(frozen=True)
class Drawing:
    marks: Sequence[Mark] = ()
    legend: tuple[Swatch, ...] = ()
    note: str = ""  # one plain sentence for the canvas
    cached: bool = field(default=False, kw_only=True)  # many marks that seldom change


@dataclass(frozen=True)
class Switch:
    """A layer's entry in the Show menu."""

    title: str
    tip: str
    shortcut: str = ""


NOTHING = Drawing()


class Layer:
    name: ClassVar[str]
    switch: ClassVar[Switch | None] = None  # with one, its name is also among the view's SWITCHED_LAYERS
    watches: ClassVar[tuple[str, ...]] = ()  # the fields of the pointer that it depends on
    on_curves: ClassVar[bool] = True  # where y is up the canvas
    on_maps: ClassVar[bool] = False  # where an input is
    reveals_fit: ClassVar[bool] = False  # it must go when the fit is hidden for a guess
    exported: ClassVar[bool] = True

    def is_on(self, state: State) -> bool:
        view = state.view
        return (
            (self.on_curves if view.shows_output else self.on_maps)
            and (self.switch is None or self.is_switched_on(state))
            and (not self.reveals_fit or state.shows_fit)
            and self.applies(state)
        )

    def is_switched_on(self, state: State) -> bool:
        return self.name in state.view.layers

    def switched(self, state: State, on: bool) -> View:
        return state.view.with_layer(self.name, on)

    def applies(self, state: State) -> bool:
        return True

    def wants(self, state: State) -> Sequence[Query[Any]]:
        return ()

    def draw(self, state: State, results: Results) -> Drawing:
        raise NotImplementedError

    def drawing(self, state: State, results: Results) -> Drawing:
        """With each point at the size of its weight, and without what is hidden until a click."""
        drawn, colours = self.draw(state, results), state.view.veils.colours_in(CANVAS)
        if state.document.data.weights is not None:
            drawn = replace(drawn, marks=[_weighed(mark, state.document.points) for mark in drawn.marks])
        if not colours:
            return drawn
        return replace(
            drawn, marks=apart_from_colours(drawn.marks, colours), legend=apart_from_colours(drawn.legend, colours)
        )

    def drawn_from(self, state: State, results: Results) -> Hashable:
        """For a costly drawing, all that it depends on. While that stays the same the screen keeps the old one."""
        return None

    def is_current(self, results: Results) -> bool:
        """Whether the drawing belongs to the state, and so need not be dimmed."""
        return results.fresh()


def _weighed(mark: Mark, points: Points) -> Mark:
    if not isinstance(mark, Dots) or mark.ids is None:
        return mark
    return replace(mark, scales=dot_scales(points, mark.ids))
