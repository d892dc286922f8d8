"""The coin and Gaussian labs, by mouse and key."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QLineEdit

from regviz.figures.pictures import figure_of
from regviz.likelihood.settings import Coin, Gaussian
from regviz.queries.query import Answers
from regviz.scene import scenes
from regviz.scene.state import State
from regviz.ui.headless import render
from tests.driver import RIGHT


def scene_of(stage, view="likelihood", **fields):
    blank = scenes.blank()
    return scenes.Scene(
        replace(blank.document, **fields), replace(blank.view, stage=stage).with_option("gaussian.view", view)
    )


def readings(app):
    return " | ".join(words for words, _ in app.figure().phrases)


def enter(app, name, value):
    app.type(app.find(name).parent().findChild(QLineEdit), value)


def test_a_lab_takes_the_canvass_place_and_gives_it_back(launch):
    app = launch(scenes.welcome())
    app.run("lab-coin")
    assert app.find("coin-lab").isVisible() and not app.canvas.isVisible()
    app.run("lab-gaussian")
    assert app.find("gaussian-lab").isVisible() and not app.find("coin-lab").isVisible()
    app.push("gaussian-back")
    assert app.canvas.isVisible() and app.marks("fit") and not app.find("gaussian-lab").isVisible()


def test_seventy_heads_in_a_hundred_and_a_friends_guess(launch):
    app = launch(scene_of("coin"))
    enter(app, "coin-heads", "70")
    enter(app, "coin-tails", "30")
    assert readings(app) == "Most likely θ = 70/100 = 0.7"
    app.slide("coin-penalty", 0.3, 0.7, 1)
    assert app.document.coin.penalty == 10_000
    assert readings(app).endswith("θ = 0.602")  # 70/θ − 30/(1 − θ) = 20000(θ − 0.6)
    app.drag((0.6, 0.5), (0.4, 0.5), (0.3, 0.5), plot=app.window.centre.shown.plots[0])
    assert app.document.coin.guess == 0.3
    app.keys("Ctrl+Z", "Ctrl+Z")
    assert app.document.coin == Coin(70, 30)


def test_flipping_and_clearing(launch):
    app = launch(scene_of("coin"))
    app.push("coin-clear")
    assert readings(app) == "No flips yet"
    app.push("coin-flip-100")
    app.push("coin-flip-1")
    assert app.document.coin.heads + app.document.coin.tails == 101


@pytest.mark.parametrize("penalty", [0, 10_000])
def test_the_coins_extremes_are_drawn(launch, penalty):
    app = launch(scene_of("coin"))
    for heads, tails, peak in [(0, 0, "No flips yet"), (9, 0, "= 1"), (0, 9, "= 0"), (10**9, 10**9, "= 0.5")]:
        app.store.open("Open", scene_of("coin", coin=Coin(heads, tails, penalty=penalty)))
        app.settle()
        app.window.grab()
        assert readings(app).split(" | ")[0].endswith(peak)
        assert all(np.isfinite([plot.figure.y.low, plot.figure.y.high]).all() for plot in app.window.centre.shown.plots)


def test_samples_are_clicked_dragged_and_removed(launch):
    app = launch(scene_of("gaussian"))
    lab = app.window.centre.shown
    line = lab.plots[0]
    assert readings(app) == "No samples yet" and lab.plots[1].figure.message
    app.run("snap")
    app.click(2, 0.2, line)
    assert "σ = 0" in readings(app) and "one sample" in lab.note.text()
    app.click(4, 0, line)
    app.drag((4, 0), (5, 0), (6, 0), plot=line)
    assert app.document.gaussian.samples == (2, 6)
    assert readings(app) == f"n = 2 · μ = 4 · σ = 2 · ln L = {-np.log(8 * np.pi) - 1:.4g}"
    app.click(2, 0, line, RIGHT)
    assert app.document.gaussian.samples == (6,)
    app.keys("Ctrl+Z", "Ctrl+Z")
    assert app.document.gaussian.samples == (2, 4)


def test_another_gaussian_is_tried_on_the_map(launch):
    app = launch(scene_of("gaussian", gaussian=Gaussian((2, 6))))
    app.drag((5, 3), (6, 1), plot=app.window.centre.shown.plots[1])
    lab = app.document.gaussian
    assert (lab.trial_mean, lab.trial_sigma) == pytest.approx((6, 1), abs=0.03)
    assert float(readings(app).split()[-1]) == pytest.approx(-np.log(2 * np.pi) - 8, abs=0.4)


def test_a_guess_trades_variance_for_bias(launch):
    app = launch(scene_of("gaussian", gaussian=Gaussian((4, 6, 8), guess=2, mean=5, sigma=3)))
    lab = app.window.centre.shown
    app.push(lab.views.buttons["guess"])
    assert readings(app) == "Mean = 6 · bias 0 · variance 3 | Mean with guess = 5 · bias -0.75 · variance 1.69"
    app.drag((2, 0), (1, 0), plot=lab.plots[0])
    assert app.document.gaussian.guess == pytest.approx(1, abs=0.03) and len(app.document.gaussian.samples) == 3


@pytest.mark.parametrize("view", ["likelihood", "guess"])
def test_the_gaussians_extremes_are_drawn(launch, view):
    app = launch(scene_of("gaussian"))
    for samples in [(), (5,), (5, 5), (-1e9, 1e9), (1e9,), (1e9, 1e9 - 1e-6), (0, 1e-300), (170, 180)]:
        for sigma in (1e-9, 1e9):
            app.store.open("Open", scene_of("gaussian", view, gaussian=Gaussian(samples, sigma=sigma)))
            app.settle()
            app.window.grab()
            axis = app.window.centre.shown.plots[0].figure.x
            assert all(axis.low <= x <= axis.high for x in samples)


@pytest.mark.parametrize(("stage", "words"), [("coin", "7/10 = 0.7"), ("gaussian", "Peak of ln L")])
def test_the_labs_render_without_a_window(qapp, tmp_path, stage, words):
    render(figure_of(State.of(scene_of(stage, gaussian=Gaussian((2, 6)))), Answers()), tmp_path / "lab.svg")
    assert words in (tmp_path / "lab.svg").read_text(encoding="utf-8")


def test_a_pinned_likelihood_stays_as_a_ghost(launch):
    app = launch(scene_of("coin", coin=Coin(7, 3)))
    app.keys("P")
    app.push("coin-flip-100")
    ghost = app.figure().charts[0].keyed()["pinned likelihood"]
    assert ghost.y == pytest.approx(ghost.x**7 * (1 - ghost.x) ** 3 / (0.7**7 * 0.3**3), abs=1e-9)
    app.keys("Shift+P")
    assert "pinned likelihood" not in app.figure().charts[0].keyed()


def test_a_call_out_stays_with_its_sample_when_an_earlier_one_goes(launch):
    app = launch(scene_of("gaussian", gaussian=Gaussian(samples=(2.0, 5.0, 8.0))))
    plot = app.find("gaussian-lab").plots[0]
    app.keys("C")
    app.click(8, 0, plot)
    app.type(plot.findChild(QLineEdit), "Far out")
    app.keys("S")
    app.click(2, 0, plot, button=RIGHT)
    app.drag((8, 0), (7.5, 0), (7, 0), plot=plot)
    assert [(mark.text, mark.x) for mark in plot.wording.remarks] == [("Far out", pytest.approx(7, abs=0.05))]
    app.click(7, 0, plot, button=RIGHT)
    assert not app.document.callouts
