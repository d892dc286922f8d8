"""A model on a table, for scripts and for the command line."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from regviz import text
from regviz.arrays import Floats, as_number
from regviz.data import tables
from regviz.data.correlations import Correlations
from regviz.data.data_frames import frame_from
from regviz.data.frame import Frame
from regviz.data.naming import read_expression, title
from regviz.data.new_rows import inputs_for, rows_in, source_variables
from regviz.data.roles import Roles
from regviz.data.usage import as_factor
from regviz.data.variable import Variable
from regviz.errors import InputError
from regviz.expressions.evaluation import LOG_BASES
from regviz.expressions.tree import Call
from regviz.findings import (
    Findings,
    Questions,
    calibration_lines,
    f_test_lines,
    in_group,
    place_labels,
    prediction_table,
    score_rows,
)
from regviz.models.base import Fit, Model
from regviz.models.catalog import entry_for
from regviz.models.inference.calibration import Calibration
from regviz.models.inference.diagnostics import Diagnostics
from regviz.models.inference.nesting import FTest
from regviz.models.inference.predictions import Predictions, predicted
from regviz.models.inference.summary import Summary, caveats, heading_of, one_line, summarised
from regviz.queries.fits import Fitted, Scored, Trained
from regviz.queries.groups import Parted
from regviz.queries.inference import Calibrated, Correlated, Diagnosed, NestingTested
from regviz.queries.query import Answers
from regviz.queries.slices import where_defined
from regviz.scene import columns, edits, files, scenes
from regviz.scene.document import Candidate
from regviz.scene.points import Points
from regviz.scene.scenes import Scene
from regviz.scene.scoring import ScoreChoice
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
    weight: str | None = None,
    error: str | None = None,
    absolute_error: bool = False,
    score: str | None = None,
    all_rows: bool = False,
) -> "Analysis":
    """Fit columns or expressions of a table: a file's path, a Table, a data frame or a dict of columns."""
    if sum(split is not None for split in (cv, folds, test)) > 1:
        raise InputError("Give one of cv, folds and test.")
    if isinstance(cv, Folds):
        raise InputError("For a table, name the column of labels: folds='fold'.")
    read, frame = _opened(table)
    inputs = tuple(
        read_expression(frame, typed) for typed in ([x] if isinstance(x, str) or not isinstance(x, Iterable) else x)
    )
    roles = Roles(inputs, read_expression(frame, y))
    roles = columns.typed_roles(frame, roles, where=where, group=group, label=label, folds=folds, test=test)
    roles = columns.with_absolute(columns.typed_roles(frame, roles, weight=weight, error=error), absolute_error)
    scene = scenes.with_points(scenes.blank(), *scenes.chosen_roles(read, frame, roles, all_rows=all_rows))
    document = scene.document if cv is None else edits.set_scheme(scene.document, checked_scheme(cv))
    if model is not None:
        document = edits.set_model(document, checked_model(model).unresolved(), entry_for(model).name)
    if score is not None:
        document = edits.set_scoring(document, ScoreChoice(score))
    return Analysis(Scene(document, scene.view))


def _opened(table: Any) -> "tuple[tables.Table | None, Frame]":
    if isinstance(table, str | PathLike):
        table = tables.read_table(Path(table))
    return (table, Frame.unread(table)) if isinstance(table, tables.Table) else (None, frame_from(table))


