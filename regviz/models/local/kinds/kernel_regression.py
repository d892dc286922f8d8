"""Nadaraya–Watson kernel regression."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.capabilities import Formula
from regviz.models.local.kernels import KERNELS
from regviz.models.local.kinds.declarations import (
    KERNEL,
    default_width,
    kernel_formulas,
    neighbours_param,
    standardize_param,
    width_param,
    with_fitting_kernel,
)
from regviz.models.local.smoother import Smoother
from regviz.models.local.weighting import Weighting
from regviz.params import declare
from regviz.text import number

DEFAULT_K = 3
WIDTH_SHARE = 0.09


class _Unnamed(str):
    """Tells the default kernel from the same one asked for by name."""


@dataclass(frozen=True)
class KernelRegression(Smoother):
    """f(x) = Σ K(x, xᵢ) yᵢ / Σ K(x, xᵢ). Giving `k` and no kernel chooses the kNN kernel."""

    kernel: str = declare(_Unnamed("gaussian"), KERNEL)
    width: float | None = declare(None, width_param("k"))
    k: int | None = declare(None, neighbours_param(lambda model, _: model.kernel == "knn", ("width",)))
    standardize: bool = declare(False, standardize_param(lambda model: model.kernel != "knn"), kw_only=True)

    def __post_init__(self) -> None:
        if isinstance(self.kernel, _Unnamed):
            object.__setattr__(self, "kernel", "gaussian" if self.k is None else "knn")
        super().__post_init__()
        if self.width is not None and self.kernel == "knn":
            raise InputError("Give width or k, not both: the kNN kernel takes k, and the others a width.")
        if self.k is not None and self.kernel != "knn":
            raise InputError(f"k belongs to the knn kernel; the {self.kernel} kernel takes a width.")

    def with_values(self, values: Mapping[str, Any]) -> Self:
        """Setting k chooses the kNN kernel, and choosing another kernel clears k."""
        values = with_fitting_kernel(self.kernel, values)
        if values.get("k") is not None:
            values.setdefault("kernel", "knn")
        elif KERNEL.clean("kernel", values.get("kernel", self.kernel)) != "knn":
            values["k"] = None
            values.setdefault("width", self.width)
        return super().with_values(values)

    def _fixed_from(self, x: Floats) -> Self:
        model = super()._fixed_from(x)
        if self.width is not None or self.k is not None:
            return model
        if self.kernel == "knn":
            return replace(model, k=DEFAULT_K)
        return replace(model, width=default_width(model, self.kernel, x, WIDTH_SHARE))

    @property
    def complexity(self) -> str:
        return "k" if self.kernel == "knn" else "width"

    def describe(self) -> str:
        size = f", k = {self.k:,}" if self.k else f", width {number(self.width, 3)}" if self.width else ""
        return f"Kernel regression, {KERNELS[self.kernel].label}{size}"

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        return (
            Formula(
                "Definition",
                r"f(x) = \frac{\sum_i K(x, x_i)\, y_i}{\sum_i K(x, x_i)}",
                "A weighted mean of y, in which nearer points count for more.",
            ),
            *kernel_formulas(self.kernel, "The width is the same everywhere."),
            *self._scaling_formulas(inputs),
        )

    def _weighting(self) -> Weighting:
        return Weighting(KERNELS[self.kernel], self.width, self.k or 1)
