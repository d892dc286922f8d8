"""Drawing a sample from a known function."""

from functools import partial

from regviz.data.generators import SHAPES, SKETCHED
from regviz.queries.results import Results
from regviz.scene.state import State
from regviz.ui.canvas.tools import sketch
from regviz.ui.panels.panel import Panel
from regviz.ui.state.drawing_samples import generated, offer_shape, redraw
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import IconButton, Picker, column, holder, label, row, scrolling
from regviz.ui.widgets.form import ControlGrid, Form

_NONE = "none"


class GeneratorPanel(Panel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine)
        self._grid = ControlGrid()
        self._form = Form(store, self._grid, "generator", lambda document: document.generator, partial(generated, self))
        self._shape = Picker("Function", "The true function to draw points from. They replace the current points.")
        self._shape.setObjectName("generator-picker")
        self._shape.picked.connect(self._choose)
        self._redraw = IconButton(
            "dices",
            "Redraw",
            partial(redraw, self, store),
            "Draw a new sample of the same kind.",
            "Redraw",
        )
        self._redraw.setObjectName("redraw")
        self._words = label(
            "With a generator the true function is known, so the true test error is too.", "muted", wrap=True
        )
        top = row(self._shape, self._redraw)
        top.setStretch(0, 1)
        self.body.addWidget(scrolling(holder(column(top, self._grid, self._words, None))))

    def present(self, state: State, results: Results) -> None:
        generator = state.document.generator
        shapes = {name: shape.title for name, shape in SHAPES.items()} | {SKETCHED: "Sketch your own…"}
        self._shape.offer(shapes if generator else {_NONE: "Choose a function…", **shapes})
        self._shape.select(generator.shape if generator else _NONE)
        self._form.show(generator, without=("shape", "seed"))
        self._grid.arrange(self._form.controls)
        self._redraw.setVisible(generator is not None)
        self._words.setVisible(generator is None)

    def _choose(self, shape: str) -> None:
        store = self.store
        if shape == SKETCHED:
            sketch.start(store, "truth")
        elif shape in SHAPES:
            offer_shape(self, store, shape)
        self.engine.invalidate(self)
