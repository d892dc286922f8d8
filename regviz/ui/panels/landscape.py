"""The loss over two weights. Its draggable point is the fit by hand, so the canvas moves with it."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent

from regviz import text
from regviz.arrays import Floats
from regviz.queries.descent import Descent, shown_step
from regviz.queries.landscape import Landscape, Terrain
from regviz.queries.query import Query
from regviz.scene.view import ZOOM_STEP
from regviz.ui.panels import landscape_charts as charts
from regviz.ui.panels.descent_words import diverging
from regviz.ui.panels.panel import HIDDEN_FIT, Panel
from regviz.ui.plot.camera import Camera, rotation
from regviz.ui.plot.export import Poster
from regviz.ui.plot.figure import Figure
from regviz.ui.plot.plot import Drag, Plot, Touch
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import Edit, State, Store
from regviz.ui.theme import TIGHT, theme_of
from regviz.ui.widgets.controls import ButtonRow, IconButton, LiveText, as_tooltip, holder, label, row, say, styled

_VIEWS = {
    "contours": ("Map", "Lines of equal loss. Drag anywhere to try those weights on the canvas."),
    "surface": ("3-D", "The loss as a surface. Drag to turn it."),
}
_LIKELIHOOD = "Show the Gaussian log-likelihood, which peaks where the loss is least."
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
_TURN = 300.0  # looks along the usual valley, where one weight rises as the other falls
_ZOOMS = (0.01, 1000.0)
_ROOMY = 340  # pixels of height that leave room for a key and for whole sentences


class LandscapePanel(Panel):
    name = "landscape"

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine)
        self.views, self.measure = ButtonRow(_VIEWS), ButtonRow({"likelihood": ("ln L", _LIKELIHOOD)})
        self.views.picked.connect(lambda key: self.set_option("view", key))
        self.measure.picked.connect(lambda key: self.set_option("measure", "loss" if self._likelihood else key))
        self.tools.addWidget(self.views)
        self.tools.addWidget(self.measure)
        self.plot, self._shape, self._words = Plot("Loss landscape"), LiveText(), label(look="muted", wrap=True)
        self.across = self.option_picker("across", "Weight across", "The weight along the first axis.")
        self.up = self.option_picker("up", "Weight up", "The weight along the second axis.")
        self._held = LiveText()
        self._choice = holder(row(self.across, self.up, self._held, gap=TIGHT))
        closer = IconButton("zoom-in", "Zoom in on the best fit", lambda: self._zoom(ZOOM_STEP**2))
        further = IconButton("zoom-out", "Zoom out", lambda: self._zoom(ZOOM_STEP**-2))
        self._footer = holder(row(self._shape, styled(further, "tight"), styled(closer, "tight"), gap=0))
        self.body.addWidget(self.plot, 1)
        for widget in (self._choice, self._footer, self._words):
            self.body.addWidget(widget)
        self.plot.on_press, self.plot.on_key = self._press, self._key
        self.plot.on_zoom, self.plot.zoom_per_notch = lambda _, factor: self._zoom(factor), ZOOM_STEP
        self.plot.framed.connect(self._follow_size)
        store.changed.connect(self._release_axes)
        self._terrain: Terrain | None = None
        self._travellers = charts.Travellers()
        self._wanted: Landscape | None = None
        self._drawn: object = None
        self._size = self.plot.size()

    @property
    def _likelihood(self) -> bool:
        return self.option("measure", ["loss", "likelihood"]) == "likelihood"

    @property
    def _solid(self) -> bool:
        return self.option("view", _VIEWS) == "surface" and self._terrain is not None and len(self._terrain.window) > 1

    @property
    def _camera(self) -> Camera:
        number = self.store.view.number
        return Camera(number("landscape.turn", -360, 360, _TURN), number("landscape.tilt", 0, 90, Camera.tilt))

    def wants(self, state: State) -> list[Query[Any]]:
        document, view, before = state.document, state.view, self._wanted
        chosen = str(view.options.get("landscape.across", "")), str(view.options.get("landscape.up", ""))
        wanted = Landscape(
            document.model, document.data, chosen, self._likelihood, view.number("landscape.zoom", *_ZOOMS, 1)
        )
        if self.store.gesture and self._terrain and before and (before.window or before.data is not wanted.data):
            wanted = replace(wanted, window=before.window or self._terrain.window)  # until the points are let go
        self._wanted = wanted
        return [wanted, *[Descent.of(document, view)] * ("descent" in view.panels)]

    def present(self, state: State, results: Results) -> None:
        shown = "fit" in state.view.layers
        terrain = self._terrain = results.value(Landscape) if shown else None
        self.views.select("surface" if self._solid else "contours")
        self.measure.select("likelihood" if self._likelihood else None)
        self.views.setEnabled(terrain is not None and len(terrain.window) == 2)
        self.measure.setEnabled(terrain is not None)
        self._footer.setVisible(terrain is not None)
        self._choice.setVisible(terrain is not None and len(terrain.names) > 2)
        if terrain is None:
            self._drawn = None
            self.plot.draw("land", ())
            self.plot.say(results.refusal(Landscape) or HIDDEN_FIT * (not shown))
            say(self._words, "")
            return
        objective, axes, hand = terrain.plane.objective, list(terrain.plane.axes), state.document.hand
        run = results.value(Descent) if "descent" in state.view.panels else None
        self._travellers = charts.Travellers(
            None if hand is None else objective.from_hand(hand)[axes],
            run.weights[: shown_step(state.view) + 1, axes]
            if run and len(run.weights[0]) == len(terrain.names)
            else None,
            run is not None and diverging(run, min(shown_step(state.view), run.last)),
        )
        roomy = self.height() >= theme_of(self).px(_ROOMY)
        self._write(terrain, roomy)
        self._draw(terrain, roomy)

    def _draw(self, terrain: Terrain, roomy: bool) -> None:
        keys = charts.keys(terrain, self._travellers, self._solid) if roomy else ()
        if self._solid:
            self._drawn = None
            self.plot.draw("land", ())
            self.plot.display(Figure(keys=keys), [charts.space(terrain, self._travellers, self._camera)])
            return
        figure = charts.flat_figure(terrain, keys, QRectF(self.plot.rect()), theme_of(self))
        if (terrain, roomy) != self._drawn:
            self._drawn = (terrain, roomy)
            self.plot.draw("land", charts.land(terrain, roomy), cached=True)
        self.plot.display(figure, charts.flat_travellers(terrain, self._travellers, figure))

    def _write(self, terrain: Terrain, roomy: bool) -> None:
        if len(terrain.names) > 2:
            for picker, index in zip((self.across, self.up), terrain.plane.axes, strict=True):
                picker.offer({str(j): name for j, name in enumerate(terrain.names)})
                picker.select(str(index))
                picker.setMaximumWidth(theme_of(self).px(300 if roomy else 88))  # the axes spell the names out
        self._held.setText(_held(terrain, values=False) * (not roomy))
        self._shape.setText(_shape(terrain)[0])
        lasso = "That leaves out the lasso, which adds creases but no curvature." * bool(
            terrain.plane.objective.penalty.lasso
        )
        sentences = " ".join(filter(None, (_shape(terrain)[1], lasso, _held(terrain, values=True), _noise(terrain))))
        say(self._words, sentences * roomy)
        self._footer.setToolTip(as_tooltip(sentences))

    def caption(self) -> str:
        if (terrain := self._terrain) is None:
            return ""
        return " ".join(filter(None, (_shape(terrain)[0], _held(terrain, values=False), _noise(terrain))))

    def poster(self) -> Poster:
        """With the key and the contours' heights, however small the card is."""
        poster = super().poster()
        if (terrain := self._terrain) is None:
            return poster
        poster = replace(poster, title=f"{charts.height_name(terrain)} over the weights")
        keys = charts.keys(terrain, self._travellers, self._solid)
        if self._solid:
            return replace(
                poster, figures=[(Figure(keys=keys), [charts.space(terrain, self._travellers, self._camera)])]
            )
        return replace(poster, figures=[(Figure(), [charts.WholeMap(terrain, self._travellers, keys)])])

    def _release_axes(self) -> None:
        if self.store.gesture is None and self._wanted and self._wanted.window:
            self.engine.invalidate(self)

    def _follow_size(self) -> None:
        if self.plot.size() != self._size:
            self._size = self.plot.size()
            self.engine.invalidate(self)

    def _zoom(self, factor: float) -> None:
        view = self.store.view
        zoom = view.number("landscape.zoom", *_ZOOMS, 1) * factor
        self.store.set_view(view.with_option("landscape.zoom", float(np.clip(zoom, *_ZOOMS))))

    def _turn(self, camera: Camera) -> None:
        view = self.store.view.with_option("landscape.turn", camera.turn % 360)
        self.store.set_view(view.with_option("landscape.tilt", min(max(camera.tilt, 0), 90)))

    def _press(self, touch: Touch) -> Drag | None:
        if (terrain := self._terrain) is None or touch.secondary:
            return None
        if self._solid:
            return rotation(touch, self._camera, self._turn)
        gesture, (x, y) = self.store.begin("Move your fit"), (touch.frame.x, touch.frame.y)

        def move(to: Touch) -> None:
            gesture.preview(_moved_to(terrain, np.clip([to.x, to.y], [x.low, y.low], [x.high, y.high])))

        move(touch)
        return Drag(move, gesture.commit)

    def _key(self, event: QKeyEvent) -> bool:
        if (terrain := self._terrain) is None or (arrow := _ARROWS.get(Qt.Key(event.key()))) is None:
            return False
        if self._solid:
            self._turn(Camera(self._camera.turn + 5 * arrow[0], self._camera.tilt - 5 * arrow[1]))
        else:
            start = terrain.plane.best if self._travellers.hand is None else self._travellers.hand
            place = start + np.ptp(terrain.window, axis=1) / 100 * arrow[: len(start)]
            self.store.apply("Move your fit", _moved_to(terrain, place), merge=event.isAutoRepeat())
        return True


