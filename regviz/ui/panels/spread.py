"""How far a score can be trusted: its spread under each scheme, and what each costs."""

import numpy as np

from regviz.queries.simulations import ScoresSpread
from regviz.text import counted
from regviz.ui.panels.panel import Panel
from regviz.ui.plot.areas import Label
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.charts import error_axis
from regviz.ui.plot.dots import Dots
from regviz.ui.plot.figure import Figure, Swatch
from regviz.ui.plot.lines import Rule
from regviz.ui.plot.plot import Plot
from regviz.ui.plot.surface import Mark
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store
from regviz.ui.widgets.controls import label
from regviz.validation.simulations import COMPARED_SCHEMES

_MODES = {
    "splits": ("Splits", "New splits: the same points, dealt into folds again and again."),
    "samples": ("Samples", "New samples: fresh points from the generator each time."),
}
_WORDS = {
    False: "Over new splits. Leave-one-out has only one possible split, so it cannot vary.",
    True: "Over new samples every scheme varies, leave-one-out too.",
}


class SpreadPanel(Panel):
    name = "spread"

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine)
        self._mode_buttons = self.add_modes(_MODES)
        self.plot, self._words = Plot("Spread of scores"), label(look="muted", wrap=True)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self._words)

    def wants(self, state: State) -> list[ScoresSpread]:
        document = state.document
        new_samples = self.mode == "samples" and document.generator is not None
        return [ScoresSpread(document.model, document.data, document.generator, new_samples)]

    def present(self, state: State, results: Results) -> None:
        self._mode_buttons.setVisible(state.document.generator is not None)
        if (spread := results.value(ScoresSpread)) is None:
            self.plot.say(results.refusal() or "Scoring the splits…")
            self._words.setText("")
            return
        query = results.query(ScoresSpread)
        across = error_axis(spread.scores, spread.true_error, label="Held-out MSE")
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
        keys = (Swatch(name, "truth", "dashed"),) * bool(np.isfinite(spread.true_error))
        self.plot.display(Figure(across, Axis(0.5 - len(rows), 0.5, named=tuple(rows), grid=False), keys), marks)
        self._words.setText(_WORDS[query.new_samples])

    def caption(self) -> str:
        return self._words.text()
