"""The Loss panel: Huber's threshold is dragged sideways, and a quantile's arm up and down."""

from regviz.figures.panels.loss import GRIP_AT
from regviz.models.loss import HuberLoss, QuantileLoss
from regviz.queries.costs import Costed
from regviz.scene import edits
from regviz.ui.panels.panel import PlainPanel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.widgets.touch import GRAB_RADIUS, Drag, Touch


class LossPanel(PlainPanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine)
        self.plot.on_press = self._press

    def _press(self, touch: Touch) -> Drag | None:
        if (name := self._grabbed(touch)) is None:
            self._select(touch)
            return None
        gesture, reach = self.store.begin(f"Change {name}"), touch.frame.x.high

        def move(to: Touch) -> None:
            if name == "threshold":
                value = float(f"{min(max(abs(to.x), reach / 200), reach):.3g}")
            else:
                value = min(max(round(to.y / (2 * GRIP_AT * reach), 2), 0.01), 0.99)
            gesture.preview(lambda document: edits.set_parameter(document, name, value))

        return Drag(move, gesture.commit)

    def _grabbed(self, touch: Touch) -> str | None:
        """The parameter whose grip is there."""
        found, frame, near = self.results.value(Costed), touch.frame, GRAB_RADIUS * self.plot.theme_used.mark_scale
        loss = found.loss if found and self.results.fresh(Costed) and self.store.state.shows_fit else None
        if isinstance(loss, HuberLoss):
            bend = min(loss.bend, frame.x.high)
            return "threshold" if abs(frame.px(abs(touch.x)) - frame.px(bend)) <= near else None
        if type(loss) is QuantileLoss:
            x = GRIP_AT * frame.x.high
            away = touch.pixel - frame.pixel(x, 2 * loss.quantile * x)
            return "quantile" if away.manhattanLength() <= 2 * near else None
        return None
