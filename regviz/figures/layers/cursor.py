"""What belongs to the pointer: the selection box, the brush and the keyboard's cursor."""

from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.marks import Boxes, Dots, Mark
from regviz.figures.places import BRUSH_RADIUS, BRUSHES
from regviz.queries.results import Results
from regviz.scene.state import State


class Cursor(Layer):
    name = "cursor"
    watches = ("hover", "by_keys", "band", "tool")
    on_maps, exported = True, False

    def draw(self, state: State, results: Results) -> Drawing:
        pointer = state.pointer
        marks: list[Mark] = []
        if pointer.band is not None:
            marks.append(Boxes(*pointer.band[0], *pointer.band[1], alpha=0.08, outlined=True))
        if pointer.hover is not None and pointer.tool in BRUSHES and not pointer.sketching:
            marks.append(Dots(*pointer.hover, "faint", 2 * BRUSH_RADIUS, hollow=True, fixed=True))
        elif pointer.hover is not None and pointer.by_keys and pointer.tool != "probe":
            marks += [Dots(*pointer.hover, "accent", 18, hollow=True), Dots(*pointer.hover, "accent", 4)]
        return Drawing(marks) if marks else NOTHING
