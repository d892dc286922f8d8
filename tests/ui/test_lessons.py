import json
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from regviz.cli import main
from regviz.figures.layers import LAYERS
from regviz.figures.marks import Band, Boxes, Curve, Label
from regviz.lessons import markup, values
from regviz.lessons.catalog import catalog
from regviz.lessons.files import load_lesson
from regviz.lessons.player import Key
from regviz.scene.files import load_scene
from regviz.scene.panels import PANELS
from tests.lessons.samples import KEPT
from tests.ui.filing import answering
from tests.ui.playing import begin, feedback, rest, solve


@pytest.mark.parametrize("slug", catalog())
def test_each_check_fails_before_its_solution_and_passes_after(slug, launch):
    driver = launch(size=(1024, 768))
    room = begin(driver, slug)
    card, task = room.card, room.card.task
    for index, step in enumerate(room.lesson.steps):
        assert room.index == index and card.title.text() == room.lesson.title_of(index)
        assert set(step.scene.view.panels) <= set(PANELS)
        assert step.scene.view.layers <= {layer.name for layer in LAYERS}
        for _ in range(markup.pauses(step.text)):
            driver.push("lesson-next")
        rest(driver)
        assert not values.quoted(card.words.text()) and "…" not in card.words.text()
        if step.question is not None:
            driver.push("lesson-check")
            assert feedback(driver) and not feedback(driver).startswith("✓") and room.player.is_open, step.title
            driver.push("lesson-hint")
            assert feedback(driver) and task.feedback.property("look") == "hint"
            solve(driver, step)
            assert feedback(driver).startswith("✓ Right. ") and room.player.beat.passed, (step.title, feedback(driver))
            assert not values.quoted(task.feedback.text()) and "undefined" not in feedback(driver)
        for _ in range(len(driver.store.view.veils.hidden) + 1):
            driver.push("lesson-next")
        rest(driver)
    asked = sum(step.question is not None for step in room.lesson.steps)
    assert room.player.at_summary and f"{asked} of {asked} right" in card.words.text()


def test_three_clicks_reach_the_1nn_question(launch, qtbot):
    driver = launch()
    bar, left = driver.window.menuBar(), Qt.MouseButton.LeftButton
    assert [action.text() for action in bar.actions()][-3:] == ["&View", "&Lessons", "&Help"]
    for title in ("&Lessons", "Neighbours and kernels", "One nearest neighbour"):
        qtbot.waitUntil(bar.isVisible)
        (action,) = (action for action in bar.actions() if action.text() == title)
        QTest.mouseClick(bar, left, pos=bar.actionGeometry(action).center())
        bar = next((menu for menu in driver.window.findChildren(QMenu) if menu.menuAction() is action), None)
    rest(driver)
    assert "Draw the 1-NN curve" in driver.window.school.classroom.card.task.prompt.text()
    assert driver.points == [(1, 1), (2, 2), (4, 4)] and not driver.marks("fit")


def test_a_line_through_the_points_fails_with_the_reason_and_the_reveal_shows_where(launch):
    driver = launch()
    begin(driver, "one-neighbor")
    driver.drag((0.5, 0.5), (2, 2), (4.5, 4.5))
    driver.push("lesson-check")
    assert "your sketch slopes, but this fit is flat" in feedback(driver) and not driver.marks("fit")
    driver.push("lesson-answer")
    assert "your sketch slopes" in feedback(driver) and "at 1.5 and 3." in feedback(driver)
    assert driver.marks("fit") and driver.marks("sketch", Band) and len(driver.points) == 3


