"""The landscape of a typed formula, with the fit by hand and the path from the start values on it."""

from typing import Any

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.figures.axis import Axis
from regviz.figures.camera import Camera
from regviz.figures.charts import HIDDEN_FIT, saying
from regviz.figures.figure import Chart, Figure, Offer, Picture, Swatch
from regviz.figures.looks import DESCENT_COLOUR
from regviz.figures.marks import Contours, Curve, Dots, Label, Mark, Patch
from regviz.figures.solids import Beads, Mesh, Solid, Space, Trail
from regviz.queries.parameters import place_by_hand
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.valleys import Land, LandSurvey, Valleys
from regviz.scene.settings import LandscapeSettings
from regviz.scene.starts import has_parameters
from regviz.scene.state import State
from regviz.scene.view import drawable

_MOST_DOTS = 60


def applies(state: State) -> bool:
    return has_parameters(state.document.model)


def wants(state: State) -> list[Query[Any]]:
    document, settings, before = state.document, state.view.settings(LandscapeSettings), state.pointer.before
    framed_on = before.data if before is not None and before.data is not document.data else None
    return [Valleys(document.model, document.data, (settings.across, settings.up), settings.zoom, framed_on)]


def shown_land(state: State, results: Results) -> Land | None:
    return results.value(Valleys) if state.shows_fit else None


def camera_of(state: State, land: Land) -> Camera | None:
    settings = state.view.settings(LandscapeSettings)
    return Camera(settings.turn, settings.tilt) if settings.view == "surface" and len(land.axes) > 1 else None


def hand_place(state: State, land: Land) -> Floats | None:
    hand = state.document.hand
    return None if hand is None else place_by_hand(land.parameters, hand)[land.axes]


def picture(state: State, results: Results) -> Picture:
    if (land := shown_land(state, results)) is None:
        return saying(results.refusal(Valleys) or ("" if state.shows_fit else HIDDEN_FIT), {"view": Offer("contours")})
    camera, hand = camera_of(state, land), hand_place(state, land)
    offers = {"view": Offer("surface" if camera else "contours")}
    if len(land.parameters.names) > 2:
        names = {str(place): name for place, name in enumerate(land.parameters.names)}
        offers |= {side: Offer(str(at), names) for side, at in zip(("across", "up"), land.axes, strict=True)}
    path = land.path if hand is None else None
    drawn = {
        Swatch("Best fit", "accent", "circle"): True,
        Swatch("Your fit", "guess", "circle" if camera else "ring"): hand is not None,
        Swatch("Path downhill", DESCENT_COLOUR): path is not None,
    }
    legend = tuple(swatch for swatch, shown in drawn.items() if shown)
    if camera is not None:
        chart = Chart(Figure(legend=legend), [_space(land, hand, path, camera)])
    else:
        across, up, *_ = _axes(land)
        figure = Figure(across, up, legend)
        ground = _ground(land.survey, numbered := path is None)  # a path would run through the numbers
        chart = Chart(figure, _travellers(land, hand, path), backdrop=ground, backdrop_from=(land.survey, numbered))
    return Picture([chart], others(land), title="SSE over the parameters", offers=offers)


def others(land: Land) -> str:
    """What becomes of the parameters that are on no axis, and of the points."""
    profile, names = land.survey.profile, land.parameters.names
    refitted, held = (", ".join(names[index] for index in some) for some in (profile.refitted, profile.held))
    parts = (
        refitted and f"Refitted at every place: {refitted}.",
        held and f"Held at the best fit: {held}.",
        f"From {text.counted(profile.rows, 'of the points', 'of the points')}." if profile.is_sampled else "",
    )
    return " ".join(filter(None, parts))


def _axes(land: Land) -> list[Axis]:
    parameters, (least, top) = land.parameters, land.survey.heights
    spans = zip(land.axes, land.survey.window, strict=True)
    flat = [Axis(*span, parameters.names[index], dates=index in parameters.dates) for index, span in spans]
    margin = (top - least) * 0.08 * (len(flat) == 1)
    return [*flat, Axis(*drawable(least - margin, top + 4 * margin), "SSE")]


def _ground(survey: LandSurvey, numbered: bool) -> list[Mark]:
    if len(survey.nodes) == 1:
        return [Curve(survey.nodes[0], survey.sheet)]
    # By rank, like the contours: the deepest valleys are darkest, however high the walls around them.
    known = np.sort(survey.sheet[~np.isnan(survey.sheet)])
    ranks = np.where(np.isnan(survey.sheet), np.nan, np.searchsorted(known, survey.sheet) / len(known))
    depths = Patch(survey.nodes[0], survey.nodes[1], 1 - np.sqrt(ranks), 0.5, wash="accent")
    inner, outer = survey.contours[:2], survey.contours[2:]  # numbers on the innermost would bury the best fit
    return [depths, Contours(inner, "accent", alpha=0.55), Contours(outer, "accent", alpha=0.55, labelled=numbered)]


def _lifted(land: Land, spots: Floats) -> tuple[Floats, ...]:
    """The coordinates of spots, and last the land's height there."""
    spots = np.atleast_2d(spots)
    return *spots.T, land.survey.profile.at(spots)[1]


def _travellers(land: Land, hand: Floats | None, path: Floats | None) -> list[Mark]:
    def flat(spots: Floats) -> tuple[Floats, ...]:
        return _lifted(land, spots) if len(land.axes) == 1 else tuple(np.atleast_2d(spots).T)

    x, y = flat(land.best)
    marks: list[Mark] = [Dots(x, y, "paper", 14), Dots(x, y, "accent", 10, key="best")]
    if path is not None:
        x, y = flat(path)
        marks += [Curve(x, y, "paper", 4.5, alpha=0.7), Curve(x, y, DESCENT_COLOUR, 2.25, key="path")]
        marks += [Dots(x[:_MOST_DOTS], y[:_MOST_DOTS], DESCENT_COLOUR, 6)]
        marks += [Dots(x[-1], y[-1], "ink", 9, at_edge=True), Dots(x[-1], y[-1], DESCENT_COLOUR, 7, key="end")]
        marks += [Label(float(x[0]), float(y[0]), "Start", offset=(0, -8), backed=True)]
    if hand is not None:
        x, y = flat(hand)
        marks += [Dots(x, y, "paper", 15, alpha=0.7, at_edge=True), Dots(x, y, "guess", 15, hollow=True, at_edge=True)]
        marks += [Dots(x, y, "guess", 7, key="hand")]
    return marks


def _space(land: Land, hand: Floats | None, path: Floats | None, camera: Camera) -> Space:
    (across, up, height), survey = _axes(land), land.survey
    sheet = np.fmin(survey.sheet[::2, ::2], height.high)
    solids: list[Solid] = [Mesh(survey.nodes[0][::2], survey.nodes[1][::2], sheet)]
    if path is not None:
        x, y, z = _lifted(land, path)
        solids.append(Trail(x, y, np.fmin(z, height.high), DESCENT_COLOUR))
    for spot, colour in ((land.best, "accent"), (None if path is None else path[-1], DESCENT_COLOUR), (hand, "guess")):
        if spot is not None:
            x, y, z = _lifted(land, spot)
            solids += [Beads(x, y, z, "#ffffff", 12), Beads(x, y, z, colour, 9)]
    return Space(across, up, height, solids, camera)
