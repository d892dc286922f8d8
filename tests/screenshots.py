"""Makes the manual's pictures and the README's animation from the real window: python -m tests.screenshots"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QPoint, QPointF, QSettings, QStandardPaths, Qt
from PySide6.QtGui import QPainter, QPolygonF

import regviz
from regviz.data.atomic import replacing
from regviz.data.generators import Generator
from regviz.scene import edits, scenes
from regviz.ui.app import application
from regviz.ui.paint.gif import GifWriter
from tests.driver import Driver

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
ARROW = QPolygonF([QPointF(*corner) for corner in ((0, 0), (0, 19), (5, 15), (8, 22), (11, 20), (8, 14), (14, 14))])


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


class Recording:
    def __init__(self, app, file):
        self.app, self.gif = app, GifWriter(file)

    def shoot(self, pointer, hundredths):
        self.app.settle()
        picture = self.app.window.grab()
        with QPainter(picture) as painter:  # a grab has no pointer in it
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.GlobalColor.white)
            painter.setBrush(Qt.GlobalColor.black)
            painter.drawPolygon(ARROW.translated(QPointF(pointer)))
        self.gif.add(picture.toImage(), hundredths)

    def drag(self, pixels, hundredths):
        self.app.press(pixels[0])
        for pixel in pixels:
            self.app.move(pixel)
            self.shoot(pixel, hundredths)
        self.app.release(pixels[-1])


def animate(file):
    app = Driver(scenes.emptied(scenes.welcome()))
    film = Recording(app, file)
    for place in (
        (1, 4.2),
        (8.8, 5.2),
        (3, 7.9),
        (6.8, 2.4),
        (5, 5.3),
        (2, 7),
        (7.8, 2.9),
        (4, 6.6),
        (0.4, 3),
        (6, 3),
        (9.5, 7),
    ):
        app.click(*place)
        film.shoot(app.pixel(place), 35)
    film.drag([app.pixel((5, 5.3 + step * 0.5)) for step in (*range(8), *range(8, -1, -1))], 7)
    slider = app.find("param-degree")
    stops = (8 + degree * (slider.width() - 16) / 30 for degree in (3, 4, 5, 6, 7, 8, 8, 7, 6, 5, 4, 3))
    film.drag([slider.mapTo(app.window, QPoint(round(stop), 10)) for stop in stops], 30)
    bars = app.panel("fold-errors").plot
    for fold in range(1, 6):
        app.move(pixel := app.pixel((fold, bars.figure.y.high / 8), bars))
        film.shoot(pixel, 70)
    app.close()
    film.gif.finish()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        QStandardPaths.writableLocation = staticmethod(lambda _: scratch)
        application()
        IMAGES.mkdir(exist_ok=True)
        for name, make in {"window": radial_basis, "choose": choosing}.items():
            app = make()
            app.window.grab().save(str(IMAGES / f"{name}.png"))
            app.close()
        with replacing(IMAGES / "demo.gif") as temporary, temporary.open("wb") as file:
            animate(file)
