"""How much of a lab is on show."""

from dataclasses import replace

from regviz.figures.figure import Offer, Picture
from regviz.scene.state import State


def tells(state: State) -> bool:
    """False while a lesson asks for what the readings, the notes and the peaks would give away."""
    return state.staging.scores != "none"


def plots_shown(choice: str) -> tuple[int, ...]:
    return {"both": (0, 1), "first": (0,), "second": (1,)}[choice]


def as_staged(picture: Picture, state: State, choice: str) -> Picture:
    charts = [picture.charts[index] for index in plots_shown(choice)]
    picture = replace(picture, charts=charts, offers={**picture.offers, "plots": Offer(choice)})
    return picture if tells(state) else replace(picture, caption="", phrases=())
