"""The fit without the point that is being examined in a diagnostic plot."""

from typing import Any

import numpy as np

from regviz.figures.examined import examined
from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.layers.maps import mapped
from regviz.figures.layers.table_rows import PointCard
from regviz.figures.marks import Callout, Contours, Curve, Dots, Mark
from regviz.figures.places import colouring_category, shown
from regviz.figures.row_names import row_name
from regviz.queries.diagnostics import PredictorWithout, TracedWithout
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.queries.surfaces import Mapped
from regviz.scene.state import State


class LeftOut(Layer):
    name = "left-out"
    watches = ("examined", *PointCard.watches)
    on_maps, reveals_fit, exported = True, True, False

    def applies(self, state: State) -> bool:
        return examined(state) is not None

    def wants(self, state: State) -> list[Query[Any]]:
        model, data, view, row_id = state.model, state.document.data, state.view, examined(state)
        assert row_id is not None
        if not view.shows_output:
            return [mapped(state, PredictorWithout(model, data, row_id=row_id))]
        if (category := colouring_category(data, view)) is not None:  # of the levels' curves, the point's own
            view = view.with_held(category, float(data.column(category)[data.rows_of(np.array([row_id]))[0]]))
        return [TracedWithout(model, data, row_id, Transect.across(view))]

    def draw(self, state: State, results: Results) -> Drawing:
        if (row_id := examined(state)) is None:
            return NOTHING
        data = state.document.data
        x, y = (values[data.rows_of(np.array([row_id]))] for values in shown(data, state.view))
        rings: list[Mark] = [Dots(x, y, "paper", 21, alpha=0.8), Dots(x, y, "guess", 11, key="examined")]
        rings.append(Dots(x, y, "guess", 21, hollow=True))
        if not PointCard().applies(state):  # which would name it too
            rings.append(Callout(x[0], y[0], (row_name(state.document.points, row_id),)))
        under: list[Mark] = []
        if (curve := results.value(TracedWithout)) is not None:
            row_id = results.query(TracedWithout).row_id
        elif (relief := results.value(Mapped)) is not None and relief.contours:
            source = results.query(Mapped).source
            assert isinstance(source, PredictorWithout)
            pieces = [np.append([line.x, line.y], [[np.nan], [np.nan]], axis=1) for line in relief.contours]
            row_id, curve = source.row_id, tuple(np.hstack(pieces))
            under.append(Contours(relief.contours, "paper", 3, alpha=0.9))  # to show on any colour
            rings.insert(0, Contours(relief.contours, "guess", alpha=0.1, labelled=True))
        else:
            return Drawing(rings)
        dashed = Curve(*curve, "guess", 2.5 if state.view.shows_output else 2, dashed=True, key="left out")
        swatch = Swatch(f"Without {row_name(state.document.points, row_id)}", "guess", "dashed")
        return Drawing([*under, dashed, *rings], (swatch,))
