"""What the panels, the canvas and the labs can be set to. Each setting is declared once, as a model's parameters are.

In a file a setting is a key of `view.options`, such as "basis.mode".
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from regviz import text
from regviz.data.generators import SHAPES
from regviz.errors import InputError
from regviz.models.capabilities import LAST_NODE
from regviz.models.catalog import CATALOG
from regviz.params import Choice, Declared, Flag, Integer, Number, Param, declare

Option = bool | int | float | str
ALONE = "none"  # no second parameter
MOST_GRID_VALUES = 5

_NUMERIC = {n for entry in CATALOG.values() for n, p in entry.model.params().items() if isinstance(p, Number)}


@dataclass(frozen=True)
class Modes(Choice):
    """Ways to look at the same thing, as buttons side by side."""

    tips: Mapping[str, str]


def _modes(modes: Mapping[str, tuple[str, str]]) -> Any:
    """From a label and a tip for each. The first is the default."""
    labels, tips = ({key: words[part] for key, words in modes.items()} for part in (0, 1))
    return declare(next(iter(modes)), Modes("View", "", labels, tips))


@dataclass(frozen=True)
class ParameterName(Param):
    """Of some model. It waits while the current model has no such parameter."""

    def clean(self, name: str, value: Any) -> str:
        if value not in (*_NUMERIC, ALONE):
            raise InputError(f"{name} must be a parameter that is a number, such as degree, not {value!r:.40}.")
        return str(value)


def _turn(default: float) -> float:
    return declare(default, Number("Turn", "Degrees about the upright axis.", -360, 360))


def _tilt() -> float:
    return declare(25.0, Number("Tilt", "Degrees above the floor.", 0, 90))


def _weight(side: str, axis: str) -> int | None:
    return declare(None, Integer(f"Weight {side}", f"The weight along the {axis} axis.", 0, 10_000))


def _plots() -> str:
    options = {"both": "Both plots", "first": "First plot", "second": "Second plot"}
    return declare("both", Choice("Plots", "Show both plots, or give one of them all the room.", options))


@dataclass(frozen=True)
class PanelSettings(Declared):
    prefix: ClassVar[str]

    def options(self) -> dict[str, Option]:
        """Those that differ from their defaults."""
        return {name: value for name, value in self.values().items() if value != getattr(type(self), name)}

    def with_option(self, name: str, value: Option) -> Self:
        if name not in self.params():
            raise InputError(f"There is no option '{self.prefix}.{name[:60]}'. It has {', '.join(self.params())}.")
        return self.with_value(name, self.parse(name, value) if isinstance(value, str) else value)


@dataclass(frozen=True)
class InputsSettings(PanelSettings):
    """The canvas, for several inputs."""

    prefix = "inputs"

    view: str = _modes(
        {
            "map": ("Map", "The prediction from above. A point has the map’s colour where the fit is right about it."),
            "3d": ("3-D", "The fitted surface, with a stem from each point to its prediction. Drag to turn it."),
            "both": ("Both", "The map and the 3-D view side by side."),
            "slice": ("Slice", "The fit along one input, with the others held still."),
            "actual": ("Predicted", "Each point’s prediction against its actual y, using all the inputs at once."),
        }
    )
    centres: bool = declare(
        True,
        Flag(
            "Centres",
            "Drag a cross to move a centre, or the dot on its ring to change its width. Right-click removes it.",
        ),
    )
    turn: float = _turn(35.0)
    tilt: float = _tilt()


@dataclass(frozen=True)
class BendingSettings(PanelSettings):
    prefix = "bending"

    mode: str = _modes(
        {
            "trade-off": ("Trade-off", "The least SSE for each amount of bending. Drag along it to choose."),
            "bends": ("Bends", "Where the curve bends. The penalty is the area under the square of this."),
            "kernel": ("Kernel", "The equivalent kernel: how much each point’s y counts in one prediction."),
        }
    )


@dataclass(frozen=True)
class HandSettings(PanelSettings):
    prefix = "hand"

    squares: bool = declare(False, Flag("Squares", "The residual squares came on with this mode, and go with it."))


@dataclass(frozen=True)
class BasisSettings(PanelSettings):
    prefix = "basis"

    mode: str = _modes(
        {
            "raw": ("Raw", "The basis functions themselves, before any weights."),
            "weighted": ("Weighted", "Each function times its weight. With the intercept they add up to the fit."),
            "kernel": ("Kernel", "The equivalent kernel: how much each point’s y counts in one prediction."),
            "training": ("Training", "The functions over the training and held-out error at each step."),
        }
    )


@dataclass(frozen=True)
class CovarianceSettings(PanelSettings):
    prefix = "covariance"

    mode: str = _modes(
        {
            "kernel": ("Kernel", "How the curve where you point varies with the curve at every other x."),
            "matrix": ("Matrix", "The covariance of the curve between every pair of x. Brighter is larger."),
            "weights": ("Weights", "The equivalent kernel: how much each point’s y counts in one prediction."),
        }
    )


@dataclass(frozen=True)
class PlausibleSettings(PanelSettings):
    prefix = "plausible"

    unasked: bool = declare(True, Flag("Unasked", "A Gaussian process shows them until they are switched off."))
    still: bool = declare(False, Flag("Still", "They do not drift."))


@dataclass(frozen=True)
class TreeSettings(PanelSettings):
    """The inside of a tree, a forest or a boosted sum. Each has two plots."""

    prefix = "trees"

    plots: str = _plots()
    node: int = declare(1, Integer("Node", "The root is 1, and node k has the children 2k and 2k + 1.", 1, LAST_NODE))


@dataclass(frozen=True)
class FoldSettings(PanelSettings):
    prefix = "fold-errors"

    mode: str = _modes(
        {
            "bars": ("Bars", "A bar for each fold’s held-out error. Point at one to see its fit."),
            "grid": ("Grid", "A row for each turn: the parts that it trains on, the part that it tests on, its error."),
            "plots": ("Plots", "A small plot for each fold: its fit, and the points it held out."),
            "table": ("Table", "Training and held-out error, a row for each fold."),
        }
    )


@dataclass(frozen=True)
class CoefficientSettings(PanelSettings):
    prefix = "coefficients"

    mode: str = _modes(
        {
            "bars": ("Bars", "The weight of each basis function, as the penalty sees it."),
            "tests": ("Tests", "Which terms matter: each coefficient with its 95% interval and its p."),
            "table": ("Table", "The coefficients, in your units for lines and polynomials, with any tests."),
            "path": ("Path", "How the weights shrink as the penalty λ grows. Click to set λ."),
            "summary": ("Summary", "The whole fit as text, with the residual standard error, F, AIC and BIC."),
        }
    )
    units: str | None = declare(
        None,
        Choice(
            "Units",
            "Standardized coefficients can be compared: each is SDs of y for one SD of its term.",
            {"standardised": "Standardized", "own": "Own units"},
        ),
    )


@dataclass(frozen=True)
class LandscapeSettings(PanelSettings):
    prefix = "landscape"

    view: str = _modes(
        {
            "contours": ("Map", "Lines of equal loss. Drag anywhere to try those weights on the canvas."),
            "surface": ("3-D", "The loss as a surface. Drag to turn it."),
        }
    )
    measure: str = declare(
        "loss",
        Choice(
            "Height",
            "Show the Gaussian log-likelihood, which peaks where the loss is least.",
            {"loss": "Loss", "likelihood": "ln L"},
        ),
    )
    guides: str = declare(
        "shown",
        Choice(
            "Guides", "The penalty’s path and outline, which a lesson can hide.", {"shown": "Shown", "hidden": "Hidden"}
        ),
    )
    across: int | None = _weight("across", "first")
    up: int | None = _weight("up", "second")
    zoom: float = declare(1.0, Number("Zoom", "How closely the best fit is looked at.", 0.01, 1000))
    turn: float = _turn(300.0)  # looks along the usual valley, where one weight rises as the other falls
    tilt: float = _tilt()


@dataclass(frozen=True)
class DiagnosticSettings(PanelSettings):
    prefix = "diagnostics"

    kind: str | None = declare(
        None,
        Choice(
            "Diagnostic",
            "Residuals should look like plain noise. Leverage is each point’s weight in its own prediction.",
            {
                "residuals": "Residual by x",
                "fitted": "Residual by fit",
                "actual": "Fit by actual",
                "leverage": "Leverage",
                "qq": "Q–Q",
                "scale": "Scale–location",
                "studentised": "Studentised",
                "cook": "Cook’s distance",
                "influence": "Residual by leverage",
            },
        ),
    )


@dataclass(frozen=True)
class CorrelationSettings(PanelSettings):
    prefix = "correlations"

    view: str | None = declare(
        None,
        Modes(
            "View",
            "",
            {"output": "With y", "matrix": "Matrix"},
            {"output": "y against each other column, the strongest first.", "matrix": "Every pair of columns."},
        ),
    )
    columns: int | None = declare(None, Integer("Columns", "How many to show: y, and the strongest with it.", 3, 12))


@dataclass(frozen=True)
class ComplexitySettings(PanelSettings):
    prefix = "complexity"

    across: str | None = declare(None, ParameterName("Parameter", "The parameter to vary."))
    up: str = declare(ALONE, ParameterName("Second parameter", "Add a second parameter for a heat map of the score."))
    ranged: str | None = declare(None, ParameterName("Range of", "The parameter that the two ends are for."))
    low: float | None = declare(None, Number("From", "The least value to try."))
    high: float | None = declare(None, Number("To", "The greatest value to try."))
    spacing: str = declare(
        "auto", Choice("Steps", "How the values are spaced.", {"auto": "Automatic", "even": "Even", "log": "Log"})
    )
    scale: str = declare(
        "auto",
        Choice(
            "Error axis",
            "The scale of the errors.",
            {"auto": "Automatic", "zero": "From zero", "log": "Log", "close": "Near the best"},
        ),
    )
    evidence: str = declare(
        "auto",
        Choice(
            "Evidence",
            "For a model with a prior, also plot how likely it makes the points.",
            {"auto": "Except in lessons", "shown": "Shown", "hidden": "Hidden"},
        ),
    )


@dataclass(frozen=True)
class ComparisonSettings(PanelSettings):
    prefix = "comparison"

    mode: str = _modes(
        {
            "table": ("Table", "The scores in a table, with the curves overlaid on the canvas."),
            "side-by-side": ("Side by side", "A small plot for each model."),
        }
    )


@dataclass(frozen=True)
class BiasVarianceSettings(PanelSettings):
    prefix = "bias-variance"

    redraw: str = declare(
        "noise",
        Choice(
            "What to redraw",
            "Keep x and redraw the noise, or redraw both.",
            {"noise": "New noise, same x", "both": "New x and noise"},
        ),
    )
    repeats: str = declare(
        "100", Choice("Samples", "How many samples to fit.", {str(n): f"{n:,} samples" for n in (100, 300, 1000)})
    )
    curves: str = declare(
        "whole",
        Choice("Curves", "A lesson can stop the curves at the present value.", {"whole": "Whole", "so-far": "So far"}),
    )


@dataclass(frozen=True)
class GridSettings(PanelSettings):
    """Besides `parameter` it has a list under the name of each parameter, and one of sample sizes under `n`."""

    prefix = "sample-grid"

    parameter: str | None = declare(None, ParameterName("Parameter", "The parameter that changes from row to row."))
    lists: tuple[tuple[str, tuple[float, ...]], ...] = ()

    def options(self) -> dict[str, Option]:
        return super().options() | {name: "; ".join(map(text.exact, values)) for name, values in self.lists}

    def with_option(self, name: str, value: Option) -> Self:
        if name != "n" and name not in _NUMERIC:
            return super().with_option(name, value)
        if not 0 < len(values := tuple(text.read_list(str(value)))) <= MOST_GRID_VALUES:
            raise InputError(f"Give 1 to {MOST_GRID_VALUES} values of {name}.")
        return replace(self, lists=tuple(sorted({**dict(self.lists), name: values}.items())))


@dataclass(frozen=True)
class DimensionSettings(PanelSettings):
    prefix = "dimensions"

    mode: str = declare(
        "both",
        Choice(
            "What to plot",
            "The error of kNN and of least squares, or how far away the nearest point is, as inputs are added.",
            {"both": "Both", "error": "Error", "distance": "Distance"},
        ),
    )
    shape: str = declare(
        "sine",
        Choice(
            "True function",
            "How y depends on the first input. The other inputs have nothing to do with y.",
            {name: SHAPES[name].title for name in ("sine", "line")},
        ),
    )
    n: int = declare(
        200, Integer("n", "The number of training points. Even many more barely help in many dimensions.", 60, 5000)
    )
    k: int = declare(5, Integer("k", "How many neighbours kNN averages.", 1, 50))


@dataclass(frozen=True)
class SpreadSettings(PanelSettings):
    prefix = "spread"

    mode: str = _modes(
        {
            "splits": ("Splits", "New splits: the same points, dealt into folds again and again."),
            "samples": ("Samples", "New samples: fresh points from the generator each time."),
        }
    )


@dataclass(frozen=True)
class OptimaSettings(PanelSettings):
    prefix = "optima"

    across: int | None = _weight("across", "first")
    up: int | None = _weight("up", "second")


PROBLEMS = {
    "feedback": "By feedback",
    "supervised": "Supervised",
    "unsupervised": "Unsupervised",
    "regression": "Regression",
    "classification": "Classification",
    "clustering": "Clustering",
    "density": "Density estimation",
    "reduction": "Dimension reduction",
    "semi-supervised": "Semi-supervised",
    "reinforcement": "Reinforcement",
    "shapes": "Shapes of data",
}


@dataclass(frozen=True)
class ProblemSettings(PanelSettings):
    prefix = "problems"

    kind: str = declare("feedback", Choice("Kind", "A set of learning problems, or one of them alone.", PROBLEMS))
    mode: str = _modes(
        {
            "learnt": ("Learnt", "The data, and what is learnt from them."),
            "data": ("Data", "Only what the learner is given."),
        }
    )
    names: str = declare(
        "shown", Choice("Names", "Letters hide the names, for a question.", {"shown": "Names", "hidden": "Letters"})
    )


@dataclass(frozen=True)
class PredictSettings(PanelSettings):
    prefix = "predict"

    mode: str = _modes(
        {
            "typed": ("Type", "Type the inputs, or a y to read the curve backwards."),
            "rows": ("New rows", "Open or paste a table of new rows."),
        }
    )


@dataclass(frozen=True)
class LossSettings(PanelSettings):
    prefix = "loss"

    fan: str = declare(
        "10-50-90",
        Choice(
            "Quantile fan",
            "The quantiles that the fan on the canvas shows.",
            {
                "10-50-90": "Fan: 10, 50, 90%",
                "25-50-75": "Fan: quartiles",
                "5-25-50-75-95": "Fan: quartiles, 5, 95%",
                "10-20-30-40-50-60-70-80-90": "Fan: deciles",
            },
        ),
    )

    @property
    def quantiles(self) -> tuple[float, ...]:
        return tuple(int(percent) / 100 for percent in self.fan.split("-"))


@dataclass(frozen=True)
class CoinSettings(PanelSettings):
    prefix = "coin"

    plots: str = _plots()


@dataclass(frozen=True)
class GaussianSettings(PanelSettings):
    prefix = "gaussian"

    view: str = _modes(
        {
            "likelihood": ("Likelihood", "Find the mean and the spread that make the samples most likely."),
            "guess": ("With a guess", "With σ known, count a guess at the mean as one more sample."),
        }
    )
    plots: str = _plots()


SETTINGS: dict[str, PanelSettings] = {kind.prefix: kind() for kind in PanelSettings.__subclasses__()}
