"""A clip's pictures on axes that stay still, and the frames that lead from each to the next."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, Self

import numpy as np

from regviz.errors import InputError
from regviz.figures.axis import Axis
from regviz.figures.clips import Cue, Shot, shots_of
from regviz.figures.composition import composed
from regviz.figures.figure import Chart, Multiples, Phrase, Picture
from regviz.figures.marks import Heat, Mark, Patch, ShadedDots
from regviz.figures.morphs import morph, same_subject
from regviz.figures.solids import Space
from regviz.figures.veiled import UNKNOWN
from regviz.queries.query import Answers
from regviz.scene.figure_settings import PageSize
from regviz.scene.memory import Ledger, footprint
from regviz.scene.state import State
from regviz.work import steps

_TICK, _MOVE, _SHORTEST = 5, 25, 2  # hundredths of a second: a frame, a whole move, and the least that players honour
_MOST_BYTES = 2**30


@dataclass(frozen=True, eq=False)
class Film:
    pictures: Sequence[Picture]
    hundredths: Sequence[int]  # for each
    page: PageSize

    @classmethod
    def of(cls, cue: Cue, state: State, answers: Answers, values: Mapping[str, Any], panel: str | None = None) -> Self:
        """`values` are changes to the scene's figure settings."""
        shots, pictures, held = shots_of(cue, state, answers), [], Ledger()
        chosen = state.document.figure.subject(state.view.shown_panels, state.view.maximised)
        panel = panel or values.get("panel") or chosen
        for shot in steps(shots):
            picture, page = picture_of(shot, answers, values, panel)
            pictures.append(picture)
            held.hold(footprint(picture))
            if held.total > _MOST_BYTES:
                raise InputError(f"{len(shots)} frames of so many points need too much memory. Make the clip shorter.")
        if not any(chart.marks for picture in pictures for chart in picture.charts):
            why = pictures[-1].charts[0].figure.message
            why = "The plot is hidden until a click." if why == UNKNOWN else why
            raise InputError(f"There is nothing to animate. {why}".strip())
        ends = np.rint(100 * np.cumsum([shot.seconds for shot in shots])).astype(int)
        return cls(steadied(said_once(pictures)), np.maximum(np.diff(ends, prepend=0), _SHORTEST).tolist(), page)

    def frames(self, index: int) -> Iterator[tuple[Picture, int]]:
        """The way to one picture, and then the picture, each with its hundredths of a second.

        Only shapes are on their way. The words are already those of the picture, so no number is false.
        """
        picture, time = self.pictures[index], self.hundredths[index]
        before = self.pictures[max(index - 1, 0)].charts
        ways = [
            morph(old.marks, new.marks, new.figure.y) if old and same_subject(old.figure, new.figure) else None
            for old, new in zip_longest(before[: len(picture.charts)], picture.charts)
        ]
        count = max(round(min(time, _MOVE) / _TICK), 1) if any(ways) else 1
        for step in range(1, count):
            share = step / count
            share = share * share * (3 - 2 * share) if time > _MOVE else share  # one that comes to rest eases
            pairs = zip(picture.charts, ways, strict=True)
            yield replace(picture, charts=[replace(c, marks=way(share)) if way else c for c, way in pairs]), _TICK
        yield picture, time - _TICK * (count - 1)


def picture_of(shot: Shot, answers: Answers, values: Mapping[str, Any], panel: str | None) -> tuple[Picture, PageSize]:
    """With the shot's own words first under the title."""
    picture, settings = composed(shot.state, answers, values, panel)
    return replace(picture, phrases=[Phrase(shot.words, "ink"), *(picture.phrases or ())]), settings.page


def said_once(pictures: Sequence[Picture]) -> Sequence[Picture]:
    """Without the shots' own words, if every heading says as much."""
    headings = ([words.lower() for words, _ in (*(p.phrases or ()), (p.title, ""))] for p in pictures)
    if all(any(own.partition(" of ")[0] in other for other in others) for own, *others in headings):
        return [replace(picture, phrases=(picture.phrases or ())[1:]) for picture in pictures]
    return pictures


