"""The colours, shapes and sizes that stand for things. A colour is a role, which the theme fills."""

SERIES_COUNT = 10
MOST_STAMPS = 12_000  # more points in view are drawn as their density
DESCENT_COLOUR = "series1"
NEWEST_TREE = "series2"
FOLD_ERROR = "error"  # looks like "held", but stays on show while the held-out score is hidden
_SHAPES = ("circle", "square", "triangle", "diamond", "wedge", "star", "cross")
FOLD_LOOKS = len(_SHAPES) * SERIES_COUNT  # 7 and 10 have no common factor


def series(index: int) -> str:
    return f"series{index % SERIES_COUNT}"


def level_colour(level: int) -> str:
    """Of a group or a category. The blues that are like the pooled fit's come late."""
    return series(level + 1)


def fold_colour(fold: int, count: int) -> str:
    """A lone test set has the colour of held-out error."""
    return "held" if count == 1 else series(fold)


def fold_shape(fold: int) -> str:
    return _SHAPES[fold % len(_SHAPES)]


def dot_size(count: int) -> float:
    """Smaller markers for more points."""
    return 10.0 if count <= 100 else 8.0 if count <= 400 else 6.0 if count <= 2000 else 4.0
