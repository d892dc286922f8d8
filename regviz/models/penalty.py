"""The price of large weights: λ · (α ‖θ‖₁ + (1 − α) ‖θ‖₂²)."""

from typing import NamedTuple

import numpy as np

from regviz.arrays import Floats


class Penalty(NamedTuple):
    strength: float  # λ
    l1_ratio: float  # α

    @property
    def lasso(self) -> float:
        return self.strength * self.l1_ratio

    @property
    def ridge(self) -> float:
        return self.strength * (1 - self.l1_ratio)

    @property
    def pull(self) -> float:
        """What a function's product with the residuals must exceed for its weight to leave zero."""
        return self.strength * self.l1_ratio / 2

    def of(self, theta: Floats) -> Floats:
        """What each weight adds to the objective."""
        sizes = np.abs(theta)
        prices: Floats = sizes * (self.lasso + self.ridge * sizes)
        return prices


NO_PENALTY = Penalty(0.0, 0.0)
