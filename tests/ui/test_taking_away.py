"""Copying tables and the summary, typing knots and ranges, and pointing at named paths."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

import regviz
from regviz.data.variable import Variable
from regviz.errors import InputError
from regviz.figures.marks import CurveNames, Label
from regviz.scene import files
from regviz.scene.typed_handles import read_positions, written_positions
from regviz.scene.veils import Veils
from regviz.ui.paint.curve_names import name_heights
from tests.figures.reading import X, Y, fold_errors, of_kind, only, same, scattered, state_of, with_options
from tests.figures.test_inference_panels import OUT, held_out, plenty, table_state


def pasted():
    return [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]


def filling(*attempts):
    """Types each set of values and presses Enter. Gives what the dialog said to each."""

    def fill(dialog):
        said = []
        for values in attempts:
            for box, typed in zip(dialog.findChildren(QLineEdit), values, strict=True):
                box.clear()
                QTest.keyClicks(box, typed)
            QTest.keyClick(box, "\r")
            said.append(dialog.problem.text() if dialog.isVisible() else "")
        assert not dialog.isVisible()
        return said

    return fill


def test_the_points_are_copied_whole_unless_only_some_are_selected(launch):
    x, y = scattered(700)
    app = launch(state_of(x, y).scene)
    app.panel("points").table.setFocus()
    for keys in (["Ctrl+C"], ["Ctrl+A", "Ctrl+C"]):
        QGuiApplication.clipboard().clear()
        app.keys(*keys)
        assert pasted()[0] == ["x", "y", "Fold"] and [float(row[1]) for row in pasted()[1:]] == y.tolist()
    app.store.select(np.arange(50, 650))
    app.settle()
    app.keys("Ctrl+C")
    assert [float(row[1]) for row in pasted()[1:]] == y[50:650].tolist()


def test_a_table_has_a_menu_that_copies_it_but_not_what_is_hidden(launch):
    app = launch(with_options(state_of(), "fold-errors", mode="table").scene)
    table = app.panel("fold-errors").table

    def copied():
        at = QPoint(20, 10)
        QApplication.sendEvent(table.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
        menu = table.findChild(QMenu)
        menu.actions()[0].trigger()
        menu.close()
        return [row[3] for row in pasted()[1:]]

    same(list(map(float, copied())), fold_errors(), 1e-12)
    app.store.look(veils=Veils(("held",)))
    app.settle()
    assert copied() == ["?"] * 3


def test_the_summary_can_be_copied_and_hidden(launch):
    app = launch(table_state().scene)
    panel = app.panel("coefficients")
    app.push(panel.offers.controls["mode"].buttons["summary"])
    app.push("copy-summary")
    words = QGuiApplication.clipboard().text()
    assert panel.summary.isVisible() and all(part in words for part in ("AIC, BIC", "Residual SE", "kind as a whole"))
    app.store.look(veils=Veils(("coefficients",)))
    app.settle()
    assert not panel.summary.isVisible() and not panel.summary.toPlainText()


def test_names_of_paths_keep_apart_and_answer_to_the_mouse_and_the_keys(launch):
    table = {f"c{index}": np.random.default_rng(index).normal(size=60) for index in range(16)}
    state = with_options(
        table_state(list(table), regviz.Linear(penalty=1), {**table, "y": OUT}), "coefficients", mode="path"
    )
    app = launch(state.scene, (1920, 1080))
    plot = app.panel("coefficients").plot
    names = only(plot.chart.marks, CurveNames)
    heights = name_heights(names, plot.frame, plot.theme_used)
    assert len(heights) == 16 and np.diff(sorted(heights.values())).min() > 11
    app.move(plot.viewport().mapTo(app.window, QPoint(int(plot.frame.px(names.x)) - 25, round(heights[5]))))
    app.settle()
    assert of_kind(plot.chart.marks, Label)[0].text.startswith("c5: ")
    app.hover(names.x * 1.5, names.y.max(), plot)
    assert app.store.pointer.function == names.y.argmax()
    plot.setFocus()
    app.keys("Down")
    assert app.store.pointer.function == (names.y.argmax() + 1) % 16


def test_a_range_is_typed_checked_saved_and_cleared(launch, home):
    app = launch(plenty().scene)
    plot = app.panel("complexity").plot
    usual = held_out(plot.chart).x.tolist()
    app.push("tune")
    assert app.document.model.degree == usual[held_out(plot.chart).y.argmin()]
    said = app.expect_dialog(filling(("9", "2"), ("2", "many"), ("2", "25")))
    app.push("sweep-range")
    assert [bool(words) for words in said[0]] == [True, True, False]
    assert held_out(plot.chart).x.tolist() == list(range(2, 26))
    app.push("copy-sweep")
    same([float(row[2]) for row in pasted()[1:]], held_out(plot.chart).y)
    files.save_scene(app.store.scene, home / "scene.regviz")
    assert files.load_scene(home / "scene.regviz").view.options["complexity.high"] == 25
    app.expect_dialog(filling(("", "")))
    app.push("sweep-range")
    assert held_out(plot.chart).x.tolist() == usual


@pytest.mark.parametrize(("model", "name"), [(regviz.Spline(), "knots"), (regviz.RadialBasis(), "centers")])
def test_positions_are_typed_in_one_undo_step(launch, model, name):
    app = launch(state_of(X, Y, model).scene)
    said = app.expect_dialog(filling(("2; five",), ("2; 4,5 7",)))
    app.panel("basis").controls._rail.button.menu().actions()[0].trigger()
    assert "five" in said[0][0] and getattr(app.document.model, name) == (2, 4.5, 7)
    app.run("undo")
    assert app.document.model == model


def test_positions_are_read_in_the_units_of_the_axes():
    plain, nowhere = Variable("x"), np.empty((0, 1))
    for typed in ("1,2,3", "1, 2, 3", "[1 2 3]", "1.0,2;3"):
        same(read_positions(typed, [plain], nowhere), [1, 2, 3])
    same(read_positions("1970-01-03; 1970-01-03T12:00", [replace(plain, is_date=True)], nowhere), [2, 2.5])
    same(read_positions("10; 1000", [replace(plain, logged=("x", 10))], nowhere), [1, 3])
    known = np.array([[1 / 3, 2], [-4, 5 / 7]])
    assert np.array_equal(read_positions(written_positions(known, [plain] * 2), [plain] * 2, known), known)
    with pytest.raises(InputError, match="Give 2 values"):
        read_positions("1, 2; 3", [plain] * 2, known)
