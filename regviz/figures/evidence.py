"""The evidence for each value of a parameter, to go under its errors."""

from dataclasses import replace

import numpy as np

from regviz.figures.axis import Axis
from regviz.figures.charts import error_curve
from regviz.figures.figure import Chart, Figure, Swatch
from regviz.figures.marks import Dots
from regviz.queries.evidence import SweptEvidence
from regviz.queries.results import Results

_COLOUR = "series2"
_LEAST_DEPTH = 10.0  # below the peak, that the axis shows if the curve goes there


def with_evidence(errors: Chart, results: Results, name: str, *, picks: bool) -> list[Chart]:
    if (found := results.value(SweptEvidence)) is None or results.query(SweptEvidence).sweep.name != name:
        return [errors]
    x, evidence = np.array(found[0], float), found[1]
    if not len(known := evidence[np.isfinite(evidence)]):
        return [errors]
    peak = int(np.nanargmax(evidence))
    depth = min(max(_LEAST_DEPTH, 2 * float(np.median(evidence[peak] - known))), float(np.ptp(known)) or 1.0)
    up = Axis.covering([evidence[peak] - depth, evidence[peak] + 0.1 * depth], label="ln p(y)")
    marks = error_curve(x, evidence, _COLOUR)
    if picks:
        marks.append(Dots(x[peak], evidence[peak], "ink", 11, shape="star", key="likeliest"))
    below = Figure(errors.figure.x, up, (Swatch("Evidence", _COLOUR),), stacked_with=errors.figure.y)
    return [replace(errors, figure=replace(errors.figure, stacked_with=up)), Chart(below, marks)]
