import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import regviz
from regviz.models.catalog import CATALOG


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "line.csv").write_text("x,y\n0,1\n1,3\n2,5.5\n3,7\n4,NA\n5,11\n")
    return path


def regviz_process(*arguments, **env):
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    return subprocess.run([sys.executable, "-m", "regviz", *arguments], env=bare | env, capture_output=True, text=True)


def test_the_books_leave_one_out_score(cli, reference_data):
    auto = reference_data / "islr" / "auto.csv"
    options = ["--x", "horsepower", "--y", "mpg", "--model", "polynomial", "--cv", "loo"]
    assert "19.24821" in cli("fit", auto, *options, "--set", "degree=2")
    swept = cli("sweep", auto, *options, "--vary", "degree=1:10", "--json")
    assert (swept["values"], swept["best"]) == (list(range(1, 11)), 7)


def test_json_has_what_is_promised(cli, table):
    result = cli("fit", table, "--at", "10", "--at", "-1e1", "--cv", "2", "--no-shuffle", "--json")
    x, y = np.array([0, 1, 2, 3, 5]), np.array([1, 3, 5.5, 7, 11])
    slope, intercept = np.polyfit(x, y, 1)
    assert (result["n"], result["skipped"]) == (5, 1)
    assert result["coefficients"] == pytest.approx([intercept, slope])
    assert result["predictions"] == pytest.approx([intercept + 10 * slope, intercept - 10 * slope])
    assert result["r2"] == pytest.approx(np.corrcoef(x, y)[0, 1] ** 2)
    assert result["cv"]["fold_mse"][0] == pytest.approx(0.25 / 3)  # the line through the last two is 1 + 2x
    assert "Skipped 1 row" in result["notes"][0]


def test_what_is_undefined_is_null(cli, table):
    options = ["--model", "kernel", "--set", "kernel=uniform", "--set", "width=0.5", "--at", "50", "--json"]
    result = cli("fit", table, *options)
    assert (result["coefficients"], result["predictions"], result["cv"]["mse"]) == (None, [None], None)
    assert cli("fit", table, "--cv", "30%", "--json")["cv"]["se"] is None


@pytest.mark.parametrize("name", CATALOG)
def test_every_model_is_listed_and_fits(cli, table, name):
    assert name in [line.split()[0] for line in cli("models").splitlines()]
    expected = regviz.cross_validate(CATALOG[name].model, [0, 1, 2, 3, 5], [1, 3, 5.5, 7, 11], regviz.KFold(3, seed=4))
    assert cli("fit", table, "--model", name, "--cv", 3, "--seed", 4, "--json")["cv"]["mse"] == expected.mse
    assert "Training MSE" in cli("fit", table, "--model", name)


def test_lists_flags_and_ranges(cli, table):
    settings = ["--set", "centers=0,2,5", "--set", "width=1,2,1", "--set", "intercept=False"]
    assert len(cli("fit", table, "--model", "rbf", *settings, "--json")["coefficients"]) == 3
    assert cli("sweep", table, "--vary", "penalty=0.1:0.3:0.1", "--json")["values"] == [0.1, 0.2, 0.3]
    assert "best" in cli("sweep", table, "--model", "knn", "--vary", "weights=uniform,distance")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--model", "jungle"], "no model 'jungle'"),
        (["--set", "degree=2"], "no parameter 'degree'"),
        (["--set", "penalty"], "NAME=VALUE"),
        (["--set", "penalty=lots"], "penalty must be"),
        (["--cv", "1"], "--cv takes"),
        (["--cv", "150%"], "--cv takes"),
        (["--seed", "-1"], "seed must be"),
        (["--x", "speed"], "speed"),
        (["--at", "1,2"], "1 input"),
        (["--at", "nan"], "finite"),
        (["--x", "y", "--y", "y"], "both an input and the output"),
        (["--save", "."], "is a folder"),
        (["--plot", "figure.bmp"], ".png, .svg or .pdf"),
        (["--export", "everything=a.csv"], "--export writes"),
    ],
)
def test_bad_options_exit_2_and_name_the_cause(cli, table, options, words):
    assert words in cli("fit", table, *options, code=2)


def test_bad_files_exit_2_and_name_the_cause(cli, tmp_path, table):
    assert "missing.csv" in cli("fit", tmp_path / "missing.csv", code=2)
    assert "holds 99,999 values" in cli("sweep", table, "--vary", "penalty=1:99999", code=2)
    assert "Export to another name" in cli("fit", table, "--export", f"curve={table}", code=2)
    table.write_text("a,b,c\n1,2,3\n4,5,7\n")
    assert "--x and --y" in cli("fit", table, code=2)
    table.write_text("day,y\n01/02/2024,1\n02/03/2024,2\n")
    assert "--date-order" in cli("fit", table, code=2)
    assert cli("fit", table, "--date-order", "dmy", "--at", "2024-03-02", "--json")["predictions"] == pytest.approx([2])


