import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from regviz.data.sample import Sample
from regviz.queries.fits import Fitted, Trained
from regviz.queries.query import Answers
from regviz.scene import edits, scenes
from regviz.scene.history import MOST_STEPS, Filing, History, Moment
from regviz.scene.memory import Ledger, footprint
from regviz.scene.view import View

MB = 2**20


def megabyte_of_points(seed):
    return Sample.of(*np.random.default_rng(seed).random((2, MB // 16)))


def depth(history, scene):
    return sum(1 for _ in iter(lambda: history.undo(Moment("", scene.document, None)), None))


@given(st.lists(st.sampled_from(["edit", "undo", "redo"]), max_size=20))
def test_history_is_a_list_with_a_place_in_it_and_an_edit_cuts_off_the_rest(moves):
    history, versions, place = History(), ["start"], 0
    for number, move in enumerate(moves):
        now = versions[place]
        if move == "edit":
            history.record(Moment(f"edit {number}", now, None))
            versions[place + 1 :], place = [f"edit {number}"], place + 1
        else:
            step = getattr(history, move)(Moment("", now, None))
            place = max(place - 1, 0) if move == "undo" else min(place + 1, len(versions) - 1)
            assert (step.document if step else now) == versions[place]
        assert history.undo_label == (versions[place] if place else None)
        assert history.redo_label == [*versions, None][place + 1]


def test_redo_restores_the_view_and_the_file_only_if_undo_did():
    history, now = History(), Moment("", "new", View(stage="coin"), Filing())
    history.record(Moment("Edit", "old", None))
    history.undo(now)
    assert history.redo(now) == Moment("Edit", "new", None, None)
    history.record(Moment("Open", "old", View(), Filing()))
    history.undo(now)
    assert history.redo(now) == Moment("Open", "new", now.view, now.filing)


def test_history_keeps_so_many_steps_and_the_newest_whatever_its_size():
    scene, long, tight = scenes.blank(), History(), History(most_bytes=1)
    for number in range(MOST_STEPS + 3):
        long.record(Moment(str(number), None, None))
        tight.record(Moment(str(number), None, None))
    assert long.undo_label == tight.undo_label == str(MOST_STEPS + 2)
    assert (depth(long, scene), depth(tight, scene)) == (MOST_STEPS, 1)


def test_steps_that_can_no_longer_be_redone_give_their_room_back():
    history = History(int(3.5 * MB))
    for _ in range(10):
        history.record(Moment("Edit", np.zeros(MB, np.uint8), None))
        history.undo(Moment("", np.zeros(MB, np.uint8), None))
    for _ in range(3):
        history.record(Moment("Edit", np.zeros(MB, np.uint8), None))
    assert depth(history, scenes.blank()) == 3


def test_a_slice_counts_as_the_array_that_it_keeps_alive_until_its_last_holder_goes():
    ledger, array = Ledger(), np.zeros(MB, np.uint8)
    holders = [array[:1], None], {"whole": array, "text": "x"}
    for holder in holders:
        ledger.hold(footprint(holder))
    assert MB < ledger.total < 1.01 * MB
    ledger.release(footprint(holders[0]))
    assert ledger.total > MB
    ledger.release(footprint(holders[1]))
    assert ledger.total == 0


def test_history_is_bounded_in_bytes_and_counts_shared_arrays_once():
    scene = scenes.of_points(megabyte_of_points(0), None, None)
    settings, moves, document = History(5 * MB), History(5 * MB), scene.document
    for index in range(20):
        settings.record(Moment("Set", edits.set_parameter(scene.document, "penalty", index), None))
        document = edits.move_points(document, document.data.ids[:1], np.array([[index, 0.0]]))
        moves.record(Moment("Move", document, None))
    assert depth(settings, scene) == 20
    assert depth(moves, scene) == 6  # each copies only x: y has the same value every time


def test_answers_are_reused_and_old_ones_make_way():
    answers, model = Answers(most_bytes=20 * MB), scenes.welcome().document.model
    queries = [Trained(model, megabyte_of_points(seed)) for seed in range(40)]
    for query in queries:
        answers(query)
    assert answers(Fitted(model, queries[-1].data)) is answers(Fitted(model, queries[-1].data))
    assert answers.known(queries[-1]) and not answers.known(queries[0])
