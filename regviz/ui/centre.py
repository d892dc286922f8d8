"""The middle of the window: the canvas, or a lab in its place."""

from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from regviz.scene.panels import LABS
from regviz.ui.canvas.stage import Stage
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import column

if TYPE_CHECKING:
    from regviz.ui.labs.lab import Lab


class Centre(QWidget):
    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__()
        self._store, self._engine = store, engine
        self.stage = Stage(store, engine)
        self.labs: dict[str, Lab] = {}  # each is imported and built when it is first opened
        self.shown: Stage | Lab = self.stage
        self._layout = column(self.stage)
        self.setLayout(self._layout)
        store.changed.connect(self._follow_view)
        self._follow_view()

    def _follow_view(self) -> None:
        name = self._store.view.stage
        if name in LABS and name not in self.labs:
            kind = getattr(import_module(f"regviz.ui.labs.{name}"), f"{name.capitalize()}Lab")
            lab = self.labs[name] = kind(self._store, self._engine)
            self._layout.addWidget(lab)
            self._engine.add(lab)
        if (wanted := self.labs.get(name, self.stage)) is not self.shown:
            self.shown.hide()
            self.shown = wanted
            wanted.show()
            self._engine.invalidate()
