"""The bias and variance panel: a click or a drag sets the parameter."""

import numpy as np

from regviz.figures.panels import bias_variance
from regviz.queries.results import Results
from regviz.scene import edits
from regviz.scene.state import State
from regviz.ui.canvas.tools import sketch
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import IconButton, label, row
from regviz.ui.widgets.touch import Drag, Touch


class BiasVariancePanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine)
        self._sketch = IconButton("pencil", "Sketch the true function", lambda: sketch.start(store, "truth"))
        self._words = label(look="muted", wrap=True)
        self.plot.on_press = self._press
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self._words)
        self.add_foot(row(self.offers.control("redraw"), self.offers.control("repeats"), None, self._sketch, gap=4))

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        self._sketch.setVisible(state.document.data.d == 1)
        self._words.setText(self.picture.caption)
        self._words.setEnabled(not self.picture.stale)

    def _press(self, touch: Touch) -> Drag | None:
        if (shown := bias_variance.varied(self.store.state, self.results)) is None:
            return None
        (name, values, _), gesture = shown, self.store.begin(f"Change {shown[0]}")

        def move(to: Touch) -> None:
            nearest = values[int(np.argmin(np.abs(to.frame.px(np.array(values, float)) - to.pixel.x())))]
            gesture.preview(lambda document: edits.set_parameter(document, name, nearest))

        move(touch)
        return Drag(move, gesture.commit)
