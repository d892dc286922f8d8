"""The grid of models, each drawn on the user's own points."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QRect, Qt
from PySide6.QtTest import QTest

import regviz
from regviz.data.sample import Sample
from regviz.figures.marks import Curve, Dots
from regviz.models.catalog import CATALOG
from regviz.scene import scenes
from regviz.ui.picker.grid import packed
from tests.driver import LEFT
from tests.models.contract import sample
from tests.ui.playing import project


def opened(app):
    QTest.mouseClick(box := app.find("model-picker"), LEFT)
    app.settle()
    assert box.grid.isVisible()
    return box.grid


def drawn(grid, name, kind):
    return next((mark for mark in grid.tiles[name].preview.chart.marks if isinstance(mark, kind)), None)


def on(launch, n=30, inputs=1, model=None, **window):
    return launch(scenes.of_points(Sample.of(*sample(n, inputs)), model, None), **window)


def test_each_tile_shows_the_fit_that_choosing_it_gives(launch):
    app = on(launch, model=regviz.Linear(loss="absolute"))
    grid, (x, y) = opened(app), sample(30)
    assert all(np.isfinite(drawn(grid, name, Curve).y).any() for name in CATALOG)
    assert_allclose(drawn(grid, "knn", Dots).y, y)
    curve = drawn(grid, "polynomial", Curve)
    assert_allclose(curve.y, regviz.Polynomial(loss="absolute").fit(x, y).predict(curve.x))
    QTest.mouseClick(grid.tiles["polynomial"], LEFT)
    app.settle()
    assert not grid.isVisible() and app.document.model == regviz.Polynomial(loss="absolute")
    assert app.find("model-picker").currentText() == "Polynomial"


@pytest.mark.parametrize(
    ("keys", "chosen"),
    [
        ([Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Left], "ridge"),
        ([Qt.Key.Key_Down, Qt.Key.Key_Right], "rbf"),
        ([Qt.Key.Key_Down, Qt.Key.Key_Home], "ols"),
        (["w", "a"], "wavelet"),
        (["k", "n"], "knn"),
        (["l"], "lasso"),
    ],
)
def test_keys_and_typing_work_as_in_a_list(launch, keys, chosen):
    grid = opened(app := on(launch))
    for key in (*keys, Qt.Key.Key_Return):
        QTest.keyClick(grid.focusWidget(), key)
    assert app.document.model_name == chosen and not grid.isVisible()


def test_escape_changes_nothing(launch):
    grid = opened(app := on(launch))
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Escape):
        QTest.keyClick(grid.focusWidget(), key)
    assert app.document.model_name == "ols" and not grid.isVisible()


def test_a_model_that_cannot_take_the_points_says_why(launch):
    grid = opened(on(launch, inputs=2))
    QTest.keyClicks(grid.focusWidget(), "wav")
    assert drawn(grid, "wavelet", Curve) is None and "one input only" in grid.summary.text()


def test_few_points_are_replaced_by_a_sample_and_many_are_thinned(launch):
    assert len(drawn(opened(on(launch, 1)), "ols", Dots).x) == 20
    assert len(drawn(opened(on(launch, 5000)), "ols", Dots).x) == 300


def test_it_does_not_give_a_hidden_fit_away(launch):
    app = on(launch)
    app.store.look(veils=app.store.view.veils.toggled("fit"))
    assert not np.isin(drawn(opened(app), "ols", Dots).y, app.document.data.y).any()


@pytest.mark.parametrize(("size", "presenting"), [((1024, 600), False), ((1920, 1080), False), ((1280, 720), True)])
def test_it_stays_inside_the_window_and_no_tiles_overlap(launch, size, presenting):
    app = on(launch, size=size)
    if presenting:
        project(app, size)
    app.find("model-picker").showPopup()
    app.settle()
    grid = app.find("model-picker").grid
    assert QRect(app.window.mapToGlobal(app.window.rect().topLeft()), app.window.size()).contains(grid.geometry())
    rects = [tile.geometry() for tile in grid.tiles.values()]
    assert all(sum(rect.intersects(other) for other in rects) == 1 for rect in rects)


def test_families_share_a_row_where_they_fit():
    assert packed([1, 4, 2, 1], 3) == [[(0, 0)], [(1, 0), (1, 1), (1, 2), (2, 0)], [(0, 1), (0, 2)], [(2, 1)]]
