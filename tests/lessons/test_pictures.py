"""What the built-in lessons' pictures give a class to compare with."""

import numpy as np
import pytest

from regviz.figures.marks import Curve, Dots
from regviz.figures.pictures import figure_of
from regviz.lessons.catalog import built_in
from regviz.queries.query import Answers
from regviz.scene.state import State


def solved(slug, title, panel=None):
    lesson = built_in(slug)
    step = lesson.steps[lesson.step_titled(title)]
    scene = step.solution or step.scene
    return figure_of(State(scene.document, scene.view), Answers(), panel)


def test_the_bars_of_generated_points_have_the_true_weights_beside_them():
    (chart,) = solved("ridge", "Two inputs, one story", "coefficients").charts
    (stars,) = (mark for mark in chart.marks if isinstance(mark, Dots) and mark.colour == "truth")
    assert stars.x == pytest.approx([0.5, 0.5])


def test_the_guide_on_log_axes_has_a_slope_of_one_and_its_own_name():
    (chart,) = solved("logs", "A power law").charts
    (guide,) = (mark for mark in chart.marks if isinstance(mark, Curve) and mark.dashed)
    assert np.polyfit(guide.x, guide.y, 1)[0] == pytest.approx(1)
    assert "Slope 1" in [swatch.label for swatch in chart.figure.legend]


def test_each_level_of_wavelets_has_a_row_to_itself():
    chart = solved("other-bases", "Wavelets", "basis").charts[0]
    curves = [row for mark in chart.marks if isinstance(mark, Curve) for row in np.atleast_2d(mark.y)]
    assert [round((np.nanmin(y) + np.nanmax(y)) / 2) for y in curves] == [0, -1, -1, -2, -2, -2, -2]
    assert all(np.nanmax(y) - np.nanmin(y) < 1 for y in curves)
