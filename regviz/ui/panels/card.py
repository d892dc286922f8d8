"""A panel under its title. Panels that share a place are tabs or, where those would not fit, a list."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QWidget

from regviz.scene.document import Document
from regviz.scene.panels import PANELS, slot_mates
from regviz.ui.panels.panel import Panel
from regviz.ui.theme import GAP, TIGHT, theme_of
from regviz.ui.widgets.controls import ButtonRow, IconButton, LiveText, Picker, column, holder, label, row, say, styled

FigureMenu = Callable[[str], QMenu]  # for a panel, by its name

_MARGINS = GAP + TIGHT, TIGHT + 2, GAP, GAP
_ONLY_WHILE: dict[str, Callable[[Document], bool]] = {
    "groups": lambda document: document.data.groups is not None,
    "hand": lambda document: document.hand is not None,
}


class Card(QFrame):
    opened = Signal(str)  # the user asks for this panel's place to be unfolded

    def __init__(self, panel: Panel, figure_menu: FigureMenu) -> None:
        super().__init__()
        self.setProperty("surface", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.panel, store, name = panel, panel.store, panel.name
        mates = {mate: PANELS[mate] for mate in slot_mates(name)}
        self._plain = label(panel.title, "strong")
        panel.retitled.connect(self._plain.setText)
        self.tabs = ButtonRow({mate: (its.short or its.title, its.about) for mate, its in mates.items()}, "card-tab")
        self.chooser = Picker(
            "Panel", "Choose what this card shows.", {m: h.title for m, h in mates.items()}, "heading"
        )
        self.chooser.setProperty("on_stage", True)
        self.chooser.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for choice in (self.tabs, self.chooser):
            choice.select(name)
            choice.picked.connect(self._swap_for)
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
        self._buttons = holder(row(styled(more, "tight"), styled(self._maximise, "tight"), gap=0))
        self._unfold = styled(IconButton("chevron-down", "Show this panel", lambda: self.opened.emit(name)), "tight")
        self.folded, self._remark = False, ""
        self._model, self.remark = LiveText("muted", right=True), label(look="muted", wrap=True)
        self._rows = row(self._plain, self.tabs, self.chooser, None, self._model, self._unfold, gap=0), row(None, gap=0)
        self._rows[0].setStretchFactor(self._model, 100)
        layout = self._layout = column(*self._rows, self.remark, panel, gap=TIGHT)
        layout.setStretchFactor(panel, 1)
        layout.setContentsMargins(*_MARGINS)
        self.setLayout(layout)
        for part in (self.tabs, self.chooser, self.remark, self._unfold):
            part.hide()
        self._offers_mates, self._placed = False, (False, False)
        self._place(tools_under=True, buttons_under=False)
        panel.tool_bar.setVisible(panel.tools.count() > 0)
        store.changed.connect(self._follow_state)

    def hasHeightForWidth(self) -> bool:
        return False  # or a panel's wrapped sentences would claim room from its neighbour

    def seat(self, *, maximised: bool, led: bool) -> None:
        """A lesson chooses its own panels, so under one the title offers no others."""
        self._maximise.set_picture("minimize-2" if maximised else "maximize-2")
        self._offers_mates = not led and len(self.tabs.buttons) > 1
        self._model.setVisible(maximised)
        self.show()
        self._follow_state()
        self._arrange()

    def fold(self, folded: bool) -> None:
        """To its title, where the window is too low for two panels."""
        if folded != self.folded:
            self.folded = folded
            for part in (self.panel, self._buttons):
                part.setHidden(folded)
            self.panel.tool_bar.setHidden(folded or not self.panel.tools.count())
            self._unfold.setVisible(folded)
            self.explain(self._remark)
            policy = QSizePolicy.Policy
            self.setSizePolicy(policy.Ignored, policy.Fixed if folded else policy.Ignored)
            self._arrange()

    def explain(self, words: str) -> None:
        self._remark = words
        say(self.remark, words * (not self.folded))

    def mousePressEvent(self, _: object) -> None:
        if self.folded:
            self.opened.emit(self.panel.name)

    def _follow_state(self) -> None:
        state, name = self.panel.store.state, self.panel.name
        if not self._model.isHidden():  # in the canvas's absence
            self._model.setText(state.model_title if PANELS[name].of_model else "")
        for mate in self.tabs.buttons.keys() & _ONLY_WHILE.keys() if not self.isHidden() else ():
            self.tabs.buttons[mate].setVisible(mate == name or _ONLY_WHILE[mate](state.document))

    def _swap_for(self, other: str) -> None:
        store, name = self.panel.store, self.panel.name
        by_keys = self.tabs.buttons[other].hasFocus()
        self.tabs.select(name)
        self.chooser.select(name)
        panels = tuple(dict.fromkeys(other if shown == name else shown for shown in store.view.panels))
        self.tabs.buttons[other].setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)  # it will get no leave event
        store.look(panels=panels, maximised=other if store.view.maximised else None)
        self.opened.emit(other)
        for card in self.window().findChildren(Card) if by_keys else ():
            if card.panel.name == other:
                card.tabs.buttons[other].setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._arrange()
        return super().event(event)

    def _arrange(self) -> None:
        """What has no room beside the title goes under it: first the panel's tools, and then the buttons."""
        room, title = self.width() - _MARGINS[0] - _MARGINS[2] - 2, self._title_for_room()
        for each in (self._plain, self.tabs, self.chooser):
            each.setVisible(each is title)
        tools = self.panel.tool_bar.sizeHint().width() + GAP if not self.panel.tool_bar.isHidden() else 0
        buttons = self._buttons.sizeHint().width()
        spare = room - title.sizeHint().width() - buttons
        buttons_under = title is self.tabs and spare < 0 and tools + buttons <= room and not self.folded
        self._place(tools_under=spare < tools and not self.folded, buttons_under=buttons_under)

    def _title_for_room(self) -> QWidget:
        """On a stage the title is all that the class should read."""
        if not self._offers_mates:
            return self._plain
        room, buttons = self.width() - _MARGINS[0] - _MARGINS[2] - 2, self._buttons.sizeHint().width()
        shares_tools_row = self.panel.tool_bar.sizeHint().width() + GAP + buttons <= room
        fits = self.tabs.sizeHint().width() + buttons * (not shares_tools_row) <= room
        return self.tabs if fits and not theme_of(self).least_type else self.chooser

    def _place(self, *, tools_under: bool, buttons_under: bool) -> None:
        if (tools_under, buttons_under) != self._placed:
            self._placed, tools, (upper, lower) = (tools_under, buttons_under), self.panel.tool_bar, self._rows
            for line in self._rows:
                line.removeWidget(tools)
                line.removeWidget(self._buttons)
            (lower if tools_under else upper).insertWidget(0 if tools_under else -1, tools)
            (lower if buttons_under else upper).addWidget(self._buttons)
            self._layout.activate()  # now, or one frame would be painted with the old rows
