"""What the labs share: a card with two plots, a few coloured readings, a formula and controls."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy

from regviz.figures.figure import Chart, Phrase
from regviz.figures.labs.showing import plots_shown, tells
from regviz.figures.pictures import pictured
from regviz.params import Declared
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.controls import put_away
from regviz.scene.document import Document
from regviz.scene.panels import LABS
from regviz.scene.state import State
from regviz.ui.canvas.callouts import CalloutBox
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.theme import GAP, PAD, TIGHT, theme_of
from regviz.ui.widgets.controls import IconButton, LiveText, column, holder, label, row
from regviz.ui.widgets.form import ControlGrid, Form
from regviz.ui.widgets.formula import FormulaView, Typeset
from regviz.ui.widgets.offers import OfferControls
from regviz.ui.widgets.plot import Plot
from regviz.ui.widgets.slider import SliderRow
from regviz.ui.widgets.touch import Drag, Touch

_BLANK = Phrase("", "guess")
_ACROSS, _DOWN = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
_PLOT = 190  # the height that a plot wants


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
        self._title = label(LABS[self.name][0], "title")
        self.heading = row(self.back, self._title, None, gap=PAD)
        self._readings = LiveText("guess"), LiveText("guess")
        self.plots = (Plot(plots[0]), Plot(plots[1]))
        self._callouts = [CalloutBox(store, plot, self.name) for plot in self.plots]
        for index, plot in enumerate(self.plots):
            plot.on_press = partial(self._route, index)
        self.note, self._formula, self._grid = label(look="muted", wrap=True), FormulaView(), ControlGrid()
        self.form = Form(store, self._grid, self.name, lambda document: getattr(document, self.name), self._holding)
        self.buttons = row(gap=TIGHT)
        self._footer = holder(row(self.buttons, None, self.offers.control("plots"), gap=TIGHT))
        self._pair, self._lines = row(*self.plots), row(*self._readings, gap=0)
        layout = column(
            self.heading, self._lines, self._pair, self._formula, self.note, self._grid, self._footer, gap=TIGHT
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

    def _route(self, plot: int, touch: Touch) -> Drag | None:
        if self.store.pointer.tool != "callout":
            return self.press(plot, touch)
        self._callouts[plot].press(touch)
        return None

    def press(self, plot: int, touch: Touch) -> Drag | None:
        raise NotImplementedError

    def formula(self, state: State) -> str:
        raise NotImplementedError

    def wants(self, state: State) -> list[Query[Any]]:
        return [*self._subject.wants(state), Typeset.of(self, self.formula(state))]

    def present(self, state: State, results: Results) -> None:
        picture, away = self._subject.picture(state, results), put_away(self.name, state.staging.controls)
        self.back.setVisible(state.staging.stage != self.name)
        offered = {"view": "views" not in away, "plots": not state.staging.in_lesson}
        self.offers.display({name: offer for name, offer in picture.offers.items() if offered[name]})
        crowded = self.back.isVisibleTo(self) and "view" in picture.offers and self.width() < theme_of(self).px(430)
        self._title.setVisible(not crowded)
        charts = dict(zip(plots_shown(picture.offers["plots"].chosen), picture.charts, strict=True))
        for index, plot in enumerate(self.plots):
            plot.setVisible(index in charts)
            plot.display(charts.get(index, Chart()))
        for line, (words, colour) in zip(self._readings, [*(picture.phrases or ()), _BLANK, _BLANK], strict=False):
            line.setText(words)
            line.setVisible(tells(state))
            if (style := f"color: {theme_of(self).hex(colour)}") != line.styleSheet():
                line.setStyleSheet(style)
        self.note.setText(picture.caption)
        self._formula.show_svg((results.value(Typeset) or ("",))[0], "The lab's formula")
        self._footer.setVisible("buttons" not in away)
        named = "equation" in (state.staging.controls or ())
        self._lay_out(len(charts), tells(state) and not away, named, tells(state) and "equation" not in away)

    def show_controls(
        self, state: State, owner: Declared, without: Collection[str], in_force: Declared | None = None
    ) -> None:
        away = put_away(self.name, state.staging.controls)
        self.form.show(owner, in_force=in_force, without=("seed", *without, *away))
        theme, sliders = theme_of(self), [control for control in self.form.controls if isinstance(control, SliderRow)]
        narrow = self.width() < theme.px(500)  # the names then need the room more than the boxes do
        box = theme.px(width := 46 if narrow else SliderRow.box_width)
        for slider in sliders:
            slider.box_width = width
            slider.box.setFixedWidth(box)
        name = max((theme.width(slider.slider.accessibleName(), 13) for slider in sliders), default=0)
        count, most = len(sliders), max(int((self.width() - PAD) // (name + box + 2 * PAD)), 1)
        rows = -(-count // most) or 1
        self._grid.arrange(self.form.controls, max(-(-count // rows), 1))
        self._grid.setVisible(count > 0)

    def _lay_out(self, plots: int, noted: bool, needs_formula: bool, offers_formula: bool) -> None:
        """The plots come first: words take only the room that those can spare. Two stack unless that flattens them."""
        theme, line = theme_of(self), self.note.fontMetrics().lineSpacing()
        wide = self.width() >= theme.px(860)
        self._lines.setDirection(_ACROSS if wide else _DOWN)
        sizes = [self.heading.sizeHint(), self._lines.sizeHint()]
        sizes += [part.sizeHint() for part in (self._grid, self._footer) if part.isVisibleTo(self)]
        room = self.height() - 2 * GAP - sum(size.height() + TIGHT for size in sizes)
        formula, note = self._formula.minimumHeight() + TIGHT, (1 if wide else 2) * line
        spare = room - theme.px(_PLOT) * (1 if wide or plots == 1 else 1.5)
        self._formula.setVisible(shows := needs_formula or (offers_formula and spare >= formula))
        self.note.setVisible(noted := noted and spare - formula * shows >= note)
        self.note.setMinimumHeight(note)
        room -= formula * shows + note * noted
        self._pair.setDirection(_ACROSS if wide or room < 1.2 * theme.px(_PLOT) else _DOWN)
