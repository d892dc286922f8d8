from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regviz
from regviz.data.sketch import Sketch
from regviz.lessons.files import load_lesson
from regviz.lessons.lesson import Lesson, Step
from regviz.lessons.player import Key, LessonPlayer, Outcome
from regviz.lessons.schema import GiveNumber, Reach, Setup
from regviz.scene import edits
from regviz.scene.scenes import Scene
from regviz.scene.settings import ComparisonSettings
from regviz.scene.state import Staging
from regviz.scene.timeline import DESCENT, Timeline
from tests.lessons.samples import KEPT
from tests.scene.samples import squares

LESSON = load_lesson(KEPT)
SKETCH, PLACE, ADJUST, NUMBER, CHOOSE, SORT = range(6)
QUESTION = GiveNumber(prompt="How many?", answer=6)
GUESS = Sketch((1.0, 4.0), (1.0, 4.0))


def scene_with(scheme=None, **view):
    """Six points in three folds, with no panel unless one is asked for."""
    scene = squares(scheme=scheme)
    return Scene(scene.document, replace(scene.view, **{"panels": (), **view}))


def playing(*steps, has_sequel=False):
    return LessonPlayer(Lesson("Lesson", steps), has_sequel).opened(0)


def at(index):
    return LessonPlayer(LESSON).opened(index)


def press(turn, *keys, response=""):
    for key in keys:
        turn = turn.player.pressed(key, turn.state, response)
    return turn


def holding(turn, document):
    return replace(turn, state=replace(turn.state, document=document))


def test_a_step_opens_on_its_own_scene_and_setup():
    turn = at(ADJUST)
    state = turn.state
    assert turn.outcome is Outcome.OPENED and state.document is LESSON.steps[ADJUST].scene.document
    assert (state.pointer.tool, state.pointer.probe, state.view.fold) == ("probe", (2, 3), 0)
    assert state.staging == Staging(True, "none", False, ("k",), "canvas") and at(PLACE).state.pointer.snap
    assert turn.player.is_open and not (turn.player.hinted or turn.player.passed or turn.player.checked)


@pytest.mark.parametrize(("asked", "shown"), [(2, 1), (3, 2), (4, None)])
def test_a_setup_counts_folds_from_one(asked, shown):
    assert playing(Step("Fold", "", scene_with(), Setup(fold=asked))).state.view.fold == shown


def test_a_sketch_hides_the_fit_until_it_is_answered_and_then_stays_beside_it():
    turn = at(SKETCH)
    assert (turn.state.mode, turn.state.shows_fit, turn.state.staging.holds_mode) == ("guess", False, True)
    assert press(turn, Key.ANSWER).player.checked is None
    drawn = holding(turn, replace(turn.state.document, sketch=GUESS))
    shown = press(drawn, Key.ANSWER)
    assert (shown.state.mode, shown.state.shows_fit, shown.state.staging.holds_mode) == (None, True, False)
    assert shown.state.document.sketch == GUESS and shown.player.checked == drawn.player.attempt(drawn.state, "")
    assert not (shown.player.is_open or shown.player.passed)


def test_a_hint_and_a_verdict_take_each_others_place():
    turn = at(NUMBER)
    checked = press(turn, Key.HINT, Key.CHECK, response="7")
    assert (checked.player.hinted, checked.player.checked.response, checked.player.is_open) == (False, "7", True)
    hinted = press(checked, Key.HINT)
    assert (hinted.player.hinted, hinted.player.checked, hinted.state) == (True, None, turn.state)
    assert press(checked, Key.ANSWER).player.checked is None and press(checked, Key.SOLVED).player.checked is None


@pytest.mark.parametrize("key", [Key.CHECK, Key.HINT, Key.ANSWER, Key.SOLVED])
def test_a_questions_keys_do_nothing_once_it_is_answered_or_where_there_is_none(key):
    for turn in (press(at(NUMBER), Key.ANSWER), playing(Step("Look", "", scene_with()))):
        assert press(turn, key) == replace(turn, outcome=Outcome.SAME_STEP)


