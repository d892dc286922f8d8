"""python -m tests.benchmarks [PART ...] [--orange PYTHON] [--models NAME ...] [--sizes POINTSxINPUTS ...]"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
from importlib import import_module
from importlib.metadata import version

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # for regviz and its peers alike

IN_A_WINDOW = {
    "window": "window.main",
    "models": "window.models",
    "drags": "drags.main",
    "motion": "window.motion",
    "stalls": "stalls.main",
    "doors": "doors.main",
}
PARTS = IN_A_WINDOW | {
    name: f"{name}.main" for name in ("engine", "grid", "jobs", "formulas", "tables", "wide", "exports", "homework")
}

parser = argparse.ArgumentParser(description="Time regviz beside its peers, and print Markdown tables.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
parser.add_argument("--orange", metavar="PYTHON", help="the Python of Orange's own environment")
parser.add_argument("--models", nargs="+", metavar="NAME", help="only these rows of the grid")
parser.add_argument(
    "--sizes", nargs="+", type=lambda size: tuple(map(int, size.split("x"))), help="the grid's columns, as 1000x3"
)
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"there is no part {', '.join(unknown)}")
# In this order, as the processes that `window` starts would inherit the peak memory of any part before it.
parts = [part for part in PARTS if part in (options.parts or PARTS)]

if sys.platform == "linux" and not os.environ.get("DISPLAY") and set(IN_A_WINDOW) & set(parts):
    if not shutil.which("xvfb-run"):
        parser.error("the window needs a display: sudo apt-get install xvfb")
    again = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", sys.executable, "-m", "tests.benchmarks"]
    sys.exit(subprocess.call([*again, *sys.argv[1:]]))

libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "PySide6-Essentials", "scikit-learn"))
print(
    f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, {libraries}"
)
for part in parts:
    module, function = PARTS[part].split(".")
    getattr(import_module(f"tests.benchmarks.{module}"), function)(options)
