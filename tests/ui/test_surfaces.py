"""The views of two and more inputs, driven with real mouse and key events."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QScrollArea, QSlider
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import regviz
from regviz.cli import main
from regviz.data.examples import EXAMPLES
from regviz.data.generators import Generator
from regviz.data.sample import Sample
from regviz.figures.axis import Axis
from regviz.figures.camera import Camera, Projection
from regviz.figures.marks import Contours, Curve, Dots, Patch, ShadedDots
from regviz.figures.solids import Mesh, Stems
from regviz.models.catalog import CATALOG
from regviz.scene import edits, files, scenes
from regviz.scene.figure_settings import SLIDE
from regviz.ui.canvas.held import HeldSliders
from regviz.ui.canvas.inputs import InputsBar
from regviz.ui.paint.areas import ramp
from regviz.ui.paint.export import image_of
from tests.driver import RIGHT

PICTURES = ("map", "3d", "both", "slice", "actual")


def generated(shape="plane", n=30):
    return scenes.with_generator(scenes.blank(), Generator(shape, n=n))


def wide(inputs, n=80):
    x = np.random.default_rng(inputs).uniform(0, 10, (n, inputs))
    return scenes.of_points(Sample.of(x, x @ np.arange(1, inputs + 1) + np.sin(x[:, 0])), None, None)


def show(app, picture):
    app.push(app.window.findChild(InputsBar).pictures.buttons[picture])


def plane_through(app, rows=slice(None)):
    return LinearRegression().fit(app.document.data.x[rows], app.document.data.y[rows])


def mapped_heights(app):
    """The places of the map's nodes, and the heights that their colours stand for."""
    (patch,), (low, high) = app.marks("map", Patch), app.store.view.ranges[-1]
    return np.stack(np.meshgrid(patch.x, patch.y), -1).reshape(-1, 2), low + patch.shares.ravel() * (high - low)


def assert_map_shows(app, predict):
    at, heights = mapped_heights(app)
    assert heights == pytest.approx(np.clip(predict(at), *app.store.view.ranges[-1]))


def pixel_in_space(app, row):
    solid = app.find("solid")
    x, y = solid.pixels(*np.array(app.points[row]))
    return solid.viewport().mapTo(app.window, QPointF(x[0], y[0]).toPoint())


def test_one_input_has_no_bar(launch):
    app = launch(generated())
    assert app.window.findChild(InputsBar).isVisible()
    show(app, "3d")
    app.store.open("Open", scenes.with_generator(app.store.scene, Generator("sine")))
    app.settle()
    assert app.canvas.isVisible() and app.marks("fit", Curve)
    assert not any(app.window.findChild(kind).isVisible() for kind in (InputsBar, HeldSliders))
    assert not app.find("solid").isVisible()


def test_map_contours_and_points_share_one_scale(launch):
    app = launch(generated())
    plane, scale = plane_through(app), Axis(*app.store.view.ranges[-1])
    assert_map_shows(app, plane.predict)
    (contours,) = app.marks("map", Contours)
    assert len(contours.lines) >= 5
    for line in contours.lines:
        assert plane.predict(np.column_stack((line.x, line.y))) == pytest.approx(line.level)
    picture, data = app.canvas.grab().toImage(), app.document.data
    for place, height in (((9.6, 0.1), plane.predict([[9.6, 0.1]])[0]), (data.x[0], data.y[0])):
        seen = picture.pixelColor(app.canvas.frame.pixel(*place).toPoint())
        assert seen.getRgb() == pytest.approx(QColor(int(ramp(scale.share(np.array([height])))[0])).getRgb(), abs=9)


def test_add_with_a_chosen_y_then_drag_remove_and_undo(launch):
    app = launch(scenes.of_points(Sample.empty(2), None, None))
    app.push("snap-button")
    app.type(app.find("held-2").parent().box, "7.25")
    app.click(2, 3)
    app.slide("held-2", 0)
    app.click(8, 8)
    app.drag((2, 3), (3, 4), (4, 6))
    assert app.points == [(4, 6, 7.25), (8, 8, 0)]
    app.click(8, 8, button=RIGHT)
    assert app.points == [(4, 6, 7.25)]
    app.keys("Ctrl+Z", "Ctrl+Z")
    assert app.points == [(2, 3, 7.25), (8, 8, 0)]


