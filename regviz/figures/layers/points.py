"""The points. Those being dragged are drawn apart, so that the rest can be kept as a picture."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.data.sample import Groups, Sample
from regviz.figures.axis import Axis
from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.looks import MOST_STAMPS, dot_size, fold_shape, level_colour
from regviz.figures.marks import Dots, Mark, ShadedDots
from regviz.figures.places import MOST_SHADED, colouring, dot_scales, shown, some_in_view
from regviz.queries.results import Results
from regviz.scene.state import State, no_points

_WORTH_CACHING = 300
SPLIT_LEGEND = Swatch("Training points", "point", "circle"), Swatch("Test points", "held", "ring")


class StillPoints(Layer):
    """A layer of the points that are not moving, redrawn only when they or their look changes."""

    watches = ("dragged_from", "hovered_fold")

    def look(self, state: State) -> Hashable:
        """What the marks depend on, apart from the points."""
        return None

    def marks(self, state: State, data: Sample, still: slice | np.ndarray) -> Sequence[Mark]:
        raise NotImplementedError

    def legend(self, state: State, data: Sample) -> tuple[Swatch, ...]:
        return ()

    def draw(self, state: State, results: Results) -> Drawing:
        data, lifted = _still(state)
        still = np.delete(np.arange(data.n), lifted) if len(lifted) else slice(None)
        return Drawing(self.marks(state, data, still), self.legend(state, data), cached=data.n > _WORTH_CACHING)

    def drawn_from(self, state: State, results: Results) -> Hashable:
        data, lifted = _still(state)
        return data, len(lifted) > 0, state.view.axes, state.shown_fold is None, self.look(state)


def _still(state: State) -> tuple[Sample, Ints]:
    """The points as they were before any drag, and the rows that it has lifted out of them."""
    if (data := state.pointer.dragged_from) is None:
        return state.document.data, no_points()
    moving = data.rows_of(state.pointer.selection)
    return data, moving if data.n <= MOST_STAMPS or len(moving) > 1 else no_points()  # one is lost in a density


def places(state: State, data: Sample, rows: slice | np.ndarray) -> tuple[Floats, Floats]:
    x, y = shown(data, state.view)
    return x[rows], y[rows]


class PlainPoints(StillPoints):
    name = "points"

    def applies(self, state: State) -> bool:
        return "fold-colours" not in state.view.layers

    def look(self, state: State) -> Hashable:
        return (state.document.partition, state.shown_fold) if _shows_future(state) else None

    def marks(self, state: State, data: Sample, still: slice | np.ndarray) -> list[Mark]:
        (x, y), size, alpha = places(state, data, still), dot_size(data.n), 1 if data.n <= 400 else 0.7
        size = min(size, 6) if data.has_error_bars else size  # or a short bar is hidden behind its point
        if _shows_future(state):
            apart = state.document.partition.labels[: data.n][still] > (state.shown_fold or 0)
            others = Dots(x[apart], y[apart], "faint", size, alpha=0.5, ids=data.ids[still][apart])
        elif state.shown_fold is None and (groups := colouring(data, state.view)):
            tested = None if data.tested is None else data.tested[still]
            return _by_level(x, y, data.ids[still], groups.codes[still], tested, size)
        elif data.tested is not None:
            apart = data.tested[still]
            others = tested_dots(x[apart], y[apart], size, data.ids[still][apart])
        else:
            return [Dots(x, y, "point", size, alpha=alpha, ids=data.ids[still])]
        return [Dots(x[~apart], y[~apart], "point", size, alpha=alpha, ids=data.ids[still][~apart]), others]

    def legend(self, state: State, data: Sample) -> tuple[Swatch, ...]:
        if _shows_future(state):
            later = state.shown_fold != state.document.partition.count - 1
            return (Swatch("Still to come", "faint", "circle"),) if later else ()
        if state.shown_fold is not None:
            return ()
        if groups := colouring(data, state.view):
            return *_level_legend(groups), *(() if data.tested is None else [Swatch("Test points", "muted", "ring")])
        return () if data.tested is None else SPLIT_LEGEND


def _by_level(x: Floats, y: Floats, ids: Ints, codes: Ints, tested: Bools | None, size: float) -> list[Mark]:
    """A colour and a shape for each level. A test point is hollow."""
    levels, marks = (np.flatnonzero(np.bincount(codes + 1)) - 1).tolist(), list[Mark]()
    for level in levels:
        colour, shape = (level_colour(level), fold_shape(level)) if level >= 0 else ("point", "circle")
        for hollow in (False,) if tested is None else (False, True):
            rows = (codes == level) & (tested is None or tested == hollow)
            look = Dots(x[rows], y[rows], colour, size, shape=shape, hollow=hollow, alpha=0.85, crowd=len(levels) + 1)
            marks.append(replace(look, ids=ids[rows]))
    return marks


def _level_legend(groups: Groups) -> list[Swatch]:
    names = [level[:30] if not level[:1].isdigit() else f"{groups.name[:20]} {level[:30]}" for level in groups.levels]
    lacking, *counts = np.bincount(groups.codes + 1, minlength=len(names) + 1)
    swatches = [Swatch(name, level_colour(i), fold_shape(i)) for i, name in enumerate(names) if counts[i]]
    return swatches + ([Swatch(f"No {groups.name[:30]}", "point", "circle")] if lacking else [])


def _shows_future(state: State) -> bool:
    """Going forward, the points after the fold on show take no part in it."""
    return state.document.partition.forward and state.shown_fold is not None


def tested_dots(x: Floats, y: Floats, size: float, ids: Ints) -> Dots:
    """Hollow, since the fit does not rest on them."""
    return Dots(x, y, "held", size, hollow=True, ids=ids)


def shaded(state: State, data: Sample, rows: np.ndarray, grown: float = 0) -> ShadedDots:
    """Points on a map, each in the colour that the map has where it predicts that y."""
    shares = Axis(*state.view.ranges[-1]).share(data.y[rows])
    return ShadedDots(
        *places(state, data, rows),
        shares,
        dot_size(data.n) + 1 + grown,
        dot_scales(state.document.points, data.ids[rows]),
    )


class MapPoints(PlainPoints):
    name = "map-points"
    on_curves, on_maps = False, True

    def look(self, state: State) -> Hashable:
        return state.view.ranges if state.document.data.n > MOST_SHADED else state.view.ranges[-1]

    def marks(self, state: State, data: Sample, still: slice | np.ndarray) -> list[Mark]:
        rows = some_in_view(data, state.view)[0]
        rows = rows if isinstance(still, slice) else rows[np.isin(rows, still)]
        if data.tested is None:
            return [shaded(state, data, rows)]
        tested = rows[data.tested[rows]]  # each keeps the colour of its y, as a dot inside its ring
        rings = tested_dots(*places(state, data, tested), dot_size(data.n) + 3, data.ids[tested])
        return [shaded(state, data, rows[~data.tested[rows]]), shaded(state, data, tested, -5), rings]

    def legend(self, state: State, data: Sample) -> tuple[Swatch, ...]:
        return *some_in_view(data, state.view)[1], *(() if data.tested is None else SPLIT_LEGEND[1:])


class MovingPoints(Layer):
    name = "selection"
    watches = ("selection", "dragged_from")
    on_maps, exported = True, False

    def draw(self, state: State, results: Results) -> Drawing:
        data, selection = state.document.data, state.selected
        if not len(selection):
            return NOTHING
        x, y = places(state, data, selection)
        size = dot_size(data.n)
        if len(selection) > 2000:
            return Drawing([Dots(x, y, "accent", size)])
        scales = dot_scales(state.document.points, data.ids[selection])
        around = None if scales is None else (size * scales + 9) / (size + 9)
        ring = Dots(x, y, "accent", size + 9, hollow=True, scales=around)
        if state.view.shows_output:
            return Drawing([ring, Dots(x, y, "accent", size, scales=scales)])
        return Drawing([Dots(x, y, "paper", size + 12), ring, shaded(state, data, selection)])
