"""A row is the same row through every edit and every choice of columns."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

import regviz
from regviz.data.sample import Sample
from regviz.scene import files, scenes
from tests.ui.filing import answering, choosing, opened, saved_as


@pytest.fixture
def app(launch, home):
    rows = (f"{i},{(7 * i) % 31 if i != 4 else ''},{i + (i * i) % 5}" for i in range(1, 31))
    (path := home / "three.csv").write_text("\n".join(["a,b,y", *rows]))
    app = launch()
    with answering(app, choosing("y", "a")):
        opened(app, path)
    return app


def switch(app, *answers):
    with answering(app, *answers):
        app.run("columns")


def folds_by_line(document):
    lines = document.points.frame.lines[document.points.usage.rows]
    return dict(zip(lines.tolist(), document.partition.labels.tolist(), strict=True))


def test_other_columns_keep_deletions_folds_and_the_file(app, home):
    app.click(10, 10)
    app.keys("Delete")
    before, path = folds_by_line(app.document), saved_as(app, home / "mine")
    assert len(before) == 29 and 11 not in before
    switch(app, choosing("y", "b"))
    assert (app.text("point-count"), app.window.session.path) == ("n = 28", path)
    assert folds_by_line(app.document) == {line: fold for line, fold in before.items() if line != 5}
    app.run("save")
    reopened = files.load_scene(path).document
    assert (folds_by_line(reopened), reopened.skipped) == (folds_by_line(app.document), 1)
    switch(app, choosing("y", "a"))
    assert folds_by_line(app.document) == before


def test_an_edit_stays_in_its_column_and_leaving_that_column_is_asked_about(app):
    app.run("unlock")
    app.type(app.panel("points").entry, "40; 41")
    switch(app, choosing("y", "b"), "Cancel")
    assert app.document.data.input_names == ("a",)
    switch(app, choosing("y", "b"), "Switch")
    assert "2 rows skipped" in app.text("point-remarks")
    switch(app, choosing("y", "a"))
    assert app.points[-1] == (40, 41)


def test_the_selection_follows_its_points_through_undo(app):
    app.click(2, 6)
    app.keys("Delete")
    app.click(20, 20)
    app.run("undo")
    assert [(dots.x.tolist(), dots.y.tolist()) for dots in app.marks("selection")[:1]] == [([20], [20])]


def test_an_open_cell_editor_never_writes_to_another_point(app):
    app.store.open("Open", scenes.with_data(app.store.scene, app.document.data))  # no table, so rows can go
    app.settle()
    app.click(1, 2)
    app.keys("Delete")
    table = app.panel("points").table
    table.setCurrentIndex(index := table.cells.index(3, 1))  # a = 5
    table.edit(index)
    editor, before = table.findChild(QLineEdit), app.points
    editor.selectAll()
    QTest.keyClicks(editor, "99")
    app.store.undo()  # the table has not been drawn again yet
    table.commitData(editor)
    assert [point for point in app.points if point not in before] == [(1, 2), (5, 99)]
    app.settle()
    assert table.findChild(QLineEdit) is None


def test_folds_that_the_user_gave_are_never_dealt_again(launch, home):
    x = np.arange(1.0, 10)
    app = launch(scenes.of_points(Sample.of(x, x), None, regviz.Folds(list("aaabbbccc"))))
    app.keys("Shift+D")
    app.click(5, 5, button=Qt.MouseButton.RightButton)
    app.click(2, 8)
    labels = [0, 0, 0, 1, 1, 2, 2, 2, -1]
    assert app.document.partition.labels.tolist() == labels
    app.choose("scheme-picker", "k-fold")
    app = launch(files.load_scene(saved_as(app, home / "mine")))
    app.choose("scheme-picker", "given")
    assert app.document.partition.labels.tolist() == labels
