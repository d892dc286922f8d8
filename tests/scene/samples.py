import json
from dataclasses import fields, is_dataclass, replace

import numpy as np

import regviz
from regviz.data.roles import Roles
from regviz.data.sample import Sample
from regviz.data.tables import read_pasted
from regviz.scene import columns, files, scenes
from regviz.scene.document import Document
from regviz.scene.points import Points

SHOP, DAY, PRICE, ADVERTS, SOLD = range(5)
SALES = """shop,day,price,adverts,sold
Ada,2024-01-01,2.5,100,31
Bo,2024-01-02,2.0,300,44
Cy,2024-01-03,,200,38
Di,2024-01-04,3.5,900,35
Ed,2024-01-05,1.5,400,52
Flo,2024-01-06,3.0,700,36
Gus,2024-01-07,2.25,500,47
Hal,2024-01-08,4.0,800,27
"""


def sales(*inputs, output=SOLD):
    """An imported table of eight rows, the third of which has no price."""
    scene = scenes.with_points(scenes.blank(), *scenes.chosen_columns(read_pasted(SALES), inputs, output))
    return replace(scene, document=replace(scene.document, locked=False))


def in_columns(document, inputs, output):
    return columns.with_roles(document, Roles.of_columns(*inputs, output))


def squares(n=6, model=None, scheme=None):
    """y = x² at x = 0, 1, 2, …, in three unshuffled folds unless there is another scheme."""
    x = np.arange(float(n))
    return scenes.of_points(Sample.of(x, x**2), model, scheme or regviz.KFold(3, shuffle=False))


def with_inputs(count, model=None, n=12):
    random = np.random.default_rng(count)
    return scenes.of_points(Sample.of(random.random((n, count)), random.random(n)), model, None)


def reopened(scene, folder):
    files.save_scene(scene, path := folder / "saved.regviz")
    return files.load_scene(path)


def written(record, folder, version=2):
    """The scene of a file that was written by hand."""
    path = folder / "written.regviz"
    path.write_text(json.dumps({"format": "regviz-scene", "version": version, "scene": record}), encoding="utf-8")
    return files.load_scene(path)


def plain(value):
    """Every field that a file should keep, in a form that == compares. A new field is included by itself."""
    if isinstance(value, Points):
        columns = [value.frame.columns[index] for index in value.roles.columns]
        edited = [column.edited for column in columns] if value.frame.lines is not None else None
        cells = [(column.variable, column.values) for column in columns]
        return plain((cells, edited, value.frame.lines, value.scheme, value.sample, value.partition))
    if isinstance(value, Sample):
        return plain((value.x, value.y, value.variables, value.tested))
    if isinstance(value, Document) and any(callout.row is not None for callout in value.callouts):
        ids = value.data.ids.tolist()  # which are dealt afresh to the rows of a file
        return plain(replace(value, callouts=())), [(c.text, c.row and ids.index(c.row), c.x) for c in value.callouts]
    if is_dataclass(value):
        return type(value).__name__, {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, np.ndarray | list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return None if value != value else value
