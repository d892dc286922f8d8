"""Where each panel lives. A new panel is one file in figures/panels, and one line here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Home:
    title: str
    workspace: str
    slot: int  # 0 is the upper card and 1 the lower; a slot's first panel is its default
    about: str
    pictured: bool = True  # figures/panels has a file of its name
    own_widget: bool = True  # and so has ui/panels, for its gestures and buttons
    of_model: bool = True  # it shows the current model, and no other
    listed: bool = True  # among the tabs of its slot; View > Panel has them all
    short: str = ""  # for its tab, if the title is long


WORKSPACES = {
    "fit": ("Fit", "The basis functions, and each fold’s error."),
    "inspect": ("Inspect", "Coefficients, formula, diagnostics, and how the fit is found."),
    "choose": ("Choose", "Error against complexity, and models side by side."),
    "simulate": ("Simulate", "What would happen on other samples."),
    "data": ("Data", "The points as a table, their columns, and the generator."),
}

# fmt: off
PANELS = {
    "basis": Home("Basis", "fit", 0,
        "The inside of the model: its basis functions, kernel, splits, hidden units or partial effects."),
    "fold-errors": Home("Fold errors", "fit", 1,
        "The held-out error of each fold of the cross-validation."),
    "coefficients": Home("Coefficients", "inspect", 0,
        "The weights, with standard errors, t tests, p values, R², AIC and the path against λ."),
    "formula": Home("Formula", "inspect", 0,
        "The fitted equation, the model’s definition and what it minimises.", pictured=False),
    "landscape": Home("Loss landscape", "inspect", 0,
        "The loss or the likelihood over two of the weights, as contours or a surface.", short="Landscape"),
    "design-matrix": Home("Design matrix", "inspect", 0,
        "The value of every basis function at every point.", own_widget=False, short="Matrix"),
    "diagnostics": Home("Diagnostics", "inspect", 1,
        "Residuals, a Q–Q plot, leverage and Cook’s distance, to find outliers and a poor fit."),
    "predict": Home("Predict", "inspect", 1,
        "Predictions for new inputs with their intervals, and calibration."),
    "loss": Home("Loss", "inspect", 1,
        "What each residual costs, with the threshold or the quantile to drag."),
    "descent": Home("Optimisers", "inspect", 1,
        "Gradient descent and other optimisers, step by step.", short="Descent"),
    "groups": Home("Groups", "inspect", 1,
        "A separate fit for each group.", own_widget=False),
    "hand": Home("Weights by hand", "inspect", 1,
        "A slider for each weight, to fit by hand.", pictured=False, short="By hand"),
    "complexity": Home("Complexity", "choose", 0,
        "Training and held-out error against a setting, to see overfitting and to tune."),
    "comparison": Home("Comparison", "choose", 1,
        "Models side by side on the same folds, with F tests.", of_model=False),
    "bias-variance": Home("Bias and variance", "simulate", 0,
        "Fits to many samples, and their error split into bias, variance and noise.", short="Bias–variance"),
    "sample-grid": Home("Parameter by sample size", "simulate", 0,
        "Small fits for each setting and each number of points.", of_model=False, short="Grid"),
    "dimensions": Home("Many dimensions", "simulate", 0,
        "The curse of dimensionality: what happens to neighbours as inputs are added.",
        of_model=False, short="Dimensions"),
    "optima": Home("Cloud of optima", "simulate", 0,
        "Where the best weights land on other samples.", own_widget=False, short="Optima"),
    "spread": Home("Spread of scores", "simulate", 1,
        "How much a score changes with the split or the sample.", own_widget=False),
    "learning-curve": Home("Learning curve", "simulate", 1,
        "Error against the number of training points.", own_widget=False),
    "points": Home("Points", "data", 0,
        "Every point’s values, to type or to search.", pictured=False, of_model=False),
    "correlations": Home("Correlations", "data", 0,
        "How the columns go together, and a scatterplot matrix.", of_model=False),
    "generator": Home("Generator", "data", 1,
        "Draw points from a known function, with noise.", pictured=False, of_model=False),
    "table": Home("Table", "data", 1,
        "The columns and their roles, the filter, and the rows that were left out.", pictured=False, of_model=False),
    "problems": Home("Kinds of problem", "fit", 0,
        "Regression beside classification, clustering and other kinds of learning.",
        own_widget=False, listed=False, of_model=False),
}
# fmt: on

# The layers of the canvas that the Show menu turns on and off.
SWITCHED_LAYERS = frozenset(
    {"fit", "residuals", "squares", "truth", "fold-colours", "fold-curves", "confidence", "prediction", "changed"}
    | {"weighted", "bells", "penalised-intercept", "fan", "plausible"}
)
LABS = {
    "coin": ("Coin lab", "Flip a coin, and find the most likely chance of heads."),
    "gaussian": ("Gaussian lab", "Place samples, and find the most likely Gaussian."),
}


def module_name(panel: str) -> str:
    """A panel's files are imported when it is first shown, so that start-up pays for the first screen only."""
    return panel.replace("-", "_")


def slot_mates(name: str) -> list[str]:
    home = PANELS[name]
    mates = (other for other, its in PANELS.items() if (its.workspace, its.slot) == (home.workspace, home.slot))
    return [other for other in mates if PANELS[other].listed or other == name]


def default_panels(workspace: str) -> tuple[str, ...]:
    return tuple(name for name, home in PANELS.items() if home.workspace == workspace and slot_mates(name)[0] == name)
