import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from regviz.errors import InputError
from regviz.lessons import markup
from regviz.lessons.files import load_lesson
from regviz.lessons.schema import (
    Choose,
    Condition,
    GiveNumber,
    Option,
    PlacePoints,
    Reach,
    Setup,
    SketchFit,
    Sort,
    SortItem,
)
from regviz.scene import scenes
from regviz.ui.lessons import picture_import
from tests.lessons.samples import KEPT
from tests.ui.filing import answering, crash, opened
from tests.ui.playing import feedback, rest
from tests.ui.writing import capture, choose_row, pick, write


@pytest.fixture
def writing(launch, tmp_path, monkeypatch):
    driver = launch(scenes.welcome())
    monkeypatch.setattr(driver.window.session.chooser, "target", lambda *_: tmp_path / "mine.regviz-lesson")
    driver.run("write-lesson")
    QTest.keyClicks(driver.window.school.editor.title, "Mine")
    return driver, driver.window.school.editor


def add_step(driver, editor, kind, *rows):
    page = capture(driver, editor, kind)
    driver.push(page.tabs.buttons["question"])
    driver.choose(page.question.kind, kind)
    QTest.keyClicks(page.question.prompt.box, "Go")
    for index, typed in enumerate(rows):
        for field, words in zip(page.question.form.rows[index].boxes.values(), typed, strict=False):
            if words is True:
                driver.push(field)
            elif words:
                QTest.keyClicks(field.focusProxy() or field, words)
    return page


def test_a_lecturer_writes_every_kind_of_question_and_saves_one_file(writing, tmp_path):
    driver, editor = writing
    QTest.keyClicks(add_step(driver, editor, "sketch").words.box, "Of {n} points")
    add_step(driver, editor, "points", ("5", "9.5"))
    QTest.keyClicks(add_step(driver, editor, "number").question.form.options.boxes["answer"], "f 5")
    add_step(driver, editor, "choice", ("Yes", True), ("No", "", "Look again", "sketch"))
    add_step(driver, editor, "sort", ("Rain", "Number"), ("Spam", "Label"))
    page = add_step(driver, editor, "condition", ("setting degree", "5"))
    driver.slide("param-degree", 0.25)
    driver.push(page.question.solve)
    driver.push(editor.steps.buttons["up"])
    driver.push(editor.buttons["save"])
    lesson = load_lesson(tmp_path / "mine.regviz-lesson")
    assert [step.question for step in lesson.steps] == [
        SketchFit(prompt="Go"),
        PlacePoints(((5, 9.5),), prompt="Go"),
        GiveNumber("f 5", prompt="Go"),
        Choose((Option("Yes", True), Option("No", False, "Look again", "sketch")), prompt="Go"),
        Reach((Condition("setting degree", 5),), prompt="Go"),
        Sort((SortItem("Rain", "Number"), SortItem("Spam", "Label")), prompt="Go"),
    ]
    step = lesson.steps[4]
    assert (step.scene.document.model.degree, step.solution.document.model) == (3, driver.document.model)
    assert step.scene.document.data.y.tolist() == driver.document.data.y.tolist() and not editor.modified
    choose_row(driver, editor.steps.list, 0)
    driver.push(editor.buttons["try"])
    rest(driver)
    assert driver.text("lesson-text") == "Of 20 points" and not driver.marks("fit")
    driver.push("lesson-check")
    assert "Draw your curve" in feedback(driver)


