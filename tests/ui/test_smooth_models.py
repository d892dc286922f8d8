"""What a class sees inside the smoothing spline, the additive model and the network."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import make_smoothing_spline

import regviz
from regviz.data.examples import EXAMPLES
from regviz.data.roles import Roles
from regviz.data.sample import Sample
from regviz.figures.marks import Band, Curve, Dots, Segments
from regviz.figures.pictures import panel_picture
from regviz.lessons.catalog import built_in
from regviz.lessons.checks import answer_scene
from regviz.queries.query import Answers
from regviz.scene import edits, scenes
from regviz.scene.panels import PANELS
from regviz.scene.state import State
from regviz.ui.paint.figure import cell_rects
from tests.driver import with_options
from tests.models.contract import responses, sample
from tests.models.smooth.test_spline import ordered

X, Y = ordered(30)
MODELS = (regviz.SmoothingSpline(), regviz.Additive(), regviz.Network(4, steps=5))


def scene_of(model, x=X, y=Y, **options):
    scene = scenes.of_points(Sample.of(x, y), model, regviz.KFold(3))
    return replace(scene, view=replace(with_options(scene.view, options), panels=("basis",)))


def inside(scene):
    return panel_picture("basis", State.of(scene), Answers())


def only(chart, kind, index=0):
    return [mark for mark in chart.marks if isinstance(mark, kind)][index]


def test_dragging_along_the_trade_off_sets_the_degrees_of_freedom_in_one_step(launch):
    app = launch(scene_of(regviz.SmoothingSpline()))
    plot, box = app.panel("basis").plot, app.find("param-freedom").parent().box
    assert float(box.text()) == pytest.approx(regviz.SmoothingSpline().fit(X, Y).degrees_of_freedom, abs=0.05)
    named = only(plot.chart, Dots)
    app.drag((named.x[2], named.y[2]), (named.x[1], named.y[1]), plot=plot)
    assert app.document.model.freedom == pytest.approx(5, abs=0.15)
    theirs = make_smoothing_spline(X, Y, lam=app.document.model.fit(X, Y).chosen["penalty"])
    now, fine = plot.chart.keyed()["now"], np.linspace(X[0], X[-1], 5001)
    assert now.y == pytest.approx(np.sum((Y - theirs(X)) ** 2))
    assert now.x == pytest.approx(np.trapezoid(theirs(fine, 2) ** 2, fine), rel=1e-4)
    app.keys("Ctrl+Z")
    assert app.document.model == regviz.SmoothingSpline()


def test_the_bends_and_the_equivalent_kernel(launch):
    app = launch(scene_of(model := regviz.SmoothingSpline(0.2)))
    plot, buttons = app.panel("basis").plot, app.find("bending.mode").buttons
    app.push(buttons["bends"])
    bends = only(plot.chart, Curve)
    within = (bends.x >= X[0]) & (bends.x <= X[-1])
    assert_allclose(bends.y, make_smoothing_spline(X, Y, lam=0.2)(bends.x, 2) * within, atol=1e-9)
    app.push(buttons["kernel"])
    app.click(3, 0, plot)
    at = app.store.pointer.probe[0]
    assert at == pytest.approx(3, abs=0.5) and app.document.model == model
    assert_allclose(only(plot.chart, Segments).y1, responses(model, X, [at])[0], atol=1e-10)


def test_each_input_has_its_curve_band_and_partial_residuals_and_a_click_slices_along_it(launch):
    x, y = sample(80, 3)
    app, fit = launch(scene_of(regviz.Additive(), x, y)), regviz.Additive().fit(x, y)
    plot = app.panel("basis").plot
    (grid,) = plot.chart.marks
    assert len({cell.figure.y for cell in grid.cells}) == 1 and len(grid.cells) == 3
    partial_residuals = sum(only(cell, Dots).y for cell in grid.cells)
    assert_allclose(partial_residuals, fit.fitted - y.mean() + 3 * fit.residuals, atol=1e-10)
    for index, cell in enumerate(grid.cells):
        curve, band, at = only(cell, Curve), only(cell, Band), np.zeros((120, 3))
        at[:, index] = curve.x
        assert_allclose(np.diff(curve.y), np.diff(fit.predict(at)), atol=1e-10)
        assert (band.low < curve.y).all() and (curve.y < band.high).all()
    app.tap(plot.viewport().mapTo(app.window, cell_rects(grid, plot.frame.rect)[2].center().toPoint()))
    assert app.store.view.axes == (2, 3)


def test_a_category_has_a_height_for_each_level():
    scene = scenes.with_roles(scenes.with_example(scenes.blank(), EXAMPLES["penguins"]), Roles.of_columns(3, 0, 4))
    scene = replace(scene, document=edits.set_model(scene.document, regviz.Additive(1e30), "additive"))
    cell, data = inside(scene).charts[0].marks[0].cells[1], scene.document.data
    assert cell.figure.title == "species" and cell.figure.x.named[0] == (0, "Adelie")
    heights = only(cell, Segments).y0
    assert_allclose(heights[1:] - heights[0], np.linalg.lstsq(np.c_[data.x, np.ones(data.n)], data.y)[0][1:3])


def test_of_many_inputs_the_largest_effects_are_shown():
    x = sample(200, 9)[0]
    picture = inside(scene_of(regviz.Additive(), x, x @ np.arange(9.0)))
    titles = [cell.figure.title.split(",")[0] for cell in picture.charts[0].marks[0].cells]
    assert titles == ["x1", "x5", "x6", "x7", "x8", "x9"] and "6 of 9" in picture.caption


def test_the_units_move_as_the_network_trains(launch):
    app = launch(scene_of(model := regviz.Network(3, steps=8)))
    panel = app.panel("basis")
    app.push(app.find("basis.mode").buttons["training"])
    for step in (0, 2, 5):
        app.click(step, panel.bars.frame.y.at(0.5), panel.bars)
        stage = model.with_value("steps", step).fit(X, Y)
        assert app.text("training-status") == f"Step {step} of 8"
        for unit in range(3):
            curve = only(panel.plot.chart, Curve, unit)
            assert_allclose(curve.y[0], stage.expansion.design(curve.x[:, None])[:, unit])
            assert_allclose(only(panel.plot.chart, Dots, unit).x, stage.expansion.centres[unit])
        assert panel.bars.chart.keyed()["dots:train"].y == pytest.approx(stage.train_mse)
        (shown,) = app.marks("fit", Curve)
        assert_allclose(shown.y, stage.predict(shown.x))


@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
@pytest.mark.parametrize(
    "points", [([], []), ([1], [2]), ([1, 1], [2, 3]), ([1, 2, 3, 4], [5] * 4), (X * 1e-9, Y * 1e60)]
)
def test_every_view_inside_takes_awkward_points(model, points):
    for bending, basis in (("trade-off", "raw"), ("bends", "training"), ("kernel", "weighted")):
        chart = inside(scene_of(model, *points, **{"bending.mode": bending, "basis.mode": basis})).charts[0]
        assert chart.marks or chart.figure.message
        assert np.isfinite([chart.figure.y.low, chart.figure.y.high]).all()


@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
def test_every_panel_has_something_to_say(model):
    for name in (name for name in PANELS if PANELS[name].pictured and name not in ("dimensions", "bias-variance")):
        picture = panel_picture(name, State.of(scene_of(model)), Answers())
        assert picture.table or picture.listing or any(c.keyed() or c.figure.message for c in picture.charts), name


def answered_fits(slug, title):
    lesson = built_in(slug)
    step = lesson.steps[lesson.step_titled(title)]
    return [scene.model.fit(scene.document.data.x, scene.document.data.y) for scene in (step.scene, answer_scene(step))]


def test_the_lessons_claims_are_true():
    diameter, height = answered_fits("smoothness", "A curve for each input")[1].partial_effects.freedom
    assert diameter > 2.5 and height < 1.01
    assert answered_fits("smoothness", "What a sum cannot do")[1].r2 < 0.05
    trained = answered_fits("network", "Descent answers")[1]
    slopes = np.diff(trained.predict(np.add.outer(np.sort(trained.expansion.centres), [0, 1]).ravel()))[::2]
    assert slopes[0] < -15 and slopes[1] > 15 and slopes[2] < 0
    first, second = answered_fits("network", "Many valleys")
    longer = second.model.with_value("steps", 300).fit(second.x, second.y)
    assert longer.train_mse > 1.5 * first.train_mse
