"""From options to a scene: the points, the model and the folds."""

import re
from argparse import Namespace
from decimal import Decimal, InvalidOperation
from typing import Any

import numpy as np

from regviz import text
from regviz.arrays import Floats, as_inputs
from regviz.cli.reading import read_options
from regviz.data.sample import Sample
from regviz.data.tables import Table, read_table
from regviz.errors import InputError
from regviz.models.base import Model
from regviz.models.catalog import entry_for, entry_named
from regviz.scene import edits, files, scenes
from regviz.scene.defaults import usual_model
from regviz.scene.scenes import Scene
from regviz.validation.splits import Forward, HoldOut, KFold, LeaveOneOut, Scheme
from regviz.validation.sweeps import MOST_VALUES


def load(options: Namespace) -> Scene:
    """The scene that the options describe."""
    if options.file.suffix.lower() == files.SUFFIX:
        if options.x or options.y:
            raise InputError("--x and --y choose a table's columns. A scene has its own.")
        return configured(files.load_scene(options.file), options)
    configured(scenes.blank(), options)  # a bad option fails before a long read
    table = read_table(options.file, read_options(options))
    chosen = scenes.chosen_columns(table, *_columns(table, options))
    return configured(scenes.with_points(scenes.blank(), *chosen), options)


def configured(scene: Scene, options: Namespace) -> Scene:
    """The scene with the model and validation options applied."""
    document = scene.document
    if options.model is not None:
        document = edits.choose_model(document, entry_named(options.model).name)
    if options.set:
        pairs = [assignment(setting, "--set") for setting in options.set]
        values = {name: document.model.parse(name, value) for name, value in pairs}
        name, model = document.model_name, document.model.with_values(values)
        if values.keys() & set(entry_named(name).pinned):  # another entry shows them, and has defaults of its own
            name = entry_for(model).name
            if document.model == usual_model(document.model_name, document.data.d):
                model = usual_model(name, document.data.d).with_values(values)
        document = edits.set_model(document, model, name)
    scheme = document.scheme if options.cv is None else _scheme(options.cv)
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


def varied(model: Model, setting: str) -> tuple[str, list[Any]]:
    name, spec = assignment(setting, "--vary")
    if ":" not in spec:
        return name, [model.parse(name, item) for item in spec.split(",")]
    try:
        start, stop, step = map(Decimal, spec.split(":") + ["1"] * (spec.count(":") == 1))
        count = int((stop - start) / step) + 1 if (stop - start) * step >= 0 else 0
    except (ValueError, ArithmeticError, InvalidOperation):
        raise InputError(f"--vary takes a range such as 1:10 or 0.5:2:0.25, not '{spec}'.") from None
    if not 0 < count <= MOST_VALUES:
        raise InputError(f"The range {spec} holds {count:,} values; a sweep takes 1 to {MOST_VALUES:,}.")
    return name, [model.parse(name, str(start + index * step)) for index in range(count)]


def places(specs: list[str], data: Sample) -> Floats:
    rows = []
    for spec in specs:
        parts = spec.split(",")
        if len(parts) != data.d:
            raise InputError(
                f"--at {spec} gives {text.counted(len(parts), 'value')}, but the model has "
                f"{text.counted(data.d, 'input')}. Repeat --at for each prediction."
            )
        try:
            rows.append([_value_of(part, data, index) for index, part in enumerate(parts)])
        except InputError as error:
            raise InputError(f"--at: {error}") from None
    return as_inputs(np.reshape(rows, (-1, data.d)), "--at")


def _value_of(typed: str, data: Sample, index: int) -> float:
    is_date, (low, high) = data.inputs[index].is_date, data.ranges[index]
    value = text.read_value(typed.removesuffix("%"), is_date) / (100 if typed.endswith("%") else 1)
    if is_date and re.fullmatch(r"(19|20)\d\d", typed) and not low <= value <= high:
        raise InputError(f"{typed} could be a year or a count of days since 1970. Write {typed}-01-01 or {typed}.0.")
    return value


def _columns(table: Table, options: Namespace) -> tuple[tuple[int, ...], int]:
    inputs = tuple(table.find(spec) for spec in options.x or ())
    output = None if options.y is None else table.find(options.y)
    if default := table.default_columns():
        pair = (*default[0], default[1])
        inputs = inputs or tuple(column for column in pair if column != output)[: len(default[0])]
        if output is None and (left := [column for column in pair if column not in inputs]):
            output = left[-1]
    if not inputs or output is None:
        numeric = [name for name, kind in zip(table.names, table.kinds, strict=True) if kind != "text"]
        listed = ", ".join(numeric[:30]) + (", …" if len(numeric) > 30 else "")
        has = f"{text.counted(len(numeric), 'numeric column')}{': ' if numeric else ''}{listed}"
        raise InputError(f"Choose the columns with --x and --y. {table.name} has {has}.")
    return inputs, output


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
            f"--cv takes a number of folds from 2 up, loo, forward:5, or a share between 0% and 100%, not '{spec}'."
        ) from None
