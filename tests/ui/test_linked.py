"""The diagnostics and the correlations under the mouse and the keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QPushButton

from regviz.data import tables
from regviz.data.frame import Frame
from regviz.data.roles import Roles
from regviz.figures.marks import Callout, Curve, Namings
from regviz.scene import columns, files, scenes
from regviz.ui.paint.namings import name_boxes
from tests.driver import SHIFT
from tests.figures.reading import X, Y, follows, only, polynomial
from tests.figures.test_linked_panels import BOATS, boats


def diagnosing(launch, scene, kind="cook"):
    panel = (app := launch(scene)).panel("diagnostics")
    app.choose("diagnostics.kind", kind)
    return app, panel, panel.plot.chart.keyed()["points"]


def left_out(app):
    return [swatch.label for swatch in app.canvas.hosts["left-out"].drawing.legend]


def cell(app, panel, index):
    return panel.plot.viewport().mapTo(app.window, panel.rects()[index].center().toPoint())


def titled(app, panel, name):
    return cell(app, panel, [chart.figure.title for chart in panel.plot.chart.keyed()["cells"].cells].index(name))


def axes(app):
    return [app.document.data.variables[index].name for index in app.store.view.axes]


def test_pointing_names_a_point_and_previews_the_fit_without_it(launch):
    app, panel, dots = diagnosing(launch, boats())
    frame, document = panel.plot.frame, app.document
    app.hover(5, 3)
    app.hover(dots.x[11], dots.y[11], panel.plot)
    assert only(panel.plot.marks(), Callout).lines[:3] == ("Line 13", "name: boat L", "rig: b")
    follows(*app.marks("left-out", Curve), polynomial(X[:11], Y[:11]))
    assert left_out(app) == ["Without line 13"] and app.text("diagnostics-caption").startswith("Without line 13")
    assert panel.plot.frame == frame and app.document is document
    app.hover(5, 5)
    assert not app.marks("left-out") and not list(panel.plot.marks("card"))


def test_a_tapped_point_stays_examined_while_it_is_the_selection(launch):
    app, panel, dots = diagnosing(launch, boats(label="name"), "qq")
    app.click(dots.x[3], dots.y[3], panel.plot)
    app.hover(5, 3)
    assert app.store.state.selected.tolist() == [3] and left_out(app) == ["Without boat D"]
    app.click(dots.x[0], dots.y[0], panel.plot, modifier=SHIFT)
    assert app.store.state.selected.tolist() == [0, 3]
    app.click(dots.x[3], dots.y[3], panel.plot)
    app.hover(5, 3)
    app.keys("Esc")
    assert not left_out(app) and app.store.history.undo_label is None


def test_a_rubber_band_selects_and_escape_takes_it_back(launch):
    app, panel, dots = diagnosing(launch, boats())
    corners = (4.5, panel.plot.frame.y.at(0.98)), (9.5, panel.plot.frame.y.at(-0.02))
    app.drag(*corners, plot=panel.plot)
    assert dots.x[app.store.state.selected].tolist() == [5, 6, 7, 8, 9] and app.marks("selection")
    app.drag(corners[0], (6.5, corners[1][1]), plot=panel.plot, release=False)
    assert len(app.store.state.selected) == 2
    app.keys("Esc")
    app.release(app.pixel(corners[1], panel.plot))
    assert len(app.store.state.selected) == 5 and not list(panel.plot.marks("band"))


def test_the_keys_go_through_the_points_from_the_most_extreme(launch):
    app, panel, dots = diagnosing(launch, boats(label="name"))
    panel.plot.setFocus()
    first, second = np.argsort(-dots.y)[:2]
    for key, row in (("Down", first), ("Down", second), ("Up", first), ("Up", first), ("Left", first - 1)):
        app.keys(key)
        assert left_out(app) == [f"Without {BOATS.name[row]}"] and app.store.state.selected.tolist() == [row]


def test_the_names_follow_an_exclusion_and_its_undoing(launch):
    app, panel, dots = diagnosing(launch, boats(label="name"))
    app.click(dots.x[11], dots.y[11], panel.plot)
    app.store.apply("Exclude", lambda document: columns.exclude(document, app.store.pointer.selection))
    app.settle()
    assert "boat L" not in only(panel.plot.marks(), Namings).names and not left_out(app)
    app.keys("Ctrl+Z")
    assert only(panel.plot.marks(), Namings).names[0] == "boat L"


def test_the_most_influential_car_is_named(launch, reference_data):
    frame = Frame.unread(table := tables.read_table(reference_data / "islr" / "auto.csv"))
    roles = columns.typed_roles(frame, Roles.of_columns(1, 0), [*frame.names[1:7], "factor(origin)"], label="name")
    _, panel, _ = diagnosing(launch, scenes.with_points(scenes.blank(), *scenes.chosen_roles(table, frame, roles)))
    names, plot = only(panel.plot.marks(), Namings), panel.plot
    first, second, *_ = boxes = name_boxes(names, plot.frame, plot.theme_used)
    assert names.names[0] == "buick estate wagon (sw)"
    assert all(map(plot.frame.rect.contains, boxes)) and not first.intersects(second)


def test_a_click_on_an_input_changes_only_the_axes(launch):
    panel = (app := launch(boats(["length", "crew", "age"]))).panel("correlations")
    document = app.document
    app.tap(titled(app, panel, "crew"))
    assert axes(app) == ["crew", "speed"]
    app.store.look(maximised="correlations")
    app.settle()
    names = [chart.marks[0].text for chart in panel.plot.chart.keyed()["cells"].cells[::6]]
    up, across = sorted(map(names.index, ("age", "length")))
    app.tap(cell(app, panel, 5 * across + up))  # the number stands for the pair too
    assert axes(app) == [names[across], names[up]] and app.store.view.picture == "map" and app.canvas.isVisible()
    assert app.document is document


@pytest.mark.parametrize(
    ("inputs", "shift", "promise", "after"),
    [
        (["length"], False, "fit rig", ["rig"]),
        (["length"], True, "Shift-click to add", ["length", "rig"]),
        (["length", "crew"], False, "add rig", ["length", "crew", "rig"]),
    ],
)
def test_a_click_on_another_column_is_foretold_and_is_one_undo_step(launch, inputs, shift, promise, after):
    panel = (app := launch(boats(inputs))).panel("correlations")
    document, view, told = app.document, app.store.view, []
    app.store.told.connect(told.append)
    app.store.select([2, 7])
    app.move(QPoint(5, 5))
    app.move(at := titled(app, panel, "rig"))
    assert promise in app.text("correlations-caption")
    app.tap(at, **({"modifier": SHIFT} if shift else {}))
    assert app.document.points.input_titles == after and axes(app) == ["rig", "speed"] and "Undo" in told[-1]
    assert app.store.state.selected.tolist() == [2, 7]
    app.keys("Ctrl+Z")
    assert app.document is document and app.store.view == view


def test_a_rubber_band_in_a_cell_selects_and_changes_nothing_else(launch):
    panel = (app := launch(boats())).panel("correlations")
    document, middle, rect = app.document, titled(app, panel, "crew"), panel.rects()[0]
    reach = QPoint(int(rect.width() / 2) - 2, int(rect.height() / 2) - 2)
    app.drag_pixels([middle + QPoint(4, -reach.y()), middle + reach])
    assert app.store.state.selected.tolist() == np.flatnonzero(BOATS.crew > 25).tolist()
    assert app.document is document and "selection" in panel.plot.chart.keyed()


def test_the_matrix_opens_from_the_table_and_answers_to_keys(launch):
    table = (app := launch(boats())).panel("table")
    app.push(next(button for button in table.tool_bar.findChildren(QPushButton) if button.text() == "Correlations"))
    app.find("correlations").plot.setFocus()
    app.keys("Right", "Right")
    assert app.text("correlations-caption").startswith("speed and age: r = −")
    app.keys("Return")
    assert axes(app) == ["age", "speed"] and app.canvas.isVisible()


def test_a_reopened_scene_reads_its_other_columns_only_when_asked(launch, tmp_path):
    BOATS.to_csv(path := tmp_path / "boats.csv", index=False)
    scene = scenes.with_points(scenes.blank(), *scenes.chosen_columns(tables.read_table(path), [1], 0))
    files.save_scene(scene, tmp_path / "boats.regviz")
    panel = (app := launch(files.load_scene(tmp_path / "boats.regviz"))).panel("correlations")
    assert len(panel.rects()) == 1
    app.push("read-columns")
    assert len(panel.rects()) == 4 and not app.find("read-columns").isVisible()
