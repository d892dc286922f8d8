"""A lesson with every kind of question, and students whose marks are known before anything is graded."""

from dataclasses import replace
from functools import cache

import numpy as np

from regviz.data.sketch import Sketch
from regviz.homework import HAND_IN_SUFFIX
from regviz.homework.coursework import Coursework
from regviz.homework.hand_ins import save_hand_in
from regviz.homework.schema import Student
from regviz.lessons.catalog import built_in
from regviz.lessons.lesson import Lesson
from regviz.lessons.player import Key, Outcome
from regviz.lessons.schema import Choose, GiveNumber, PlacePoints, Reach, SketchFit, Sort, WriteText
from regviz.scene import edits
from tests.lessons.samples import wobbly_staircase

TEXTS = [
    "=SUM(A1:A9)",
    "It follows the noise,\nso new points are missed.",
    "<b>Too many weights</b> for so few points",
    "The curve has learnt the noise in the training points, and swings between them.",
    "Überanpassung: the variance is large, and the noise is fitted",
]


@cache
def every_kind():
    """The built-in lesson on one neighbour, and then built-in questions of the kinds that it lacks."""

    def step(slug, title):
        lesson = built_in(slug)
        return lesson.steps[lesson.step_titled(title)]

    line = step("polynomials", "Underfitting")
    slope = GiveNumber("f 4", 0.02, prompt="What does the line predict at $x = 4$?", explanation="It is {f 4} there.")
    why = WriteText(prompt="Why does degree 11 do badly?", explanation="It has *learnt the noise* of the sample.")
    others = (
        line,
        step("coin", "The likelihood"),
        step("learning-problems", "Number or class?"),
        step("choose-a-model", "After the choice"),
        replace(line, title="A prediction", question=slope, solution=None),
        replace(line, title="In your own words", question=why, solution=None),
    )
    return Lesson("Week 1", (*built_in("one-neighbor").steps, *others))


def student(number):
    return Student(f"Stüdent {number:03}", f"{number:05}")


def intentions(lesson, number):
    """For each question: True for a right answer, False for a wrong one, and None for none."""
    draws = np.random.default_rng(number).random(len(lesson.steps))
    return [None if draw < 0.1 else bool(draw > 0.4) for draw in draws]


def expected_marks(lesson, number):
    pairs = zip(lesson.steps, intentions(lesson, number), strict=True)
    return [int(bool(right)) for step, right in pairs if step.is_marked]


def answer(step, right, number):
    """What the student gives, worked out with no help from the checks."""
    question, random = step.question, np.random.default_rng([number, 1])
    match question:
        case SketchFit():
            x, y = wobbly_staircase(number) if right else wobbly_staircase(number, (2.2, 3.7))
            x = np.maximum.accumulate(x)
            return x, y if right or number % 2 else x + random.normal(0, 0.08)
        case PlacePoints():
            return np.add(
                question.points, random.uniform(-0.08, 0.08, 2) + (0 if right else random.choice([-0.6, 0.7], 2))
            )
        case Reach():
            return 3 if right else int(random.choice([2, 4, 5, 5, 9]))
        case GiveNumber(answer="f 4"):
            data = step.scene.document.data
            return f"{np.polyval(np.polyfit(data.x[:, 0], data.y, 1), 4) + (not right) * random.uniform(0.1, 0.6):.3f}"
        case GiveNumber():
            return str(random.choice(["0.7", "0,7", "70%", "7/10"] if right else ["0.5", "0.5", "0.3", "7", "seven"]))
        case Choose():
            ticks = [option.correct for option in question.options]
            return tuple(ticks if right else np.roll(ticks, random.integers(1, len(ticks))).tolist())
        case Sort():
            groups, place = [example.group for example in question.examples], random.integers(3)
            groups[place] = groups[place] if right else next(g for g in question.groups if g != groups[place])
            return tuple(groups)
    return TEXTS[number % len(TEXTS)]


def worked(assignment, lesson, number, intended=None, who=None):
    """Through the player, by its keys. `lesson` has the key, and the student's own points come from the assignment."""
    work = Coursework(assignment, who or student(number))
    turn = work.sitting().opened(0)
    for step, right in zip(lesson.steps, intended or intentions(lesson, number), strict=True):
        state, response = turn.state, ""
        if right is not None:
            given, document = answer(replace(step, scene=state.scene), right, number), state.document
            match step.question:
                case SketchFit():
                    document = replace(document, sketch=Sketch().with_stroke(*given))
                case PlacePoints():
                    document = edits.add_points(document, given)
                case Reach():
                    document = edits.set_parameter(document, "degree", given)
                case _:
                    response = given
            state = replace(state, document=document)
        turn = turn.player.pressed(Key.FORWARD, state, response)
    assert turn.outcome is Outcome.PAST_THE_END
    work.note(turn.player.efforts)
    return work


def hand_in_all(assignment, lesson, count, folder):
    folder.mkdir(exist_ok=True)
    for number in range(count):
        save_hand_in(worked(assignment, lesson, number).hand_in(), folder / f"{number}{HAND_IN_SUFFIX}")
    return folder
