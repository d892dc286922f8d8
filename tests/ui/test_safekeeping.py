"""What a person made is in a file, in a recovery copy, or was discarded by their own answer to a question."""

import os
import signal
import subprocess
import sys
import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from regviz.scene import files, scenes
from tests.ui.filing import answering, copies, crash, opened, saved_as, typing_path


def with_a_point(launch):
    app = launch()
    app.click(5, 5)
    return app


def paste(app):
    QGuiApplication.clipboard().setText("a\tb\n1\t2\n3\t5\n")
    app.run("paste")
    QGuiApplication.clipboard().clear()


REPLACEMENTS = {
    "example": lambda app: app.run("example-cars"),
    "table": paste,
    "generate": lambda app: app.run("generate-line"),
    "generator panel": lambda app: (app.panel("generator"), app.choose("generator-picker", "line")),
    "sketched function": lambda app: (
        app.run("sketch-truth"),
        app.store.pointer.sketching and (app.drag((1, 1), (5, 4), (9, 2)), app.push("mode-done")),
    ),
}


@pytest.mark.parametrize("way", REPLACEMENTS)
def test_other_data_asks_about_clicked_points(launch, home, way):
    app = with_a_point(launch)
    with answering(app, "Cancel"):
        REPLACEMENTS[way](app)
    assert app.document.data.n == 1
    with answering(app, "Save", typing_path(home / "mine")):
        REPLACEMENTS[way](app)
    assert app.document.data.n > 1 == files.load_scene(home / "mine.regviz").document.data.n


@pytest.mark.parametrize("way", REPLACEMENTS)
def test_other_data_never_takes_over_the_name_of_a_saved_scene(launch, home, way):
    app = with_a_point(launch)
    path = saved_as(app, home / "mine")
    REPLACEMENTS[way](app)
    with answering(app, typing_path(home / "other")):
        app.run("save")
    assert [files.load_scene(file).document.data.n > 1 for file in (path, home / "other.regviz")] == [False, True]


def test_a_lecturer_who_only_moved_sliders_is_not_interrupted(launch):
    app = launch(scenes.welcome())
    with answering(app):
        for command in ("redraw", "example-cars", "example-engel", "generate-step", "new"):
            app.choose("model-picker", "polynomial")
            app.slide("param-degree", 0.4)
            app.run(command)
    assert app.points == []


def test_recovered_work_cannot_be_undone_away(launch, home):
    crash(with_a_point(launch))
    app = launch(scenes.welcome())
    with answering(app, "Recover"):
        app.run("recover")
    app.keys("Ctrl+Z")
    assert app.document.data.n == 1 == len(copies(home))
    with answering(app, "Cancel"):
        app.run("quit")


def test_a_spoilt_copy_does_not_hide_the_good_one(launch, home):
    crash(with_a_point(launch))
    (good,) = copies(home)
    for name in (".regviz-0123456789ab.regviz", ".regviz-0123456789ab.part", "newer.regviz"):
        good.with_name(name).write_bytes(good.read_bytes()[:50])
    app = launch()
    with answering(app, "Recover"):
        app.run("recover")
    assert app.document.data.n == 1
    with answering(app, "Discard") as asked:
        app.run("recover")
    assert "cannot be read" in asked[0] and copies(home) == [app.window.session.autosave.path]


def test_every_copy_is_offered_and_a_living_windows_is_not(launch, home):
    for count in (1, 2):
        app = launch()
        for index in range(count):
            app.click(3 + index, 5)
        crash(app)
    with_a_point(launch).window.session.autosave.flush()
    app = launch()
    with answering(app, "Cancel", "Discard") as asked:
        app.run("recover")
    assert "2 points" in asked[0] and "1 point" in asked[1] and len(copies(home)) == 2


def test_a_crash_on_another_machine_is_offered(launch, home):
    crash(with_a_point(launch))
    copies(home)[0].with_suffix(".lock").write_text(f"{os.getpid()}\nregviz\nanother-machine\n{'a' * 32}\nboot\n")
    app = launch()
    with answering(app, "Recover"):
        app.run("recover")
    assert app.document.data.n == 1


def test_autosave_tries_again_after_a_full_disk_and_after_its_copy_is_taken(launch, home, monkeypatch, qtbot):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    app = with_a_point(launch)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        app.window.session.autosave.flush()
    assert "no space left" in app.text("notice") and copies(home) == []
    qtbot.waitUntil(lambda: bool(copies(home)), timeout=20_000)
    copies(home)[0].unlink()
    app.window.session.autosave.flush()
    assert len(copies(home)) == 1


