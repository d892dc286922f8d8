"""Edits of a tree's splits."""

import math

from regviz.scene import edits
from regviz.scene.document import Document

_STEPS = 200  # across its room, at the least, in the digits that a threshold is given


def placed(document: Document, node: int, column: int, threshold: float, room: tuple[float, float]) -> Document:
    """As near as leaves enough points on both sides."""
    low, high = room
    digits = -math.floor(math.log10(high - low) - math.log10(_STEPS))
    inset = (high - low) / _STEPS
    rounded = round(min(max(threshold, low + inset), high - inset), digits)
    return put(document, node, column, rounded if low <= rounded < high else low)


def put(document: Document, node: int, column: int, threshold: float) -> Document:
    return edits.set_model(document, document.model.with_split(node, (column, threshold)))


def best_again(document: Document, node: int = 1) -> Document:
    """From a node down."""
    return edits.set_model(document, document.model.with_split(node, None))
