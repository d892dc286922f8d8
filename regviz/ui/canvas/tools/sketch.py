"""Sketching a curve: freehand by dragging, or in straight pieces by clicking their corners."""

from dataclasses import replace

import numpy as np

from regviz.data.generators import SKETCHED, Generator
from regviz.data.sketch import Sketch
from regviz.figures.axis import round_step
from regviz.figures.places import settled
from regviz.scene import edits
from regviz.scene.document import Document
from regviz.scene.history import Filing
from regviz.scene.scenes import Scene
from regviz.ui.state.store import Store
from regviz.ui.widgets.touch import Drag, Touch

_SAME_X = 7  # pixels: a corner this near to the last one's x makes an upright jump


def press(store: Store, touch: Touch) -> Drag:
    gesture, before = store.begin("Sketch"), store.document.sketch
    x, y = settled(store.state, (touch.x, touch.y))
    if before.x and abs(touch.frame.px(nearest := min(before.x, key=lambda v: abs(v - x))) - touch.pixel.x()) < _SAME_X:
        x = nearest
    gesture.preview(lambda document: replace(document, sketch=before.with_vertex(x, y)))
    stroke = [(touch.x, touch.y)]
    wobble = True  # a click that slips a little is still a click

    def move(to: Touch) -> None:
        nonlocal wobble
        stroke.append((to.x, to.y))
        if not (wobble := wobble and (to.pixel - touch.pixel).manhattanLength() < 10):
            gesture.preview(lambda document: replace(document, sketch=before.with_stroke(*np.transpose(stroke))))

    return Drag(move, gesture.commit)


def start(store: Store, purpose: str) -> None:
    """Enter the mode: "guess" hides the fit until the reveal, and "truth" draws a function to sample from."""
    if store.document.data.d > 1:
        store.told.emit("Sketching needs data with one input.")
        return
    if purpose == "truth" and not store.may_replace(edits.without_points(store.document)):
        return
    clear(store)
    store.apply("Stop fitting by hand", edits.stop_by_hand)
    store.set_view(store.view.with_layer("fit", False))
    store.point(sketching=purpose)


def clear(store: Store) -> None:
    store.apply("Clear sketch", lambda d: replace(d, sketch=Sketch()) if d.sketch.x else d)


def finish(store: Store) -> None:
    """Reveal the fit or, for a true function, sample from the sketch."""
    if store.pointer.sketching == "truth" and store.document.sketch.has_width:
        store.open(
            "Sample from sketch", Scene(_sampled(store.document), store.view.with_layer("truth", True)), Filing()
        )
    store.set_view(store.view.with_layer("fit", True))
    store.point(sketching=None)


def abandon(store: Store) -> None:
    clear(store)
    finish(store)


def _sampled(document: Document) -> Document:
    sketch = document.sketch
    noise = round_step(float(np.ptp(sketch.y)) / 15) if np.ptp(sketch.y) else 0.5
    generator = Generator(SKETCHED, max(document.generator.n if document.generator else 30, 10), noise, sketch=sketch)
    return replace(edits.generate(document, generator), sketch=Sketch())
