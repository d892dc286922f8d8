"""How the work is looked at: saved, but not undone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar, cast

import numpy as np

from regviz.arrays import LARGEST_VALUE, Floats
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.models.base import Model
from regviz.models.traits import Capability
from regviz.params import Integer
from regviz.scene.settings import SETTINGS, InputsSettings, Option, PanelSettings
from regviz.scene.timeline import DESCENT, FOLDS, TRAINING, Timeline
from regviz.scene.veils import Veils

Range = tuple[float, float]
S = TypeVar("S", bound=PanelSettings)
ZOOM_STEP = 1.4
_STEP = Integer("Step", "How far an optimiser has come.", 0, 10_000)
_DESCENT_STEP = "descent.step"  # the option that stands for the playhead on that track


@dataclass(frozen=True)
class View:
    ranges: tuple[Range, ...] = ((0.0, 10.0), (0.0, 10.0))  # one per variable: the inputs, then y
    axes: tuple[int, int] = (0, 1)  # the variables across and up the canvas
    held: tuple[float, ...] = (5.0, 5.0)  # where the other variables stand, for slices and for new points
    layers: frozenset[str] = frozenset({"fit"})
    panels: tuple[str, ...] = ("basis", "fold-errors")  # at most two
    maximised: str | None = None
    stage: str = "canvas"  # or a lab, which replaces it
    timeline: Timeline = Timeline()  # noqa: RUF009  # frozen
    veils: Veils = Veils()  # noqa: RUF009  # frozen
    changed_settings: Mapping[str, PanelSettings] = field(default_factory=dict)  # by their prefix

    @property
    def fold(self) -> int | None:
        return self.timeline.on(FOLDS)

    @property
    def descent_step(self) -> int:
        """A run that ends sooner shows its last step."""
        return self.timeline.on(DESCENT) or 0

    @property
    def training_stage(self) -> int | None:
        """None for the whole fit. A search that ends sooner shows its last stage."""
        return self.timeline.on(TRAINING)

    def staged(self, model: Model) -> Model:
        """A model as far as the playhead has come."""
        stage = self.training_stage
        return model if stage is None or not model.traits.offers(Capability.STAGES) else model.at_stage(stage)

    def with_fold(self, fold: int | None) -> Self:
        if fold == self.fold:
            return self
        return replace(self, timeline=Timeline() if fold is None else Timeline(FOLDS, fold))

    @property
    def shown_panels(self) -> tuple[str, ...]:
        if self.stage != "canvas":
            return ()
        return (self.maximised,) if self.maximised in self.panels else self.panels

    @property
    def x_range(self) -> Range:
        return self.ranges[self.axes[0]]

    @property
    def y_range(self) -> Range:
        return self.ranges[self.axes[1]]

    @property
    def shows_output(self) -> bool:
        """Whether y is up the canvas, so that the fit is a curve. If not, it is a map."""
        return self.axes[1] == len(self.ranges) - 1

    @property
    def picture(self) -> str:
        """What the stage shows: "slice" (the only choice for one input), "map", "3d", "both" or "actual"."""
        if len(self.ranges) == 2:
            return "slice"
        chosen = self.settings(InputsSettings).view
        if chosen == "actual":
            return chosen
        return "slice" if self.shows_output else "map" if chosen == "slice" else chosen

    def with_picture(self, picture: str) -> Self:
        """Show several inputs another way, with whatever that needs up the canvas."""
        (across, up), output = self.axes, len(self.ranges) - 1
        if picture == "slice":
            up = output
        elif picture != "actual" and self.shows_output:
            up = (across + 1) % output
        return replace(self.with_settings(InputsSettings, view=picture), axes=(across, up))

    def with_axis(self, side: int, variable: int) -> Self:
        """Put an input across (0) or up (1). If it is on the other axis, the two change places."""
        axes = list(self.axes)
        if axes[1 - side] == variable:
            axes.reverse()
        axes[side] = variable
        return replace(self, axes=(axes[0], axes[1]))

    def with_held(self, variable: int, value: float) -> Self:
        return replace(self, held=tuple(value if index == variable else old for index, old in enumerate(self.held)))

    def with_window(self, across: Range, up: Range) -> Self:
        ranges = list(self.ranges)
        ranges[self.axes[0]], ranges[self.axes[1]] = drawable(*across), drawable(*up)
        return replace(self, ranges=tuple(ranges))

    def zoomed(self, factor: float, about: tuple[float, float] | None = None) -> Self:
        """Closer by `factor`, with the point `about` (the middle by default) staying where it is."""
        if self.picture == "actual":  # y is on both of its axes
            middle, reach = sum(self.ranges[-1]) / 2, (self.ranges[-1][1] - self.ranges[-1][0]) / 2 / factor
            return replace(self, ranges=(*self.ranges[:-1], drawable(middle - reach, middle + reach)))
        x, y = about or (sum(self.x_range) / 2, sum(self.y_range) / 2)
        (left, right), (bottom, top) = self.x_range, self.y_range
        return self.with_window(
            (x + (left - x) / factor, x + (right - x) / factor),
            (y + (bottom - y) / factor, y + (top - y) / factor),
        )

    def with_layer(self, name: str, shown: bool) -> Self:
        return replace(self, layers=self.layers | {name} if shown else self.layers - {name})

    def settings(self, kind: type[S]) -> S:
        return cast(S, self.changed_settings.get(kind.prefix, SETTINGS[kind.prefix]))

    def with_settings(self, kind: type[PanelSettings], /, **values: Any) -> Self:
        return self._holding(self.settings(kind).with_values(values))

    @property
    def options(self) -> dict[str, Option]:
        """The settings as a file has them: "basis.mode"."""
        groups = sorted(self.changed_settings.items())
        return {f"{prefix}.{name}": value for prefix, group in groups for name, value in group.options().items()}

    def with_option(self, key: str, value: Option) -> Self:
        """Raises InputError for a key or a value that is not declared."""
        prefix, _, name = key.partition(".")
        if key == _DESCENT_STEP:
            return replace(self, timeline=Timeline(DESCENT, _STEP.clean(key, value)))
        if prefix not in SETTINGS:
            raise InputError(f"There is no option '{key[:60]}'. Each starts with one of {', '.join(SETTINGS)}.")
        return self._holding(self.settings(type(SETTINGS[prefix])).with_option(name, value))

    def _holding(self, settings: PanelSettings) -> Self:
        groups = {**self.changed_settings, settings.prefix: settings}
        return replace(self, changed_settings={key: group for key, group in groups.items() if group != SETTINGS[key]})

    def fitted_to(self, data: Sample) -> Self:
        """Ranges that show every point."""
        spans = [padded(*span) if data.n else span for span in data.ranges]
        if (errors := data.errors) is not None and data.n:
            reach = np.minimum(errors, np.ptp(data.y) + np.median(errors))  # one vast bar must not squash the rest
            spans[-1] = padded(float((data.y - reach).min()), float((data.y + reach).max()))
        ranges = (
            (-0.5, len(v.levels) - 0.5) if v.levels else span for v, span in zip(data.variables, spans, strict=True)
        )
        return replace(self, ranges=tuple(ranges))

    def widened_to(self, data: Sample) -> Self:
        """Ranges that show what they did, and every point."""
        spans = zip(self.ranges, data.ranges, self.fitted_to(data).ranges, strict=True)
        wide = tuple((a if a <= low else c, b if b >= high else d) for (a, b), (low, high), (c, d) in spans)
        return self if wide == self.ranges else replace(self, ranges=wide)

    def reaching(self, values: Sequence[Floats]) -> Self:
        """Ranges that show what they did, and these values of each variable."""
        ranges = []
        for (low, high), given in zip(self.ranges, values, strict=True):
            known = given[np.abs(given) <= LARGEST_VALUE]
            least, most = float(known.min(initial=low)), float(known.max(initial=high))
            wide = padded(least, most, 0.06)
            ranges.append((low if least == low else wide[0], high if most == high else wide[1]))
        return replace(self, ranges=tuple(ranges))

    def opened_on(self, data: Sample) -> Self:
        """The view for new data: a curve for one input, a map for two, a slice through the means for more."""
        held = usual_places(data)
        axes = (0, 1) if data.d <= 2 and data.inputs[-1].levels is None else (0, data.d)
        view = (
            self.with_settings(InputsSettings, view="map") if self.settings(InputsSettings).view == "actual" else self
        )
        return replace(view.fitted_to(data), axes=axes, held=held, stage="canvas", maximised=None, timeline=Timeline())


def usual_places(data: Sample) -> tuple[float, ...]:
    """Each variable's mean; for a category, its commonest level."""
    if not data.n:
        return (5.0,) * (data.d + 1)
    columns = ((variable.levels, data.column(index)) for index, variable in enumerate(data.variables))
    return tuple(float(np.bincount(c.astype(np.intp)).argmax() if levels else c.mean()) for levels, c in columns)


def padded(low: float, high: float, share: float = 0.08) -> Range:
    margin = (high - low) * share or abs(low) / 10 or 1.0
    return drawable(low - margin, high + margin)


def drawable(low: float, high: float) -> Range:
    """The nearest range that is legal and wide enough for floats to tell its pixels apart."""
    low, high = (min(max(float(end), -LARGEST_VALUE), LARGEST_VALUE) for end in (low, high))
    least = max(abs(low), abs(high), 1e-88) * 1e-12
    if high - low >= least:
        return low, high
    return (low - least, low) if low + least > LARGEST_VALUE else (low, low + least)
