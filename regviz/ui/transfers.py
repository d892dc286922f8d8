"""What other programs hand over, by the clipboard or by a drag."""

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDropEvent


def paths_and_text(content: QMimeData | None) -> tuple[list[str], str]:
    if content is None:
        return [], ""
    return [url.toLocalFile() for url in content.urls() if url.isLocalFile()], content.text()


def accept_as_copy(event: QDropEvent) -> bool:
    """Whatever the source proposes: after a move, it would delete its text or its file."""
    content, copy = event.mimeData(), Qt.DropAction.CopyAction
    event.setDropAction(copy)
    event.setAccepted(copy in event.possibleActions() and (content.hasUrls() or content.hasText()))
    return event.isAccepted()
