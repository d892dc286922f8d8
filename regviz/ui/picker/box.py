"""The closed picker. Its keys step through the models as in any list."""

from functools import cached_property
from typing import TYPE_CHECKING

from regviz.models.catalog import CATALOG
from regviz.models.loss import SQUARED
from regviz.scene import edits
from regviz.scene.document import Document
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import Picker

if TYPE_CHECKING:
    from regviz.ui.picker.grid import ModelGrid


class ModelPicker(Picker):
    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__("Model", "The kind of function to fit. Each model keeps its own settings.", look="primary")
        self.setObjectName("model-picker")
        self._store, self._engine = store, engine
        self.picked.connect(lambda name: store.apply("Choose model", lambda d: edits.choose_model(d, name)))

    def display(self, document: Document) -> None:
        self.offer(titles(document))
        self.select(document.model_name)

    @cached_property
    def grid(self) -> "ModelGrid":
        from regviz.ui.picker.grid import ModelGrid

        grid = ModelGrid(self, self._engine)
        grid.picked.connect(self.picked)
        return grid

    def showPopup(self) -> None:
        self.grid.open(titles(self._store.document), self._store.document.model_name)


def titles(document: Document) -> dict[str, str]:
    """Under another loss, the line is no longer least squares."""
    line = {} if document.model.loss_function == SQUARED else {"ols": "Straight line"}
    return {name: entry.title for name, entry in CATALOG.items()} | line
