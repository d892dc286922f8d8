"""From options to a scene: the points, the model and the folds."""

import re
from argparse import Namespace
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any

from regviz import text
from regviz.cli.reading import read_options
from regviz.data import tables
from regviz.data.frame import Frame
from regviz.data.naming import read_expression
from regviz.data.roles import Roles
from regviz.errors import InputError
from regviz.expressions.tree import Reference, references
from regviz.models.base import Model
from regviz.models.catalog import entry_for, entry_named
from regviz.params import Param
from regviz.scene import columns, edits, files, scenes
from regviz.scene.defaults import usual_model
from regviz.scene.scenes import Scene
from regviz.validation.ranges import MOST_VALUES, values_between
from regviz.validation.splits import Forward, Given, HoldOut, KFold, LeaveOneOut, Scheme, TestRows


def load(options: Namespace) -> Scene:
    """The scene that the options describe."""
    if options.test is not None and options.cv is not None:
        raise InputError("Give --cv or --test, not both.")
    if options.file.suffix.lower() == files.SUFFIX:
        scene = files.load_scene(options.file)
        return configured(_recast(scene, options) if sets_roles(options) else scene, options)
    configured(scenes.blank(), options)  # a bad option fails before a long read
    frame = Frame.unread(table := tables.read_table(options.file, read_options(options)))
    roles = _with_options(frame, _usual_roles(table, frame, options), options)
    chosen = scenes.chosen_roles(table, frame, roles, all_rows=options.all_rows)
    return configured(scenes.with_points(scenes.blank(), *chosen), options)


def sets_roles(options: Namespace) -> bool:
    given = (options.x, options.y, options.where, options.group, options.label, options.test, _fold_column(options))
    weighs = options.weight is not None or options.error is not None or options.absolute_error
    return options.all_rows or weighs or any(option is not None for option in given)


def _fold_column(options: Namespace) -> str | None:
    by, _, column = (options.cv or "").partition(":")
    return column if by.strip().lower() == "by" and column.strip() else None


def _with_options(frame: Frame, roles: Roles, options: Namespace) -> Roles:
    others = {role: getattr(options, role) for role in ("group", "label", "test", "weight", "error")}
    filters = options.where or []
    others["where"] = " and ".join(f"({each})" for each in filters) if len(filters) > 1 else next(iter(filters), None)
    roles = columns.typed_roles(frame, roles, options.x or (), output=options.y, folds=_fold_column(options), **others)
    return columns.with_absolute(roles, options.absolute_error)


def _recast(scene: Scene, options: Namespace) -> Scene:
    """A scene in other columns: its table's if that is at hand, or else its own."""
    document, missing = scene.document, ""
    try:
        document = columns.rejoined(document)
    except InputError as error:
        missing = f" {error}"
    try:
        roles = _with_options(document.points.frame, document.points.roles, options)
    except InputError as error:
        raise InputError(f"{error}{missing}") from None
    document = columns.with_roles(document, roles)
    if options.all_rows:
        document = columns.with_frame(document, (frame := document.points.frame).restoring(frame.ids))
    return scenes.showing(scene, document)


def configured(scene: Scene, options: Namespace) -> Scene:
    """The scene with the model and validation options applied."""
    document = scene.document
    if options.model is not None:
        document = edits.choose_model(document, entry_named(options.model).name)
    if options.set:
        pairs = [assignment(setting, "--set") for setting in options.set]
        values = {name: document.model.parse(name, value) for name, value in pairs}
        name, model = document.model_name, document.model.with_values(values)
        for setting, loss in (("threshold", "huber"), ("quantile", "quantile")):
            if setting in values and not model.applies(setting):
                raise InputError(f"{setting} belongs to the {loss} loss. Add --set loss={loss}.")
        if values.keys() & set(entry_named(name).pinned):  # another entry shows them, and has defaults of its own
            name = entry_for(model).name
            if document.model == usual_model(document.model_name, document.data.width):
                model = usual_model(name, document.data.width).with_values(values)
        document = edits.set_model(document, model, name)
    if options.start:
        if "start" not in document.model.params():
            raise InputError("--start is for a typed formula: add --model nonlinear --set formula=…")
        document = edits.set_parameter(document, "start", document.model.parse("start", ";".join(options.start)))
    if options.score is not None:
        document = edits.set_scoring(document, document.scoring.with_value("score", options.score.strip()))
    if options.test is not None or _fold_column(options):
        roles, given = document.points.roles, Given() if options.test is None else TestRows()
        document = columns.with_split(document, given, roles.folds if options.test is None else roles.test)
    elif options.cv is not None:
        document = columns.with_split(document, _scheme(options.cv))
    scheme = document.scheme
    if options.cv is None and isinstance(scheme, Forward) and (options.seed is not None or options.no_shuffle):
        scheme = KFold()  # those options speak of it
    if options.seed is not None and "seed" in scheme.params():
        scheme = scheme.with_value("seed", options.seed)
    if options.no_shuffle and "shuffle" in scheme.params():
        scheme = scheme.with_value("shuffle", False)
    return Scene(edits.set_scheme(document, scheme), scene.view)


