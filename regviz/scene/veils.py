"""Hide until I click: veils over a curve, a number or a panel, which the clicker lifts in the order they were put on.

A veil has one of the names below, or is "PLACE" for all that a panel or a lab shows, or "PLACE/COLOUR" for whatever has
that colour there: "canvas/truth".
"""

import re
from dataclasses import dataclass, replace
from typing import Self

from regviz.errors import InputError
from regviz.scene.panels import LABS, PANELS

FIT, TRAIN, HELD, BEST = "fit", "train", "held", "best"
NAMED = {FIT: "The fit", TRAIN: "The training score", HELD: "The held-out score", BEST: "Which is best"}
CANVAS = "canvas"
MOST_VEILS = 50


@dataclass(frozen=True)
class Veils:
    names: tuple[str, ...] = ()
    lifted: int = 0  # how many of them, from the first
    fixed: tuple[str, ...] = ()  # others, which a lesson keeps on for a whole step

    @classmethod
    def checked(cls, names: list[str], lifted: int) -> Self:
        for name in names:
            place, slash, colour = name.partition("/")
            known = place in (*PANELS, *LABS, *([CANVAS] if slash else NAMED))
            if not known or (slash and not re.fullmatch("[a-z]+[0-9]?", colour)):
                raise InputError(f"There is nothing to hide that is called '{name[:60]}'.")
        distinct = tuple(dict.fromkeys(names))
        return cls(distinct, min(lifted, len(distinct)))

    @property
    def hidden(self) -> tuple[str, ...]:
        return self.names[self.lifted :]

    def __contains__(self, name: str) -> bool:
        return name in self.hidden or name in self.fixed

    def colours_in(self, place: str) -> set[str]:
        """A score is hidden in every panel too. On the canvas its colour marks points and errors, which stay."""
        names = {*self.hidden, *self.fixed}
        colours = {name.partition("/")[2] for name in names if name.startswith(f"{place}/")}
        return colours if place == CANVAS else colours | ({TRAIN, HELD} & names)

    def all_lifted(self) -> Self:
        return replace(self, names=(), lifted=0)

    def stepped(self, direction: int) -> Self:
        return replace(self, lifted=min(max(self.lifted + direction, 0), len(self.names)))

    def lifting(self, name: str) -> Self:
        """Out of its turn."""
        if name not in self.hidden:
            return self
        rest = (other for other in self.hidden if other != name)
        return replace(self, names=(*self.names[: self.lifted], name, *rest), lifted=self.lifted + 1)

    def toggled(self, name: str) -> Self:
        gone, hidden = (tuple(n for n in part if n != name) for part in (self.names[: self.lifted], self.hidden))
        names = (*gone, *hidden, *(() if name in self else (name,)))[:MOST_VEILS]
        return replace(self, names=names, lifted=len(gone), fixed=tuple(n for n in self.fixed if n != name))
