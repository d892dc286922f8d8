"""What a command is. Menus, the toolbar, shortcuts and Help's list of keys are all made from these."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TypeAlias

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


@dataclass(frozen=True)
class Menu:
    name: str
    title: str
    items: "Sequence[Item] | Callable[[], Sequence[Item]]"  # a function is asked each time the menu opens
    _: KW_ONLY
    icon: str = ""
    tip: str = ""
    offered: Test | None = None


Item: TypeAlias = Command | Menu | None  # None is a separator


def keyed(items: Sequence[Item]) -> Iterator[Command]:
    """The commands that have keys, in these menus and those within them."""
    for item in items:
        if isinstance(item, Menu) and not callable(item.items):
            yield from keyed(item.items)
        elif isinstance(item, Command) and item.keys:
            yield item
