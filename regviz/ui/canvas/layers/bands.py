"""Confidence and prediction bands, with what they assume."""

from regviz.analysis.inspection import Banded
from regviz.analysis.slices import Line
from regviz.arrays import Floats
from regviz.models.capabilities import Bands
from regviz.ui.canvas.layer import Drawing, Layer, Switch
from regviz.ui.plot.areas import Band
from regviz.ui.plot.figure import Key
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State


class ConfidenceBand(Layer):
    name = "confidence"
    switch = Switch("Confidence band", "Where the true function lies at each x, with 95% confidence.")
    reveals_fit = True
    key = Key("95% confidence band", "accent", "area")

    def applies(self, state: State) -> bool:
        return state.document.data.n > 0 and state.document.hand is None

    def wants(self, state: State) -> list[Banded]:
        return [Banded(state.document.model, state.document.data, Line.across(state.view))]

    def half_width(self, bands: Bands) -> Floats:
        return bands.confidence

    def draw(self, state: State, results: Results) -> Drawing:
        if (found := results.value(Banded)) is None:
            return Drawing(note=results.refusal() or "")
        x, middle, bands = found
        half = self.half_width(bands)
        return Drawing([Band(x, middle - half, middle + half, self.key.colour, 0.16)], (self.key,), bands.assumes)


class PredictionBand(ConfidenceBand):
    name = "prediction"
    switch = Switch("Prediction band", "Where 95% of new points would fall: the confidence band plus the noise.")
    key = Key("95% prediction band", "faint", "area")

    def half_width(self, bands: Bands) -> Floats:
        return bands.prediction