def test_the_staircase_can_be_clicked_or_typed(launch):
    driver = launch()
    begin(driver, "one-neighbor")
    for corner in ((0.5, 1), (1.5, 1), (1.52, 2), (3, 2), (2.98, 4), (5, 4)):
        driver.click(*corner)
    driver.keys("Ctrl+Return")
    assert feedback(driver).startswith("✓")
    driver.keys("Ctrl+R")
    assert feedback(driver) == "" and not driver.document.sketch.x
    driver.hover(1, 1)
    driver.keys("Left", "Right", "Space")
    for key, count in (("Right", 1), ("Up", 2), ("Right", 3), ("Up", 4), ("Right", 2)):
        driver.keys(*[f"Shift+{key}"] * count, "Space")
    driver.keys("Ctrl+Return")
    assert feedback(driver).startswith("✓")


def test_neither_escape_nor_another_tool_gives_the_sketch_away(launch):
    driver = launch()
    begin(driver, "one-neighbor")
    driver.drag((1, 1), (4, 4))
    driver.keys("Esc", "Esc", "M")
    assert driver.document.sketch.has_width and not driver.marks("fit")
    driver.push("lesson-clear")
    driver.drag((1, 1), (4, 4))
    assert driver.document.sketch.has_width


@pytest.mark.parametrize(("step", "point", "changed"), [(2, (5, 5), (4.5, 6)), (4, (3, 3), (2.5, 3.5))])
def test_a_new_point_leaves_a_ghost_and_shades_only_what_changed(step, point, changed, launch):
    driver = launch()
    begin(driver, "one-neighbor", step)
    assert not driver.marks("changed")
    driver.click(point[0] + 0.08, point[1] - 0.08)
    (shaded,) = driver.marks("changed", Boxes)
    assert (*shaded.x0, *shaded.x1) == changed and point in driver.points
    assert point[1] not in driver.marks("ghosts", Curve)[0].y


def test_a_fit_by_hand_is_revealed_after_it_is_found_and_earns_nothing_before(launch):
    driver = launch()
    room = begin(driver, "least-squares")
    driver.keys("A", "Esc")
    assert driver.document.hand is not None and not driver.find("mode-done").isVisible()
    solve(driver, room.step)
    driver.push("mode-done")
    assert feedback(driver).startswith("✓") and driver.marks("fit")
    driver.keys("Ctrl+R", "H")
    assert feedback(driver).startswith("No line gets below 4.62.") and not room.player.beat.passed


def test_guess_and_reveal_work_on_any_scene(launch):
    driver = launch()
    driver.click(2, 2), driver.click(8, 8)
    driver.keys("U")
    driver.drag((2, 2), (5, 5), (5.1, 1), (8, 1))
    assert not driver.marks("fit")
    driver.keys("PgDown")
    assert driver.marks("fit") and driver.marks("sketch", Band)
    assert 48 <= int(driver.canvas.note.partition("% of your sketch")[0].split()[-1]) <= 54


def test_each_option_opens_the_step_that_shows_why(launch, tmp_path):
    options = [{"text": title, "correct": title == "A", "see": title} for title in "AB"]
    question = {"kind": "choice", "prompt": "Which?", "options": options}
    steps = [{"title": "Quiz", "scene": {"example": "cars"}, "question": question}, {"title": "A"}, {"title": "B"}]
    path, driver = tmp_path / "quiz.regviz-lesson", launch()
    path.write_text(json.dumps({"format": "regviz-lesson", "version": 2, "title": "Quiz", "steps": steps}))
    room = driver.window.school.classroom
    room.try_out(load_lesson(path))
    driver.settle()
    driver.keys("F3")
    for index in range(2):
        driver.push(room.card.task.form.links[index])
        assert room.index == index + 1
        driver.keys(*["Alt+Left"] * (index + 1))


@pytest.mark.parametrize(("slug", "step"), [("coin", 3), ("more-data", 3)])
def test_the_text_stays_as_it_was_when_the_answer_comes(slug, step, launch):
    driver = launch()
    begin(driver, slug, step)
    opening = driver.text("lesson-text")
    driver.keys("F3")
    rest(driver)
    assert opening and driver.text("lesson-text") == opening


