from dataclasses import replace

import numpy as np
import pytest

from regviz.data.sketch import Sketch
from regviz.errors import InputError
from regviz.lessons.checks import Judged, rehearse
from regviz.lessons.files import load_lesson
from regviz.lessons.values import Snapshot
from regviz.queries.query import Answers
from regviz.scene import edits
from tests.lessons.samples import KEPT, kept_content, loaded, wobbly_staircase

SKETCH, PLACE, ADJUST, NUMBER, CHOOSE, SORT = load_lesson(KEPT).steps


def verdict(step, edit=lambda document: document, response=""):
    return Answers()(Judged(step, Snapshot(replace(step.scene, document=edit(step.scene.document))), response))


def drawing(x, y):
    return lambda document: replace(document, sketch=Sketch().with_stroke(np.array(x, float), np.array(y, float)))


def adding(*points):
    return lambda document: edits.add_points(document, np.array(points, float))


@pytest.mark.parametrize("seed", range(30))
def test_a_wobbly_staircase_passes_unless_a_jump_is_misplaced(seed):
    assert verdict(SKETCH, drawing(*wobbly_staircase(seed))) == ""
    assert verdict(SKETCH, drawing(*wobbly_staircase(seed, (1.5, 3.8)))) != ""


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        ([0, 6], [0, 6], "slopes, but this fit is flat"),
        ([1, 2, 4], [1, 2, 4], "slopes, but this fit is flat"),
        ([0, 2, 2, 4, 4, 6], [1, 1, 2, 2, 4, 4], "From x = 3.2 to 4 your sketch is too low. Check where the jumps"),
        ([0, 2, 2, 3, 3, 6], [1, 1, 2, 2, 4, 4], "too low. Check where the jumps"),
        ([0, 1.5, 1.5, 2.5, 2.5, 6], [1, 1, 2, 2, 4, 4], "too high"),
        ([0, 1.5, 1.5, 2.9], [1, 1, 2, 2], "stops short"),
        ([3, 3], [1, 4], "Draw your curve"),
    ],
)
def test_a_wrong_sketch_is_told_why(x, y, words):
    assert words in verdict(SKETCH, drawing(x, y))


def test_a_sketch_of_a_sloping_fit_is_not_told_that_it_slopes():
    line = replace(SKETCH, scene=replace(SKETCH.scene, document=edits.choose_model(SKETCH.scene.document, "ols")))
    assert verdict(line, drawing([0, 6], [0.2, 5.8])) == ""
    assert verdict(line, drawing([0, 6], [1, 7])) == "From x = 1 to 4 your sketch is too high."


def test_a_question_cannot_be_passed_by_changing_it():
    level = drawing([0, 6], [7 / 3, 7 / 3])
    assert "about this model" in verdict(SKETCH, lambda d: level(edits.set_parameter(d, "k", 3)))
    assert "own points" in verdict(SKETCH, lambda d: level(edits.remove_points(d, d.data.ids[[0, 2]])))
    assert "own points" in verdict(ADJUST, lambda d: adding((0, 0))(edits.set_parameter(d, "k", 3)))
    assert "about this model" in verdict(ADJUST, lambda d: edits.choose_model(d, "kernel"))


def test_placing_points():
    assert verdict(PLACE) == "There is no point at (5, 5) yet."
    assert verdict(PLACE, adding((5, 5), (3, 3.3))) == "There is no point at (3, 3) yet."
    assert verdict(PLACE, adding((3.1, 2.9), (5, 5.15))) == ""
    assert "1 point too many" in verdict(PLACE, adding((3, 3), (5, 5), (5, 5)))
    moved = lambda d: edits.move_points(adding((3, 3))(d), d.data.ids[[2]], np.array([[5.0, 5.0]]))  # noqa: E731
    assert "has moved or gone" in verdict(PLACE, moved)


def test_conditions():
    assert verdict(ADJUST) == "The k is 1, which is too low."
    assert verdict(ADJUST, lambda d: edits.set_parameter(d, "k", 3)) == ""


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("2.33", ""),
        ("2,34", ""),
        (" 7 / 3 ", ""),
        ("2.3", "2.3 is too low."),
        ("−4", "−4 is too low."),
        ("3", "3 is too high."),
        ("", "Type a number first."),
        ("1/0", "A fraction cannot have 0 below the line."),
        ("two", "'two' is not a number."),
        ("nan", "'nan' is not a finite number."),
    ],
)
def test_numbers(typed, reason):
    assert verdict(NUMBER, response=typed) == reason


def test_choices_and_sorting():
    assert verdict(CHOOSE, response=(True, False, True)) == ""
    assert verdict(CHOOSE, response=(True, True, True)) == "Not two."
    assert verdict(CHOOSE, response=(True, False, False)) == "So far so good, but 1 more holds."
    assert "Tick" in verdict(CHOOSE, response=(False, False, False))
    assert verdict(SORT, response=("Regression", "Classification")) == ""
    assert verdict(SORT, response=("Regression", "Regression")) == "“Spam” does not belong under Regression."
    assert "every example" in verdict(SORT, response=("Regression", ""))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"solution": {"models": {"knn": {"k": 2}}}}, "solution does not pass. The k is 2"),
        ({"changes": {"models": {"knn": {"k": 3}}}}, "answered already"),
        ({"text": "{true_error}"}, "true test error is undefined"),
    ],
)
def test_rehearsal_finds_a_step_that_cannot_work(change, words, tmp_path):
    content = kept_content()
    content["steps"][2] |= change
    with pytest.raises(InputError, match=f"Step 3 .*{words}"):
        rehearse(loaded(content, tmp_path), Answers())
