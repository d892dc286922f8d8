"""Putting a pair of columns on the canvas. The output never changes, and several inputs are never dropped."""

from collections.abc import Sequence
from dataclasses import replace

from regviz.data.roles import Roles
from regviz.expressions.tree import Expression
from regviz.scene.points import Points
from regviz.scene.view import View


def roles_showing(points: Points, pair: Sequence[Expression], *, adding: bool = False) -> Roles:
    """A column that is not an input joins them, or takes the place of a lone input that is not in the pair."""
    roles = points.roles
    new = [column for column in pair if column != roles.output and column not in points.usage.plotted]
    replaces = new and not adding and len(roles.inputs) == 1 and not set(points.usage.plotted) & set(pair)
    return replace(roles, inputs=(*(() if replaces else roles.inputs), *new))


def view_showing(view: View, points: Points, across: Expression, up: Expression) -> View:
    """A slice if y is in the pair, and otherwise a map. As it was, if either is not plotted."""
    variables = (*points.usage.plotted, points.roles.output)
    if across not in variables or up not in variables:
        return view
    view = replace(view, axes=(variables.index(across), variables.index(up)), maximised=None)
    return view if points.sample.d == 1 else view.with_picture("slice" if view.shows_output else "map")
