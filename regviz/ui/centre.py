"""The middle of the window: the canvas, or a lab in its place."""

from PySide6.QtWidgets import QWidget

from regviz.ui.canvas.stage import Stage
from regviz.ui.plot.export import Poster
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import column


class Centre(QWidget):
    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__()
        self.stage = Stage(store, engine)
        self.setLayout(column(self.stage))

    def poster(self) -> Poster:
        return self.stage.poster()
