"""The landscape's panel. Its draggable point is the fit by hand, so the canvas moves with it."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from regviz.arrays import Floats
from regviz.figures import valleys
from regviz.figures.camera import Camera
from regviz.figures.figure import Chart
from regviz.figures.panels import landscape
from regviz.params import Number
from regviz.queries.landscape import Terrain
from regviz.queries.results import Results
from regviz.scene.controls import put_away
from regviz.scene.settings import LandscapeSettings
from regviz.scene.state import State
from regviz.scene.view import ZOOM_STEP
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.panels.valleys import ADVICE, nudge, press
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Edit, Store
from regviz.ui.theme import TIGHT, spelt_for, theme_of
from regviz.ui.widgets.controls import ButtonRow, IconButton, LiveText, as_tooltip, holder, label, row, say, styled
from regviz.ui.widgets.touch import ARROWS, Drag, Touch, rotation, turned_by_key

_ROOMY = 340  # pixels of height that leave room for whole sentences
_KEYED = 270  # and for a legend


class LandscapePanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine)
        self.views = self.offers.control("view")
        self.measure = ButtonRow({"likelihood": ("ln L", LandscapeSettings.param("measure").help)})
        self.measure.picked.connect(self._toggle_measure)
        self.tools.addWidget(self.views)
        self.tools.addWidget(self.measure)
        self._shape, self._words, self._held = LiveText(), label(look="muted", wrap=True), LiveText()
        self.across, self.up = self.offers.control("across"), self.offers.control("up")
        self._choice = holder(row(self.across, self.up, self._held, gap=TIGHT))
        closer = IconButton("zoom-in", "Zoom in on the best fit", lambda: self._zoom(ZOOM_STEP**2))
        further = IconButton("zoom-out", "Zoom out", lambda: self._zoom(ZOOM_STEP**-2))
        self._footer = holder(row(self._shape, styled(further, "tight"), styled(closer, "tight"), gap=0))
        self.body.addWidget(self.plot, 1)
        for widget in (self._choice, self._footer, self._words):
            self.body.addWidget(widget)
        self.plot.on_press, self.plot.on_key = self._press, self._key
        self.plot.on_zoom, self.plot.zoom_per_notch = lambda _, factor: self._zoom(factor), ZOOM_STEP

    @property
    def _terrain(self) -> Terrain | None:
        return landscape.shown_terrain(self.store.state, self.results)

    @property
    def _settings(self) -> LandscapeSettings:
        return self.store.view.settings(LandscapeSettings)

    @property
    def _roomy(self) -> bool:
        return self.height() >= theme_of(self).px(_ROOMY)

    @property
    def _away(self) -> frozenset[str]:
        return put_away(self.name, self.store.state.staging.controls)

    def on_screen(self, chart: Chart) -> Chart:
        if (terrain := self._terrain) and "buttons" in self._away:  # the shape's line has gone with them
            chart = landscape.named(chart, terrain)
        return chart if self.height() >= theme_of(self).px(_KEYED) else landscape.terse(chart)

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        terrain, roomy = self._terrain, self._roomy
        self.measure.select(self._settings.measure)
        self.views.setEnabled(terrain is not None and len(terrain.window) == 2)
        self.measure.setEnabled(terrain is not None and terrain.plane.objective.is_quadratic)
        self._footer.setVisible(terrain is not None and "buttons" not in self._away)
        self.tool_bar.setVisible("views" not in self._away)
        # A lesson has words of its own, and two inputs leave it only one pair of weights worth showing.
        taught = state.staging.in_lesson
        self._choice.setVisible(
            "across" in self.picture.offers and bool(not taught or (terrain and terrain.plane.held))
        )
        say(self._words, landscape.explanation(terrain) if terrain and roomy and not taught else "")
        if terrain is not None:
            for picker in (self.across, self.up):
                picker.setMaximumWidth(theme_of(self).px(300 if roomy else 150))  # the axes spell the names out
            self._held.setText("")
            held = "" if roomy else landscape.held_weights(terrain, values=False)
            self._shape.setText(f"{landscape.shape(terrain)[0]} {held}".strip())
            self._footer.setToolTip(as_tooltip(spelt_for(self, landscape.explanation(terrain))))
        self.measure.setVisible(not valleys.applies(state))
        if land := valleys.shown_land(state, results):
            self.views.setEnabled(len(land.axes) == 2)
            self._footer.setVisible("buttons" not in self._away)
            self._footer.setToolTip("")
            self._held.setText(valleys.others(land))
            self._shape.setText(ADVICE)

    def resizeEvent(self, _: object) -> None:
        self.engine.invalidate(self)

    def _toggle_measure(self) -> None:
        self.store.adjust(LandscapeSettings, measure="likelihood" if self._settings.measure == "loss" else "loss")

    def _zoom(self, factor: float) -> None:
        limits = LandscapeSettings.param("zoom")
        assert isinstance(limits, Number)
        self.store.adjust(LandscapeSettings, zoom=min(max(self._settings.zoom * factor, limits.low), limits.high))

    def _turn(self, camera: Camera) -> None:
        self.store.adjust(LandscapeSettings, turn=camera.turn, tilt=camera.tilt)

    def _press(self, touch: Touch) -> Drag | None:
        if land := valleys.shown_land(self.store.state, self.results):
            return press(self.store, land, touch, self._turn)
        if (terrain := self._terrain) is None or touch.secondary:
            return None
        if camera := landscape.camera_of(self.store.state, terrain):
            return rotation(touch, camera, self._turn)
        gesture, (x, y) = self.store.begin("Move your fit"), (touch.frame.x, touch.frame.y)

        def move(to: Touch) -> None:
            gesture.preview(_moved_to(terrain, np.clip([to.x, to.y], [x.low, y.low], [x.high, y.high])))

        move(touch)
        return Drag(move, gesture.commit)

    def _key(self, event: QKeyEvent) -> bool:
        if (land := valleys.shown_land(self.store.state, self.results)) and (arrow := ARROWS.get(Qt.Key(event.key()))):
            nudge(self.store, land, arrow, self._turn, merge=event.isAutoRepeat())
            return True
        if (terrain := self._terrain) is None or (arrow := ARROWS.get(Qt.Key(event.key()))) is None:
            return False
        if camera := landscape.camera_of(self.store.state, terrain):
            self._turn(turned_by_key(camera, arrow))
        else:
            hand = landscape.hand_place(self.store.state, terrain)
            start = terrain.plane.best if hand is None else hand
            place = start + np.ptp(terrain.window, axis=1) / 100 * arrow[: len(start)]
            self.store.apply("Move your fit", _moved_to(terrain, place), merge=event.isAutoRepeat())
        return True


def _moved_to(terrain: Terrain, place: Floats) -> Edit:
    plane = terrain.plane
    hand = plane.objective.to_hand(plane.weights(place[: len(plane.axes)]))
    return lambda document: replace(document, hand=hand)
