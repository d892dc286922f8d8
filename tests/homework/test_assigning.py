import json
from dataclasses import replace

import msgspec
import numpy as np
import pytest

import regviz
from regviz.errors import InputError
from regviz.homework.assignment import load_assignment
from regviz.homework.coursework import Coursework
from regviz.homework.hand_ins import save_hand_in
from regviz.homework.schema import Student
from regviz.lessons.catalog import built_in, catalog
from regviz.lessons.checks import NumberWanted, answer_scene
from regviz.lessons.draft import Draft
from regviz.lessons.files import load_lesson, save_lesson
from regviz.lessons.lesson import Lesson
from regviz.lessons.player import Key
from regviz.lessons.progress import Effort
from regviz.lessons.schema import Choose, GiveNumber, Option, PlacePoints, Reach, SketchFit, Sort, WriteText
from regviz.queries.query import Answers
from tests.homework.students import every_kind

changed = msgspec.structs.replace


def with_another_key(step):
    """The same step to look at, with every secret changed."""
    match question := step.question:
        case PlacePoints():
            question = changed(question, points=((-1.0, -2.0),), tolerance=0.4)
        case SketchFit():
            question = changed(question, tolerance=0.4)
        case Reach():
            conditions = (changed(c, at_least=None, at_most=-5.0, otherwise="No.") for c in question.conditions)
            question = changed(question, conditions=tuple(conditions))
        case GiveNumber():
            question = changed(question, answer=-123.0, tolerance=9.0)
        case Choose():
            question = changed(question, options=tuple(Option(o.text, not o.correct, "No.") for o in question.options))
        case Sort():
            groups = np.roll([example.group for example in question.examples], 1).tolist()
            question = changed(
                question, examples=tuple(map(lambda e, g: changed(e, group=g), question.examples, groups))
            )
    question = question and changed(question, explanation="Because.", hint="Psst.")
    return replace(step, question=question, solution=step.scene, notes="Say this.")


def the_key(step):
    match question := step.question:
        case GiveNumber():
            return Effort(repr(Answers()(NumberWanted(step))))
        case Choose():
            return Effort(tuple(option.correct for option in question.options))
        case Sort():
            return Effort(tuple(example.group for example in question.examples))
    return Effort(scene=answer_scene(step))


@pytest.mark.parametrize("slug", catalog())
def test_every_built_in_lesson_is_assigned_without_its_key(slug, tmp_path):
    lesson, one, other = built_in(slug), tmp_path / "one.regviz-assignment", tmp_path / "other.regviz-assignment"
    regviz.assign(lesson, one, hints=False)
    steps = tuple(map(with_another_key, lesson.steps))
    regviz.assign(replace(lesson, steps=steps, recap="So.", summary="All."), other, hints=False)
    assert one.read_bytes() == other.read_bytes()  # so the file says nothing of any of them

    work = Coursework(load_assignment(one), Student("Ada"))
    for index in work.replies:  # no key lifts a veil or answers
        opened = work.sitting().opened(index)
        for key in (Key.CHECK, Key.ANSWER, Key.SOLVED, Key.HINT, Key.FORWARD, Key.NEXT):
            turn = opened.player.pressed(key, opened.state)
            assert turn.player.beat.answered_on is None
            assert turn.player.index > index or turn.state.view == opened.state.view
    save_hand_in(work.hand_in(), tmp_path / "blank")
    assert regviz.grade(lesson, tmp_path / "blank").rows[0].total == 0
    work.note({index: the_key(lesson.steps[index]) for index in work.replies})
    save_hand_in(work.hand_in(), tmp_path / "right")
    (row,) = regviz.grade(lesson, tmp_path / "right").rows
    assert row.marks == [int(asked.kind != "sketch") for asked in work.assignment.questions.values()]


