"""The command line's output, wherever it is sent."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from regviz.cli import main

ROOT = Path(__file__).resolve().parents[1]
RIDGE = ["fit", str(ROOT / "resources" / "examples" / "cars.csv"), "--model", "ridge"]


def regviz(arguments, out, unbuffered=""):
    variables = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    command = [sys.executable, "-m", "regviz", *arguments]
    done = subprocess.run(command, cwd=ROOT, env=variables, stdout=out, stderr=subprocess.PIPE, text=True)
    return done.returncode, done.stderr


@pytest.mark.parametrize(("chosen", "expected"), [("", "λ = ".encode()), ("cp1252", b"? = ")])
def test_redirected_output_is_utf_8_unless_the_user_has_chosen(monkeypatch, chosen, expected):
    monkeypatch.setenv("PYTHONIOENCODING", chosen)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(file := io.BytesIO(), "cp1252"))  # as Windows opens it
    assert main(RIDGE) == 0
    assert expected in file.getvalue()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
@pytest.mark.parametrize(("arguments", "unbuffered"), [(RIDGE, ""), (RIDGE, "1"), (["--help"], "")])
def test_a_full_disk_is_named_in_one_line(arguments, unbuffered):
    with Path("/dev/full").open("w") as full:
        assert regviz(arguments, full, unbuffered) == (2, "regviz: Cannot write the output: no space left on device.\n")


def test_a_reader_that_has_had_enough_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        assert regviz(["models"], pipe) == (0, "")
