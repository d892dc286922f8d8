"""Words on the things themselves: a legend's lines become labels on their curves, and call-outs find room."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF

from regviz.arrays import Floats
from regviz.figures.figure import Figure, Swatch
from regviz.figures.marks import Contours, Curve, Dots, Drifting, Label, Mark, NameTags, Remark, Rule, Segments
from regviz.ui.paint.surface import Surface, Viewport, paint
from regviz.ui.theme import GAP, TIGHT, Theme

_MOST_LABELS = 6
_MOST_AVOIDED = 1500  # points of one mark
_LABEL_SIZE, _REMARK_SIZE = 12, 14
_ALONG = np.array([0.97, 0.88, 0.79, 0.7, 0.6, 0.5, 0.4, 0.3, 0.21, 0.12, 0.03])  # shares of a curve, the best first
_SIDES = np.array([(0, -1), (0, 1), (-1, -1), (1, 1), (1, -1), (-1, 1)], float)
_AROUND = np.exp(-1j * np.pi * np.array([2, 6, 4, 14, 10, 12, 0, 8, 3, 5, 1, 7, 13, 11, 15, 9]) / 8)
_RIM = np.append([0, 1, 1j, -1, -1j], np.exp(1j * np.pi * np.array([1, 3, 5, 7]) / 4))  # of a dot
_NEARBY = np.repeat([0, 5, -5, 12, -12], 3)  # cells along a curve
# Costs, beside 1 for each few pixels of a line that a box covers.
_HIDES_A_POINT, _AMBIGUOUS, _TOO_CROWDED = 8.0, 3.0, 7.0
_WRAPPING = Qt.TextFlag.TextWordWrap


def label_targets(figure: Figure, marks: Sequence[Mark]) -> dict[Swatch, Curve]:
    """The legend's lines that are curves. Many would only crowd each other, as would any among contours' numbers."""
    if any(isinstance(mark, Contours) and mark.labelled for mark in marks):
        return {}
    still = (mark for mark in reversed(marks) if not isinstance(mark, Drifting))  # those would leave their label
    curves = {mark.colour: mark for mark in still if isinstance(mark, Curve) and np.size(mark.x) > 1}
    lines = [swatch for swatch in figure.legend if swatch.look in ("line", "dashed") and swatch.colour in curves]
    uses = Counter(swatch.colour for swatch in lines)
    return {s: curves[s.colour] for s in lines if uses[s.colour] == 1} if len(lines) <= _MOST_LABELS else {}


def without(figure: Figure, swatches: Iterable[Swatch]) -> Figure:
    labelled = set(swatches)
    return replace(figure, legend=tuple(s for s in figure.legend if s not in labelled)) if labelled else figure


class Room:
    """What lies where in a frame, in pixels, and so where a box of words would hide the least."""

    def __init__(self, marks: Sequence[Mark], frame: Viewport, theme: Theme) -> None:
        self._frame, self._theme = frame, theme
        boxes = [box.getCoords() for box in written_boxes(marks, frame, theme)]
        self._taken = np.array(boxes, float).reshape(-1, 4)
        self._curves: dict[Curve, np.ndarray] = {}
        self._cell = max(4, theme.px(4))
        rect = frame.rect
        ink = np.zeros((int(rect.height()) // self._cell + 1, int(rect.width()) // self._cell + 1))
        for mark in marks:
            x, y, cost = self._ink_of(mark)
            rows, columns = (y - rect.top()) // self._cell, (x - rect.left()) // self._cell
            inside = (rows >= 0) & (rows < len(ink)) & (columns >= 0) & (columns < ink.shape[1])
            cells = rows[inside].astype(np.intp), columns[inside].astype(np.intp)
            ink[cells] = np.maximum(ink[cells], cost)
        self._sums = np.pad(ink.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))  # a summed-area table

    def label(self, swatch: Swatch, curve: Curve) -> Label | None:
        """None where there is no room beside the curve."""
        frame, theme = self._frame, self._theme
        x, y = self._along(curve.x, np.atleast_2d(curve.y)[0])
        if not len(x):
            return None
        size = np.array([theme.width(swatch.label, _LABEL_SIZE, bold=True), theme.line_height(_LABEL_SIZE)])
        gap = self._cell + 2 * theme.mark_scale
        own, rivals = x + 1j * y, self._pixels(self._curves, curve.colour)
        if swatch.at is None:
            stride = len(x) // 40 + 1
            apart = _distances(own[::stride], rivals)
            chosen = np.append((_ALONG * (len(x) - 1)).astype(np.intp), stride * apart.argmax())
            gaps = np.full(len(chosen), gap)
        else:
            chosen = np.clip(np.abs(x - frame.px(swatch.at)).argmin() + _NEARBY, 0, len(x) - 1)
            gaps = gap + size[1] * (np.arange(len(_NEARBY)) % 3) / 2
        places, gaps = np.column_stack((x[chosen], y[chosen])).repeat(len(_SIDES), axis=0), gaps.repeat(len(_SIDES))
        sides = np.tile(_SIDES, (len(chosen), 1))
        corners = places + sides * (size / 2 + gaps[:, None]) - size / 2
        costs = self._costs(corners, size) + np.arange(len(places)) * 0.02
        if swatch.at is None and len(rivals):
            middles = (corners + size / 2) @ (1, 1j)
            between, to_rival = _distances(own[chosen], rivals).repeat(len(_SIDES)), _distances(middles, rivals)
            costs += _AMBIGUOUS * ((between < size[1] / 2) | (to_rival < size[1]))  # it could be either's
            costs += _AMBIGUOUS / 2 * (to_rival < _distances(middles, own) - 1)
            if apart.max() > size[1]:  # a curve that runs under another is named only where it comes out
                over = self._pixels(list(dropwhile(lambda other: other is not curve, self._curves)), curve.colour)
                costs += _TOO_CROWDED * (_distances(own[chosen], over) < self._cell).repeat(len(_SIDES))
        if costs[best := int(costs.argmin())] > _TOO_CROWDED:
            return None
        self._take(corners[best], size)
        anchor, offset = ((1 - sides[best]) / 2).tolist(), (sides[best] * gaps[best] / theme.mark_scale).tolist()
        return Label(
            *frame.place(QPointF(*places[best])),
            swatch.label,
            swatch.colour,
            anchor=(anchor[0], anchor[1]),
            offset=(offset[0], offset[1]),
            size=_LABEL_SIZE,
            bold=True,
            key=f"label {curve.name}",
        )

    def _pixels(self, curves: Iterable[Curve], but_colour: str) -> np.ndarray:
        return np.hstack([[], *(self._curves[curve] for curve in curves if curve.colour != but_colour)])

    def names(self, tags: NameTags) -> list[Label]:
        frame, theme, labels = self._frame, self._theme, []
        gap, sides = tags.clearance + (self._cell + 1) / theme.mark_scale, np.array([1.0, -1.0])
        for x, y, name in zip(tags.x.tolist(), tags.y.tolist(), tags.names, strict=True):
            size = np.array([theme.width(name), 0.8 * theme.line_height()])
            lefts = frame.px(x) + sides * (gap * theme.mark_scale + size[0] / 2) - size[0] / 2
            corners = np.column_stack((lefts, np.full(2, frame.py(y) - size[1] / 2)))
            if name and (costs := self._costs(corners, size)).min() < _HIDES_A_POINT / 4:
                side = int(costs.argmin())
                self._take(corners[side], size)
                beside: dict[str, Any] = {"anchor": (side, 0.5), "offset": (gap * sides[side], 0.0)}
                labels.append(Label(x, y, name, "muted", key=f"name {name}", **beside))
        return labels

    def _take(self, corner: Floats, size: Floats) -> None:
        self._taken = np.vstack((self._taken, (*corner, *(corner + size))))

    def remark(self, mark: Remark) -> Remark:
        size = np.array((_bubble_size(mark, self._frame, self._theme)).toTuple())
        return replace(mark, offset=self._beside(mark, size, (26.0, 55.0, 95.0)))

    def caption(self, mark: Label) -> Label:
        size = np.array([self._theme.width(mark.text, mark.size, bold=mark.bold), self._theme.line_height(mark.size)])
        return replace(mark, anchor=(0.5, 0.5), offset=self._beside(mark, size, (13.0, 22.0, 34.0)), roams=False)

    def _beside(self, mark: Remark | Label, size: Floats, reaches: tuple[float, float, float]) -> tuple[float, float]:
        """The offset of the middle of a box, at the nearest of these distances that has room."""
        theme, at = self._theme, self._frame.pixel(mark.x, mark.y)
        turns = np.tile(np.column_stack((_AROUND.real, _AROUND.imag)), (3, 1))
        reach = np.repeat(reaches, len(_AROUND))[:, None] * theme.mark_scale
        offsets = turns * reach + turns / np.abs(turns).max(axis=1, keepdims=True) * size / 2
        corners = offsets - size / 2 + (at.x(), at.y())
        best = int((self._costs(corners, size) + np.arange(len(corners)) * 0.05).argmin())
        self._take(corners[best], size)
        return offsets[best, 0] / theme.mark_scale, offsets[best, 1] / theme.mark_scale

    def _costs(self, corners: Floats, size: Floats) -> Floats:
        rect, sums = self._frame.rect, self._sums
        starts, limits = corners - (rect.left(), rect.top()), np.array(sums.shape[::-1]) - 1
        (left, top), (right, bottom) = (
            np.clip(edge // self._cell + more, 0, limits).astype(np.intp).T
            for edge, more in ((starts, 0), (starts + size, 1))
        )
        costs: Floats = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
        costs += 1000 * ((starts < 2) | (starts + size > (rect.width() - 2, rect.height() - 2))).any(axis=1)
        starts, ends = self._taken[:, :2] - (TIGHT, 0), self._taken[:, 2:] + (TIGHT, 0)
        costs += 500 * ((corners[:, None] < ends) & ((corners + size)[:, None] > starts)).all(axis=2).sum(axis=1)
        return costs

    def _along(self, x: object, y: object) -> tuple[Floats, Floats]:
        """Pixels of a polyline that are in view, about a cell apart."""
        frame, rect = self._frame, self._frame.rect
        px = np.clip(frame.px(np.asarray(x, float)), rect.left() - 2000, rect.right() + 2000)
        py = np.clip(frame.py(np.asarray(y, float)), rect.top() - 2000, rect.bottom() + 2000)
        lengths = np.append(0, np.cumsum(np.nan_to_num(np.hypot(np.diff(px), np.diff(py)))))
        at = np.linspace(0, lengths[-1], min(int(lengths[-1] / self._cell) + 2, 4000))
        px, py = np.interp(at, lengths, px), np.interp(at, lengths, py)
        inside = (px >= rect.left()) & (px <= rect.right()) & (py >= rect.top()) & (py <= rect.bottom())
        return px[inside], py[inside]

    def _ink_of(self, mark: Mark) -> tuple[Floats, Floats, float]:
        frame = self._frame
        match mark:
            case Dots():
                x, y = np.broadcast_arrays(np.atleast_1d(mark.x), np.atleast_1d(mark.y))
                some = slice(None, None, len(x) // _MOST_AVOIDED + 1)
                rim = _RIM[: 5 if mark.size < 16 else None, None] * mark.size * self._theme.mark_scale / 2
                return (frame.px(x[some]) + rim.real).ravel(), (frame.py(y[some]) + rim.imag).ravel(), _HIDES_A_POINT
            case Curve() if np.size(mark.x) > 1:
                rows = [self._along(mark.x, row) for row in np.atleast_2d(mark.y)[:3]]
                x, y = np.hstack([np.empty((2, 0)), *rows])
                if mark.alpha == 1:
                    self._curves[mark] = x + 1j * y
                return x, y, mark.alpha * (1.5 if mark.width > 1 else 0.3)
            case Segments() if np.size(mark.x0) <= 100:
                x0, y0, x1, y1 = np.broadcast_arrays(*map(np.atleast_1d, (mark.x0, mark.y0, mark.x1, mark.y1)))
                shares = np.linspace(0, 1, 16)[:, None]
                return frame.px(x0 + shares * (x1 - x0)).ravel(), frame.py(y0 + shares * (y1 - y0)).ravel(), 1.0
            case Rule() if mark.colour not in ("faint", "line"):
                x_ends, y_ends = (frame.x.low, frame.x.high), (frame.y.low, frame.y.high)
                return *self._along(*((x_ends, [mark.y] * 2) if mark.x is None else ([mark.x] * 2, y_ends))), 0.5
        return np.empty(0), np.empty(0), 0.0


def _distances(places: np.ndarray, others: np.ndarray) -> Floats:
    """From each place to the nearest of the others, all as complex pixels."""
    return np.asarray(np.abs(places[:, None] - others[:: len(others) // 1000 + 1]).min(axis=1, initial=np.inf))


@dataclass(frozen=True, eq=False)
class Wording:
    """What is written on a chart, beside its own marks."""

    labels: dict[Swatch, Label]
    remarks: Sequence[Remark] = ()
    names: Sequence[Label] = ()
    captions: Sequence[Label] = ()  # the labels that roam

    @classmethod
    def placed(cls, targets: dict[Swatch, Curve], marks: Sequence[Mark], frame: Viewport, theme: Theme) -> "Wording":
        remarks = [mark for mark in marks if isinstance(mark, Remark)]
        tags = [mark for mark in marks if isinstance(mark, NameTags)]
        if not (targets or any(map(needs_room, marks))):
            return cls({})
        room = Room(marks, frame, theme)
        captions = [room.caption(mark) for mark in marks if isinstance(mark, Label) and mark.roams]
        remarks = [room.remark(mark) for mark in remarks]
        labels = ((swatch, room.label(swatch, curve)) for swatch, curve in targets.items())
        found = {swatch: label for swatch, label in labels if label is not None}
        return cls(found, remarks, [name for part in tags for name in room.names(part)], captions)

    def following(self, targets: dict[Swatch, Curve], marks: Sequence[Mark]) -> "Wording":
        """Through a drag, words keep their side of what they name and do not hop about."""
        curves = {f"label {curve.name}": (swatch, curve) for swatch, curve in targets.items()}
        labels = {}
        for label in (label for label in self.labels.values() if label.key in curves):
            swatch, curve = curves[label.key]
            x, y = np.asarray(curve.x, float), np.atleast_2d(curve.y)[0]
            height = float(np.interp(label.x, x, y)) if x[0] <= label.x <= x[-1] else label.y
            labels[swatch] = replace(label, y=height, text=swatch.label)
        offsets = {remark.key: remark.offset for remark in self.remarks}
        remarks = [replace(m, offset=offsets[m.key]) for m in marks if isinstance(m, Remark) and m.key in offsets]
        tags = (mark for mark in marks if isinstance(mark, NameTags))
        places = {place for mark in tags for place in zip(mark.x.tolist(), mark.y.tolist(), strict=True)}
        roaming = {mark.key: mark for mark in marks if isinstance(mark, Label) and mark.roams}
        captions = [
            replace(roaming[old.key], anchor=old.anchor, offset=old.offset, roams=False)
            for old in self.captions
            if old.key in roaming
        ]
        return Wording(labels, remarks, [name for name in self.names if (name.x, name.y) in places], captions)

    @property
    def marks(self) -> list[Mark]:
        return [*self.names, *self.labels.values(), *self.captions, *self.remarks]


def needs_room(mark: Mark) -> bool:
    return isinstance(mark, Remark | NameTags) or (isinstance(mark, Label) and mark.roams)


def written_boxes(marks: Iterable[Mark], frame: Viewport, theme: Theme) -> list[QRectF]:
    """Of the words that have their place."""
    boxes = []
    for mark in marks:
        if isinstance(mark, Remark) and mark.offset is not None:
            boxes.append(bubble_of(mark, frame, theme))
        elif isinstance(mark, Label | Rule) and _words(mark) and not needs_room(mark):
            boxes.append(_box_of(mark, frame, theme))
    return boxes


def _box_of(mark: Label | Rule, frame: Viewport, theme: Theme) -> QRectF:
    size = mark.size if isinstance(mark, Label) else 11
    box = QRectF(0, 0, theme.width(_words(mark), size, bold=True), theme.line_height(size))
    if isinstance(mark, Label):
        at = frame.pixel(mark.x, mark.y) + QPointF(*mark.offset) * theme.mark_scale
        return box.translated(at.x() - mark.anchor[0] * box.width(), at.y() - mark.anchor[1] * box.height())
    if mark.x is not None:
        return box.translated(frame.px(mark.x), frame.rect.top())
    return box.translated(frame.rect.right() - box.width(), frame.py(mark.y) - box.height())


def _words(mark: Label | Rule) -> str:
    return mark.text if isinstance(mark, Label) else mark.label


def _bubble_size(mark: Remark, frame: Viewport, theme: Theme) -> QSizeF:
    room = QRectF(0, 0, min(theme.px(230), frame.rect.width() * 0.6), 10_000)
    words = QFontMetricsF(theme.font(_REMARK_SIZE, bold=True)).boundingRect(room, _WRAPPING, mark.text)
    return QSizeF(min(words.width(), frame.rect.width() * 0.9) + 2 * GAP + 2, words.height() + 2 * TIGHT)


def bubble_of(mark: Remark, frame: Viewport, theme: Theme) -> QRectF:
    box, rect = QRectF(QPointF(), _bubble_size(mark, frame, theme)), frame.rect.adjusted(2, 2, -2, -2)
    box.moveCenter(frame.pixel(mark.x, mark.y) + QPointF(*(mark.offset or (0, 0))) * theme.mark_scale)
    box.moveLeft(max(min(box.left(), rect.right() - box.width()), rect.left()))
    box.moveTop(max(min(box.top(), rect.bottom() - box.height()), rect.top()))
    return box


@paint.register
def _remark(mark: Remark, surface: Surface) -> None:
    painter, theme, at = surface.painter, surface.theme, surface.frame.pixel(mark.x, mark.y)
    if mark.offset is None or not surface.frame.rect.contains(at):
        return
    box = bubble_of(mark, surface.frame, theme)
    leader = QLineF(box.center(), at)
    leader.setLength(max(leader.length() - mark.clearance * theme.mark_scale, 1))
    surface.line(leader, "ink", 1.25)
    head = [QLineF.fromPolar(8 * theme.mark_scale, leader.angle() + turn).p2() for turn in (160, 200)]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour("ink"))
    painter.drawPolygon([leader.p2(), *(leader.p2() + corner for corner in head)])
    painter.setPen(surface.pen("ink", 1))
    painter.setBrush(theme.colour("notice"))
    painter.drawRoundedRect(box, 6, 6)
    painter.setFont(theme.font(_REMARK_SIZE, bold=True))
    painter.drawText(box.adjusted(GAP, 0, -GAP, 0), Qt.AlignmentFlag.AlignCenter | _WRAPPING, mark.text)


@paint.register
def _name_tags(mark: NameTags, surface: Surface) -> None:
    """Those that find room are painted as labels."""
