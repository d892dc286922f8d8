"""A scene is a document and a view. These are the ways to start one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from regviz.arrays import frozen
from regviz.data.examples import Example
from regviz.data.frame import Column, Frame
from regviz.data.generators import SHAPES, SKETCHED, Generator
from regviz.data.roles import Roles, framed
from regviz.data.sample import Sample, Variable
from regviz.data.tables import Table
from regviz.models.base import Model
from regviz.models.catalog import entry_for
from regviz.scene import edits
from regviz.scene.defaults import usual_model
from regviz.scene.document import Document, Origin
from regviz.scene.points import Points, checked_roles
from regviz.scene.view import View
from regviz.validation.scores import checked_scheme
from regviz.validation.splits import Folds, Given, Scheme


@dataclass(frozen=True)
class Scene:
    document: Document
    view: View

    def __post_init__(self) -> None:
        if self.view.fold is not None and self.view.fold >= self.document.partition.count:  # they were dealt again
            object.__setattr__(self, "view", self.view.with_fold(None))


def blank() -> Scene:
    return of_points(Sample.empty(), None, None)


def welcome() -> Scene:
    start = of_points(Sample.empty(), usual_model("polynomial", 1), None)
    return with_generator(start, Generator("sine", n=20, noise=0.6, seed=163))


def emptied(scene: Scene) -> Scene:
    """An empty 0 to 10 canvas that keeps the kind of model and the panels."""
    opened = with_data(scene, Sample.empty())
    return Scene(replace(opened.document, compared=()), opened.view.with_layer("fit", True))


def of_points(data: Sample, model: Model | None, cv: Scheme | None) -> Scene:
    frame, roles = framed(data)
    if isinstance(cv, Folds):  # the labels become a column, and so stay with their rows
        labels = Column(Variable("fold"), frozen(cv.split(data.n).labels.astype(np.float64)))
        frame, roles, cv = replace(frame, columns=(*frame.columns, labels)), replace(roles, folds=data.d + 1), Given()
    document = Document(Points.of(frame, checked_roles(frame, roles), None if cv is None else checked_scheme(cv)))
    if model is not None:
        document = edits.set_model(document, model.unresolved(), entry_for(model).name)
    return Scene(document, View().opened_on(document.data))


def with_points(scene: Scene, points: Points, origin: Origin) -> Scene:
    return Scene(edits.with_points(scene.document, points, origin), scene.view.opened_on(points.sample))


def with_data(scene: Scene, data: Sample) -> Scene:
    return with_points(scene, Points.holding(data), Origin())


def chosen_columns(table: Table, inputs: Sequence[int], output: int) -> tuple[Points, Origin]:
    frame = Frame.unread(table)
    roles = checked_roles(frame, Roles(tuple(inputs), output))
    origin = Origin(table.name, notes=table.notes_on(roles.variables))
    return Points.of(frame, roles), origin


def with_columns(scene: Scene, inputs: Sequence[int], output: int) -> Scene:
    document = edits.choose_columns(scene.document, inputs, output)
    return Scene(document, scene.view.opened_on(document.data))


def with_example(scene: Scene, example: Example) -> Scene:
    points, origin = chosen_columns(example.table(), example.inputs, example.output)
    opened = with_points(scene, points, replace(origin, title=example.title, credit=example.source))
    model = usual_model(example.model, points.sample.d).with_values(dict(example.settings))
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
