"""What a table brings to the canvas."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import regviz
from regviz.data.sketch import Sketch
from regviz.figures.axis import ticks
from regviz.figures.layers import LAYERS
from regviz.figures.marks import Callout, Curve, Dots, NameTags
from regviz.figures.pictures import figure_of, panel_picture
from regviz.models.catalog import CATALOG
from regviz.queries.query import Answers
from regviz.queries.results import Results
from regviz.scene import columns
from regviz.scene.panels import PANELS
from regviz.scene.state import State
from tests.figures.reading import at_fold, busy, canvas, cells, drawn, edited, legend, legible, of_kind, seen_as
from tests.test_tables import BIRDS, MAMMALS


def state_for(*job, **roles):
    return State.of(regviz.analyse(*job, **roles).scene)


def marks(name, state, kind):
    return of_kind(drawn(name, state).marks, kind)


@pytest.mark.parametrize("log", ["log", "log10", "log2"])
def test_a_logged_axis_is_labelled_in_the_original_units(log):
    state = state_for(MAMMALS, f"{log}(body)", "brain")
    axis, (dots,) = canvas(state).figure.x, marks("points", state, Dots)
    marked = {label: place for place, label in ticks(axis, 8)}
    assert axis.label == "body (kg), log scale" and list(marked) == ["0.01", "0.1", "1", "10", "100", "1000", "10000"]
    assert [np.abs(dots.x - marked[kg]).min() for kg in ("1", "10", "100")] == pytest.approx([0] * 3)  # such there are


def test_each_group_has_its_colour_and_its_own_line_across_its_points():
    state = state_for(BIRDS, "length", "depth", group="species")
    assert [swatch.label for swatch in canvas(state).figure.legend] == ["All together", "Adelie", "Chinstrap", "Gentoo"]
    parts = zip(BIRDS.groupby("species"), marks("points", state, Dots), marks("groups", state, Curve), strict=True)
    for (_, rows), dots, curve in parts:
        assert (dots.x.tolist(), dots.colour) == (rows.length.tolist(), curve.colour)
        assert (curve.x[0], curve.x[-1]) == (rows.length.min(), rows.length.max())
        assert_allclose(curve.y, np.polyval(np.polyfit(rows.length, rows.depth, 1), curve.x))
    table = panel_picture("groups", state, Answers()).table
    assert [row[table.headings.index("Slope")] for row in cells(table)] == ["−0.0850", "0.179", "0.222", "0.205"]


def test_a_category_gives_a_curve_for_each_level():
    state, fit = state_for(BIRDS, ["length", "species"], "depth"), smf.ols("depth ~ length + species", BIRDS).fit()
    for level, curve in zip(("Adelie", "Chinstrap", "Gentoo"), marks("levels", state, Curve), strict=True):
        assert_allclose(curve.y, fit.predict(pd.DataFrame({"length": curve.x, "species": level})))


def test_a_category_alone_shows_the_means_over_its_names():
    state = state_for(BIRDS, "species", "depth")
    (curve,) = marks("fit", state, Curve)
    assert_allclose(curve.y[::3], BIRDS.groupby("species").depth.mean())
    assert ticks(canvas(state).figure.x, 9) == ((0, "Adelie"), (1, "Chinstrap"), (2, "Gentoo"))


@pytest.mark.parametrize(("term", "formula"), [("length", "length"), ("log(length)", "np.log(length)")])
def test_on_a_slice_a_product_moves_with_its_factors(term, formula):
    state = seen_as(state_for(BIRDS, [term, "mass", "length*mass"], "depth"), "slice")
    (curve,), fit = marks("fit", state, Curve), smf.ols(f"depth ~ {formula} + mass + I(length*mass)", BIRDS).fit()
    lengths = curve.x if term == "length" else np.exp(curve.x)
    assert_allclose(curve.y, fit.predict(pd.DataFrame({"length": lengths, "mass": BIRDS.mass.mean()})))


def changed_mammals():
    state = state_for(MAMMALS, "log(body)", "log(brain)", where="body < 1000", label="species")
    return replace(
        state, document=columns.set_cell(replace(state.document, locked=False), state.document.data.ids[0], 2, "50")
    )


def test_excluded_points_stay_and_edited_ones_are_ringed():
    state = changed_mammals()
    (faint,), (rings,) = marks("excluded", state, Dots), marks("edited", state, Dots)
    assert_allclose(np.exp([*faint.x, *rings.x, *rings.y]), [2547, 6654, 3.385, 50])
    assert {"Excluded", "Edited"} <= set(legend(canvas(state)))
    for panel in (None, "fold-errors"):
        assert figure_of(state, Answers(), panel).caption.startswith("2 excluded, 1 edited")


def test_a_point_says_which_row_it_is_and_why_it_is_out():
    state = changed_mammals()
    (card,) = marks("card", state.pointing(pointed=state.document.points.frame.ids[18]), Callout)
    assert card.lines == ("Asian elephant, line 20", "body (kg): 2547", "brain (g): 4603", "Left out by the filter")
    assert (card.x, card.y) == pytest.approx(np.log([2547, 4603]))
    (tags,) = marks("names", state, NameTags)
    names = dict(zip(tags.names, zip(tags.x, tags.y, strict=True), strict=True))
    assert names["Human"] == pytest.approx(np.log([62, 1320]))


ROWS = {"a": [1, 2, 3, 5, 8, 9, 4], "b": [0, 2, 1, 4, 3, 7, 5], "g": [*"ppqqrr", None], "y": [2, 1, 4, 3, 7, 9, 5]}
JOBS = {
    "a category": (["g"], {}),
    "beside one": (["a", "g"], {"group": "g", "test": "b > 3"}),
    "one column twice": (["a", "log(a)"], {"group": "g", "label": "b"}),
    "a product": (["log(a)", "sqrt(b)", "a*b", "g"], {"where": "a < 9", "folds": "g"}),
}


@pytest.mark.parametrize("model", ["ols", "polynomial", "rbf", "spline", "knn", "local"])
@pytest.mark.parametrize("job", JOBS)
def test_every_layer_and_panel_copes(job, model):
    plain, answers = state_for(ROWS, JOBS[job][0], "y", CATALOG[model].model, **JOBS[job][1]), Answers()
    plain = replace(plain, view=plain.view.zoomed(0.3))  # to where a logarithm has no value
    views = ("slice", "map", "3d", "actual") if plain.document.data.d > 1 else ()
    for state in [seen_as(plain, view) for view in views] or [plain]:
        crowded = edited(busy(state), sketch=Sketch())
        for variant in state, crowded, at_fold(crowded, 0), edited(crowded, hand=(1.0, 1.0)):
            assert legible(figure_of(variant, answers)).charts
            for layer in (layer for layer in LAYERS if layer.is_on(variant)):
                layer.draw(variant, Results.of(layer.wants(variant), answers))
    for name in (name for name, home in PANELS.items() if home.pictured and name != "dimensions"):
        picture = legible(panel_picture(name, plain, answers))
        assert picture.charts or picture.table


def test_a_level_keeps_its_place_when_another_is_filtered_out():
    state = state_for(BIRDS, "species", "depth", where="species != 'Adelie'")
    (curve,), (faint,) = marks("fit", state, Curve), marks("excluded", state, Dots)
    assert_allclose(curve.y[::3], [np.nan, *BIRDS.groupby("species").depth.mean()[1:]])
    assert faint.x.tolist() == [0] * 151
