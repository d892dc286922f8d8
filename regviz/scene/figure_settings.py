"""How a figure is made for a file: its size, its words and what it leaves out. Saved and undone with the document."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from regviz.errors import InputError
from regviz.params import Choice, Declared, Flag, Integer, Number, declare
from regviz.scene.panels import PANELS
from regviz.scene.schema import LONGEST_TITLE, MOST_TITLES
from regviz.scene.veils import CANVAS

MM_PER_INCH, POINTS_PER_INCH, _PIXELS_PER_INCH = 25.4, 72, 96


@dataclass(frozen=True)
class PageSize:
    width: float  # mm
    height: float
    type_size: float  # points, of the axes' numbers and titles
    dpi: int  # of a PNG
    printed: bool = True  # read from close by, so that headings and markers can be smaller

    @property
    def pixels(self) -> tuple[int, int]:
        return round(self.width / MM_PER_INCH * self.dpi), round(self.height / MM_PER_INCH * self.dpi)


SLIDE = PageSize(254, 142.875, 10.5, 192, printed=False)  # 960 × 540 at 96 to the inch
PRESETS = {"slide": SLIDE, "page": PageSize(160, 100, 9, 300), "column": PageSize(85, 70, 7, 600)}
_SIZE_NAMES = {"slide": "Slide, 16:9", "page": "Page width", "column": "Journal column"}
_MEASURES = ("width", "height", "type_size", "dpi")
_SUBJECTS = {CANVAS: "Canvas"} | {name: home.title for name, home in PANELS.items() if home.pictured}


@dataclass(frozen=True)
class FigureSettings(Declared):
    panel: str | None = declare(None, Choice("Plot", "The canvas, or a panel that is on show.", _SUBJECTS))
    size: str = declare("slide", Choice("Size", "What the figure is for.", _SIZE_NAMES, resets=_MEASURES))
    width: float | None = declare(None, Number("Width", "In millimetres.", 30, 1200))
    height: float | None = declare(None, Number("Height", "In millimetres.", 30, 1200))
    type_size: float | None = declare(
        None, Number("Type", "Of the axes’ numbers and titles, in points. Lines and markers grow with it.", 4, 48)
    )
    dpi: int | None = declare(None, Integer("PNG", "Dots to the inch, for a PNG or a copy.", 50, 1200))
    show_title: bool = declare(True, Flag("Title", "Head the figure with a title."))
    equation: bool = declare(True, Flag("Equation", "The fitted equation, if it is short. It covers no point."))
    r2: bool = declare(True, Flag("R²", "The share of the variation in y that the fit accounts for."))
    training: bool = declare(True, Flag("Training error", "The score on the points that were fitted."))
    held_out: bool = declare(True, Flag("Held-out error", "The score on points that the fit did not see."))
    legend: bool = declare(True, Flag("Legend", "The legend, and the labels on curves."))
    caption: bool = declare(
        True, Flag("Caption", "The line at the foot: the source, rows left out, inputs held still and any warning.")
    )
    titles: tuple[tuple[str, str], ...] = ()  # typed words, each under the key of what it names; the newest last

    @property
    def page(self) -> PageSize:
        own = {name: value for name in _MEASURES if (value := getattr(self, name)) is not None}
        return replace(PRESETS[self.size], **own)

    def subject(self, shown_panels: tuple[str, ...], otherwise: str | None = None) -> str | None:
        """The panel to picture, or None for the canvas. A panel that was chosen counts while it is on show."""
        return None if self.panel == CANVAS else self.panel if self.panel in shown_panels else otherwise

    def typed(self, key: str) -> str | None:
        return dict(self.titles).get(key)

    def with_title(self, key: str, words: str | None) -> Self:
        """None goes back to the automatic title."""
        if words is not None and len(words := " ".join(words.split())) > LONGEST_TITLE:
            raise InputError(f"A title has at most {LONGEST_TITLE} characters.")
        if words == self.typed(key):
            return self
        titles = [pair for pair in self.titles if pair[0] != key]
        if words is not None:
            titles.append((key, words.encode(errors="replace").decode()))  # a shell can pass what is not Unicode
        return replace(self, titles=tuple(titles[-MOST_TITLES:]))


def size_values(typed: str) -> Mapping[str, Any]:
    """The settings that "column", "120x80mm" or, in a slide's pixels, "960x540" stands for."""
    if (word := typed.strip().lower()) in PRESETS:
        return {"size": word}
    if found := re.fullmatch(r"(\d+(?:\.\d+)?)x(\d+(?:\.\d+)?) ?mm", word):
        return {"width": float(found[1]), "height": float(found[2])}
    found = re.fullmatch(r"(\d{1,9})x(\d{1,9})", word)
    if not (found and 200 <= int(found[1]) <= 4000 and 150 <= int(found[2]) <= 4000):
        raise InputError(
            f"--size takes WIDTHxHEIGHT from 200x150 to 4000x4000, millimetres such as 120x80mm, "
            f"or one of {', '.join(PRESETS)}, not '{typed[:60]}'."
        )
    width, height = (int(side) * MM_PER_INCH / _PIXELS_PER_INCH for side in found.groups())
    return {"size": "slide", "width": width, "height": height}
