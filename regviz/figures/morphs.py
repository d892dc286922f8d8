"""Marks on their way from one picture to the next. Those with the same key move; the others enter or leave.

Shapes are blended and words never are, so a number cannot pass through a false value.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from regviz.arrays import Floats
from regviz.figures.axis import LOG_SCALE, Axis
from regviz.figures.figure import Chart, Figure, Multiples, keyed
from regviz.figures.marks import Band, Boxes, Curve, Dots, Drifting, Label, Mark, Pill, Remark, Rule, Segments, Tint

Morph = Callable[[float], list[Mark]]  # the marks at a share of the way, from 0 to 1
PASSING = "~"  # starts the key of a mark that is only on its way out
_MOST_MOVED = 3000  # values in one mark; more are simply replaced
_DENSE = 24  # a curve with this many vertices can be cut short or clamped without changing its shape
_PLACES: dict[type, tuple[str, ...]] = {
    Segments: ("x0", "y0", "x1", "y1"),
    Boxes: ("x0", "y0", "x1", "y1", "widths"),
    Band: ("x", "low", "high"),
    Rule: ("x", "y"),
    Label: ("x", "y", "anchor", "offset"),
    Remark: ("x", "y", "offset"),
    Pill: ("x", "y"),
    Dots: ("x", "y"),
    Curve: ("x", "y"),
    Drifting: ("x", "y", "swings"),
    Tint: ("x", "y"),
}


def morph(before: Sequence[Mark], after: Sequence[Mark], up: Axis, nearby: Mapping[str, Mark] = {}) -> Morph | None:
    """None if nothing changes. A new mark grows from one `nearby`, in another layer, that was given the same key."""
    old, new = keyed([mark for mark in before if not mark.key.startswith(PASSING)]), keyed(after)
    if old.keys() == new.keys() and all(_alike(old[key], mark) for key, mark in new.items()):
        return None
    parts = [_leaving(mark) for key, mark in old.items() if key not in new and _is_light(mark)]
    for key, mark in new.items():
        start, mark = old.get(key) or nearby.get(mark.key), replace(mark, key=key)
        if not _is_light(mark) or (start is not None and (not _is_light(start) or _alike(start, mark))):
            parts.append(_still(mark))
        else:
            parts.append(_entering(mark) if start is None else _changing(start, mark, up))
    return lambda share: [mark for part in parts for mark in part(share)]


def unchanged(before: Sequence[Mark], after: Sequence[Mark]) -> bool:
    """Whether they would be painted alike. Great arrays are not searched."""
    pairs = zip(before, after, strict=True)
    return len(before) == len(after) and all(
        a is b or (a.key == b.key and _is_light(a) and _alike(a, b)) for a, b in pairs
    )


def is_crowd(marks: Sequence[Mark]) -> bool:
    """Only points, and few enough to paint afresh in every frame."""
    return (
        all(isinstance(mark, Dots) for mark in marks) and sum(np.size(getattr(m, "x", 0)) for m in marks) <= _MOST_MOVED
    )


def same_subject(one: Figure, other: Figure) -> bool:
    """Whether a place means the same in both, so that marks can move from one to the other."""
    pairs = ((one.x, other.x), (one.y, other.y))
    return all(
        (a.label, a.log, a.dates) == (b.label, b.log, b.dates) and a.low < b.high and b.low < a.high for a, b in pairs
    )


def carried_over(marks: Sequence[Mark], old: Figure, new: Figure) -> Sequence[Mark]:
    """What moves on into a figure of another subject: points, from where they were seen, as a scale turns to logs."""
    pairs = ((old.x, new.x), (old.y, new.y))
    alike = all(a.label and a.label.removesuffix(LOG_SCALE) == b.label.removesuffix(LOG_SCALE) for a, b in pairs)
    if not (alike and is_crowd(marks) and (old.x.label, old.y.label) != (new.x.label, new.y.label)):
        return ()

    def moved(values: Any, was: Axis, now: Axis) -> Floats:
        return np.asarray(now.low + was.share(np.asarray(values, float)) * (now.high - now.low))

    return [replace(m, x=moved(m.x, *pairs[0]), y=moved(m.y, *pairs[1])) for m in marks if isinstance(m, Dots)]


def axis_between(start: Axis, end: Axis, share: float) -> Axis:
    ends = ((start.low, end.low), (start.high, end.high))
    low, high = (a * (b / a) ** share if end.log else a + share * (b - a) for a, b in ends)
    return end if (start.low, start.high) == (end.low, end.high) else replace(end, low=low, high=high)


def _alike(one: object, other: object) -> bool:
    if one is other:
        return True
    if isinstance(one, Mark):
        if type(one) is not type(other):
            return False
        others = vars(other)
        return all(_alike(value, others[name]) for name, value in vars(one).items() if name not in ("key", "ids"))
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        first, second = np.asarray(one), np.asarray(other)
        return first.shape == second.shape and first.tobytes() == second.tobytes()
    return bool(one == other)


def _is_light(mark: Mark) -> bool:
    most = 5 * _MOST_MOVED if isinstance(mark, Curve | Band) else _MOST_MOVED
    return all(np.size(getattr(mark, name)) <= most for name in _PLACES.get(type(mark), ()))


def _still(mark: Mark) -> Morph:
    return lambda _: [mark]


def _leaving(mark: Mark) -> Morph:
    if isinstance(mark, Label | Remark | Pill) or type(mark) not in _PLACES:  # old words must not linger under new ones
        return lambda _: []
    key = PASSING + mark.name
    return lambda share: [replace(mark, key=key, opacity=mark.opacity * (1 - share) ** 2)]


def _entering(mark: Mark) -> Morph:
    match mark:
        case Curve() if (count := np.size(mark.x)) >= _DENSE:  # it is drawn from its start
            x, y = np.asarray(mark.x), np.asarray(mark.y)
            return lambda share: [replace(mark, x=x[: (end := max(round(share * count), 2))], y=y[..., :end])]
        case Dots():  # they swell a little past their size, and settle
            return lambda share: [replace(mark, size=max(round(2 * mark.size * _overshoot(share)) / 2, 0.5))]
        case Segments():
            return _sliding(replace(mark, x1=mark.x0, y1=mark.y0), mark)
        case Boxes():
            return _sliding(replace(mark, y1=mark.y0, opacity=0), mark)
    return lambda share: [replace(mark, opacity=share)]


def _overshoot(share: float) -> float:
    return share + 0.8 * np.sin(np.pi * share) * share  # type: ignore[no-any-return]


def _changing(start: Mark, end: Mark, up: Axis) -> Morph:
    if isinstance(start, Multiples) and isinstance(end, Multiples) and len(start.cells) == len(end.cells):
        cells = [_cell(*pair) for pair in zip(start.cells, end.cells, strict=True)]
        grid = end
        return lambda share: [replace(grid, cells=[cell(share) for cell in cells])]
    if type(end) not in _PLACES:
        return _still(end)
    if isinstance(start, Dots) and isinstance(end, Dots):
        return _dots(start, end)
    if type(start) is Curve and type(end) is Curve:
        start, end = _on_one_grid(start, end, up)
    if type(start) is type(end) and _shapes(start) == _shapes(end):
        return _sliding(start, end)
    return _together(_leaving(start), _entering(end))


def _cell(start: Chart, end: Chart) -> Callable[[float], Chart]:
    marks = morph(start.marks, end.marks, end.figure.y) if same_subject(start.figure, end.figure) else None
    return lambda share: end if marks is None else replace(end, marks=marks(share))


def _shapes(mark: Mark) -> list[tuple[int, ...] | None]:
    return [None if (value := getattr(mark, name)) is None else np.shape(value) for name in _PLACES[type(mark)]]


def _together(*parts: Morph) -> Morph:
    return lambda share: [mark for part in parts for mark in part(share)]


def _sliding(start: Mark, end: Mark) -> Morph:
    """Where one end is undefined, the other stands in. A new colour comes through the old."""
    ways = {}
    for name in (*_PLACES[type(end)], "opacity", "width", "alpha"):
        if getattr(end, name, None) is not None:
            first, last = (np.clip(np.asarray(getattr(mark, name), float), -1e150, 1e150) for mark in (start, end))
            first, last = np.where(np.isnan(first), last, first), np.where(np.isnan(last), first, last)
            ways[name] = first, last - first
    colour = getattr(start, "colour", None)
    recoloured = colour != getattr(end, "colour", None) and not isinstance(end, Label | Pill)

    def at(share: float) -> list[Mark]:
        values: dict[str, Any] = {name: first + share * way for name, (first, way) in ways.items()}
        values |= {name: float(value) for name, value in values.items() if not value.ndim}
        values |= {name: tuple(values[name]) for name in ("anchor", "offset") if name in values}
        moved = replace(end, **values)
        if not recoloured:
            return [moved]
        under: dict[str, Any] = {"colour": colour, "key": PASSING + end.key, "opacity": 1 - share**3}
        return [replace(moved, **under), replace(moved, opacity=share)]

    return at


def _on_one_grid(start: Curve, end: Curve, up: Axis) -> tuple[Curve, Curve]:
    """Functions of x at every x of either, so that they move only up and down."""
    (x0, y0), (x1, y1) = ((np.asarray(c.x, float), np.asarray(c.y, float)) for c in (start, end))
    if min(len(x0), len(x1)) >= _DENSE:  # a curve that soars would otherwise leave the frame in the first instant
        reach = up.at(-0.5), up.at(1.5)
        y0, y1 = np.clip(y0, *reach), np.clip(y1, *reach)
    functions = all(len(x) > 1 and (np.diff(x) >= 0).all() for x in (x0, x1))
    if functions and y0.shape[:-1] == y1.shape[:-1] and not np.array_equal(x0, x1):
        x0, x1 = _rising(x0), _rising(x1)
        grid = np.union1d(x0, x1)
        y0, y1 = _resampled(x0, y0, grid), _resampled(x1, y1, grid)
        x0, x1 = np.clip(grid, x0[0], x0[-1]), np.clip(grid, x1[0], x1[-1])
    return replace(start, x=x0, y=y0), replace(end, x=x1, y=y1)


def _rising(x: Floats) -> Floats:
    """The two ends of a jump are set a hair apart."""
    return x + np.cumsum(np.append(0, np.diff(x) == 0)) * (x[-1] - x[0]) * 1e-9  # type: ignore[no-any-return]


def _resampled(x: Floats, y: Floats, grid: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.reshape([np.interp(grid, x, row) for row in np.atleast_2d(y)], (*y.shape[:-1], len(grid)))


def _dots(start: Dots, end: Dots) -> Morph:
    """A dot never slides to the place of another row."""
    (x0, y0), (x1, y1) = (np.broadcast_arrays(np.atleast_1d(d.x), np.atleast_1d(d.y)) for d in (start, end))
    if start.ids is None or end.ids is None:
        was = now = np.arange(len(x1)) if len(x0) == len(x1) else np.empty(0, np.intp)
    elif np.array_equal(x0, x1):
        was = now = np.arange(len(x1))
    else:
        was, now = np.intersect1d(start.ids, end.ids, return_indices=True)[1:]
    if not len(now):
        was, now = np.intersect1d(x0 + 1j * y0, x1 + 1j * y1, return_indices=True)[1:]

    def some(dots: Dots, x: Floats, y: Floats, rows: np.ndarray, key: str) -> Dots:
        ids, scales = (None if each is None else each[rows] for each in (dots.ids, dots.scales))
        return replace(dots, x=x[rows], y=y[rows], ids=ids, scales=scales, key=key)

    gone, come = np.delete(np.arange(len(x0)), was), np.delete(np.arange(len(x1)), now)
    parts = [_sliding(some(start, x0, y0, was, end.key), some(end, x1, y1, now, end.key))]
    if len(gone):
        parts.insert(0, _leaving(some(start, x0, y0, gone, end.key)))
    if len(come):
        parts.append(_entering(some(end, x1, y1, come, PASSING + end.key)))
    return _together(*parts)
