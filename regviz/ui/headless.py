"""Figures without a display."""

import sys
from pathlib import Path

from regviz.figures.figure import Picture
from regviz.scene.figure_settings import SLIDE, PageSize
from regviz.ui.app import application
from regviz.ui.paint.export import save_picture


def render(picture: Picture, out: Path, page: PageSize = SLIDE) -> str:
    """Returns a sentence on anything that had to be left out."""
    start()
    return save_picture(picture, out, page)


def start() -> None:
    # On Windows the off-screen platform has none of the system's fonts, and the usual one needs no display.
    application("-platform", "windows" if sys.platform == "win32" else "offscreen")
