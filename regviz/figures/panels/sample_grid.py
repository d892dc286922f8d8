"""Small plots over one parameter and the sample size."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from regviz import text
from regviz.errors import InputError
from regviz.figures.charts import miniature, saying, small_points
from regviz.figures.figure import Chart, Figure, Multiples, Offer, Picture, Swatch
from regviz.figures.marks import Curve, Mark
from regviz.params import Integer, Scale
from regviz.queries.choices import apart_from, tunable
from regviz.queries.results import Results
from regviz.queries.simulations import Gridded
from regviz.queries.slices import Transect
from regviz.scene.settings import GridSettings
from regviz.scene.state import State
from regviz.validation.sweeps import candidates, slider_scale

WATCHES: tuple[str, ...] = ()
_SIZE = Integer("n", "", 1, 10_000)


def wants(state: State) -> list[Gridded]:
    document, name = state.document, chosen_parameter(state)
    model, values = (apart_from(document.model, name), listed(state, name)) if name else (document.model, (None,))
    line = Transect.across(state.view)
    return [Gridded(model, document.data, document.generator, name, values, listed(state, "n"), line)]


def picture(state: State, results: Results) -> Picture:
    document, name = state.document, chosen_parameter(state)
    labels = {other: document.model.param(other).label for other in tunable(document)}
    offers = {"parameter": Offer(name, labels)} if name else {}
    if (rows := results.value(Gridded)) is None:
        return saying(results.refusal(), offers)
    query, truth, legend = results.query(Gridded), list[Mark](), [Swatch("Fit", "accent")]
    if query.generator:
        x = query.line.positions(200)
        truth.append(Curve(x, query.generator.truth(query.line.places(x)), "truth", 1.25, dashed=True))
        legend.append(Swatch("True function", "truth", "dashed"))
    cells = []
    for cell in (cell for cells_in_row in rows for cell in cells_in_row):
        setting = f"{query.name} = {text.number(cell.value)}, " if query.name else ""
        marks = [*truth, small_points(cell.points, state.view), Curve(*cell.curve, "accent", 1.75)]
        cells.append(Chart(miniature(state.view, f"{setting}n = {cell.points.n}"), marks))
    return Picture([Chart(Figure(legend=tuple(legend)), [Multiples(cells, len(rows[0]))])], offers=offers)


def chosen_parameter(state: State) -> str | None:
    names = tunable(state.document)
    return next((name for name in (state.view.settings(GridSettings).parameter, *names) if name in names), None)


def checked(state: State, name: str, values: Iterable[float]) -> tuple[Any, ...]:
    param = _SIZE if name == "n" else state.document.model.param(name)
    return tuple(param.clean(name, value) for value in values)


def listed(state: State, name: str) -> tuple[Any, ...]:
    """The values that were typed, if this model takes them; otherwise two or three that differ plainly."""
    if typed := dict(state.view.settings(GridSettings).lists).get(name):
        with suppress(InputError):
            return checked(state, name, typed)
    if name in ("n", "k"):
        return (10, 20, 50) if name == "n" else (1, 5)
    model, data = state.document.model, state.document.data
    values = candidates(model, name, slider_scale(model.with_indicators(data.indicators), data) if data.n else Scale())
    if isinstance(model.param(name), Integer) and {1, 5} <= set(values):
        return 1, 5
    return values[len(values) // 3], values[2 * len(values) // 3]
