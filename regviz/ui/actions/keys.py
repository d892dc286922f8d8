"""Keys as the platform names them. What is declared as Ctrl+R is ⌘R on macOS."""

from collections.abc import Iterator, Sequence

from PySide6.QtGui import QKeySequence

from regviz.ui.actions.command import Command, Item, Menu


def sequences(command: Command) -> list[QKeySequence]:
    return [QKeySequence(key) for key in command.keys.split(" or ") if key]


def key_names(command: Command) -> list[str]:
    return [keys.toString(QKeySequence.SequenceFormat.NativeText) for keys in sequences(command)]


def with_keys(tip: str, command: Command) -> str:
    return f"{tip} ({key_names(command)[0]})" if command.keys else tip


def keyed(items: Sequence[Item]) -> Iterator[Command]:
    """The commands that have keys, in these menus and those within them."""
    for item in items:
        if isinstance(item, Menu) and not callable(item.items):
            yield from keyed(item.items)
        elif isinstance(item, Command) and item.keys:
            yield item
