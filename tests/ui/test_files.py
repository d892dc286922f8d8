import os
import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QLabel, QPushButton

import regviz
from regviz.data.examples import EXAMPLES
from regviz.scene import files, scenes
from regviz.ui.paint.export import image_of
from tests.driver import LEFT, PLAIN
from tests.ui.filing import opened, tick, typing_path


def test_a_plain_table_just_opens_in_select_and_can_be_undone(launch, home):
    (path := home / "plain.csv").write_text("<b>t</b>;v\n1;2,5\n2;\n3;4,5\n")
    app = launch(scenes.welcome())
    before = app.store.scene
    app.expect_dialog(typing_path(path))
    app.run("open")
    assert app.points == [(1, 2.5), (3, 4.5)]
    assert (app.store.pointer.tool, app.text("point-count")) == ("select", "n = 2")
    assert "1 row skipped" in app.text("point-remarks")
    assert app.canvas.figure.x.label == "<b>t</b>" and app.canvas.figure.x.opens
    app.panel("formula")
    markup = [w for w in app.window.findChildren(QLabel) if "<b>" in w.text()]
    assert markup and all(w.textFormat() == Qt.TextFormat.PlainText for w in markup)
    app.run("undo")
    assert app.store.scene == before and app.window.session.chooser.recent == [path]


@pytest.mark.parametrize(("chosen", "shown"), [(None, "table"), ("tests", "tests")])
def test_an_opened_table_shows_its_coefficients_as_numbers_unless_another_view_was_chosen(launch, home, chosen, shown):
    (path := home / "plain.csv").write_text("t,v\n1,2\n2,5\n3,6\n")
    app = launch(scenes.welcome())
    if chosen:
        app.store.look(changed_settings=app.store.view.with_option("coefficients.mode", chosen).changed_settings)
    app.expect_dialog(typing_path(path))
    app.run("open")
    panel = app.panel("coefficients")
    assert (panel.table.isVisible(), panel.plot.isVisible()) == (shown == "table", shown == "tests")


def test_the_window_gives_the_books_score_and_columns_can_be_switched(launch, reference_data):
    app = launch()

    def choose(preview, output, *inputs):
        tick(preview, *inputs)
        preview.output.setCurrentText(output)
        preview.accept()

    app.expect_dialog(lambda preview: choose(preview, "mpg", "horsepower"))
    opened(app, reference_data / "islr" / "auto.csv")
    app.choose("model-picker", "polynomial")
    app.find("param-degree").setValue(2)
    app.choose("scheme-picker", "leave-one-out")
    assert "19.2 " in app.text("cv-mse") and "19.248" in app.find("cv-mse").toolTip()
    app.expect_dialog(lambda preview: choose(preview, "acceleration", "weight", "year"))
    app.run("columns")
    assert [variable.name for variable in app.document.data.variables] == ["weight", "year", "acceleration"]


def test_two_readings_of_a_date_make_the_window_ask(launch, home):
    (path := home / "dates.csv").write_text("day,y\n01/02/2024,1\n02/03/2024,2\n")
    app = launch()

    def answer(preview):
        buttons = {button.text(): button for button in preview.findChildren(QPushButton)}
        assert not buttons["Open"].isEnabled() and "01/02/2024" in preview.status.text()
        next(button for words, button in buttons.items() if "day first" in words.lower()).click()
        buttons["Open"].click()

    app.expect_dialog(answer)
    opened(app, path)
    assert app.points == [(19754, 1), (19784, 2)] and app.canvas.figure.x.dates


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", b""), ("a.xlsx", b"PK\3\4junk"), ("a.regviz", b"{"), ("gone", None)]
)
def test_an_unreadable_file_gets_a_message_and_changes_nothing(launch, home, name, content):
    if content is not None:
        (home / name).write_bytes(content)
    app = launch(scenes.welcome())
    before = app.store.scene
    app.window.session.open(home / name)
    headline, _, cause = app.message().partition("\n\n")
    assert name in headline and len(cause) > 15
    assert app.store.scene == before and app.store.history.undo_label is None


def test_paste_and_drop(launch, home):
    app = launch()
    QGuiApplication.clipboard().setText("dose\tresponse\n1\t10\n2\t20\n")
    app.keys("Ctrl+V")
    assert app.points == [(1, 10), (2, 20)]
    (path := home / "dropped.txt").write_text("x y\n5 6\n7 8\n")
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path)])
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, LEFT, PLAIN))
    app.settle()
    assert app.points == [(5, 6), (7, 8)]
    QGuiApplication.clipboard().clear()


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_opens_with_its_source_and_a_score(launch, name):
    app = launch()
    app.run(f"example-{name}")
    assert EXAMPLES[name].source in app.figure().caption
    assert "–" not in app.text("cv-mse")
    if name.startswith("anscombe"):
        assert regviz.Linear().fit(app.document.data.x, app.document.data.y).coefficients == pytest.approx(
            [3, 0.5], abs=0.01
        )


