"""Where each panel lives. A new panel is one file in figures/panels, and one line here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Home:
    title: str
    workspace: str
    slot: int  # 0 is the upper card and 1 the lower; a slot's first panel is its default
    pictured: bool = True  # figures/panels has a file of its name
    own_widget: bool = True  # and so has ui/panels, for its gestures and buttons
    of_model: bool = True  # it shows the current model, and no other
    listed: bool = True  # in the titles of the panels that share its slot; View > Panel has them all


WORKSPACES = {
    "fit": ("Fit", "The basis functions, and each fold’s error."),
    "inspect": ("Inspect", "Coefficients, formula, diagnostics, and how the fit is found."),
    "choose": ("Choose", "Error against complexity, and models side by side."),
    "simulate": ("Simulate", "What would happen on other samples."),
    "data": ("Data", "The points as a table, their columns, and the generator."),
}

PANELS = {
    "basis": Home("Basis", "fit", 0),
    "fold-errors": Home("Fold errors", "fit", 1),
    "coefficients": Home("Coefficients", "inspect", 0),
    "formula": Home("Formula", "inspect", 0, pictured=False),
    "landscape": Home("Loss landscape", "inspect", 0),
    "design-matrix": Home("Design matrix", "inspect", 0, own_widget=False),
    "diagnostics": Home("Diagnostics", "inspect", 1),
    "predict": Home("Predict", "inspect", 1),
    "loss": Home("Loss", "inspect", 1),
    "descent": Home("Optimisers", "inspect", 1),
    "groups": Home("Groups", "inspect", 1, own_widget=False),
    "hand": Home("Weights by hand", "inspect", 1, pictured=False),
    "complexity": Home("Complexity", "choose", 0),
    "comparison": Home("Comparison", "choose", 1, of_model=False),
    "bias-variance": Home("Bias and variance", "simulate", 0),
    "sample-grid": Home("Parameter by sample size", "simulate", 0, of_model=False),
    "dimensions": Home("Many dimensions", "simulate", 0, of_model=False),
    "optima": Home("Cloud of optima", "simulate", 0, own_widget=False),
    "spread": Home("Spread of scores", "simulate", 1, own_widget=False),
    "learning-curve": Home("Learning curve", "simulate", 1, own_widget=False),
    "points": Home("Points", "data", 0, pictured=False, of_model=False),
    "correlations": Home("Correlations", "data", 0, of_model=False),
    "generator": Home("Generator", "data", 1, pictured=False, of_model=False),
    "table": Home("Table", "data", 1, pictured=False, of_model=False),
    "problems": Home("Kinds of problem", "fit", 0, own_widget=False, listed=False, of_model=False),
}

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
