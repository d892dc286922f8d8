"""The fits to many redrawn samples, while the bias and variance panel is open."""

import numpy as np

from regviz.queries.simulations import Bundled, bundle_for
from regviz.ui.canvas.layer import NOTHING, Drawing, Layer
from regviz.ui.plot.figure import Swatch
from regviz.ui.plot.lines import Curve
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State

_MOST_DRAWN = 100


class BundleOfFits(Layer):
    name = "bundle"
    reveals_fit = True

    def __init__(self) -> None:
        self._drawn: tuple[object, Drawing] = (None, NOTHING)

    def applies(self, state: State) -> bool:
        return "bias-variance" in state.view.panels

    def wants(self, state: State) -> list[Bundled]:
        return [bundle_for(state.document, state.view)]

    def draw(self, state: State, results: Results) -> Drawing:
        if (bundle := results.value(Bundled)) is None:
            return NOTHING
        if bundle is not self._drawn[0]:
            x, source = bundle.positions, "bootstrap" if bundle.truth is None else "redrawn"
            with np.errstate(all="ignore"):
                mean = bundle.curves.mean(axis=0)
            marks = [Curve(x, bundle.curves[:_MOST_DRAWN], "series4", 1, alpha=0.3), Curve(x, mean, "ink", 2)]
            keys = [Swatch(f"Fits to {source} samples", "series4"), Swatch("Their mean", "ink")]
            if bundle.truth is not None:
                marks.append(Curve(x, bundle.truth, "truth", 2, dashed=True))
                keys.append(Swatch("True function", "truth", "dashed"))
            self._drawn = (bundle, Drawing(marks, tuple(keys), cached=True))
        return self._drawn[1]
