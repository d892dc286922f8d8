"""The column of panels, and the switcher between workspaces."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

from regviz.scene.panels import PANELS, WORKSPACES, default_panels, module_name
from regviz.ui.panels.card import Card, FigureMenu
from regviz.ui.panels.panel import Panel, PlainPanel, subclass_in
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.theme import theme_of
from regviz.ui.widgets.controls import ButtonRow, column, holder

_LEAST_FOR_TWO = 500  # pixels of height


def make_panel(name: str, store: Store, engine: Engine) -> Panel:
    kind: type[Panel] = PlainPanel
    if PANELS[name].own_widget:
        kind = subclass_in(f"regviz.ui.panels.{module_name(name)}", Panel)
    engine.add(panel := kind(name, store, engine))
    return panel


class Workspace(QWidget):
    def __init__(self, store: Store, engine: Engine, figure_menu: FigureMenu) -> None:
        super().__init__()
        self._store, self._engine, self._figure_menu = store, engine, figure_menu
        self._last_shown = {name: default_panels(name) for name in WORKSPACES}
        self._lead: QWidget | None = None
        self._open_place = 0  # the card that a low window shows
        self.cards: dict[str, Card] = {}
        self.switcher = ButtonRow(WORKSPACES, "tab")
        self.switcher.picked.connect(self.switch_to)
        self._layout = column(self.switcher)
        self.setLayout(self._layout)
        # A lead leaves room for one panel. A second, or a maximised one, goes here; the window finds it a place.
        self._overflow_layout = column()
        self.overflow = holder(self._overflow_layout)
        self.overflow.setParent(self)
        self._shown: object = None
        store.changed.connect(self._follow_view)
        self._follow_view()

    def set_lead(self, lead: QWidget | None) -> None:
        """Put a widget, such as a lesson's card, above the panels in the switcher's place; None takes it away."""
        if lead is self._lead:
            return
        if self._lead is not None:
            self._layout.removeWidget(self._lead)
            self._lead.hide()
        self._lead = lead
        self.switcher.setVisible(lead is None)
        if lead is not None:
            self._layout.insertWidget(0, lead)
            lead.show()
        self._follow_view()

    def switch_to(self, workspace: str) -> None:
        self._store.look(panels=self._usual(workspace), maximised=None, stage="canvas")

    def _usual(self, workspace: str) -> tuple[str, ...]:
        """Those last shown there. Under Data, a table has its own panel in place of the generator."""
        panels, lower = self._last_shown[workspace], "table" if self._store.document.points.measured else "generator"
        return (panels[0], lower) if workspace == "data" else panels

    def reveal(self, name: str) -> None:
        """Show a panel in its own workspace."""
        home = PANELS[name]
        panels = list(self._usual(home.workspace))
        panels[home.slot] = name
        self._store.look(panels=tuple(panels), maximised=None, stage="canvas")
        self._unfold(name)

    def _unfold(self, name: str) -> None:
        if name in (names := self._store.view.shown_panels):
            self._open_place = names.index(name)
            self._share_height()

    def _share_height(self) -> None:
        """A lesson and a stage have chosen what is to be seen, so nothing of theirs is folded away."""
        names, theme = self._store.view.shown_panels, theme_of(self)
        is_low = self.isVisible() and self.height() < theme.px(_LEAST_FOR_TWO)
        takes_turns = is_low and len(names) > 1 and self._lead is None and not theme.least_type
        for place, name in enumerate(names):
            self.cards[name].fold(takes_turns and place != self._open_place)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.StyleChange):
            self._share_height()
        return super().event(event)

    def _follow_view(self) -> None:
        view = self._store.view
        names, led = view.shown_panels, self._lead is not None
        if (names, view.maximised, led) == self._shown:
            return
        self._shown = (names, view.maximised, led)
        moved = names[:1] if led and (len(names) > 1 or view.maximised in names) else ()
        homes = [PANELS[name] for name in names]
        workspace = homes[0].workspace if homes else None
        if not led and [(home.workspace, home.slot) for home in homes] == [(workspace, 0), (workspace, 1)]:
            self._last_shown[homes[0].workspace] = names
        self.switcher.select(workspace)
        leaving = (card for name, card in self.cards.items() if name not in names)
        if (focused := self.window().focusWidget()) and any(card.isAncestorOf(focused) for card in leaving):
            self.setFocus()  # or Qt would hand it to some button far away
        for name, card in self.cards.items():
            self._layout.removeWidget(card)
            self._overflow_layout.removeWidget(card)
            if name not in names:
                card.hide()
        for name in names:
            if name not in self.cards:
                self.cards[name] = Card(make_panel(name, self._store, self._engine), self._figure_menu)
                self.cards[name].opened.connect(self._unfold)
            (self._overflow_layout if name in moved else self._layout).addWidget(self.cards[name], 1)
            self.cards[name].setMinimumHeight(theme_of(self).px(170) * led)
            self.cards[name].seat(maximised=name == view.maximised, led=led)
        self.overflow.setHidden(not moved)
        self._share_height()
