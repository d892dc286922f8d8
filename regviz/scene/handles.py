"""Edits of a basis's centres, knots and widths."""

from dataclasses import replace

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.capabilities import Handles
from regviz.scene import edits
from regviz.scene.document import Document


def moved(document: Document, handles: Handles, index: int, position: Floats) -> Document:
    positions = handles.positions.copy()
    positions[index] = position
    return _with(document, replace(handles, positions=positions))


def widened(document: Document, handles: Handles, index: int, axis: int, reach: float) -> Document:
    """One function's own width, set so that it reaches this far along one input."""
    assert handles.widths is not None
    widths = handles.widths.copy()
    widths[index] *= reach / widths[index, axis]
    return _with(document, replace(handles, widths=widths))


def added(document: Document, handles: Handles, position: Floats) -> Document:
    widths = handles.widths
    if widths is not None:
        widths = np.vstack((widths, np.median(widths, axis=0))) if len(widths) else None
    return _with(document, Handles(handles.noun, np.vstack((handles.positions, position)), widths))


def removed(document: Document, handles: Handles, index: int) -> Document:
    positions, widths = (p if p is None else np.delete(p, index, axis=0) for p in (handles.positions, handles.widths))
    assert positions is not None
    return _with(document, Handles(handles.noun, positions, widths))


def placed(document: Document, handles: Handles, positions: Floats) -> Document:
    """All of them anew. Widths stay with their centres if there are as many as before."""
    widths = handles.widths
    if widths is not None and len(widths) != len(positions):
        widths = np.tile(np.median(widths, axis=0), (len(positions), 1)) if len(widths) else None
    return _with(document, Handles(handles.noun, positions, widths))


def evenly_spaced(document: Document, handles: Handles) -> Document:
    return edits.set_parameter(document, "count", max(len(handles.positions), 1))


def at_quantiles(document: Document, handles: Handles) -> Document:
    """Equally many points between neighbours. Centres include both ends, and knots neither."""
    count = len(handles.positions)
    shares = np.linspace(0, 1, count + 2)[1:-1] if handles.noun == "knot" or count == 1 else np.linspace(0, 1, count)
    return _with(document, Handles(handles.noun, np.quantile(_inputs(document), shares, axis=0)))


def at_points(document: Document, handles: Handles) -> Document:
    distinct = np.unique(_inputs(document), axis=0)
    return _with(document, Handles(handles.noun, distinct[1:-1] if handles.noun == "knot" else distinct))


def _inputs(document: Document) -> Floats:
    if not document.data.n:
        raise InputError("Add some points first.")
    return document.data.x[:, : document.own_inputs]


def _with(document: Document, handles: Handles) -> Document:
    return edits.set_model(document, document.model.with_handles(handles, document.data.x[:, : document.own_inputs]))


def in_emptiest_place(document: Document, handles: Handles) -> Document:
    """One more centre, on the point that is furthest from all the others."""
    data, own = document.data, document.own_inputs
    spreads = np.array([high - low or 1 for low, high in data.ranges[:own]])
    places = data.x[:: data.n // 1000 + 1, :own] if data.n else np.mean(data.ranges[:own], axis=1)[None]
    gaps = np.full(len(places), np.inf)
    with np.errstate(over="ignore"):
        for centre in handles.positions:
            gaps = np.minimum(gaps, (((places - centre) / spreads) ** 2).sum(axis=1))
    return added(document, handles, places[np.argmax(gaps)])
