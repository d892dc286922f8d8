"""Damages good input at random, for each parser that regviz has of its own: python -m tests.fuzz ROUNDS [SEED]

Each must give a result or an InputError. The table reader has its own, in tests/data/test_table_fuzz.py.
"""

import io
import json
import random
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache
from pathlib import Path

import numpy as np

import regviz
from regviz import text
from regviz.assets import RESOURCES
from regviz.cli import main as command
from regviz.data.examples import EXAMPLES
from regviz.figures.pictures import figure_of
from regviz.homework.assignment import load_assignment
from regviz.lessons import markup, numerals
from regviz.lessons.files import load_lesson
from regviz.lessons.playlists import load_playlist
from regviz.models.catalog import CATALOG
from regviz.queries.query import Answers
from regviz.scene import edits, scenes
from regviz.scene.files import load_scene, save_scene
from regviz.scene.state import State

X = np.linspace(0.5, 9, 12)
PIECES = [*"()[]{}^*/+-,;:=.$\\_'\" \n%", "**", "1e999", "0", "-1", "nan", "inf", "x", "x2", "log", "é", "²", "٣", "\0"]
VALUES = [None, True, 0, -1, 2, 0.5, 1e300, -1e300, 10**30, "", "x", "\0", [], [[]], [0], [None], {}, {"x": 1}]
PENGUINS = str(RESOURCES / "examples" / "penguins.csv")


def damaged_text(rng, words):
    for _ in range(rng.choice((1, 1, 2, 4))):
        start = rng.randint(0, len(words))
        stop = min(start + rng.choice((0, 0, 1, 3)), len(words))
        piece = rng.choice(("", rng.choice(PIECES), rng.choice(PIECES), words[start : start + 4] * rng.choice((2, 60))))
        words = words[:start] + piece + words[stop:]
    return words


def damaged_json(rng, value):
    if not isinstance(value, dict | list) or not value or rng.random() < 0.05:
        if isinstance(value, str) and rng.random() < 0.7:
            return damaged_text(rng, value)
        return (
            value * rng.choice((-1, 0, 3, 1e-9)) if type(value) is float and rng.random() < 0.6 else rng.choice(VALUES)
        )
    copy = value.copy()
    keys = list(copy if isinstance(copy, dict) else range(len(copy)))
    (key,) = rng.choices(keys, [len(str(copy[key])) ** 0.5 for key in keys])
    if rng.random() < 0.1:
        del copy[key]
    else:
        copy[key] = damaged_json(rng, copy[key])
    return copy


@cache
def good_files():
    with tempfile.TemporaryDirectory() as folder:
        path, found = Path(folder, "a.regviz"), {"scene": [], "assignment": []}
        opened = [scenes.with_example(scenes.blank(), EXAMPLES[name]) for name in ("puromycin", "cherry-trees")]
        welcome = scenes.welcome()
        for scene in (*opened, *(scenes.Scene(edits.choose_model(welcome.document, n), welcome.view) for n in CATALOG)):
            save_scene(scene, path)
            found["scene"].append(json.loads(path.read_bytes()))
        for slug in ("one-neighbor", "coin", "review"):
            regviz.assign(f"lesson:{slug}", path := Path(folder, "a.regviz-assignment"))
            found["assignment"].append(json.loads(path.read_bytes()))
    for kind in ("lesson", "playlist"):
        found[kind] = [json.loads(path.read_bytes()) for path in sorted((RESOURCES / f"{kind}s").rglob("*.*"))]
    return found


def drawn(scene):
    figure_of(State.of(scene), Answers(), None)


def from_file(kind, use):
    def attempt(rng, folder):
        content = json.dumps(damaged_json(rng, rng.choice(good_files()[kind])))
        (path := folder / f"a.regviz-{kind}").write_text(content)
        yield content
        use(path)

    return attempt


def from_text(use, *good):
    def attempt(rng, _):
        yield (words := damaged_text(rng, rng.choice(good)))
        use(words)

    return attempt


def fitted(model):
    fit = model.fit(X, np.sqrt(X))
    return fit.summary(), model.formulas(1), model.script(1)


def option(*words):
    def use(value):
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), suppress(SystemExit):
            assert command([*words[:-1], f"{words[-1]}={value}"]) in (0, 2)

    return use


def lesson_text(words):
    markup.check(words)
    return markup.blocks(words), markup.plain(words), markup.up_to(words, 0)


_FIT = ("fit", PENGUINS, "--x", "4", "--y", "6")
PARSERS = {
    "formula": from_text(lambda words: fitted(regviz.Nonlinear(words)), "a*exp(-k*x) + c", "y = a x^2 / (b + sin(x))"),
    "basis": from_text(lambda words: fitted(regviz.CustomBasis(words)), "x; sin(2*pi*x)", "max(x - 3, 0); log(x)^2"),
    "input": from_text(option(*_FIT, "--x"), "log(line)*line^2", "species", "sqrt(line + 1)"),
    "filter": from_text(option(*_FIT, "--where"), "species == 'Gentoo' and not line < 12"),
    "validation": from_text(option(*_FIT, "--cv"), "forward:5", "by:species", "holdout:0.3", "10"),
    "setting": from_text(option(*_FIT, "--model", "spline", "--set"), "knots=15,18", "degree=2", "loss=huber"),
    "range": from_text(option("sweep", *_FIT[1:], "--model", "ridge", "--vary"), "penalty=0.1:9:log:5", "penalty=1,2"),
    "markup": from_text(
        lesson_text, "**A** *b* `c`\n- {weight 1}\n\n---\n$$\\sum_{i=1}^{n} \\frac{x_i^2}{\\sqrt{n}}$$"
    ),
    "answer": from_text(lambda words: numerals.readings(words, 0.8), "80%", "0,8", "4/5", "8 × 10^-1"),
    "box": from_text(lambda words: (text.read_list(words), text.read_value(words, True)), "1,5; 2", "2024-01-31"),
    "scene": from_file("scene", lambda path: drawn(load_scene(path))),
    "lesson": from_file("lesson", lambda path: drawn(load_lesson(path).steps[0].scene)),
    "playlist": from_file("playlist", load_playlist),
    "assignment": from_file("assignment", load_assignment),
}


def outcomes(name, rounds, seed, folder):
    """Each input, with the traceback of anything but a result or a refusal, and the seconds that it took."""
    rng = random.Random(f"{name} {seed}")
    for _ in range(rounds):
        given, began = next(attempt := PARSERS[name](rng, folder)), time.process_time()
        try:
            with suppress(regviz.InputError):
                next(attempt, None)
        except Exception:
            yield given, traceback.format_exc(-3), 0
        else:
            yield given, "", time.process_time() - began


def main(rounds=2000, seed=0):
    warnings.simplefilter("error")
    warnings.filterwarnings("ignore", category=DeprecationWarning, module="zia.*")
    seen = set()
    with tempfile.TemporaryDirectory() as folder:
        for name in PARSERS:
            for given, fault, seconds in outcomes(name, rounds, seed, Path(folder)):
                if (fault or seconds > 3) and (key := (name, fault[:300])) not in seen:
                    seen.add(key)
                    print(f"{name}: {given[:400]!r}\n{fault or f'took {seconds:.0f} s'}", flush=True)
    print(f"{len(seen)} faults in {rounds:,} inputs to each of {len(PARSERS)} parsers")
    return int(bool(seen))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