def test_the_map_has_gaps_where_no_point_is_in_reach(launch):
    model = regviz.KernelRegression(kernel="epanechnikov", width=2)
    app = launch(scenes.of_points(Sample.of([[0, 0], [0, 1], [10, 10], [10, 9]], [1, 2, 3, 4]), model, None))
    at, heights = mapped_heights(app)
    reach = np.linalg.norm(at[:, None] - app.document.data.x, axis=2).min(axis=1)
    assert np.isnan(heights[reach > 2.001]).all() and np.isfinite(heights[reach < 1.999]).all()
    assert [key.label for key in app.canvas.hosts["map"].drawing.legend] == ["Blank: no prediction"]


def test_centres_move_widen_come_and_go(launch):
    scene = generated("bumps-2d")
    model = regviz.RadialBasis(centers=[[3, 3], [7, 8]], width=1)
    app = launch(replace(scene, document=edits.set_model(scene.document, model, "rbf")))
    points = app.points
    app.push("snap-button")
    app.drag((3, 3), (3, 5), (3, 7))
    assert app.document.model.centers == ((3, 7), (7, 8))
    app.drag((3.8, 6.4), (4, 7), (5, 7))
    assert app.document.model.width == pytest.approx((2, 1), abs=0.03)
    assert_map_shows(app, app.document.model.fit(app.document.data.x, app.document.data.y).predict)
    app.push("add-centre")
    gaps = np.linalg.norm(app.document.data.x[:, None] - [(3, 7), (7, 8)], axis=2).min(axis=1)
    assert app.document.model.centers[2] == points[np.argmax(gaps)][:2]
    app.push("remove-centre")
    app.click(7, 8, button=RIGHT)
    assert app.document.model.centers == ((3, 7),) and app.points == points
    app.keys(*["Ctrl+Z"] * 5)
    assert app.document.model == model
    app.push("show-centres")
    app.click(3, 3)
    assert not app.marks("centres") and len(app.points) == len(points) + 1


def test_stems_end_on_the_surface(launch):
    app = launch(generated())
    show(app, "3d")
    plane, solids = plane_through(app), app.find("solid").space.solids
    (sheet,) = (solid for solid in solids if isinstance(solid, Mesh))
    assert sheet.z[3, 20] == pytest.approx(plane.predict([[sheet.x[20], sheet.y[3]]])[0])
    under, over = (solid for solid in solids if isinstance(solid, Stems) and solid.colour == "train")
    assert solids.index(under) < solids.index(sheet) < solids.index(over)
    assert (under.z0 < under.z1).all() and len(under.x) + len(over.x) == 30
    for stems in (under, over):
        assert stems.z1 == pytest.approx(plane.predict(np.column_stack((stems.x, stems.y))))


def test_from_above_the_box_is_a_map():
    projection = Projection((Axis(), Axis(), Axis()), Camera(0, 90), 400, 400, 0)
    origin, across, up, high = projection.flat([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)])
    assert np.sign(np.round([across - origin, up - origin, high - origin])).tolist() == np.eye(3).tolist()


def test_turning_selecting_and_lifting_in_space(launch):
    app = launch(generated())
    show(app, "3d")
    solid, points = app.find("solid"), app.points
    corner = solid.mapTo(app.window, QPoint(30, 60))
    app.drag_pixels([corner, corner + QPoint(20, 5), corner + QPoint(50, 25)])
    app.keys("Left")
    assert solid.space.camera == Camera(50, 35) and app.store.view.options["inputs.turn"] == 50
    assert app.store.history.undo_label is None
    app.tap(at := pixel_in_space(app, 4))
    assert app.store.state.selected.tolist() == [4]
    app.drag_pixels([at, at - QPoint(0, 10), at - QPoint(0, 30)])
    assert app.points[4][:2] == points[4][:2]
    assert (pixel_in_space(app, 4) - at + QPoint(0, 30)).manhattanLength() <= 1
    app.keys("Ctrl+Z")
    assert app.points == points
    app.tap(at, RIGHT)
    assert app.points == points[:4] + points[5:]


