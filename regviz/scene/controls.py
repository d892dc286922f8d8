"""Which parts of a lab or a panel a lesson's list of controls leaves on show."""

from collections.abc import Collection

from regviz.likelihood.settings import Coin, Gaussian
from regviz.models.catalog import CATALOG
from regviz.optimise.settings import Optimiser

BARE = "bare"  # nothing but what the list names
_OF_MODELS = frozenset(name for entry in CATALOG.values() for name in entry.model.params())
PARTS = {
    "coin": frozenset({*Coin.params(), "buttons", "equation"}) - {"seed"},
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
PART_NAMES = frozenset({BARE}).union(*PARTS.values())


def is_bare(listed: Collection[str] | None) -> bool:
    """Then pictures too go without the numbers that a step has not explained, such as standard errors."""
    return BARE in (listed or ())


def put_away(owner: str, listed: Collection[str] | None) -> frozenset[str]:
    """The parts to hide. A list that could be meant for a model alone, as ["penalty"] could, hides none."""
    if listed is None or not (PARTS[owner] - _OF_MODELS | {BARE}) & set(listed):
        return frozenset()
    return PARTS[owner] - set(listed)
