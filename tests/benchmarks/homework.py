"""Grading a zip of 500 hand-ins, no two of which leave a slider in the same place."""

import tempfile
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

import regviz
from regviz.homework.assignment import load_assignment
from regviz.homework.class_answers import class_answers
from regviz.homework.coursework import Coursework
from regviz.lessons.catalog import built_in
from regviz.lessons.progress import Effort
from regviz.queries.query import Answers
from regviz.scene import edits
from tests.benchmarks.measure import print_table
from tests.homework.students import every_kind, student, worked

STUDENTS = 500


def near_the_solutions(assignment, lesson, number):
    work, random = Coursework(assignment, student(number)), np.random.default_rng(number)
    for index in (index for index in work.replies if assignment.questions[index].kind == "condition"):
        scene, solved = work.lesson.steps[index].scene, lesson.steps[index].solution.document
        settings = {n: v * random.uniform(0.7, 1) for n, v in solved.model.values().items() if type(v) is float}
        document = edits.set_model(scene.document, solved.model.with_values(settings), solved.model_name)
        work.note({index: Effort(scene=replace(scene, document=document))})
    return work


def timings(lesson, answering):
    with tempfile.TemporaryDirectory() as folder:
        regviz.assign(lesson, path := Path(folder, "a.regviz-assignment"), own_data=True)
        assignment = load_assignment(path)
        with zipfile.ZipFile(download := Path(folder, "a.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
            for number in range(STUDENTS):
                content = msgspec.json.encode(answering(assignment, lesson, number).hand_in())
                archive.writestr(f"{number}.regviz-handin", content)
        start = time.process_time()
        book = regviz.grade(lesson, download, Path(folder, "grades.xlsx"))
        graded, ask = time.process_time(), Answers()
        for index in book.questions:
            class_answers(book, index, ask)
        return lesson.title, len(book.questions), len(content) / 1000, graded - start, time.process_time() - graded


def main(_):
    cases = [(every_kind(), worked)]
    cases += [(built_in(slug), near_the_solutions) for slug in ("other-bases", "ridge", "choose-a-model", "priors")]
    headings = ("Lesson", "Questions", "A hand-in (kB)", "Grade (s)", "Class view (s)")
    print_table(f"{STUDENTS} hand-ins", headings, (timings(*case) for case in cases))
