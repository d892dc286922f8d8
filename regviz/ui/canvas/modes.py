"""The bar for the canvas's short modes: sketching, and fitting by hand."""

from dataclasses import replace
from typing import cast

from PySide6.QtWidgets import QFrame

from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.traits import Capability
from regviz.queries.parameters import Deepest, place_by_hand, settable
from regviz.queries.results import Results
from regviz.scene.document import Document
from regviz.scene.modes import without_hand
from regviz.scene.starts import has_parameters, started_at
from regviz.scene.state import State
from regviz.ui.canvas.tools import sketch
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.theme import GAP, TIGHT
from regviz.ui.widgets.controls import button, label, row, styled

_WORDS = {
    "guess": ("Sketch the curve you expect: drag freehand, or click its corners.", "Reveal"),
    "truth": ("Sketch a true function from left to right: drag, or click its corners.", "Done"),
    "hand": ("Drag the curve, or use the weight sliders, to shrink the SSE.", "Done"),
}


def start_hand(store: Store) -> None:
    """A fit by hand begins level, at the mean of y."""

    def edit(document: Document) -> Document:
        if not document.data.n:
            raise InputError("Add some points to fit first.")
        if has_parameters(document.model):
            return replace(document, hand=())
        if not document.model.traits.offers(Capability.EXPANSION):
            raise InputError("Only a model with weights can be fitted by hand. Try a line or a polynomial.")
        return replace(document, hand=(float(document.data.y.mean()),))

    leave_mode(store)
    store.apply("Fit by hand", edit)


def leave_mode(store: Store, *, keep: bool = True) -> None:
    store.settle()
    if store.pointer.sketching:
        (sketch.finish if keep else sketch.abandon)(store)
    store.advance("Stop fitting by hand", without_hand(store.state))


class ModeBar(QFrame, Presenter):
    watches = ("sketching",)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setProperty("surface", "tint")
        self._words = label(wrap=True)
        self._clear = button("Clear", "Rub the sketch out and start again.", lambda: sketch.clear(store))
        self._done = button("Done", "Leave this mode.", lambda: leave_mode(store), "primary")
        self._done.setObjectName("mode-done")
        self._store, self._deepest = store, cast(Fit | None, None)
        self._downhill = button("Fit from here", "Go downhill from your curve.", self._fit_from_here, "primary")
        self._downhill.setObjectName("fit-from-here")
        layout = row(self._words, self._clear, self._downhill, self._done)
        layout.setContentsMargins(GAP, TIGHT, TIGHT, TIGHT)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def wants(self, state: State) -> list[Deepest]:
        document = state.document
        return [Deepest(document.model, document.data)] * (state.mode == "hand" and has_parameters(document.model))

    def _fit_from_here(self) -> None:
        store, hand = self._store, self._store.document.hand
        store.settle()
        if self._deepest is not None and hand is not None:
            with store.telling_refusals():
                parameters, state = settable(self._deepest), without_hand(store.state)
                document = started_at(state.document, parameters.names, place_by_hand(parameters, hand).tolist())
                store.advance("Fit from here", replace(state, document=document))

    def present(self, state: State, results: Results) -> None:
        mode = state.mode
        self.setVisible(
            mode == "truth" or (mode is not None and not state.staging.holds_mode)
        )  # the card stands in for it
        if mode is not None:
            self._deepest = results.value(Deepest)
            of_formula = mode == "hand" and has_parameters(state.document.model)
            self._downhill.setVisible(of_formula)
            styled(self._done, "" if of_formula else "primary")
            self._words.setText("Move the sliders to shrink the SSE." if of_formula else _WORDS[mode][0])
            self._done.setText(_WORDS[mode][1])
            self._clear.setVisible(mode != "hand")
