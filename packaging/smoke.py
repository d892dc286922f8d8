"""Checks a regviz that is built or installed, from an empty folder. Standard library only.

    python3 packaging/smoke.py PROGRAM

PROGRAM is a built app's executable, or the `regviz` script of an environment that has the wheel. The window opens
on the desktop if there is one, and off screen if not.
"""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import variables

_X, _Y = list(range(1, 21)), [round(10 * math.sin(step / 3) + step % 3, 2) for step in range(20)]
_SIGNATURES = {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}


def smoke_test(program: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def regviz(*arguments: str) -> str:
            return _output([program, *arguments], folder)

        print(regviz("--version"), end="")
        rows = "".join(f"{x};{y}\n".replace(".", ",") for x, y in zip(_X, _Y, strict=True))
        (folder / "größe.csv").write_text("Größe;Höhe\n" + rows, encoding="cp1252")
        regviz("fit", "größe.csv", "--export", "points=points.xlsx", "--save", "scene")
        slope, intercept = statistics.linear_regression(_X, _Y)
        for source in (["größe.csv"], ["points.xlsx", "--x", "Größe", "--y", "Höhe"], ["scene.regviz"]):
            found = json.loads(regviz("fit", *source, "--json"))["coefficients"]
            if math.dist(found, (intercept, slope)) > 1e-9:
                sys.exit(f"The line through {source[0]} is {found}, not {[intercept, slope]}.")

        models = _first_words(regviz("models"))
        for model in models:
            regviz("fit", "größe.csv", "--model", model)
        if "λ" not in regviz("fit", "größe.csv", "--model", "ridge"):
            sys.exit("Redirected output has lost its Greek letters.")
        lessons = _first_words(regviz("lessons"))
        for suffix, signature in _SIGNATURES.items():
            regviz("render", f"lesson:{lessons[0]}" if suffix == "png" else "scene.regviz", f"figure.{suffix}")
            if not (folder / f"figure.{suffix}").read_bytes().startswith(signature):
                sys.exit(f"figure.{suffix} is not of that format.")
        regviz("render", "scene.regviz", "folds.gif", "--animate", "folds")
        regviz("handout", f"lesson:{lessons[0]}", "handout.pdf")
        if [(folder / name).read_bytes()[:4] for name in ("folds.gif", "handout.pdf")] != [b"GIF8", b"%PDF"]:
            sys.exit("The animation or the handout is not of its format.")
        print(f"3 kinds of file, {len(models)} models, {len(lessons)} lessons, {len(_SIGNATURES)} kinds of figure")
        print(_output(_self_check(program), folder), end="")


def _self_check(program: Path) -> list[str | Path]:
    python = program.with_name("python" + program.suffix)
    if python.exists():
        return [python, "-P", Path(__file__).resolve().with_name("self_check.py")]
    return [program, "--self-check"]


def _first_words(listing: str) -> list[str]:
    return [line.split()[0] for line in listing.splitlines()] or sys.exit("A listing is empty.")


def _output(command: list[str | Path], folder: Path) -> str:
    settings = variables()
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        settings["QT_QPA_PLATFORM"] = "offscreen"
    done = subprocess.run(
        command, cwd=folder, env=settings, capture_output=True, encoding="utf-8", errors="replace", timeout=600
    )
    if done.returncode or "Traceback" in done.stderr:
        sys.exit(f"{' '.join(map(str, command))} failed with code {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    smoke_test(Path(sys.argv[1]).absolute())
