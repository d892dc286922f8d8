"""The cloud of best weights over redrawn noise, which a penalty pulls together."""

from regviz import text
from regviz.figures.axis import Axis
from regviz.figures.charts import HIDDEN_FIT, saying
from regviz.figures.figure import Chart, Figure, Offer, Picture, Swatch
from regviz.figures.marks import Dots, Label, Mark, Rule
from regviz.queries.optima import Optima, optima_for
from regviz.queries.results import Results
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ("before",)


def wants(state: State) -> list[Optima]:
    return [optima_for(state.document, state.view, state.pointer.before)]


def picture(state: State, results: Results) -> Picture:
    kind = type(wants(state)[0])
    if (cloud := results.value(kind)) is None or not state.shows_fit:
        return saying(results.refusal() or ("" if state.shows_fit else HIDDEN_FIT))
    across, up = (Axis(*span, cloud.names[j]) for j, span in zip(cloud.axes, cloud.window, strict=True))
    query, (x, y) = results.query(kind), cloud.own.tolist()
    marks: list[Mark] = [
        Rule(x=0, key="no weight across"),
        Rule(y=0, key="no weight up"),
        Dots(cloud.free[:, 0], cloud.free[:, 1], "faint", 5, alpha=0.55, key="free"),
        Dots(cloud.places[:, 0], cloud.places[:, 1], "accent", 6.5, alpha=0.7, key="optima"),
        Dots(x, y, "ink", 12, hollow=True, key="own"),
        Label(x, y, "This sample", anchor=(1, 0), offset=(-11, 7), backed=True, key="own label"),
    ]
    if cloud.truth is not None:
        (x, y), words = cloud.truth.tolist(), "True weights" if cloud.exact else "Without noise"
        marks += [
            Dots(x, y, "truth", 12, shape="star", key="truth"),
            Label(x, y, words, "truth", anchor=(0, 1), offset=(11, -7), bold=True, backed=True, key="truth label"),
        ]
    if state.staging.scores != "none":
        words = f"Spread {text.rounded(cloud.spread)}"
        marks.append(Label(across.high, up.high, words, "accent", size=14, bold=True, backed=True, key="spread"))
    legend = [Swatch("Refits on new noise" if query.generator else "Refits on resamples", "accent", "circle")]
    legend += [Swatch("With λ = 0", "faint", "circle")] * query.model.is_penalised
    offers = {}
    if len(cloud.names) - cloud.lead > 2:
        names = {str(place): name for place, name in enumerate(cloud.names)}
        offers = {side: Offer(str(at), names) for side, at in zip(("across", "up"), cloud.axes, strict=True)}
    return Picture([Chart(Figure(across, up, tuple(legend)), marks)], offers=offers)
