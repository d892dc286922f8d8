"""The store, with no window round it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import regviz
from regviz.data.generators import Generator
from regviz.scene import edits
from regviz.scene.history import Filing
from regviz.scene.settings import BasisSettings, DiagnosticSettings
from regviz.scene.state import Staging, State
from regviz.ui.state.store import SliderEdits, Store
from regviz.work import Cancelled
from tests.scene.samples import squares, with_inputs


@pytest.fixture
def store():
    store = Store(squares(model=regviz.Polynomial(1)))
    store.changes, store.notices = [], []
    store.changed.connect(lambda: store.changes.append(store.state))
    store.told.connect(store.notices.append)
    return store


def degree(value):
    return lambda document: edits.set_parameter(document, "degree", value)


def add_point(document):
    return edits.add_points(document, np.array([[9.0, 9]]))


def undone(store):
    """The degree after each step back."""
    degrees = []
    while store.history.undo_label:
        store.undo()
        degrees.append(store.document.model.degree)
    return degrees


def test_an_edit_is_one_step_and_undoing_it_leaves_the_view(store):
    start = store.document
    store.apply("Degree", degree(2))
    edited = store.document
    store.look(panels=("points",))
    store.undo()
    assert store.document is start is store.filing.clean and store.view.panels == ("points",)
    store.redo()
    assert store.document is edited and len(store.changes) == 4


@pytest.mark.parametrize(
    "edit",
    [
        lambda store: store.apply("Degree", degree(5)),
        lambda store: store.apply("Degree", degree(5), merge=True),
        lambda store: store.open("Open", squares(model=regviz.Polynomial(5))),
        lambda store: store.advance("Answer", State(degree(5)(store.document), store.view)),
        lambda store: (store.begin("Drag").preview(degree(5)), store.settle()),
    ],
    ids=["apply", "merge", "open", "advance", "drag"],
)
def test_a_new_edit_clears_redo(store, edit):
    store.apply("Degree", degree(2))
    store.apply("Degree", degree(3))
    store.undo()
    edit(store)
    store.redo()
    assert store.document.model.degree == 5 and undone(store) == [2, 1]


def test_what_changes_nothing_makes_no_step_and_no_signal(store):
    store.apply("Degree", degree(1))
    store.look(panels=("basis", "fold-errors"))
    store.adjust(BasisSettings, mode="raw")
    store.point(tool="POINT".lower(), hover=None, selection=store.pointer.selection)
    store.advance("Nothing", store.state)
    store.undo()
    store.redo()
    assert (store.changes, store.history.undo_label) == ([], None)


def test_a_refused_or_cancelled_edit_is_told_and_changes_nothing(store):
    def cancelled(_):
        raise Cancelled

    store.apply("Degree", degree(-1))
    store.apply("Slow", cancelled)
    assert "degree must be" in store.notices[0] and store.notices[1:] == ["Cancelled."]
    assert (store.changes, store.history.undo_label) == ([], None)


def test_only_edits_of_one_name_merge_and_only_when_asked(store):
    for label, value, merge in (("B", 2, True), ("B", 3, True), ("A", 4, True), ("C", 5, True)):
        store.apply(label, degree(value), merge=merge)
    store.apply("C", degree(6))
    assert undone(store) == [5, 4, 3, 1]


def test_undoing_open_brings_back_the_view_and_the_file_of_the_old_work(store):
    store.filing.path = Path("old.regviz")
    store.select([1], tool="erase", snap=True, probe=(1, 1))
    old, new = store.scene, with_inputs(1)
    store.open("Open", new, Filing(Path("new.regviz"), new.document))
    pointer = store.pointer
    assert (pointer.tool, pointer.snap, pointer.probe, len(pointer.selection)) == ("erase", True, None, 0)
    store.undo()
    assert (store.scene, store.filing.path.name) == (old, "old.regviz")
    store.redo()
    assert (store.scene, store.filing.path.name) == (new, "new.regviz")


def test_work_that_is_offered_opens_untitled_unless_the_user_keeps_their_own(store):
    store.filing.path, other = Path("old.regviz"), with_inputs(2)
    assert store.offer("Example", other) and store.scene == other
    assert store.filing.path is None and store.filing.clean is other.document
    store.may_replace = lambda _: False
    assert not store.offer("Example", squares()) and store.scene == other


def test_a_whole_state_is_undone_with_its_view_and_a_fresh_start_not_at_all(store):
    start = store.scene
    store.advance("Answer", State(degree(2)(store.document), store.view.zoomed(2)))
    store.undo()
    assert store.scene == start
    store.begin("Drag").preview(degree(3))
    store.start_afresh(state := State(start.document, start.view, staging=Staging(in_lesson=True)))
    assert store.changes[-1] is state and store.gesture is None
    assert store.history.undo_label is store.history.redo_label is None
    store.apply("Degree", degree(2))
    assert store.state.staging.in_lesson


def test_the_selection_follows_its_points_through_an_edit_and_its_undoing(store):
    store.select([0, 3])
    store.apply("Delete", lambda document: edits.remove_points(document, document.data.ids[:2]))
    assert store.state.selected.tolist() == [1]
    store.undo()
    assert store.state.selected.tolist() == [3]


def test_a_drag_is_one_step_and_each_preview_starts_from_where_it_began(store):
    start, drag = store.document, store.begin("Spray")
    drag.preview(add_point)
    drag.preview(add_point)
    assert store.document.data.n == 7 and store.pointer.before is start
    drag.extend(add_point)
    drag.extend(degree(-1))
    assert store.document.data.n == 8 and len(store.notices) == 1
    store.point(band=((0, 0), (1, 1)), dragged_from=start.data)
    store.look(panels=())
    drag.commit()
    assert store.pointer.before is store.pointer.band is store.pointer.dragged_from is None
    store.undo()
    assert store.document is start and store.history.undo_label is None and store.view.panels == ()


def test_a_drag_that_is_cancelled_or_goes_nowhere_leaves_no_trace(store):
    store.select([2])
    start, drag = store.state, store.begin("Drag")
    drag.preview(edits.clear_points)
    store.look(panels=())
    drag.cancel()
    assert (store.scene, store.state.selected.tolist(), store.pointer.before) == (start.scene, [2], None)
    store.begin("Click").commit()
    assert store.history.undo_label is None


@pytest.mark.parametrize(
    ("interrupt", "degrees"),
    [
        (lambda store: store.apply("Degree", degree(3)), [3, 2, 1]),
        (lambda store: store.open("Open", squares(model=regviz.Polynomial(3))), [3, 2, 1]),
        (lambda store: store.begin("Another"), [2, 1]),
        (lambda store: store.undo(), [1]),
    ],
    ids=["apply", "open", "begin", "undo"],
)
def test_anything_else_ends_a_drag_where_it_stands_and_its_late_events_do_nothing(store, interrupt, degrees):
    drag = store.begin("Drag")
    drag.preview(degree(2))
    interrupt(store)
    drag.preview(degree(9))
    drag.cancel()
    drag.commit()
    assert [store.document.model.degree, *undone(store)] == degrees


@pytest.mark.parametrize(("inputs", "shape"), [(1, "plane"), (2, "line")])
def test_undoing_a_drag_that_changed_the_number_of_inputs_restores_the_view(inputs, shape):
    store = Store(with_inputs(inputs))
    store.set_view(zoomed := store.view.zoomed(2))
    store.begin("Shape").preview(lambda document: edits.generate(document, Generator(shape)))
    store.undo()
    assert store.view == zoomed


def test_a_slider_makes_one_step_while_it_is_held_and_one_each_otherwise(store):
    slider = SliderEdits(store)
    slider.grab("Degree")
    slider.make("Degree", degree(2))
    slider.make("Degree", degree(3))
    slider.release()
    assert store.gesture is None
    slider.release()
    slider.make("Degree", degree(4))
    slider.make("Degree", degree(5), merge=True)
    assert undone(store) == [3, 1]


def test_the_pointer_and_the_view_change_with_no_undo_step(store):
    for place in ((2.0, 1.0), (1.0, 1.0), (3.0, 1.0)):
        store.point(hover=place)
    store.adjust(DiagnosticSettings, kind="fitted")
    store.become(replace(store.state, view=store.view.with_fold(1)))
    assert (store.pointer.hover, store.view.options, store.view.fold) == ((3, 1), {"diagnostics.kind": "fitted"}, 1)
    assert (len(store.changes), store.history.undo_label) == (5, None)
