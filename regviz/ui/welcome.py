"""The first screen's guidance: three ways in, over the canvas, and a sentence on each panel."""

from functools import partial

from PySide6.QtCore import QEvent, QMargins, QObject, QPoint, QRect
from PySide6.QtWidgets import QFrame

from regviz.notation import WEIGHT
from regviz.ui.theme import GAP, TIGHT, theme_of
from regviz.ui.widgets.controls import IconButton, row
from regviz.ui.window import Window

_WAYS_IN = {  # by the command that each runs
    "clear": (
        "circle-plus",
        "Place points",
        "Start on an empty canvas. Or just click, to add to these points.",
    ),
    "gallery": ("graduation-cap", "Start a lesson", "Guided lessons, with questions that check themselves."),
    "open": ("folder-open", "Open data", "A CSV file or a workbook. You can also drop one on the window."),
}
_REMARKS = {
    "basis": f"The curve adds up these shapes, each times its weight {WEIGHT}. Here z is just x, rescaled.",
    "fold-errors": "Each part of the points is hidden from the fit in turn. A bar is its mean squared error (MSE).",
}


class Welcome(QFrame):
    """The ways in go at the first thing that is done. The sentences stay for as long as they are true."""

    def __init__(self, window: Window) -> None:
        super().__init__(canvas := window.stage.canvas)
        self.setObjectName("welcome")
        self.setProperty("surface", "tint")
        self._window, self._first, self._subject = window, window.store.state, _subject(window)
        self.setLayout(buttons := row(gap=GAP, margin=TIGHT + 2))
        for name, (picture, title, tip) in _WAYS_IN.items():
            made = IconButton(picture, title, partial(self._enter, name), tip, title)
            made.setObjectName(f"welcome-{name}")
            buttons.addWidget(made)
        for name, words in _REMARKS.items():
            window.workspace.cards[name].explain(words)
        canvas.framed.connect(self._place)
        canvas.viewport().installEventFilter(self)
        window.store.changed.connect(self._follow)
        window.appearance.changed.connect(self._leave)
        self.show()
        self._place()

    def _enter(self, command: str) -> None:
        self.hide()
        self._window.stage.canvas.setFocus()
        self._window.bars.actions[command].trigger()

    def _place(self) -> None:
        """At the foot of the plot: in the middle or, if it would cover a point there, at the left."""
        frame, data, gap = self._window.stage.canvas.frame, self._first.document.data, theme_of(self).px(GAP)
        room, box = frame.rect.toRect(), QRect(QPoint(), self.sizeHint())
        if self.isVisible() and self._window.school.width_taken:  # an editor has opened
            self.hide()
        box.moveBottomLeft(room.bottomLeft() + QPoint(gap, -gap))
        places = box.translated(room.center().x() - box.center().x(), 0), box
        points = [frame.pixel(x, y).toPoint() for x, y in zip(data.column(0).tolist(), data.y.tolist(), strict=True)]
        margins = QMargins(gap, gap, gap, gap)
        self.setGeometry(min(places, key=lambda place: sum(map(place.marginsAdded(margins).contains, points))))

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress:
            self.hide()
        return False

    def _follow(self) -> None:
        state, first = self._window.store.state, self._first
        if state.document is not first.document or state.view != first.view or state.pointer.tool != first.pointer.tool:
            self.hide()
        if _subject(self._window) != self._subject:
            self._leave()

    def _leave(self) -> None:
        for name in _REMARKS:
            self._window.workspace.cards[name].explain("")
        self.hide()
        self.deleteLater()


def _subject(window: Window) -> object:
    state = window.store.state
    model, view = state.document.model, state.view
    settings = {name: value for name, value in model.values().items() if name != model.complexity}
    return type(model), settings, state.document.scheme.name, view.panels, view.changed_settings, state.staging