def test_a_student_who_solves_a_task_keeps_their_own_solution_and_one_who_gives_up_sees_the_lessons():
    turn = at(PLACE)
    own = edits.add_points(turn.state.document, np.array([[5.1, 5], [3, 2.9]]))
    solved = press(holding(turn, own), Key.SOLVED)
    assert solved.state.document is own and solved.player.passed and not solved.player.is_open
    assert press(holding(turn, own), Key.ANSWER).state.document.data.y.tolist() == [1, 2, 4, 5, 3]
    shown = press(at(ADJUST), Key.ANSWER)
    assert shown.state.document.model.k == 3 and not shown.player.passed
    assert (shown.state.pointer.tool, shown.state.pointer.probe) == ("probe", (2, 3))


def test_ending_a_fit_by_hand_is_not_finding_it():
    best = scene_with()
    by_hand = replace(best, document=replace(best.document, hand=(0.0, 0.0)))
    turn = playing(Step("Fit", "", by_hand, question=Reach(prompt="Fit it."), solution=best))
    assert turn.state.staging.holds_mode and not playing(Step("Try", "", by_hand)).state.staging.holds_mode
    assert press(turn, Key.SOLVED).player.passed
    assert not press(holding(turn, best.document), Key.SOLVED).player.passed


@pytest.mark.parametrize("key", [Key.ANSWER, Key.SOLVED])
def test_an_answer_uncovers_the_fit_and_the_winner(key):
    scene = scene_with(layers=frozenset())
    hidden = replace(scene, view=scene.view.with_settings(ComparisonSettings, choice="hidden"))
    turn = press(playing(Step("Which?", "", hidden, question=QUESTION)), key)
    assert turn.state.shows_fit and turn.state.view.settings(ComparisonSettings).choice == "shown"
    assert turn.player.answered_on.scene == turn.state.scene


def test_an_answer_that_is_on_screen_already_leaves_the_fold_and_the_selection():
    turn = playing(Step("Count", "", scene_with(), Setup(fold=2), QUESTION))
    turn = replace(turn, state=turn.state.pointing(selection=turn.state.document.data.ids[:1]))
    state = press(turn, Key.ANSWER).state
    assert (state.view.fold, state.selected.tolist()) == (1, [0])


@pytest.mark.parametrize(
    ("step", "panels", "plays"),
    [
        (40, ("descent",), True),
        (2, ("descent",), True),
        (1, ("descent",), False),
        (0, ("descent",), False),
        (40, (), False),
    ],
)
def test_an_answer_that_is_far_along_a_descent_is_played_from_the_start(step, panels, plays):
    solution = scene_with(panels=panels, timeline=Timeline(DESCENT, step))
    state = press(playing(Step("Descend", "", scene_with(), question=QUESTION, solution=solution)), Key.ANSWER).state
    assert (state.view.descent_step, state.pointer.playing_to) == ((0, step) if plays else (step, None))


def test_an_answer_on_the_card_is_remembered_until_its_step_is_restarted():
    turn = press(at(NUMBER), Key.ANSWER, Key.NEXT, Key.ANSWER, Key.NEXT)
    assert turn.player.index == SORT and turn.player.is_open
    turn = press(turn, Key.PREVIOUS, Key.PREVIOUS)
    assert turn.outcome is Outcome.OPENED and not turn.player.is_open
    assert press(turn, Key.NEXT, Key.PREVIOUS).player.remembered == {NUMBER, CHOOSE}
    turn = press(turn, Key.RESTART)
    assert turn.player.is_open and turn.player.remembered == {CHOOSE}
    assert press(at(NUMBER), Key.RESTART, Key.NEXT, Key.PREVIOUS).player.is_open
    assert press(at(PLACE), Key.ANSWER, Key.NEXT, Key.PREVIOUS).player.is_open  # a task on the canvas starts afresh


def test_a_remembered_answer_comes_back_with_its_scene():
    asked = Step("Count", "", scene_with(layers=frozenset()), question=QUESTION)
    assert press(playing(asked, asked), Key.ANSWER, Key.NEXT, Key.PREVIOUS).state.shows_fit


