"""A scene is a document and a view. These are the ways to start one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from regviz.arrays import frozen
from regviz.data import tables
from regviz.data.column import Column
from regviz.data.examples import Example
from regviz.data.frame import Frame
from regviz.data.generators import SHAPES, SKETCHED, Generator
from regviz.data.roles import Roles, framed
from regviz.data.sample import Sample
from regviz.data.usage import require_rows, usage_of
from regviz.data.variable import Variable
from regviz.expressions.tree import Reference
from regviz.models.base import Model
from regviz.models.catalog import entry_for
from regviz.scene import columns, edits
from regviz.scene.defaults import usual_model
from regviz.scene.document import Document, Origin
from regviz.scene.links import Link
from regviz.scene.points import Points
from regviz.scene.settings import CoefficientSettings
from regviz.scene.view import View
from regviz.validation.scores import checked_scheme
from regviz.validation.splits import Folds, Given, Scheme

_WELCOMING = Generator("sine", n=20, noise=0.6, seed=163)


@dataclass(frozen=True)
class Scene:
    document: Document
    view: View

    def __post_init__(self) -> None:
        if self.view.fold is not None and self.view.fold >= self.document.partition.count:  # they were dealt again
            object.__setattr__(self, "view", self.view.with_fold(None))

    @property
    def model(self) -> Model:
        """The one on the canvas: the document's, as far as the playhead has come."""
        return self.view.staged(self.document.model)


def blank() -> Scene:
    return of_points(Sample.empty(), None, None)


def welcome() -> Scene:
    start = of_points(Sample.empty(), usual_model("polynomial", 1), None)
    return with_generator(start, _WELCOMING)


def emptied(scene: Scene) -> Scene:
    """An empty 0 to 10 canvas that keeps the kind of model and the panels."""
    opened = with_data(scene, Sample.empty())
    return Scene(replace(opened.document, compared=()), opened.view.with_layer("fit", True))


def of_points(data: Sample, model: Model | None, cv: Scheme | None) -> Scene:
    frame, roles = framed(data)
    if isinstance(cv, Folds):  # the labels become a column, and so stay with their rows
        labels = cv.split(data.n).labels
        column = Column(Variable("fold"), frozen(np.where(labels < 0, np.nan, labels)))
        frame, cv = replace(frame, columns=(*frame.columns, column)), Given()
        roles = replace(roles, folds=Reference(data.d + 1))
    document = Document(Points.of(frame, roles, None if cv is None else checked_scheme(cv)))
    if model is not None:
        document = edits.set_model(document, model.unresolved(), entry_for(model).name)
    return Scene(document, View().opened_on(document.data))


def with_points(scene: Scene, points: Points, origin: Origin) -> Scene:
    """The first screen's cubic was nobody's choice, so a table does not inherit it."""
    document = scene.document
    if points.measured and (document.generator, document.model) == (_WELCOMING, usual_model("polynomial", 1)):
        document = edits.choose_model(document, blank().document.model_name)
    return Scene(edits.with_points(document, points, origin), scene.view.opened_on(points.sample))


def with_own_table(scene: Scene, points: Points, origin: Origin) -> Scene:
    """Whoever opens a table wants its coefficients as numbers in its units, unless they have chosen otherwise."""
    opened = with_points(scene, points, origin)
    if opened.view.settings(CoefficientSettings) != CoefficientSettings():
        return opened
    return replace(opened, view=opened.view.with_settings(CoefficientSettings, mode="table"))


def with_data(scene: Scene, data: Sample) -> Scene:
    return with_points(scene, Points.holding(data), Origin())


def chosen_columns(
    table: "tables.Table", inputs: Sequence[int], output: int, errors: int | None = None
) -> tuple[Points, Origin]:
    roles = replace(Roles.of_columns(*inputs, output), error=None if errors is None else Reference(errors))
    return chosen_roles(table, Frame.unread(table), roles)


def chosen_roles(
    table: "tables.Table | None", frame: Frame, roles: Roles, *, all_rows: bool = False
) -> tuple[Points, Origin]:
    if all_rows:
        frame = replace(usage_of(frame, roles).frame.restoring(frame.ids), marked_by_hand=False)
    points = Points.of(frame, roles)
    require_rows(points.usage)
    origin = Origin(notes=points.usage.notes)
    return points, origin if table is None else replace(origin, title=table.name, link=Link.to(table))


def showing(scene: Scene, document: Document) -> Scene:
    """The scene with other roles. The axes move only if what they show has changed, or to take in more rows or bars."""
    same = [(d.points.usage.plotted, d.points.roles.output) for d in (document, scene.document)]
    if same[0] == same[1]:
        if document.points.roles.error not in (None, scene.document.points.roles.error):
            (low, high), view = scene.view.fitted_to(document.data).ranges[-1], scene.view
            wide = min(low, view.ranges[-1][0]), max(high, view.ranges[-1][1])
            return Scene(document, replace(view, ranges=(*view.ranges[:-1], wide)))
        refiltered = document.points.roles.where != scene.document.points.roles.where
        return Scene(document, scene.view.widened_to(document.data) if refiltered else scene.view)
    view = scene.view.opened_on(document.data)
    if [v.levels is None for v in document.data.inputs] == [v.levels is None for v in scene.document.data.inputs]:
        view = replace(view, axes=scene.view.axes, changed_settings=scene.view.changed_settings)
    return Scene(document, view)


def with_roles(scene: Scene, roles: Roles) -> Scene:
    return showing(scene, columns.with_roles(scene.document, roles))


def with_example(scene: Scene, example: Example) -> Scene:
    frame = Frame.unread(table := example.table())
    roles = Roles.of_columns(*example.inputs, example.output)
    points, origin = chosen_roles(
        table, frame, columns.typed_roles(frame, roles, label=example.label, where=example.where)
    )
    opened = with_points(scene, points, replace(origin, title=example.title, credit=example.source))
    model = usual_model(example.model, points.sample.width).with_values(dict(example.settings))
    document = edits.set_model(opened.document, model, example.model)
    return Scene(document, replace(opened.view, panels=example.panels or opened.view.panels))


def with_generator(scene: Scene, generator: Generator) -> Scene:
    document = edits.generate(scene.document, generator)
    return Scene(document, generated_view(scene.view, document.data, generator))


def generated_view(view: View, data: Sample, generator: Generator) -> View:
    """Generated samples share one frame, so that sliding n or the noise does not move the axes."""
    view = view.opened_on(data)
    if generator.shape == SKETCHED:
        return view
    frame = [(min(low, -0.4), max(high, 10.4)) for low, high in view.ranges]
    frame[: generator.inputs] = [(-0.4, 10.4)] * generator.inputs
    return replace(view, ranges=tuple(frame))


def with_shape(scene: Scene, shape: str) -> Scene:
    """A sample from another function, with the size and the noise of the last if it had the same inputs."""
    before, fresh = scene.document.generator, Generator(shape, n=20 if SHAPES[shape].inputs == 1 else 60)
    kept = before is not None and before.shape != SKETCHED and before.inputs == fresh.inputs
    return with_generator(scene, replace(before, shape=shape) if before and kept else fresh)