@pytest.mark.parametrize(
    ("kind", "row", "words"),
    [
        ("points", ("5", "high"), "'high' is not a number"),
        ("condition", ("n", "30"), "needs a solution"),
        ("choice", ("Yes",), "marked as correct"),
    ],
)
def test_a_faulty_step_is_named_and_the_draft_is_saved_as_it_was_typed(kind, row, words, writing, tmp_path, launch):
    driver, editor = writing
    add_step(driver, editor, "sketch")
    add_step(driver, editor, kind, row)
    driver.push(editor.buttons["save"])
    assert f"Step 2 (“{kind}”)" in editor.notice.text() and words in editor.notice.text() and not editor.modified
    with pytest.raises(InputError, match="unfinished"):
        load_lesson(path := tmp_path / "mine.regviz-lesson")
    other = launch()
    opened(other, path)
    reopened = other.window.school.editor
    assert reopened.isVisible() and not reopened.modified
    assert [(s.title, s.prompt, s.forms, s.scene.document.data.y.tolist()) for s in reopened.draft.steps] == [
        (s.title, s.prompt, s.forms, s.scene.document.data.y.tolist()) for s in editor.draft.steps
    ]


def test_a_draft_does_not_replace_a_playable_lesson_unasked(writing, tmp_path):
    driver, editor = writing
    add_step(driver, editor, "sketch")
    driver.push(editor.buttons["save"])
    add_step(driver, editor, "choice")
    with answering(driver, "Cancel"):
        driver.push(editor.buttons["save"])
    assert len(load_lesson(tmp_path / "mine.regviz-lesson").steps) == 1 and editor.modified


def test_a_draft_is_recovered_with_what_was_being_typed(writing, launch):
    driver, editor = writing
    add_step(driver, editor, "points", ("5", "high"))
    crash(driver)
    other = launch()
    with answering(other, "Recover"):
        other.run("recover")
    editor = other.window.school.editor
    assert editor.steps.page.question.form.form().rows == ({"x": "5", "y": "high"},) and editor.title.text() == "Mine"
    assert editor.modified


def test_only_the_chosen_step_has_widgets(writing):
    driver, editor = writing
    counts = []
    for _ in range(5):
        capture(driver, editor, "Another")
        counts.append(len(editor.findChildren(QWidget)))
    assert len(set(counts)) == 1 and len(editor.draft.steps) == 5


def test_editing_a_file_keeps_what_was_not_touched(writing, tmp_path):
    driver, editor = writing
    with answering(driver, "Don’t save"):
        editor.edit(KEPT)
    assert not editor.modified
    choose_row(driver, editor.steps.list, 1)
    driver.expect_question("Remove")
    driver.push(editor.steps.buttons["remove"])
    pick(driver, editor.buttons["more"], "pane-save-as")
    kept, saved = load_lesson(KEPT).steps, load_lesson(tmp_path / "mine.regviz-lesson").steps
    assert [(s.title, s.setup, s.question) for s in saved] == [
        (s.title, s.setup, s.question) for s in kept[:1] + kept[2:]
    ]


def test_quitting_asks_about_an_unsaved_draft(writing):
    driver, editor = writing
    driver.push(editor.buttons["hide"])
    driver.run("capture-step")
    asked = driver.expect_question("Cancel")
    driver.run("quit")
    assert "lesson that you are writing" in asked[0] and driver.window.isVisible() and len(editor.draft.steps) == 1


def test_a_link_follows_its_step_when_that_is_renamed(writing, tmp_path):
    driver, editor = writing
    add_step(driver, editor, "sketch")
    add_step(driver, editor, "choice", ("Yes", True, "", "choice"), ("No", "", "", "sketch"))
    choose_row(driver, editor.steps.list, 0)
    for title in ("", "choice", "Draw"):  # by way of no title, and of another step's
        editor.steps.page.title.clear()
        QTest.keyClicks(editor.steps.page.title, title)
        editor.steps.page.title.editingFinished.emit()
    QTest.keyClicks(editor.steps.page.title, " it")
    driver.push(editor.buttons["save"])
    options = load_lesson(tmp_path / "mine.regviz-lesson").steps[1].question.options
    assert [option.see for option in options] == ["choice", "Draw it"]


def picture(size=(300, 120), colour="teal"):
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.fill(colour)
    image.setText("Author", "A secret name")
    return image


