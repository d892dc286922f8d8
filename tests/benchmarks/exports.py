"""Ten-second GIFs of 1920 × 1080 and whole handouts, each made by the command line from its start to its exit."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import regviz
from regviz.data.sample import Sample
from regviz.scene import files, scenes
from tests.benchmarks.measure import print_table, sample

CLIPS = (
    (regviz.Polynomial(3), 200, "degree=1:12"),
    (regviz.Polynomial(9), 200, "penalty=0.001:1000"),
    (regviz.Polynomial(9), 100_000, "penalty=0.001:1000"),
    (regviz.Polynomial(3), 200, "folds"),
    (regviz.Polynomial(3), 200, "descent"),
    (regviz.GaussianProcess(), 200, "length"),
    (regviz.Forest(), 200, "training"),
    (regviz.Boosting(), 200, "training"),
    (regviz.Network(), 200, "training"),
)


def timed(out, *arguments):
    """Seconds on the clock and on the processor, and the megabytes written."""
    start, before = time.perf_counter(), os.times()
    subprocess.run([sys.executable, "-m", "regviz", *map(str, arguments)], check=True, capture_output=True)
    after = os.times()
    worked = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, worked, out.stat().st_size / 1e6


def rows(folder):
    scene, gif, pdf = (folder / name for name in ("scene.regviz", "clip.gif", "handout.pdf"))
    for model, n, what in CLIPS:
        files.save_scene(scenes.of_points(Sample.of(*sample(n)), model, regviz.KFold(10)), scene)
        name = f"{type(model).__name__}, {n:,} points, `{what}`"
        yield name, *timed(gif, "render", scene, gif, "--animate", what, "--seconds", 10)
    yield "The worksheet of the first playlist", *timed(pdf, "handout", "lesson:regression", pdf)


def main(_):
    with tempfile.TemporaryDirectory() as folder:
        print_table("Ten-second GIFs, and a handout", ("What", "Seconds", "Of CPU", "MB"), rows(Path(folder)))
