"""The bar that chooses how several inputs are shown."""

from PySide6.QtWidgets import QCheckBox, QWidget

from regviz.models.capabilities import Handles
from regviz.queries.results import Results
from regviz.queries.surfaces import Placed
from regviz.scene import handles as handle_edits
from regviz.scene.settings import InputsSettings
from regviz.scene.state import State
from regviz.scene.view import View
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import STRETCH, IconButton, Picker, described, holder, label, row
from regviz.ui.widgets.offers import mode_buttons


class InputsBar(QWidget, Presenter):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._handles: Handles | None = None
        self.pictures = mode_buttons(InputsSettings.param("view"))
        self.pictures.picked.connect(lambda picture: self._show(store.view.with_picture(picture)))
        self._axes = (
            Picker("Input across", "The input that runs across the plot.", look="small"),
            Picker("Input up", "The input that runs up the map.", look="small"),
        )
        for side, (picker, name) in enumerate(zip(self._axes, ("input-across", "input-up"), strict=True)):
            picker.setObjectName(name)
            picker.setMaximumWidth(150)
            picker.picked.connect(lambda key, side=side: self._show(store.view.with_axis(side, int(key))))
        self._by = label("by", "muted")
        self._centres = described(QCheckBox("Centres"), "Show the centres", InputsSettings.param("centres").help)
        self._centres.clicked.connect(lambda on: store.adjust(InputsSettings, centres=on))
        add = IconButton("plus", "Add a centre", self._add, "Add a centre on the point that is furthest from any.")
        remove = IconButton("minus", "Remove a centre", self._remove, "Remove the newest centre.")
        for widget, name in ((self._centres, "show-centres"), (add, "add-centre"), (remove, "remove-centre")):
            widget.setObjectName(name)
        self._centre_controls = holder(row(self._centres, remove, add, gap=0))
        across, up = self._axes
        self.setLayout(row(self.pictures, STRETCH, self._centre_controls, across, self._by, up, gap=TIGHT))

    def is_shown(self) -> bool:
        return self.isVisible()

    def wants(self, state: State) -> list[Placed]:
        return [Placed(state.document.model, state.document.data)]

    def present(self, state: State, results: Results) -> None:
        view, picture = state.view, state.view.picture
        self.pictures.select(picture)
        names = {str(index): name for index, name in enumerate(v.name for v in state.document.data.inputs)}
        for picker, variable in zip(self._axes, view.axes, strict=True):
            picker.offer(names)
            picker.select(str(variable))
            picker.setVisible(picture != "actual" and variable < len(names))
        self._by.setVisible(picture not in ("slice", "actual"))
        self._handles = results.value(Placed)
        self._centre_controls.setVisible(self._handles is not None and picture in ("map", "both"))
        self._centres.setChecked(view.settings(InputsSettings).centres)

    def _show(self, view: View) -> None:
        if view.axes != self._store.view.axes:  # places on the old axes mean nothing on the new
            self._store.point(hover=None, probe=None, trial=None)
        self._store.set_view(view)

    def _add(self) -> None:
        if (handles := self._handles) is not None:
            self._store.apply("Add centre", lambda document: handle_edits.in_emptiest_place(document, handles))

    def _remove(self) -> None:
        if (handles := self._handles) is not None and (count := len(handles.positions)):
            self._store.apply("Remove centre", lambda document: handle_edits.removed(document, handles, count - 1))
