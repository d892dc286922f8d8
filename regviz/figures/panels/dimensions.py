"""The curse of dimensionality: distances and errors as useless inputs are added."""

from regviz import text
from regviz.data.generators import SHAPES
from regviz.figures.axis import Axis
from regviz.figures.charts import error_curve
from regviz.figures.figure import Chart, Figure, Offer, Phrase, Picture, Swatch
from regviz.figures.marks import Rule
from regviz.queries.dimensions import Cursed
from regviz.queries.results import Results
from regviz.scene.settings import DimensionSettings
from regviz.scene.state import State
from regviz.validation.dimensions import INPUT_COUNTS, Curse

WATCHES: tuple[str, ...] = ()
_CAPTION = "y depends on the first input alone. Distances are in units of one input’s range."


def wants(state: State) -> list[Cursed]:
    return [Cursed.of(state.view.settings(DimensionSettings))]


def picture(state: State, results: Results) -> Picture:
    settings = state.view.settings(DimensionSettings)
    if (curse := results.value(Cursed)) is None:
        errors = distances = Chart.saying(results.refusal() or "Simulating…")
    else:
        errors, distances = _errors(curse, results.query(Cursed).generator.noise ** 2), _distances(curse)
    charts = {"both": [errors, distances], "error": [errors], "distance": [distances]}[settings.mode]
    experiment = f"{SHAPES[settings.shape].title}, {text.counted(settings.n, 'point')}, k = {settings.k}"
    offers = {"mode": Offer(settings.mode), "shape": Offer(settings.shape)}
    return Picture(charts, _CAPTION, phrases=[Phrase(experiment, "muted")], offers=offers)


def _errors(curse: Curse, noise: float) -> Chart:
    floor = Rule(y=noise, colour="muted", dashed=True, label="Noise")
    marks = error_curve(INPUT_COUNTS, curse.ols_mse, "series0") + error_curve(INPUT_COUNTS, curse.knn_mse, "series1")
    up, legend = (
        Axis.covering(curse.knn_mse, curse.ols_mse, zero=True),
        (Swatch("kNN", "series1"), Swatch("OLS", "series0")),
    )
    return Chart(Figure(_inputs(), up, legend, "Test MSE"), [floor, *marks])


def _distances(curse: Curse) -> Chart:
    marks = error_curve(INPUT_COUNTS, curse.average, "muted") + error_curve(INPUT_COUNTS, curse.nearest, "series1")
    legend = Swatch("Nearest", "series1"), Swatch("Mean", "muted")
    return Chart(Figure(_inputs(), Axis.covering(curse.average, zero=True), legend, "Distance to points"), marks)


def _inputs() -> Axis:
    return Axis.covering(INPUT_COUNTS, log=True, label="Inputs")