def test_a_lesson_with_every_feature_is_written_in_the_editor_alone_and_plays(writing, tmp_path, monkeypatch, launch):
    driver, editor = writing
    page = capture(driver, editor, "Fit")
    bar = page.bar.buttons
    driver.push(bar["bold"])
    write(driver, "Look", "End", " at ")
    driver.push(bar["italic"])
    write(driver, "all", "End", " ")
    driver.keys("Return")
    pick(driver, bar["maths"], "maths-inline")
    write(driver, "n = ")
    page.bar.values.activated.emit(page.bar.values.findData("n"))
    driver.keys("End")
    driver.push(bar["pause"])
    write(driver, "Points")
    driver.push(bar["list"])
    picture().save(str(tmp_path / "figure.png"))
    monkeypatch.setattr(driver.window.session.chooser, "source", lambda *_: tmp_path / "figure.png")
    pick(driver, bar["picture"], "picture-file")
    write(driver, "Teal")
    text = "**Look** at *all* \n$n = \\value{n}$\n. . .\n- Points\n![Teal](picture-1)"
    assert page.words.text() == text and not page.words.fault.isVisible()
    preview = page.words.preview
    assert preview.isVisible() and "$n = {20}$" in preview.text() and preview.page(preview.text(), 300).pictures

    driver.push(page.tabs.buttons["notes"])
    page.notes.setFocus()
    QGuiApplication.clipboard().setImage(picture(colour="red"))
    driver.keys("Ctrl+V")
    assert list(editor.draft.pictures) == ["picture-1", "picture-2"]
    driver.keys("Ctrl+A")
    write(driver, "Ask the room")

    driver.push(page.tabs.buttons["scene"])
    scene = page.scene
    driver.push(scene.callout)
    driver.click(*driver.points[3])
    write(driver, "Here", "Return")
    driver.push(page.recapture)
    pick(driver, scene.veil, "veil-fit")
    assert "1. The fit" in scene.hidden.text() and "1 call-out" in scene.hidden.text() and page.banner.isHidden()
    driver.choose(scene.scores, "sse")
    for box in (*scene.clicks.values(), scene.limit):
        driver.push(box)
    assert scene.controls["degree"].text() == "Degree" and "k" not in scene.controls
    driver.push(scene.controls["degree"])

    pick(driver, scene.veil, "veil-held")
    assert "2. The held-out score" in scene.hidden.text()
    driver.push(scene.keeps["held"])
    assert "held-out" not in scene.hidden.text()
    driver.type(driver.find("param-degree").parent().box, "7")
    driver.push(editor.steps.buttons["continue"])
    write(driver, "Now degree {setting degree}")
    assert editor.steps.list.item(1).text().startswith("\N{EM SPACE}\N{EM SPACE}1.2  Now degree")
    driver.push(editor.buttons["details"])
    driver.type(editor.details.summary, "In short")
    driver.choose(editor.details.cover, "2")
    driver.push(editor.details.bar.buttons["bold"])
    write(driver, "Remember", "Ctrl+S")

    lesson = load_lesson(path := tmp_path / "mine.regviz-lesson")
    first, second = lesson.steps
    assert (lesson.summary, lesson.cover, lesson.recap) == ("In short", 2, "**Remember**")
    assert list(lesson.pictures) == ["picture-1"] and b"secret" not in lesson.pictures["picture-1"]
    assert (first.text, first.notes, first.scene.view.veils.hidden) == (text, "Ask the room", ("fit", "held"))
    assert first.setup == Setup(
        "select", controls=("bare", "degree"), scores="sse", stay_hidden=("held",), plays_folds=False, reveals_fit=False
    )
    assert second.continues and second.setup == first.setup and second.scene.document.model.degree == 7
    student = launch()
    opened(student, path)
    rest(student)
    assert "Points" not in student.text("lesson-text") and student.document.callouts[0].text == "Here"
    student.keys("PgDown", "PgDown", "PgDown")
    rest(student)
    words = markup.plain(student.text("lesson-text"))
    assert "held" in student.store.view.veils and "• Points" in words and words.endswith("Now degree 7")


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ("$\\frac{1}$", "The formula"),
        ("{nothing}", "no value named"),
        ("![a](b)", "no picture"),
        ("{weight 9}", "undefined"),
    ],
)
def test_a_fault_shows_as_it_is_typed_and_goes_when_it_is_mended(typed, fault, writing):
    driver, editor = writing
    words = capture(driver, editor, "One").words
    words.setFocus()
    write(driver, typed)
    assert words.fault.isVisible() and fault in words.fault.text()
    write(driver, "Ctrl+A", "Plain")
    assert not words.fault.isVisible() and not words.preview.isVisible()


