"""A layer of the canvas: the queries it needs, and the marks it makes of their results."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from regviz.queries.query import Query
from regviz.ui.plot.figure import Swatch
from regviz.ui.plot.plot import Drag, Touch
from regviz.ui.plot.surface import Mark
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store


@dataclass(frozen=True)
class Drawing:
    marks: Sequence[Mark] = ()
    keys: tuple[Swatch, ...] = ()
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
    switch: ClassVar[Switch | None] = None
    watches: ClassVar[tuple[str, ...]] = ()  # the fields of the pointer that it depends on
    on_curves: ClassVar[bool] = True  # where y is up the canvas
    on_maps: ClassVar[bool] = False  # where an input is
    reveals_fit: ClassVar[bool] = False  # it must go when the fit is hidden for a guess

    def is_on(self, state: State) -> bool:
        view = state.view
        return (
            (self.on_curves if view.shows_output else self.on_maps)
            and (self.switch is None or self.name in view.layers)
            and (not self.reveals_fit or "fit" in view.layers)
            and self.applies(state)
        )

    def applies(self, state: State) -> bool:
        return True

    def wants(self, state: State) -> Sequence[Query[Any]]:
        return ()

    def draw(self, state: State, results: Results) -> Drawing:
        """Returning the same Drawing as last time repaints nothing."""
        raise NotImplementedError

    def press(self, store: Store, touch: Touch) -> Drag | None:
        """Take a press on one of the layer's handles. Handles win over points."""
        return None
