"""Lessons that each release wrote. The files are never edited."""

from dataclasses import replace
from pathlib import Path

import pytest

import regviz
from regviz.errors import InputError
from regviz.lessons.checks import answer_scene, rehearse
from regviz.lessons.files import load_lesson, save_lesson
from regviz.lessons.lesson import Lesson, Step
from regviz.lessons.values import parse
from regviz.queries.query import Answers
from regviz.scene import edits
from tests.lessons.samples import kept_content, loaded
from tests.scene.samples import plain, squares
from tests.scene.test_round_trip import full_scene

HERE = Path(__file__).parent


def test_a_lesson_that_version_1_saved_quotes_the_same_numbers():
    lesson = load_lesson(HERE / "version-1-saved.regviz-lesson")
    rehearse(lesson, Answers())
    first, second = lesson.steps[0].scene, answer_scene(lesson.steps[1])
    assert [parse(name).of(first, Answers()) for name in ("jump 1", "jump 2")] == [1.5, 3]
    assert [parse(name).of(second, Answers()) for name in ("changed_from", "changed_to")] == [4.5, 6]


def test_a_version_2_lesson_keeps_opening():
    lesson = load_lesson(HERE / "version-2.regviz-lesson")
    rehearse(lesson, Answers())
    (step,) = lesson.steps
    assert (step.scene.document.scheme, step.scene.view.fold) == (regviz.Forward(2), 1)
    assert step.scene.document.partition.labels.tolist() == [-1, -1, 0, 0, 1, 1]
    assert (step.solution.document.model, step.solution.view.fold) == (regviz.Polynomial(2), None)


@pytest.mark.parametrize(("version", "standardized"), [(1, False), (2, True)])
def test_a_change_that_removes_a_setting_gives_the_default_of_the_files_version(version, standardized, tmp_path):
    scene = {"example": "longley", "model": "ridge", "models": {"ridge": {"standardize": True}}}
    removed = {"models": None}
    steps = [{"title": "Set", "scene": scene, "solution": removed}, {"title": "Removed", "changes": removed}]
    first, second = loaded(kept_content() | {"version": version, "steps": steps}, tmp_path).steps
    assert first.scene.document.model.standardize
    assert first.solution.document.model.standardize is second.scene.document.model.standardize is standardized


def test_a_mistyped_option_is_passed_over_in_version_1_and_named_in_version_2(tmp_path):
    content = kept_content()
    content["steps"][1]["changes"] = {"view": {"options": {"basis.mode": "wieghted"}}}
    assert loaded(content, tmp_path).steps[1].scene.view.options == {}
    with pytest.raises(InputError, match=r"Step 2 .*wieghted"):
        loaded(content | {"version": 2}, tmp_path)


def test_a_solution_is_saved_whole_however_it_differs_from_its_step(tmp_path):
    placed = squares(model=regviz.RadialBasis(centers=[1, 2]))
    spaced = replace(placed, document=edits.set_parameter(placed.document, "count", 3))
    pairs = [(full_scene(), spaced), (spaced, full_scene()), (placed, spaced), (spaced, placed), (placed, placed)]
    lesson = Lesson("Pairs", tuple(Step("Step", "", scene, solution=solution) for scene, solution in pairs))
    save_lesson(lesson, path := tmp_path / "pairs.regviz-lesson")
    assert plain([(step.scene, step.solution) for step in load_lesson(path).steps]) == plain(pairs)
