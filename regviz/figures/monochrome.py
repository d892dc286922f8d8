"""A chart that still reads once it is printed in black and white: what differs only in colour differs in form too."""

from dataclasses import replace
from itertools import cycle

from regviz.figures.figure import Chart
from regviz.figures.looks import FOLD_ERROR, fold_shape
from regviz.figures.marks import Curve, Dots

Patterns = tuple[tuple[str, tuple[float, ...]], ...]
# In widths of the line. None is the plain dash, which already means a true function or a ghost.
_PATTERNS = ((1.0, 1.0), (4.0, 1.0, 1.0, 1.0), (7.0, 1.5), (3.0, 1.0, 1.0, 1.0, 1.0, 1.0))
_PALE = ("faint", "muted", "line", FOLD_ERROR)


def line_patterns(chart: Chart) -> Patterns:
    """Dashes for each solid curve in the legend but the first. Grey ones stand out as they are."""
    drawn = {mark.colour for mark in chart.marks if isinstance(mark, Curve) and not mark.dashed and mark.alpha > 0.6}
    named = (swatch.colour for swatch in chart.figure.legend if swatch.look == "line")
    colours = [colour for colour in dict.fromkeys(named) if colour in drawn and colour not in _PALE]
    return tuple(zip(colours[1:], cycle(_PATTERNS)))


def with_shapes(chart: Chart) -> Chart:
    """Another marker for each set of round points in the legend but the first."""
    legend = chart.figure.legend
    round_ones = list(dict.fromkeys(swatch.colour for swatch in legend if swatch.look == "circle"))
    free = [shape for shape in map(fold_shape, range(1, 7)) if shape not in {swatch.look for swatch in legend}]
    shapes = dict(zip(round_ones[1:], free, strict=False))
    marks = [
        replace(m, shape=shapes[m.colour]) if isinstance(m, Dots) and m.shape == "circle" and m.colour in shapes else m
        for m in (*chart.backdrop, *chart.marks)
    ]
    legend = tuple(replace(s, look=shapes.get(s.colour, s.look)) if s.look == "circle" else s for s in legend)
    return Chart(replace(chart.figure, legend=legend, legend_rows=0), marks)
