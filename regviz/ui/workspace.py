"""The column of panels, and the switcher between workspaces."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QWidget

from regviz.scene.panels import PANELS, WORKSPACES, default_panels, module_name, slot_mates
from regviz.ui.panels.panel import Panel, PlainPanel, subclass_in
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.theme import GAP, TIGHT, theme_of
from regviz.ui.widgets.controls import ButtonRow, IconButton, LiveText, Picker, column, holder, label, row, styled

FigureMenu = Callable[[str], QMenu]  # for a panel, by its name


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
            (self._overflow_layout if name in moved else self._layout).addWidget(self.cards[name], 1)
            self.cards[name].setMinimumHeight(theme_of(self).px(170) * led)
            self.cards[name].seat(maximised=name == view.maximised, led=led)
        self.overflow.setHidden(not moved)


class Card(QFrame):
    """A panel under its title. Where panels share a slot, the title chooses between them."""

    def __init__(self, panel: Panel, figure_menu: FigureMenu) -> None:
        super().__init__()
        self.setProperty("surface", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.panel, store, name = panel, panel.store, panel.name
        plain = label(panel.title, "strong")
        panel.retitled.connect(plain.setText)
        title: QWidget = plain
        if len(mates := slot_mates(name)) > 1:
            title = picker = Picker(
                "Panel", "Choose what this card shows.", {m: PANELS[m].title for m in mates}, "heading"
            )
            picker.select(name)
            picker.setProperty("on_stage", True)
            picker.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            picker.picked.connect(self._swap_for)
            picker.picked.connect(lambda _: picker.select(name))
        more = IconButton(
            "ellipsis",
            "Copy or export this plot",
            lambda: figure_menu(name).popup(more.mapToGlobal(more.rect().bottomLeft())),
        )
        self._maximise = IconButton(
            "maximize-2",
            "Maximise or restore this panel",
            lambda: store.look(maximised=None if store.view.maximised == name else name),
        )
        self._plain, self._chooser, self._model = plain, title, LiveText("muted", right=True)
        store.changed.connect(self._name_model)
        self._heading = row(
            plain,
            *([] if title is plain else [title]),
            None,
            self._model,
            styled(more, "tight"),
            styled(self._maximise, "tight"),
            gap=0,
        )
        self._heading.setStretchFactor(self._model, 100)
        self._layout = column(self._heading, panel.tool_bar, panel, gap=TIGHT)
        self._layout.setStretch(2, 1)
        self._layout.setAlignment(panel.tool_bar, Qt.AlignmentFlag.AlignLeft)
        self._layout.setContentsMargins(GAP + TIGHT, TIGHT + 2, GAP, GAP)
        self.setLayout(self._layout)
        self._title, self._tools_beside = title, False
        panel.tool_bar.setVisible(panel.tools.count() > 0)

    def hasHeightForWidth(self) -> bool:
        return False  # or a panel's wrapped sentences would claim room from its neighbour

    def seat(self, *, maximised: bool, led: bool) -> None:
        """A lesson chooses its own panels, so under one the title is no list."""
        self._maximise.set_picture("minimize-2" if maximised else "maximize-2")
        self._title = self._plain if led else self._chooser
        for title in (self._plain, self._chooser):
            title.setVisible(title is self._title)
        self._model.setVisible(maximised)
        self._name_model()
        self.show()

    def _name_model(self) -> None:
        """In the canvas's absence."""
        if not self._model.isHidden():
            about = PANELS[self.panel.name].of_model
            self._model.setText(self.panel.store.state.model_title if about else "")

    def _swap_for(self, other: str) -> None:
        store, name = self.panel.store, self.panel.name
        panels = tuple(dict.fromkeys(other if shown == name else shown for shown in store.view.panels))
        store.look(panels=panels, maximised=other if store.view.maximised else None)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._place_tools()
        return super().event(event)

    def _place_tools(self) -> None:
        """The panel's tools stand beside the title where there is room, and under it where there is not."""
        tools = self.panel.tool_bar
        needed = self._title.sizeHint().width() + tools.sizeHint().width() + 2 * self._maximise.sizeHint().width()
        if (beside := needed + 3 * GAP + TIGHT <= self.width()) != self._tools_beside:
            self._tools_beside = beside
            (self._layout if beside else self._heading).removeWidget(tools)
            (self._heading if beside else self._layout).insertWidget(
                self._heading.indexOf(self._model) + 1 if beside else 1, tools, 0, Qt.AlignmentFlag.AlignLeft
            )
