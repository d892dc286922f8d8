"""What a table's rows bring to the canvas: those left out, those changed, and their names."""

from collections.abc import Hashable

import numpy as np

from regviz import text
from regviz.arrays import places_among
from regviz.data.frame import ADDED
from regviz.data.roles import columns_of
from regviz.expressions.tree import Reference
from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.looks import dot_size
from regviz.figures.marks import Callout, Dots, NameTags
from regviz.figures.places import shown, shown_aside
from regviz.queries.results import Results
from regviz.scene.state import State

_MOST_NAMED = 500
_MOST_TRIED = 80


class ExcludedPoints(Layer):
    name = "excluded"
    on_maps = True

    def applies(self, state: State) -> bool:
        return state.document.points.usage.excluded is not None

    def drawn_from(self, state: State, results: Results) -> Hashable:
        return state.document.points.usage, state.view.axes

    def draw(self, state: State, results: Results) -> Drawing:
        ids, x, y = shown_aside(state.document.points, state.view)
        if not len(ids):
            return NOTHING
        dots = Dots(x, y, "faint", dot_size(state.document.points.frame.n), shape="cross", alpha=0.7, crowd=2, ids=ids)
        return Drawing([dots], (Swatch("Excluded", "faint", "cross"),), cached=len(ids) > 300)


class ChangedPoints(Layer):
    name = "edited"
    on_maps = True

    def applies(self, state: State) -> bool:
        points = state.document.points
        return points.measured and any(column.edited is not None for column in points.frame.columns)

    def draw(self, state: State, results: Results) -> Drawing:
        points, (x, y) = state.document.points, shown(state.document.data, state.view)
        edited, added = (rows[points.usage.rows] for rows in points.changed_rows)
        if not (changed := edited | added).any():
            return NOTHING
        words = " or ".join(word for word, rows in (("edited", edited), ("added", added)) if rows.any()).capitalize()
        rings = Dots(x[changed], y[changed], "guess", dot_size(len(x)) + 6, hollow=True)
        return Drawing([rings], (Swatch(words, "guess", "ring"),))


class PointNames(Layer):
    """As many as there is room for, the outlying ones first."""

    name = "names"
    on_maps = True

    def applies(self, state: State) -> bool:
        return state.document.points.roles.label is not None and 0 < state.document.data.n <= _MOST_NAMED

    def drawn_from(self, state: State, results: Results) -> Hashable:
        return state.document.points.usage, state.view.axes, state.view.ranges, state.document.callouts

    def draw(self, state: State, results: Results) -> Drawing:
        points, view = state.document.points, state.view
        assert points.roles.label is not None
        x, y = shown(points.sample, view)
        across, up = ((at - low) / (high - low) for at, (low, high) in ((x, view.x_range), (y, view.y_range)))
        order = np.argsort(-np.hypot(across - np.median(across), up - np.median(up)), kind="stable")
        called_out = np.isin(points.sample.ids, [c.row for c in state.document.callouts if c.row is not None])
        order = order[((np.maximum(abs(across - 0.5), abs(up - 0.5)) <= 0.5) & ~called_out)[order]][:_MOST_TRIED]
        rows = np.arange(points.frame.n)[points.usage.rows][order].tolist()
        names = tuple(points.usage.cell(points.roles.label, row)[:30] for row in rows)
        return Drawing([NameTags(x[order], y[order], names, dot_size(len(x)) / 2)])


class PointCard(Layer):
    """Which row a point is: the one that is pointed at, or else the one that is selected."""

    name = "card"
    watches = ("pointed", "selection", "dragged_from")
    on_maps, exported = True, False

    def applies(self, state: State) -> bool:
        points, pointer = state.document.points, state.pointer
        known = points.measured or points.usage.excluded is not None or points.frame.weights is not None
        return known and pointer.dragged_from is None and (pointer.pointed is not None or len(pointer.selection) == 1)

    def draw(self, state: State, results: Results) -> Drawing:
        points, pointer, view = state.document.points, state.pointer, state.view
        ids = pointer.selection if pointer.pointed is None else np.array([pointer.pointed])
        for known, x, y in ((points.sample.ids, *shown(points.sample, view)), shown_aside(points, view)):
            for place in places_among(known, ids).tolist():
                at, lines = (x[place], y[place]), about_row(state, int(points.frame.rows_of(ids)[0]))
                return Drawing([Dots(*at, "ink", 16, hollow=True), Callout(*at, tuple(lines))])
        return NOTHING


def about_row(state: State, row: int) -> list[str]:
    points = state.document.points
    usage, roles, lines = points.usage, points.roles, points.frame.lines
    line = f"point {row + 1}" if lines is None else "added" if lines[row] == ADDED else f"line {lines[row]:,}"
    name = usage.cell(roles.label, row)[:60] if roles.label else ""
    shown_columns = columns_of(*roles.inputs, roles.output, *filter(None, [roles.group]))
    listed = shown_columns if len(shown_columns) <= 6 else (*shown_columns[:5], *columns_of(roles.output)[:1])
    values = [f"{points.frame.names[index][:40]}: {usage.cell(Reference(index), row)[:40] or '–'}" for index in listed]
    if roles.weighing:
        given = usage.operand(roles.weighing).values[row]
        values.append(f"{'Error bar' if roles.error else 'Weight'}: {'–' if np.isnan(given) else text.number(given)}")
    if points.frame.weights is not None and (own := points.frame.weights[row]) != 1:
        values.append(f"Weight by hand: {text.number(own)}")
    remark = usage.why_unused(row) or ("Edited" if points.changed_rows[0][row] else "")
    return [f"{name}, {line}" if name else line.capitalize(), *values, *filter(None, [remark])]