def test_a_lab_has_a_way_to_the_canvas_unless_the_step_is_set_in_it(launch):
    driver = launch()
    begin(driver, "coin")
    assert driver.find("coin-lab").isVisible() and not driver.find("coin-back").isVisible()
    driver.push("lesson-leave")
    driver.run("lab-coin")
    driver.push("coin-back")
    begin(driver, "ridge")
    driver.run("lab-coin")
    assert driver.find("coin-back").isVisible()


@pytest.mark.parametrize(
    ("slug", "reached"), [("coin", ("Fitting a Gaussian", 0)), ("double-descent", ("Double descent", 4))]
)
def test_a_clicker_goes_on_to_the_next_lesson_if_there_is_one(slug, reached, launch):
    driver = launch()
    room = begin(driver, slug)
    room.go(len(room.lesson.steps) - 1)
    driver.keys("F3", "PgDown", "PgDown")
    assert driver.store.state.staging.in_lesson and (room.lesson.title, room.index) == reached


def test_a_clicker_plays_the_descent_and_the_next_step_stops_it(launch, qtbot):
    driver = launch()
    room, seen = begin(driver, "descent", "Gradient descent"), []
    driver.store.changed.connect(lambda: seen.append(driver.store.view.descent_step))
    driver.keys("PgDown")
    qtbot.waitUntil(lambda: driver.window.clock.reel is None, timeout=30_000)
    way = seen[seen.index(1) :]
    assert way == sorted(way) and len(set(way)) > 10 and way[-1] == room.step.solution.view.descent_step
    room.go(2), room.press(Key.ANSWER), driver.window.clock.finish()
    assert "Above α = 0.343" in feedback(driver)
    marks = driver.window.workspace.cards["landscape"].panel.plot.marks()
    assert [mark.text for mark in marks if isinstance(mark, Label)][:6] == list(
        "012345"
    )  # only those on the map have one
    room.go(3)
    room.press(Key.FORWARD), room.press(Key.FORWARD)
    assert room.index == 4 and driver.window.clock.reel is None


