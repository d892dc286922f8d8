"""Homework in the real window: a class at work, several sittings, and the lecturer's side."""

import csv
import json
import os
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QPushButton

import regviz
from regviz.homework.assignment import load_assignment
from regviz.homework.hand_ins import load_hand_in
from regviz.homework.satchel import Satchel
from regviz.lessons.catalog import built_in, catalog
from regviz.lessons.files import load_lesson, save_lesson
from regviz.lessons.schema import LONGEST_ANSWER, Choose, GiveNumber, PlacePoints, Reach, SketchFit, Sort, WriteText
from regviz.ui.lessons.homework.class_view import ClassView, VoteBar
from regviz.ui.lessons.question_page import QuestionPage
from regviz.ui.widgets.plot import Plot
from tests.homework import students
from tests.homework.students import every_kind, expected_marks, intentions, student
from tests.ui.filing import answering, typing_path
from tests.ui.playing import rest, solve
from tests.ui.writing import write

# The same test runs on a whole class with REGVIZ_STUDENTS=200.
STUDENTS = int(os.environ.get("REGVIZ_STUDENTS", 3))


@pytest.fixture
def week(home):
    regviz.assign(every_kind(), path := home / "week.regviz-assignment", own_data=True)
    return path


def pushing(words):
    return lambda dialog: next(b for b in dialog.findChildren(QPushButton) if b.text() == words).click()


def signing(who):
    def sign(dialog):
        dialog.who.setCurrentIndex(dialog.who.count() - 1)
        dialog.name.setText(who.name)
        dialog.number.setText(who.number)
        QTest.keyClick(dialog.name, Qt.Key.Key_Return)

    return sign


def sit(app, path, who=None):
    with answering(app, signing(who) if who else pushing("Start")):
        app.window.session.open(path)
    rest(app)
    return app.window.school.classroom


def hand_in(app, path):
    with answering(app, lambda dialog: dialog.accept(), typing_path(path), "OK"):
        app.push("hand-in")
        QTest.qWait(10)
    return path


def standing(app):
    app.window.school.keep_answers()
    return app.window.school.study.standing.text()


def give(app, step, right, number):
    form = app.window.school.classroom.card.task.form
    given = students.answer(replace(step, scene=app.store.scene), right, number)
    match step.question:
        case SketchFit():
            pixels = [app.pixel(place) for place in zip(*given, strict=True)]
            app.press(pixels[0])
            for pixel in pixels[1:]:
                app.move(pixel)
            app.release(pixels[-1])
        case PlacePoints():
            app.store.point(snap=False)
            app.click(*given[0])
        case Reach():
            app.type(app.find("param-degree").parent().box, str(given))
        case Choose():
            for box in (box for box, ticked in zip(form.boxes, given, strict=True) if ticked):
                app.push(box)
        case Sort():
            for picker, group in zip(form.pickers, given, strict=True):
                app.choose(picker, group)
        case GiveNumber():
            QTest.keyClicks(form.box, given)
        case _:
            form.box.insertPlainText(given)


def work_through(app, number, steps=slice(None), intended=None):
    lesson = every_kind()
    for index in range(len(lesson.steps))[steps]:
        assert app.window.school.classroom.index == index
        if (right := (intended or intentions(lesson, number))[index]) is not None:
            give(app, lesson.steps[index], right, number)
        if index < len(lesson.steps) - 1:
            app.push("lesson-next")
            rest(app)


def test_a_class_hands_in_through_the_window(launch, home, week):
    app, folder = launch(), home / "in"
    folder.mkdir()
    for number in range(STUDENTS):
        sit(app, week, student(number))
        work_through(app, number)
        hand_in(app, folder / f"{number}.regviz-handin")
    book = regviz.grade(every_kind(), folder)
    assert [row.marks[:-1] for row in book.rows] == [expected_marks(every_kind(), n) for n in range(STUDENTS)]
    written = [students.TEXTS[n % 5] * (intentions(every_kind(), n)[-1] is not None) for n in range(STUDENTS)]
    assert [row.answers[9].words for row in book.rows] == written and not book.problems


def test_work_lasts_over_sittings_and_moves_to_another_computer(launch, home, week):
    all_right = [True] * 10
    sit(app := launch(), week, student(7))
    work_through(app, 7, slice(5), all_right)
    app.window.close()

    room = sit(app := launch(), week)
    assert room.index == 4 and app.document.model.degree == 3 and "Answered" in standing(app)
    app.keys("PgDown")
    work_through(app, 7, slice(5, 8), all_right)
    carried = hand_in(app, home / "stick.regviz-handin")
    assert "Hand-in saved" in app.window.school.study.progress.text()
    app.window.close()

    (home / "data").rename(home / "the other computer")
    app = launch()
    with answering(app, pushing("Carry on working"), typing_path(week)):
        app.window.session.open(carried)
    app.window.school.classroom.go(8)
    rest(app)
    work_through(app, 7, slice(8, 10), all_right)
    assert standing(app) and "Changed since your hand-in" in app.window.school.study.progress.text()
    with answering(app, pushing("Carry on working")):  # the older file must not undo the newer work
        app.window.session.open(carried)
    (row,) = regviz.grade(every_kind(), hand_in(app, home / "final.regviz-handin")).rows
    assert row.marks == [1] * 9 + [None] and row.answers[9].words == students.TEXTS[2]


