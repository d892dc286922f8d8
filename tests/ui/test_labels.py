"""Curves are named on the plot, and the words cover nothing."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, QRectF

from regviz import text
from regviz.figures.axis import Axis
from regviz.figures.figure import Figure, Swatch
from regviz.figures.marks import Curve, Dots
from regviz.scene import scenes
from regviz.ui.paint.figure import laid_out
from regviz.ui.theme import PALETTES, Theme

X, AXIS, ROOM, THEME = np.linspace(0, 10, 200), Axis(0, 10), QRectF(0, 0, 700, 600), Theme()


def box_of(label, frame):
    box = QRectF(0, 0, THEME.width(label.text, label.size, bold=True), THEME.line_height(label.size))
    at = frame.pixel(label.x, label.y) + QPointF(*label.offset)
    return box.translated(at.x() - label.anchor[0] * box.width(), at.y() - label.anchor[1] * box.height())


@given(st.integers(0, 1000), st.integers(1, 5), st.integers(0, 60))
def test_each_curve_is_labelled_on_itself_or_listed_and_no_label_hides_a_point_or_another(qapp, seed, count, points):
    random = np.random.default_rng(seed)
    curves = [
        Curve(X, 5 + random.uniform(-4, 4) * np.sin(X * random.uniform(0, 1)), f"series{i}") for i in range(count)
    ]
    swatches, dots = (
        tuple(Swatch(f"Curve {i}", f"series{i}") for i in range(count)),
        Dots(*random.uniform(0, 10, (2, points))),
    )
    figure, frame, wording = laid_out(Figure(AXIS, AXIS, swatches), [*curves, dots], ROOM, THEME)
    assert wording.labels and sorted([*wording.labels, *figure.legend], key=swatches.index) == list(swatches)
    boxes = [box_of(label, frame) for label in wording.labels.values()]
    for (swatch, label), box in zip(wording.labels.items(), boxes, strict=True):
        assert label.y == pytest.approx(np.interp(label.x, X, curves[swatches.index(swatch)].y), abs=0.02)
        assert frame.rect.contains(box) and sum(map(box.intersects, boxes)) == 1 and label.colour == swatch.colour
        assert not any(box.contains(frame.pixel(x, y)) for x, y in zip(dots.x, dots.y, strict=True))


def test_a_curve_that_is_out_of_view_or_buried_in_points_stays_in_the_legend(qapp):
    figure, crowd = (
        Figure(AXIS, AXIS, (Swatch("Fit", "accent"),)),
        Dots(*np.mgrid[0:10:38j, 0:10:38j].reshape(2, -1)),
    )
    for marks in ([Curve(X, X + 100)], [Curve(X, X), crowd]):
        assert laid_out(figure, marks, ROOM, THEME)[0].legend == figure.legend


def test_a_label_rides_on_its_curve_through_a_drag_and_the_frame_holds_still(launch):
    app = launch(scenes.welcome())
    frame = app.canvas.frame
    app.keys("T")
    before = {label.text: label for label in app.canvas.wording.labels.values()}
    assert set(before) == {"Fit", "True function"} and not app.canvas.bare_figure.legend
    x, y = max(app.points)
    app.drag((x, y), (x, y + 2), (x, y + 4), release=False)
    (label,), (curve,) = (
        [label for label in app.canvas.wording.labels.values() if label.text == "Fit"],
        app.marks("fit"),
    )
    assert label.x == before["Fit"].x and label.y == pytest.approx(np.interp(label.x, curve.x, curve.y))
    assert label.y != before["Fit"].y and app.canvas.frame == frame
    app.release(app.pixel((x, y + 4)))


@pytest.mark.parametrize("name", PALETTES)
def test_no_fold_or_model_has_the_hue_of_training_or_of_held_out(name):
    theme = Theme(name)
    for colour in map(theme.colour, PALETTES[name].series):
        for role in ("train", "held"):
            apart = abs((colour.hue() - theme.colour(role).hue() + 180) % 360 - 180)
            assert apart > 22 or colour.hsvSaturationF() < 0.6 * theme.colour(role).hsvSaturationF()


@pytest.mark.parametrize(
    ("value", "digits", "written"),
    [
        (0.32782, 3, "0.328"),
        (0.0571, 2, "0.057"),
        (62817750, 3, "6.28 × 10⁷"),
        (41, 3, "41.0"),
        (999.6, 3, "1,000"),
        (99_960, 3, "1.00 × 10⁵"),
        (-1.523e-8, 3, "−1.52 × 10⁻⁸"),
        (0, 3, "0"),
    ],
)
def test_a_score_has_three_digits(value, digits, written):
    assert text.rounded(value, digits) == written


def test_a_curve_that_runs_under_another_is_named_where_it_comes_out(qapp):
    under, over = Curve(X, 3 + 3 * np.maximum(1 - abs(X - 4.5), 0), "series1"), Curve(X, 3 + 0 * X, "series2")
    crowd = Dots(*np.mgrid[5.3:10:20j, 3.6:7:14j].reshape(2, -1))
    figure = Figure(AXIS, AXIS, (Swatch("Under", "series1"), Swatch("Over", "series2")))
    assert 3.5 < laid_out(figure, [under, over, crowd], ROOM, THEME)[2].labels[figure.legend[0]].x < 5.5