def test_a_clicker_takes_each_fold_then_all_of_them_then_the_answer_then_the_next_step():
    scene = scene_with(panels=("fold-errors",))
    turn = playing(Step("Folds", "", scene, question=QUESTION), Step("Next", "", scene))
    clicks = [turn := press(turn, Key.FORWARD) for _ in range(7)]
    assert [click.state.view.fold for click in clicks] == [0, 1, 2, None, None, None, 0]
    assert [click.player.is_open for click in clicks[:5]] == [True, True, True, True, False]
    assert [click.player.index for click in clicks] == [0, 0, 0, 0, 0, 1, 1]


@pytest.mark.parametrize(("scheme", "clicks"), [(regviz.HoldOut(), 2), (regviz.KFold(2), 4)])
def test_a_single_split_needs_no_click_for_its_mean(scheme, clicks):
    turn = playing(Step("Split", "", scene_with(scheme, panels=("fold-errors",)), question=QUESTION))
    assert [(turn := press(turn, Key.FORWARD)).player.is_open for _ in range(clicks)][-2:] == [True, False]


def test_a_clicker_goes_back_through_the_folds_that_it_came_by():
    turn = playing(
        Step("First", "", scene_with()), Step("Folds", "", scene_with(panels=("fold-errors",)), Setup(fold=2))
    )
    assert press(turn, Key.BACK) == press(turn, Key.PREVIOUS) == replace(turn, outcome=Outcome.SAME_STEP)
    turn = press(turn, Key.NEXT, Key.FORWARD)
    assert (turn.state.view.fold, press(turn, Key.BACK).state.view.fold) == (2, 1)
    assert press(turn, Key.BACK, Key.BACK).player.index == press(turn, Key.PREVIOUS).player.index == 0


def test_a_clicker_reveals_a_hidden_fit_or_ends_a_fit_by_hand_before_it_moves_on():
    scene = scene_with()
    for first in (scene_with(layers=frozenset()), replace(scene, document=replace(scene.document, hand=(1.0,)))):
        turn = press(playing(Step("Guess", "", first), Step("Next", "", scene)), Key.FORWARD)
        assert (turn.player.index, turn.state.shows_fit, turn.state.mode) == (0, True, None)
        assert press(turn, Key.FORWARD).player.index == 1


@pytest.mark.parametrize("length", [1, 2, 3])
@pytest.mark.parametrize(("has_sequel", "outcome"), [(True, Outcome.FINISHED), (False, Outcome.AT_THE_END)])
def test_a_clicker_leaves_a_lesson_only_for_another(length, has_sequel, outcome):
    turn = playing(*[Step("Look", "", scene_with())] * length, has_sequel=has_sequel)
    turn = press(turn, *[Key.FORWARD] * (length - 1))
    assert turn.outcome is Outcome.OPENED and turn.player.index == length - 1
    assert (press(turn, Key.FORWARD).outcome, press(turn, Key.NEXT).outcome) == (outcome, Outcome.FINISHED)


@given(st.integers(SKETCH, SORT), st.lists(st.sampled_from(Key), max_size=25))
def test_after_any_keys_restart_opens_the_step_anew_and_a_clicker_reaches_the_end(index, keys):
    turn = press(at(index), *keys)
    restarted, fresh = press(turn, Key.RESTART), at(turn.player.index)
    assert (restarted.state.scene, restarted.state.staging) == (fresh.state.scene, fresh.state.staging)
    assert replace(restarted.player, remembered=frozenset()) == fresh.player
    assert press(turn, *[Key.FORWARD] * 30).outcome is Outcome.AT_THE_END


def test_a_step_that_asks_for_points_opens_unlocked():
    step = LESSON.steps[PLACE]
    locked = replace(step, scene=replace(step.scene, document=replace(step.scene.document, locked=True)))
    assert [playing(each).state.document.locked for each in (locked, replace(locked, question=None))] == [False, True]
