"""The status bar: what the tool does, quiet notices, slow work, and the count and the pointer's place."""

from PySide6.QtWidgets import QProgressBar, QStatusBar

from regviz import text
from regviz.figures.places import settled
from regviz.queries.results import Results
from regviz.scene.state import State
from regviz.ui.canvas.tools import TOOLS
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.theme import GAP, theme_of
from regviz.ui.widgets.controls import LiveText, as_tooltip, button, described, label, say

_WHAT_IF = "Point or tap to preview the fit with a point there. Turn “What if?” off to add points again."
_LOCKED = "Click an axis title to change its column or take its log. Right-click a point to exclude it."
_PICTURE_HINTS = {
    "3d": "Drag the background to turn the view, or a point to change its y. Add points on the map.",
    "actual": "Points on the diagonal are predicted exactly. Add points on a map or a slice.",
}


class StatusBar(QStatusBar, Presenter):
    watches = ("tool", "hover", "selection", "what_if", "sketching")

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(sizeGripEnabled=False)
        self.setContentsMargins(GAP, 0, GAP, 0)
        self._engine = engine
        self._hint, self._place, self.count = LiveText(), LiveText(right=True), label(look="muted")
        self._remarks = label(look="muted")
        self._remarks.setObjectName("point-remarks")
        self.count.setObjectName("point-count")
        self._bar = described(QProgressBar(maximum=1000, textVisible=False), "Progress")
        self._bar.setFixedWidth(120)
        self._cancel = button("Cancel", "Stop the work in progress.", engine.cancel_work)
        self._resume = button("Resume", "Start the cancelled work again.", engine.resume_work)
        self.addWidget(self._hint, 1)
        for widget in (self._bar, self._cancel, self._resume, self._place, self._remarks, self.count):
            self.addPermanentWidget(widget)
        for small in (self._cancel, self._resume):
            small.setStyleSheet("padding: 0 8px")
        self._show_progress(None)
        engine.progressed.connect(self._show_progress)

    def present(self, state: State, results: Results) -> None:
        data, origin, pointer = state.document.data, state.document.origin, state.pointer
        locked = state.document.locked and TOOLS[pointer.tool].grabs_points
        tool_hint = _WHAT_IF if pointer.what_if else _LOCKED if locked else TOOLS[pointer.tool].hint
        hint = (
            "Esc leaves this mode."
            if state.mode and not state.staging.holds_mode
            else "Drag to draw, or click the corners."
            if pointer.sketching
            else _PICTURE_HINTS.get(state.view.picture, tool_hint)
        )
        self._hint.setText(hint * (state.view.stage == "canvas"))
        self.count.setVisible(state.view.stage == "canvas")
        parts = [f"{len(pointer.selection)} selected"] * bool(len(pointer.selection))
        parts += filter(None, [state.document.points.remark])
        parts += [f"{text.counted(state.document.skipped, 'row')} skipped"] * bool(state.document.skipped)
        self.count.setText(f"n = {data.n:,}")
        say(self._remarks, "".join(f"{part} · " for part in parts).rstrip() * (state.view.stage == "canvas"))
        self._remarks.setToolTip(as_tooltip(" ".join(origin.notes)))
        place = settled(state, pointer.hover) if pointer.hover else ()
        variables = (data.variables[axis] for axis in state.view.axes)
        if self._place.maximumWidth() != (width := theme_of(self).px(190)):
            self._place.setFixedWidth(width)
        self._place.setText(
            ", ".join(v.shown(at, 4 if v.logged else 12) for at, v in zip(place, variables, strict=False))
        )

    def _show_progress(self, share: float | None) -> None:
        self._bar.setVisible(share is not None)
        self._cancel.setVisible(share is not None)
        self._resume.setVisible(share is None and self._engine.has_cancelled)
        self._bar.setValue(int(1000 * (share or 0)))
