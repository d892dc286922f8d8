"""The pointer and the playhead: what is neither saved nor undone must stay true to what is."""

from dataclasses import replace

import pytest

import regviz
from regviz.scene import edits, modes, playback
from regviz.scene.settings import HandSettings
from regviz.scene.state import State
from regviz.scene.timeline import DESCENT, FOLDS, TRACKS, Timeline
from tests.scene.samples import ADVERTS, PRICE, SOLD, in_columns, sales, squares, with_inputs


def showing(*panels):
    """Six points in three folds."""
    scene = squares()
    return State(scene.document, replace(scene.view, panels=panels))


def after(state, document):
    return replace(state, document=document).following(state)


def playhead(state):
    return state.view.timeline, state.pointer.playing_to


def test_the_selection_stays_on_its_points_and_loses_those_that_go():
    state = State.of(sales(ADVERTS))
    ids = state.document.data.ids
    state = state.pointing(selection=ids[[1, 2, 4]])
    assert after(state, edits.remove_points(state.document, ids[:1])).selected.tolist() == [0, 1, 3]
    priced = after(state, in_columns(state.document, [PRICE], SOLD))
    assert priced.pointer.selection.tolist() == ids[[1, 4]].tolist()
    assert not len(after(state, squares().document).pointer.selection)
    assert not len(state.pointing(selection=squares().document.data.ids).following(state).pointer.selection)


def test_a_state_that_is_true_already_is_left_as_it_is():
    state = playback.playing(State.of(squares(300, scheme=regviz.LeaveOneOut())), FOLDS, 2, 2)
    state = state.pointing(hovered_fold=1, selection=state.document.data.ids)
    dealt = replace(state, document=edits.set_scheme(state.document, regviz.KFold(999)))
    assert state.pointing(tool="erase").following(state).pointer.selection is state.pointer.selection
    assert dealt.following(state) is dealt


@pytest.mark.parametrize(("before", "now"), [(1, 3), (3, 1), (3, 2)])
def test_the_view_follows_the_number_of_inputs(before, now):
    scene = with_inputs(now)
    assert after(State.of(with_inputs(before)), scene.document).view == scene.view


@pytest.mark.parametrize("k", [2, 4])
def test_another_number_of_folds_puts_the_fold_away_but_not_an_optimisers_step(k):
    state = playback.playing(showing(), FOLDS, 1, 2).pointing(hovered_fold=0)
    dealt = edits.set_scheme(state.document, regviz.KFold(k))
    assert playhead(after(state, dealt)) == (Timeline(), None) and after(state, dealt).shown_fold is None
    assert playhead(after(playback.playing(state, DESCENT, 5, 9), dealt)) == (Timeline(DESCENT, 5), 9)


@pytest.mark.parametrize(("fold", "shown"), [(2, 2), (3, None), (4, None)])
def test_a_view_that_comes_with_its_document_keeps_a_fold_that_exists(fold, shown):
    scene = squares()
    assert State(scene.document, scene.view.with_fold(fold)).following(State.of(with_inputs(1))).view.fold == shown


def test_the_fold_under_the_pointer_shows_in_place_of_the_chosen_one():
    state = playback.placed(showing(), FOLDS, 2)
    assert (state.shown_fold, state.pointing(hovered_fold=0).shown_fold) == (2, 0)
    assert playback.fold_stepped(state.pointing(hovered_fold=0), -1).shown_fold == 1


@pytest.mark.parametrize(("direction", "folds"), [(1, [0, 1, 2, None, 0]), (-1, [2, 1, 0, None, 2])])
def test_stepping_passes_through_each_fold_and_then_all_the_points(direction, folds):
    state = showing()
    assert [(state := playback.fold_stepped(state, direction)).view.fold for _ in folds] == folds
    assert playback.fold_stepped(State.of(squares(1)), direction).view.fold is None


def test_folds_play_to_the_last_and_then_come_to_rest():
    state = playback.playing(showing("fold-errors"), FOLDS, 0, 2)
    assert playback.advanced(state, 0, 2) is state
    assert playhead(playback.advanced(state, 2, 2)) == (Timeline(FOLDS, 2), 2)
    assert playhead(playback.advanced(state, 3, 2)) == (Timeline(), None)


@pytest.mark.parametrize(
    ("steps", "last", "position", "playing_to"),
    [(6, 99, 9, 10), (7, 99, 10, None), (50, 99, 10, None), (5, 6, 6, None)],
)
def test_a_descent_stops_where_it_was_told_to_or_where_the_run_ends(steps, last, position, playing_to):
    state = playback.playing(showing("descent"), DESCENT, 3, 10)
    assert playhead(playback.advanced(state, steps, last)) == (Timeline(DESCENT, position), playing_to)


def test_playing_stops_when_its_panel_is_put_away_and_a_pause_holds():
    assert playhead(playback.advanced(playback.playing(showing(), FOLDS, 0, 2), 0, 2)) == (Timeline(), None)
    paused = playback.advanced(playback.playing(showing(), DESCENT, 3, 10), 1, 99)
    assert playhead(paused) == playhead(playback.advanced(paused, 5, 99)) == (Timeline(DESCENT, 4), None)
    assert playhead(playback.advanced(showing().pointing(playing_to=2), 1, 2)) == (Timeline(), None)


def test_one_track_takes_the_playhead_from_another_but_cannot_put_it_to_rest():
    descending = playback.playing(showing(), DESCENT, 3, 10)
    assert playhead(playback.placed(descending, FOLDS, None)) == (Timeline(DESCENT, 3), 10)
    assert playhead(playback.placed(descending, FOLDS, 1)) == (Timeline(FOLDS, 1), None)
    assert playback.placed(descending, DESCENT, 3).view is descending.view
    assert playhead(playback.placed(playback.placed(descending, FOLDS, 1), DESCENT, None))[0] == Timeline(FOLDS, 1)


def test_each_track_plays_at_a_pace_that_can_be_watched():
    for folds, seconds in ((3, 3.9), (20, 9), (1000, 40)):
        assert folds / TRACKS[FOLDS].pace(0, folds - 1) == pytest.approx(seconds)
    seconds = [1 / TRACKS[DESCENT].pace(step, 10_000) for step in range(10_000)]
    assert 0.2 < seconds[0] < 0.5 and 10 < sum(seconds) < 20


@pytest.mark.parametrize("lent", [True, False])
def test_revealing_ends_any_mode_and_takes_back_only_squares_that_it_lent(lent):
    state = showing()
    view = replace(state.view, layers=frozenset({"squares"})).with_settings(HandSettings, squares=lent)
    by_hand = State(replace(state.document, hand=(1.0,)), view)
    sketching = by_hand.pointing(sketching="guess")
    assert (state.mode, by_hand.mode, sketching.mode, sketching.shows_fit) == (None, "hand", "guess", False)
    shown = modes.revealed(sketching)
    assert (shown.mode, shown.view.options) == (None, {})
    assert shown.view.layers == ({"fit"} if lent else {"fit", "squares"})
