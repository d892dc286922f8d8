"""What a command is. Menus, the toolbar, shortcuts and Help's list of keys are all made from these."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from regviz.ui.window import Window

Of: TypeAlias = "Callable[[Window], object]"


@dataclass(frozen=True)
class Command:
    name: str  # the action's objectName
    title: str
    run: Of
    keys: str = ""  # alternatives are set apart by " or "
    _: KW_ONLY
    icon: str = ""
    tip: str = ""
    enabled: "Of | None" = None
    checked: "Of | None" = None
    offered: "Of | None" = None  # whether its toolbar button is there
    live_title: "Callable[[Window], str] | None" = None


@dataclass(frozen=True)
class Menu:
    name: str
    title: str
    items: "Sequence[Item] | Callable[[Window], Sequence[Item]]"  # a function is asked each time the menu opens
    _: KW_ONLY
    icon: str = ""
    tip: str = ""
    offered: "Of | None" = None


Item: TypeAlias = Command | Menu | None  # None is a separator
