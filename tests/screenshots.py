"""Makes the manual's pictures from the real window, and the README's animation: python -m tests.screenshots"""

import os
from dataclasses import replace
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

import regviz
from regviz.cli import main
from regviz.data.generators import Generator
from regviz.figures.marks import Boxes
from regviz.scene import edits, scenes
from regviz.scene.files import save_scene
from regviz.ui.welcome import Welcome
from tests.driver import Driver
from tests.scratch import scratch_application

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


def radial_basis():
    scene = scenes.with_generator(scenes.blank(), Generator("bumps", n=45, noise=0.4, seed=14))
    model = regviz.RadialBasis(
        centers=[0.4, 2, 3.5, 5, 6.6, 8, 9.5], width=[0.8, 0.6, 0.8, 0.8, 0.7, 0.4, 0.8], penalty=0.03
    )
    view = replace(scene.view, layers=frozenset({"fit", "residuals", "fold-colours"})).with_option(
        "basis.mode", "weighted"
    )
    return Driver(scenes.Scene(edits.set_model(scene.document, model, "rbf"), view), (1360, 800))


def choosing():
    app = Driver(scenes.with_shape(scenes.welcome(), "quadratic"), (1360, 800))
    app.find("param-degree").setValue(2)
    app.panel("comparison")
    app.push("compare-classics")
    return app


def first():
    app = Driver(scenes.welcome())
    Welcome(app.window)
    app.settle()
    return app


def overfit():
    app = Driver(scenes.welcome())
    app.find("param-degree").setValue(12)
    bars = app.panel("fold-errors").plot
    app.hover(
        1 + int(np.argmax([bar.y1 for bar in bars.marks() if isinstance(bar, Boxes)])), bars.figure.y.high / 8, bars
    )
    return app


def picker():
    app = Driver(scenes.welcome())
    app.find("model-picker").showPopup()
    app.settle()
    return app


def grabbed(app):
    """With any pop-up, which is a window of its own."""
    picture = app.window.grab()
    if popup := QApplication.activePopupWidget():
        with QPainter(picture) as painter:
            painter.drawPixmap(app.window.mapFromGlobal(popup.pos()), popup.grab())
        popup.close()
    return picture


def animate(folder):
    scene = scenes.welcome()
    save_scene(replace(scene, view=scene.view.with_layer("residuals", True)), path := Path(folder, "demo.regviz"))
    settings = ["--size", "960x540", "--figure", "dpi=96", "--figure", "equation=false", "--figure", "r2=false"]
    assert (
        main(["render", str(path), str(IMAGES / "demo.gif"), "--animate", "degree=0:12", "--seconds", "7", *settings])
        == 0
    )


if __name__ == "__main__":
    scratch = scratch_application()
    IMAGES.mkdir(exist_ok=True)
    makers = {"window": radial_basis, "choose": choosing, "first": first, "overfit": overfit, "picker": picker}
    for name, make in makers.items():
        grabbed(app := make()).save(str(IMAGES / f"{name}.png"))
        app.close()
    animate(scratch)
