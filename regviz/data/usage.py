"""What a frame and its roles come to: which rows are in use, and the sample that they make."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regviz import text
from regviz.arrays import LARGEST_VALUE, Bools, Floats, Ints, frozen
from regviz.data.column import Column, some
from regviz.data.design import Design, in_terms_of, logged_column, plotted
from regviz.data.frame import ADDED, LINE, Frame
from regviz.data.naming import title, written
from regviz.data.roles import Roles, columns_of
from regviz.data.sample import MOST_LEVELS, Groups, Sample, among_present
from regviz.data.variable import Levels, Variable
from regviz.data.weighing import from_column
from regviz.errors import InputError
from regviz.expressions.evaluation import FACTOR, Operand, by_level, evaluate, is_truth
from regviz.expressions.tree import Call, Constant, Expression, Reference, nodes


@dataclass(frozen=True, eq=False)
class Usage:
    """A row is excluded, or else skipped for want of a value, or else in use. The frame has read its columns."""

    frame: Frame
    roles: Roles

    def operand(self, expression: Expression) -> Operand:
        """In every row, with NaN where it has no finite value."""
        if expression not in self._evaluated:
            found = evaluate(expression, self._column)
            if not isinstance(expression, Reference) and found.levels is None:
                values = np.where(np.abs(found.values) <= LARGEST_VALUE, found.values, np.nan)
                found = found._replace(values=frozen(np.broadcast_to(values, self.frame.n).copy()))
            self._evaluated[expression] = found
        return self._evaluated[expression]

    @cached_property
    def _evaluated(self) -> dict[Expression, Operand]:
        return {}

    def _column(self, index: int) -> Operand:
        frame = self.frame
        if index == LINE:
            lines = np.arange(1.0, frame.n + 1) if frame.lines is None else frame.lines
            return Operand(np.where(lines == ADDED, np.nan, lines), name="line")
        return _operand(frame.columns[index])

    def gaps(self, expression: Expression) -> Bools | None:
        """The rows in which it has no value, if there are any."""
        if isinstance(expression, Reference) and expression.index != LINE:
            return self.frame.columns[expression.index].gaps
        return some(np.isnan(self.operand(expression).values))

    def _truth(self, expression: Expression) -> Floats:
        operand, names = self.operand(expression), self.frame.names
        if operand.levels is not None:
            truths = [{"true": 1, "yes": 1, "false": 0, "no": 0}.get(level.lower()) for level in operand.levels[:9]]
            if None in truths or operand.levels[9:]:
                example = f"{written(names, expression)} == '{operand.levels[0][:40]}'"
                raise InputError(f"{title(names, expression)} is text. To pick rows, compare it: {example}.")
            return by_level(truths, operand.values)
        if not is_truth(operand.values):
            raise InputError(f"{title(names, expression)} is not true or false. To pick rows, compare it, as with > 0.")
        truth: Floats = operand.values
        return truth

    @cached_property
    def filtered(self) -> Bools | None:
        """The rows for which the filter is false."""
        return None if self.roles.where is None else some(self._truth(self.roles.where) == 0)

    @cached_property
    def excluded(self) -> Bools | None:
        return _any(self.filtered, self.weightless, None if self.frame.marks is None else self.frame.marks > 0)

    @cached_property
    def weightless(self) -> Bools | None:
        return None if self.roles.weight is None else some(self.operand(self.roles.weight).values == 0)

    @cached_property
    def lacking(self) -> dict[Expression, Bools]:
        """The rows that each expression costs. A point that the user added needs no filter and no weight."""
        roles, lines = self.roles, self.frame.lines
        needed = (*roles.inputs, roles.output, *self.plotted)
        gaps = {expression: self.gaps(expression) for expression in dict.fromkeys(needed)}
        for condition in filter(None, (roles.where, roles.test, roles.weighing)):
            if condition not in gaps and (missing := self.gaps(condition)) is not None:
                gaps[condition] = missing if lines is None else missing & (lines != ADDED)
        return {expression: missing for expression, missing in gaps.items() if missing is not None}

    @cached_property
    def rows(self) -> Bools | slice:
        """Those in use."""
        unused = _any(self.excluded, *self.lacking.values())
        return slice(None) if unused is None else ~unused

    @property
    def excluded_count(self) -> int:
        return 0 if self.excluded is None else int(np.count_nonzero(self.excluded))

    def why_unused(self, row: int) -> str | None:
        frame = self.frame
        if frame.marks is not None and frame.marks[row]:
            return frame.reasons[int(frame.marks[row]) - 1]
        if self.filtered is not None and self.filtered[row]:
            return "Left out by the filter"
        if self.weightless is not None and self.weightless[row]:
            return "Its weight is zero"
        for expression, missing in self.lacking.items():
            if missing[row]:
                codes = (frame.columns[index].coded for index in columns_of(expression))
                lack = "A missing-value code" if any(c is not None and c[row] for c in codes) else "No value"
                return f"{lack} for {title(frame.names, expression)}"
        return None

    @cached_property
    def plotted(self) -> tuple[Expression, ...]:
        """The variables that the inputs are plotted by, with categories last."""
        return tuple(sorted(plotted(self.roles.inputs), key=self._is_category))

    def _is_category(self, expression: Expression) -> bool:
        return self.operand(expression).levels is not None

    def variable(self, expression: Expression) -> Variable:
        if isinstance(expression, Reference) and expression.index != LINE:
            return self.frame.columns[expression.index].variable
        names, logged = self.frame.names, logged_column(expression)
        source = logged and (title(names, Reference(logged[0])), logged[1])
        operand = self.operand(expression)
        return Variable(
            title(names, expression),
            operand.is_date,
            None if operand.levels is None else Levels(operand.levels),
            source,
        )

    @cached_property
    def sample(self) -> Sample:
        roles, rows = self.roles, self.rows

        def values(expression: Expression) -> Floats:
            found: Floats = self.operand(expression).values[rows]
            return found

        terms = [term for term in roles.inputs if not self._is_category(term)]
        ids, places = self.frame.ids[rows], _side_by_side([values(each) for each in self.plotted])
        sample = Sample(
            places,
            values(roles.output),
            tuple(map(self.variable, self.plotted)),
            self.variable(roles.output),
            ids,
            self._weights(),
            has_error_bars=roles.error is not None,
            absolute_errors=roles.error is not None and roles.absolute,
            given_folds=values(as_factor(roles.folds)) if roles.folds else None,
            given_tests=self._truth(roles.test)[rows] == 1 if roles.test else None,
            groups=self._groups(as_factor(roles.group), values(as_factor(roles.group))) if roles.group else None,
        )
        if tuple(terms) == self.plotted:
            return sample
        design = Design(
            tuple(in_terms_of(self.plotted, term) for term in terms),
            tuple(title(self.frame.names, term) for term in terms),
            tuple(self.plotted.index(term) for term in roles.inputs if term not in terms),
        )
        return sample.designed(design, [values(term) for term in terms])

    def _weights(self) -> Floats | None:
        weights = None if self.frame.weights is None else self.frame.weights[self.rows]
        if (role := self.roles.weighing) is not None:
            values, name, lines = self.operand(role).values, title(self.frame.names, role), self._column(LINE).values
            given = from_column(values, name, lines, self.rows, errors=self.roles.error is not None)
            weights = given if weights is None else given * weights
        return None if weights is None or (weights == 1).all() else frozen(weights)

    def _groups(self, expression: Expression, values: Floats) -> Groups:
        variable, known = self.variable(expression), ~np.isnan(values)
        distinct, places = np.unique(values[known], return_inverse=True)
        if len(distinct) > MOST_LEVELS:
            raise InputError(
                f"{variable.name} has {len(distinct):,} levels; the most groups there may be is {MOST_LEVELS}."
            )
        codes = np.full(len(values), -1)
        codes[known] = places
        return Groups(variable.name, tuple(self.shown(expression, value) for value in distinct.tolist()), frozen(codes))

    def shown(self, expression: Expression, value: float) -> str:
        """Exactly."""
        operand = self.operand(expression)
        if np.isnan(value):
            return ""
        if operand.levels is not None:
            return operand.levels[int(value)]
        return text.date(value) if operand.is_date else text.exact(value)

    def cell(self, expression: Expression, row: int) -> str:
        """As it was written, where that is known."""
        operand = self.operand(expression)
        if (written := operand.written) and written.levels and not np.isnan(code := written.values[row]):
            return written.levels[int(code)]
        return self.shown(expression, operand.values[row])

    @cached_property
    def aside(self) -> tuple[Ints, tuple[Floats, ...]]:
        """The excluded rows' ids, and their values of each of the sample's variables, or NaN."""
        rows = np.empty(0, np.intp) if self.excluded is None else np.flatnonzero(self.excluded)
        columns = []
        for expression, variable in zip((*self.plotted, self.roles.output), self.sample.variables, strict=True):
            operand = self.operand(expression)
            values = operand.values[rows]
            columns.append(values if operand.levels is None else among_present(values, operand.levels, variable))
        return self.frame.ids[rows], tuple(columns)

    @property
    def notes(self) -> tuple[str, ...]:
        """On how the table was read, and on the rows that were skipped."""
        frame, roles = self.frame, self.roles
        among = np.ones(frame.n, bool) if self.excluded is None else ~self.excluded
        numeric = (term for term in roles.inputs if not (isinstance(term, Call) and term.function == FACTOR))
        columns = columns_of(*numeric, roles.output, *filter(None, [roles.weighing]))
        conditions = columns_of(*filter(None, (roles.where, roles.test)))
        notes = list(frame.notes_on(columns, among))
        notes += [note for note in frame.notes_on(conditions, among) if note not in notes and "Skipped" not in note]
        if frame.source is not None and (noted := _any(*(frame.columns[i].gaps for i in columns))) is not None:
            among &= ~noted
        for expression, missing in self.lacking.items():
            if (lost := missing & among).any():
                line = text.number(self._column(LINE).values[lost.argmax()], 15)
                rows, name = text.counted(int(lost.sum()), "row"), title(frame.names, expression)
                lack = "is neither true nor false" if expression in (roles.where, roles.test) else "has no finite value"
                notes.append(f"Skipped {rows} where {name} {lack}, first on line {line}.")
                among &= ~lost
        for index in columns_of(*roles.inputs, *filter(None, (roles.group, roles.folds, roles.where, roles.test))):
            notes += _note_on_case(frame.columns[index].variable)
        return tuple(notes)


def as_factor(expression: Expression) -> Expression:
    return Call(FACTOR, (expression,))


def usage_of(frame: Frame, roles: Roles) -> Usage:
    """Reads the columns that the roles need, and refuses roles that cannot work."""
    if not roles.inputs:
        raise InputError("Choose at least one column for x.")
    if not all(0 <= index < len(frame.columns) for index in roles.columns):
        raise InputError("The inputs and the output must be among the columns.")
    if roles.output in roles.inputs:
        name = title(frame.names, roles.output)
        raise InputError(f"'{name}' is both an input and the output, so it would predict itself.")
    if roles.weight and roles.error:
        raise InputError("Give weights or error bars, not both.")
    for number in (roles.output, roles.weighing):
        if isinstance(number, Reference) and number.index != LINE:
            frame = frame.reading_numbers(number.index)
    frame = frame.reading(roles.columns)
    usage = Usage(
        frame.reading_written(_wanted_as_text(frame, roles)), replace(roles, inputs=tuple(dict.fromkeys(roles.inputs)))
    )
    for noun, number in (("the output", roles.output), ("a weight", roles.weight), ("an error bar", roles.error)):
        if number and usage.operand(number).levels is not None:
            raise InputError(f"{title(frame.names, number)} is text, and {noun} must be a number.")
    if roles.label is not None:
        usage.operand(roles.label)
    return usage


def require_rows(usage: Usage) -> None:
    if usage.frame.n and not len(usage.frame.ids[usage.rows]):
        if usage.filtered is not None and usage.excluded_count == usage.frame.n:
            raise InputError("No row passes the filter.")
        if usage.weightless is not None and usage.excluded_count == usage.frame.n:
            raise InputError("Every weight is zero, which leaves no row to fit.")
        needed = filter(None, (*usage.roles.inputs, usage.roles.output, usage.roles.weighing))
        names = (f"'{title(usage.frame.names, each)}'" for each in needed)
        raise InputError(
            f"No row {'that is left ' * (usage.excluded is not None)}has a value in each of {', '.join(names)}."
        )


def _note_on_case(variable: Variable) -> list[str]:
    """Male and male are a slip, but Aa and aa are two genotypes, so they are not merged."""
    firsts: dict[str, str] = {}
    for level in (variable.levels or ())[: 4 * MOST_LEVELS]:
        if (first := firsts.setdefault(level.casefold(), level)) != level:
            return [f"In {variable.name}, '{first[:40]}' and '{level[:40]}' are taken for two different values."]
    return []


def _operand(column: Column) -> Operand:
    variable, written = column.variable, _operand(column.written) if column.written else None
    return Operand(column.usable, variable.levels, variable.is_date, variable.name, written)


def _wanted_as_text(frame: Frame, roles: Roles) -> list[int]:
    """A label is shown as it was written. A word among numbers, such as "control" among doses, is a level too."""
    levelled, quoted = [roles.group, roles.folds], [roles.label]
    for node in (node for _, root in (*roles.optional(), *enumerate(roles.inputs)) for node in nodes(root)):
        if isinstance(node, Call) and node.function == FACTOR:
            levelled += node.arguments
        elif isinstance(node, Call) and any(
            isinstance(a, Constant) and isinstance(a.value, str) for a in node.arguments
        ):
            quoted += node.arguments
    plain = {each.index: each in quoted for each in (*levelled, *quoted) if isinstance(each, Reference)}
    columns = {index: frame.columns[index] for index in plain if index != LINE}
    return [i for i, column in columns.items() if column.gaps is not None or (plain[i] and not column.variable.is_date)]


def _any(*flags: Bools | None) -> Bools | None:
    """The rows that any of these marks, if there are some."""
    given = [each for each in flags if each is not None]
    either = None if not given else given[0] if len(given) == 1 else np.logical_or.reduce(given)
    return either if either is not None and either.any() else None


def _side_by_side(columns: list[Floats]) -> Floats:
    return columns[0][:, None] if len(columns) == 1 else np.column_stack(columns)  # one needs no copy
