"""Marking one reply against the lecturer's own lesson. Nothing in a hand-in is taken for a verdict."""

import math
from dataclasses import dataclass

import msgspec

from regviz.homework.coursework import is_on
from regviz.homework.imprints import imprints_of
from regviz.homework.own_data import checksum, own_step, steps_that_can_differ
from regviz.homework.replies import as_judged, effort_of, in_words, is_empty
from regviz.homework.schema import Reply, Student
from regviz.lessons.checks import Judged, NumberWanted, Response, misstep
from regviz.lessons.lesson import Lesson, Step
from regviz.lessons.schema import GiveNumber, Reach
from regviz.lessons.values import Snapshot
from regviz.queries.query import Answers
from regviz.scene.scenes import Scene


@dataclass(frozen=True, eq=False)
class Marked:
    step: Step  # with the student's own points, if they had any
    mark: int | None = None  # 1 or 0; None where only a person can say
    response: Response = ""
    scene: Scene | None = None
    words: str = ""  # the answer as plain text; "" if none was given
    reason: str = ""  # why it is wrong, in markup
    doubt: str = ""  # why it has no mark, though its question has a key


class Marker:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson, self.questions, self.ask = lesson, imprints_of(lesson), Answers()
        self._can_differ: frozenset[int] | None = None
        self._known: dict[tuple[int, bytes], Marked] = {}  # a class gives few different answers

    def marked(self, index: int, reply: Reply, student: Student) -> Marked:
        step = self.lesson.steps[index]
        if not reply.asked.own_data:
            key = index, msgspec.json.encode((reply.asked.rows, reply.response, reply.scene))
            if key not in self._known:
                self._known[key] = self._marked(index, step, reply)
            return self._known[key]
        if self._can_differ is None:
            self._can_differ = steps_that_can_differ(self.lesson, self.ask)
        if index not in self._can_differ:
            return Marked(step, doubt="was answered on the student’s own points, which this lesson does not allow")
        step = own_step(step, student)
        if step.is_marked and not is_on(reply, checksum(step)):
            return Marked(step, doubt="was answered on points that are not those of this name or number")
        return self._marked(index, step, reply)

    def _marked(self, index: int, step: Step, reply: Reply) -> Marked:
        asked = self.questions[index]
        try:
            effort = effort_of(step, asked, reply)
            response, words = effort.response, in_words(asked, effort.response, effort.scene is not None)
            if not step.is_marked:
                return Marked(step, None, response, words=words)
            # A student's own points may happen to meet a condition from the start.
            if (is_empty(reply) or not words) and not (reply.asked.own_data and isinstance(step.question, Reach)):
                return Marked(step, 0)
            if isinstance(step.question, GiveNumber) and not math.isfinite(self.ask(NumberWanted(step))):
                return Marked(step, None, response, words=words, doubt="has no right answer on these points")
            scene = as_judged(step, effort.scene) if effort.scene else step.scene
            reason = misstep(step, scene, response) or self.ask(Judged(step, Snapshot(scene), response))
        except Exception:  # whatever one student's scene does to the engine, the others are still marked
            return Marked(step, doubt="has an answer that cannot be judged")
        return Marked(step, int(not reason), response, effort.scene and scene, words, reason)
