from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import regviz
from regviz.data.sketch import Sketch
from regviz.lessons.files import load_lesson
from regviz.lessons.lesson import Lesson, Step
from regviz.lessons.player import Key, LessonPlayer, Outcome
from regviz.lessons.schema import GiveNumber, Reach, Setup
from regviz.scene import edits
from regviz.scene.scenes import Scene
from regviz.scene.state import Staging
from regviz.scene.veils import Veils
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


def playing(*steps):
    return LessonPlayer(Lesson("Lesson", steps)).opened(0)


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
    assert (
        replace(state.staging, page=None) == Staging(True, "none", False, ("k",), "canvas")
        and at(PLACE).state.pointer.snap
    )
    assert turn.player.is_open and not (turn.player.beat.hinted or turn.player.beat.passed or turn.player.beat.checked)


@pytest.mark.parametrize(("asked", "shown"), [(2, 1), (3, 2), (4, None)])
def test_a_setup_counts_folds_from_one(asked, shown):
    assert playing(Step("Fold", "", scene_with(), Setup(fold=asked))).state.view.fold == shown


def test_a_sketch_hides_the_fit_until_it_is_answered_and_then_stays_beside_it():
    turn = at(SKETCH)
    assert (turn.state.mode, turn.state.shows_fit, turn.state.staging.holds_mode) == ("guess", False, True)
    assert press(turn, Key.ANSWER).player.beat.checked is None
    drawn = holding(turn, replace(turn.state.document, sketch=GUESS))
    shown = press(drawn, Key.ANSWER)
    assert (shown.state.mode, shown.state.shows_fit, shown.state.staging.holds_mode) == (None, True, False)
    assert shown.state.document.sketch == GUESS and shown.player.beat.checked == drawn.player.attempt(drawn.state, "")
    assert not (shown.player.is_open or shown.player.beat.passed)


def test_a_hint_and_a_verdict_take_each_others_place():
    turn = at(NUMBER)
    checked = press(turn, Key.HINT, Key.CHECK, response="7")
    assert (checked.player.beat.hinted, checked.player.beat.checked.response, checked.player.is_open) == (
        False,
        "7",
        True,
    )
    hinted = press(checked, Key.HINT)
    assert (hinted.player.beat.hinted, hinted.player.beat.checked, hinted.state) == (True, None, turn.state)
    assert (
        press(checked, Key.ANSWER).player.beat.checked is None
        and press(checked, Key.SOLVED).player.beat.checked is None
    )


@pytest.mark.parametrize("key", [Key.CHECK, Key.HINT, Key.ANSWER, Key.SOLVED])
def test_a_questions_keys_do_nothing_once_it_is_answered_or_where_there_is_none(key):
    for turn in (press(at(NUMBER), Key.ANSWER), playing(Step("Look", "", scene_with()))):
        assert press(turn, key) == replace(turn, outcome=Outcome.SAME_STEP, glides=False)


def test_a_student_who_solves_a_task_keeps_their_own_solution_and_one_who_gives_up_sees_the_lessons():
    turn = at(PLACE)
    own = edits.add_points(turn.state.document, np.array([[5.1, 5], [3, 2.9]]))
    solved = press(holding(turn, own), Key.SOLVED)
    assert solved.state.document is own and solved.player.beat.passed and not solved.player.is_open
    assert press(holding(turn, own), Key.ANSWER).state.document.data.y.tolist() == [1, 2, 4, 5, 3]
    shown = press(at(ADJUST), Key.ANSWER)
    assert shown.state.document.model.k == 3 and not shown.player.beat.passed
    assert (shown.state.pointer.tool, shown.state.pointer.probe) == ("probe", (2, 3))


def test_ending_a_fit_by_hand_is_not_finding_it():
    best = scene_with()
    by_hand = replace(best, document=replace(best.document, hand=(0.0, 0.0)))
    turn = playing(Step("Fit", "", by_hand, question=Reach(prompt="Fit it."), solution=best))
    assert turn.state.staging.holds_mode and not playing(Step("Try", "", by_hand)).state.staging.holds_mode
    assert press(turn, Key.SOLVED).player.beat.passed
    assert not press(holding(turn, best.document), Key.SOLVED).player.beat.passed


