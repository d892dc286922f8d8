"""What to call a row: its label, its line in the file, or its number among the points."""

import numpy as np

from regviz.arrays import Floats
from regviz.data.frame import ADDED
from regviz.scene.points import Points
from regviz.text import shortened


def row_name(points: Points, row_id: int, *, in_full: bool = False) -> str:
    """In full, a label is followed by its line. Empty for a row that has gone."""
    frame, label = points.frame, points.roles.label
    for row in frame.rows_of(np.array([row_id])).tolist():
        if frame.lines is None:
            place = f"point {row + 1:,}"
        else:
            place = "an added point" if frame.lines[row] == ADDED else f"line {frame.lines[row]:,}"
        name = shortened(points.usage.cell(label, row), 36) if label else ""
        return f"{name}, {place}" if name and in_full else name or place
    return ""


def row_numbers(points: Points) -> Floats:
    """Each point's line or number. Those that were added to a table follow its last line."""
    lines = points.frame.lines
    if lines is None:
        return np.arange(1.0, points.frame.n + 1)[points.usage.rows]
    added = lines == ADDED
    return np.where(added, lines.max(initial=0) + np.cumsum(added), lines).astype(float)[points.usage.rows]
