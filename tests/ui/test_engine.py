"""The engine, its lanes and the clock, with no window round them. Work waits at a gate, so no test races it."""

import gc
import threading
import time
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from regviz.data.roles import Roles
from regviz.optimise.settings import Optimiser
from regviz.queries.query import Answers, Query
from regviz.scene import edits, playback, scenes
from regviz.scene.document import Origin
from regviz.scene.state import Staging
from regviz.scene.timeline import DESCENT, FOLDS, Timeline
from regviz.ui.state import clock, collector, lanes, tasks
from regviz.ui.state import engine as engines
from regviz.ui.state.motion import Motion
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.work import Cancelled, Job, checkpoint, steps
from tests.scene.samples import ADVERTS, PRICE, SOLD, in_columns, sales

GIVE_UP = 10  # seconds, so that a fault fails a test and does not hang it


@dataclass(eq=False)
class Gate:
    """Holds work back while it is shut, and lists the work that has come to it."""

    shut: bool = False
    started: list = field(default_factory=list)
    stopped: list = field(default_factory=list)

    def wait(self, value):
        self.started.append(value)
        deadline = time.monotonic() + GIVE_UP
        try:
            while self.shut:
                assert time.monotonic() < deadline
                checkpoint()
                time.sleep(0.001)
        except Cancelled:
            self.stopped.append(value)
            raise


@dataclass(frozen=True)
class Echo(Query):
    value: object
    gate: Gate

    def run(self, ask):
        for half in steps(("first", "second")):
            if half == "second":
                self.gate.wait(self.value)
        if isinstance(self.value, Exception):
            raise self.value
        return self.value


class SlowEcho(Echo):
    batch = True


class TrailingEcho(Echo):
    trails = True


def total(state):
    return state.document.data.x.sum()


class Display(Presenter):
    """Shows one value of the state, by way of a query."""

    def __init__(self, read=total, kind=Echo):
        self.read, self.kind, self.gate = read, kind, Gate()
        self.visible, self.overdue, self.frames = True, False, []

    def is_shown(self):
        return self.visible

    def wants(self, state):
        return [self.kind(self.read(state), self.gate)]

    def present(self, state, results):
        self.frames.append((results.value(self.kind), results.fresh(), results.refusal()))

    def set_overdue(self, overdue):
        self.overdue = overdue


@pytest.fixture
def until(qapp):
    def wait(condition):
        deadline = time.monotonic() + GIVE_UP
        while not condition():
            assert time.monotonic() < deadline
            qapp.processEvents()
            time.sleep(0.001)

    return wait


@pytest.fixture
def store():
    return Store(sales(ADVERTS))  # which add up to 3,900


@pytest.fixture
def engine(qapp, store):
    engine = engines.Engine(store)
    yield engine
    engine.close()
    assert not [thread for thread in threading.enumerate() if thread.name == "regviz-lane"]


@pytest.fixture
def show(engine, until):
    def add(display):
        engine.add(display)
        until(lambda: engine.idle)
        return display

    return add


@pytest.fixture
def faults(monkeypatch):
    caught = []
    monkeypatch.setattr(engines, "sys", SimpleNamespace(excepthook=lambda _, fault, __: caught.append(fault)))
    return caught


def drop_first(store):
    store.apply("Delete", lambda document: edits.remove_points(document, document.data.ids[:1]))


@pytest.mark.parametrize("kind", [Echo, TrailingEcho, SlowEcho])
def test_the_last_answer_stands_in_until_the_next_is_ready(kind, store, engine, show, until):
    display = show(Display(kind=kind))
    assert display.frames[-1] == (3900, True, None)
    display.gate.shut = True
    drop_first(store)
    until(lambda: display.overdue)
    assert display.frames[-1] == (3900, False, None) and not engine.idle
    display.gate.shut = False
    until(lambda: engine.idle)
    assert display.frames[-1] == (3800, True, None) and not display.overdue


def test_a_trailing_score_holds_up_no_curve_and_waits_for_no_sweep(store, engine, show, until, monkeypatch):
    monkeypatch.setattr(lanes, "_PATIENCE", 60)
    score, sweep, curve = (show(Display(kind=kind)) for kind in (TrailingEcho, SlowEcho, Echo))
    score.gate.shut = sweep.gate.shut = True
    for _ in range(3):
        drop_first(store)
        until(lambda: curve.frames[-1] == (total(store.state), True, None) and not engine.behind)
        until(lambda: len(score.gate.started) > 1)
        assert score.frames[-1] == (3900, False, None)
    score.gate.shut = False
    until(lambda: score.frames[-1] == curve.frames[-1])
    assert score.gate.started == [3900, 3800, total(store.state)]  # and none of those that were overtaken
    assert sweep.frames[-1] == (3900, False, None)


