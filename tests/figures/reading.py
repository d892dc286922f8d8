"""States to picture, and ways to read a picture as a person would: by its legend and by the numbers in its words."""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit

from regviz.data.sample import Sample
from regviz.data.sketch import Sketch
from regviz.figures.layers import LAYERS
from regviz.figures.marks import Band, Boxes, Curve, Patch, Rule
from regviz.figures.pictures import figure_of, panel_picture
from regviz.figures.solids import Mesh, Space
from regviz.models.basis import Linear
from regviz.queries.query import Answers
from regviz.queries.results import Results
from regviz.scene import edits, scenes
from regviz.scene.document import Pin
from regviz.scene.panels import SWITCHED_LAYERS
from regviz.scene.state import State
from regviz.validation.splits import Folds

X = np.array([0.5, 1.3, 2.1, 2.6, 3.8, 4.4, 5.3, 6.1, 6.7, 7.9, 8.6, 9.5])
Y = np.array([2.1, 3.9, 3.2, 5.4, 6.3, 5.1, 7.4, 6.6, 7.8, 6.2, 7.1, 4.9])
X2 = np.column_stack((X, [24.0, 29, 21, 26, 23, 28, 20, 27, 22, 25, 30, 23]))
X3 = np.column_stack((X2, [-3.0, -1, -4, -1, -5, -9, -2, -6, -5, -3, -5, -8]))
FOLD = np.arange(12) % 3
SPLITS = PredefinedSplit(FOLD)
TESTED = FOLD == 1
HOLD_OUT = Folds(np.where(TESTED, 0, -1))
SHAPES = {"circle", "square", "triangle", "diamond", "wedge", "star", "cross"}
ROLE = re.compile(r"paper|window|line|ink|muted|faint|accent|tint|point|train|held|error|truth|guess|series\d|#\w{6}")


def state_of(x=X, y=Y, model=None, cv=None, **document):
    """By default a line through twelve points in three folds."""
    cv = cv or (Folds(FOLD) if len(y) == 12 else None)
    return edited(State.of(scenes.of_points(Sample.of(x, y), model or Linear(), cv)), **document)


def generated(generator, model=None, cv=None):
    data = generator.sample()
    return state_of(data.x, data.y, model, cv, generator=generator)


def scattered(n, inputs=1):
    random = np.random.default_rng(n)
    x = random.uniform(0, 10, (n, inputs))
    return x, x.sum(axis=1) + random.normal(size=n)


def edited(state, **document):
    return replace(state, document=replace(state.document, **document))


def viewed(state, **view):
    return replace(state, view=replace(state.view, **view))


def showing(state, *layers):
    return viewed(state, layers=state.view.layers | set(layers))


def selecting(state, *rows):
    return state.pointing(selection=state.document.data.ids[list(rows)])


def fit_hidden(state):
    return viewed(state, layers=state.view.layers - {"fit"})


def at_fold(state, fold):
    return replace(state, view=state.view.with_fold(fold))


def seen_as(state, picture):
    return replace(state, view=state.view.with_picture(picture))


def with_options(state, prefix, **options):
    for name, value in options.items():
        state = replace(state, view=state.view.with_option(f"{prefix}.{name}", value))
    return state


def busy(state):
    """With every layer that can be on at once."""
    document = state.document
    pins = (Pin(Linear(), document.data),) if document.data.n else ()
    state = edited(state, pins=pins, compared=(edits.candidate(Linear()),), sketch=Sketch((1, 9), (2, 8)))
    state = viewed(showing(state, *SWITCHED_LAYERS), panels=("comparison", "descent", "bias-variance"))
    state = viewed(state, panels=(*state.view.panels, "diagnostics", "predict"))
    state = state.pointing(examined=next(iter(document.data.ids.tolist()), None))
    return state.pointing(tool="probe", trial=(2.0, 3.0), function=0, selection=document.data.ids[:1])


def every_mark(chart):
    for mark in chart.keyed().values():
        yield from (mark, *getattr(mark, "solids", ()))
        for cell in getattr(mark, "cells", ()):
            yield from every_mark(cell)


def assert_paintable(mark):
    """Its coordinates are numbers that go together, and it has a colour of the theme's and can be seen."""
    fields = vars(mark)
    places = [np.asarray(value) for name, value in fields.items() if re.fullmatch("[xyz][01]?|low|high", name)]
    if isinstance(mark, Rule):
        assert (mark.x is None) != (mark.y is None)
    elif not isinstance(mark, Mesh | Patch | Space):
        assert all(place.dtype.kind in "if" for place in np.broadcast_arrays(*places))
    assert ROLE.fullmatch(fields.get("colour", "ink")) and fields.get("shape", "circle") in SHAPES
    assert 0 < fields.get("alpha", 1) <= 1 and all(fields.get(name, 1) > 0 for name in ("size", "width", "crowd"))


