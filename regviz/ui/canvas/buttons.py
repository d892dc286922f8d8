"""Zoom, fit and delete on screen, for touch boards. They stand outside the plot, so they hide no point."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from regviz.queries.results import Results
from regviz.scene.state import State
from regviz.scene.view import ZOOM_STEP
from regviz.ui.canvas.tools import point
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import IconButton, row


class ViewButtons(QWidget, Presenter):
    watches = ("selection",)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._delete = IconButton("trash", "Remove the selection", lambda: point.remove_selected(store))
        zoom_out = IconButton("zoom-out", "Zoom out", lambda: store.set_view(store.view.zoomed(1 / ZOOM_STEP)))
        zoom_in = IconButton("zoom-in", "Zoom in", lambda: store.set_view(store.view.zoomed(ZOOM_STEP)))
        fit = IconButton(
            "scan", "Fit the view to the points", lambda: store.set_view(store.view.fitted_to(store.document.data))
        )
        self.setLayout(row(self._delete, zoom_out, zoom_in, fit, gap=0))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def present(self, state: State, results: Results) -> None:
        self._delete.setEnabled(bool(len(state.pointer.selection)))
