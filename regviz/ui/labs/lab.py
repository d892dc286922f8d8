"""What the labs share: a card with two plots, a few coloured readings, a formula and controls."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, ClassVar

from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy

from regviz.figures.figure import Phrase
from regviz.figures.pictures import pictured
from regviz.params import Declared
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.document import Document
from regviz.scene.panels import LABS
from regviz.scene.state import State
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.theme import GAP, PAD, TIGHT, theme_of
from regviz.ui.widgets.controls import IconButton, LiveText, column, label, row
from regviz.ui.widgets.form import ControlGrid, Form
from regviz.ui.widgets.formula import FormulaView, Typeset
from regviz.ui.widgets.offers import OfferControls
from regviz.ui.widgets.plot import Plot

_BLANK = Phrase("", "guess")


class Lab(QFrame, Presenter):
    name: ClassVar[str]  # of the stage, and of the document's field

    def __init__(self, store: Store, engine: Engine, plots: tuple[str, str]) -> None:
        super().__init__()
        self.setProperty("surface", "card")
        self.setObjectName(f"{self.name}-lab")
        self.setAccessibleName(LABS[self.name][0])
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.store, self.engine, self._subject = store, engine, pictured(self.name)
        self.watches, self.offers = self._subject.WATCHES, OfferControls(store, self.name)
        self.back = IconButton(
            "chevron-left",
            "Back to the canvas",
            lambda: store.look(stage="canvas"),
            "Leave the lab. It keeps its values, and your points are as you left them.",
            "Canvas",
        )
        self.back.setObjectName(f"{self.name}-back")
        self.heading = row(self.back, label(LABS[self.name][0], "title"), None, gap=PAD)
        self._readings = LiveText("guess"), LiveText("guess")
        self.plots = (Plot(plots[0]), Plot(plots[1]))
        self.note, self._formula, self._grid = label(look="muted", wrap=True), FormulaView(), ControlGrid()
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

    def formula(self, state: State) -> str:
        raise NotImplementedError

    def wants(self, state: State) -> list[Query[Any]]:
        return [*self._subject.wants(state), Typeset((self.formula(state),))]

    def present(self, state: State, results: Results) -> None:
        picture = self._subject.picture(state, results)
        self.back.setVisible(state.staging.stage != self.name)
        self.offers.display(picture.offers)
        for plot, chart in zip(self.plots, picture.charts, strict=True):
            plot.display(chart)
        for line, (words, colour) in zip(self._readings, [*(picture.phrases or ()), _BLANK, _BLANK], strict=False):
            line.setText(words)
            if (style := f"color: {theme_of(self).hex(colour)}") != line.styleSheet():
                line.setStyleSheet(style)
        self.note.setText(picture.caption)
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
