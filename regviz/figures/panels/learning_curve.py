"""Error against the number of points."""

from regviz.figures.axis import Axis
from regviz.figures.charts import error_axis, error_curve, saying
from regviz.figures.figure import Chart, Figure, Picture, Swatch
from regviz.queries.results import Results
from regviz.queries.simulations import Learned
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ()


def wants(state: State) -> list[Learned]:
    document = state.document
    return [Learned(document.model, document.data, document.partition, document.scheme, document.generator)]


def picture(state: State, results: Results) -> Picture:
    if (curve := results.value(Learned)) is None:
        return saying(results.refusal() or "Fitting subsets…")
    sizes = curve.sizes
    marks = error_curve(sizes, curve.train_mse, "train") + error_curve(sizes, curve.cv_mse, "held")
    legend = [Swatch("Training", "train"), Swatch("Held-out", "held")]
    if curve.true_mse is not None:
        marks += error_curve(sizes, curve.true_mse, "truth", dashed=True)
        legend.append(Swatch("True", "truth", "dashed"))
    across = Axis.covering(sizes, log=sizes[-1] > 100, whole=True, label="Points, n (median of random subsets)")
    up = error_axis(curve.train_mse, curve.cv_mse, curve.true_mse, floor=float(curve.cv_mse[-1]))
    return Picture([Chart(Figure(across, up, tuple(legend)), marks)])
