"""k-nearest-neighbour regression."""

from dataclasses import dataclass

from regviz.models.capabilities import Formula
from regviz.models.local.kernels import KERNELS
from regviz.models.local.kinds.declarations import neighbours_param, standardize_param
from regviz.models.local.smoother import Smoother
from regviz.models.local.weighting import Weighting
from regviz.params import Choice, declare


@dataclass(frozen=True)
class NearestNeighbors(Smoother):
    """f(x) = the mean y of the k nearest points. Points tied at the k-th distance share what is left of k."""

    k: int = declare(3, neighbours_param())
    weights: str = declare(
        "uniform",
        Choice(
            "Weights",
            "Count the neighbours equally, or by 1 / distance so that the curve passes through the points.",
            {"uniform": "Uniform", "distance": "1 / distance"},
        ),
    )
    standardize: bool = declare(False, standardize_param(lambda _: False), kw_only=True)

    @property
    def complexity(self) -> str:
        return "k"

    def describe(self) -> str:
        title = f"Nearest neighbours, k = {self.k:,}"
        return f"{title}, distance weights" if self.weights == "distance" else title

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        ties = "Nₖ(x) holds the k points nearest to x. Points tied for the last places share them equally."
        if self.weights == "uniform":
            own = [Formula("Definition", r"f(x) = \frac{1}{k} \sum_{i \in N_k(x)} y_i", ties)]
        else:
            zero = "Points at distance zero share all the weight."
            own = [
                Formula("Definition", r"f(x) = \frac{\sum_{i \in N_k(x)} w_i y_i}{\sum_{i \in N_k(x)} w_i}", ties),
                Formula("Weights", r"w_i = \frac{1}{\|x - x_i\|}", zero),
            ]
        return (*own, *self._scaling_formulas(inputs))

    def _weighting(self) -> Weighting:
        return Weighting(KERNELS["knn"], k=self.k, exactly_k=True, by_distance=self.weights == "distance")