def steadied(pictures: Sequence[Picture]) -> list[Picture]:
    columns = _steady_rows([picture.charts for picture in pictures])
    return [replace(picture, charts=charts) for picture, charts in zip(pictures, columns, strict=True)]


def _steady_rows(rows: Sequence[Sequence[Chart]]) -> list[list[Chart]]:
    """Each row has the charts of one frame. Those in the same place get the same axes."""
    places = [iter(_steady([chart for chart in place if chart])) for place in zip_longest(*rows)]
    return [[next(place) for place in places[: len(row)]] for row in rows]


def _steady(charts: Sequence[Chart]) -> list[Chart]:
    figures = [chart.figure for chart in charts if chart.marks or chart.backdrop]
    across, up = _covering([f.x for f in figures]), _covering([f.y for f in figures])
    scales, beside = (_covering([a for f in figures if (a := getattr(f, name))]) for name in ("scale", "stacked_with"))
    spaces = [mark for chart in charts for mark in chart.marks if isinstance(mark, Space)]
    heights = _covering([space.z for space in spaces])
    cells = iter(_steady_rows([m.cells for chart in charts for m in chart.marks if isinstance(m, Multiples)]))

    def steady(chart: Chart) -> Chart:
        if not (chart.marks or chart.backdrop):
            return chart
        old = chart.figure
        scale, stacked = old.scale and scales[_kind(old.scale)], old.stacked_with and beside[_kind(old.stacked_with)]
        x, y = across[_kind(old.x)], up[_kind(old.y)]
        stacked = stacked or (y if y.named else None)  # the longest names set the margin
        new = replace(old, x=_own_names(x, old.x), y=_own_names(y, old.y), scale=scale, stacked_with=stacked)

        def kept_true(mark: Mark) -> Mark:
            """Marks that are given as shares of an axis must not stretch with it."""
            if isinstance(mark, Multiples):
                return replace(mark, cells=next(cells))
            if isinstance(mark, Space):
                return replace(mark, z=heights[_kind(mark.z)])
            if isinstance(mark, Heat | Patch | ShadedDots) and old.scale and scale and scale != old.scale:
                mark = replace(mark, shares=scale.share(old.scale.low + mark.shares * (old.scale.high - old.scale.low)))
            if isinstance(mark, Heat) and (old.x, old.y) != (new.x, new.y) and min(mark.shares.shape) > 1:
                rows, columns = mark.shares.shape
                return Patch(_middles(old.x, columns), _middles(old.y, rows), mark.shares, mark.alpha, key=mark.key)
            return mark

        return Chart(new, [kept_true(mark) for mark in (*chart.backdrop, *chart.marks)])

    return list(map(steady, charts))


def _own_names(shared: Axis, own: Axis) -> Axis:
    """The same place can stand for another thing in another frame."""
    return replace(shared, named=own.named)


def _middles(axis: Axis, count: int) -> np.ndarray:
    return axis.low + (np.arange(count) + 0.5) * (axis.high - axis.low) / count


def _kind(axis: Axis) -> tuple[str, bool]:
    """Axes of one kind measure the same thing."""
    return axis.label, axis.named is None


def _covering(axes: Sequence[Axis]) -> dict[tuple[str, bool], Axis]:
    """For each kind, one axis that spans them all. It is logarithmic if any of them is."""
    found = {}
    for kind in dict.fromkeys(map(_kind, axes)):
        same = [axis for axis in axes if _kind(axis) == kind]
        fullest = max(same, key=lambda axis: (axis.log, sum(len(name) for _, name in axis.named or ())))
        lows = (axis.high / 20 if fullest.log and axis.low <= 0 else axis.low for axis in same)
        low = min(low for low in lows if low > 0 or not fullest.log)
        found[kind] = replace(fullest, low=low, high=max(axis.high for axis in same))
    return found
