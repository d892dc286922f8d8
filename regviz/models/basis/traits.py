"""What a basis model's fits offer, by its loss and its penalty."""

from functools import cache

from regviz.models.loss import AbsoluteLoss, HuberLoss, QuantileLoss, SquaredLoss
from regviz.models.traits import OF_LINEAR_SMOOTHERS, Capability, Inside, Traits


@cache  # every fit to several inputs asks
def basis_traits(
    most_inputs: int,
    *,
    squared: bool,
    chooses: bool,
    lasso: bool,
    ridge: bool,
    sums_to_intercept: bool,
    slow_to_score: bool,
) -> Traits:
    offered = {Capability.EXPANSION, Capability.COEFFICIENTS, Capability.EQUATION, Capability.PENALTY_PATH}
    if squared and lasso:
        offered.add(Capability.STAGES)
    elif squared:
        offered |= {Capability.INTERVALS, *OF_LINEAR_SMOOTHERS}
        if ridge:
            offered.add(Capability.POSTERIOR)
        elif not sums_to_intercept:
            offered.add(Capability.STANDARD_ERRORS)
    return Traits(
        most_inputs=most_inputs,
        takes_weights=True,
        losses=(SquaredLoss, AbsoluteLoss, HuberLoss, QuantileLoss),
        fit_chooses=chooses,
        slow_to_score=slow_to_score,
        linear_in_y=squared and not lasso,
        inside=Inside.BASIS_FUNCTIONS,
        capabilities=frozenset(offered),
        stage_name="Step" if Capability.STAGES in offered else None,
    )