def test_a_script_that_closes_the_window_leaves_the_copy(launch, home):
    with_a_point(launch).window.close()
    app = with_a_point(launch)
    app.window.session.autosave.flush()
    with answering(app, "Don’t save"):
        app.run("quit")
    assert [files.load_scene(path).document.data.n for path in copies(home)] == [1]


ENDED_AFTER_AN_EDIT = """
import sys, numpy as np
from PySide6.QtCore import QStandardPaths, QTimer
from regviz.scene import edits, scenes
from regviz.ui import app
from regviz.ui.files import autosave
from regviz.ui.window import Window
QStandardPaths.writableLocation = staticmethod(lambda _: sys.argv[1] + "/data")
autosave._INTERVAL = 10**9
def edit():
    (window,) = (w for w in app.application().topLevelWidgets() if isinstance(w, Window))
    window.store.apply("Add", lambda document: edits.add_points(document, np.array([[1.0, 2.0]])))
    print(flush=True)
app.application()
QTimer.singleShot(0, edit)
app.run(scenes.blank())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="there a process is ended without a signal")
def test_being_told_to_end_writes_the_copy_first(home):
    env = {**os.environ, "XDG_CONFIG_HOME": str(home)}
    with subprocess.Popen(
        [sys.executable, "-c", ENDED_AFTER_AN_EDIT, home], env=env, stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.terminate()
    assert process.returncode == -signal.SIGTERM
    assert [files.load_scene(path).document.data.y.tolist() for path in copies(home)] == [[2]]


EDITING_FOR_EVER = """
import sys, numpy as np
from pathlib import Path
from PySide6.QtCore import QStandardPaths, QTimer
import regviz
from regviz.scene import edits, files
QStandardPaths.writableLocation = staticmethod(lambda _: sys.argv[1] + "/data")
window = regviz.show(np.arange(20_000), np.arange(20_000), block=False)
def edit():
    window.store.apply("Add", lambda document: edits.add_points(document, np.array([[1.0, 2.0]])))
    files.save_scene(window.store.scene, Path(sys.argv[1]) / "work.regviz")
timer = QTimer(interval=0)
timer.timeout.connect(edit)
timer.start()
regviz.ui.app.application().exec()
"""


def test_work_survives_being_killed_in_the_middle_of_editing_and_saving(launch, home):
    env = {**os.environ, "XDG_CONFIG_HOME": str(home)}
    with subprocess.Popen([sys.executable, "-c", EDITING_FOR_EVER, home], env=env) as process:
        while process.poll() is None and not copies(home):
            time.sleep(0.02)
        process.kill()
    assert files.load_scene(home / "work.regviz").document.data.n > 20_000
    app = launch()
    with answering(app, "Recover"):
        app.run("recover")
    assert app.document.data.n > 20_000 and app.window.isWindowModified()


def test_save_asks_before_replacing_another_windows_changes(launch, home):
    mine, theirs = with_a_point(launch), launch()
    opened(theirs, path := saved_as(mine, home / "shared"))
    theirs.click(7, 7)
    theirs.run("save")
    mine.window.activateWindow()
    mine.click(1, 1)
    mine.click(2, 2)
    with answering(mine, "Save as…", typing_path(home / "mine")):
        mine.run("save")
    assert [files.load_scene(file).document.data.n for file in (path, home / "mine.regviz")] == [2, 3]
    with answering(mine):
        mine.run("save")


def test_an_export_never_replaces_the_table_that_is_open(launch, home):
    (path := home / "table.csv").write_text(content := "x,y\n1,2\n2,\n3,5\n")
    app = launch()
    opened(app, path)
    app.window.session.chooser.target = lambda *_: path
    app.run("export-points")
    assert "another name" in app.message() and path.read_text() == content


@pytest.mark.parametrize("box", ["slider", "cell", "new point"])
def test_save_takes_a_value_that_is_typed_but_not_entered(launch, home, box):
    app = launch(scenes.welcome())
    path, panel = saved_as(app, home / "mine"), app.panel("points")
    if box == "cell":
        panel.table.setCurrentIndex(index := panel.table.cells.index(0, 1))
        panel.table.edit(index)
    boxes = {"slider": app.find("param-degree").parent().box, "new point": panel.entry}
    typed_in = boxes.get(box) or panel.table.findChild(QLineEdit)
    typed_in.setFocus()
    typed_in.selectAll()
    QTest.keyClicks(typed_in, "1; 7" if box == "new point" else "7")
    QTest.keyClick(app.window.windowHandle(), Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    saved = files.load_scene(path).document
    assert {"slider": saved.model.degree, "cell": saved.data.y[0], "new point": saved.data.y[-1]}[box] == 7
    assert not app.window.isWindowModified()
