"""What a command is. Menus, the toolbar, shortcuts and Help's list of keys are all made from these."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TypeAlias

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from regviz.ui.widgets.controls import as_tooltip

Test = Callable[[], object]  # asked whenever the answer may have changed


@dataclass(frozen=True)
class Command:
    name: str  # the action's objectName
    title: str
    run: Callable[[], object]
    keys: str = ""  # alternatives are set apart by " or "
    _: KW_ONLY
    icon: str = ""
    tip: str = ""
    enabled: Test | None = None
    checked: Test | None = None
    offered: Test | None = None  # whether its toolbar button is there
    live_title: Callable[[], str] | None = None
    claims_keys: bool = False  # while it is enabled, other commands go without them
    repeats: bool = True  # while its key is held


@dataclass(frozen=True)
class Menu:
    name: str
    title: str
    items: "Sequence[Item] | Callable[[], Sequence[Item]]"  # a function is asked each time the menu opens
    _: KW_ONLY
    icon: str = ""
    tip: str = ""
    enabled: Test | None = None
    offered: Test | None = None


Item: TypeAlias = Command | Menu | None  # None is a separator


def keyed(items: Sequence[Item]) -> Iterator[Command]:
    """The commands that have keys, in these menus and those within them."""
    for item in items:
        if isinstance(item, Menu) and not callable(item.items):
            yield from keyed(item.items)
        elif isinstance(item, Command) and item.keys:
            yield item


def plain_title(words: str, most: int = 60) -> str:
    """A user's text as a menu shows it, with no mnemonic and no column for keys."""
    words = " ".join(words.split())
    return (words if len(words) <= most else words[: most - 1] + "…").replace("&", "&&")


def fill_for_now(menu: QMenu, items: Sequence[Item], run: Callable[[Command], object] = lambda c: c.run()) -> None:
    """For a menu that is made afresh each time it opens."""
    for stale in menu.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
        stale.deleteLater()
    menu.clear()
    for item in items:
        if item is None:
            menu.addSeparator()
        elif isinstance(item, Menu):
            menu.addMenu(inner := QMenu(item.title, menu, toolTipsVisible=True))
            inner.menuAction().setObjectName(item.name)
            fill_for_now(inner, item.items() if callable(item.items) else item.items, run)
        else:
            action = QAction(item.title, menu, checkable=item.checked is not None, toolTip=as_tooltip(item.tip))
            action.setObjectName(item.name)
            action.setEnabled(item.enabled is None or bool(item.enabled()))
            action.setChecked(bool(item.checked and item.checked()))
            action.triggered.connect(lambda _=False, item=item: run(item))
            menu.addAction(action)


def pop_up(parent: QWidget, items: Sequence[Item], at: QPoint | None = None) -> None:
    """At a place in a widget, or else under it. It replaces the last one that the widget opened."""
    menu = parent.findChild(QMenu, "pop-up", Qt.FindChildOption.FindDirectChildrenOnly)
    menu = menu or QMenu(parent, toolTipsVisible=True)
    menu.setObjectName("pop-up")
    fill_for_now(menu, items)
    menu.popup(parent.mapToGlobal(parent.rect().bottomLeft() if at is None else at))