def test_a_hand_in_has_what_a_second_window_answered(launch, home, week):
    first, second = launch(), launch()
    sit(first, week, student(1))
    room = sit(second, week.rename(home / "week.json"))  # as a browser may have it
    room.go(5)
    QTest.keyClicks(room.card.task.form.box, "0.7")
    second.window.close()
    assert load_hand_in(hand_in(first, home / "a.regviz-handin")).replies[5].response == "0.7"


def test_typing_is_kept_without_any_closing_and_survives_a_restart_of_the_step(launch, home, week):
    room = sit(app := launch(), week, student(1))
    room.go(9)
    rest(app)
    box = room.card.task.form.box
    app.push(box.viewport())
    QTest.keyClicks(box, "pure noise.")
    QTest.qWait(600)
    assert Satchel(home / "data" / "regviz" / "homework", "Week 1").replies(student(1))[0].response == "pure noise."
    app.keys("Ctrl+R")
    box = room.card.task.form.box
    assert box.toPlainText() == "pure noise."
    box.insertPlainText("x" * 2 * LONGEST_ANSWER)
    assert len(box.toPlainText()) == LONGEST_ANSWER and "pure noise." in box.toPlainText()


def test_restarting_asks_before_it_clears_a_sketch(launch, week):
    sit(app := launch(), week, student(1))
    app.drag((1, 1), (1.5, 1), (2, 2))
    assert "stops short" in standing(app)
    for answer, left in (("Cancel", True), ("Restart", False)):
        with answering(app, answer):
            app.push("lesson-restart")
        assert app.document.sketch.has_width is left
    assert "Not answered" in standing(app)


def test_a_corrected_number_keeps_all_but_the_answers_on_own_points(launch, home, week):
    sit(app := launch(), week, student(1))
    work_through(app, 1, intended=[True] * 10)
    with answering(app, pushing("Change name…"), signing(student(2)), "Change"):
        app.keys("Ctrl+S")
    (row,) = regviz.grade(every_kind(), hand_in(app, home / "a.regviz-handin")).rows
    assert (row.student, row.marks) == (student(2), [1] * 8 + [0, None])


def test_work_that_cannot_be_kept_is_said_so_and_can_still_be_handed_in(launch, home, week):
    app = launch()
    (home / "data" / "regviz").mkdir(parents=True, exist_ok=True)
    (home / "data" / "regviz" / "homework").write_text("in the way")
    with answering(app, signing(student(1)), "OK") as asked:
        app.window.session.open(week)
        QTest.qWait(50)
    assert "cannot be kept" in asked[1]
    work_through(app, 1, slice(1), [True])
    assert load_hand_in(hand_in(app, home / "a.regviz-handin")).replies[0].scene


def test_homework_and_practice_do_not_mix(launch, home):
    regviz.assign("lesson:coin", path := home / "coin.regviz-assignment")
    room = sit(app := launch(), path, student(1))
    QTest.keyClicks(room.card.task.form.box, "0.4")
    room.open_built_in("coin")
    rest(app)
    assert room.card.response == "" and app.find("lesson-check").isVisible() and not app.find("hand-in").isVisible()
    QTest.keyClicks(room.card.task.form.box, "0.9")
    assert sit(app, path).card.response == "0.4"


def test_nothing_shows_what_a_question_hides(launch, week):
    room = sit(app := launch(), week, student(1))
    commands = ["step-check", "step-answer", "layer-fit", "guess", "by-hand", "pin", "escape", "tool-select", "what-if"]
    for command in (*commands, "panel-coefficients", "present", "escape"):
        app.run(command)
        assert not app.marks("fit") and not app.store.state.shows_fit and not app.store.view.shown_panels, command
    assert app.store.pointer.sketching == "guess" and not app.window.bars.actions["veil"].isEnabled()
    app.keys("PgDown")
    assert room.index == 1
    app.keys("PgUp")
    assert room.index == 0 and not app.marks("fit")
    room.go(5)
    rest(app)
    app.type(room.card.task.form.box, "0.7")
    app.keys("F3", "Ctrl+Return")
    assert "coin" in app.store.view.veils and room.card.said.feedback == "" and room.card.said.verdict is None


def test_a_fit_by_hand_cannot_be_ended(launch, home):
    regviz.assign("lesson:least-squares", path := home / "a.regviz-assignment")
    sit(app := launch(), path, student(1))
    app.run("by-hand")
    app.store.apply("Model", lambda document: replace(document, model_name="ridge", hand=None))
    assert app.document.hand is not None and app.document.model_name == "ols"


