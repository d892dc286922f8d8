"""The colour of each basis function, wherever it or its weight is drawn."""

from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np

from regviz.arrays import Ints
from regviz.figures.looks import SERIES_COUNT, level_colour, series
from regviz.figures.places import colouring
from regviz.scene.state import State

_SERIES = tuple(map(series, range(SERIES_COUNT)))


def function_colours(state: State, names: Sequence[str]) -> list[str]:
    """Where the points are coloured by level, a level's colour goes to its indicator and to no other function."""
    of_levels = {}
    if groups := colouring(state.document.data, state.view):
        of_levels = {
            f"{groups.name} = {level}": level_colour(i) for i, level in enumerate(groups.levels[:SERIES_COUNT])
        }
    spare = cycle([colour for colour in _SERIES if colour not in of_levels.values()] or ["muted"])
    return [of_levels.get(name) or next(spare) for name in names]


def by_colour(colours: Sequence[str], count: int) -> Iterator[tuple[str, Ints]]:
    """The first `count` functions, in one bunch for each colour: a mark for each function would be slow to paint."""
    each = np.array(colours[:count])
    return ((colour, np.flatnonzero(each == colour)) for colour in dict.fromkeys(colours[:count]))
