"""At a million points: the longest that each thing a user does keeps the window from handling events."""

import time
from functools import partial

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QApplication

from regviz.data.generators import Generator
from regviz.models.catalog import CATALOG
from regviz.scene import edits, scenes
from regviz.ui.app import favour_frames
from regviz.ui.state.drawing_samples import generated
from tests.benchmarks.measure import print_table
from tests.driver import Driver
from tests.scratch import scratch_application

POINTS = 1_000_000
WATCHED = 1.5  # seconds. Slower work is then overtaken by the next action
LIMIT = 50


def longest_stall(app, action):
    """Time in which the process did not run is the machine's, and is not counted."""
    began, longest, quiet, last = time.perf_counter(), 0.0, 0, (0.0, 0.0)

    def beat():
        nonlocal last, longest
        now = time.perf_counter(), time.process_time()
        longest, last = max(longest, min(now[0] - last[0], now[1] - last[1])), now

    (pulse := QTimer(interval=1)).timeout.connect(beat)  # an action may run an event loop of its own
    pulse.start()
    while quiet < 3 and time.perf_counter() - began < WATCHED:
        last = time.perf_counter(), time.process_time()
        action()
        beat()
        action, quiet = QApplication.processEvents, quiet + 1 if app.window.engine.idle else 0
        time.sleep(0.001)
    pulse.stop()
    return 1e3 * longest


def actions(app):
    commands, store = app.window.bars.actions, app.store
    middle = app.canvas.viewport().mapTo(app.window, app.canvas.rect().center())
    yield "Generate", partial(store.apply, "Generate", partial(generated, app.window, generator=Generator(n=POINTS)))
    for name in ("redraw", "reshuffle", "undo", "redo", "generate-step"):
        yield name, commands[name].trigger
    for size in ((1920, 1080), (1280, 720)):
        yield "Resize", partial(app.window.resize, *size)
    for name in [name for name in commands if name.startswith("layer-")]:
        yield from [(name, commands[name].trigger)] * 2
    for name in [name for name in commands if name.startswith("tool-")][::-1]:
        yield name, commands[name].trigger
        yield f"{name}, pointing", partial(app.move, middle := middle + QPoint(3, 0))
    for name in [name for name in commands if name.startswith("panel-")]:
        yield name, commands[name].trigger
    yield "Panels", partial(store.look, panels=scenes.blank().view.panels)
    for name in CATALOG:
        yield name, partial(store.apply, "Choose model", partial(edits.choose_model, name=name))


def main(_):
    scratch_application()
    favour_frames()
    app = Driver(scenes.with_generator(scenes.blank(), Generator()))
    app.store.may_replace = lambda _: True
    stalls = sorted(((longest_stall(app, action), name) for name, action in actions(app)), reverse=True)
    app.close()
    over = ", ".join(f"{name} {ms:.0f}" for ms, name in stalls if ms > LIMIT) or "none"
    row = len(stalls), stalls[len(stalls) // 2][0], stalls[0][0], over
    print_table(f"Stalls at {POINTS:,} points", ("Actions", "Median, ms", "Longest, ms", f"Over {LIMIT} ms"), [row])