def test_emphasis_toggles_and_leaves_spaces_outside(writing):
    driver, editor = writing
    words = capture(driver, editor, "One").words
    words.box.insertPlainText("𝑥\N{NBSP}is big ")
    words.setFocus()
    driver.keys(*["Shift+Left"] * 4)
    seen = []
    for key in ("Ctrl+B", "Ctrl+I", "Ctrl+B", "Ctrl+I", "Ctrl+Z"):
        driver.keys(key)
        seen.append(words.text().removeprefix("𝑥\N{NBSP}is "))
    assert seen == ["**big** ", "***big*** ", "*big* ", "big ", "*big* "]


def test_a_recap_cannot_outgrow_what_a_draft_can_hold(writing, tmp_path):
    driver, editor = writing
    driver.push(editor.buttons["details"])
    editor.details.recap.setFocus()
    QGuiApplication.clipboard().setText("word " * 1200)
    driver.keys("Ctrl+V", "Ctrl+S")
    editor.edit(tmp_path / "mine.regviz-lesson")
    assert editor.draft.recap == "word " * 1000


def test_a_photograph_is_scaled_down_and_anything_else_is_refused(qapp, tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (1500, 2400, 3), np.uint8)
    photo = QImage(noise.data, 2400, 1500, QImage.Format.Format_RGB888)
    photo.setText("Comment", "A secret place")
    photo.save(str(path := tmp_path / "photo.jpg"))
    file = picture_import.stored(path)
    assert b"secret" in path.read_bytes() and b"secret" not in file
    assert file.startswith(b"\xff\xd8") and QImage.fromData(file).size() == QSize(1600, 1000)
    path.write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    with pytest.raises(InputError, match="could not be read"):
        picture_import.stored(path)


def test_keys_in_the_pane_do_not_reach_the_window(writing):
    driver, editor = writing
    page = capture(driver, editor, "One")
    driver.run("select-all")
    before = driver.store.state
    for widget in (page.title, page.words, page.tabs.buttons["text"], editor.buttons["save"]):
        widget.setFocus()
        driver.keys("E", "G", "B", "Del", "]")
    editor.steps.list.setFocus()
    driver.keys("E", "G", "B")
    assert driver.document is before.document and driver.store.pointer.tool == before.pointer.tool
    assert not driver.store.pointer.snap
    driver.keys("Esc", "E")
    assert driver.store.pointer.tool == "erase"


def test_tab_goes_from_a_title_to_its_text_in_the_order_of_the_page(writing):
    driver, editor = writing
    page = capture(driver, editor, "One")
    foot = [editor.buttons[name] for name in ("details", "try", "save")]
    for stop in (page.tabs.buttons["text"], *page.bar.buttons.values(), page.bar.values, page.words.box, *foot):
        driver.keys("Tab")
        assert QApplication.focusWidget() is stop
    page.tabs.buttons["text"].setFocus()
    driver.keys("Right")
    assert page.question.isVisible() and not page.words.isVisible()


