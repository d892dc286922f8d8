"""Confidence and prediction bands, with what they assume."""

from regviz.figures.figure import Swatch
from regviz.figures.layer import Drawing, Layer, Switch
from regviz.figures.marks import Band
from regviz.models.capabilities import Interval, Intervals
from regviz.queries.inspection import Banded
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.state import State


class ConfidenceBand(Layer):
    name = "confidence"
    switch = Switch("Confidence band", "Where the true function lies at each x, with 95% confidence.")
    reveals_fit = True
    swatch = Swatch("95% confidence band", "accent", "area")

    def applies(self, state: State) -> bool:
        return state.document.data.n > 0 and state.document.hand is None

    def wants(self, state: State) -> list[Banded]:
        return [Banded(state.model, state.document.data, Transect.across(state.view))]

    def interval(self, bands: Intervals) -> Interval:
        return bands.confidence

    def note(self, state: State, bands: Intervals) -> str:
        return "" if PredictionBand.name in state.view.layers else bands.assumes

    def draw(self, state: State, results: Results) -> Drawing:
        if (found := results.value(Banded)) is None:
            return Drawing(note=results.refusal() or "")
        x, bands = found
        return Drawing(
            [Band(x, *self.interval(bands), self.swatch.colour, 0.16)], (self.swatch,), self.note(state, bands)
        )


class PredictionBand(ConfidenceBand):
    name = "prediction"
    switch = Switch("Prediction band", "Where 95% of new points would fall: the confidence band plus the noise.")
    swatch = Swatch("95% prediction band", "faint", "area")

    def interval(self, bands: Intervals) -> Interval:
        return bands.prediction

    def note(self, state: State, bands: Intervals) -> str:
        return f"{bands.assumes} {bands.of_new_point}".strip()