def test_exports_hold_what_was_scored(cli, table, tmp_path):
    outs = {name: tmp_path / f"{name}.csv" for name in ("predictions", "folds", "coefficients", "curve")}
    exports = [word for name, out in outs.items() for word in ("--export", f"{name}={out}")]
    result = cli("fit", table, "--cv", 2, *exports, "--save", tmp_path / "work", "--json")
    points, folds, coefficients, curve = map(pd.read_csv, outs.values())
    assert folds["held-out MSE"].tolist() == result["cv"]["fold_mse"]
    assert coefficients["coefficient"].tolist() == result["coefficients"]
    errors = (points["y"] - points["held-out prediction"]) ** 2
    assert errors.groupby(points["fold"]).mean().tolist() == pytest.approx(result["cv"]["fold_mse"])
    assert np.polyfit(curve["x"], curve["predicted y"], 1)[::-1] == pytest.approx(result["coefficients"])
    assert cli("fit", tmp_path / "work.regviz", "--json") == result


@pytest.mark.parametrize(
    ("suffix", "viewer"),
    [(".svg", "rsvg-convert {} -o {}.png"), (".pdf", "pdftoppm -png -singlefile -r 96 {} {}"), (".png", "")],
)
def test_figures_need_no_display_and_open_in_another_viewer(qapp, table, tmp_path, suffix, viewer):
    from PySide6.QtGui import QImage

    if viewer and not shutil.which(viewer.split()[0]):
        pytest.skip(f"{viewer.split()[0]} is not installed")
    table.write_text("<b>&x,=1+1\n0,0\n1,1\n2,2\n")
    out = tmp_path / f"figure{suffix}"
    done = regviz_process("fit", table, "--plot", out)
    assert (done.returncode, done.stderr) == (0, "")
    if viewer:
        subprocess.run([word.format(out) for word in viewer.split()], check=True)
    image = QImage(f"{out}.png" if viewer else str(out)).scaled(960, 540)
    blue = [(x, y) for x in range(0, 960, 8) for y in range(540) if image.pixelColor(x, y).name() == "#3b5bdb"]
    assert len({x for x, _ in blue}) > 90
    assert np.corrcoef(*np.transpose(blue))[0, 1] < -0.999  # a straight line that rises across the page


def test_render_draws_a_panel_and_a_sweep_has_a_plot(qapp, cli, table, tmp_path):
    cli("fit", table, "--model", "polynomial", "--save", scene := tmp_path / "work.regviz")
    cli("render", scene, out := tmp_path / "panel.svg", "--panel", "complexity")
    assert ">Degree<" in out.read_text()
    assert "no panel 'pie'" in cli("render", scene, out, "--panel", "pie", code=2)
    cli("sweep", table, "--vary", "penalty=0.1,1,10", "--plot", out)
    assert ">Penalty " in out.read_text(encoding="utf-8")


def test_the_api_and_fit_import_nothing_heavy(table):
    code = f"import sys, regviz.cli; regviz.cli.main(['fit', {str(table)!r}]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "regviz.cli" in loaded and not {"PySide6", "pyqtgraph", "scipy", "pandas", "sklearn"} & set(loaded)


def test_a_console_without_greek_still_gets_the_summary(table):
    done = regviz_process("fit", table, "--model", "ridge", PYTHONIOENCODING="ascii")
    assert done.returncode == 0 and "Training MSE" in done.stdout


@pytest.mark.parametrize("end", ["1e400", "1e5000", "1e999990", "inf"])
def test_a_vast_range_is_refused_in_a_few_words(cli, table, end):
    assert len(cli("sweep", table, "--vary", f"penalty=1:{end}", code=2)) < 120


def test_the_window_takes_start_values_for_a_scenes_formula(cli, table, tmp_path, monkeypatch):
    cli("fit", table, "--model", "nonlinear", "--set", "formula=a*x", "--save", path := tmp_path / "a.regviz")
    opened = []
    monkeypatch.setattr("regviz.ui.system.require_desktop", lambda: None)
    monkeypatch.setattr("regviz.ui.app.run", lambda scene, *_: opened.append(scene))
    cli(path, "--start", "a=2")
    assert opened[0].document.model.start == {"a": 2}
