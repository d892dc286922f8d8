"""Pictures onto a QPainter, for the screen and for files alike."""

from regviz.ui.paint import areas, contours, curve_names, dots, figure, labels, lettering, lines, namings, space  # noqa: F401  # they register their painters