def other_columns(store):
    scene = scenes.with_roles(store.scene, Roles.of_columns(PRICE, SOLD))
    store.put(scene.document, scene.view)


def other_output(store):
    store.apply("Columns", lambda document: in_columns(document, [ADVERTS], PRICE))


def other_table(store):
    drop_first(store)
    store.put(replace(store.document, origin=Origin("Last year")))


@pytest.mark.parametrize("switch", [other_columns, other_output, other_table])
def test_an_answer_about_other_columns_never_stands_in(switch, store, engine, show):
    display = show(Display())
    display.gate.shut = True
    switch(store)
    engine.refresh()
    assert display.frames[-1] == (None, False, None)


def test_nor_does_one_about_other_axes(store, engine, show):
    store.open("Open", sales(PRICE, ADVERTS))
    display = show(Display(lambda state: state.view.axes))
    display.gate.shut = True
    store.set_view(store.view.with_axis(0, 1))
    engine.refresh()
    assert display.frames[-1] == (None, False, None)


@pytest.mark.parametrize(("switch", "shown"), [(other_columns, {None, 18.75}), (drop_first, {None, 3900, 3800})])
def test_a_late_answer_is_shown_only_if_the_columns_are_the_same(switch, shown, store, engine, until, monkeypatch):
    monkeypatch.setattr(lanes, "_PATIENCE", 60)
    engine.add(display := Display())
    first, second = display.gate, Gate(shut=True)
    first.shut = True
    until(lambda: first.started)
    display.gate = second
    switch(store)
    engine.refresh()
    first.shut = False
    until(lambda: second.started)
    engine.refresh()
    second.shut = False
    until(lambda: engine.idle)
    assert {value for value, *_ in display.frames} == shown


def test_a_late_answer_does_not_replace_a_right_one(store, engine, show, until, monkeypatch):
    monkeypatch.setattr(lanes, "_PATIENCE", 60)
    display = show(Display())
    display.gate.shut = True
    drop_first(store)
    until(lambda: 3800 in display.gate.started)
    store.undo()
    engine.refresh()
    assert display.frames[-1] == (3900, True, None)  # remembered, so it need not wait its turn
    display.gate.shut = False
    until(lambda: engine.idle)
    assert {value for value, *_ in display.frames} <= {None, 3900} and display.gate.started == [3900, 3800]


def test_a_display_is_dimmed_only_once_its_answer_is_overdue(store, engine, show, monkeypatch):
    display = show(Display(kind=SlowEcho))
    monkeypatch.setattr(engines, "time", SimpleNamespace(monotonic=lambda: 100 + waited))
    display.gate.shut = True
    drop_first(store)
    for waited in (0, 0.05, 1):
        engine.refresh()
        assert display.overdue is (waited == 1)
    display.visible = False
    engine.refresh()
    assert not display.overdue


def test_a_presenter_is_shown_and_wants_nothing_unless_it_says_otherwise(store, show):
    presenter, states = Presenter(), []
    presenter.present = lambda state, _: states.append(state)
    show(presenter)
    assert states == [store.state]


def test_a_quick_answer_joins_the_frame_that_asked_for_it(store, engine, show, monkeypatch):
    monkeypatch.setattr(engines, "_FRAME_WAIT", 10)
    display = show(Display())
    drop_first(store)
    engine.refresh()
    assert display.frames == [(3900, True, None), (3800, True, None)]


def test_a_presenter_is_shown_again_only_for_what_it_depends_on(store, engine, show):
    display, other = show(Display()), show(Display())
    display.watches = ("probe",)

    def redrawn(change):
        display.frames, other.frames = [], []
        change()
        engine.refresh()
        return len(display.frames), len(other.frames)

    assert redrawn(lambda: store.point(hover=(1, 1))) == (0, 0)
    assert redrawn(lambda: store.point(probe=(1, 1))) == (1, 0)
    assert redrawn(lambda: store.look(panels=())) == (1, 1)
    assert redrawn(lambda: store.become(replace(store.state, staging=Staging(True)))) == (1, 1)
    assert redrawn(lambda: engine.invalidate(other)) == (0, 1)
    assert redrawn(engine.invalidate) == (1, 1)
    other.is_shown = lambda: False
    assert redrawn(engine.invalidate) == (1, 0) and display.gate.started == [3900]


