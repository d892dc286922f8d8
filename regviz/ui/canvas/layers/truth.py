"""The function that generated the points."""

from regviz.queries.slices import Transect
from regviz.ui.canvas.layer import Drawing, Layer, Switch
from regviz.ui.plot.figure import Swatch
from regviz.ui.plot.lines import Curve
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State


class TrueFunction(Layer):
    name = "truth"
    switch = Switch("True function", "The function behind generated points, before noise was added.", "T")

    def draw(self, state: State, results: Results) -> Drawing:
        if (generator := state.document.generator) is None:
            return Drawing()
        line = Transect.across(state.view)
        x = line.positions()
        curve = Curve(x, generator.truth(line.inputs(x)), "truth", 2, dashed=True)
        return Drawing([curve], (Swatch("True function", "truth", "dashed"),))
