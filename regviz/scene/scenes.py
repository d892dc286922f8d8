"""A scene is a document and a view. These are the ways to start one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from regviz.data.dataset import Dataset
from regviz.data.examples import Example
from regviz.data.generators import SHAPES, SKETCHED, Generator
from regviz.data.tables import Table
from regviz.errors import InputError
from regviz.models.base import MOST_INPUTS, Model
from regviz.models.catalog import entry_for, entry_named
from regviz.scene import edits
from regviz.scene.document import Document, Origin
from regviz.scene.view import View
from regviz.selection.splits import Folds, HoldOut, KFold, Scheme
from regviz.selection.validation import split


@dataclass(frozen=True)
class Scene:
    document: Document
    view: View


def blank() -> Scene:
    return of_points(Dataset.empty(), None, None)


def welcome() -> Scene:
    start = of_points(Dataset.empty(), entry_named("polynomial").model, None)
    return with_generator(start, Generator("sine", n=20, noise=0.6, seed=163))


def emptied(scene: Scene) -> Scene:
    """An empty 0 to 10 canvas that keeps the choice of model, validation and panels."""
    opened = with_data(scene, Dataset.empty(), Origin())
    return Scene(replace(opened.document, compared=()), opened.view.with_layer("fit", True))


def of_points(data: Dataset, model: Model | None, cv: Scheme | None, origin: Origin | None = None) -> Scene:
    _check_inputs(data.d)
    partition, scheme = split(cv, data.n), cv or KFold()
    if isinstance(scheme, Folds):  # the labels stay; the scheme says how to deal again
        share = float(partition.sizes.sum()) / max(data.n, 1)
        scheme = HoldOut(share) if partition.count == 1 and share < 1 else KFold(max(partition.count, 2))
    document = Document(data, partition, scheme, origin=origin or Origin())
    if model is not None:
        document = edits.set_model(document, model.unresolved(), entry_for(model).name)
    return Scene(document, View().opened_on(data))


def with_data(scene: Scene, data: Dataset, origin: Origin) -> Scene:
    _check_inputs(data.d)
    return Scene(edits.with_data(scene.document, data, origin), scene.view.opened_on(data))


def chosen_columns(table: Table, inputs: Sequence[int], output: int) -> tuple[Dataset, Origin]:
    _check_inputs(len(inputs))
    if output in inputs:
        raise InputError(f"'{table.names[output]}' is both an input and the output, so it would predict itself.")
    selection = table.select(inputs, output)
    return selection.data, Origin(table.name, "", selection.notes, selection.skipped, table, (*inputs, output))


def with_example(scene: Scene, example: Example) -> Scene:
    data, origin = chosen_columns(example.table(), example.inputs, example.output)
    opened = with_data(scene, data, replace(origin, title=example.title, credit=example.source))
    model = entry_named(example.model).model.with_values(dict(example.settings))
    document = edits.set_model(opened.document, model, example.model)
    return Scene(document, replace(opened.view, panels=example.panels or opened.view.panels))


def with_generator(scene: Scene, generator: Generator) -> Scene:
    document = edits.generate(scene.document, generator)
    view = scene.view.opened_on(document.data)
    if generator.shape == SKETCHED:
        return Scene(document, view)
    # Generated samples share one frame, so that sliding n or the noise does not move the axes.
    frame = [(min(low, -0.4), max(high, 10.4)) for low, high in view.ranges]
    frame[: generator.inputs] = [(-0.4, 10.4)] * generator.inputs
    return Scene(document, replace(view, ranges=tuple(frame)))


def with_shape(scene: Scene, shape: str) -> Scene:
    """A sample from another function, with the size and the noise of the last if it had the same inputs."""
    before, fresh = scene.document.generator, Generator(shape, n=20 if SHAPES[shape].inputs == 1 else 60)
    kept = before is not None and before.shape != SKETCHED and before.inputs == fresh.inputs
    return with_generator(scene, replace(before, shape=shape) if before and kept else fresh)


def _check_inputs(count: int) -> None:
    if count > MOST_INPUTS:
        raise InputError(f"There are {count:,} inputs; the most that regviz fits is {MOST_INPUTS}.")
