"""A model on a table, for scripts and for the command line."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.data import tables
from regviz.data.data_frames import frame_from
from regviz.data.frame import Frame
from regviz.data.naming import column_named, columns_named, read_expression
from regviz.data.new_rows import inputs_for, source_variables
from regviz.data.roles import Roles
from regviz.data.variable import Variable
from regviz.errors import InputError
from regviz.expressions.evaluation import LOG_BASES, by_level
from regviz.expressions.tree import Call
from regviz.models.base import Fit, Model
from regviz.models.catalog import entry_for
from regviz.queries.fits import Fitted, Scored, Trained
from regviz.queries.groups import Parted
from regviz.queries.query import Answers
from regviz.queries.slices import where_defined
from regviz.scene import columns, edits, files, scenes
from regviz.scene.points import Points
from regviz.scene.scenes import Scene
from regviz.validation.scores import Validation, checked_model, checked_scheme
from regviz.validation.splits import Folds, Scheme
from regviz.validation.sweeps import Sweep, sweep_folds

if TYPE_CHECKING:
    from regviz.ui.window import Window


def analyse(
    table: Any,
    x: str | Sequence[str],
    y: str,
    model: Model | None = None,
    cv: Scheme | None = None,
    *,
    where: str | None = None,
    group: str | None = None,
    label: str | None = None,
    folds: str | None = None,
    test: str | None = None,
    all_rows: bool = False,
) -> "Analysis":
    """Fit columns or expressions of a table: a file's path, a Table, a data frame or a dict of columns."""
    if sum(split is not None for split in (cv, folds, test)) > 1:
        raise InputError("Give one of cv, folds and test.")
    if isinstance(cv, Folds):
        raise InputError("For a table, name the column of labels: folds='fold'.")
    if isinstance(table, str | PathLike):
        table = tables.read_table(Path(table))
    read = table if isinstance(table, tables.Table) else None
    frame = frame_from(table) if read is None else Frame.unread(read)
    inputs = tuple(
        read_expression(frame, typed) for typed in ([x] if isinstance(x, str) or not isinstance(x, Iterable) else x)
    )
    roles = Roles(inputs, read_expression(frame, y))
    roles = columns.typed_roles(frame, roles, where=where, group=group, label=label, folds=folds, test=test)
    scene = scenes.with_points(scenes.blank(), *scenes.chosen_roles(read, frame, roles, all_rows=all_rows))
    document = scene.document if cv is None else edits.set_scheme(scene.document, checked_scheme(cv))
    if model is not None:
        document = edits.set_model(document, checked_model(model).unresolved(), entry_for(model).name)
    return Analysis(Scene(document, scene.view))


class Analysis:
    def __init__(self, scene: Scene, answers: Answers | None = None) -> None:
        self.scene, self.answers = scene, answers or Answers()
        document = self._document = scene.document
        self.n, self.skipped, self.excluded = document.data.n, document.skipped, document.points.usage.excluded_count

    @property
    def fit(self) -> Fit:
        return self.answers(Fitted(self._document.model, self._document.data))

    @property
    def validation(self) -> Validation:
        return self.answers(Scored(self._document.model, self._document.data, self._document.partition))

    @property
    def terms(self) -> tuple[str, ...]:
        """The name of each coefficient."""
        return self.fit.coefficient_names(self._document.data.input_names)

    @property
    def notes(self) -> tuple[str, ...]:
        data, split = self._document.data, []
        if data.tested is not None:
            split = [
                f"The fit is to the {text.counted(data.training.n, 'training point')}; "
                "the test set takes no part in it."
            ]
        unfitted = (
            f"The group '{name}' has no fit: {why}" for name, why in self._parts.items() if isinstance(why, str)
        )
        fitting = self.answers(Trained(self._document.model, data))[1]
        return *self._document.origin.notes, *split, *fitting, *self.validation.notes, *unfitted

    @property
    def _parts(self) -> dict[str, Points | str]:
        groups = self._document.data.groups
        return dict(zip(groups.levels, self.answers(Parted(self._document.points)), strict=True)) if groups else {}

    @cached_property
    def groups(self) -> dict[str, "Analysis"]:
        """A separate fit for each level of the group."""
        document, found = self._document, {}
        origin = replace(document.origin, notes=(), skipped=0, link=None)
        for name, points in self._parts.items():
            if isinstance(points, Points):
                own = replace(document, points=points, origin=origin, keeps_columns=False)
                found[name] = Analysis(Scene(own, self.scene.view.opened_on(own.data)), self.answers)
        return found

    @property
    def columns(self) -> list[Variable]:
        """Those that a row to predict needs, in order."""
        return source_variables(self._document.points.usage)

    @property
    def log_base(self) -> float | None:
        """If y is a logarithm."""
        output = self._document.points.roles.output
        return LOG_BASES.get(output.function) if isinstance(output, Call) else None

    def predict(self, rows: Any, *, original_units: bool = False) -> Floats:
        """For a data frame or a dict with the columns that the inputs use. `original_units` undoes a logarithm of y."""
        frame, values = frame_from(rows), []
        for variable in self.columns:
            name = variable.name
            if name not in frame.names:
                name = next((short for short in frame.names if columns_named([name], short)), name)
            given = frame.columns[column_named(frame.names, name)]
            if (levels := given.variable.levels) is not None:
                values.append(by_level(list(map(variable.read, levels)), given.usable))
            elif variable.levels is not None:
                raise InputError(f"{variable.name} is text, but the rows to predict have numbers for it.")
            else:
                values.append(given.usable)
        return self.predict_values(np.column_stack(values), original_units=original_units)

    def predict_values(self, rows: Floats, *, original_units: bool = False) -> Floats:
        """`predict` for rows of `columns`, with text as its place among the levels."""
        predictions = where_defined(
            self.fit.evaluate, inputs_for(self._document.points.usage, self._document.data, rows)
        )
        with np.errstate(over="ignore"):
            return self.log_base**predictions if original_units and self.log_base else predictions

    def sweep(self, name: str, values: Iterable[Any]) -> Sweep:
        return sweep_folds(self._document.model, name, values, self._document.data, self._document.partition)

    def save(self, path: str | PathLike[str]) -> None:
        """As a scene."""
        files.save_scene(self.scene, Path(str(path).removesuffix(files.SUFFIX) + files.SUFFIX))

    def show(self, block: bool = True) -> "Window":
        from regviz.ui.app import show_scene

        return show_scene(self.scene, block=block)
