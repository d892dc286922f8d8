"""Builds the menu bar and the toolbar from the declared commands, and keeps them current."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from regviz.ui.actions.command import Command, Item, Menu
from regviz.ui.actions.keys import sequences, with_keys
from regviz.ui.actions.menus import MENUS, NEED_CANVAS, TOOLBAR
from regviz.ui.state.presenter import Presenter, Results
from regviz.ui.state.store import State
from regviz.ui.widgets.controls import as_tooltip
from regviz.ui.widgets.style import icon

if TYPE_CHECKING:
    from regviz.ui.window import Window

_ICON_ONLY = ("undo", "redo", "back", "forward", "toggle-panels", "all-controls", "menus")


class Bars(Presenter):
    watches = ("tool", "sketching", "snap", "what_if", "selection", "dragged_from")

    def __init__(self, window: "Window") -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        self._declared: dict[str, Command | Menu] = {}
        self._shown: dict[str, tuple[bool, bool, str]] = {}
        self._all_menus = QMenu(window)
        for declared in MENUS:
            window.menuBar().addMenu(menu := self._menu(declared, window))
            self._all_menus.addMenu(menu)
        self.toolbar = QToolBar("Tools", movable=False)
        self._placed: dict[str, QAction] = {}
        self._buttons: dict[str, QToolButton] = {}
        for name in TOOLBAR:
            self._add_to_toolbar(name)
        window.addToolBar(self.toolbar)
        window.store.changed.connect(self._follow_history)
        self._history: object = None
        self.restyle()

    def present(self, state: State, results: Results) -> None:
        self._update_all()
        self._fit_toolbar()

    def show_menus(self) -> None:
        """Every menu in one, for when presenting hides the menu bar."""
        self._all_menus.popup(self.toolbar.mapToGlobal(self.toolbar.rect().bottomLeft()))

    def restyle(self) -> None:
        theme = self._window.theme
        self.toolbar.setIconSize(QSize(theme.px(16), theme.px(16)))
        for name, made in self._buttons.items():
            picture = icon(self._declared[name].icon, theme)
            if isinstance(self._declared[name], Command):  # the menu bar would show a menu's icon for its title
                self.actions[name].setIcon(picture)
                self.actions[name].setIconVisibleInMenu(False)
            made.setIcon(picture)
        self._fitted_for: object = None

    def _menu(self, declared: Menu, parent: QWidget) -> QMenu:
        menu = QMenu(declared.title, parent, toolTipsVisible=True)
        self.actions[declared.name], self._declared[declared.name] = menu.menuAction(), declared
        if callable(items := declared.items):
            menu.aboutToShow.connect(menu.clear)
            menu.aboutToShow.connect(lambda: self._fill(menu, items(self._window), lasting=False))
        else:
            self._fill(menu, items, lasting=True)
        return menu

    def _fill(self, menu: QMenu, items: Sequence[Item], *, lasting: bool) -> None:
        for item in items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, Menu):
                menu.addMenu(self._menu(item, menu))
            else:
                action = QAction(item.title, menu, checkable=item.checked is not None)
                action.setObjectName(item.name)
                action.setShortcuts(sequences(item))
                if item.tip:
                    action.setToolTip(as_tooltip(with_keys(item.tip, item)))
                action.triggered.connect(lambda _=False, item=item: self._run(item))
                menu.addAction(action)
                if lasting:
                    self._window.addAction(action)  # its keys work while the menu bar is hidden too
                    self.actions[item.name], self._declared[item.name] = action, item
                elif item.enabled is not None:
                    action.setEnabled(bool(item.enabled(self._window)))

    def _run(self, command: Command) -> None:
        with self._window.store.telling_refusals():
            command.run(self._window)
        self._shown.pop(command.name, None)  # Qt has toggled its tick, whatever came of it
        self._update_all()

    def _follow_history(self) -> None:
        """Undo and Delete must work at once, not only from the next frame."""
        store = self._window.store
        if (now := (store.history.undo_label, store.history.redo_label, len(store.pointer.selection))) != self._history:
            self._history = now
            self._update_all()

    def _update_all(self) -> None:
        window = self._window
        in_lab = window.store.view.stage != "canvas"
        for name, command in self._declared.items():
            if isinstance(command, Command):
                enabled = not (in_lab and name.startswith(NEED_CANVAS)) and (
                    not command.enabled or command.enabled(window)
                )
                title = command.live_title(window) if command.live_title else command.title
                if (
                    now := (bool(enabled), bool(command.checked and command.checked(window)), title)
                ) != self._shown.get(name):
                    self._shown[name], action = now, self.actions[name]
                    action.setEnabled(now[0])
                    action.setChecked(now[1])
                    action.setText(title)

    def _add_to_toolbar(self, name: str) -> None:
        if name == "|":
            self.toolbar.addSeparator()
            return
        if name == ">":
            spacer = QWidget()
            spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
            self.toolbar.addWidget(spacer)
            return
        declared, action = self._declared[name], self.actions[name]
        title = declared.title.replace("&", "").removesuffix("…")
        made = self._buttons[name] = QToolButton()
        made.setObjectName(f"{name}-button")
        made.setAccessibleName(title)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if isinstance(declared, Menu):
            made.setText(" " + title)
            made.setToolTip(as_tooltip(declared.tip))
            made.setMenu(next(m for m in self._window.findChildren(QMenu) if m.menuAction() is action))
            made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        else:
            action.setIconText(" " + title)
            made.setDefaultAction(action)
        self._placed[name] = self.toolbar.addWidget(made)

    def _fit_toolbar(self) -> None:
        """Words beside the icons where there is room; the tools lose theirs first."""
        window = self._window
        offered = {name: not (test := self._declared[name].offered) or bool(test(window)) for name in self._placed}
        if self._fitted_for == (window.width(), offered):
            return
        self._fitted_for = (window.width(), offered)
        for name, action in self._placed.items():
            action.setVisible(offered[name])
        style = Qt.ToolButtonStyle
        tools = (*_ICON_ONLY, "tool-", "snap", "open")
        for bare in (_ICON_ONLY, tools, (*tools, "examples", "present"), ("",)):
            for name, made in self._buttons.items():
                made.setToolButtonStyle(
                    style.ToolButtonIconOnly if name.startswith(bare) else style.ToolButtonTextBesideIcon
                )
            if (layout := self.toolbar.layout()) is not None:
                layout.invalidate()
            if self.toolbar.sizeHint().width() <= window.width():
                break
