"""Figures in files: their true sizes, and the dialog that sets them."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest

import regviz
from regviz.assets import RESOURCES
from regviz.cli import main
from regviz.figures.composition import composed
from regviz.queries.query import Answers
from regviz.scene import files
from regviz.scene.figure_settings import FigureSettings
from regviz.scene.state import State
from regviz.ui.paint.export import drawn, image_of
from tests.ui.filing import typing_path

CARS, PENGUINS = (str(RESOURCES / "examples" / name) for name in ("cars.csv", "penguins.csv"))
SVG = "{http://www.w3.org/2000/svg}"


def cars():
    return regviz.analyse(CARS, "1", "2")


def texts(path):
    return {text.text.replace("\xa0", " "): text for text in ElementTree.parse(path).iter(f"{SVG}text")}


def pixels(image):
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width()).copy()


def visit(app, act, open_dialog=None):
    def handle(dialog):
        dialog.activateWindow()
        QTest.qWaitForWindowActive(dialog, 2000)
        act(dialog)
        dialog.reject()

    done = app.expect_dialog(handle)
    open_dialog() if open_dialog else app.run("export-figure")
    assert done


@pytest.mark.parametrize(
    ("size", "mm", "points", "dpi"),
    [
        ([], (254, 142.875), 10.5, 192),
        (["--size", "page"], (160, 100), 9, 300),
        (["--size", "column"], (85, 70), 7, 600),
        (["--size", "480x384"], (127, 101.6), 10.5, 192),
        (["--size", "90x120mm", "--figure", "type_size=8.5", "--figure", "dpi=150"], (90, 120), 8.5, 150),
    ],
)
def test_each_format_has_its_true_size(qapp, tmp_path, size, mm, points, dpi):
    for kind in ("svg", "pdf", "png"):
        assert main(["fit", CARS, *size, "--plot", str(tmp_path / f"a.{kind}")]) == 0
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert [float(root.get(side).removesuffix("mm")) for side in ("width", "height")] == pytest.approx(mm)
    unit = mm[0] / 25.4 * 72 / float(root.get("viewBox").split()[2])
    assert float(texts(tmp_path / "a.svg")["20"].get("font-size")) * unit == pytest.approx(points, rel=1e-3)
    box = re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)", (tmp_path / "a.pdf").read_bytes())
    assert list(map(float, box.groups())) == pytest.approx(np.array(mm) / 25.4 * 72, abs=0.51)
    image = QImage(str(tmp_path / "a.png"))
    assert image.size().toTuple() == tuple(round(side / 25.4 * dpi) for side in mm)
    assert round(image.dotsPerMeterX() * 0.0254) == dpi


@pytest.mark.parametrize("seed", range(6))
def test_the_equation_in_a_corner_covers_nothing(qapp, seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, 60)
    scene = regviz.analyse({"x": x, "y": (-1) ** seed * x + rng.normal(0, 0.3 + seed / 5, 60)}, "x", "y").scene
    picture, settings = composed(State.of(scene), Answers(), {"size": "column", "dpi": 200})
    written, bare = (pixels(image_of(each, settings.page)) for each in (picture, replace(picture, insets=())))
    covered = bare[written != bare]
    assert len(covered) > 100 and (covered & 0xFF0000).min() >= 0xDD0000  # paper and grid


def test_with_no_free_corner_the_equation_goes_above_the_plot(qapp, tmp_path):
    x, y = np.mgrid[:20, :20].reshape(2, -1)
    files.save_scene(regviz.analyse({"x": x, "y": y + x / 50}, "x", "y").scene, scene := tmp_path / "a.regviz")
    out = tmp_path / "a.svg"
    assert main(["render", str(scene), str(out), "--size", "column"]) == 0
    heights = {words: float(text.get("y")) for words, text in texts(out).items()}
    assert heights["y = 9.5 + 0.02 x"] < heights["20"] - 14


def test_an_equation_with_no_room_is_reported(qapp, tmp_path, capsys):
    job = ["fit", PENGUINS, "--x", "2", "--y", "3", "--group", "species", "--plot", str(out := tmp_path / "a.svg")]
    assert main([*job, "--size", "column"]) == 0 and not capsys.readouterr().err
    assert any(words.startswith("Gentoo: y = 5.251 + 0.2048 x") for words in texts(out))
    assert main([*job, "--size", "column", "--figure", "height=50"]) == 0
    assert "at this size" in capsys.readouterr().err and not any("y =" in words for words in texts(out))


def test_an_axis_title_that_is_cut_short_is_reported(qapp, tmp_path, capsys):
    job = ["fit", CARS, "--size", "column", "--plot", str(out := tmp_path / "a.svg"), "--figure"]
    fits = "Stopping distance on a dry road (ft)"
    assert main([*job, f"y_title={fits}"]) == 0 and fits in texts(out) and not capsys.readouterr().err
    assert main([*job, f"y_title={fits * 2}"]) == 0 and "cut short" in capsys.readouterr().err


def test_render_follows_the_scene_and_options_override_it(qapp, tmp_path):
    scene, out, title = str(tmp_path / "a.regviz"), tmp_path / "a.svg", '<b>A & "B"</b> µ²'
    assert main(["fit", CARS, "--size", "column", "--figure", f"title={title}", "--save", scene]) == 0
    for job in (["render", scene, str(out)], ["fit", scene, "--plot", str(out)]):
        assert main(job) == 0
        assert title in texts(out) and ElementTree.parse(out).getroot().get("width") == "85mm"
    assert main(["render", scene, str(out), "--figure", "title=auto"]) == 0 and "Least squares" in texts(out)
    assert main(["render", scene, str(png := tmp_path / "a.png"), "--size", "400x300"]) == 0
    assert QImage(str(png)).size().toTuple() == (800, 600)
    assert main(["sweep", scene, "--model", "knn", "--figure", "y_title=Error", "--plot", str(out)]) == 0
    assert "Error" in texts(out) and title not in texts(out)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--size", "poster"], "--size takes"),
        (["--size", "31x31mm"], "too small"),
        (["--size", "1200x1200mm", "--figure", "dpi=1200"], "too many"),
        (["--figure", "legend=perhaps"], "true or false"),
    ],
)
def test_a_bad_option_writes_nothing(qapp, tmp_path, capsys, options, words):
    assert main(["fit", CARS, "--plot", str(tmp_path / "a.png"), *options]) == 2
    assert words in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_a_script_draws_a_figure(tmp_path):
    cars().plot(out := tmp_path / "a.svg", size="page", title="Stopping", panel="diagnostics")
    assert {"Stopping", "Least squares"} <= texts(out).keys()
    assert ElementTree.parse(out).getroot().get("width") == "160mm"
    with pytest.raises(regviz.InputError, match=r"^A figure is saved as"):
        cars().plot(tmp_path / "a.gif")


def test_what_the_dialog_shows_is_saved_copied_rendered_and_undone(launch, home):
    app = launch(cars().scene, (1024, 600))

    def act(dialog):
        QTest.keyClicks(dialog.boxes["title"], "<i>Braking</i>")
        app.push(dialog.switches["held_out"])
        app.push(dialog.switches["y_title"])
        app.choose(dialog.sizes, "column")
        app.type(dialog.boxes["height"], "60,5")
        assert dialog.sizes.currentText() == "Custom" and "2008 × 1429 pixels at 600 dpi" in dialog.measures.text()
        preview = dialog.preview
        again = drawn(preview.picture, preview.page, preview.image.size().toTuple(), "θ")[0]
        assert (pixels(preview.image) == pixels(again)).all() and preview.picture.title == "<i>Braking</i>"
        assert [phrase.colour for phrase in preview.picture.phrases] == ["train"]
        assert preview.picture.charts[0].figure.y.label == ""
        app.expect_dialog(typing_path(home / "dialog.png"))
        app.push(dialog.save)
        assert dialog.status.text() == "Exported dialog.png." and dialog.height() < 600

    visit(app, act)
    assert app.window.session.modified
    app.run("copy-figure")
    files.save_scene(app.store.scene, scene := home / "a.regviz")
    assert main(["render", str(scene), str(home / "render.png")]) == 0
    saved = pixels(QImage(str(home / "dialog.png")))
    assert (saved == pixels(QImage(str(home / "render.png")))).all()
    assert (saved == pixels(QGuiApplication.clipboard().image())).all()
    app.run("undo")
    assert app.document.figure == FigureSettings() and not app.window.session.modified


def test_a_bad_size_is_explained_and_a_look_changes_nothing(launch):
    app = launch(cars().scene)

    def act(dialog):
        app.type(dialog.boxes["width"], "wide")
        assert dialog.problem.isVisible() and dialog.boxes["width"].text() == "254"
        app.type(dialog.boxes["width"], "30")
        app.push(dialog.copy)
        assert "too small" in dialog.problem.text() and dialog.preview.image.isNull()
        app.choose(dialog.sizes, "slide")
        assert not dialog.problem.isVisible() and not dialog.preview.image.isNull()

    visit(app, act)
    assert not app.window.session.modified


def test_a_panel_has_titles_of_its_own_and_is_remembered_only_when_picked(launch):
    app = launch(cars().scene)

    def from_its_menu(dialog):
        assert dialog.subject.currentData() == "fold-errors" and not dialog.switches["equation"].isEnabled()
        QTest.keyClicks(dialog.boxes["title"], "Folds")

    visit(app, from_its_menu, lambda: app.window.exports.figure("fold-errors"))

    def pick(dialog):
        assert (dialog.preview.picture.title, dialog.boxes["title"].text()) == ("Least squares", "")
        app.choose(dialog.subject, "fold-errors")
        assert dialog.preview.picture.title == dialog.boxes["title"].text() == "Folds"
        dialog.boxes["dpi"].setFocus()
        dialog.boxes["dpi"].selectAll()
        QTest.keyClicks(dialog.boxes["dpi"], "96")
        QTest.keyClick(dialog, Qt.Key.Key_Escape)

    visit(app, pick)
    assert (app.document.figure.panel, app.document.figure.dpi) == ("fold-errors", 96)
