"""The SSE over one or two of a formula's parameters. It need not be a bowl, so it is surveyed on a grid."""

from dataclasses import dataclass, replace

import numpy as np

from regviz.arrays import Floats
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.capabilities import Parameters
from regviz.queries.contours import Contour, contour_lines
from regviz.queries.fits import Fitted, OnData
from regviz.queries.parameters import Deepest, settable
from regviz.queries.query import Ask, Query
from regviz.scene.view import Range, drawable
from regviz.work import blocks

_NODES = 97, 61
_MOST_VALUES = 2 * 10**7  # of the formula, for one survey
_MOST_ROWS, _FEWEST_ROWS = 2000, 200
_BLOCK = 2**15
_LEVELS = 7


class Profile:
    """Of the parameters that are not on an axis, the linear ones are refitted at every place and the rest are held."""

    def __init__(self, fit: Fit, axes: tuple[int, ...]) -> None:
        self.parameters, self.axes, n = settable(fit), axes, len(fit.y)
        self.refitted = [index for index in self.parameters.linear if index not in axes]
        self.held = [index for index in range(len(self.parameters.names)) if index not in (*axes, *self.refitted)]
        most = int(np.clip(_MOST_VALUES // (np.prod(_NODES) * (1 + len(self.refitted))), _FEWEST_ROWS, _MOST_ROWS))
        rows = np.arange(n) if n <= most else np.random.default_rng(0).choice(n, most, replace=False)
        self.rows, self.is_sampled = len(rows), n > most
        weights = np.ones(n) if fit.sample_weight is None else fit.sample_weight
        self._x, self._y, self._roots = fit.x[rows], fit.y[rows], np.sqrt(weights[rows] * n / len(rows))

    @np.errstate(all="ignore")
    def at(self, spots: Floats) -> tuple[Floats, Floats]:
        """For values (k, axes): whole places (k, p), and their SSE, which is NaN where the curve has no value."""
        curves, free = self.parameters.curves, self.refitted
        places, sse = np.tile(self.parameters.values, (len(spots), 1)), np.empty(len(spots))
        places[:, self.axes] = spots
        units = np.abs(self.parameters.ranges[free]).max(axis=1)
        for some in blocks(len(spots), max(_BLOCK // self.rows, 1)):
            own = curves(places[some], self._x)
            residuals = (self._y - own) * self._roots
            if free:
                nudges = np.eye(places.shape[1])[free] * units[:, None]
                columns = np.stack([(curves(places[some] + nudge, self._x) - own) * self._roots for nudge in nudges], 1)
                lengths = np.sqrt(np.vecdot(columns, columns)) + 1e-300
                columns = np.nan_to_num(columns / lengths[:, :, None])
                gram = columns @ columns.transpose(0, 2, 1) + 1e-12 * np.eye(len(free))
                moves = np.linalg.solve(gram, columns @ residuals[:, :, None])
                residuals -= (moves * columns).sum(axis=1)
                places[some, free] += moves[:, :, 0] / lengths * units
            sse[some] = np.vecdot(residuals, residuals)
        return places, np.where(sse < 1e200, sse, np.nan)


@dataclass(frozen=True, eq=False)
class LandSurvey:
    profile: Profile
    window: tuple[Range, ...]
    nodes: tuple[Floats, ...]  # along each axis
    sheet: Floats  # the SSE there: [up, across], or for one axis [across]
    heights: Range  # the least, and where the shading ends
    contours: tuple[Contour, ...]  # from the bottom up


@dataclass(frozen=True, eq=False)
class Land:
    survey: LandSurvey
    path: Floats | None  # from the start values, on the axes

    @property
    def parameters(self) -> Parameters:
        return self.survey.profile.parameters

    @property
    def axes(self) -> list[int]:
        return list(self.survey.profile.axes)

    @property
    def best(self) -> Floats:
        return self.parameters.values[self.axes]


@dataclass(frozen=True)
class Valleys(OnData, Query[Land]):
    batch = True
    chosen: tuple[int | None, int | None] = (None, None)
    zoom: float = 1.0
    framed_on: Sample | None = None  # the points as they were, to hold the axes still through a drag

    def run(self, ask: Ask) -> Land:
        deepest = ask(Deepest(self.model, self.data))
        axes = _axes(settable(deepest), self.chosen)
        framing = replace(self, data=self.framed_on) if self.framed_on is not None and self.framed_on.n else self
        return Land(ask(_Surveyed(deepest.model, self.data, axes, framing.window(ask, axes))), self.path(ask, axes))

    def path(self, ask: Ask, axes: tuple[int, ...]) -> Floats | None:
        try:
            parameters = self.fit(ask).parameters
        except InputError:  # the canvas says why, and the land is where to choose a better start
            return None
        return None if parameters is None or parameters.path is None else parameters.path[:, axes]

    def window(self, ask: Ask, axes: tuple[int, ...]) -> tuple[Range, ...]:
        """The sliders' ranges, with room for the start and, unless it has run off, for where that leads."""
        parameters = settable(ask(Deepest(self.model, self.data)))
        best, (low, high) = parameters.values[list(axes)], parameters.ranges[list(axes)].T
        if (path := self.path(ask, axes)) is not None:
            near = np.abs(path[-1] - best) < 3 * (high - low)
            ends = np.vstack((path[0], np.where(near, path[-1], best)))
            least, most = np.fmin(low, ends.min(axis=0)), np.fmax(high, ends.max(axis=0))
            margin = (most - least) / 20
            low, high = np.where(least < low, least - margin, low), np.where(most > high, most + margin, high)
        return tuple(map(drawable, best + (low - best) / self.zoom, best + (high - best) / self.zoom))


def _axes(parameters: Parameters, chosen: tuple[int | None, int | None]) -> tuple[int, ...]:
    """By default those that are not linear, since only they can make more than one valley."""
    places = range(len(parameters.names))
    usual = sorted(places, key=lambda index: (index in parameters.linear, index in parameters.phases))
    across, up = (place if place in places else None for place in chosen)
    across = next((index for index in usual if index != up), 0) if across is None else across
    return tuple(dict.fromkeys(index for index in (across, up, *usual) if index is not None))[:2]


@dataclass(frozen=True)
class _Surveyed(OnData, Query[LandSurvey]):
    axes: tuple[int, ...]
    window: tuple[Range, ...]

    def run(self, ask: Ask) -> LandSurvey:
        profile = Profile(ask(Fitted(self.model, self.data)), self.axes)
        counts = _NODES if len(self.axes) == 2 else (600,)
        nodes = tuple(np.linspace(*span, count) for span, count in zip(self.window, counts, strict=True))
        spots = np.stack(np.meshgrid(*nodes), axis=-1)
        sheet = profile.at(spots.reshape(-1, len(nodes)))[1].reshape(spots.shape[:-1])
        if np.isnan(sheet).all():
            raise InputError("The formula has no finite value in this part of the landscape.")
        least = float(np.fmin(np.nanmin(sheet), profile.at(profile.parameters.values[None, self.axes])[1][0]))
        rise = max(float(np.nanquantile(sheet, 0.8)) - least, 1e-9 * least, 1e-280)
        if len(nodes) == 1:
            return LandSurvey(profile, self.window, nodes, sheet, (least, least + rise), ())
        levels = _levels(sheet, least, rise)
        lines = contour_lines(nodes[0], nodes[1], sheet, levels)
        return LandSurvey(profile, self.window, nodes, sheet, (least, least + rise), lines)


def _levels(sheet: Floats, least: float, rise: float) -> list[float]:
    """Round heights. They follow the quantiles, so that shallow valleys on a plateau get their lines too."""
    heights = np.nanquantile(sheet, np.geomspace(0.012, 0.7, _LEVELS))
    gaps = np.maximum(np.diff(heights, prepend=least), 1e-4 * rise)
    units = 10.0 ** np.floor(np.log10(gaps / 2))
    return sorted(set((np.round(heights / units) * units).tolist()))