def test_what_is_hidden_computes_nothing_and_comes_back_with_nothing_old(store, engine, show):
    display = show(Display())
    display.visible, display.gate.shut, display.frames = False, True, []
    drop_first(store)
    engine.refresh()
    assert (display.frames, display.gate.started) == ([], [3900])
    display.visible = True
    engine.refresh()
    assert display.frames == [(None, False, None)]


def test_an_answer_that_is_no_longer_wanted_is_not_shown(engine, show):
    display = show(Display())
    display.wants = lambda _: []
    engine.invalidate()
    engine.refresh()
    assert display.frames[-1] == (None, True, None)


def test_slow_work_shows_its_progress_and_does_not_hold_up_the_canvas(store, engine, until, monkeypatch):
    monkeypatch.setattr(engines, "_SLOW", 0)
    slow, quick, shares = Display(kind=SlowEcho), Display(), []
    slow.gate.shut = True
    engine.progressed.connect(shares.append)
    engine.add(slow)
    engine.add(quick)
    until(lambda: (3900, True, None) in quick.frames and 0.5 in shares)
    assert slow.frames == [(None, False, None)]
    slow.gate.shut = False
    until(lambda: engine.idle)
    assert shares[-1] is None


@pytest.mark.parametrize("kind", [Echo, SlowEcho])
def test_cancelled_work_stays_cancelled_until_it_is_resumed(kind, engine, show, until, monkeypatch):
    monkeypatch.setattr(lanes, "_PATIENCE", 60)
    done, display = show(Display()), Display(kind=kind)
    display.gate.shut = True
    engine.add(display)
    until(lambda: display.gate.started)
    assert not engine.has_cancelled
    engine.cancel_work()
    until(lambda: engine.idle)
    assert display.frames[-1] == (None, True, "Cancelled.") and done.frames[-1] == (3900, True, None)
    assert engine.has_cancelled and display.gate.stopped == [3900]
    display.gate.shut = False
    engine.resume_work()
    until(lambda: engine.idle)
    assert display.frames[-1] == (3900, True, None) and not engine.has_cancelled


@pytest.mark.parametrize(("fault", "words"), [(KeyError(), "a fault in regviz"), (MemoryError(), "not enough memory")])
def test_a_fault_in_a_query_is_reported_once_and_shown_as_a_refusal(fault, words, show, faults):
    assert words in show(Display(lambda _: fault)).frames[-1][2]
    assert show(Display()).frames[-1] == (3900, True, None) and faults == [fault]


@pytest.mark.parametrize("method", ["wants", "present"])
def test_a_broken_presenter_does_not_take_the_others_with_it(method, engine, show, faults):
    broken = Display()
    setattr(broken, method, lambda *_: 1 / 0)
    engine.add(broken)
    assert show(Display()).frames[-1] == (3900, True, None) and isinstance(faults[0], ZeroDivisionError)


def test_closing_stops_the_work_and_reopening_takes_it_up(store, engine, until):
    engine.add(display := Display())
    display.gate.shut = True
    until(lambda: display.gate.started)
    engine.close()
    display.gate.shut, display.frames = False, []
    drop_first(store)
    assert engine.idle
    engine.refresh()
    assert (display.gate.stopped, display.frames) == ([3900], [])
    engine.reopen()
    engine.schedule()
    until(lambda: engine.idle)
    assert display.frames[-1] == (3800, True, None)


@pytest.fixture
def lane(monkeypatch, request):
    """A lane whose time passes only when `lane.now` is set. Its parameter says whether it draws the curve."""
    lane = lanes.Lane(
        Answers(),
        lambda: lane.announced.append(len(lane.deliveries)),
        lambda: None,
        draws_the_curve=getattr(request, "param", True),
    )
    lane.now, lane.announced = 100.0, []
    monkeypatch.setattr(lanes, "time", SimpleNamespace(monotonic=lambda: lane.now))
    yield lane
    lane.stop()


@pytest.mark.parametrize(
    ("lane", "age", "in_gesture", "still_wanted", "delivered"),
    [
        (True, 0.1, False, False, ["first", "third"]),
        (True, 1.0, False, False, ["third"]),
        (True, 1.0, True, False, ["first", "third"]),
        (False, 1.0, True, False, ["third"]),
        (True, 9.0, True, False, ["third"]),
        (True, 9.0, False, True, ["first", "first"]),
    ],
    indirect=["lane"],
)
def test_overtaken_work_is_finished_only_while_it_is_young(age, in_gesture, still_wanted, delivered, lane, until):
    @dataclass(frozen=True)
    class First(Query):
        def run(self, ask):
            gate.wait("first")
            checkpoint()
            return "first"

    gate, lane.in_gesture = Gate(shut=True), in_gesture
    lane.order([("asker", First())])
    until(lambda: gate.started)
    lane.order([("asker", Echo("second", gate))])  # never started, since a newer order takes its place
    lane.order([("asker", First() if still_wanted else Echo("third", gate))])
    lane.now += age
    gate.shut = False
    lane.wait(10)
    assert [answer.value for _, answer, _ in lane.deliveries] == delivered and not lane.busy


