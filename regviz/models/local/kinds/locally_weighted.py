"""Locally weighted regression."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.capabilities import Formula
from regviz.models.local.fit import LocalFit
from regviz.models.local.kernels import KERNELS
from regviz.models.local.kinds.declarations import (
    KERNEL,
    default_width,
    kernel_formulas,
    standardize_param,
    width_param,
    with_fitting_kernel,
)
from regviz.models.local.polynomials import term_count
from regviz.models.local.smoother import Smoother
from regviz.models.local.weighting import Weighting
from regviz.models.traits import Capability
from regviz.notation import WEIGHT
from regviz.params import Integer, Number, declare
from regviz.text import number

DEFAULT_SPAN = 0.3
WIDTH_SHARES = (0.09, 0.12, 0.2)  # by degree: a local curve follows the shape over a wider stretch
MOST_DESIGN_CELLS = 50_000_000  # terms × points, which one local fit holds at once
SHAPES = ("constant", "linear", "quadratic")


@dataclass(frozen=True)
class LocallyWeighted(Smoother):
    """f(x) = p(x), where the polynomial p minimises Σ K(x, xᵢ) (yᵢ − p(xᵢ))² afresh for each x."""

    fit_type = LocalFit
    traits = replace(Smoother.traits, capabilities=Smoother.traits.capabilities | {Capability.LOCAL_FIT})

    degree: int = declare(
        1,
        Integer(
            "Local degree",
            "What is fitted around each x: 0 a constant, which is kernel regression; "
            "1 a line, which removes the bias at the edges; 2 a parabola, which also follows peaks.",
            0,
            2,
            flexibility=1,
        ),
    )
    kernel: str = declare("gaussian", KERNEL)
    width: float | None = declare(None, width_param("span"))
    span: float | None = declare(
        None,
        Number(
            "Span",
            "In place of a fixed width: the share of the points that the width reaches, "
            "so that it grows where points are sparse.",
            0,
            1,
            above_low=True,
            slider=lambda _, scale: (min(0.1, max(0.002, 2 / max(scale.n, 1))), 1.0),
            log=True,
            flexibility=-1,
            resets=("width",),
        ),
    )
    standardize: bool = declare(False, standardize_param(lambda model: not model.uses_span), kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.width is not None and self.span is not None:
            raise InputError("Give width or span, not both: each sets how far the kernel reaches.")
        if self.width is not None and self.kernel == "knn":
            raise InputError("The knn kernel takes a span, not a width.")

    @property
    def uses_span(self) -> bool:
        return self.span is not None or self.kernel == "knn"

    def with_values(self, values: Mapping[str, Any]) -> Self:
        values = with_fitting_kernel(self.kernel, values)
        if values.get("width") is None and values.get("span") is None:  # clearing one keeps the other
            values = {"width": self.width, "span": self.span, **values}
        return super().with_values(values)

    def _fixed_from(self, x: Floats) -> Self:
        terms = term_count(x.shape[1], self.degree)
        if self.degree == 2 and terms * len(x) > MOST_DESIGN_CELLS:
            raise InputError(
                f"A local quadratic in {x.shape[1]} inputs has {terms:,} terms, so it takes at most "
                f"{MOST_DESIGN_CELLS // terms:,} points, and the data has {len(x):,}."
            )
        model = super()._fixed_from(x)
        if self.width is not None or self.span is not None:
            return model
        if self.uses_span:
            return replace(model, span=DEFAULT_SPAN)
        return replace(model, width=default_width(model, self.kernel, x, WIDTH_SHARES[self.degree]))

    @property
    def complexity(self) -> str:
        return "span" if self.uses_span else "width"

    def describe(self) -> str:
        value = self.span or self.width
        size = f", {self.complexity} {number(value, 3)}" if value else ""
        return f"Local {SHAPES[self.degree]}, {KERNELS[self.kernel].label}{size}"

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        slope, bend = (r" + b\,t", r" + c\,t^2") if inputs == 1 else (r" + b^\top t", r" + t^\top C\,t")
        polynomial = "".join(("p(t) = a", slope, bend)[: self.degree + 1])
        width = "The width is the same everywhere."
        if self.uses_span:
            width = "The width is the distance from x to the ⌈span · n⌉-th nearest point."
        return (
            Formula(
                "Definition",
                r"\min_p \sum_i K(x, x_i)\,(y_i - p(x_i - x))^2",
                "Weighted least squares, solved afresh around each x. The prediction is f(x) = p(0).",
            ),
            Formula("Local polynomial", polynomial, "t is measured from x, so f(x) = a."),
            Formula(
                "Solution",
                r"\weight = (\Phi^\top K \Phi)^{-1} \Phi^\top K y",
                f"{WEIGHT} holds the coefficients of p, and K the kernel's weights on its diagonal. "
                "Where this is singular, the next lower degree is used.",
            ),
            *kernel_formulas(self.kernel, width),
            *self._scaling_formulas(inputs),
        )

    def _weighting(self) -> Weighting:
        return Weighting(KERNELS[self.kernel], self.width, span=self.span, degree=self.degree)
