"""Builds the menu bar and the toolbar from the declared commands, and keeps them current."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from regviz.queries.results import Results
from regviz.scene.state import State
from regviz.ui.canvas.tools import TOOLS
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.theme import theme_of
from regviz.ui.widgets.controls import as_tooltip
from regviz.ui.widgets.keys import sequences, with_keys
from regviz.ui.widgets.menus import Command, Item, Menu, fill_for_now
from regviz.ui.widgets.style import icon

# fmt: off
# Commands, by the start of their names, that would act on points which a lab hides.
_NEED_CANVAS = ("tool-", "layer-", "zoom-", "select-", "delete", "clear", "redraw", "reshuffle", "sketch-truth",
                "guess", "what-if", "by-hand", "next-fold", "previous-fold", "copy-points",
                "copy-python", "exclude", "restore-", "find-")
_ALSO_IN_LABS = ("tool-select", "tool-callout")
# And those that would show what a question of homework hides.
_UNSEALING = ("veil", "layer-", "panel-", "workspace-", "toggle-panels", "lab-", "tune", "by-hand", "guess", "pin",
              "what-if", "predict", "sketch-truth", "copy-python", "find-")

# By name. "|" is a separator, and ">" pushes the rest to the right.
_TOOLBAR = ("menus", *(f"tool-{name}" for name in TOOLS), "snap", "pen", "veil", "|", "show", "try", "|", "gallery",
            "examples", "open", "|", "undo", "redo", ">", "back", "forward", "all-controls", "toggle-panels", "present")
_DESK_ONLY = ("tool-spray", "tool-pan", "snap", "gallery", "examples", "redo")  # a stage has one short column
_STAGE_ONLY = ("tool-callout",)
# fmt: on
_ICON_ONLY = ("undo", "redo", "back", "forward", "toggle-panels", "all-controls", "menus")


class Bars(Presenter):
    watches = ("tool", "sketching", "snap", "what_if", "selection", "dragged_from", "before")

    def __init__(self, window: QMainWindow, store: Store, menus: Sequence[Menu]) -> None:
        self._window, self._store, self.menus = window, store, menus
        self.actions: dict[str, QAction] = {}
        self._declared: dict[str, Command | Menu] = {}
        self._shown: dict[str, tuple[bool, bool, str]] = {}
        self._all_menus = QMenu(window)
        for declared in menus:
            window.menuBar().addMenu(menu := self._menu(declared, window))
            self._all_menus.addMenu(menu)
        self._claimants = [c for c in self._declared.values() if isinstance(c, Command) and c.claims_keys]
        self.toolbar = QToolBar("Tools", movable=False)
        self._placed: dict[str, QAction] = {}
        self._buttons: dict[str, QToolButton] = {}
        for name in _TOOLBAR:
            self._add_to_toolbar(name)
        window.addToolBar(self.toolbar)
        store.changed.connect(self._follow_history)
        self._on_stage = False
        self._claimed: list[QKeySequence] = []
        self._history: object = None
        self._gesture: object = None
        self.restyle()

    def present(self, state: State, results: Results) -> None:
        before, self._gesture = self._gesture, self._store.gesture
        if before is None or before is not self._gesture:  # a drag changes what can be done as it starts and ends
            self._update_all()
        self._fit_toolbar()

    def show_menus(self) -> None:
        """Every menu in one, for when presenting hides the menu bar."""
        self._all_menus.popup(self.toolbar.mapToGlobal(self.toolbar.rect().topRight()))

    def restyle(self, *, on_stage: bool = False) -> None:
        """On a stage, height is scarcer than width, so the toolbar stands at the side."""
        theme, area = theme_of(self._window), Qt.ToolBarArea
        if on_stage != self._on_stage:
            self._on_stage = on_stage
            self._window.addToolBar(area.LeftToolBarArea if on_stage else area.TopToolBarArea, self.toolbar)
            QApplication.sendEvent(self.toolbar, QEvent(QEvent.Type.StyleChange))  # its spacing depends on its side
            self._update_all()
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
            menu.aboutToShow.connect(lambda: fill_for_now(menu, items(), self._run))
        else:
            self._fill(menu, items)
        return menu

    def _fill(self, menu: QMenu, items: Sequence[Item]) -> None:
        for item in items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, Menu):
                menu.addMenu(self._menu(item, menu))
            else:
                action = QAction(item.title, menu, checkable=item.checked is not None, autoRepeat=item.repeats)
                action.setObjectName(item.name)
                action.setShortcuts(sequences(item.keys))
                if item.tip:
                    action.setToolTip(as_tooltip(with_keys(item.tip, item.keys)))
                action.triggered.connect(lambda _=False, item=item: self._run(item))
                menu.addAction(action)
                self._window.addAction(action)  # its keys work while the menu bar is hidden too
                self.actions[item.name], self._declared[item.name] = action, item

    def _run(self, command: Command) -> None:
        with self._store.telling_refusals():
            command.run()
        self._shown.pop(command.name, None)  # Qt has toggled its tick, whatever came of it
        self._update_all()

    def _follow_history(self) -> None:
        """Undo and Delete must work at once, not only from the next frame."""
        store = self._store
        if (now := (store.history.undo_label, store.history.redo_label, len(store.pointer.selection))) != self._history:
            self._history = now
            self._update_all()

    def _update_all(self) -> None:
        in_lab, sealed = self._store.view.stage != "canvas", self._store.state.staging.sealed
        for name, command in self._declared.items():
            if isinstance(command, Command):
                hidden = in_lab and name.startswith(_NEED_CANVAS) and name not in _ALSO_IN_LABS
                hidden |= sealed and name.startswith((*_UNSEALING, "export-")) and name != "export-figure"
                enabled = not hidden and (not command.enabled or command.enabled())
                title = command.live_title() if command.live_title else command.title
                now = bool(enabled), bool(command.checked and command.checked()), title
                if now != self._shown.get(name):
                    self._shown[name], action = now, self.actions[name]
                    action.setEnabled(now[0])
                    action.setChecked(now[1])
                    action.setText(title)
            elif command.enabled is not None or name in _UNSEALING:
                shut = sealed and name in _UNSEALING
                self.actions[name].setEnabled(not shut and (not command.enabled or bool(command.enabled())))
        self._share_keys()

    def _share_keys(self) -> None:
        claimed = [key for c in self._claimants if self.actions[c.name].isEnabled() for key in sequences(c.keys)]
        if claimed != self._claimed:
            self._claimed = claimed
            for name, command in self._declared.items():
                if isinstance(command, Command) and not command.claims_keys:
                    self.actions[name].setShortcuts([key for key in sequences(command.keys) if key not in claimed])

    def _add_to_toolbar(self, name: str) -> None:
        if name == "|":
            self.toolbar.addSeparator()
            return
        if name == ">":
            spacer = QWidget()
            spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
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
        offered = {name: not (test := self._declared[name].offered) or bool(test()) for name in self._placed}
        offered |= dict.fromkeys(_DESK_ONLY if self._on_stage else _STAGE_ONLY, False)
        if self._fitted_for == (window.width(), offered):
            return
        self._fitted_for = (window.width(), offered)
        for name, action in self._placed.items():
            action.setVisible(offered[name])
        after_button = False
        for action in self.toolbar.actions():
            if action.isSeparator():
                action.setVisible(after_button)
            after_button = not action.isSeparator() and (after_button or action.isVisible())
        style = Qt.ToolButtonStyle
        tools = (*_ICON_ONLY, "tool-", "snap", "open")
        for bare in (*(() if self._on_stage else (_ICON_ONLY, tools, (*tools, "examples", "present"))), ("",)):
            for name, made in self._buttons.items():
                made.setToolButtonStyle(
                    style.ToolButtonIconOnly if name.startswith(bare) else style.ToolButtonTextBesideIcon
                )
            if (layout := self.toolbar.layout()) is not None:
                layout.invalidate()
            if self.toolbar.sizeHint().width() <= window.width():
                break