def test_saving_clears_the_mark_and_the_scene_reopens_to_the_same_picture(launch, home):
    app = launch(scenes.welcome())
    assert not app.window.isWindowModified()
    app.click(5, 9)
    app.keys("R")
    assert app.window.isWindowModified()
    app.expect_dialog(typing_path(home / "lecture 1.2"))
    app.run("save")
    assert not app.window.isWindowModified() and "lecture 1.2.regviz" in app.window.windowTitle()
    other = launch()
    opened(other, home / "lecture 1.2.regviz")
    assert other.text("cv-mse") == app.text("cv-mse")
    assert image_of(other.figure()) == image_of(app.figure())


def test_unsaved_work_is_not_discarded_without_asking(launch):
    app = launch()
    app.click(5, 5)
    for command in ("new", "quit"):
        asked = app.expect_question("Cancel")
        app.run(command)
        assert "Save this work" in asked[0] and app.window.isVisible() and app.document.data.n == 1
    app.expect_question("Don’t save")
    app.run("new")
    assert app.points == [] and app.store.view.x_range == (0, 10)
    app.run("undo")
    assert app.document.data.n == 1


def test_exports(launch, home):
    data = scenes.welcome().document.data
    app = launch(scenes.of_points(data, regviz.Polynomial(), None))
    app.expect_dialog(typing_path(home / "out.xlsx"))
    app.run("export-predictions")
    rows = list(openpyxl.load_workbook(home / "out.xlsx").active.values)
    assert rows[0][:7] == ("x", "y", "prediction", "residual", "fold", "held-out prediction", "95% confidence low")
    assert [row[1] for row in rows[1:]] == data.y.tolist()

    def save(dialog):
        app.expect_dialog(typing_path(home / "figure.pdf"))
        dialog.save.click()
        dialog.reject()

    app.expect_dialog(save)
    app.run("export-figure")
    assert (home / "figure.pdf").read_bytes().startswith(b"%PDF")
    app.run("copy-figure")
    assert QGuiApplication.clipboard().image().width() == 1920
    app.run("copy-python")
    assert "def fit(" in QGuiApplication.clipboard().text()


def test_show_opens_on_the_points_model_and_folds(qapp, home, qtbot):
    x, y, cv = [1, 2, 3, 4, 5, 6], [1, 4, 2, 8, 5, 7], regviz.Folds([0, 1, 0, 1, 0, 1])
    window = regviz.show(x, y, model=regviz.Linear(penalty=2), cv=cv, block=False)
    expected = regviz.cross_validate(regviz.Linear(penalty=2), x, y, cv).mse
    qtbot.waitUntil(lambda: f"{expected:#.3g}" in window.findChild(QLabel, "cv-mse").text())
    assert (window.store.pointer.tool, window.store.document.model_name) == ("point", "ridge")
    window.close()
    with pytest.raises(regviz.InputError, match="y holds NaN"):
        regviz.show([1], [np.nan])


def test_undoing_open_never_saves_the_old_work_into_the_opened_file(launch, home):
    files.save_scene(scenes.welcome(), theirs := home / "theirs.regviz")
    saved = theirs.read_bytes()
    app = launch()
    app.click(5, 5)
    app.expect_dialog(typing_path(mine := home / "mine.regviz"))
    app.run("save")
    opened(app, theirs)
    app.run("undo")
    assert "mine.regviz" in app.window.windowTitle() and not app.window.isWindowModified()
    app.click(6, 6)
    app.run("save")
    assert theirs.read_bytes() == saved and files.load_scene(mine).document.data.n == 2


def test_an_example_asks_before_leaving_changes_to_a_saved_scene(launch, home):
    files.save_scene(scenes.welcome(), path := home / "mine.regviz")
    app = launch()
    opened(app, path)
    app.click(5, 9)
    app.expect_question("Save")
    app.run("example-cars")
    assert (files.load_scene(path).document.data.n, app.document.data.n, app.window.session.path) == (21, 50, None)


def test_a_window_shown_again_is_live_again(launch):
    app = launch(scenes.welcome())
    app.window.close()
    app.window.show()
    app.settle()
    app.click(5, 9)
    assert app.text("point-count") == "n = 21"


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a display be missing")
def test_show_without_a_display_raises_and_does_not_abort():
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    done = subprocess.run(
        [sys.executable, "-c", "import regviz; regviz.show()"], env=env, capture_output=True, text=True
    )
    assert done.returncode == 1 and "InputError" in done.stderr


def test_the_output_is_never_also_an_input(launch, home):
    (path := home / "three.csv").write_text("a,b,c\n1,2,4\n2,1,3\n3,5,9\n7,4,1\n")
    app = launch()

    def tick_both(preview):
        assert preview.output.currentText() == "b"
        tick(preview, "a", "b")
        preview.accept()

    app.expect_dialog(tick_both)
    opened(app, path)
    assert [variable.name for variable in app.document.data.variables] == ["a", "b", "c"]
