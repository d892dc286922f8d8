"""The heading over the canvas: the model, its training error and its held-out error."""

from typing import Any

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QSizePolicy, QWidget

from regviz.figures import heading
from regviz.figures.heading import ScoreText
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.state import State
from regviz.ui.state.clock import Clock
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter
from regviz.ui.theme import PAD, service_of, theme_of
from regviz.ui.widgets.controls import LiveText, as_tooltip, column, row, styled

_APART = PAD + 4


class _Score(QLabel):
    """A label as wide for one digit as for another, so that a changing number does not jostle its neighbour.

    It has no accessible name, which a screen reader would say in place of the score.
    """

    pressed = Signal(str)  # its colour, which is also the name of its veil

    def mousePressEvent(self, _: QMouseEvent) -> None:
        self.pressed.emit(self.property("look"))

    def display(self, score: ScoreText, room: int, *, dragging: bool) -> None:
        styled(self, score.colour)
        if not dragging:  # when no one could see it
            self.setToolTip(as_tooltip(score.tip))
        fitting = (words for words in score.wordings if self.fontMetrics().horizontalAdvance(words) + 12 < room)
        self.setText(next(fitting, score.wordings[-1]))
        self.setEnabled(score.fresh)
        self.setVisible(score.shown)
        if (size := self.sizeHint()) != self.maximumSize():
            self.setFixedSize(size)  # while it is fixed, new text does not lay the window out again

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        digits_alike = "".join("0" if letter.isdigit() else letter for letter in self.text())
        return QSize(metrics.horizontalAdvance(digits_alike) + 4, metrics.height())


class Scores(QWidget, Presenter):
    watches = ("before",)

    def __init__(self, engine: Engine, buttons: QWidget) -> None:
        super().__init__()
        self._engine, self._buttons = engine, buttons
        self.title, self.source = LiveText("title"), LiveText("muted", right=True)
        self.train, self.held = styled(_Score(), "train"), styled(_Score(), "held")
        self.train.setObjectName("train-mse")
        self.held.setObjectName("cv-mse")
        self.note = ""
        self._pair = row(self.train, self.held)
        self.setLayout(column(row(self.title, buttons), row(self._pair, self.source, gap=_APART), gap=0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._stacked_for: object = None
        self._shrunk_for: object = None

    def is_shown(self) -> bool:
        return self.isVisible()

    def wants(self, state: State) -> list[Query[Any]]:
        return heading.wants(state)

    def present(self, state: State, results: Results) -> None:
        words = heading.heading(state, results)
        self.title.setText(words.title)
        self.source.shortest = len(words.source) if state.staging.in_lesson else 14
        self.source.setText(words.source)
        self.note = words.note
        for line, score in zip((self.train, self.held), words.scores, strict=True):
            line.display(score, self.width(), dragging=state.pointer.before is not None)
        if state.pointer.before is None and not self._is_playing:
            self._stacked_for = self._shrunk_for = None
        self._stack()

    @property
    def _is_playing(self) -> bool:
        return (clock := service_of(self, "clock", Clock)) is not None and clock.reel is not None

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._engine.invalidate(self)
        self._stack()

    def _stack(self) -> None:
        """Where room is short, the title shrinks and one score goes under the other. Neither springs back mid-drag."""
        theme = theme_of(self)
        too_long = theme.width(self.title.text(), 18, bold=True) > self.width() - self._buttons.sizeHint().width() - PAD
        heading = (self.width(), theme, self.title.text().partition(",")[0])
        self._shrunk_for = heading if too_long or heading == self._shrunk_for else None
        styled(self.title, "long-title" if self._shrunk_for else "title")
        if self.title.maximumHeight() != theme.px(23):
            self.title.setFixedHeight(theme.px(23))
        needed = sum(score.sizeHint().width() + _APART for score in (self.train, self.held) if score.isVisibleTo(self))
        room = (self.width(), theme, self.held.isVisibleTo(self), self.train.property("look"))
        self._stacked_for = room if needed > self.width() or room == self._stacked_for else None
        direction = QBoxLayout.Direction.TopToBottom if self._stacked_for else QBoxLayout.Direction.LeftToRight
        if self._pair.spacing() != (spacing := 0 if self._stacked_for else _APART):
            self._pair.setDirection(direction)
            self._pair.setSpacing(spacing)
