"""Call-outs on the canvas and in the labs. They follow their point or curve, and go while it is not drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from regviz.arrays import Floats, places_among
from regviz.figures.figure import Chart
from regviz.figures.looks import dot_size
from regviz.figures.marks import Curve, Dots, Mark, Remark
from regviz.figures.places import shown, shown_aside
from regviz.scene.document import Annotation
from regviz.scene.state import State


def named_curves(marks: Iterable[Mark]) -> dict[str, Curve]:
    """Those that a call-out can be on: single functions of x, by their keys."""
    return {m.key: m for m in marks if isinstance(m, Curve) and m.key and np.ndim(m.y) == 1 and np.size(m.x) > 1}


def named_dots(marks: Iterable[Mark]) -> dict[str, Floats]:
    """The places (n, 2) of those in a lab that a call-out can be on, by their keys."""
    dots = (mark for mark in marks if isinstance(mark, Dots) and mark.key)
    return {m.key: np.column_stack(np.broadcast_arrays(np.atleast_1d(m.x), np.atleast_1d(m.y))) for m in dots}


def called_out(chart: Chart, lab: str, callouts: Sequence[Annotation]) -> Chart:
    """A chart of a lab, with the call-outs that are on its own marks."""
    if not callouts:
        return chart
    curves, dots, remarks = named_curves(chart.marks), named_dots(chart.marks), list[Mark]()
    for index, callout in enumerate(callouts):
        key = callout.curve.removeprefix(f"{lab}/") if callout.stage == lab else ""
        if key in curves and np.isfinite(height := height_at(curves[key], callout.x)):
            remarks.append(Remark(callout.x, height, callout.text, key=f"call-out {index}"))
        elif key in dots and 0 <= callout.x < len(dots[key]):
            x, y = dots[key][int(callout.x)].tolist()
            remarks.append(Remark(x, y, callout.text, clearance=8, key=f"call-out {index}"))
    return replace(chart, marks=[*chart.marks, *remarks])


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
