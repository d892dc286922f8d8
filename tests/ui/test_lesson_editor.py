import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from regviz.errors import InputError
from regviz.lessons.files import load_lesson
from regviz.lessons.schema import Choose, Condition, GiveNumber, Option, PlacePoints, Reach, SketchFit, Sort, SortItem
from regviz.scene import scenes
from tests.lessons.samples import KEPT
from tests.ui.filing import answering, crash, opened
from tests.ui.playing import feedback, rest


@pytest.fixture
def writing(launch, tmp_path, monkeypatch):
    driver = launch(scenes.welcome())
    monkeypatch.setattr(driver.window.session.chooser, "target", lambda *_: tmp_path / "mine.regviz-lesson")
    driver.run("write-lesson")
    QTest.keyClicks(driver.window.school.editor.title, "Mine")
    return driver, driver.window.school.editor


def add_step(driver, editor, kind, *rows):
    driver.push(editor.buttons["capture"])
    page = editor.page
    QTest.keyClicks(page.title, kind)
    driver.choose(page.kind, kind)
    QTest.keyClicks(page.prompt, "Go")
    for index, typed in enumerate(rows):
        for field, words in zip(page.form.rows[index].boxes.values(), typed, strict=False):
            if words is True:
                driver.push(field)
            elif words:
                QTest.keyClicks(field, words)
    return page


def test_a_lecturer_writes_every_kind_of_question_and_saves_one_file(writing, tmp_path):
    driver, editor = writing
    QTest.keyClicks(add_step(driver, editor, "sketch").words, "Of {n} points")
    add_step(driver, editor, "points", ("5", "9.5"))
    QTest.keyClicks(add_step(driver, editor, "number").form.options.boxes["answer"], "f 5")
    add_step(driver, editor, "choice", ("Yes", True), ("No", "", "Look again", "sketch"))
    add_step(driver, editor, "sort", ("Rain", "Number"), ("Spam", "Label"))
    page = add_step(driver, editor, "condition", ("setting degree", "5"))
    driver.slide("param-degree", 0.25)
    driver.push(page.solve)
    driver.push(editor.buttons["up"])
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
    editor.steps.setCurrentRow(0)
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
    assert editor.page.form.form().rows == ({"x": "5", "y": "high"},) and editor.title.text() == "Mine"
    assert editor.modified


def test_only_the_chosen_step_has_widgets(writing):
    driver, editor = writing
    counts = []
    for _ in range(5):
        driver.push(editor.buttons["capture"])
        counts.append(len(editor.findChildren(QWidget)))
    assert len(set(counts)) == 1 and len(editor.draft.steps) == 5


def test_editing_a_file_keeps_what_was_not_touched(writing, tmp_path):
    driver, editor = writing
    with answering(driver, "Don’t save"):
        editor.edit(KEPT)
    assert not editor.modified
    editor.steps.setCurrentRow(1)
    driver.expect_question("Remove")
    driver.push(editor.buttons["remove"])
    driver.push(editor.buttons["save-as"])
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
    editor.steps.setCurrentRow(0)
    for title in ("", "choice", "Draw"):  # by way of no title, and of another step's
        editor.page.title.clear()
        QTest.keyClicks(editor.page.title, title)
        editor.page.title.editingFinished.emit()
    QTest.keyClicks(editor.page.title, " it")
    driver.push(editor.buttons["save"])
    options = load_lesson(tmp_path / "mine.regviz-lesson").steps[1].question.options
    assert [option.see for option in options] == ["choice", "Draw it"]
