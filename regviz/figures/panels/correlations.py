"""Which columns go together: y against each of them, or a scatterplot matrix."""

import textwrap
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from regviz import text
from regviz.arrays import Ints, places_among
from regviz.data.association import Association
from regviz.figures.axis import Axis
from regviz.figures.charts import EVERYWHERE, saying
from regviz.figures.figure import Chart, Figure, Multiples, Offer, Picture
from regviz.figures.marks import Dots, Inscriptions, Label, Mark
from regviz.queries.pairs import Paired, PairedColumn, Pairs
from regviz.queries.results import Results
from regviz.scene.settings import CorrelationSettings
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ("selection", "before")
_MOST_DOTS = 24_000  # in the whole picture; a third of that in a card
_MOST_IN_A_CELL = 2000
_MOST_FOLLOWING = 2000  # more points wait for the end of a drag
_MEASURES = {"η": "η is for a category: 0 to 1, with no sign.", "V": "V is Cramér’s, for two categories."}


@dataclass(frozen=True)
class PairGrid:
    """Which pair each cell stands for."""

    count: int  # of columns, with y
    is_matrix: bool
    roomy: bool

    @classmethod
    def of(cls, state: State, available: int) -> "PairGrid":
        settings, roomy = state.view.settings(CorrelationSettings), state.view.maximised == "correlations"
        is_matrix = settings.view == "matrix" if settings.view else roomy and available > 2
        most = (settings.columns or 10) if roomy else 4 if is_matrix else 10
        return cls(min(most, available), is_matrix, roomy)

    @property
    def cells(self) -> list[tuple[int, int]]:
        """Row by row, the column that is up each cell and the one across it."""
        places = range(self.count)
        return list(product(places, places)) if self.is_matrix else [(0, across) for across in places[1:]]

    @property
    def dots(self) -> int:
        """The most in each cell."""
        plots = sum(up < across for up, across in self.cells)
        return min(_MOST_IN_A_CELL, _MOST_DOTS // (1 if self.roomy else 3) // plots // 50 * 50)

    def holding(self, charts: list[Chart], key: str) -> Multiples:
        return Multiples(charts, self.count if self.is_matrix else None, key=key)


def wants(state: State) -> list[Paired]:
    document, before = state.document, state.pointer.before
    return [Paired((before if before and document.data.n > _MOST_FOLLOWING else document).points.usage)]


def picture(state: State, results: Results) -> Picture:
    if (pairs := results.value(Paired)) is None:
        return replace(saying(results.refusal()), phrases=[])
    grid, available = PairGrid.of(state, len(pairs.columns)), len(pairs.columns)
    cells = [_cell(pairs, grid, up, across) for up, across in grid.cells]
    marks = [grid.holding(cells, "cells")]
    if len(chosen := places_among(pairs.ids, state.pointer.selection)):
        lit = [_lit(pairs, grid, *cell, chart.figure, chosen) for cell, chart in zip(grid.cells, cells, strict=True)]
        marks.append(grid.holding(lit, "selection"))
    offers = {"view": Offer("matrix" if grid.is_matrix else "output")}
    if grid.roomy and available > 3:
        counts = {str(count): f"{count} columns" for count in range(3, available + 1)}
        offers["columns"] = Offer(str(grid.count), counts)
    return Picture([Chart(marks=marks)], _caption(pairs, grid), phrases=[], offers=offers)


def shown_association(found: Association, *, named: bool = True) -> str:
    if np.isnan(found.value):
        return "no correlation is defined" if named else text.number(found.value)
    value = f"{round(found.value, 2) + 0.0:.2f}".replace("-", "−")
    return f"{found.symbol} = {value}" if named else value if found.symbol == "r" else f"{found.symbol} {value}"


def _cell(pairs: Pairs, grid: PairGrid, up: int, across: int) -> Chart:
    if up == across:
        return _name(pairs.columns[up], is_output=up == 0, roomy=grid.roomy)
    found = pairs.associations[min(up, across), max(up, across)]
    colour = "muted" if found.symbol != "r" else "guess" if found.value < 0 else "series0"
    words, frame = shown_association(found, named=False), Axis(named=())
    if up > across:
        size, strong = 11 + 15 * found.strength**2, found.strength >= 0.5
        number = Inscriptions(0.5, 0.5, (1, 1), (words,), "ink" if strong else "muted", size, bold=strong, needed=True)
        return Chart(Figure(frame, frame), [replace(EVERYWHERE, colour=colour, alpha=_tint(found, 0.5)), number])
    x, y, rows = pairs.columns[across], pairs.columns[up], pairs.shuffled[: grid.dots]
    alpha = 0.85 if len(rows) <= 100 else 0.5 if len(rows) <= 500 else 0.3
    dots = Dots(x.places[rows], y.places[rows], "muted", _dot_size(grid, len(rows)), alpha=alpha, key="points")
    figure = Figure(Axis(*x.span, named=()), Axis(*y.span, named=()))
    if grid.is_matrix:
        return Chart(figure, [dots])
    along, high = figure.x.share(dots.x), figure.y.share(dots.y) > 0.65
    side = int(np.count_nonzero(high & (along > 0.6)) <= np.count_nonzero(high & (along < 0.4)))  # the emptier corner
    figure = Figure(_axis(x), _axis(y)) if grid.roomy else figure
    top, size = figure.y.at(1.06 if grid.roomy else 1.15), 18 if grid.roomy else 12
    label = Label(x.span[side], top, words, anchor=(side, 0), offset=(0, 0), size=size, bold=found.strength >= 0.5)
    ground = replace(EVERYWHERE, colour=colour, alpha=_tint(found, 0.2))
    return Chart(replace(figure, y=replace(figure.y, high=top), title=x.variable.name), [ground, dots, label])


def _axis(column: PairedColumn) -> Axis:
    variable = column.variable
    named = None if variable.levels is None else tuple(enumerate(level[:12] for level in variable.levels))
    return Axis(*column.span, dates=variable.is_date, named=named, grid=False)


def _tint(found: Association, most: float) -> float:
    return 0.01 + most * found.strength**2


def _dot_size(grid: PairGrid, count: int) -> float:
    large = grid.count <= 3 or (grid.roomy and (grid.count <= 6 or not grid.is_matrix))
    return (4.0 if count <= 100 else 2.5) + 2 * large


def _name(column: PairedColumn, *, is_output: bool, roomy: bool) -> Chart:
    """With its part in the fit under it."""
    name = column.variable.name
    lines = textwrap.wrap(name, max(14, len(name) * 2 // 3), max_lines=2, placeholder="…") or [name]
    role, size = "output" if is_output else "input" if column.is_input else "", 12 if roomy else 11
    top, colour = -(len(lines) - 1 + bool(role)) / 2, "accent" if role else "ink"

    def line(index: int, words: str, colour: str, size: int, *, bold: bool) -> Label:
        offset = (0, (top + index) * 14)
        return Label(0.5, 0.5, words, colour, anchor=(0.5, 0.5), offset=offset, size=size, bold=bold)

    marks: list[Mark] = [line(index, words, colour, size, bold=roomy) for index, words in enumerate(lines)]
    return Chart(marks=marks + ([line(len(lines), role, "muted", 11, bold=False)] if role else []))


def _lit(pairs: Pairs, grid: PairGrid, up: int, across: int, figure: Figure, chosen: Ints) -> Chart:
    """The selection, in a frame of the same size as the cell's own."""
    if up >= across:
        return Chart()
    rows = chosen[:: len(chosen) // (grid.dots // 2) + 1]
    size = 7 if len(rows) <= 5 else _dot_size(grid, len(pairs.ids)) + 1
    return Chart(figure, [Dots(pairs.columns[across].places[rows], pairs.columns[up].places[rows], "accent", size)])


def _caption(pairs: Pairs, grid: PairGrid) -> str:
    y, shown, n = pairs.columns[0].variable.name, grid.count - 1, len(pairs.ids)
    if shown < pairs.candidates:
        first = f"The {shown} of {pairs.candidates:,} columns that go most strongly with {y}."
    else:
        first = f"Correlations with {y}, the strongest first." if shown > 1 else f"The correlation with {y}."
        first = f"Columns that go most strongly with {y} come first." if grid.is_matrix and shown > 1 else first
    symbols = {pairs.associations[cell].symbol for cell in grid.cells if cell[0] < cell[1]}
    thinned = [f"{grid.dots:,} of {n:,} points are drawn; all are counted."] * (n > grid.dots)
    return " ".join([first, *(words for symbol, words in _MEASURES.items() if symbol in symbols), *thinned])