def test_the_window_follows_the_chosen_step_unless_it_holds_something_uncaptured(writing):
    driver, editor = writing
    capture(driver, editor, "Twenty")
    driver.run("tool-point")
    driver.click(5, 9)
    capture(driver, editor, "One more")
    choose_row(driver, editor.steps.list, 0)
    assert len(driver.points) == 20 and editor.steps.page.banner.isHidden()
    choose_row(driver, editor.steps.list, 1)
    driver.click(2, 9)
    choose_row(driver, editor.steps.list, 0)
    assert len(driver.points) == 22
    with answering(driver, "Cancel"):
        driver.push(editor.steps.page.shower)
    assert len(driver.points) == 22
    with answering(driver, "Don’t save"):
        driver.push(editor.steps.page.shower)
    assert len(driver.points) == 20


def test_unsaved_changes_to_a_scene_file_stay_though_they_are_captured(writing, tmp_path, monkeypatch):
    driver, editor = writing
    capture(driver, editor, "Twenty")
    monkeypatch.setattr(driver.window.session.chooser, "target", lambda *_: tmp_path / "work.regviz")
    driver.run("save")
    driver.run("tool-point")
    driver.click(5, 9)
    capture(driver, editor, "One more")
    choose_row(driver, editor.steps.list, 0)
    assert len(driver.points) == 21 and driver.window.session.modified


@pytest.mark.parametrize("size", [(1024, 600), (1280, 720), (1920, 1080)])
def test_the_pane_covers_nothing_and_clips_nothing(size, launch):
    driver = launch(scenes.welcome(), size)
    driver.run("write-lesson")
    window, editor = driver.window, driver.window.school.editor
    page = add_step(driver, editor, "choice")
    rest(driver)
    assert (window.width(), window.height()) == size and window.sidebar.strip == (size[0] < 1600)
    for part in (driver.canvas, window.sidebar, window.workspace):
        place = QRect(part.mapTo(window, QPoint()), part.size())
        assert part.isVisible() and window.rect().contains(place) and not place.intersects(editor.geometry())
    assert driver.canvas.width() > size[0] / 3
    for tab in page.tabs.buttons.values():
        driver.push(tab)
        assert page.area.widget().width() <= page.area.viewport().width() and page.area.height() > 140
        for made in (made for made in editor.findChildren(QAbstractButton) if made.isVisible()):
            assert made.width() >= made.sizeHint().width(), made.accessibleName()


def test_the_pane_steps_aside_for_a_presentation_and_a_trial(writing):
    driver, editor = writing
    capture(driver, editor, "One")
    driver.keys("F5")
    driver.run("capture-step")
    assert driver.window.projector.active and not editor.isVisible() and len(editor.draft.steps) == 2
    driver.run("present")
    assert editor.isVisible()
    driver.push(editor.buttons["try"])
    assert not editor.isVisible() and driver.window.school.classroom.index == 1
    driver.push("lesson-leave")
    assert editor.isVisible()
    driver.push(editor.buttons["hide"])
    assert not driver.window.sidebar.strip


def test_a_fault_names_a_step_as_the_list_does_and_trying_goes_there(writing):
    driver, editor = writing
    capture(driver, editor, "One")
    driver.push(editor.steps.buttons["continue"])
    write(driver, "{nothing}")
    capture(driver, editor, "Two")
    driver.push(editor.buttons["try"])
    assert editor.notice.text().startswith("Step 1.2 (“One”): There is no value") and editor.steps.index == 1


def test_a_copy_of_a_built_in_is_shown_and_survives_a_visit_to_each_step(writing, tmp_path):
    driver, editor = writing
    with answering(driver, "Don’t save"):
        pick(driver, editor.buttons["more"], "pick-k-fold")
    for index, step in enumerate(editor.draft.steps):
        choose_row(driver, editor.steps.list, index)
        assert driver.document is step.scene.document and editor.steps.page.banner.isHidden()
    assert not editor.modified
    driver.push(editor.buttons["save"])
    first = (path := tmp_path / "mine.regviz-lesson").read_bytes()
    editor.edit(path)
    driver.push(editor.buttons["save"])
    assert path.read_bytes() == first and not json.loads(first).get("draft")
