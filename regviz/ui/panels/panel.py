"""What every panel is: a presenter in a card, with a row of options and a body."""

from collections.abc import Mapping
from typing import ClassVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from regviz.errors import InputError
from regviz.ui.panels.catalog import PANELS
from regviz.ui.plot.export import Poster
from regviz.ui.plot.plot import Plot
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.theme import TIGHT, theme_of
from regviz.ui.widgets.controls import ButtonRow, Picker, column, holder, row

HIDDEN_FIT = "The fit is hidden."


class Panel(QWidget, Presenter):
    """Subclasses fill `body`, and may add small controls to `tools`, which stands beside the title."""

    name: ClassVar[str]
    retitled = Signal(str)

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__()
        self.title = PANELS[self.name].title
        self.setObjectName(self.name)
        self.setAccessibleName(self.title)
        self.store, self.engine = store, engine
        self.tools = row(gap=TIGHT)
        self.tool_bar = holder(self.tools)
        self.body = column(gap=TIGHT)
        self.setLayout(self.body)
        self.modes: ButtonRow | None = None
        self._veil = _Veil(self)

    def is_shown(self) -> bool:
        return self.isVisible()

    def showEvent(self, _: object) -> None:
        self.engine.invalidate(self)

    def retitle(self, title: str) -> None:
        if title != self.title:
            self.title = title
            self.retitled.emit(title)

    def set_overdue(self, overdue: bool) -> None:
        self._veil.setGeometry(self.rect())
        self._veil.setVisible(overdue)
        self._veil.raise_()

    # Options live in the view, so that scenes and lessons keep them.

    def set_option(self, key: str, value: str) -> None:
        self.store.set_view(self.store.view.with_option(f"{self.name}.{key}", value))

    def option(self, key: str, choices: Mapping[str, object] | list[str], default: str | None = None) -> str:
        return self.store.view.option(f"{self.name}.{key}", choices, default)

    def add_modes(self, modes: Mapping[str, tuple[str, str]]) -> ButtonRow:
        """Ways to look at the same thing, each with a label and a tooltip. The first is the default."""
        self.modes = ButtonRow(modes)
        self.modes.picked.connect(lambda key: self.set_option("mode", key))
        self.tools.addWidget(self.modes)
        return self.modes

    @property
    def mode(self) -> str:
        assert self.modes is not None
        self.modes.select(chosen := self.option("mode", self.modes.buttons))
        return chosen

    def option_picker(self, key: str, name: str, tip: str, options: Mapping[str, str] | None = None) -> Picker:
        picker = Picker(name, tip, options, "small")
        picker.picked.connect(lambda value: self.set_option(key, value))
        return picker

    def caption(self) -> str:
        """A line for the foot of an exported figure."""
        return ""

    def poster(self) -> Poster:
        plots = [plot for plot in self.findChildren(Plot) if plot.isVisibleTo(self)]
        if not plots:
            raise InputError(f"“{self.title}” is not showing a plot. Tables are under File > Export table.")
        phrases = [(self.store.document.model.describe(), "muted")]
        return Poster(self.title, phrases, [(plot.figure, list(plot.marks())) for plot in plots], self.caption())


class _Veil(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme_of(self).colour("paper", 0.6))
