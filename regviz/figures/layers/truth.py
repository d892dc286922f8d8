"""The function that generated the points."""

from regviz.figures.figure import Swatch
from regviz.figures.layer import Drawing, Layer, Switch
from regviz.figures.marks import Curve
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.state import State


class TrueFunction(Layer):
    name = "truth"
    switch = Switch("True function", "The function behind generated points, before noise was added.", "T")

    def draw(self, state: State, results: Results) -> Drawing:
        if (generator := state.document.generator) is None:
            return Drawing()
        line = Transect.across(state.view)
        x = line.positions()
        curve = Curve(x, generator.truth(line.places(x)), "truth", 2, dashed=True, key="truth")
        return Drawing([curve], (Swatch("True function", "truth", "dashed"),))
