"""Which parts of a lab or a panel a lesson's list of controls leaves on show."""

from collections.abc import Collection

from regviz.likelihood.settings import Coin, Gaussian
from regviz.models.catalog import CATALOG
from regviz.optimise.settings import Optimiser
from regviz.scene.state import State

BARE = "bare"  # nothing but what the list names
_OF_MODELS = frozenset(name for entry in CATALOG.values() for name in entry.model.params())
PARTS = {
    "coin": frozenset({*Coin.params(), "buttons", "equation"}) - {"seed", "pinned"},
    "gaussian": frozenset({*Gaussian.params(), "buttons", "equation", "views"}) - {"seed", "samples"},
    "descent": frozenset({*Optimiser.params(), "buttons", "equation", "working"}) - {"seed"},
    "landscape": frozenset({"buttons", "views"}),
    "comparison": frozenset({"buttons"}),
    "basis": frozenset({"buttons"}),
    "inputs": frozenset({"views"}),
    "dimensions": frozenset({"buttons"}),
    "sample-grid": frozenset({"buttons"}),
    "bias-variance": frozenset({"buttons"}),
    "fold-errors": frozenset({"buttons"}),
    "complexity": frozenset({"buttons", "one-se"}),
}
_ON_FOLDS = frozenset({"fold-errors", "complexity", "learning-curve", "fold-colours", "fold-curves"})  # panels, layers
PART_NAMES = frozenset({BARE}).union(*PARTS.values())


def is_bare(listed: Collection[str] | None) -> bool:
    """Then pictures too go without the numbers that a step has not explained, such as standard errors."""
    return BARE in (listed or ())


def put_away(owner: str, listed: Collection[str] | None) -> frozenset[str]:
    """The parts to hide. A list that could be meant for a model alone, as ["penalty"] could, hides none."""
    if listed is None or not (PARTS[owner] - _OF_MODELS | {BARE}) & set(listed):
        return frozenset()
    return PARTS[owner] - set(listed)


def uses_validation(state: State) -> bool:
    """False in a lesson's step where nothing on show depends on the folds."""
    staging, view = state.staging, state.view
    if not staging.in_lesson or {"validation", "score"} & set(staging.controls or ()) or view.fold is not None:
        return True
    canvas_shown = view.maximised not in view.panels
    scored = staging.scores == "both" and (canvas_shown or view.maximised == "comparison")
    return (
        scored or (canvas_shown and "comparison" in view.panels) or bool(_ON_FOLDS & {*view.shown_panels, *view.layers})
    )
