"""What the models with centres and a width share."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.basis.functions.base import by_column, check_size
from regviz.models.basis.kinds.placement import as_rows, count_param, legal_length, span, spread_centres
from regviz.models.basis.model import STANDARDIZE, BasisModel
from regviz.models.basis.text import scripts
from regviz.models.capabilities import Handles
from regviz.params import Positions, declare
from regviz.text import counted, number


@dataclass(frozen=True)
class CentredModel(BasisModel):
    count: int | None = declare(
        None,
        count_param(
            "Centres",
            "How many functions are spread evenly over the data. More can follow finer detail.",
            "centers",
            1,
        ),
    )
    centers: tuple[Any, ...] | None = declare(
        None,
        Positions("Positions", "Where each function is centred, in the data's own units.", resets=("count",)),
    )
    width: float | tuple[float, ...] | None = field(default=None)  # each model declares its own
    standardize: bool = declare(False, STANDARDIZE, kw_only=True)

    @abstractmethod
    def _default_width(self, spacing: float) -> float: ...

    def _fixed_from(self, x: Floats) -> Self:
        inputs = x.shape[1]
        count = len(self.centers) if self.centers is not None else self.count
        if count is None:
            count = 6 if inputs == 1 else 16
        check_size(count)
        if isinstance(self.width, tuple) and len(self.width) != count:
            raise InputError(f"There are {counted(len(self.width), 'width')} for {counted(count, 'centre')}.")
        model = super()._fixed_from(x)
        centres = spread_centres(x, count) if self.centers is None else as_rows(self.centers, inputs)
        if self.centers is not None and self.count == count and self.width is not None:
            return model
        width = self.width
        if width is None:
            columns = by_column(x)
            ranges = np.array([high - low for low, high in map(span, columns)]) / model._spreads(inputs)
            varying = ranges[(columns != columns[:, :1]).any(axis=1)] if inputs > 1 else ranges
            spacing = float(max(varying, default=1.0)) / max(count ** (1 / inputs) - 1, 1)
            width = legal_length(self._default_width(spacing))
        return replace(model, count=count, centers=centres, width=width)  # type: ignore[arg-type]

    def with_values(self, values: Mapping[str, Any]) -> Self:
        """Widths given per centre go when the centres that they belong to go."""
        changed = super().with_values(values)
        if isinstance(self.width, tuple) and "width" not in values:
            kept = changed.centers is not None and len(changed.centers) == len(self.width)
            if not kept and ("count" in values or "centers" in values):
                return replace(changed, width=None)
        return changed

    @property
    def complexity(self) -> str:
        return "count" if self.centers is None else "width"

    def _centres(self, inputs: int) -> Floats:
        return as_rows(self.centers, inputs)

    def _reaches(self, inputs: int) -> Floats:
        """(m, d): each function's width along each input, in the data's units."""
        widths = np.full(len(self.centers or ()), self.width, float)
        reaches: Floats = np.maximum(widths[:, None] * self._spreads(inputs), 1e-300)
        return reaches

    def handles(self, inputs: int) -> Handles:
        return Handles("centre", self._centres(inputs))

    def with_handles(self, handles: Handles, x: Floats) -> Self:
        return self.with_value("centers", handles.positions)

    def _settings(self) -> str:
        count = self.count if self.centers is None else len(self.centers)
        centres = "" if count is None else f", {counted(count, 'centre')}"
        return centres + (f", width {number(self.width)}" if isinstance(self.width, float) else "")

    def _constants_code(self, inputs: int) -> str:
        """Defines X, centres and width, all in the units of the width."""
        centres = self.scaled(self._centres(inputs))
        width = scripts.array(self.width) if isinstance(self.width, tuple) else repr(self.width)
        listed = scripts.array((centres[:, 0] if inputs == 1 else centres).tolist())
        return f"{self._scaling_code()}centres = {listed}\nwidth = {width}\n"
