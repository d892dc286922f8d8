"""A chart is a figure, which is axes and a legend, with marks on it. A picture is what the canvas or a panel shows."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple, Self

from regviz.data.writers import Sheet
from regviz.figures.axis import Axis
from regviz.figures.marks import Mark
from regviz.queries.query import Ask

_BARE = Axis(named=(), grid=False)


@dataclass(frozen=True)
class Swatch:
    """An entry of the legend."""

    label: str
    colour: str
    look: str = "line"  # "line", "dashed", "area", "ring" or a marker's shape
    at: float | None = None  # the x where its curve is best named, such as a peak
    alpha: float = 0.3  # of an area


@dataclass(frozen=True)
class Figure:
    x: Axis = _BARE
    y: Axis = _BARE
    legend: tuple[Swatch, ...] = ()  # above the frame
    title: str = ""
    message: str = ""  # shown in the middle, where there is nothing to draw
    _: KW_ONLY
    scale: Axis | None = None  # a map's bar of colours
    same_units: bool = False  # one axis is widened so that a circle looks round, in a frame of any shape
    legend_rows: int = 0  # kept free, so that the frame stays put as entries come and go
    stacked_with: Axis | None = None  # the y axis of a figure above or below, whose frame this one lines up with


@dataclass(frozen=True, eq=False)
class Chart:
    figure: Figure = Figure()  # frozen
    marks: Sequence[Mark] = ()
    _: KW_ONLY
    backdrop: Sequence[Mark] = ()  # under the marks
    backdrop_from: Hashable = None  # while this is the same so is the backdrop, and the screen need not paint it again

    @classmethod
    def saying(cls, message: str | None) -> Self:
        return cls(Figure(message=message or ""))

    def keyed(self) -> dict[str, Mark]:
        return keyed((*self.backdrop, *self.marks))


def keyed(marks: Iterable[Mark]) -> dict[str, Mark]:
    """From the bottom up, each under a key that the same thing has in any other picture."""
    seen: Counter[str] = Counter()
    found = {}
    for mark in marks:
        seen[name := mark.name] += 1
        found[name if seen[name] == 1 else f"{name}#{seen[name]}"] = mark
    return found


@dataclass(frozen=True, eq=False)
class Multiples(Mark):
    """Small charts that share out the frame, row by row."""

    cells: Sequence[Chart]
    columns: int | None = None  # by default, whatever makes the cells nearest to 3:2


@dataclass(frozen=True, eq=False)
class Tabulation:
    """A table whose cells are worked out only as they are shown."""

    headings: Sequence[str]
    rows: int
    cell: Callable[[int, int], str]
    _: KW_ONLY
    colour: Callable[[int, int], str | None] = lambda *_: None
    tip: Callable[[int], str] = lambda _: ""
    marked: int | None = None
    bold: int | None = None
    spare: Sequence[Sequence[int]] = ()  # columns that a narrow table leaves out, a bunch at a time
    exact: Callable[[int, int], float | str | None] = lambda *_: None  # what to copy, if not the cell's own text
    sheet: Callable[[Ask], Sheet] | None = None  # a copy of it all, where going cell by cell will not do


class Phrase(NamedTuple):
    words: str
    colour: str


class Offer(NamedTuple):
    """A setting that matters to a picture: the value in force and, if they depend on the scene, the choices."""

    chosen: str
    choices: Mapping[str, str] | None = None


@dataclass(frozen=True, eq=False)
class Picture:
    charts: Sequence[Chart] = ()
    caption: str = ""
    _: KW_ONLY
    title: str = ""  # a panel's own, by default
    phrases: Sequence[Phrase] | None = None  # under the title of an export; the model, by default
    insets: Sequence[Sequence[Phrase]] = ()  # lines for a free corner of an export; then fewer, for less room
    table: Tabulation | None = None
    listing: str = ""  # text in columns of fixed width, in place of a chart or a table
    offers: Mapping[str, Offer] = field(default_factory=dict)  # by the setting's name
    stale: bool = False  # the caption's numbers are being worked out again
