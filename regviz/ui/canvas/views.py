"""A plot that stands in the canvas's place, or beside it, and shows one picture."""

from collections.abc import Sequence
from typing import Any

from regviz.figures import agreement
from regviz.figures.pictures import Pictured
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.state import State
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.widgets.plot import Plot
from regviz.ui.widgets.touch import row_under


class PictureView(Plot, Presenter):
    def __init__(self, store: Store, subject: Pictured, name: str, title: str) -> None:
        super().__init__(title)
        self.setObjectName(name)
        self._store, self._subject, self.watches = store, subject, subject.WATCHES

    def is_shown(self) -> bool:
        return bool(self.isVisible())

    def set_overdue(self, overdue: bool) -> None:
        self.fade("marks", 0.3 if overdue else 1.0)

    def wants(self, state: State) -> Sequence[Query[Any]]:
        return self._subject.wants(state)

    def present(self, state: State, results: Results) -> None:
        self.display(self._subject.picture(state, results).charts[0])


def agreement_view(store: Store) -> PictureView:
    view = PictureView(store, agreement, "agreement", "Predicted against actual")
    view.on_press = lambda touch: store.point(selection=row_under(touch, view.chart))
    return view