def test_a_click_during_a_descent_that_is_being_watched_goes_to_its_result(launch):
    room = begin(driver := launch(), "descent", "Gradient descent")
    index, clock = room.index, driver.window.clock
    room.press(Key.FORWARD)
    clock._show(clock.reel, clock.reel.stops // 2)
    room.press(Key.FORWARD)
    driver.settle()
    assert room.index == index and clock.reel is None and feedback(driver)
    assert driver.store.view.descent_step == room.step.solution.view.descent_step
    room.press(Key.BACK)
    assert room.index == index and room.player.is_open


@pytest.mark.parametrize(("slug", "step"), [("k-fold", "Three models, three folds"), ("choose-a-model", 1)])
def test_the_winner_is_ticked_only_once_it_has_been_asked_for(slug, step, launch):
    driver = launch()
    room = begin(driver, slug, step)
    room.go(room.index + (room.step.question is None)), rest(driver)
    table = driver.window.workspace.cards["comparison"].panel.table
    assert table.bold_row is None
    solve(driver, room.step)
    rest(driver)
    assert table.bold_row == 1


def test_leaving_gives_back_the_work_its_view_and_its_history(launch):
    driver = launch()
    driver.click(2, 3), driver.click(7, 6)
    scene = driver.store.scene
    begin(driver, "one-neighbor", 2)
    driver.keys("Ctrl+Z")
    assert len(driver.points) == 3 and "One nearest neighbour" in driver.window.windowTitle()
    driver.click(1, 5)
    driver.push("lesson-restart")
    assert len(driver.points) == 3
    begin(driver, "coin")
    assert driver.window.session.work == scene  # which is what autosave keeps
    driver.push("lesson-leave")
    assert driver.store.scene == scene and driver.window.isWindowModified()
    assert driver.find("cv-mse").isVisible() and driver.window.workspace.switcher.isVisible()
    driver.keys("Ctrl+Z")
    assert len(driver.points) == 1


def test_saving_in_a_lesson_never_touches_the_users_file(launch, tmp_path, monkeypatch):
    driver = launch()
    session, targets = driver.window.session, iter((tmp_path / "own.regviz", tmp_path / "copy.regviz"))
    monkeypatch.setattr(session.chooser, "target", lambda *_: next(targets))
    driver.click(2, 3)
    driver.keys("Ctrl+S")
    driver.click(7, 6)
    begin(driver, "one-neighbor")
    driver.keys("Ctrl+S")
    assert [load_scene(tmp_path / name).document.data.n for name in ("own.regviz", "copy.regviz")] == [1, 3]
    assert session.modified and session.path.name == "own.regviz"
    asked = driver.expect_question("Save")
    driver.run("quit")
    assert "before the lesson" in asked[0] and load_scene(tmp_path / "own.regviz").document.data.n == 2


def test_new_and_open_end_the_lesson_but_an_example_stays_inside_it(launch, tmp_path):
    driver = launch()
    driver.click(2, 3)
    begin(driver, "one-neighbor")
    driver.run("example-cars")
    assert driver.store.state.staging.in_lesson and driver.window.session.work.document.data.n == 1
    driver.expect_question("Cancel")
    driver.run("new")
    assert driver.store.state.staging.in_lesson
    (tmp_path / "two.csv").write_text("x,y\n1,2\n3,5\n")
    with answering(driver, "Don’t save"):
        driver.window.session.open(tmp_path / "two.csv")
    assert not driver.store.state.staging.in_lesson and driver.points == [(1, 2), (3, 5)]
    driver.run("undo")
    assert len(driver.points) == 1
    begin(driver, "coin")
    driver.expect_question("Don’t save")
    driver.run("new")
    assert not driver.store.state.staging.in_lesson and not driver.points and not driver.window.session.modified


def test_a_lesson_file_opens_as_text_and_a_faulty_one_names_its_step(launch, tmp_path):
    driver = launch()
    path, content = tmp_path / "mine.regviz-lesson", KEPT.read_text(encoding="utf-8")
    path.write_text(content.replace('"f 0", "tol', '"eval 0", "tol'), encoding="utf-8")
    driver.window.session.open(path)
    assert "Step 4 (“Number”)" in driver.message() and not driver.store.state.staging.in_lesson
    path.write_text(content.replace("There are", "<b>There</b> are"), encoding="utf-8")
    driver.window.session.open(path)
    rest(driver)
    words = driver.find("lesson-text")
    assert words.text() == "<b>There</b> are 3 points." and words.textFormat() == Qt.TextFormat.PlainText


def test_the_gallery_opens_before_its_pictures_and_starts_a_lesson(launch, qtbot):
    driver = launch()
    driver.window.bars.actions["gallery"].trigger()
    gallery = driver.window.school.gallery
    assert gallery.isVisible() and list(gallery.tiles) == list(catalog())
    assert not any(tile.chart for tile in gallery.tiles.values())
    qtbot.waitUntil(lambda: all(tile.chart for tile in gallery.tiles.values()), timeout=60_000)
    for tile in gallery.tiles.values():
        assert tile.chart.keyed() and not tile.grab().isNull()
    driver.push("tile-kernels")
    assert not gallery.isVisible() and driver.window.school.classroom.lesson.title == "Kernels"


def test_start_up_does_not_load_the_classroom_or_the_reader():
    script = (
        "import sys, regviz.cli.commands; from regviz.ui import app; app.application();"
        "print([m for m in sys.modules "
        "if m.startswith(('regviz.lessons.', 'regviz.ui.lessons.c')) or m.endswith('tables.body')])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_rendering_a_step_of_a_lesson(qapp, tmp_path):
    pictures = []
    for source, step in (("lesson:one-neighbor", "1"), ("lesson:one-neighbor", "2"), (str(KEPT), "5")):
        assert main(["render", source, str(tmp_path / "out.png"), "--step", step, "--size", "400x300"]) == 0
        pictures.append(QImage(str(tmp_path / "out.png")))
    assert pictures[0].width() == 800 and pictures[0] != pictures[1] != pictures[2]