def _moved_to(terrain: Terrain, place: Floats) -> Edit:
    plane = terrain.plane
    hand = plane.objective.to_hand(plane.weights(place[: len(plane.axes)]))
    return lambda document: replace(document, hand=hand)


def _shape(terrain: Terrain) -> tuple[str, str]:
    """The condition number in a few words, and what it means."""
    condition = terrain.condition
    if math.isinf(condition):
        meaning = "The points cannot pin these weights down: all along the floor the SSE is the same."
        return "Condition number ∞: a flat valley.", meaning
    if len(terrain.window) == 1:
        return "One weight, so the landscape is a curve.", ""
    start = f"Condition number {text.number(condition, 3)}:"
    if condition < 4:
        return f"{start} a round bowl.", "The fit is pinned down about equally well in every direction."
    length = f"In the weights' own units it is {text.number(condition**0.5, 2)} times as long as it is wide"
    if condition < 50:
        return f"{start} an oval bowl.", f"{length}."
    return f"{start} a narrow valley.", f"{length}, so weights far apart along it fit almost equally well."


def _held(terrain: Terrain, values: bool) -> str:
    plane, parts = terrain.plane, []
    if plane.held:
        listed = ", ".join(f"{terrain.names[j]} = {text.number(plane.objective.best[j], 3)}" for j in plane.held[:4])
        more = ", …" * (len(plane.held) > 4)
        parts.append(f"The other weights stay at the best fit's ({listed}{more})." if values else "Others at best fit.")
    if plane.refits_intercept:
        parts.append("The intercept is refitted at every place." if values else "Intercept refitted.")
    return " ".join(parts)


def _noise(terrain: Terrain) -> str:
    sigma = terrain.measure.sigma
    return "" if sigma is None else f"The noise is Gaussian, with σ = {text.number(sigma, 3)}."
