"""The menu of each role."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from regviz.data.naming import title
from regviz.data.roles import Roles
from regviz.data.usage import as_factor
from regviz.expressions.evaluation import FACTOR, LOG_BASES
from regviz.expressions.tree import Call, Expression, Reference, rewritten
from regviz.scene import columns
from regviz.scene.points import Points
from regviz.ui.columns.chooser import RoleChooser
from regviz.ui.widgets.menus import Command, Item, Menu, plain_title
from regviz.validation.splits import Given, TestRows

_MOST_LISTED = 40  # the rest are in the dialog


def variable_items(chooser: RoleChooser, current: Expression, *, removable: bool = False) -> list[Item]:
    """For the output, an input, or a variable that several inputs share."""
    roles, is_output = chooser.roles, current == chooser.roles.output
    variable, recast = chooser.document.points.usage.variable(current), partial(_replaced, current)
    is_log = isinstance(current, Call) and current.function in LOG_BASES
    other = current.arguments[0] if isinstance(current, Call) and is_log else Call("log", (current,))
    is_factor = isinstance(current, Call) and current.function == FACTOR
    items: list[Item] = [
        Command(
            "log-scale",
            "&Log scale",
            lambda: chooser.choose(recast(roles, other)),
            tip="Fit the logarithm. The axis keeps the original units.",
            enabled=lambda: variable.levels is None and not variable.is_date,
            checked=lambda: is_log,
        ),
        Command("expression", "&Expression…", lambda: chooser.type_role("Expression", current, recast)),
    ]
    if not is_output and (is_factor or (isinstance(current, Reference) and variable.levels is None)):
        plain = current.arguments[0] if isinstance(current, Call) else as_factor(current)
        tip = "Take each of its values for a level, as with codes such as 1, 2 and 3."
        switch = partial(chooser.choose, recast(roles, plain))
        items.insert(1, Command("as-category", "As a &category", switch, tip=tip, checked=lambda: is_factor))
    if removable:
        kept = tuple(term for term in roles.inputs if term != current)
        items.append(Command("remove-input", "&Remove this input", lambda: chooser.choose(replace(roles, inputs=kept))))
    elif not is_output and len(roles.inputs) == 1:
        items.append(Menu("add-input", "&Add an input", lambda: new_input_items(chooser)))
    ticked = [current.arguments[0] if isinstance(current, Call) and (is_log or is_factor) else current]
    return [*items, None, *_column_items(chooser, lambda e: chooser.choose(recast(roles, e)), ticked, not is_output)]


def input_items(chooser: RoleChooser, place: int) -> list[Item]:
    inputs = chooser.roles.inputs
    return variable_items(chooser, inputs[place], removable=len(inputs) > 1)


def all_inputs_items(chooser: RoleChooser) -> list[Item]:
    names, terms = chooser.frame.names, enumerate(chooser.roles.inputs)
    own = [Menu(f"input-{i}", plain_title(title(names, term)), partial(input_items, chooser, i)) for i, term in terms]
    return [*own, None, Menu("add-input", "&Add an input", lambda: new_input_items(chooser))]


def new_input_items(chooser: RoleChooser) -> list[Item]:
    def added(roles: Roles, term: Expression) -> Roles:
        return replace(roles, inputs=(*roles.inputs, term))

    roles = chooser.roles
    unused = _column_items(chooser, lambda e: chooser.choose(added(roles, e)), without=(*roles.inputs, roles.output))
    others = (index for index in range(len(chooser.frame.columns)) if index not in roles.columns)
    numbers = [Reference(index) for index in others if chooser.frame.columns[index].variable.levels is None]
    everything = partial(chooser.choose, replace(roles, inputs=(*roles.inputs, *numbers)))
    return [
        Command("expression", "&Expression…", lambda: chooser.type_role("New input", None, added)),
        *[Command("all-numbers", "&All the other numbers", everything)] * (len(numbers) > 1),
        None,
        *unused,
    ]


def without_group(points: Points) -> str:
    """A category among several inputs colours a slice by itself."""
    data = points.sample
    return "Automatic" if data.d > 1 and any(variable.levels for variable in data.inputs) else "Nothing"


def optional_items(chooser: RoleChooser, role: str) -> list[Item]:
    """For the group or the label."""
    current = getattr(chooser.roles, role)

    def recast(roles: Roles, expression: Expression) -> Roles:
        return replace(roles, **{role: expression})  # type: ignore[arg-type]

    unset = without_group(chooser.document.points) if role == "group" else "Nothing"
    return [
        Command("nothing", f"&{unset}", lambda: chooser.set(role, None), checked=lambda: current is None),
        Command("expression", "&Expression…", lambda: chooser.type_role("Expression", current, recast)),
        None,
        *_column_items(chooser, partial(chooser.set, role), [current]),
    ]


def weight_items(chooser: RoleChooser) -> list[Item]:
    roles = chooser.roles

    def columns_for(role: str) -> list[Item]:
        def recast(roles: Roles, expression: Expression) -> Roles:
            return replace(roles, **{"weight": None, "error": None, role: expression})  # type: ignore[arg-type]

        typed = Command("expression", "&Expression…", lambda: chooser.type_role("Expression", current, recast))
        current, taken = getattr(roles, role), (*roles.inputs, roles.output)
        return [
            typed,
            None,
            *_column_items(chooser, lambda e: chooser.choose(recast(roles, e)), [current], False, taken),
        ]

    return [
        Command(
            "nothing",
            "&Equal",
            lambda: chooser.choose(replace(roles, weight=None, error=None, absolute=False)),
            checked=lambda: roles.weighing is None,
        ),
        Menu("error-column", "Error &bars from", lambda: columns_for("error")),
        Menu("weight-column", "&Weights from", lambda: columns_for("weight")),
        None,
        Command(
            "absolute-errors",
            "The error bars are &absolute",
            lambda: chooser.choose(replace(roles, absolute=not roles.absolute)),
            tip="Take them as the noise itself. Otherwise standard errors and bands are scaled to the residuals.",
            enabled=lambda: roles.error is not None,
            checked=lambda: roles.error is not None and roles.absolute,
        ),
    ]


def fold_items(chooser: RoleChooser) -> list[Item]:
    def split(expression: Expression) -> None:
        chooser.edit("Choose validation", lambda document: columns.with_split(document, Given(), expression))

    return _column_items(chooser, split, [chooser.roles.folds])


def ask_for_test_set(chooser: RoleChooser) -> None:
    advice = "The rows to test on, such as  train == 0  or  year >= 2020."
    chooser.type_in("Test set", advice, chooser.roles.test, lambda d, rows: columns.with_split(d, TestRows(), rows))


def _column_items(
    chooser: RoleChooser,
    pick: Callable[[Expression], object],
    ticked: Sequence[Expression | None] = (),
    with_text: bool = True,
    without: Sequence[Expression] = (),
) -> list[Item]:
    offered = (
        (Reference(index), column.variable)
        for index, column in enumerate(chooser.frame.columns)
        if (with_text or column.variable.levels is None) and Reference(index) not in without
    )
    items: list[Item] = [
        Command(
            f"column-{column.index}",
            plain_title(variable.name) + ("" if variable.levels is None else "\ttext"),
            partial(pick, column),
            checked=partial(ticked.__contains__, column),
        )
        for column, variable in list(offered)[:_MOST_LISTED]
    ]
    if why := chooser.out_of_reach:
        items += [None, Command("out-of-reach", plain_title(why, 120), lambda: None, enabled=lambda: False)]
    return items


def _replaced(old: Expression, roles: Roles, new: Expression) -> Roles:
    """An input and the output change places, where one would otherwise become the other."""
    if old == roles.output:
        return replace(roles, inputs=tuple(old if term == new else term for term in roles.inputs), output=new)
    whole = len(roles.inputs) == 1 or (old in roles.inputs and not _is_scaled(old, new))
    inputs = tuple(
        (new if term == old else term) if whole else rewritten(term, {old: new}.get) for term in roles.inputs
    )
    return replace(roles, inputs=inputs, output=old if new == roles.output else roles.output)


def _is_scaled(old: Expression, new: Expression) -> bool:
    """Whether one is the other's logarithm. That applies in every term that has it, so a product still follows."""
    return any(
        isinstance(a, Call) and a.function in LOG_BASES and a.arguments == (b,) for a, b in ((old, new), (new, old))
    )