def legible(picture):
    """Its axes have a length, its legend shows marks as they are drawn, and no raw NaN has got into its words."""
    words = [picture.title, picture.caption, *(phrase.words for phrase in picture.phrases)]
    for chart in picture.charts:
        figure, marks = chart.figure, list(every_mark(chart))
        for axis in figure.x, figure.y:
            assert -np.inf < axis.low < axis.high < np.inf and (axis.low > 0 or not axis.log)
        for mark in marks:
            assert_paintable(mark)
        for swatch in (swatch for swatch in figure.legend if swatch.colour != "paper"):  # which stands for a blank
            looks = {look_of(mark) for mark in marks if getattr(mark, "colour", None) == swatch.colour}
            assert ROLE.fullmatch(swatch.colour) and swatch.look in (
                looks or {"line", "dashed", "area", "ring", *SHAPES}
            )
        words += [figure.title, figure.message, figure.x.label, figure.y.label, *legend(chart)]
    assert picture.title and all(ROLE.fullmatch(phrase.colour) for phrase in picture.phrases)
    assert not re.search(r"\b(nan|None)\b", str([words, cells(picture.table) if picture.table else ""]))
    return picture


def look_of(mark):
    if hasattr(mark, "hollow"):
        return "ring" if mark.hollow else mark.shape
    return "area" if isinstance(mark, Band | Boxes) else "dashed" if getattr(mark, "dashed", False) else "line"


def stage(state):
    return legible(figure_of(state, Answers()))


def canvas(state):
    return stage(state).charts[0]


def panel(name, state, **options):
    return legible(panel_picture(name, with_options(state, name, **options), Answers()))


def chart_of(name, state, **options):
    return panel(name, state, **options).charts[0]


def drawn(name, state):
    """One layer, whether or not an export has it."""
    (layer,) = (layer for layer in LAYERS if layer.name == name)
    assert layer.is_on(state)
    drawing = layer.draw(state, Results.of(layer.wants(state), Answers()))
    for mark in drawing.marks:
        assert_paintable(mark)
    return drawing


def layers_in(chart):
    return {key.partition("/")[0] for key in chart.keyed()}


def legend(chart):
    return {swatch.label: swatch.colour for swatch in chart.figure.legend}


def of_kind(marks, kind, colour=None):
    return [mark for mark in marks if type(mark) is kind and (colour is None or mark.colour == colour)]


def only(marks, kind, colour=None):
    (mark,) = of_kind(marks, kind, colour)
    return mark


def called(chart, label, kind=Curve):
    """The one mark of this kind that has the colour which the legend gives to `label`."""
    return only(chart.keyed().values(), kind, legend(chart)[label])


def cells(table):
    return [[table.cell(row, column) for column in range(len(table.headings))] for row in range(table.rows)]


def numbers(words):
    return [float(found) for found in re.findall(r"-?\d+\.?\d*(?:e[-+]?\d+)?", words.replace("−", "-"))]


def about(expected, digits=4):
    """As near as a number that is written with so many significant digits."""
    return pytest.approx(expected, rel=5.01 * 10.0**-digits)


def same(actual, expected, within=1e-8):
    assert np.size(actual)
    np.testing.assert_allclose(np.squeeze(actual), np.squeeze(expected), rtol=within, atol=within)


def stands_at(mark, x, y):
    same(mark.x, x)
    same(mark.y, y)


def covers(axis, *values):
    return all(axis.low <= np.nanmin(part) and np.nanmax(part) <= axis.high for part in values)


def frames(chart, *marks):
    return all(covers(chart.figure.x, mark.x) and covers(chart.figure.y, mark.y) for mark in marks)


def polynomial(x=X, y=Y, degree=1):
    return np.polynomial.Polynomial.fit(x, y, degree).convert()


def follows(curve, function):
    same(curve.y, function(np.asarray(curve.x)))


def mse(predicted, actual):
    return np.mean((predicted - actual) ** 2)


def fold_errors(degree=1, folds=FOLD, x=X, y=Y):
    tests = (folds == fold for fold in range(folds.max() + 1))
    return np.array([mse(polynomial(x[~test], y[~test], degree)(x[test]), y[test]) for test in tests])
