"""Curves and segments.

Qt strokes thick, smooth polylines very slowly. These marks map to pixels, drop vertices that move the line by
less than a quarter pixel, clip, and hand Qt plain segments.
"""

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from regviz.arrays import Floats
from regviz.figures.marks import Curve, Rule, Segments
from regviz.ui.paint.surface import Surface, paint

_TOLERANCE = 0.15
_FEW = 130  # vertices, which are quicker to draw than to thin
_MOST_SEGMENTS = 2500


@paint.register
def _curve(mark: Curve, surface: Surface) -> None:
    px, py = surface.frame.px(np.asarray(mark.x, float)), surface.frame.py(np.asarray(mark.y, float))
    if py.ndim == 2:
        px, py = np.tile(np.append(px, np.nan), len(py)), np.column_stack((py, py[:, :1])).ravel()
    px, py = simplified(px, py)
    segments = np.column_stack((px[:-1], py[:-1], px[1:], py[1:]))
    stroke(surface, segments, mark.colour, mark.width, mark.alpha, mark.dashed)


@paint.register
def _segments(mark: Segments, surface: Surface) -> None:
    x0, y0, x1, y1 = np.broadcast_arrays(*map(np.atleast_1d, (mark.x0, mark.y0, mark.x1, mark.y1)))
    frame, some = surface.frame, thinned(x0, surface)
    segments = np.column_stack((frame.px(x0[some]), frame.py(y0[some]), frame.px(x1[some]), frame.py(y1[some])))
    stroke(surface, segments, mark.colour, mark.width, mark.alpha, mark.dashed)


@paint.register
def _rule(mark: Rule, surface: Surface) -> None:
    rect = surface.frame.rect
    if mark.x is not None:
        x = surface.frame.px(mark.x)
        line, inside = QLineF(x, rect.top(), x, rect.bottom()), rect.left() <= x <= rect.right()
        at, anchor = QPointF(x + 5, rect.top() + 2), (0.0, 0.0)
    else:
        y = surface.frame.py(mark.y)
        line, inside = QLineF(rect.left(), y, rect.right(), y), rect.top() <= y <= rect.bottom()
        at, anchor = QPointF(rect.right() - 4, y - 2), (1.0, 1.0)
    if inside:
        surface.line(line, mark.colour, mark.width, dashed=mark.dashed)
        if mark.label:
            surface.write(mark.label, at, anchor, mark.colour, bold=True, within=rect, backed=True)


def thinned(x: Floats, surface: Surface, most: int = _MOST_SEGMENTS) -> slice | np.ndarray:
    """All of some marks or, where they would only paint over each other, an even share of those in view."""
    if len(x) <= most:
        return slice(None)
    visible = np.flatnonzero((x >= surface.frame.x.low) & (x <= surface.frame.x.high))
    return visible[:: len(visible) // most + 1]


def simplified(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Repeatedly drop every second vertex where it lies on the chord between its neighbours."""
    with np.errstate(all="ignore"):
        for _ in range(6):
            if len(x) < _FEW:
                break
            z = x + 1j * y
            chord, reach = z[2::2] - z[:-2:2], z[1:-1:2] - z[:-2:2]
            along = np.minimum(np.maximum((reach / chord).real, 0), 1)
            keep = np.ones(len(x), bool)
            keep[1:-1:2] = ~(np.abs(reach - along * chord) < _TOLERANCE)
            x, y = x[keep], y[keep]
            if len(x) > 0.95 * len(keep):
                break
    return x, y


def clipped(segments: Floats, rect: QRectF) -> Floats:
    """The parts of (x0, y0, x1, y1) rows that lie in a rectangle. Huge coordinates stop Qt from painting."""
    low, high = np.array([rect.left(), rect.top()]), np.array([rect.right(), rect.bottom()])
    start, run = segments[:, :2], segments[:, 2:] - segments[:, :2]
    with np.errstate(all="ignore"):
        to_low, to_high = (low - start) / run, (high - start) / run
        enters, leaves = np.minimum(to_low, to_high), np.maximum(to_low, to_high)
        enter = np.maximum(np.maximum(enters[:, 0], enters[:, 1]), 0)[:, None]
        leave = np.minimum(np.minimum(leaves[:, 0], leaves[:, 1]), 1)[:, None]
        inside: Floats = np.hstack((start + enter * run, start + leave * run))[(enter < leave)[:, 0]]
    return inside


def stroke(surface: Surface, segments: Floats, colour: str, width: float, alpha: float, dashed: bool) -> None:
    painter, pen = surface.painter, surface.pen(colour, width, alpha)
    segments = clipped(segments, surface.frame.rect.adjusted(-8, -8, 8, 8))
    if not len(segments):
        return
    if surface.vector:
        if dashed:
            pen.setDashPattern([3, 3])
        elif pattern := dict(surface.theme.patterns).get(colour):
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            pen.setDashPattern(pattern)
        painter.strokePath(_path(segments), pen)
        return
    if dashed:
        segments = _dashes(segments, max(3 * pen.widthF(), 4))
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    elif pen.capStyle() == Qt.PenCapStyle.RoundCap:  # which takes Qt several times as long
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)
    # Smoothing costs by the pixel, so a great tangle of lines is drawn thin, and then without it.
    ink = float(np.abs(segments[:, 2:] - segments[:, :2]).sum())
    if ink > 30_000 or len(segments) > 1500:
        pen.setWidth(0)
    stairs = not pen.widthF() and (segments[:, :2] == segments[:, 2:]).any(axis=1).all()  # nothing to smooth
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, ink < 300_000 and not stairs)
    lines = PrimitiveArray(QLineF, 4)
    lines.resize(len(segments))
    lines.ndarray()[:] = segments
    painter.setPen(pen)
    painter.drawLines(*lines.drawargs())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _dashes(segments: Floats, dash: float) -> Floats:
    """Cut segments into dashes that run on across their joints."""
    start, run = segments[:, :2], segments[:, 2:] - segments[:, :2]
    lengths = np.maximum(np.hypot(*run.T), 1e-9)
    ends = np.cumsum(lengths)
    cuts = np.sort(np.append(ends, np.arange(0, ends[-1], dash)))
    middles = (cuts[1:] + cuts[:-1]) / 2
    inked = middles // dash % 2 == 0
    owner = np.searchsorted(ends, middles[inked])
    shares = ((edge[inked] - ends[owner]) / lengths[owner] + 1 for edge in (cuts[:-1], cuts[1:]))
    return np.hstack([start[owner] + share[:, None] * run[owner] for share in shares])


def _path(segments: Floats) -> QPainterPath:
    path = QPainterPath()
    joined = np.append(False, np.abs(segments[1:, :2] - segments[:-1, 2:]).sum(axis=1) < 1e-6)
    for (x0, y0, x1, y1), continues in zip(segments.tolist(), joined.tolist(), strict=True):
        if not continues:
            path.moveTo(x0, y0)
        path.lineTo(x1, y1)
    return path