def test_fold_playback_maps_the_fit_without_the_fold(launch):
    app = launch(generated())
    app.store.set_view(app.store.view.with_fold(2))
    app.settle()
    labels = app.document.partition.labels
    assert_map_shows(app, plane_through(app, labels != 2).predict)
    (held_out,) = app.marks("shown-fold", ShadedDots)
    assert held_out.x.tolist() == app.document.data.x[labels == 2, 0].tolist()


def test_probe_truth_and_a_fit_by_hand_on_the_map(launch):
    app = launch(generated())
    app.store.set_view(app.store.view.with_layer("truth", True))
    app.push("snap-button")
    app.keys("W")
    app.click(2, 7)
    captions = [mark.text for mark in app.marks("probe") if hasattr(mark, "text")]
    assert captions == [f"f(2, 7) = {plane_through(app).predict([[2, 7]])[0]:.5g}"]
    line = app.marks("other-contours", Contours)[0].lines[2]
    assert 1 + 0.5 * line.x + 0.3 * line.y == pytest.approx(line.level)
    app.store.apply("By hand", lambda document: replace(document, hand=(2.0, 0.25, 0.5)))
    app.settle()
    assert_map_shows(app, lambda at: 2 + at @ (0.25, 0.5))


def test_slices_follow_the_pickers_and_sliders(launch):
    app = launch(wide(4))
    app.choose("input-across", "2")
    app.slide("held-0", 0.5, 0.9)
    held, plane = app.store.view.held, plane_through(app)
    assert held[0] > 9 and not app.find("held-2").isVisible()
    (curve,) = app.marks("fit", Curve)
    assert curve.y == pytest.approx(plane.predict([(held[0], held[1], x, held[3]) for x in curve.x]))
    show(app, "map")
    app.choose("input-up", "2")
    assert app.store.view.axes == (3, 2)
    assert_map_shows(app, lambda at: plane.predict(np.column_stack((np.tile(held[:2], (len(at), 1)), at[:, ::-1]))))
    app.click(*app.document.data.x[9, [3, 2]])
    app.push("hold-at-means")
    assert app.store.view.held[:4] == app.points[9][:4]


def test_fifty_sliders_scroll_and_leave_the_canvas_its_room(launch):
    app = launch(wide(50), (1024, 768))
    sliders = app.window.findChild(HeldSliders)
    assert sum(slider.isVisible() for slider in sliders.findChildren(QSlider)) == 49
    assert app.canvas.height() > 3 * sliders.height()
    sliders.findChild(QScrollArea).ensureWidgetVisible(app.find("held-49"))
    app.slide("held-49", 0)
    assert app.store.view.held[49] < 0