@pytest.mark.parametrize("key", [Key.ANSWER, Key.SOLVED])
def test_an_answer_uncovers_the_fit_and_the_winner(key):
    scene = scene_with(layers=frozenset())
    hidden = replace(scene, view=replace(scene.view, veils=Veils(("best", "held"))))
    turn = press(playing(Step("Which?", "", hidden, question=QUESTION)), key)
    assert turn.state.shows_fit and not turn.state.view.veils.hidden
    assert turn.player.beat.answered_on.scene == turn.state.scene


def test_a_test_set_stays_held_out_through_the_answer():
    turn = playing(Step("Count", "", scene_with(regviz.HoldOut(), panels=("fold-errors",)), Setup(fold=1), QUESTION))
    shown = press(turn, Key.FORWARD)
    assert (turn.state.view.fold, shown.state.view.fold, shown.player.is_open, shown.glides) == (0, 0, False, True)


def test_a_right_answer_stays_until_its_step_is_restarted():
    turn = press(at(NUMBER), Key.SOLVED, response="1")
    for way in ((Key.NEXT, Key.PREVIOUS), (Key.BACK, Key.FORWARD, Key.FORWARD), (Key.FORWARD, Key.BACK)):
        back = press(turn, *way)
        assert (back.player.index, back.player.beat.passed, back.player.effort.response) == (NUMBER, True, "1")
    again = press(turn, Key.RESTART)
    assert again.player.is_open and again.player.effort.response == "" and not again.player.effort.passed


def test_an_answer_that_was_only_shown_is_not_given_away_on_the_way_forward():
    turn = press(at(CHOOSE), Key.ANSWER, Key.PREVIOUS, Key.ANSWER, Key.FORWARD)
    assert turn.player.index == CHOOSE and turn.player.is_open and turn.player.effort.shown


def test_a_sketch_and_a_half_typed_answer_are_there_on_coming_back():
    drawn = holding(at(SKETCH), replace(at(SKETCH).state.document, sketch=GUESS))
    for way in ((Key.NEXT, Key.PREVIOUS), (Key.FORWARD, Key.FORWARD, Key.BACK, Key.BACK)):
        back = press(drawn, *way)
        assert (back.state.document.sketch, back.state.mode, back.state.shows_fit) == (GUESS, "guess", False)
    assert press(drawn, Key.NEXT).player.opened(SKETCH).state.document.sketch == GUESS
    assert press(press(at(NUMBER), Key.NEXT, response="0,"), Key.BACK).player.effort.response == "0,"


def test_text_comes_a_line_at_a_time_and_the_question_waits_for_the_last():
    turn = playing(Step("Lines", "One\n. . .\nTwo\n. . .\nThree", scene_with(), question=QUESTION))
    assert press(turn, Key.ANSWER, Key.CHECK).player.beat == turn.player.beat
    for key in (Key.FORWARD, Key.NEXT):
        clicks = [press(turn, *[key] * count).player for count in range(3)]
        assert [(player.beat.pause, player.asks) for player in clicks] == [(0, False), (1, False), (2, True)]


def test_veils_lift_one_at_a_click_in_their_order():
    turn = playing(Step("Veils", "", scene_with(veils=Veils(("fit", "held")))))
    clicks = [press(turn, *[Key.FORWARD] * count) for count in range(4)]
    assert [click.state.view.veils.hidden for click in clicks[:3]] == [("fit", "held"), ("held",), ()]
    assert [click.state.shows_fit for click in clicks[:2]] == [False, True] and clicks[3].player.at_summary


def test_a_step_that_continues_another_shares_its_number_title_and_ink_and_is_glided_to():
    steps = Step("One", "", scene_with()), Step("", "", scene_with(), continues=True), Step("Two", "", scene_with())
    first = playing(*steps)
    second, third = press(first, Key.FORWARD), press(first, Key.FORWARD, Key.FORWARD)
    lesson = first.player.lesson
    assert [(lesson.number_of(i), lesson.title_of(i)) for i in range(3)] == [(1, "One"), (1, "One"), (2, "Two")]
    assert first.state.staging.page == second.state.staging.page != third.state.staging.page
    assert (second.glides, third.glides, press(second, Key.BACK).glides) == (True, False, False)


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
    assert press(turn, Key.BACK).outcome is press(turn, Key.PREVIOUS).outcome is Outcome.BEFORE_THE_START
    turn = press(turn, Key.NEXT, Key.FORWARD)
    assert (turn.state.view.fold, press(turn, Key.BACK).state.view.fold) == (2, 1)
    assert press(turn, Key.BACK, Key.BACK).player.index == press(turn, Key.PREVIOUS).player.index == 0


