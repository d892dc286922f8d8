"""What every panel is: a presenter in a card, with a row of tools and a body. Most only show a picture."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QWidget

from regviz.figures.figure import Chart, Picture
from regviz.figures.pictures import pictured
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.controls import put_away
from regviz.scene.panels import PANELS
from regviz.scene.settings import SETTINGS
from regviz.scene.state import State
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.theme import TIGHT, theme_of
from regviz.ui.widgets.controls import column, holder, label, row, say
from regviz.ui.widgets.offers import OfferControls
from regviz.ui.widgets.plot import Plot
from regviz.ui.widgets.table import TableView
from regviz.ui.widgets.touch import Touch, row_under

T = TypeVar("T")


def subclass_in(module_name: str, base: type[T]) -> type[T]:
    """The one that the module defines. It is imported only now, so that start-up does not pay for it."""
    classes = (found for found in vars(import_module(module_name)).values() if isinstance(found, type))
    return next(found for found in classes if issubclass(found, base) and found.__module__ == module_name)


class Panel(QWidget, Presenter):
    """Subclasses fill `body`, and may add small controls to `tools`, which stands beside the title."""

    retitled = Signal(str)

    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__()
        self.name, self.title = name, PANELS[name].title
        self.setObjectName(name)
        self.setAccessibleName(self.title)
        self.store, self.engine = store, engine
        self.tools = row(gap=TIGHT)
        self.tool_bar = holder(self.tools)
        self.body = column(gap=TIGHT)
        self.setLayout(self.body)
        self._veil = _Veil(self)

    def is_shown(self) -> bool:
        return self.isVisible()

    def showEvent(self, _: object) -> None:
        self.engine.invalidate(self)

    def set_overdue(self, overdue: bool) -> None:
        self._veil.setGeometry(self.rect())
        self._veil.setVisible(overdue)
        self._veil.raise_()


class PicturePanel(Panel):
    """Shows the picture of its name. Subclasses place its plots and controls, and take its gestures."""

    def __init__(self, name: str, store: Store, engine: Engine, *plots: str) -> None:
        super().__init__(name, store, engine)
        self._subject = pictured(name)
        self.watches = self._subject.WATCHES
        self.picture, self.results = Picture(), Results({}, {})
        self.plots = [Plot(title) for title in plots or (self.title,)]
        self.plot = self.plots[0]
        self.table: TableView | None = None
        self.offers = OfferControls(store, name)
        self._foot: QWidget | None = None

    def add_foot(self, layout: QLayout) -> None:
        """The row of controls under the picture, which a lesson can put away."""
        self._foot = holder(layout)
        self.body.addWidget(self._foot)

    def wants(self, state: State) -> Sequence[Query[Any]]:
        return self._subject.wants(state)

    def present(self, state: State, results: Results) -> None:
        self.results, self.picture = results, self._subject.picture(state, results)
        picture = self.picture
        if (title := picture.title or PANELS[self.name].title) != self.title:
            self.title = title
            self.retitled.emit(title)
        self.offers.display(picture.offers)
        if self._foot is not None:
            self._foot.setVisible("buttons" not in put_away(self.name, state.staging.controls))
        for index, plot in enumerate(self.plots):
            plot.setVisible(index < len(picture.charts) and self.has_room_for_plots())
            plot.display(self.on_screen(picture.charts[index]) if index < len(picture.charts) else Chart())
        if self.table is not None:
            self.table.setVisible(picture.table is not None)
            if picture.table is not None:
                self.table.display(picture.table)

    def has_room_for_plots(self) -> bool:
        return True

    def on_screen(self, chart: Chart) -> Chart:
        """A small card may leave out some of what an export has."""
        return chart


class PlainPanel(PicturePanel):
    """For a picture that needs no widget of its own: its settings, a plot or a table, a caption. A click selects."""

    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine)
        for setting in SETTINGS[name].params() if name in SETTINGS else ():
            self.tools.addWidget(self.offers.control(setting))
        self._caption = label(look="muted", wrap=True)
        self.table = TableView(self.title, text_columns=1)
        self.table.hide()
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self._caption)
        if "selection" in self.watches:
            self.plot.on_press = self._select

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        say(self._caption, self.picture.caption)

    def _select(self, touch: Touch) -> None:
        self.store.point(selection=row_under(touch, self.plot.chart))


class _Veil(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme_of(self).colour("paper", 0.6))
