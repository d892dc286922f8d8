"""Where each panel lives. A new panel is one file and one line here.

A panel's module is imported when it is first shown, so that start-up pays for the first screen only.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Home:
    title: str
    workspace: str
    slot: int  # 0 is the upper card and 1 the lower; a slot's first panel is its default
    module: str


WORKSPACES = {
    "fit": ("Fit", "The basis functions, and each fold’s error."),
    "inspect": ("Inspect", "Coefficients, formula, diagnostics, and how the fit is found."),
    "choose": ("Choose", "Error against complexity, and models side by side."),
    "simulate": ("Simulate", "What would happen on other samples."),
    "data": ("Data", "The points as a table, their columns, and the generator."),
}

PANELS = {
    "basis": Home("Basis", "fit", 0, "basis"),
    "fold-errors": Home("Fold errors", "fit", 1, "fold_errors"),
    "coefficients": Home("Coefficients", "inspect", 0, "coefficients"),
    "formula": Home("Formula", "inspect", 0, "formula"),
    "landscape": Home("Loss landscape", "inspect", 0, "landscape"),
    "diagnostics": Home("Diagnostics", "inspect", 1, "diagnostics"),
    "descent": Home("Optimisers", "inspect", 1, "descent"),
    "hand": Home("Weights by hand", "inspect", 1, "hand"),
    "complexity": Home("Complexity", "choose", 0, "complexity"),
    "comparison": Home("Comparison", "choose", 1, "comparison"),
    "bias-variance": Home("Bias and variance", "simulate", 0, "bias_variance"),
    "sample-grid": Home("Parameter by sample size", "simulate", 0, "sample_grid"),
    "dimensions": Home("Many dimensions", "simulate", 0, "dimensions"),
    "spread": Home("Spread of scores", "simulate", 1, "spread"),
    "learning-curve": Home("Learning curve", "simulate", 1, "learning_curve"),
    "points": Home("Points", "data", 0, "points"),
    "generator": Home("Generator", "data", 1, "generator"),
}


def slot_mates(name: str) -> list[str]:
    home = PANELS[name]
    return [other for other, its in PANELS.items() if (its.workspace, its.slot) == (home.workspace, home.slot)]


def default_panels(workspace: str) -> tuple[str, ...]:
    return tuple(name for name, home in PANELS.items() if home.workspace == workspace and slot_mates(name)[0] == name)
