"""The middle of the window: the scores over the canvas and, for several inputs, the other ways to see them."""

from PySide6.QtWidgets import QFrame, QWidget

from regviz.figures.canvas import held_variables
from regviz.scene.controls import put_away
from regviz.ui.canvas.buttons import ViewButtons
from regviz.ui.canvas.canvas import Canvas
from regviz.ui.canvas.held import HeldSliders
from regviz.ui.canvas.inputs import InputsBar
from regviz.ui.canvas.modes import ModeBar
from regviz.ui.canvas.scores import Scores
from regviz.ui.canvas.solid import SolidView
from regviz.ui.canvas.views import agreement_view
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.theme import GAP, PAD, TIGHT
from regviz.ui.widgets.controls import column, label, row, say
from regviz.ui.widgets.plot import Plot


class Stage(QFrame):
    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__()
        self.setProperty("surface", "card")
        self._store, self._engine = store, engine
        self.buttons = ViewButtons(store)
        self.scores, self.mode_bar = Scores(engine, self.buttons), ModeBar(store)
        for score in (self.scores.train, self.scores.held):
            score.pressed.connect(lambda name: store.look(veils=store.view.veils.lifting(name)))
        engine.presented.connect(self._pass_notes)
        self.canvas = Canvas(store, engine)
        engine.add(self.scores)
        engine.add(self.mode_bar)
        engine.add(self.buttons)
        self._plots = row(self.canvas)
        self._notice = label(look="notice", wrap=True)  # for what the canvas would say, while it is hidden
        self._layout = column(self.scores, self.mode_bar, self._plots, self._notice, gap=TIGHT)
        self._layout.setStretchFactor(self._plots, 1)
        self._layout.setContentsMargins(PAD, TIGHT, GAP, TIGHT)
        self.setLayout(self._layout)
        self._notice.hide()
        self._parts: dict[str, QWidget] = {}
        self._arranged: object = None
        store.changed.connect(self._arrange)
        self._arrange()

    def _arrange(self) -> None:
        view = self._store.view
        several, picture = len(view.ranges) > 2, view.picture
        bare = "views" in put_away("inputs", self._store.state.staging.controls)
        if (several, picture, len(view.ranges), bare) == self._arranged:
            return
        self._arranged = several, picture, len(view.ranges), bare
        if several and not self._parts:
            self._add_parts()
        had_focus = isinstance(focused := self.focusWidget(), Plot) and focused.hasFocus()
        self.canvas.setVisible(picture in ("slice", "map", "both"))
        wanted = {
            "bar": several and not bare,
            "solid": picture in ("3d", "both"),
            "agreement": picture == "actual",
            "held": bool(held_variables(view)) and not bare,
        }
        for name, part in self._parts.items():
            part.setVisible(wanted[name])
        if had_focus:
            next(plot for plot in (self.canvas, *self._other_plots()) if not plot.isHidden()).setFocus()
        self._engine.invalidate()

    def _other_plots(self) -> list[Plot]:
        return [part for part in self._parts.values() if isinstance(part, Plot) and not part.isHidden()]

    def _add_parts(self) -> None:
        """Those for several inputs, made when they are first needed."""
        store = self._store
        bar, solid, agreement, held = InputsBar(store), SolidView(store), agreement_view(store), HeldSliders(store)
        self._parts = {"bar": bar, "solid": solid, "agreement": agreement, "held": held}
        self._layout.insertWidget(1, bar)
        self._plots.addWidget(solid)
        self._plots.addWidget(agreement)
        self._layout.addWidget(held)
        for part in (bar, solid, agreement, held):
            self._engine.add(part)

    def _pass_notes(self) -> None:
        state = self._store.state
        self.canvas.fit_note = self.scores.note
        say(self._notice, self.scores.note if self.canvas.isHidden() else "")
        inviting = state.pointer.tool == "point" and state.mode is None and state.shown_fold is None
        inviting &= not state.document.locked
        wanted = inviting and not state.document.data.n
        self.canvas.hint = "Click anywhere to add a point." if wanted else ""
