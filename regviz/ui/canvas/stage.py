"""The middle of the window: the scores over the canvas."""

from PySide6.QtWidgets import QFrame

from regviz.ui.canvas.buttons import ViewButtons
from regviz.ui.canvas.canvas import Canvas
from regviz.ui.canvas.modes import ModeBar, mode_of
from regviz.ui.canvas.scores import Scores
from regviz.ui.plot.export import Poster
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.theme import GAP, PAD, TIGHT
from regviz.ui.widgets.controls import column, row


class Stage(QFrame):
    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__()
        self.setProperty("surface", "card")
        self._store = store
        self.welcoming = False  # show the hint to click until the first edit
        self.scores, self.mode_bar = Scores(), ModeBar(store)
        engine.presented.connect(self._pass_notes)
        self.canvas = Canvas(store, engine)
        engine.add(self.scores)
        engine.add(self.mode_bar)
        self.buttons = ViewButtons(store)
        engine.add(self.buttons)
        layout = column(row(self.scores, self.buttons), self.mode_bar, self.canvas, gap=TIGHT)
        layout.setContentsMargins(PAD, GAP, GAP, TIGHT)
        self.setLayout(layout)

    def poster(self) -> Poster:
        caption = " ".join(filter(None, (self.scores.source.text(), self.canvas.note)))
        return Poster(self.scores.title.text(), self.scores.phrases(), [self.canvas.for_export()], caption)

    def _pass_notes(self) -> None:
        state = self._store.state
        self.canvas.notes["scores"] = self.scores.note
        self.welcoming &= self._store.history.undo_label is None and self._store.gesture is None
        inviting = state.pointer.tool == "point" and mode_of(state) is None
        wanted = inviting and (self.welcoming or not state.document.data.n)
        self.canvas.hint = "Click anywhere to add a point." if wanted else ""
