"""What an inside adds to its picture."""

from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from regviz.figures.figure import Chart
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.widgets.touch import Drag, Touch


class InsideControls:
    """Made when its inside is first shown. Its widgets are hidden while another is."""

    lower_height: int | None = None  # the most that the second plot takes, in px; by default the two share the room

    def __init__(self, panel: PicturePanel) -> None:
        self.panel, self.store = panel, panel.store
        self.tools: QWidget | None = None  # beside the title
        self.head: QWidget | None = None  # above the plots
        self.foot: QWidget | None = None  # under them

    def present(self) -> None:
        """The panel has a new picture and results."""

    def on_screen(self, chart: Chart) -> Chart:
        """A small card may leave out some of what an export has."""
        return chart

    def resized(self) -> None:
        """The panel has another size."""

    def leaves_room_for_plots(self) -> bool:
        return True

    def press(self, plot: int, touch: Touch) -> Drag | None:
        self.hover(plot, touch)
        return None

    def key(self, plot: int, event: QKeyEvent) -> bool:
        """Whether it was used."""
        return False

    def hover(self, plot: int, touch: Touch | None) -> None:
        """None as the pointer leaves."""