def test_a_clicker_reveals_a_hidden_fit_or_ends_a_fit_by_hand_before_it_moves_on():
    scene = scene_with()
    for first in (scene_with(layers=frozenset()), replace(scene, document=replace(scene.document, hand=(1.0,)))):
        turn = press(playing(Step("Guess", "", first), Step("Next", "", scene)), Key.FORWARD)
        assert (turn.player.index, turn.state.shows_fit, turn.state.mode) == (0, True, None)
        assert press(turn, Key.FORWARD).player.index == 1


def test_a_step_can_leave_the_folds_unplayed_and_the_fit_unshown():
    scene = scene_with(panels=("fold-errors",), layers=frozenset())
    assert press(
        playing(Step("Look", "", scene, Setup(plays_folds=False, reveals_fit=False))), Key.FORWARD
    ).player.at_summary


@pytest.mark.parametrize("key", [Key.FORWARD, Key.NEXT])
def test_after_the_last_step_comes_the_summary_and_then_the_end(key):
    turn = press(playing(Step("Look", "", scene_with())), key)
    assert turn.player.at_summary and press(turn, key).outcome is Outcome.PAST_THE_END
    assert press(turn, Key.BACK).player.index == press(turn, Key.RESTART).player.index == 0


def seen(turn):
    state, beat = turn.state, turn.player.beat
    return (
        turn.player.index,
        beat.pause,
        beat.folds_played,
        beat.answered_on,
        id(state.document),
        state.view,
        state.mode,
        state.staging,
    )


@st.composite
def any_step(draw):
    panels, layers = (
        draw(st.sampled_from([(), ("fold-errors",)])),
        draw(st.sampled_from([frozenset(), frozenset({"fit"})])),
    )
    veils = Veils(draw(st.sampled_from([(), ("held",), ("fit", "train")])))
    scene = scene_with(draw(st.sampled_from([None, regviz.HoldOut()])), panels=panels, layers=layers, veils=veils)
    scene = replace(scene, document=replace(scene.document, hand=draw(st.sampled_from([None, (1.0,)]))))
    setup = Setup(fold=draw(st.sampled_from([None, 1, 2])), plays_folds=draw(st.booleans()))
    text = "\n. . .\n".join("abc"[: draw(st.integers(1, 3))])
    return Step("Step", text, scene, setup, draw(st.sampled_from([None, QUESTION])))


@settings(max_examples=150)
@given(st.lists(any_step(), min_size=1, max_size=3))
def test_back_undoes_forward_at_every_beat(steps):
    turns = [playing(*steps)]
    while not turns[-1].player.at_summary:
        turns.append(press(turns[-1], Key.FORWARD))
    assert len({repr(seen(turn)) for turn in turns}) == len(turns)  # every click changes something
    turn = turns.pop()
    for earlier in reversed(turns):
        assert seen(turn := press(turn, Key.BACK)) == seen(earlier)
    assert press(turn, Key.BACK).outcome is Outcome.BEFORE_THE_START


@given(st.integers(SKETCH, SORT), st.lists(st.sampled_from(Key), max_size=25))
def test_after_any_keys_back_undoes_forward_restart_opens_the_step_anew_and_a_clicker_reaches_the_end(index, keys):
    turn = press(at(index), *keys)
    if not turn.player.at_summary:
        assert seen(press(turn, Key.FORWARD, Key.BACK)) == seen(turn)
        restarted, fresh = press(turn, Key.RESTART), at(turn.player.index)
        assert (restarted.state.scene, restarted.player.beat) == (fresh.state.scene, fresh.player.beat)
    assert press(turn, *[Key.FORWARD] * 30).outcome is Outcome.PAST_THE_END


def test_a_step_that_asks_for_points_opens_unlocked():
    step = LESSON.steps[PLACE]
    locked = replace(step, scene=replace(step.scene, document=replace(step.scene.document, locked=True)))
    assert [playing(each).state.document.locked for each in (locked, replace(locked, question=None))] == [False, True]