def assignment(setting: str, option: str) -> tuple[str, str]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise InputError(f"{option} takes NAME=VALUE, not '{setting}'.")
    return name.strip().lower().replace("-", "_"), value.strip()


def varied(model: Model, setting: str | None) -> tuple[str, list[Any] | None]:
    """The parameter, and its values unless they are left to suit the data."""
    if (setting := setting or model.complexity) is None:
        raise InputError(f"{model.describe()} has no number to sweep.")
    if "=" not in setting:
        return assignment(f"{setting}=", "--vary")[0], None
    name, spec = assignment(setting, "--vary")
    return name, listed_values(spec, model.param(name), partial(model.parse, name), "--vary")


def listed_values(spec: str, param: Param, parse: Callable[[str], Any], option: str) -> list[Any]:
    if spaced := re.fullmatch(r"([^:]+):([^:]+):\s*(log|linear)(?::\s*([0-9]{1,9}))?", spec.lower()):
        low, high = (parse(end) for end in spaced.group(1, 2))
        return values_between(low, high, spaced[3] == "log", param, int(spaced[4] or 31))
    if ":" not in spec:
        return [parse(item) for item in spec.split(",")]
    try:
        start, stop, step = map(Decimal, spec.split(":") + ["1"] * (spec.count(":") == 1))
        count = int((stop - start) // step) + 1 if (stop - start) * step >= 0 else 0
    except (ValueError, ArithmeticError):  # also a count too long for a Decimal's digits
        raise InputError(f"{option} takes a range such as 1:10, 0.5:2:0.25 or 0.01:100:log, not '{spec}'.") from None
    if not 0 < count <= MOST_VALUES:
        raise InputError(f"The range {spec} holds {count:,} values; a sweep takes 1 to {MOST_VALUES:,}.")
    return [parse(str(start + index * step)) for index in range(count)]


def _usual_roles(table: "tables.Table", frame: Frame, options: Namespace) -> Roles:
    """What --x and --y leave open is taken from the table's obvious pair of columns, if it has one."""
    inputs = tuple(read_expression(frame, typed) for typed in options.x or ())
    output = None if options.y is None else read_expression(frame, options.y)
    if default := table.default_columns():
        taken = references(*inputs, *filter(None, [output]))
        free = [Reference(column) for column in (*default[0], default[1]) if column not in taken]
        inputs = inputs or tuple(free[:1])
        output = output or next((column for column in reversed(free) if column not in inputs), None)
    if not inputs or output is None:
        numeric = [name for name, kind in zip(table.names, table.kinds, strict=True) if kind != "text"]
        listed = ", ".join(numeric[:30]) + (", …" if len(numeric) > 30 else "")
        has = f"{text.counted(len(numeric), 'numeric column')}{': ' if numeric else ''}{listed}"
        raise InputError(f"Choose the columns with --x and --y. {table.name} has {has}.")
    return Roles(inputs, output)


def _scheme(spec: str) -> Scheme:
    word = spec.strip().lower()
    try:
        if word in ("loo", LeaveOneOut.name):
            return LeaveOneOut()
        if word.partition(":")[0] == Forward.name:
            return Forward(*map(int, word.split(":", 1)[1:]))
        return HoldOut(float(word[:-1]) / 100) if word.endswith("%") else KFold(int(word))
    except ValueError:
        raise InputError(
            f"--cv takes a number of folds from 2 up, loo, forward:5, by:COLUMN "
            f"or a share between 0% and 100%, not '{spec}'."
        ) from None