@pytest.mark.parametrize("slug", list(catalog()) if STUDENTS > 3 else ["descent", "least-squares"])
def test_a_built_in_lesson_solved_by_hand_gets_full_marks_after_a_reopening(launch, home, slug):
    lesson = built_in(slug)
    regviz.assign(lesson, path := home / "a.regviz-assignment")
    room = sit(app := launch(), path, student(1))
    for index, step in enumerate(lesson.steps):
        if step.question is not None:
            room.go(index)
            rest(app)
            prompt = room.card.task.prompt
            assert prompt.visibleRegion().boundingRect().height() == prompt.height() > 0
            solve(app, step)
    sit(app, path)
    (row,) = regviz.grade(lesson, hand_in(app, home / "a.regviz-handin")).rows
    assert {lesson.title_of(i): a.reason or a.words for i, a in row.answers.items() if a.mark != 1} == {}


def test_the_lecturer_assigns_from_the_window(launch, home):
    app, seen = launch(), []
    app.window.school.classroom.open_built_in("one-neighbor")

    def choose(dialog):
        QTest.qWait(20)
        seen.append(dialog.warnings.toPlainText())
        for place in (1, 2, 3):
            dialog.steps.item(place).setCheckState(Qt.CheckState.Unchecked)
        dialog.hints.click()
        seen.append(dialog.warnings.toPlainText())
        dialog.save.click()

    with answering(app, choose, typing_path(home / "out")):
        app.run("assign")
    assert "step 2 shows the fit" in seen[0] and seen[1] == "None."
    (step,) = json.loads((home / "out.regviz-assignment").read_bytes())["steps"]
    assert step["title"] == "Draw the fit" and "hint" not in step["question"]


def test_the_lecturer_grades_and_shows_the_class(launch, home, week):
    lesson, app = every_kind(), launch()
    save_lesson(lesson, own := home / "week.regviz-lesson")
    app.window.school.shelf.remember(own)
    folder = students.hand_in_all(load_assignment(week), lesson, 12, home / "in")
    (folder / "essay.pdf").write_text("%PDF")

    def grade(dialog):
        dialog.take(folder)
        assert dialog.table.cells.rows == 12 and "essay.pdf" in dialog.problems.toPlainText()
        table, marks = dialog.table, [row.marks[0] for row in dialog.book.rows]
        wrong = next(place for place in range(12) if table.cells.cell(place, 1) == "0")
        for place, words in ((marks.index(1), "Right."), (wrong, "your sketch")):
            cell = table.visualRect(table.cells.index(place, 1)).center()
            QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=cell)
            assert dialog.book.rows[place].student.name in dialog.detail.text() and words in dialog.detail.text()
        dialog.save.click()
        dialog.present.click()

    with answering(app, grade, typing_path(home / "grades.csv")):
        app.run("grade")
    with (home / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [int(row["Total"]) for row in csv.DictReader(file)] == [
            sum(expected_marks(lesson, n)) for n in range(12)
        ]

    view = app.window.findChild(ClassView)
    sketched = sum(intentions(lesson, n)[0] is not None for n in range(12))
    for beat in range(20):
        assert view.beat == beat and view.isVisible()
        assert not any("Stüdent" in words.text() for words in view.findChildren(QLabel))
        marks = [mark for plot in view.body.findChildren(Plot) for mark in plot.chart.keyed().values()]
        if beat < 2:
            assert sum(mark.colour == "guess" for mark in marks) == sketched
        if beat // 2 != 9:
            shows_right = any(getattr(mark, "colour", "") == "train" for mark in marks)
            assert (shows_right or any(bar.right for bar in view.body.findChildren(VoteBar))) is bool(beat % 2)
        QTest.keyClick(view, Qt.Key.Key_PageDown)
    pushing("Read answers")(view)
    assert any("noise" in words.text() or "weights" in words.text() for words in view.body.findChildren(QLabel))
    QTest.keyClick(view, Qt.Key.Key_Escape)
    assert not view.isVisible()


def test_the_editor_writes_a_free_text_question(launch, home):
    app = launch()
    app.run("capture-step")
    editor = app.window.school.editor
    editor.title.setText("Mine")
    (page,) = editor.findChildren(QuestionPage)
    write(app, "A step")
    app.choose(page.kind, "text")
    page.prompt.findChild(QPlainTextEdit).insertPlainText("Why?")
    page.form.options.boxes["lines"].setText("6")
    with answering(app, typing_path(home / "mine")):
        app.push(editor.buttons["save"])
    assert load_lesson(home / "mine.regviz-lesson").steps[0].question == WriteText(6, prompt="Why?")


def test_in_a_lesson_free_text_is_compared_with_the_model_answer(launch):
    app = launch()
    app.window.school.classroom.try_out(every_kind(), 9)
    rest(app)
    card = app.window.school.classroom.card
    app.push("lesson-check")
    rest(app)
    assert card.said.feedback == "Write your answer first."
    card.task.form.box.insertPlainText("Noise")
    app.push("lesson-check")
    rest(app)
    assert "learnt the noise" in card.said.feedback and card.said.verdict is None and card.response == "Noise"
