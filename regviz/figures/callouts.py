"""Call-outs on the canvas. They follow their point or curve, and go while it is not drawn."""

from collections.abc import Iterable

import numpy as np

from regviz.arrays import places_among
from regviz.figures.looks import dot_size
from regviz.figures.marks import Curve, Mark, Remark
from regviz.figures.places import shown, shown_aside
from regviz.scene.document import Annotation
from regviz.scene.state import State


def named_curves(marks: Iterable[Mark]) -> dict[str, Curve]:
    """Those that a call-out can be on: single functions of x, by their keys."""
    return {m.key: m for m in marks if isinstance(m, Curve) and m.key and np.ndim(m.y) == 1 and np.size(m.x) > 1}


def height_at(curve: Curve, x: float) -> float:
    return float(np.interp(x, curve.x, curve.y, left=np.nan, right=np.nan))  # type: ignore[arg-type]


def callout_marks(state: State, marks: Iterable[Mark]) -> list[Remark]:
    callouts = state.document.callouts
    curves = named_curves(marks) if callouts and state.view.shows_output else {}
    remarks = []
    for index, callout in enumerate(callouts):
        if np.isfinite(place := _place(state, callout, curves)).all():
            clearance = 3 if callout.row is None else dot_size(state.document.data.n) / 2 + 3
            remarks.append(Remark(*place, callout.text, clearance=clearance, key=f"call-out {index}"))
    return remarks


def _place(state: State, callout: Annotation, curves: dict[str, Curve]) -> tuple[float, float]:
    if callout.row is None:
        return callout.x, height_at(curves[callout.curve], callout.x) if callout.curve in curves else np.nan
    points = state.document.points
    for ids, x, y in ((points.sample.ids, *shown(points.sample, state.view)), shown_aside(points, state.view)):
        for row in places_among(ids, np.array([callout.row])).tolist():
            return float(x[row]), float(y[row])
    return np.nan, np.nan