@pytest.mark.parametrize(("took", "told"), [(0.01, False), (1, True)])
def test_an_answer_that_took_a_while_is_announced_without_waiting_for_the_next(took, told, lane, until):
    first, second = Gate(shut=True), Gate(shut=True)
    lane.order([("asker", Echo(1, first)), ("asker", Echo(2, second))])
    until(lambda: first.started)
    lane.now += took
    first.shut = False
    until(lambda: second.started)
    assert (1 in lane.announced) is told
    second.shut = False
    lane.wait(GIVE_UP)
    assert lane.last_duration == pytest.approx(took)


def test_garbage_is_not_collected_while_a_worker_is_busy(lane, until):
    until(gc.isenabled)
    lane.order([("asker", Echo(1, gate := Gate(shut=True)))])
    collector.hold(other := object())
    collector.release(other)
    until(lambda: gate.started)
    assert not gc.isenabled()
    gate.shut = False
    until(gc.isenabled)


def test_a_program_that_turned_the_collector_off_finds_it_off(until):
    until(gc.isenabled)
    gc.disable()
    try:
        collector.hold(worker := object())
        collector.release(worker)
        time.sleep(0.001)
        assert not gc.isenabled()
    finally:
        gc.enable()


def test_a_task_gives_its_result_or_its_fault(qapp):
    assert tasks.run_task(None, "Adding", lambda: 1 + 1) == 2
    with pytest.raises(ZeroDivisionError):
        tasks.run_task(None, "Dividing", lambda: 1 / 0)
    job, gate = Job(), Gate(shut=True)
    future = tasks.start(lambda: gate.wait(1), job)
    job.cancelled = True
    assert isinstance(future.exception(10), Cancelled)


@pytest.mark.parametrize("cancels", [False, True])
def test_a_slow_task_shows_its_progress_and_can_be_cancelled(cancels, qtbot):
    def watch():
        if (dialog := parent.findChild(QProgressDialog)) and dialog.isVisible() and dialog.value() == 50:
            timer.stop()
            if cancels:
                dialog.canceled.emit()
            gate.shut = False

    qtbot.addWidget(parent := QWidget())
    gate, timer = Gate(shut=True), QTimer(parent, interval=5)
    timer.timeout.connect(watch)
    timer.start()
    with pytest.raises(Cancelled) if cancels else nullcontext():
        assert tasks.run_task(parent, "Reading", lambda: Echo("read", gate).run(None)) == "read"


@pytest.fixture
def positions(store, engine, monkeypatch):
    """Where the playhead has stood, under a clock on which each tick follows a long stall."""
    monkeypatch.setattr(clock, "QElapsedTimer", lambda: SimpleNamespace(start=lambda: None, restart=lambda: 60_000))
    monkeypatch.setattr(clock, "FRAME", 0)
    engine.add(clock.Clock(store, engine, Motion(store, engine), engine))
    seen = []
    store.changed.connect(lambda: seen.append(store.view.timeline))
    return seen


def test_the_clock_shows_every_fold_however_it_is_held_up(store, engine, positions, until):
    store.become(playback.playing(store.state, FOLDS, 0, 99))
    until(lambda: store.pointer.playing_to is None and engine.idle)
    assert list(dict.fromkeys(positions)) == [*(Timeline(FOLDS, fold) for fold in range(5)), Timeline()]
    assert not engine.findChild(clock.Clock).is_shown()


@pytest.mark.parametrize(
    ("method", "model", "last"), [("gradient", "ols", 12), ("newton", "ols", 1), ("newton", "knn", 0)]
)
def test_the_clock_plays_a_descent_as_far_as_it_goes(method, model, last, store, engine, positions, until, monkeypatch):
    monkeypatch.setattr(engines, "_FRAME_WAIT", 10)
    document = edits.choose_model(store.document, model)
    store.put(replace(document, optimiser=Optimiser(method)), replace(store.view, panels=("descent",)))
    store.become(playback.playing(store.state, DESCENT, 0, 12))
    until(lambda: store.pointer.playing_to is None)
    assert positions[-1] == Timeline(DESCENT, last)