def test_predicted_against_actual(launch):
    app = launch(wide(4))
    show(app, "actual")
    plot, data = app.find("agreement"), app.document.data
    dots = {mark.colour: mark for mark in plot.marks() if isinstance(mark, Dots)}
    folds = PredefinedSplit(app.document.partition.labels)
    assert dots["train"].y == pytest.approx(plane_through(app).predict(data.x))
    assert dots["held"].y == pytest.approx(cross_val_predict(LinearRegression(), data.x, data.y, cv=folds))
    app.click(data.y.max(), dots["train"].y[data.y.argmax()], plot)
    assert app.store.state.selected.tolist() == [data.y.argmax()]
    span = plot.frame.x.high - plot.frame.x.low
    app.store.set_view(app.store.view.zoomed(2))
    app.settle()
    assert plot.frame.x.high - plot.frame.x.low == pytest.approx(span / 2)


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720)])
def test_each_model_offers_standardizing_or_says_that_it_takes_one_input(launch, size):
    app = launch(generated(), size)
    for name, entry in CATALOG.items():
        app.choose("model-picker", name)
        if entry.model.traits.most_inputs == 1:
            assert "one input only" in app.canvas.note and not app.marks("map")
        elif entry.model.reads_names:  # what is typed is in the columns' own units
            assert app.marks("map")
        else:
            assert app.marks("map")
            assert (
                "standardize" not in entry.model.params() or not app.find("param-standardize").visibleRegion().isEmpty()
            )
    app.choose("model-picker", "spline")
    show(app, "3d")
    assert any("one input only" in said.text() and said.isVisible() for said in app.window.stage.findChildren(QLabel))


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (np.empty((0, 2)), []),
        ([[1, 2]], [5]),
        ([[1, 2], [1, 2]], [3, 4]),
        ([[1e90, 1e-90, 0], [2e90, 3e-90, 0], [-1e90, 0, 0]], [1e90, -1e90, 0]),
        ([[1e9, 0], [1e9 + 1, 1], [1e9, 2]], [1e-80, 0, 3e-80]),
    ],
)
def test_awkward_points_in_every_picture(launch, x, y):
    app = launch(scenes.of_points(Sample.of(x, y), None, None))
    for name in ("ols", "rbf", "knn"):
        app.choose("model-picker", name)
        for picture in PICTURES[2:]:
            show(app, picture)
            assert app.store.view.picture == picture
            assert not image_of(app.figure(), replace(SLIDE, width=127, height=71)).isNull()


def test_a_crowd_is_thinned_and_says_so(launch):
    app = launch(generated(n=20_000))
    (dots,) = app.marks("map-points", ShadedDots)
    assert len(dots.x) == 1429 and app.canvas.hosts["map-points"].drawing.legend[0].label == "1 point in 14 is drawn"
    assert_map_shows(app, plane_through(app).predict)
    app.wheel(5, 5, 10)
    assert not app.canvas.hosts["map-points"].drawing.legend


def test_examples_open_into_their_views(launch):
    app = launch()
    app.run("example-cherry-trees")
    assert_map_shows(app, plane_through(app).predict)
    app.run("example-longley")
    assert app.marks("fit", Curve) and len(app.marks("own-predictions", Dots)[0].y) == 16
    assert app.find("diagnostics").isVisible() and app.find("held-5").isVisible()


def test_many_dimensions(launch):
    app = launch()
    panel = app.panel("dimensions")

    def nearest():
        return next(m.y for m in panel.plots[0].marks() if isinstance(m, Curve) and m.colour == "series1")

    before = nearest()
    app.slide("dimensions-n", 0)
    assert app.store.view.options["dimensions.n"] == 60 and (nearest() > before).all()
    assert len(app.figure(panel.name).charts) == 2


@pytest.mark.parametrize(
    ("picture", "words", "images"),
    [
        ("map", {"diameter (in)", "height (ft)", "volume (cubic ft)"}, 2),
        ("3d", {"height (ft)", "Residuals"}, 0),
        ("both", {"height (ft)", "Residuals"}, 2),
        ("slice", {"Fit with the other inputs held"}, 0),
        ("actual", {"Actual volume (cubic ft)", "Held out"}, 0),
    ],
)
@pytest.mark.qt_log_ignore(".*propagateSizeHints.*")  # the offscreen platform says so of any hidden window
def test_saved_scenes_render_as_they_were_left(qapp, tmp_path, picture, words, images):
    scene = scenes.with_example(scenes.blank(), EXAMPLES["cherry-trees"])
    saved, out = tmp_path / "trees.regviz", tmp_path / "trees.svg"
    files.save_scene(replace(scene, view=scene.view.with_picture(picture)), saved)
    assert main(["render", str(saved), str(out)]) == 0
    drawing = ElementTree.parse(out)
    assert words <= {text.text for text in drawing.findall(".//{*}text")}
    assert len(drawing.findall(".//{*}image")) == images
