"""The fits to many redrawn samples, while the bias and variance panel is open."""

from collections.abc import Hashable

import numpy as np

from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.marks import Curve
from regviz.queries.results import Results
from regviz.queries.simulations import Bundled, bundle_for
from regviz.scene.state import State

_MOST_DRAWN = 100


class BundleOfFits(Layer):
    name = "bundle"
    reveals_fit = True

    def applies(self, state: State) -> bool:
        return "bias-variance" in state.view.panels

    def wants(self, state: State) -> list[Bundled]:
        return [bundle_for(state.document, state.view)]

    def draw(self, state: State, results: Results) -> Drawing:
        if (bundle := results.value(Bundled)) is None:
            return NOTHING
        x, source = bundle.positions, "bootstrap" if bundle.truth is None else "redrawn"
        with np.errstate(all="ignore"):
            mean = bundle.curves.mean(axis=0)
        marks = [Curve(x, bundle.curves[:_MOST_DRAWN], "series0", 1, alpha=0.3), Curve(x, mean, "ink", 2, key="mean")]
        legend = [Swatch(f"Fits to {source} samples", "series0"), Swatch("Their mean", "ink")]
        if bundle.truth is not None:
            marks.append(Curve(x, bundle.truth, "truth", 2, dashed=True, key="truth"))
            legend.append(Swatch("True function", "truth", "dashed"))
        return Drawing(marks, tuple(legend), cached=True)

    def drawn_from(self, state: State, results: Results) -> Hashable:
        return results.value(Bundled)
