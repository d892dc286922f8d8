"""What a model declares about itself. Panels and contract tests follow from this, and guess nothing."""

from dataclasses import dataclass
from enum import Enum

from regviz.models.loss import Loss, SquaredLoss

MOST_INPUTS = 50


class Inside(Enum):
    """What is shown as the inside of a fit. The value names its files in figures/insides and ui/panels/insides."""

    BASIS_FUNCTIONS = "basis_functions"  # its `expansion`
    POINT_WEIGHTS = "point_weights"
    PARAMETERS = "parameters"
    BENDING = "bending"
    PARTIAL_EFFECTS = "partial_effects"
    COVARIANCE = "covariance"  # its `prior_covariance`
    TREE = "tree"  # its `root`
    FOREST = "forest"  # its `parts`, and its point weights
    BOOSTING = "boosting"  # its `parts`


class Capability(Enum):
    """An optional member of Fit. The value is the member's name."""

    LEVERAGE = "leverage"
    POINT_WEIGHTS = "point_weights"
    LOCAL_FIT = "local_fit"
    BENDING = "bending"
    PARTIAL_EFFECTS = "partial_effects"
    EXPANSION = "expansion"
    PARAMETERS = "parameters"  # its model then has the setting `start`, a mapping from their names
    COEFFICIENTS = "coefficients"
    STANDARD_ERRORS = "standard_errors"
    INTERVALS = "intervals"
    POSTERIOR = "posterior"
    PRIOR_COVARIANCE = "prior_covariance"
    EQUATION = "equation"
    PENALTY_PATH = "penalty_path"
    ROOT = "root"
    PARTS = "parts"
    STAGES = "stages"  # of the Model, as they come before there is a fit


# What follows from f(x) being a weighted sum of y.
OF_LINEAR_SMOOTHERS = frozenset({Capability.LEVERAGE, Capability.POINT_WEIGHTS})


@dataclass(frozen=True, kw_only=True)
class Traits:
    """The defaults promise nothing that every model does not have.

    A capability that is not declared is always None. One that is declared may still be None for the points at
    hand, as intervals are when no point is left over to measure the noise.
    """

    most_inputs: int = MOST_INPUTS
    takes_weights: bool = False
    losses: tuple[type[Loss], ...] = (SquaredLoss,)  # those that its settings can choose from
    linear_in_y: bool = False  # with the present settings, as are the rest
    slow_to_score: bool = False  # each fold is a search of its own, so in a drag the curve does not wait for the score
    fit_chooses: bool = False  # some parameters that follow the data are known only from `Fit.chosen`
    inside: Inside | None = None
    capabilities: frozenset[Capability] = frozenset()
    stage_name: str | None = None  # "Step". A model that names its stages gets the buttons that play them
    first_stage: int = 0  # the number of the first

    def offers(self, capability: Capability) -> bool:
        return capability in self.capabilities
