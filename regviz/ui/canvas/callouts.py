"""Writing a call-out: a click on a point, a curve or a bubble opens a box for its words."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from regviz.figures.axis import round_step, snapped
from regviz.figures.callouts import height_at, named_curves, named_dots
from regviz.scene import edits
from regviz.scene.document import Annotation
from regviz.scene.schema import LONGEST_CALLOUT
from regviz.ui.paint.labels import bubble_of
from regviz.ui.state.store import Store
from regviz.ui.theme import GAP
from regviz.ui.widgets.controls import described
from regviz.ui.widgets.plot import Plot
from regviz.ui.widgets.touch import GRAB_RADIUS, Touch, nearest


class CalloutBox(QLineEdit):
    def __init__(self, store: Store, plot: Plot, lab: str = "") -> None:
        super().__init__(plot, maxLength=LONGEST_CALLOUT, placeholderText="Say it, then Enter")
        described(self, "Call-out", "The call-out’s words. With none, it is removed.").setObjectName("call-out")
        self._store, self._plot, self._prefix = store, plot, lab and f"{lab}/"
        self._writing: Annotation | None = None
        self.editingFinished.connect(self._finish)
        self.hide()

    def press(self, touch: Touch, row_id: int | None = None) -> None:
        self._finish()
        existing = self._bubble_under(touch)
        if touch.secondary:
            self._store.apply("Remove call-out", lambda d: edits.call_out(d, Annotation(""), existing))
        elif callout := existing or self._on_point(touch, row_id) or self._on_curve(touch):
            self._open(callout, touch.pixel)
        else:
            self._store.told.emit("A call-out belongs to a point or a curve. Click on one.")

    def _bubble_under(self, touch: Touch) -> Annotation | None:
        plot = self._plot
        hit = (m for m in plot.wording.remarks if bubble_of(m, plot.frame, plot.theme_used).contains(touch.pixel))
        return next((self._store.document.callouts[int(mark.key.split()[-1])] for mark in hit), None)

    def _on_point(self, touch: Touch, row_id: int | None) -> Annotation | None:
        for key, places in named_dots(self._plot.marks()).items() if self._prefix else ():
            if (index := nearest(touch, touch.frame.px(places[:, 0]), touch.frame.py(places[:, 1]))) is not None:
                return Annotation("", None, self._prefix + key, index)
        return None if row_id is None else Annotation("", row_id)

    def _on_curve(self, touch: Touch) -> Annotation | None:
        frame, reach = touch.frame, 2 * GRAB_RADIUS * self._plot.theme_used.mark_scale
        across = touch.pixel.x() + np.linspace(-reach, reach, 21)  # a steep curve is near only from the side
        xs = [frame.place(QPointF(pixel, 0))[0] for pixel in across]
        closest: tuple[float, Annotation | None] = (reach, None)
        has_curves, step = (
            self._prefix or self._store.view.shows_output,
            round_step((frame.x.high - frame.x.low) / 2000),
        )
        for key, curve in named_curves(self._plot.marks()).items() if has_curves else ():
            ups = frame.py(np.array([height_at(curve, x) for x in xs]))
            distances = np.nan_to_num(np.hypot(across - touch.pixel.x(), ups - touch.pixel.y()), nan=np.inf)
            if distances.min() <= closest[0]:
                x = snapped(xs[int(distances.argmin())], step)
                closest = float(distances.min()), Annotation("", None, self._prefix + key, x)
        return closest[1]

    def _open(self, callout: Annotation, pixel: QPointF) -> None:
        self._writing = callout
        self.setText(callout.text)
        self.ensurePolished()
        width, height = min(self._plot.theme_used.px(240), self._plot.width()), self.sizeHint().height()
        left = min(round(pixel.x()) + 2 * GAP, self._plot.width() - width)
        self.setGeometry(left, max(round(pixel.y()) - height - 2 * GAP, 0), width, height)
        self.show()
        self.setFocus()
        self.selectAll()

    def _finish(self) -> None:
        if (callout := self._writing) is not None:
            self._close()
            written = Annotation(self.text(), callout.row, callout.curve, callout.x)
            self._store.apply("Call-out", lambda d: d if written == callout else edits.call_out(d, written, callout))

    def _close(self) -> None:
        self._writing = None
        self._plot.setFocus()
        self.hide()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            if event.type() == QEvent.Type.KeyPress:
                self._close()
            event.accept()
            return True
        return super().event(event)
