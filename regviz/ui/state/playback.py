"""Stepping the playhead through the folds."""

from regviz.ui.state.store import Store
from regviz.validation.scores import why_unscorable


def step_fold(store: Store, direction: int) -> bool:
    """Show the next or the previous fold. Past either end all the points show again, and the answer is False."""
    partition, fold = store.document.partition, store.pointer.fold
    count = 0 if why_unscorable(partition) else partition.count
    target = (0 if direction > 0 else count - 1) if fold is None else fold + direction
    inside = 0 <= target < count
    store.point(fold=target if inside else None, hovered_fold=None)
    return inside
