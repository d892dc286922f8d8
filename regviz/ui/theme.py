"""Colours, type and spacing. Drawing code names a role, such as "train", and the theme gives its colour."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TypeVar

from PySide6.QtCore import QObject
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF
from PySide6.QtWidgets import QWidget

from regviz import notation
from regviz.assets import RESOURCES
from regviz.figures.looks import FOLD_ERROR, SERIES_COUNT

# The one spacing scale, in pixels.
TIGHT, GAP, PAD = 4, 8, 12
ANY_HEIGHT = 2**24 - 1  # Qt's maximum for a widget that has no limit
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Palette:
    colours: Mapping[str, str]
    series: tuple[str, ...]  # for folds, models and functions. None is the green of training or the orange of held-out


def _palette(series: str, **colours: str) -> Palette:
    return Palette({**colours, FOLD_ERROR: colours["held"]}, tuple(series.split()))


_LIGHT_SERIES = "#1e9bd7 #c4a500 #882255 #d873b0 #332288 #7a5c3e #74839a #a070e8 #0f5c8c #e0457b"
PALETTES = {
    "light": _palette(
        _LIGHT_SERIES,
        paper="#ffffff", window="#f5f6f8", line="#dde1e7", grid="#edeff3", ink="#1c2330", muted="#5d6778",
        faint="#a9b1be", accent="#3b5bdb", tint="#e4eafc", point="#273142", train="#0b8577", held="#d55e00",
        truth="#8a4fbf", guess="#c2357f", wrong="#c62828", blush="#fde8e8", notice="#fff4d6",
    ),
    "dark": _palette(
        "#56b4e9 #e6cf4a #e0628f #f0a8d4 #9aa5ff #bfa58c #9fb0c6 #b48ee8 #a5dcff #ff8fa8",
        paper="#171b23", window="#1f242e", line="#353c4a", grid="#242a35", ink="#e8ebf1", muted="#a0a9b9",
        faint="#5e6778", accent="#7f9cff", tint="#2b3558", point="#dfe4ee", train="#3cc9b5", held="#ff9147",
        truth="#c79bf2", guess="#ff7ab8", wrong="#ff8585", blush="#4a2226", notice="#4a3d17",
    ),
    "contrast": _palette(
        "#0b86c4 #a38600 #771144 #c4509a #221177 #65492e #5a6980 #8a50e0 #004a78 #d02460",
        paper="#ffffff", window="#ffffff", line="#7d8592", grid="#dcdfe4", ink="#000000", muted="#222831",
        faint="#79818e", accent="#1034c4", tint="#d8e1ff", point="#000000", train="#006b5e", held="#c24400",
        truth="#6f24b0", guess="#b80f6b", wrong="#b00000", blush="#ffe0e0", notice="#ffeeb0",
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Theme:
    name: str = "light"
    text_scale: float = 1.0
    mark_scale: float = 1.0  # of lines and markers
    least_type: int = 0  # pixels; no text on a stage is smaller
    letter: str = notation.USUAL  # for the weights
    patterns: tuple[tuple[str, tuple[float, ...]], ...] = ()  # on paper, the dashes of lines of some colours

    @property
    def large_indices(self) -> bool:
        """Whether formulas are set with larger subscripts and superscripts, so that those too can be read."""
        return self.least_type > 0

    def hex(self, role: str) -> str:
        """The colour of a role, of "series3", or a "#rrggbb" as it stands."""
        palette = PALETTES[self.name]
        if role.startswith("series"):
            return palette.series[int(role[6:]) % SERIES_COUNT]
        return role if role.startswith("#") else palette.colours[role]

    def colour(self, role: str, alpha: float = 1.0) -> QColor:
        """Shared, so not to be changed."""
        return _colour(self.hex(role), alpha)

    def px(self, size: float) -> int:
        """A length that grows with the text."""
        return round(size * self.text_scale)

    def width(self, words: str, size: float = 11, *, bold: bool = False) -> float:
        return self.set_in_type(words, size, bold)[2]

    def set_in_type(self, words: str, size: float, bold: bool) -> tuple[str, QFont, float, float, float]:
        """The words with the weights' letter, their font, and their width, height and ascent."""
        return _set_in_type(words, self.letter, self.type_px(size), bold)

    def type_px(self, size: float) -> int:
        return max(self.px(size), self.least_type)

    def line_height(self, size: float = 11) -> float:
        return _line_height(self.type_px(size))

    def font(self, size: float = 13, *, bold: bool = False) -> QFont:
        return _font(self.type_px(size), bold)


def theme_of(widget: QObject | None) -> Theme:
    return service_of(widget.window() if isinstance(widget, QWidget) else widget, "theme", Theme) or Theme()


def service_of(widget: QObject | None, name: str, kind: type[T]) -> T | None:
    """Something that the window which a widget is in has for all its parts."""
    while widget is not None:
        if isinstance(found := getattr(widget, name, None), kind):
            return found
        widget = widget.parent()
    return None


def spelt_for(widget: QObject, words: str) -> str:
    """With the weights' letter as the widget's window has it."""
    return notation.spelt(words, theme_of(widget).letter) if notation.WEIGHT in words else words


@cache
def font_family() -> str:
    """The app carries its own typeface, so that it lays out and exports alike on every machine."""
    for file in sorted((RESOURCES / "fonts").glob("*.otf")):
        QFontDatabase.addApplicationFont(str(file))
    return "Inter"


@lru_cache(maxsize=512)
def _colour(code: str, alpha: float) -> QColor:
    colour = QColor(code)
    colour.setAlphaF(alpha)
    return colour


@lru_cache(maxsize=1024)
def _set_in_type(words: str, letter: str, pixels: int, bold: bool) -> tuple[str, QFont, float, float, float]:
    words, metrics = notation.spelt(words, letter), QFontMetricsF(font := _font(pixels, bold))
    return words, font, metrics.horizontalAdvance(words), metrics.height(), metrics.ascent()


@lru_cache(maxsize=64)
def _line_height(pixels: int) -> float:
    return QFontMetricsF(_font(pixels, False)).height()


@lru_cache(maxsize=64)
def _font(pixels: int, bold: bool) -> QFont:
    font = QFont(font_family())
    font.setStyleHint(QFont.StyleHint.SansSerif)
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font
