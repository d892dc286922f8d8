"""One student at work on one assignment: their replies so far, what each still lacks, and the hand-in."""

import math
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from msgspec import structs

from regviz.errors import InputError
from regviz.homework import schema
from regviz.homework.assignment import Assignment
from regviz.homework.imprints import matched
from regviz.homework.own_data import checksum
from regviz.homework.replies import IN_THE_SCENE, effort_of, is_empty, reply_of
from regviz.homework.schema import HandIn, Reply, Student
from regviz.homework.sitting import Sitting
from regviz.lessons.checks import misstep
from regviz.lessons.progress import Effort


class Readiness(NamedTuple):
    answered: bool
    fault: str = ""  # what would lose the mark whatever the key is


class Coursework:
    def __init__(self, assignment: Assignment, student: Student, earlier: Sequence[Reply] = ()) -> None:
        self.assignment, self.student = assignment, student
        self.lesson = assignment.lesson_for(student)
        self._efforts = {index: Effort() for index in assignment.questions}
        self.replies = {index: self._reply(index) for index in assignment.questions}
        for index, reply in matched(dict(assignment.questions), earlier).items():
            step, asked = self.lesson.steps[index], assignment.questions[index]
            if is_on(reply, checksum(step) if asked.own_data else None):
                with suppress(InputError):
                    self._efforts[index] = effort_of(step, asked, reply)
                    self.replies[index] = structs.replace(self._reply(index), changed=reply.changed)

    def sitting(self) -> Sitting:
        return Sitting(self.lesson, dict(self._efforts))

    @property
    def resumes_at(self) -> int:
        """The step that was last worked on."""
        index, reply = max(self.replies.items(), key=lambda entry: entry[1].changed)
        return index if reply.changed else 0

    def is_behind(self, kept: Sequence[Reply]) -> bool:
        """Whether another window has given a newer answer."""
        found = matched(dict(self.assignment.questions), kept).items()
        return any(reply.changed > self.replies[index].changed for index, reply in found)

    def note(self, efforts: Mapping[int, Effort]) -> list[Reply]:
        """Take in what is on screen, and give the replies that it changes."""
        changed = []
        for index, known in self._efforts.items():
            if (effort := efforts.get(index, known)) is not known:
                self._efforts[index], old = effort, self.replies[index]
                if (reply := self._reply(index)) != structs.replace(old, changed=0.0):
                    self.replies[index] = structs.replace(reply, changed=time.time())
                    changed.append(self.replies[index])
        return changed

    def standing(self, index: int) -> Readiness:
        if is_empty(reply := self.replies[index]):
            return Readiness(False)
        step, effort = self.lesson.steps[index], self._efforts[index]
        scene = effort.scene if reply.asked.kind in IN_THE_SCENE else None
        if scene is not None and reply.asked.kind == "sketch":
            scene = effort_of(step, reply.asked, reply).scene
        return Readiness(True, misstep(step, scene or step.scene, effort.response))

    def has_other_points(self, index: int) -> bool:
        """On screen, at a question that is answered on the card. A number read from them would be wrong."""
        scene, own = self._efforts[index].scene, self.lesson.steps[index].scene.document.data
        if scene is None or self.assignment.questions[index].kind in IN_THE_SCENE:
            return False
        return not (np.array_equal(scene.document.data.x, own.x) and np.array_equal(scene.document.data.y, own.y))

    def hand_in(self) -> HandIn:
        heading = (schema.HAND_IN_FORMAT, schema.VERSION, self.lesson.title)
        return HandIn(*heading, self.student, round(time.time(), 3), list(self.replies.values()))

    def _reply(self, index: int) -> Reply:
        return reply_of(self.lesson.steps[index], self.assignment.questions[index], self._efforts[index])


def is_on(reply: Reply, sample: float | None) -> bool:
    """Whether it was given on the points with this checksum; None stands for the shared ones."""
    if reply.sample is None or sample is None:
        return reply.sample is sample
    return math.isclose(reply.sample, sample, rel_tol=1e-9)