def test_hints_are_the_authors_choice_and_hidden_call_outs_and_pictures_go(tmp_path):
    lesson, path = built_in("kernels"), tmp_path / "a.regviz-assignment"
    first = lesson.steps[0]
    first = replace(first, text="![a](seen)", question=changed(first.question, explanation="![b](secret)"))
    assert "Too low" in [callout.text for callout in lesson.steps[2].scene.document.callouts]
    regviz.assign(replace(lesson, steps=(first, *lesson.steps[1:]), pictures={"seen": b"1", "secret": b"2"}), path)
    assigned = load_assignment(path).lesson
    assert assigned.steps[0].question.hint == first.question.hint != ""
    assert list(assigned.pictures) == ["seen"] and b"Too low" not in path.read_bytes()


@pytest.mark.parametrize(
    ("slug", "words"),
    [
        ("one-neighbor", "to step 1 (“Draw the fit”): step 2 shows the fit"),
        ("radial-bases", "to step 1 (“A sum of bumps”): step 2 says 5"),
        ("polynomials", "to step 2 (“Underfitting”): step 3 opens with that task done"),
        ("test-set", "to step 1 (“Three models”): step 2 says “join-the-dots”"),
        ("quantiles", "to step 4 (“Read the fan”): step 5 opens on the scene that shows the answer"),
        ("more-data", "Step 2 (“k = 1 stays noisy”) is marked on a limit that it does not state"),
    ],
)
def test_warnings(slug, words, tmp_path):
    assert words in " ".join(regviz.assign(f"lesson:{slug}", tmp_path / "a").warnings)


def test_a_lesson_that_gives_nothing_away_has_no_warning(tmp_path):
    assert regviz.assign("lesson:review", tmp_path / "a").warnings == []
    assert regviz.assign("lesson:radial-bases", tmp_path / "a", omit=[2]).warnings == []


def test_own_points_follow_the_number_and_only_where_the_engine_has_the_answer(tmp_path):
    regviz.assign(every_kind(), path := tmp_path / "a.regviz-assignment", own_data=True)
    assignment = load_assignment(path)

    def y(*who):
        return tuple(assignment.lesson_for(Student(*who)).steps[8].scene.document.data.y)

    assert assignment.own_data == {8}  # not the condition on the same sample, whose limits are the author's
    assert y("Ada", "s 12") == y("A. Lovelace", "S12") != y("Ada", "s13")
    assert y("José  Núñez") == y("jose nunez") != y("李雷") != y("韩梅梅")
    assert "Everyone gets the same points" in regviz.assign("lesson:coin", path, own_data=True).warnings[0]


def test_free_text_survives_the_editor_and_the_file(tmp_path):
    step = replace(every_kind().steps[-1], question=WriteText(7, prompt="Why?", explanation="So."))
    save_lesson(Draft.of(Lesson("Mine", (step,))).lesson(), path := tmp_path / "a.regviz-lesson")
    assert load_lesson(path).steps[0].question == step.question


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda file: file.update(version=2), "newer regviz"),
        (lambda file: file.update(key=1), "unknown field"),
        (lambda file: file["steps"][0].update(continues=True), "Step 1"),
        (lambda file: file["steps"][0].update(text="{secret}"), "no value named"),
        (lambda file: file["steps"][0].update(own_data=True), "Only generated points"),
        (lambda file: file["steps"][4]["scene"].pop("columns"), "must hold its points"),
        (lambda file: file["steps"][6]["question"].update(groups=[]), "too few"),
    ],
)
def test_a_faulty_assignment_is_refused(spoil, words, tmp_path):
    regviz.assign(every_kind(), path := tmp_path / "a.regviz-assignment")
    spoil(content := json.loads(path.read_bytes()))
    path.write_text(json.dumps(content))
    with pytest.raises(InputError, match=words):
        load_assignment(path)


def test_the_command(cli, tmp_path):
    save_lesson(every_kind(), own := tmp_path / "a.regviz-lesson")
    kept = own.read_bytes()
    assert "9 questions" in cli("assign", own, tmp_path / "a", "--no-hints", "--own-data", "--omit", "2")
    assert "another name" in cli("assign", own, own, code=2) and own.read_bytes() == kept
    assert "no step 11" in cli("assign", own, tmp_path / "a", "--omit", "11", code=2)
    assert "holds no answers" in cli("grade", tmp_path / "a.regviz-assignment", tmp_path, code=2)
