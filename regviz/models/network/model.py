"""A network of one hidden layer, on standardised x and y, with a ridge penalty."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.capabilities import Formula, Script
from regviz.models.network.units import ACTIVATIONS, first_layer, parameter_count
from regviz.models.partition import Partition
from regviz.models.penalty import Penalty
from regviz.models.scaling import ScaledModel
from regviz.models.score import Scoring
from regviz.models.traits import Capability, Inside, Traits
from regviz.models.weights import Weights
from regviz.params import SEED, Choice, Integer, Number, declare
from regviz.text import counted, number

MOST_VALUES = 50_000_000  # points times parameters
_MOST_PREDICTIONS = 10_000_000  # points times steps, that are held at once
_TRAITS = Traits(
    takes_weights=True,
    slow_to_score=True,
    fit_chooses=True,
    inside=Inside.BASIS_FUNCTIONS,
    capabilities=frozenset({Capability.EXPANSION, Capability.COEFFICIENTS, Capability.STAGES}),
    stage_name="Step",
)


@dataclass(frozen=True)
class Network(ScaledModel):
    """Minimises SSE + penalty · (the sum of the squared weights), by `steps` steps from a start that `seed` fixes."""

    units: int = declare(
        16,
        Integer(
            "Hidden units",
            "How many basis functions the network has. Training chooses where each one is, and how steep.",
            1,
            256,
            slider=(1, 32),
            flexibility=1,
        ),
    )
    activation: str = declare(
        "tanh",
        Choice(
            "Activation",
            "Each unit’s shape: a smooth step, or a hinge.",
            {name: a.label for name, a in ACTIVATIONS.items()},
        ),
    )
    penalty: float | None = declare(
        None,
        Number(
            "Penalty λ",
            "Weight decay: the price of large weights in both layers. It keeps the units gentle and the curve smooth. "
            "Unless it is set, it follows the noise that is left as training goes.",
            0,
            slider=(1e-4, 100),
            log=True,
            flexibility=-1,
        ),
    )
    seed: int = declare(0, replace(SEED, help="Where the units start, and so where they end.", slider=(0, 20)))
    steps: int = declare(
        20,
        Integer(
            "Training steps",
            "How many steps downhill training takes. Stopping early smooths the curve, as a penalty does.",
            0,
            5000,
            slider=(0, 100),
            flexibility=1,
        ),
    )
    shrinks_output: bool = field(default=True, kw_only=True, repr=False)

    traits = _TRAITS

    @property
    def wants_scaling(self) -> bool:
        return True

    @property
    def complexity(self) -> str:
        return "units"

    @property
    def penalty_term(self) -> Penalty:
        return Penalty((self.penalty or 0.0) * self.shrinks_output, 0.0)

    @property
    def is_penalised(self) -> bool:
        return self.shrinks_output and self.penalty != 0

    @property
    def strength_parameter(self) -> str:
        return "penalty"

    def unpenalised(self) -> Self:
        """Least squares on the same units, which is what a fit by hand is measured against."""
        return replace(self, shrinks_output=False)

    def function_count(self, inputs: int) -> int:
        return self.units

    def _fixed_from(self, x: Floats) -> Self:
        if len(x) > (most := MOST_VALUES // (count := parameter_count(self.units, x.shape[1]))):
            raise InputError(
                f"A network of {count:,} weights takes at most {most:,} points, and the data has {len(x):,}. "
                "Use fewer units or inputs."
            )
        return super()._fixed_from(x)

    def solve(self, x: Floats, y: Floats, weights: Weights = None) -> Fit:
        from regviz.models.network.fit import Layers, NetworkFit, run_on

        if not len(y):
            first = first_layer(self.units, x.shape[1], self.seed)
            return NetworkFit(self, x, y, weights, Layers(first, np.full(self.units + 1, np.nan), self.penalty or 0.0))
        run = run_on(self, x, y, weights)
        return run.fit(run.last(), x, y, weights)

    def stages(self, x: Floats, y: Floats, weights: Weights = None) -> Iterator[Fit]:
        from regviz.models.network.fit import run_on

        if not len(y):
            return iter([self.solve(x, y, weights)])
        run = run_on(self, x, y, weights)
        return (run.fit(position, x, y, weights) for position in run.positions())

    @property
    def stage_parameter(self) -> str:
        return "steps"

    def last_stage(self, x: Floats, y: Floats, weights: Weights = None) -> int:
        return self.steps if len(y) else 0

    def at_stage(self, stage: int) -> Self:
        return replace(self, steps=min(max(stage, 0), self.steps))

    def predict_at_stages(self, stages: Sequence[int], x: Floats, y: Floats, at: Floats, weights: Weights) -> Floats:
        fits = list(self.at_stage(max(stages)).stages(x, y, weights))
        return np.array([fits[min(stage, len(fits) - 1)].evaluate(at) for stage in stages])

    def _fast_held_out(self, x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats | None:
        from regviz.models.network.fit import held_out

        return None if partition.forward else held_out(self, x, y, partition, weights)[0]

    def fast_stage_scores(self, scoring: Scoring) -> Floats | None:
        from regviz.models.network.fit import held_out

        x, y, partition, score, weights = scoring
        if partition.forward or len(y) * self.steps > _MOST_PREDICTIONS:
            return None
        by_step = held_out(self, x, y, partition, weights, every_step=True)
        return np.array([score.by_fold(y - predictions, partition, weights) for predictions in by_step]).T

    def describe(self) -> str:
        words = ["Network", counted(self.units, f"{ACTIVATIONS[self.activation].label} unit")]
        if self.penalty is not None:
            words.append(f"λ = {number(self.penalty)}")
        if self.seed != Network.seed:
            words.append(f"seed {self.seed}")
        if self.steps != Network.steps:
            words.append(counted(self.steps, "step"))
        return ", ".join(words)

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        product = r"a_j z" if inputs == 1 else r"a_j \cdot z"
        return (
            Formula("Definition", r"f(x) = b + \sum_j \weight_j\, h_j(x)", "A basis model that learns its own basis."),
            Formula(
                "Hidden units",
                rf"h_j(x) = {ACTIVATIONS[self.activation].latex}({product} + c_j)",
                "Here z is x, standardized.",
            ),
            Formula(
                "Objective",
                r"\mathrm{SSE} + \lambda \sum_j (\weight_j^2 + s_y^2\, \|a_j\|^2)",
                "Here s is the SD of y. Training goes down whichever of its many valleys the seed starts it in.",
            ),
        )

    def script(self, inputs: int) -> Script:
        from regviz.models.network.scripts import network_script

        return network_script(self, inputs)
