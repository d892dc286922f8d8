"""The loss over two weights, with the fit by hand and the optimiser's steps on it."""

import math
from dataclasses import replace
from typing import Any

from regviz import text
from regviz.arrays import LARGEST_VALUE, Floats
from regviz.figures import valleys
from regviz.figures.camera import Camera
from regviz.figures.charts import HIDDEN_FIT, saying
from regviz.figures.figure import Chart, Offer, Picture
from regviz.figures.marks import Label
from regviz.figures.terrain import VALLEY, Travellers, height_name, landscape_chart
from regviz.optimise.descent import diverging
from regviz.queries.descent import Descent
from regviz.queries.landscape import Landscape, Terrain
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.settings import LandscapeSettings
from regviz.scene.state import State
from regviz.scene.veils import BEST

WATCHES: tuple[str, ...] = ("before",)


def wants(state: State) -> list[Query[Any]]:
    if valleys.applies(state):
        return valleys.wants(state)
    document, settings, before = state.document, state.view.settings(LandscapeSettings), state.pointer.before
    framed_on = before.data if before is not None and before.data is not document.data else None
    chosen, likelihood = (settings.across, settings.up), settings.measure == "likelihood"
    land = Landscape(document.model, document.data, chosen, likelihood, settings.zoom, framed_on)
    return [land, Descent.of(document, state.view)] if "descent" in state.view.panels else [land]


def picture(state: State, results: Results) -> Picture:
    if valleys.applies(state):
        return valleys.picture(state, results)
    settings = state.view.settings(LandscapeSettings)
    if (terrain := shown_terrain(state, results)) is None:
        return saying(
            results.refusal(Landscape) or ("" if state.shows_fit else HIDDEN_FIT), {"view": Offer("contours")}
        )
    camera = camera_of(state, terrain)
    offers = {"view": Offer(settings.view if camera else "contours")}
    if len(terrain.names) > 2:
        names = {str(place): name for place, name in enumerate(terrain.names)}
        offers |= {side: Offer(str(at), names) for side, at in zip(("across", "up"), terrain.plane.axes, strict=True)}
    parts = shape(terrain)[0], _condition(terrain), held_weights(terrain, values=False), _noise(terrain)
    caption = " ".join(filter(None, parts))
    chart = landscape_chart(terrain, _travellers(state, results, terrain), camera, guides=settings.guides == "shown")
    return Picture([chart], caption, title=f"{height_name(terrain)} over the weights", offers=offers)


def terse(chart: Chart) -> Chart:
    """For a small card: no legend."""
    return replace(chart, figure=replace(chart.figure, legend=()))


def named(chart: Chart, terrain: Terrain) -> Chart:
    """With the map's shape written in its top right corner."""
    if not chart.backdrop or len(terrain.window) == 1:
        return chart
    name = Label(LARGEST_VALUE, LARGEST_VALUE, shape(terrain)[0][:-1], size=13, bold=True, backed=True, key="shape")
    return replace(chart, marks=[*chart.marks, name])


def shown_terrain(state: State, results: Results) -> Terrain | None:
    return results.value(Landscape) if state.shows_fit else None


def camera_of(state: State, terrain: Terrain) -> Camera | None:
    """None while the land is seen from above."""
    settings = state.view.settings(LandscapeSettings)
    return Camera(settings.turn, settings.tilt) if settings.view == "surface" and len(terrain.window) > 1 else None


def hand_place(state: State, terrain: Terrain) -> Floats | None:
    hand = state.document.hand
    return None if hand is None else terrain.plane.objective.from_hand(hand)[list(terrain.plane.axes)]


def explanation(terrain: Terrain) -> str:
    lasso = "That leaves out the lasso, which adds creases but no curvature."
    parts = (
        shape(terrain)[1],
        _condition(terrain),
        terrain.plane.objective.is_quadratic and terrain.plane.objective.penalty.lasso and lasso,
        held_weights(terrain, values=True),
    )
    return " ".join(part for part in (*parts, _noise(terrain)) if part)


def _travellers(state: State, results: Results, terrain: Terrain) -> Travellers:
    run, step = results.value(Descent), state.view.descent_step
    hand, best = hand_place(state, terrain), BEST not in state.view.veils
    if run is None or len(run.weights[0]) != len(terrain.names):
        return Travellers(hand, best=best)
    steps = run.weights[: step + 1, list(terrain.plane.axes)]
    return Travellers(hand, steps, diverging(run, min(step, run.last)), best)


def shape(terrain: Terrain) -> tuple[str, str]:
    """The shape in a few words, whatever the weights' units, and what it means."""
    length = terrain.elongation
    if math.isinf(length):
        return "A flat valley.", "The points cannot pin these weights down: all along the floor the loss is the same."
    if len(terrain.window) == 1:
        return "One weight, so the landscape is a curve.", ""
    if length < VALLEY:
        return "A bowl.", "The loss rises in every direction, so the points pin both weights down."
    meaning = f"It is {text.number(length, 2)} times as long as it is wide, so far-apart weights fit about as well."
    if not terrain.plane.penalised.all():
        meaning += " The input lies far from 0, so the intercept can make up for the other weight."
    return "A long valley.", meaning


def _condition(terrain: Terrain) -> str:
    if len(terrain.window) == 1:
        return ""
    if not terrain.plane.objective.is_quadratic:
        if terrain.plane.objective.fit.loss_function.bend:
            return "Its floor is round, and its sides are straight."
        return "It is made of flat facets, with a crease wherever the curve meets a point."
    size = "∞" if math.isinf(terrain.condition) else text.number(terrain.condition, 3)
    return f"Condition number {size}, in the weights' own units."


def held_weights(terrain: Terrain, values: bool) -> str:
    plane, parts = terrain.plane, []
    if plane.held:
        listed = ", ".join(f"{terrain.names[j]} = {text.number(plane.objective.best[j], 3)}" for j in plane.held[:4])
        more = ", …" * (len(plane.held) > 4)
        parts.append(f"The other weights stay at the best fit's ({listed}{more})." if values else "Others at best fit.")
    if plane.refits_intercept and not plane.objective.is_quadratic:
        parts.append("The intercept keeps the curve’s mean height." if values else "Same mean height.")
    elif plane.refits_intercept:
        parts.append("The intercept is refitted at every place." if values else "Intercept refitted.")
    return " ".join(parts)


def _noise(terrain: Terrain) -> str:
    sigma = terrain.measure.sigma
    return "" if sigma is None else f"The noise is Gaussian, with σ = {text.number(sigma, 3)}."
