"""The lectures' pictures in the window, and what a lesson leaves of the labs and the optimiser."""

from dataclasses import replace

import pytest

from regviz.figures.marks import MatrixEquation
from regviz.scene.settings import PROBLEMS
from regviz.scene.state import Staging
from regviz.ui.paint.lettering import shown_rows
from tests.figures.reading import X, Y, scattered, state_of, viewed, with_options


def staged(app, **staging):
    app.store.become(replace(app.store.state, staging=Staging(**staging)))
    app.settle()


def test_dragging_the_line_towards_the_best_fills_the_gauge(launch):
    app = launch(state_of(hand=(3.0, 0.0)).scene)
    app.run("layer-bells")
    grip, levels = app.marks("hand")[-1], []
    app.press(app.pixel((grip.x[1], grip.y[1])))
    for height in 4, 5, 6.5:
        app.hover(grip.x[1], height)
        levels += [mark.y1 for mark in app.marks("likelihood") if mark.key == "level"]
    app.release(app.pixel((grip.x[1], 6.5)))
    assert levels[0] < levels[1] < levels[2]


def test_a_click_on_a_row_of_the_grid_shows_its_fold(launch):
    app = launch(state_of().scene)
    panel = app.panel("fold-errors")
    app.push(panel.offers.controls["mode"].buttons["grid"])
    app.click(0.2, -2, panel.plot)
    assert app.store.view.fold == 2 and "mean" not in panel.plot.chart.keyed()
    app.click(0.2, -2, panel.plot)
    assert app.store.view.fold is None and "mean" in panel.plot.chart.keyed()


def test_a_click_on_a_point_lights_its_row(launch):
    app = launch(state_of().scene)
    panel = app.panel("design-matrix")
    app.store.point(tool="select")
    app.click(X[7], Y[7])
    assert panel.plot.chart.marks[0].lit == (7,)


@pytest.mark.parametrize(
    ("lit", "lines", "expected"),
    [((), 6, [0, 1, 2, 3, 4, 5]), ((), 4, [0, 1, 2, None]), ((4,), 5, [0, 1, None, 4, None]), ((5,), 3, [0, None, 5])],
)
def test_a_short_matrix_keeps_its_lit_rows(lit, lines, expected):
    assert shown_rows(MatrixEquation((6, 1), ("x",), tuple(range(6)), (), (), (), lit=lit), lines) == expected


def test_the_new_panels_paint_for_every_kind_and_many_points(launch):
    app = launch(state_of(*scattered(3000, 12)).scene)
    for name, kind in [("design-matrix", None), ("optima", None), *(("problems", kind) for kind in PROBLEMS)]:
        panel = app.panel(name)
        if kind:
            app.choose(panel.offers.controls["kind"], kind)
        assert panel.plot.chart.marks and not panel.grab().isNull() and "fault" not in app.canvas.note


def test_a_lesson_chooses_a_labs_controls_and_plots(launch):
    app = launch(viewed(state_of(), stage="coin").scene)
    names, plots = ("coin-heads", "coin-penalty", "coin-flip-1"), app.find("coin-lab").plots
    for controls, expected in (
        (["penalty"], [1, 1, 1]),
        (["penalty", "bare"], [0, 1, 0]),
        (["heads", "buttons"], [1, 0, 1]),
    ):
        staged(app, controls=controls)
        assert [app.find(name).isVisible() for name in names] == expected
    app.choose("coin.plots", "second")
    assert [plot.isVisible() for plot in plots] == [False, True] and plots[1].chart.figure.y.label == "ln L"


def test_a_lesson_gives_the_optimisers_room_to_its_plot(launch):
    app = launch(with_options(viewed(state_of(), panels=("landscape", "descent")), "descent", step=3).scene)
    panel = app.panel("descent")
    staged(app, controls=[])
    height = panel.plot.height()
    assert panel.method.isVisible() and app.find("descent-play").isVisible()
    staged(app, controls=["step_size"])
    assert app.find("descent-step_size").isVisible() and panel.plot.height() > height
    assert not panel.method.isVisible() and not app.find("descent-play").isVisible()
