"""The panel that shows the inside of the model, and hands its gestures to that inside's controls."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtGui import QKeyEvent

from regviz.figures.figure import Chart
from regviz.figures.panels.basis import inside_of, subject
from regviz.models.traits import Inside
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.stages import LastStage
from regviz.scene.controls import put_away
from regviz.scene.state import State
from regviz.ui.panels.insides.controls import InsideControls
from regviz.ui.panels.insides.transport import StageTransport
from regviz.ui.panels.panel import PicturePanel, subclass_in
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.theme import ANY_HEIGHT, theme_of
from regviz.ui.widgets.controls import label, say
from regviz.ui.widgets.touch import Drag, Touch


class BasisPanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine, "Basis functions", "Weights of the basis functions")
        self.bars, self._caption = self.plots[1], label(look="muted", wrap=True)
        self._made: dict[Inside, InsideControls] = {}
        self.tools.addWidget(self.offers.control("mode"))
        for index, plot in enumerate(self.plots):
            self.body.addWidget(plot, 1)
            plot.on_press = partial(self._press, index)
            plot.on_key = partial(self._key, index)
            plot.hovered.connect(partial(self._hover, index))
        self.body.addWidget(self._caption)
        self.transport = StageTransport(store)
        self.body.addWidget(self.transport)
        self.controls = self._controls_for(inside_of(store.state))

    def wants(self, state: State) -> Sequence[Query[Any]]:
        self.watches = (*subject(state).WATCHES, "playing_to", "dragged_from")  # not every move of the pointer
        model, away = state.document.model, put_away(self.name, state.staging.controls)
        plays = model.traits.stage_name and not state.hides_own_fit and "buttons" not in away
        return [*super().wants(state), *([LastStage(model, state.document.data)] if plays else [])]

    def present(self, state: State, results: Results) -> None:
        self.controls = self._controls_for(inside_of(state))
        super().present(state, results)
        for made in self._made.values():
            for widget in filter(None, (made.tools, made.head, made.foot)):
                widget.setVisible(made is self.controls)
        most = self.controls.lower_height
        self.bars.setMaximumHeight(ANY_HEIGHT if most is None else theme_of(self).px(most))
        self.body.setStretchFactor(self.plot, 1 if most is None else 3)
        say(self._caption, self.picture.caption)
        last = results.value(LastStage) or 0
        self.transport.setVisible(plays := last > state.document.model.traits.first_stage)
        if plays:
            self.transport.show_stages(last)
        self.controls.present()

    def resizeEvent(self, _: object) -> None:
        self.controls.resized()

    def has_room_for_plots(self) -> bool:
        return self.controls.leaves_room_for_plots()

    def on_screen(self, chart: Chart) -> Chart:
        return self.controls.on_screen(chart)

    def _controls_for(self, inside: Inside) -> InsideControls:
        if inside not in self._made:
            made = self._made[inside] = subclass_in(f"regviz.ui.panels.insides.{inside.value}", InsideControls)(self)
            if made.tools is not None:
                self.tools.addWidget(made.tools)
            if made.head is not None:
                self.body.insertWidget(0, made.head)
            if made.foot is not None:
                self.body.insertWidget(self.body.indexOf(self.transport), made.foot)
        return self._made[inside]

    def _press(self, plot: int, touch: Touch) -> Drag | None:
        return self.controls.press(plot, touch)

    def _key(self, plot: int, event: QKeyEvent) -> bool:
        return self.controls.key(plot, event)

    def _hover(self, plot: int, touch: Touch | None) -> None:
        self.controls.hover(plot, touch)
