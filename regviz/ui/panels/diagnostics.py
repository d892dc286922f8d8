"""The diagnostics: pointing at a point, picking it with a click or the keys, and a rubber band."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from regviz.arrays import Floats, Ints
from regviz.figures import examined
from regviz.figures.figure import Chart
from regviz.figures.marks import Dots
from regviz.queries.diagnostics import Spotted
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.state import State, no_points
from regviz.ui.panels.linked import SteadyCaption, band
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.widgets.touch import ARROWS, GRAB_RADIUS, Drag, Touch, nearest

_WORTH_CACHING = 300
_HINT = "Point at a dot to see the fit without it. Click, or drag a box, to select."
_KEYS = "Up and Down go through the points from the most extreme. Left and Right go across the plot."


class DiagnosticsPanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine)
        self.tools.addWidget(self.offers.control("kind"))
        self.caption = SteadyCaption("diagnostics-caption")
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.caption)
        self._hovered: int | None = None
        self._examiner = _Examiner(self)
        self.plot.setAccessibleDescription(f"{_HINT} {_KEYS}")
        self.plot.on_press, self.plot.on_key = self._press, self._key
        self.plot.hovered.connect(self._hover)
        for layer in ("backdrop", "marks", "band", "card"):
            self.plot.draw(layer, ())
        store.changed.connect(self._let_go)
        engine.add(self._examiner)

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        self.caption.say(self.picture.caption or (_HINT if self._places() else ""))
        self._examiner.present(state, self._examiner.results)

    def on_screen(self, chart: Chart) -> Chart:
        """Many points are kept as a picture, so that pointing and selecting need not paint them again."""
        dots = chart.keyed().get("points")
        if not isinstance(dots, Dots) or np.size(dots.x) <= _WORTH_CACHING:
            return chart
        *still, selection = chart.marks
        drawn_from = self.results.query(Spotted), self.store.view.veils, self.store.view.axes, chart.figure
        return replace(chart, backdrop=still, marks=[selection], backdrop_from=drawn_from)

    def _places(self) -> tuple[Ints, Floats, Floats] | None:
        dots = self.plot.chart.keyed().get("points")
        if not isinstance(dots, Dots) or dots.ids is None:
            return None
        return dots.ids, np.asarray(dots.x), np.asarray(dots.y)

    def _under(self, touch: Touch) -> int | None:
        if (places := self._places()) is None:
            return None
        (ids, x, y), frame = places, touch.frame
        near = np.flatnonzero(np.abs(x - touch.x) < GRAB_RADIUS * (frame.x.high - frame.x.low) / frame.rect.width())
        found = nearest(touch, frame.px(x[near]), frame.py(y[near]))
        return None if found is None else int(ids[near[found]])

    def _hover(self, touch: Touch | None) -> None:
        hovered = None if touch is None or self.plot.dragging else self._under(touch)
        if hovered != self._hovered:
            self._hovered, selection = hovered, self.store.pointer.selection
            cursor = Qt.CursorShape.ArrowCursor if hovered is None else Qt.CursorShape.PointingHandCursor
            self.plot.viewport().setCursor(cursor)
            picked = int(selection[0]) if len(selection) == 1 else None
            self.store.point(examined=picked if hovered is None else hovered)

    def _let_go(self) -> None:
        """Once the pointer has left it, a point is examined only while it is the selection, and lies still."""
        pointer = self.store.pointer
        if pointer.examined not in (None, self._hovered):
            picked = len(pointer.selection) == 1 and pointer.selection[0] == pointer.examined
            if not picked or pointer.dragged_from is not None:
                self.store.point(examined=None)

    def _press(self, touch: Touch) -> Drag | None:
        if (places := self._places()) is None or touch.button != Qt.MouseButton.LeftButton:
            return None
        hit = self._under(touch)
        return band(self.store, self.plot, touch, touch.frame, places, lambda: self._pick(hit, adding=touch.shift))

    def _pick(self, row_id: int | None, *, adding: bool = False) -> None:
        picked = no_points() if row_id is None else np.array([row_id])
        selection = np.setxor1d(self.store.pointer.selection, picked) if adding else picked
        self.store.point(selection=selection, examined=row_id)

    def _key(self, event: QKeyEvent) -> bool:
        step, places, spots = ARROWS.get(Qt.Key(event.key())), self._places(), self.results.value(Spotted)
        if step is None or places is None or spots is None or not len(spots.plotted):
            return False
        (ids, x, _), stride = places, step[0] or -step[1]
        order = spots.plotted[np.argsort(x[spots.plotted], kind="stable")] if step[0] else spots.extremes()
        now = np.flatnonzero(ids[order] == self.store.pointer.examined)
        place = min(max(now[0] + stride, 0), len(order) - 1) if len(now) else -(step[0] < 0)
        self._hovered = None
        self._pick(int(ids[order[place]]))
        return True


class _Examiner(Presenter):
    """Apart from the panel, so that a move of the pointer makes no new picture."""

    watches = ("examined",)

    def __init__(self, panel: DiagnosticsPanel) -> None:
        self._panel, self.results = panel, Results({}, {})

    def is_shown(self) -> bool:
        return self._panel.is_shown()

    def wants(self, state: State) -> Sequence[Query[Any]]:
        return examined.wants(state)

    def present(self, state: State, results: Results) -> None:
        panel, self.results = self._panel, results
        spots = panel.results.value(Spotted)
        card = [] if spots is None else examined.card(state, results, panel.plot.chart, spots)
        panel.plot.draw("card", card)
        panel.caption.remark(examined.sentence(state, results) if card else "")
