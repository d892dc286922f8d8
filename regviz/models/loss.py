"""What a fit minimises: Σ wᵢ L(rᵢ) over its residuals r = y − f(x), plus any penalty."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from regviz.arrays import Floats


@dataclass(frozen=True)
class Loss(ABC):
    """A frozen value. Its fields are its settings, such as a threshold."""

    @abstractmethod
    def of(self, residuals: Floats) -> Floats:
        """L(r) for each residual."""


@dataclass(frozen=True)
class SquaredLoss(Loss):
    def of(self, residuals: Floats) -> Floats:
        return residuals * residuals


SQUARED = SquaredLoss()
