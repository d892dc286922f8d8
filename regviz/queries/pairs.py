"""A table's columns, ranked by how strongly they go with y, and each pair of the strongest."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.data.association import Association, association
from regviz.data.roles import columns_of
from regviz.data.usage import Usage
from regviz.data.variable import Variable
from regviz.errors import InputError
from regviz.expressions.tree import Expression, Reference
from regviz.queries.query import Ask, Query
from regviz.queries.rows import OtherColumns
from regviz.scene.view import Range, padded
from regviz.work import steps

MOST_COLUMNS = 12  # with y
MOST_CATEGORIES = 12  # levels of a text column that is not an input; with more it is taken for names


@dataclass(frozen=True, eq=False)
class PairedColumn:
    expression: Expression
    variable: Variable
    places: Floats  # for each point of the sample. A category's are shaken, so that they do not hide each other
    span: Range  # for an axis
    is_input: bool


@dataclass(frozen=True, eq=False)
class Pairs:
    ids: Ints
    columns: tuple[PairedColumn, ...]  # y, then the strongest first
    associations: dict[tuple[int, int], Association]  # by two places among those, the lower first
    candidates: int  # how many there were to choose from, without y
    shuffled: Ints  # the points in an order that is fair to cut short


@dataclass(frozen=True)
class Paired(Query[Pairs]):
    batch = True
    usage: Usage

    def run(self, ask: Ask) -> Pairs:
        usage, data = self.usage, self.usage.sample
        if data.n < 2:
            raise InputError("A correlation needs at least 2 points.")
        found = [(usage.roles.output, data.output, data.y)]
        found += [(term, data.inputs[index], data.column(index)) for index, term in enumerate(usage.plotted)]
        found += self._others(ask)

        def between(one: int, other: int) -> Association:
            (_, first, a), (_, second, b) = found[one], found[other]
            return association(a, b, (first.levels is not None, second.levels is not None))

        with_y = {index: between(0, index) for index in steps(range(1, len(found)))}
        kept = [0, *sorted(with_y, key=lambda index: -with_y[index].strength)][:MOST_COLUMNS]
        pairs = steps(list(combinations(range(len(kept)), 2)))
        associations = {(i, j): between(kept[i], kept[j]) if i else with_y[kept[j]] for i, j in pairs}
        columns = tuple(_column(*found[index], is_input=0 < index <= data.d, seed=index) for index in kept)
        return Pairs(data.ids, columns, associations, len(with_y), np.random.default_rng(0).permutation(data.n))

    def _others(self, ask: Ask) -> Iterator[tuple[Expression, Variable, Floats]]:
        """The columns that are not plotted, and neither name nor split the rows."""
        usage, frame, roles = self.usage, self.usage.frame, self.usage.roles
        apart = (role for role in (roles.label, roles.folds, roles.test) if isinstance(role, Reference))
        taken = columns_of(*usage.plotted, roles.output, *apart)
        others = {index: column for index, column in enumerate(frame.columns) if index not in taken}
        unread = frame.source is not None and any(column.values is None for column in others.values())
        from_file = {c.place: c for c in ask(OtherColumns(frame.source))} if frame.source and unread else {}
        for index, own in others.items():
            column = own if own.values is not None else from_file.get(own.place, own)
            if column.values is not None and len(column.variable.levels or ()) <= min(MOST_CATEGORIES, frame.n / 2):
                values = np.append(column.usable, np.full(frame.n - len(column.values), np.nan))[usage.rows]
                if not np.isnan(values).all():
                    yield Reference(index), column.variable, values


def _column(expression: Expression, variable: Variable, values: Floats, *, is_input: bool, seed: int) -> PairedColumn:
    if variable.levels is None:
        return PairedColumn(expression, variable, values, padded(np.nanmin(values), np.nanmax(values)), is_input)
    shaken = values + np.random.default_rng(seed).uniform(-0.25, 0.25, len(values))
    return PairedColumn(expression, variable, shaken, (-0.5, len(variable.levels) - 0.5), is_input)
