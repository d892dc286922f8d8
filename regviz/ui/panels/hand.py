"""A slider for each weight, to fit a basis by hand."""

import math
from dataclasses import replace

from regviz import text
from regviz.figures.axis import round_step
from regviz.models.traits import Capability
from regviz.queries.inspection import ByHand
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.document import Document
from regviz.scene.starts import has_parameters
from regviz.scene.state import State
from regviz.ui.canvas.modes import start_hand
from regviz.ui.panels.panel import Panel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import SliderEdits, Store
from regviz.ui.widgets.controls import button, column, holder, label, say, scrolling
from regviz.ui.widgets.form import ControlGrid
from regviz.ui.widgets.slider import SliderRow, Travel

_MOST_SLIDERS = 32


class HandPanel(Panel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine)
        self._words = label(look="muted", wrap=True)
        self._start = button("Fit by hand", "Set the weights yourself.", lambda: start_hand(store), "primary")
        self._solve = button("Best", "Move every weight to its best value.", self._use_best)
        self.tools.addWidget(self._solve)
        self._grid = ControlGrid()
        self.body.addWidget(scrolling(holder(column(self._words, self._start, self._grid, None))))
        self.rows: list[SliderRow] = []
        self._best: tuple[float, ...] = ()
        self._edits = SliderEdits(store)

    def wants(self, state: State) -> list[ByHand]:
        document = state.document
        return (
            []
            if document.hand is None
            else [ByHand(document.model, document.data, document.hand, Transect.across(state.view))]
        )

    def present(self, state: State, results: Results) -> None:
        fit, hand = results.value(ByHand), state.document.hand
        self._start.setVisible(hand is None and state.document.model.traits.offers(Capability.EXPANSION))
        self._solve.setVisible(fit is not None)
        if has_parameters(state.document.model):
            say(self._words, "A formula’s parameters have their sliders under Fit.")
            self._solve.hide()
            self._grid.arrange([])
            return
        if fit is None or fit.expansion is None or hand is None:
            invitation = "Set the weights yourself, and see how near you can get to the least possible loss."
            say(
                self._words,
                results.refusal()
                or (
                    invitation
                    if state.document.model.traits.offers(Capability.EXPANSION)
                    else "This model has no weights."
                ),
            )
            self._grid.arrange([])
            return
        self._best, names = fit.best, ("Intercept", *fit.expansion.names)[: _MOST_SLIDERS + 1]
        say(self._words, f"The first {_MOST_SLIDERS} weights." * (len(names) < len(fit.best)))
        low, high = state.document.data.ranges[-1]
        reaches = [
            max(abs(low), abs(high), abs(fit.best[0])),
            *[max(map(abs, fit.best[1:]), default=0)] * len(names),
        ]
        while len(self.rows) < len(names):
            self.rows.append(self._row(len(self.rows)))
        for index, name in enumerate(names):
            value, reach = (
                hand[index] if index < len(hand) else 0.0,
                round_step(min(1.3 * reaches[index], 1e100) or 1),
            )
            self.rows[index].title.setText(name)
            self.rows[index].slider.setAccessibleName(name)
            self.rows[index].show_value(value, text.number(value), Travel(-reach, reach))
        self._grid.arrange(self.rows[fit.expansion.intercept is None : len(names)], 2 if len(names) > 2 else 1)

    def _row(self, index: int) -> SliderRow:
        made = SliderRow("Weight", "How much of this basis function goes into your curve.")
        made.setParent(self._grid)
        made.hide()
        made.slider.setObjectName(f"weight-{index}")
        made.slid.connect(lambda value: self._set(index, value, merge=made.slider.repeating))
        made.box.typed.connect(lambda typed: self._set(index, typed))
        made.slider.sliderPressed.connect(lambda: self._edits.grab("Change weight"))
        made.slider.sliderReleased.connect(lambda: self._edits.release())
        return made

    def _set(self, index: int, value: float | str, *, merge: bool = False) -> None:
        def edit(document: Document) -> Document:
            if document.hand is None:
                return document
            hand = [*document.hand, *[0.0] * (index + 1 - len(document.hand))]
            hand[index] = text.read_value(value) if isinstance(value, str) else value
            return replace(document, hand=tuple(hand))

        self._edits.make("Change weight", edit, merge=merge)

    def _use_best(self) -> None:
        if all(map(math.isfinite, self._best)):
            self.store.apply("Use the best weights", lambda document: replace(document, hand=self._best))
