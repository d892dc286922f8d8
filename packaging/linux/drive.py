"""Uses the Linux archive as a person would, on a virtual screen, with no Python on its PATH.

    python3 packaging/linux/drive.py ARCHIVE FOLDER

It installs the archive into a new home under FOLDER, clicks points, opens a workbook, exports a PDF and plays a
lesson, and leaves screenshots in FOLDER. Then it times the start against the source's.
Needs the Debian packages xvfb, openbox, xdotool, imagemagick and poppler-utils.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]
_WIDTH, _HEIGHT = 1280, 720
_NO_BORDERS = """<openbox_config xmlns="http://openbox.org/3.4/rc">
<applications><application type="normal"><decor>no</decor></application></applications></openbox_config>"""
_POINTS = ((340, 520), (430, 400), (520, 440), (610, 300), (700, 330), (790, 220))
_MOST_START_RATIO = 1.3


class Desktop:
    def __init__(self, home: Path, shots: Path) -> None:
        self.home, self.shots = home, shots
        self.regviz = home / ".local" / "bin" / "regviz"
        self.variables = {"HOME": str(home), "DISPLAY": os.environ["DISPLAY"], "PATH": "/nowhere", "LANG": "C.UTF-8"}

    def print(self, *arguments: str) -> str:
        return subprocess.check_output([self.regviz, *arguments], cwd=self.home, env=self.variables, text=True)

    @contextmanager
    def window(self, *arguments: str) -> Iterator[None]:
        """The app must then quit on Ctrl+Q, having complained of nothing."""
        with running(self.regviz, *arguments, cwd=self.home, env=self.variables, stderr=subprocess.PIPE) as app:
            until(self.is_painted, "the first paint")
            time.sleep(2)
            yield
            keys("ctrl+q")
            complaints = app.communicate(timeout=20)[1].decode()
            if app.returncode or complaints:
                sys.exit(f"regviz ended with code {app.returncode}:\n{complaints}")

    def is_painted(self) -> bool:
        """The empty screen and an unpainted window have a few colours; text and curves have many."""
        with (self.home / "Xvfb_screen0").open("rb") as screen:
            screen.seek(-4 * _WIDTH * _HEIGHT // 2, os.SEEK_END)
            return len(set(screen.read(4 * _WIDTH * 8))) > 40

    def shot(self, name: str) -> bytes:
        time.sleep(1.5)
        subprocess.run(["import", "-window", "root", "-strip", self.shots / f"{name}.png"], check=True)
        return (self.shots / f"{name}.png").read_bytes()

    def write(self, shortcut: str, name: str) -> None:
        self.choose(shortcut, name)
        until((self.home / name).exists, name)

    def choose(self, shortcut: str, name: str) -> None:
        keys(shortcut, "ctrl+a")
        xdotool("type", str(self.home / name))
        keys("Return")

    def seconds_to_paint(self, *command: str | Path) -> float:
        until(lambda: not self.is_painted(), "an empty screen")
        start = time.perf_counter()
        with running(*command, cwd=self.home, env=self.variables):
            until(self.is_painted, "the first paint")
            return time.perf_counter() - start


def use(desktop: Desktop) -> None:
    (desktop.home / "cars.csv").write_bytes((_ROOT / "resources" / "examples" / "cars.csv").read_bytes())
    desktop.print("fit", "cars.csv", "--export", "points=book.xlsx")
    with desktop.window():
        desktop.shot("1-welcome")
        keys("ctrl+n")
        for x, y in _POINTS:
            xdotool("mousemove", str(x), str(y), "click", "1", "sleep", "0.3")
        desktop.shot("2-points")
        desktop.write("ctrl+s", "clicked.regviz")
        expect_points(desktop, "clicked.regviz", len(_POINTS))

        desktop.choose("ctrl+o", "book.xlsx")
        desktop.shot("3-workbook")
        desktop.write("ctrl+shift+s", "book.regviz")
        expect_points(desktop, "book.regviz", 50)

        keys("ctrl+e")
        desktop.shot("4-preview")
        desktop.write("Return", "figure.pdf")
        keys("Escape")  # the preview stays open, for the next figure
        subprocess.run(
            ["pdftoppm", "-png", "-singlefile", desktop.home / "figure.pdf", desktop.shots / "4-pdf"], check=True
        )
    with desktop.window("--lesson", desktop.print("lessons").split()[0]):
        pages = set()
        for step in range(1, 5):
            pages.add(desktop.shot(f"5-lesson-{step}"))
            keys("Next")
        if len(pages) < 3:
            sys.exit("The lesson did not move on.")


def expect_points(desktop: Desktop, scene: str, count: int) -> None:
    if (found := json.loads(desktop.print("fit", scene, "--json"))["n"]) != count:
        sys.exit(f"{scene} has {found} points, not {count}.")


def compare_starts(desktop: Desktop) -> None:
    subprocess.run([sys.executable, _ROOT / "packaging" / "launch.py", "--version"], check=True)
    python = _ROOT / ".venvs" / "app-linux-{}.{}".format(*sys.version_info) / "bin" / "python"
    commands = ([desktop.regviz], [python, "-m", "regviz"], [sys.executable, _ROOT / "packaging" / "launch.py"])
    rounds = [[desktop.seconds_to_paint(*command) for command in commands] for _ in range(10)][1:]
    built, source, launcher = map(statistics.median, zip(*rounds, strict=True))
    print(f"Launch to first paint: built {built:.2f} s, source {source:.2f} s, launcher {launcher:.2f} s.")
    if built > _MOST_START_RATIO * source:
        sys.exit(f"The built app takes more than {_MOST_START_RATIO} times as long.")


@contextmanager
def running(*command: str | Path, **options: object) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def until(happened: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + 30
    while not happened():
        if time.monotonic() > deadline:
            sys.exit(f"There was no sign of {what}.")
        time.sleep(0.005)


def xdotool(*arguments: str) -> None:
    subprocess.run(["xdotool", *arguments], check=True)


def keys(*names: str) -> None:
    for name in names:
        xdotool("key", name, "sleep", "1.5")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("archive", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--display", default=":64", help="a free X display (default: :64)")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    os.environ["DISPLAY"] = options.display
    with tempfile.TemporaryDirectory(prefix="a home ", dir=options.folder.absolute()) as name:
        home = Path(name)
        subprocess.run(["tar", "-xzf", options.archive, "-C", home], check=True)
        subprocess.run([home / "regviz" / "install.sh"], env={"HOME": name, "PATH": os.defpath}, check=True)
        (home / "openbox.xml").write_text(_NO_BORDERS, encoding="utf-8")
        screen = ["-screen", "0", f"{_WIDTH}x{_HEIGHT}x24", "-fbdir", home, "-nocursor", "-noreset", "-displayfd", "1"]
        with running("Xvfb", options.display, *screen, stdout=subprocess.PIPE) as server:
            if not server.stdout.readline():
                sys.exit(f"The display {options.display} could not be started.")
            with running("openbox", "--config-file", home / "openbox.xml", stderr=subprocess.DEVNULL):
                desktop = Desktop(home, options.folder)
                use(desktop)
                compare_starts(desktop)
    print(f"All went well. The screenshots are in {options.folder}.")


if __name__ == "__main__":
    main()
