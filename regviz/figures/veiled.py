"""A picture without what is hidden until a click."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import TypeVar

from regviz.figures.figure import Chart, Multiples, Phrase, Picture, Swatch, Tabulation
from regviz.figures.marks import Mark
from regviz.scene.veils import Veils

UNKNOWN = "?"
Coloured = TypeVar("Coloured", bound=Mark | Swatch)


def apart_from_colours(things: Iterable[Coloured], colours: Collection[str]) -> tuple[Coloured, ...]:
    return tuple(thing for thing in things if getattr(thing, "colour", None) not in colours)


def veiled(picture: Picture, place: str, veils: Veils) -> Picture:
    """Axes stay, so that the class can say what will appear on them."""
    whole, colours = place in veils, veils.colours_in(place)
    if not (whole or colours):
        return picture

    def hides(colour: str | None) -> bool:
        return whole or colour in colours

    def chart(shown: Chart) -> Chart:
        if whole:
            return Chart(replace(shown.figure, legend=(), title="", message=UNKNOWN))
        marks = (replace(m, cells=list(map(chart, m.cells))) if isinstance(m, Multiples) else m for m in shown.marks)
        figure = replace(shown.figure, legend=apart_from_colours(shown.figure.legend, colours))
        backdrop = apart_from_colours(shown.backdrop, colours)
        source = None if shown.backdrop_from is None else (shown.backdrop_from, frozenset(colours))
        return Chart(figure, apart_from_colours(marks, colours), backdrop=backdrop, backdrop_from=source)

    def table(shown: Tabulation) -> Tabulation:
        def cell(row: int, column: int) -> str:
            return UNKNOWN if column and hides(shown.colour(row, column)) else shown.cell(row, column)

        def exact(row: int, column: int) -> float | str | None:
            return None if cell(row, column) == UNKNOWN else shown.exact(row, column)

        return replace(shown, cell=cell, tip=lambda _: "", bold=None if whole else shown.bold, exact=exact, sheet=None)

    return replace(
        picture,
        charts=list(map(chart, picture.charts)),
        caption="" if whole else picture.caption,
        phrases=picture.phrases and [_unknown(p) if hides(p.colour) else p for p in picture.phrases],
        table=picture.table and table(picture.table),
    )


def _unknown(phrase: Phrase) -> Phrase:
    """“Most likely θ = 0.7” keeps its name."""
    name = re.match(r"\D*?(:| =) ", phrase.words)
    return Phrase((name[0] if name else "") + UNKNOWN, phrase.colour)
