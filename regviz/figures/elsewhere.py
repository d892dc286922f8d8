"""Drawing a figure for a script, in a process of its own.

Qt chooses its display once for each process. Starting it off screen in the caller's would spoil every later window.
"""

import os
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from regviz.errors import InputError
from regviz.figures.composition import configured
from regviz.queries.query import Answers
from regviz.scene import files
from regviz.scene.scenes import Scene

_REFUSED = 2


def draw_elsewhere(scene: Scene, answers: Answers, out: Path, values: Mapping[str, Any], *options: str) -> None:
    scene = configured(scene, answers, values)
    with TemporaryDirectory() as folder:
        files.save_scene(scene, saved := Path(folder, f"figure{files.SUFFIX}"))
        run_elsewhere("render", str(saved), str(out.absolute()), *options)


def run_elsewhere(*arguments: str) -> None:
    search = os.pathsep.join(filter(None, (str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH"))))
    done = subprocess.run(
        [sys.executable, "-P", "-m", "regviz", *arguments],
        env=os.environ | {"PYTHONPATH": search, "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode == _REFUSED:
        raise InputError(done.stderr.partition("regviz: ")[2].strip())
    if done.returncode:
        raise RuntimeError(f"The figure could not be drawn.\n{done.stderr}")
    if remark := re.sub(r"(?m)^\w+ \d+%$", "", done.stderr).strip():  # without its progress
        print(remark, file=sys.stderr)
