"""A sample for each student, where the points are generated and the engine works the answer out from them."""

import unicodedata
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from regviz.errors import InputError
from regviz.homework.imprints import digest
from regviz.homework.schema import Student
from regviz.lessons import values
from regviz.lessons.checks import NumberWanted
from regviz.lessons.lesson import Lesson, Step
from regviz.lessons.schema import GiveNumber, Reach, SketchFit
from regviz.queries.query import Ask
from regviz.scene import edits
from regviz.scene.scenes import Scene
from regviz.work import steps

# Distances from the best, which any sample lets a student close. A limit on anything else suits only the author's.
TO_THE_BEST = {"sse_ratio": 1, "cv_ratio": 1, "likelihood_gap": 0, "evidence_gap": 0}
_TRIALS = 12


def folded(words: str) -> str:
    """Without case, accents, spaces or punctuation, which a person types differently from day to day."""
    letters = unicodedata.normalize("NFKD", words.casefold())
    return "".join(letter for letter in letters if letter.isalnum() or unicodedata.category(letter) == "Mc")


def seed_words(student: Student) -> str:
    return folded(student.number) or folded(student.name)


def own_step(step: Step, student: Student) -> Step:
    solution = step.solution and _redrawn(step.solution, student)
    return replace(step, scene=_redrawn(step.scene, student), solution=solution)


def own_lesson(lesson: Lesson, indices: Collection[int], student: Student) -> Lesson:
    own = (own_step(step, student) if index in indices else step for index, step in enumerate(lesson.steps))
    return replace(lesson, steps=tuple(own))


def checksum(step: Step) -> float:
    return float(np.abs(step.scene.document.data.y).mean())


def _redrawn(scene: Scene, student: Student) -> Scene:
    """Steps that share a sample go on sharing one."""
    before = scene.document
    if (generator := before.generator) is None or not before.data.n:
        raise InputError("A step without generated points cannot have other points for each student.")
    seed = int(digest(seed_words(student), generator.seed), 16) // 2
    document = edits.generate(before, generator.with_value("seed", seed))
    pins = tuple(replace(pin, data=document.data) if pin.data is before.data else pin for pin in document.pins)
    return Scene(replace(document, pins=pins), scene.view.widened_to(document.data))


def steps_that_can_differ(lesson: Lesson, ask: Ask) -> frozenset[int]:
    """The parts of a numbered step go together, since their texts are read together."""
    found: set[int] = set()
    for start in steps(lesson.starts):
        parts = lesson.parts_of(start)
        marked = [part for part in parts if part.is_marked]
        generated = all(_is_generated(scene) for part in parts for scene in (part.scene, part.solution) if scene)
        if marked and generated and all(_follows_the_data(part, ask) for part in marked):
            found.update(range(start, start + len(parts)))
    return frozenset(found)


def _is_generated(scene: Scene) -> bool:
    """Just as the generator gave them, and with nothing that was fitted to them by hand or said of one of them."""
    document, data = scene.document, scene.document.data
    if document.generator is None or not 0 < document.generator.n == data.n or data.design is not None:
        return False
    fresh = edits.generate(document, document.generator).data
    same = all(np.allclose(one, other, rtol=1e-9, atol=0) for one, other in ((fresh.x, data.x), (fresh.y, data.y)))
    attached = any(pin.data is not data for pin in document.pins) or any(c.row is not None for c in document.callouts)
    return same and not attached and document.points.frame.weights is None


def _follows_the_data(step: Step, ask: Ask) -> bool:
    match question := step.question:
        case SketchFit():
            return True
        case Reach():
            limits = ((TO_THE_BEST.get(values.parse(c.value).name), c) for c in question.conditions)
            return all(
                best is not None and c.at_least is None and c.at_most is not None and c.at_most >= best
                for best, c in limits
            )
        case GiveNumber(answer=str()):
            trials = [ask(NumberWanted(own_step(step, Student(str(trial))))) for trial in range(_TRIALS)]
            return bool(np.isfinite(trials).all() and np.ptp(trials) > 0)
    return False
