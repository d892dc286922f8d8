"""Error against the number of points."""

from regviz.queries.simulations import Learned
from regviz.ui.panels.panel import Panel
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.charts import error_axis, error_curve
from regviz.ui.plot.figure import Figure, Swatch
from regviz.ui.plot.plot import Plot
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store


class LearningCurvePanel(Panel):
    name = "learning-curve"

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine)
        self.plot = Plot("Learning curve")
        self.body.addWidget(self.plot)

    def wants(self, state: State) -> list[Learned]:
        document = state.document
        return [Learned(document.model, document.data, document.partition, document.scheme, document.generator)]

    def present(self, state: State, results: Results) -> None:
        if (curve := results.value(Learned)) is None:
            self.plot.say(results.refusal() or "Fitting subsets…")
            return
        sizes = curve.sizes
        marks = error_curve(sizes, curve.train_mse, "train") + error_curve(sizes, curve.cv_mse, "held")
        keys = [Swatch("Training", "train"), Swatch("Held-out", "held")]
        if curve.true_mse is not None:
            marks += error_curve(sizes, curve.true_mse, "truth", dashed=True)
            keys.append(Swatch("True", "truth", "dashed"))
        across = Axis.covering(sizes, log=sizes[-1] > 100, whole=True, label="Points, n (median of random subsets)")
        up = error_axis(curve.train_mse, curve.cv_mse, curve.true_mse, floor=float(curve.cv_mse[-1]))
        self.plot.display(Figure(across, up, tuple(keys)), marks)
