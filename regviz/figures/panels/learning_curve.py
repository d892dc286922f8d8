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
    return [
        Learned(document.model, document.data, document.partition, document.scheme, document.generator, document.score)
    ]


def picture(state: State, results: Results) -> Picture:
    if (curve := results.value(Learned)) is None:
        return saying(results.refusal() or "Fitting subsets…")
    sizes = curve.sizes
    marks = error_curve(sizes, curve.training, "train") + error_curve(sizes, curve.held_out, "held")
    legend = [Swatch("Training", "train"), Swatch("Held-out", "held")]
    if curve.true is not None:
        marks += error_curve(sizes, curve.true, "truth", dashed=True)
        legend.append(Swatch("True", "truth", "dashed"))
    across = Axis.covering(sizes, log=sizes[-1] > 100, whole=True, label="Points, n (median of random subsets)")
    up = error_axis(
        curve.training,
        curve.held_out,
        curve.true,
        floor=float(curve.held_out[-1]),
        label=results.query(Learned).score.title,
    )
    return Picture([Chart(Figure(across, up, tuple(legend)), marks)])
