"""The theme in force: the user's choice, their text size, and the larger look for presenting."""

import math

from PySide6.QtCore import QMetaObject, QObject, QRect, Qt, Signal, Slot
from PySide6.QtGui import QGuiApplication, QScreen

from regviz import notation
from regviz.ui.preferences import Preferences
from regviz.ui.theme import PALETTES, Theme

CHOICES = {"system": "Follow the system", "light": "Light", "dark": "Dark", "contrast": "High contrast"}
_SIZES = (0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.3)
_USUAL = _SIZES.index(1.0)
_STAGE_TEXT, _STAGE_MARKS, _STAGE_LEAST = 1.4, 1.6, 20  # at 720 lines: two scales, and the smallest type in pixels


class Appearance(QObject):
    """Presenting has a theme and a text size of its own, so that leaving it gives the desk's back."""

    changed = Signal()

    def __init__(self, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self.presenting = False
        self.screen_width, self.screen_height = 1366, 768
        self._screen_watch: QMetaObject.Connection | None = None
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.changed)

    @property
    def choice(self) -> str:
        chosen = self._preferences.text(self._key("theme"))
        return chosen if chosen in CHOICES else "contrast" if self.presenting else "system"

    @property
    def theme(self) -> Theme:
        name = self.choice
        if name not in PALETTES:
            name = "dark" if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
        size = _SIZES[self._size_index]
        if not self.presenting:
            return Theme(name, size, size, letter=self.letter)
        size *= self._stage_unit
        return Theme(name, _STAGE_TEXT * size, _STAGE_MARKS * size, math.ceil(_STAGE_LEAST * size - 1e-9), self.letter)

    @property
    def moves(self) -> bool:
        return self._preferences.text("motion") != "off"

    def toggle_motion(self) -> None:
        self._preferences.put("motion", "off" if self.moves else "")
        self.changed.emit()

    def choose(self, choice: str) -> None:
        self._preferences.put(self._key("theme"), choice)
        self.changed.emit()

    @property
    def letter(self) -> str:
        """For the weights. It is the same at the desk and when presenting."""
        chosen = self._preferences.text("notation")
        return chosen if chosen in notation.LETTERS else notation.USUAL

    def choose_letter(self, letter: str) -> None:
        self._preferences.put("notation", letter)
        self.changed.emit()

    def resize_text(self, steps: int | None) -> None:
        """Larger or smaller by some steps; None for the usual size."""
        self._preferences.put(
            self._key("text"),
            "" if steps is None else str(self._clamped(self._size_index + steps) - _USUAL),
        )
        self.changed.emit()

    @Slot(QScreen)
    def suit_screen(self, screen: QScreen | None) -> None:
        """The one that the window is on, whose resolution may yet change, as when a projector mirrors it."""
        if self._screen_watch:
            QObject.disconnect(self._screen_watch)
        if screen is not None:
            self._screen_watch = screen.geometryChanged.connect(self._suit_geometry)
            self._suit_geometry(screen.geometry())

    def _suit_geometry(self, geometry: QRect) -> None:
        before, self.screen_width, self.screen_height = self.theme, geometry.width(), geometry.height()
        if self.theme != before:
            self.changed.emit()

    @property
    def _stage_unit(self) -> float:
        """A stage looks the same on any screen. A narrow one goes by its width."""
        return min(self.screen_height / 720, max(self.screen_width / 1280, 1))

    @property
    def _size_index(self) -> int:
        offset = self._preferences.text(self._key("text"))
        return self._clamped(_USUAL + (int(offset) if offset.removeprefix("-").isdecimal() else 0))

    def _clamped(self, index: int) -> int:
        """No larger than the screen has room for."""
        most = 1.3 if self.presenting else self.screen_height / 420
        return min(max(index, 0), max(sum(size <= most for size in _SIZES) - 1, _USUAL))

    def _key(self, name: str) -> str:
        return f"presenting/{name}" if self.presenting else name
