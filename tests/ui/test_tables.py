"""A table in the window: its axes, its lock, its rows and its splits."""

import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from regviz.figures.marks import Boxes, Callout, Curve
from regviz.scene import files
from regviz.text import shortened_term
from tests.driver import LEFT, RIGHT
from tests.test_tables import BIRDS, PENGUINS
from tests.ui.filing import answering, choosing, opened, saved_as

HUMAN = (62, 1320)


def pick(app, *titles):
    """Go through the menu that is up."""
    menu = QApplication.activePopupWidget()
    for title in titles:
        assert isinstance(menu, QMenu)
        (action,) = (action for action in menu.actions() if action.text().replace("&", "").startswith(title))
        menu.setActiveAction(action)
        QTest.keyClick(menu, Qt.Key.Key_Return)
        menu = action.menu()
    app.window.activateWindow()
    app.settle()


def click_title(app, axis):
    canvas = app.canvas
    at = QPoint(canvas.width() // 2, canvas.height() - 8) if axis == "x" else QPoint(8, canvas.height() // 2)
    QTest.mouseClick(canvas.viewport(), LEFT, pos=at)


def typing(*attempts):
    def fill(dialog):
        for typed in attempts:
            assert dialog.isVisible()
            dialog.box.selectAll()
            QTest.keyClicks(dialog.box, typed + "\r")

    return fill


def slope(app):
    (curve,) = app.marks("fit", Curve)
    return np.polyfit(curve.x, curve.y, 1)[0]


@pytest.fixture
def mammals(launch):
    (app := launch()).run("example-mammals")
    return app


@pytest.fixture
def penguins(launch):
    (app := launch()).run("example-penguins")
    return app


def test_two_clicks_on_each_axis_take_the_logs(mammals):
    for axis in "xy":
        click_title(mammals, axis)
        pick(mammals, "Log scale")
    assert round(slope(mammals), 4) == 0.7517
    mammals.hover(*np.log(HUMAN))
    assert mammals.marks("card", Callout)[0].lines[0] == "Human, line 33"
    mammals.keys("Ctrl+Z", "Ctrl+Z")
    assert HUMAN in mammals.points and mammals.store.view.x_range[1] > 6654


def test_choosing_the_output_for_x_swaps_them(mammals):
    click_title(mammals, "x")
    pick(mammals, "brain")
    assert HUMAN[::-1] in mammals.points


def test_a_mistyped_expression_stays_to_be_corrected(penguins):
    with answering(penguins, typing("mass / flippr", "mass / flipper")):
        click_title(penguins, "x")
        pick(penguins, "Expression")
    assert penguins.document.data.x[:, 0].tolist() == (BIRDS.mass / BIRDS.flipper).tolist()


def test_colours_and_categories_from_the_left_column(penguins):
    view = penguins.store.view
    penguins.push("role-group")
    pick(penguins, "species")
    assert len(penguins.marks("groups", Curve)) == 3 and penguins.store.view is view
    penguins.keys("Ctrl+Z")
    penguins.push("add-input")
    pick(penguins, "species")
    assert [round(np.polyfit(c.x, c.y, 1)[0], 3) for c in penguins.marks("levels", Curve)] == [0.2] * 3
    penguins.push("role-x2")
    pick(penguins, "Remove")
    assert round(slope(penguins), 3) == -0.085


def test_no_gesture_changes_measurements_until_they_are_unlocked(mammals):
    before = mammals.points
    mammals.drag(HUMAN, (500, 2000))
    mammals.keys("Up")
    for tool in "AB":
        mammals.keys(tool)
        mammals.drag((3000, 1000), (4000, 1000))
    assert mammals.points == before and "locked" in mammals.text("notice")
    mammals.run("unlock")
    mammals.keys("A")
    mammals.drag(HUMAN, (500, 2000))
    mammals.click(3000, 1000)
    assert HUMAN not in mammals.points and "1 edited, 1 added" in mammals.text("point-remarks")


def test_a_drag_up_a_logged_axis_edits_only_that_column(mammals):
    for axis in "xy":
        click_title(mammals, axis)
        pick(mammals, "Log scale")
    mammals.run("unlock")
    mammals.click(*np.log(HUMAN))
    mammals.keys("Shift+Up")
    frame = mammals.document.points.frame
    assert frame.columns[1].edited is None and 1320 < frame.values(2)[31] < 5000


def test_a_point_is_excluded_and_restored_from_its_menu(mammals):
    folds = mammals.document.partition.labels.tolist()
    mammals.click(*HUMAN, button=RIGHT)
    pick(mammals, "Exclude")
    assert HUMAN not in mammals.points and mammals.marks("excluded")[0].y.tolist() == [1320]
    assert "1 excluded" in mammals.text("point-remarks") and "skipped" not in mammals.text("point-remarks")
    mammals.click(*HUMAN, button=RIGHT)
    pick(mammals, "Restore")
    assert HUMAN in mammals.points and mammals.document.partition.labels.tolist() == folds


def test_search_finds_a_row_and_the_table_says_why_it_is_out(mammals):
    mammals.keys("Ctrl+F")
    panel = mammals.panel("points")
    QTest.keyClicks(panel.search, "ELEPH")
    mammals.settle()
    assert mammals.marks("selection")[0].x.tolist() == [2547, 6654] and panel.table.cells.rows == 2
    mammals.push("exclude-rows")
    panel.search.clear()
    mammals.push(panel.which.buttons["out"])
    assert [panel.table.cells.cell(1, column) for column in (0, 1)] == ["Excluded by hand", "African elephant"]
    QTest.mouseClick(panel.table.viewport(), LEFT, pos=QPoint(20, 8))
    mammals.push("restore-rows")
    assert mammals.document.data.x.max() == 2547 and panel.table.row_name(0) == "34"


def with_species(app):
    app.push("add-input")
    pick(app, "species")


def test_a_level_has_one_colour_on_the_canvas_and_among_the_weights(penguins):
    with_species(penguins)
    levels = [curve.colour for curve in penguins.marks("levels", Curve)]
    bars = [mark.colour for mark in penguins.panel("coefficients").plot.chart.marks if isinstance(mark, Boxes)]
    assert bars[1:] == levels[1:] and bars[0] not in levels
    assert penguins.find("role-group").currentText() == "Automatic"


def test_a_category_is_held_at_a_level_from_a_list(penguins):
    with_species(penguins)
    penguins.choose(held := penguins.find("held-1"), "2")
    assert held.currentText() == "Gentoo"
    assert [curve.width for curve in penguins.marks("levels", Curve)] == [2, 2, 3]


def test_a_narrow_table_of_coefficients_leaves_out_whole_columns_and_says_which(penguins):
    with_species(penguins)
    panel = penguins.panel("coefficients")
    penguins.push(panel.offers.controls["mode"].buttons["table"])
    assert not panel.table.horizontalScrollBar().maximum() and not panel.table.isColumnHidden(4)
    assert panel.more.isVisible() and panel.more.text() == "Enlarge the panel for t, 95% low, 95% high."
    penguins.store.look(maximised="coefficients")
    penguins.settle()
    assert not panel.more.isVisible() and not any(map(panel.table.isColumnHidden, range(7)))


def test_a_filter_is_typed_and_a_bad_one_changes_nothing(penguins):
    box = penguins.panel("table").filter
    penguins.type(box, "species == 'Gentoo'")
    assert (penguins.text("point-count"), round(slope(penguins), 3)) == ("n = 123", 0.205)
    penguins.type(box, "species == Gentoo")
    assert "character 12" in penguins.text("filter-problem") and penguins.text("point-count") == "n = 123"
    penguins.run("zoom-fit")
    box.setFocus()
    box.selectAll()
    penguins.keys("Backspace", "Return")
    assert penguins.text("point-count") == "n = 342" and penguins.store.view.y_range[1] > BIRDS.depth.max()


def test_splits_come_from_columns_and_go_with_their_scheme(penguins):
    penguins.choose("scheme-picker", "given")
    pick(penguins, "species")
    assert penguins.document.partition.sizes.tolist() == [151, 68, 123]
    with answering(penguins, typing("sex == 'male'")):
        penguins.choose("scheme-picker", "test-rows")
    assert penguins.document.data.tested.sum() == 168 and penguins.text("cv-mse").startswith("Test MSE")
    penguins.choose("scheme-picker", "k-fold")
    assert (penguins.document.data.n, len(penguins.document.saved_columns)) == (342, 2)


def test_a_reopened_scene_switches_columns_from_its_file_without_reading_it_twice(launch, home):
    shutil.copy(PENGUINS, table := home / "birds.csv")
    app = launch()
    with answering(app, choosing("bill depth (mm)", "species")):
        opened(app, table)
    app = launch(files.load_scene(saved_as(app, home / "mine")))
    click_title(app, "x")
    pick(app, "mass")
    table.unlink()
    click_title(app, "y")
    pick(app, "flipper")
    assert app.points == list(zip(BIRDS.mass, BIRDS.flipper, strict=True))


def test_all_the_other_numbers_become_inputs_in_one_step(penguins):
    before = penguins.document
    penguins.push("add-input")
    pick(penguins, "All the other numbers")
    assert list(penguins.document.points.input_titles) == ["bill length (mm)", "flipper (mm)", "mass (g)"]
    penguins.run("undo")
    assert penguins.document is before


def test_a_refused_filter_does_not_stay_for_the_next_table(penguins):
    penguins.type(box := penguins.panel("table").filter, "species == Gentoo")
    penguins.run("example-mammals")
    assert box.isVisible() and (box.text(), penguins.text("filter-problem")) == ("", "")


def test_error_bars_are_chosen_as_the_table_opens(launch, tmp_path):
    (path := tmp_path / "lab.csv").write_text("t,rate,error\n0,9,0.5\n1,5,0.25\n2,3,2\n")

    def choose(dialog):
        dialog.errors.setCurrentText("error")
        dialog.accept()

    with answering(app := launch(), choose):
        opened(app, path)
    assert app.document.data.errors.tolist() == [0.5, 0.25, 2] and app.marks("error-bars")


def test_the_tests_name_the_level_that_the_others_are_measured_from(penguins):
    with_species(penguins)
    panel = penguins.panel("coefficients")
    penguins.push(panel.offers.controls["mode"].buttons["tests"])
    assert panel.note.text() == "Levels are measured from Adelie."


@pytest.mark.parametrize(
    ("most", "words"), [(30, "Neighbourhood = Old Town"), (20, "Neighbou… = Old Town"), (12, "Old Town")]
)
def test_a_long_term_keeps_its_level(most, words):
    assert shortened_term("Neighbourhood = Old Town", most) == words
