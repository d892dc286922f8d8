"""What the labs share: a card with two plots, a few coloured readings, a formula and controls."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy

from regviz.params import Declared
from regviz.scene.document import Document
from regviz.ui.labs.menu import LAB_TITLES
from regviz.ui.plot.export import Poster
from regviz.ui.plot.plot import Plot
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter, Results
from regviz.ui.state.store import Store
from regviz.ui.theme import GAP, PAD, TIGHT, theme_of
from regviz.ui.widgets.controls import IconButton, LiveText, column, label, row
from regviz.ui.widgets.form import Form, Grid
from regviz.ui.widgets.formula import FormulaView, Typeset

Phrase = tuple[str, str]  # text and colour


class Lab(QFrame, Presenter):
    name: ClassVar[str]  # of the stage, and of the document's field

    def __init__(self, store: Store, engine: Engine, plots: tuple[str, str]) -> None:
        super().__init__()
        self.setProperty("surface", "card")
        self.setObjectName(f"{self.name}-lab")
        self.setAccessibleName(LAB_TITLES[self.name])
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.store, self.engine = store, engine
        self.back = IconButton(
            "chevron-left",
            "Back to the canvas",
            lambda: store.look(stage="canvas"),
            "Leave the lab. It keeps its values, and your points are as you left them.",
            "Canvas",
        )
        self.back.setObjectName(f"{self.name}-back")
        self.heading = row(self.back, label(LAB_TITLES[self.name], "title"), None, gap=PAD)
        self._readings, self._phrases = (LiveText("guess"), LiveText("guess")), list[Phrase]()
        self.plots = (Plot(plots[0]), Plot(plots[1]))
        self.note, self._formula, self._grid = label(look="muted", wrap=True), FormulaView(), Grid()
        self.form = Form(store, self._grid, self.name, lambda document: getattr(document, self.name), self._holding)
        self.buttons = row(gap=TIGHT)
        self._pair, self._lines = row(*self.plots), row(*self._readings, gap=0)
        layout = column(
            self.heading, self._lines, self._pair, self._formula, self.note, self._grid, self.buttons, gap=TIGHT
        )
        layout.setStretch(2, 1)
        layout.setContentsMargins(PAD, GAP, PAD, GAP)
        self.setLayout(layout)

    def is_shown(self) -> bool:
        return self.isVisible()

    def showEvent(self, _: object) -> None:
        self.engine.invalidate(self)

    def resizeEvent(self, _: object) -> None:
        self.engine.invalidate(self)

    def _holding(self, document: Document, value: Any) -> Document:
        return replace(document, **{self.name: value})

    def show_words(self, phrases: Sequence[Phrase], note: str, results: Results) -> None:
        self._phrases = [phrase for phrase in phrases if phrase[0]]
        for line, (words, colour) in zip(self._readings, phrases, strict=True):
            line.setText(words)
            if (style := f"color: {theme_of(self).hex(colour)}") != line.styleSheet():
                line.setStyleSheet(style)
        self.note.setText(note)
        self._formula.show_svg((results.value(Typeset) or ("",))[0], "The lab's formula")

    def show_controls(self, owner: Declared, without: Collection[str], in_force: Declared | None = None) -> None:
        """Also lays the card out for its shape: side by side where it is wide, and stacked where it is not."""
        theme = theme_of(self)
        wide = self.width() >= theme.px(860)
        for box in (self._pair, self._lines):
            box.setDirection(QBoxLayout.Direction.LeftToRight if wide else QBoxLayout.Direction.TopToBottom)
        for words in (self.note, self._formula):  # the plots come first
            words.setVisible(self.height() >= theme.px(520 if not wide else 380))
        self.note.setMinimumHeight((1 if wide else 2) * self.note.fontMetrics().lineSpacing())
        self.form.show(owner, in_force=in_force, without=("seed", *without))
        count = len(self.form.controls)
        self._grid.arrange(self.form.controls, count if self.width() >= count * theme.px(165) else -(-count // 2))

    def poster(self) -> Poster:
        figures = [(plot.figure, list(plot.marks())) for plot in self.plots]
        return Poster(LAB_TITLES[self.name], self._phrases, figures, self.note.text())
