"""Keys as the platform names them. What is declared as Ctrl+R is ⌘R on macOS; alternatives are parted by " or "."""

from PySide6.QtGui import QKeySequence


def sequences(keys: str) -> list[QKeySequence]:
    return [QKeySequence(key) for key in keys.split(" or ") if key]


def key_names(keys: str) -> list[str]:
    return [sequence.toString(QKeySequence.SequenceFormat.NativeText) for sequence in sequences(keys)]


def with_keys(tip: str, keys: str) -> str:
    return f"{tip} ({key_names(keys)[0]})" if keys else tip
