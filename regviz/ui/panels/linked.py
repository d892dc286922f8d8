"""What the panels that are linked to the points share: a rubber band, and a caption that holds still."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from regviz.arrays import Floats, Ints
from regviz.figures.marks import Boxes
from regviz.scene.state import no_points
from regviz.ui.paint.surface import Viewport
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import styled
from regviz.ui.widgets.plot import Plot
from regviz.ui.widgets.touch import Drag, Touch

_LEAST_BAND = 6  # pixels; less is a click that slipped


class SteadyCaption(QLabel):
    """Its height follows its usual words alone, so that a passing remark cannot move the plot under the pointer."""

    def __init__(self, name: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True, alignment=Qt.AlignmentFlag.AlignTop)
        styled(self, "muted").setObjectName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._usual = self._passing = ""

    def say(self, usual: str) -> None:
        self._usual = usual
        self._follow()

    def remark(self, passing: str) -> None:
        self._passing = passing
        self._follow()

    def _follow(self) -> None:
        metrics, room = self.fontMetrics(), QRect(0, 0, self.width(), 1000)
        lines = 2 if self.width() < 130 * metrics.averageCharWidth() else 1
        needed = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, self._usual).height()
        self.setFixedHeight(max(min(needed, 4 * metrics.lineSpacing()), lines * metrics.lineSpacing()) + 2)
        self.setText(self._passing or self._usual)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._follow()


def band(
    store: Store,
    plot: Plot,
    start: Touch,
    frame: Viewport,
    places: tuple[Ints, Floats, Floats],
    click: Callable[[], object],
) -> Drag:
    """Selects among the points of these ids, x and y in a frame. With Shift it adds. Without a move it is a click."""
    gesture, (ids, x, y) = store.begin("Select"), places
    kept, banded = store.pointer.selection if start.shift else no_points(), False

    def move(to: Touch) -> None:
        nonlocal banded
        banded = banded or (to.pixel - start.pixel).manhattanLength() >= _LEAST_BAND
        if banded and gesture.live:
            (left, right), (low, high) = map(sorted, zip(frame.place(start.pixel), frame.place(to.pixel), strict=True))
            inside = ids[(x >= left) & (x <= right) & (y >= low) & (y <= high)]
            store.point(selection=np.union1d(kept, inside) if len(kept) else inside)
        plot.draw("band", [Boxes(start.x, start.y, to.x, to.y, alpha=0.08, outlined=True)] * (banded and gesture.live))

    def finish() -> None:
        clicked = gesture.live and not banded
        plot.draw("band", ())
        gesture.commit()
        if clicked:
            click()

    return Drag(move, finish)
