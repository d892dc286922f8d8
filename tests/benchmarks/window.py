"""The window against Orange: launch, and the time from an edit to its repainted curve and 10-fold score."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from regviz.lessons.playlists import built_in_playlists
from regviz.models.catalog import CATALOG
from tests.benchmarks.measure import print_table

ROOT = Path(__file__).resolve().parents[2]
SIZES = {30: "7×", 1000: "7×", 10_000: "20×", 100_000: "100×", 1_000_000: "150 ms, under 1 GB"}


def run(*command):
    with tempfile.TemporaryDirectory() as home:
        env = {**os.environ, "XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        done = subprocess.run(command, cwd=ROOT, env=env, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout)


def frames(**case):
    return run(sys.executable, "-m", "tests.benchmarks.frames", json.dumps(case))


def launch():
    runs = []
    for _ in range(6):
        start = time.monotonic()
        painted = run(sys.executable, "-m", "tests.benchmarks.first_paint")
        runs.append((1e3 * (painted["clock"] - start), painted["memory"]))
    return [statistics.median(column) for column in zip(*runs[1:], strict=True)]


def edit_rows(orange):
    for n, goal in SIZES.items():
        mine, theirs = frames(n=n, name="polynomial"), orange.get(str(n))
        for gesture in ("drag", "slider"):
            peer = theirs and theirs[gesture]
            ratio = f"{peer / mine[gesture]:.0f}×" if peer else "–"
            yield n, gesture, mine[gesture], peer or "–", ratio, goal, mine["stall"], mine["idle"], mine["memory"]


def main(options):
    orange = run(options.orange, "-P", ROOT / "tests/benchmarks/time_orange.py") if options.orange else {}
    headings = ("Points", "Gesture", "regviz, ms", "Orange, ms", "Faster by", "Goal")
    print_table("The window", (*headings, "Longest stall, ms", "Idle CPU, ms/s", "Peak MB"), edit_rows(orange))
    starts = [("regviz", *launch())]
    for key, title in (("launch_widget", "Orange, its polynomial widget alone"), ("launch_app", "Orange, the app")):
        if key in orange:
            starts.append((title, *orange[key]))
    print_table("Launch to first paint", ("Program", "ms", "MB"), starts)


def models(_):
    cases = [(entry.title, {"name": name}) for name, entry in CATALOG.items()]
    cases.append(("Polynomial, with the complexity curve", {"name": "polynomial", "panels": ["complexity"]}))
    cases.append(("Polynomial, map of two inputs", {"name": "polynomial", "inputs": 2}))
    cases.append(("Kernel regression, map of two inputs", {"name": "kernel", "inputs": 2}))
    rows = ((title, frames(n=1000, **case)["drag"]) for title, case in cases)
    print_table("Every model, dragging one of 1,000 points", ("Model", "ms"), rows)


def motion(_):
    def rows():
        for title in (*built_in_playlists(), "sandbox"):
            moves = run(sys.executable, "-m", "tests.benchmarks.motion", title)
            rates, waits = sorted(move["rate"] for move in moves if move["rate"]), [move["wait"] for move in moves]
            holding = f"{sum(rate >= 58 for rate in rates)} of {len(rates)}"
            yield (
                title,
                statistics.median(rates),
                rates[0],
                holding,
                statistics.median(costs := [move["frame cpu"] for move in moves if move["rate"]]),
                max(costs),
                statistics.median(waits),
                max(move["stall"] for move in moves),
                max(move["stall cpu"] for move in moves),
            )

    headings = ("Clicks through", "Frames a second", "Slowest", "Holding 60", "CPU ms a frame", "Costliest")
    waits = ("Key to picture, ms", "Longest stall, ms", "Longest in CPU ms")
    print_table("Animations at 1920 × 1080", (*headings, *waits), rows())
