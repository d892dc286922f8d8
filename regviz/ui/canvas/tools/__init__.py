"""Tools: what a press on the canvas does."""

from collections.abc import Callable
from dataclasses import dataclass

from regviz.ui.canvas.tools import brushes, pan, point, probe, select
from regviz.ui.state.store import Store
from regviz.ui.widgets.touch import Drag, Touch


@dataclass(frozen=True)
class Tool:
    title: str
    icon: str
    key: str
    hint: str
    press: Callable[[Store, Touch], Drag | None] | None = None  # None for the one that needs the plot's own marks
    grabs_points: bool = False  # a press on a point selects and drags it


# fmt: off
TOOLS = {
    "point": Tool("Point", "circle-plus", "A",
                  "Click to add a point, drag to move one, right-click to remove one. Hold Shift to ask “what if?”",
                  point.add, grabs_points=True),
    "select": Tool("Select", "mouse-pointer-2", "S",
                   "Click a point or drag a box round some. Drag or use the arrow keys to move them, Delete to remove.",
                   select.press, grabs_points=True),
    "spray": Tool("Spray", "spray-can", "B", "Drag to spray a cloud of points.", brushes.spray),
    "erase": Tool("Erase", "eraser", "E", "Drag over points to erase them.", brushes.erase),
    "probe": Tool("Probe", "crosshair", "W",
                  "Point, tap or use the arrow keys to see how much each point weighs in the prediction there.",
                  probe.press),
    "pan": Tool("Pan", "hand", "M", "Drag to move the view. The wheel or a pinch zooms.", pan.press),
    "callout": Tool("Call-out", "message-square", "C",
                    "Click a point or a curve to attach words to it. Click them to edit, or right-click to remove."),
}
# fmt: on
