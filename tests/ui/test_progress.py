"""A student's work: marked plainly, there on coming back, and there after a restart."""

import json

import pytest

from regviz.ui.lessons.register import notebook
from tests.lessons.samples import KEPT, kept_content
from tests.ui.playing import feedback, rest, solve

SKETCH, PLACE, ADJUST, NUMBER, CHOOSE, SORT = range(6)


def opened(driver, index=0, path=KEPT):
    driver.window.session.open(path)
    room = driver.window.school.classroom
    room.go(index)
    rest(driver)
    return room


def restart(driver, launch, index=0, path=KEPT):
    driver.window.close()
    return (again := launch()), opened(again, index, path)


def test_a_sketch_and_every_kind_of_answer_are_there_after_a_restart(launch):
    driver = launch()
    room = opened(driver)
    driver.drag((1, 1), (2, 3), (4, 2))
    sketch = driver.document.sketch
    for index in (PLACE, CHOOSE):
        room.go(index), rest(driver), solve(driver, room.step)
    room.go(NUMBER), rest(driver)
    driver.type(room.card.task.form.box, "77")
    driver, room = restart(driver, launch)
    assert driver.document.sketch == sketch and room.player.is_open and not driver.marks("fit")
    driver.keys("Alt+Right")
    assert feedback(driver).startswith("✓") and len(driver.points) == 5
    driver.keys("Alt+Right", "Alt+Right")
    assert room.card.response == "77" and room.player.is_open
    driver.keys("Alt+Right")
    assert feedback(driver).startswith("✓") and any(room.card.response)
    driver.keys("Alt+Right", "Alt+Right")
    lines = driver.text("lesson-text").splitlines()
    assert "2 of 6 right" in lines[0] and [line[0] for line in lines[1:]] == list("○✓○✗✓○")
    assert notebook().tally(room.lesson.title).right == 2


@pytest.mark.parametrize("how", ["Ctrl+R", "lesson-afresh"])
def test_starting_again_forgets_for_good(how, launch):
    driver = launch()
    room = opened(driver, CHOOSE)
    solve(driver, room.step)
    room.register.flush()
    (driver.run if how == "lesson-afresh" else driver.keys)(how)
    assert restart(driver, launch, CHOOSE)[1].player.is_open


def test_a_class_is_not_shown_old_answers_and_they_are_not_lost(launch):
    driver = launch()
    solve(driver, opened(driver, CHOOSE).step)
    driver, room = restart(driver, launch, CHOOSE)
    assert not room.player.is_open
    driver.keys("F5")
    assert room.player.is_open and not any(room.card.response) and not feedback(driver)
    driver.keys("PgDown", "PgDown", "PgUp", "Ctrl+R")
    assert restart(driver, launch, CHOOSE)[1].player.beat.passed


def test_an_answer_follows_its_step_but_is_not_laid_over_another_question(launch, tmp_path):
    driver, path, content = launch(), tmp_path / "mine.regviz-lesson", kept_content()
    room = opened(driver, CHOOSE)
    solve(driver, room.step)
    content["steps"][CHOOSE]["text"] = "Reworded."
    content["steps"].insert(CHOOSE, {"title": "New"})
    path.write_text(json.dumps(content))
    driver, room = restart(driver, launch, CHOOSE + 1, path)
    assert room.player.beat.passed
    content["steps"][CHOOSE + 1]["question"]["options"].reverse()
    path.write_text(json.dumps(content))
    assert restart(driver, launch, CHOOSE + 1, path)[1].player.is_open


def test_a_damaged_record_or_a_full_disk_never_stops_a_lesson(launch, home):
    driver = launch()
    room = opened(driver, CHOOSE)
    solve(driver, room.step)
    room.leave()
    (record,) = (home / "data" / "regviz" / "progress").iterdir()
    record.write_text("{")
    assert opened(driver, CHOOSE).player.is_open
    record.unlink(), record.mkdir()
    solve(driver, room.step)
    room.leave()
    assert "could not be kept" in driver.text("notice")


def test_a_wrong_answer_is_marked_wrong_and_no_answer_is_not(launch):
    driver = launch()
    room = opened(driver, NUMBER)
    task = room.card.task
    driver.push("lesson-check")
    assert "✗" not in feedback(driver) and task.feedback.property("look") == "hint"
    driver.type(task.form.box, "*77*")
    assert feedback(driver) == "'*77*' is not a number." and not room.player.effort.tried
    driver.type(task.form.box, "77")
    assert feedback(driver) == "✗ Wrong. 77 is too high."
    assert task.feedback.property("look") == task.form.box.property("look") == "wrong" and task.form.sign.text() == "✗"
    driver.keys("PgDown")
    assert feedback(driver).startswith("✗ Wrong. 77 is too high. The answer is 2.33.") and task.form.box.text() == "77"
    room.go(CHOOSE), rest(driver)
    right = [option.correct for option in room.step.question.options]
    driver.push(task.form.boxes[right.index(False)])
    driver.keys("F3"), rest(driver)
    assert [sign.text() for sign in task.form.signs] == [
        "✓" if r else "✗" * (i == right.index(False)) for i, r in enumerate(right)
    ]


def test_an_answer_that_is_right_when_the_clicker_reveals_it_counts(launch):
    driver = launch()
    room = opened(driver, NUMBER)
    room.card.task.form.box.setText("233%")
    driver.keys("PgDown")
    assert feedback(driver).startswith("✓") and room.player.effort.passed


def test_a_student_is_offered_the_step_that_they_had_reached(launch):
    driver = launch()
    room = opened(driver)
    assert not driver.find("lesson-resume").isVisible()
    room.go(NUMBER), rest(driver)
    driver, room = restart(driver, launch)
    assert driver.find("lesson-resume").text() == "Resume at 4"
    driver.push("lesson-resume")
    assert room.index == NUMBER and not driver.find("lesson-resume").isVisible()


def test_enter_checks_a_choice(launch):
    driver = launch()
    boxes = opened(driver, CHOOSE).card.task.form.boxes
    driver.push(boxes[1]), boxes[1].setFocus()
    driver.keys("Return")
    assert feedback(driver).startswith("✗ Wrong.")
