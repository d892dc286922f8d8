"""How far a score can be trusted: its spread under each scheme, and what each costs."""

import numpy as np

from regviz.figures.axis import Axis
from regviz.figures.charts import error_axis, saying
from regviz.figures.figure import Chart, Figure, Offer, Picture, Swatch
from regviz.figures.marks import Dots, Label, Mark, Rule
from regviz.queries.results import Results
from regviz.queries.simulations import ScoresSpread
from regviz.scene.settings import SpreadSettings
from regviz.scene.state import State
from regviz.text import counted
from regviz.validation.simulations import COMPARED_SCHEMES

WATCHES: tuple[str, ...] = ()
_WORDS = {
    False: "Over new splits. Leave-one-out has only one possible split, so on this sample it cannot vary.",
    True: "Over new samples every scheme varies, leave-one-out too.",
}


def wants(state: State) -> list[ScoresSpread]:
    document = state.document
    new_samples = state.view.settings(SpreadSettings).mode == "samples" and document.generator is not None
    return [ScoresSpread(document.model, document.data, document.generator, new_samples, document.score)]


def picture(state: State, results: Results) -> Picture:
    offers = {"mode": Offer(state.view.settings(SpreadSettings).mode)} if state.document.generator else {}
    if (spread := results.value(ScoresSpread)) is None:
        return saying(results.refusal() or "Scoring the splits…", offers)
    query = results.query(ScoresSpread)
    across = error_axis(spread.scores, spread.true_error, label=f"Held-out {query.score.name}")
    jitter = 0.25 * np.sin(np.arange(spread.scores.shape[1]) * 2.4)
    marks: list[Mark] = [Rule(x=spread.true_error, colour="truth", width=2, dashed=True)]
    rows = []
    for index, (scheme, scores) in enumerate(zip(COMPARED_SCHEMES, spread.scores, strict=True)):
        varies = query.new_samples or scheme.shuffles
        shown = np.clip(scores, across.at(0.01), across.at(0.99))
        marks.append(Dots(shown, jitter * varies - index, "held", 5.5 if varies else 9, alpha=0.55))
        rows.append((-index, f"{scheme.describe(query.data.n)}: {counted(spread.fits[index], 'fit')}"))
        if undefined := int(np.isnan(scores).sum()):
            marks.append(Label(across.high, -index, f"{undefined} undefined", anchor=(1, 0.5), backed=True))
    name = "Mean true test error" if query.new_samples else "True test error of this fit"
    legend = (Swatch(name, "truth", "dashed"),) if np.isfinite(spread.true_error) else ()
    chart = Chart(Figure(across, Axis(0.5 - len(rows), 0.5, named=tuple(rows), grid=False), legend), marks)
    return Picture([chart], _WORDS[query.new_samples], offers=offers)