class Analysis:
    def __init__(self, scene: Scene, answers: Answers | None = None) -> None:
        self.scene, self.answers = scene, answers or Answers()
        document = self._document = scene.document
        self.n, self.skipped, self.excluded = document.data.n, document.skipped, document.points.usage.excluded_count

    def __repr__(self) -> str:
        document = self._document
        try:
            words = one_line(self.fit, document.points.input_titles)
        except InputError as error:
            return f"<Analysis: {document.model.describe()}. {error}>"
        return f"<Analysis: {words}; {self._scheme} {document.score.name} {text.number(self.validation.score, 3)}>"

    @property
    def _scheme(self) -> str:
        return self._document.scheme.describe(self.n)

    @property
    def fit(self) -> Fit:
        return self.answers(Fitted(self._document.model, self._document.data))

    @property
    def validation(self) -> Validation:
        return self.answers(Scored.of(self._document))

    @property
    def terms(self) -> tuple[str, ...]:
        """The name of each coefficient."""
        return self.fit.terms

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
        fitting = self.answers(Trained.of(self._document))[1]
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
        """For a table with the columns that the inputs use. `original_units` undoes a logarithm of y."""
        predictions = where_defined(self.fit.evaluate, self._inputs(rows_in(_opened(rows)[1], self.columns)))
        with np.errstate(over="ignore"):
            return self.log_base**predictions if original_units and self.log_base else predictions

    def predict_intervals(self, rows: Any, *, original_units: bool = False) -> Predictions:
        """`predict`, with 95% intervals and whether each row is an extrapolation."""
        found = self.predictions_at(rows_in(_opened(rows)[1], self.columns))
        return found.unlogged(self.log_base) if original_units and self.log_base else found

    def predictions_at(self, rows: Floats) -> Predictions:
        """For rows of `columns`, with text as its place among the levels."""
        return predicted(self.fit, self._inputs(rows))

    def _inputs(self, rows: Floats) -> Floats:
        return inputs_for(self._document.points.usage, self._document.data, rows)

    def calibrate(self, y: float, *, original_units: bool = False) -> Calibration:
        """Every value of the one input that gives y. Under log(dose) they are doses."""
        data, given = self._document.data, as_number(y, "y")
        base = self.log_base if original_units else None
        if base and given <= 0:
            raise InputError(f"{self._original_output.name} is on a log scale, so it must be above 0.")
        found = self.answers(Calibrated(self._document.model, data, math.log(given, base) if base else given))
        if logged := data.inputs[0].logged:
            found = found.unlogged(logged[1])
        return replace(found, y=given)

    @property
    def _original_output(self) -> Variable:
        points = self._document.points
        if self.log_base and isinstance(output := points.roles.output, Call):
            return Variable(title(points.frame.names, output.arguments[0]))
        return points.sample.output

    @property
    def diagnostics(self) -> Diagnostics:
        """For each point in use; NaN for a test point."""
        return self.answers(Diagnosed(self._document.model, self._document.data))

    @property
    def correlations(self) -> Correlations:
        return self.answers(Correlated(self._document.data))

    def f_test(self, without: str | Sequence[str] = (), model: Model | None = None) -> FTest:
        """Against the fit to the same rows that lacks these inputs, or has this other model, or both."""
        return self._tested_against(self.rival(without, model))

    def rival(self, without: str | Sequence[str] = (), model: Model | None = None) -> Candidate:
        points, inputs = self._document.points, list(self._document.points.roles.inputs)
        for typed in [without] if isinstance(without, str) else without:
            named = read_expression(points.frame, typed)
            if (term := next((each for each in (named, as_factor(named)) if each in inputs), None)) is None:
                raise InputError(f"{typed} is not an input. The inputs are {', '.join(points.input_titles)}.")
            inputs.remove(term)
        if not inputs:
            raise InputError("That leaves no input. The F in the summary already tests them all together.")
        other = self._document.model if model is None else checked_model(model).unresolved()
        return Candidate(entry_for(other).name, other, inputs=tuple(inputs))

    def _tested_against(self, rival: Candidate) -> FTest:
        own = Candidate(self._document.model_name, self._document.model)
        return self.answers(NestingTested((own, rival), (0, 1), self._document.points))

    def findings(self, asked: Questions) -> Findings:
        predictions = None if asked.at is None else self.predictions_at(asked.at)
        notes = [*self.notes, *caveats(self.fit)]
        if predictions is not None:
            if predictions.confidence is None or self.fit.inference.residual_df is None:
                notes.append(predictions.remark)
            notes += predictions.notes
        calibrations = tuple(self.calibrate(y, original_units=True) for y in asked.at_y)
        test = self._tested_against(asked.rival) if asked.rival else None
        return Findings(predictions, calibrations, test, tuple(notes))

    def summary(self, asked: Questions | None = None) -> Summary:
        """What `regviz fit` prints."""
        asked, groups = asked or Questions(), self._document.data.groups
        parts: list[str] = [self._own_summary(asked)]
        for name, own in self.groups.items():
            with in_group(name):
                parts.append(own._own_summary(asked, f"Group: {groups and groups.name} = {name}"))
        return Summary("\n\n".join(parts))

    def heading(self, first_line: str | None = None) -> str:
        document, skipped = self._document, f"{text.counted(self.skipped, 'row')} skipped" * (self.skipped > 0)
        points, roles = document.points, document.points.roles
        noun = "error bars" if roles.error else "weights"
        weighing = f"{noun} from {title(points.frame.names, roles.weighing)}" if roles.weighing else ""
        rows = ", ".join(filter(None, (text.counted(self.n, "point"), weighing, points.remark, skipped)))
        return heading_of(
            first_line or document.model.describe(), document.data.output.name, document.points.input_titles, rows
        )

    def _own_summary(self, asked: Questions, first_line: str | None = None) -> Summary:
        found, scores = self.findings(asked), score_rows(self.fit, self.validation, self._scheme)
        return summarised(self.fit, self.heading(first_line), scores, self._answers(asked, found), found.notes)

    def _answers(self, asked: Questions, found: Findings) -> Iterator[str]:
        document, data = self._document, self._document.data
        if asked.rival and found.f_test:
            yield f_test_lines(found.f_test, document, asked.rival)
        if asked.at is not None and (predictions := found.predictions) is not None:
            places, flags = place_labels(self.columns, asked.at[: asked.most_listed]), predictions.extrapolated.tolist()
            yield prediction_table(data.output.name, predictions, flags, places)
            if self.log_base:
                yield prediction_table(self._original_output.name, predictions.unlogged(self.log_base), flags, places)
        for calibration in found.calibrations:
            yield calibration_lines(calibration, self._original_output, data.inputs[0])

    def sweep(self, name: str, values: Iterable[Any] | None = None) -> Sweep:
        document = self._document
        return sweep_folds(document.model, name, values, document.data, document.partition, document.score)

    def save(self, path: str | PathLike[str]) -> None:
        """As a scene."""
        files.save_scene(self.scene, files.scene_path(path))

    def plot(self, path: str | PathLike[str], **settings: Any) -> None:
        """A figure as .png, .svg or .pdf. The keywords are its settings, such as size="column" or title="Cars"."""
        from regviz.figures.elsewhere import draw_elsewhere

        draw_elsewhere(self.scene, self.answers, Path(path), settings)

    def animate(
        self,
        path: str | PathLike[str],
        what: str,
        values: Iterable[float] | None = None,
        *,
        seconds: float | None = None,
        **settings: Any,
    ) -> None:
        """A looping .gif, or a .pdf with a page a frame, of "folds", "descent", "training" or a slider by name.

        `what` can carry a range, as in "penalty=0.01:100". The other keywords are those of `plot`.
        """
        from regviz.figures.elsewhere import draw_elsewhere

        if values is not None:
            what = f"{what}={','.join(repr(as_number(value, 'Each value')) for value in values)}"
        length = [] if seconds is None else [f"--seconds={as_number(seconds, 'seconds')}"]
        draw_elsewhere(self.scene, self.answers, Path(path), settings, f"--animate={what}", *length)

    def show(self, block: bool = True) -> "Window":
        from regviz.ui.app import show_scene

        return show_scene(self.scene, block=block)
