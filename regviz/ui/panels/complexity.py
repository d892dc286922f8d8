"""Error against one parameter, or a heat map over two. Clicking sets them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from regviz import text
from regviz.errors import InputError
from regviz.models.base import Model
from regviz.params import Integer
from regviz.queries.choices import ScoreGrid, Swept, SweptPair, TrueErrors, apart_from, tunable
from regviz.queries.fits import InForce, value_in_force
from regviz.queries.query import Query
from regviz.scene import edits
from regviz.ui.panels.panel import Panel
from regviz.ui.plot.areas import Heat
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.charts import complexity_chart, current_value
from regviz.ui.plot.dots import Dots
from regviz.ui.plot.figure import Figure
from regviz.ui.plot.plot import Drag, Plot, Touch
from regviz.ui.plot.surface import Mark
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.controls import button, row

_ALONE = "none"


class ComplexityPanel(Panel):
    name = "complexity"

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine)
        self._across = self.option_picker("across", "Parameter", "The parameter to vary.")
        self._up = self.option_picker("up", "Second parameter", "Add a second parameter for a heat map of the score.")
        self._tune = button("Tune", "Jump to the value with the lowest held-out error.", self.tune)
        self._tune.setObjectName("tune")
        self.plot = Plot("Error against complexity")
        self.plot.on_press = self._press
        self.body.addWidget(self.plot, 1)
        self.body.addLayout(row(self._across, self._up, None, self._tune, gap=4))
        self._grid: ScoreGrid | None = None
        self._shown: tuple[str, ...] = ()

    def _names(self, state: State) -> tuple[list[str], tuple[str, ...]]:
        """What can be varied, and what is."""
        names = tunable(state.document)
        across = self.option("across", names)
        up = self.option("up", [_ALONE, *(name for name in names if name != across)])
        return names, tuple(name for name in (across, up) if name in names)

    def _sweep(self, state: State) -> Swept | SweptPair | None:
        document, varied = state.document, self._names(state)[1]
        model = apart_from(document.model, *varied)
        if len(varied) == 2:
            return SweptPair(model, document.data, document.partition, (varied[0], varied[1]))
        return Swept(model, document.data, document.partition, varied[0]) if varied else None

    def wants(self, state: State) -> list[Query[Any]]:
        if (sweep := self._sweep(state)) is None:
            return []
        queries: list[Query[Any]] = [sweep, InForce(state.document.model, sweep.data)]
        if isinstance(sweep, Swept) and state.document.generator:
            queries.append(TrueErrors(sweep.model, sweep.data, sweep.name, state.document.generator))
        return queries

    def present(self, state: State, results: Results) -> None:
        model, (names, varied) = state.document.model, self._names(state)
        self._across.offer({name: model.param(name).label for name in names})
        self._up.offer({_ALONE: "alone", **{n: f"and {model.param(n).label}" for n in names if n not in varied[:1]}})
        for picker, key in zip((self._across, self._up), (*varied, _ALONE, _ALONE), strict=False):
            picker.select(key)
        self._across.setVisible(bool(names))
        self._up.setVisible(len(names) > 1)
        self._tune.setVisible(bool(names))
        now = [value_in_force(model, results.value(InForce), name) for name in varied]
        sweep, grid = results.value(Swept), results.value(SweptPair)
        self._grid, self._shown = None, ()
        if sweep is not None and (sweep.name,) == varied and type(results.query(Swept).model) is type(model):
            true_errors = results.value(TrueErrors)
            matching = true_errors is not None and true_errors[0] == sweep.values
            figure, marks = complexity_chart(sweep, model.param(sweep.name), true_errors if matching else None)
            self.plot.display(figure, [*current_value(figure.x, now[0]), *marks])
            self._shown = varied
        elif grid is not None and results.query(SweptPair).names == varied:
            self.plot.display(*_heat_map(grid, model, varied, now))
            self._grid, self._shown = grid, varied
        else:
            none = "This model has no number to tune. Try a polynomial, or nearest neighbours."
            self.plot.say(results.refusal() or ("" if names else none))

    def tune(self) -> None:
        if (query := self._sweep(self.store.state)) is None:
            self.store.told.emit("This model has no number to tune.")
            return
        with self.store.telling_refusals():
            best = run_task(self, "Tuning", lambda: self._best(query))
            self.store.apply("Tune", lambda document: edits.set_model(document, document.model.with_values(best)))

    def _best(self, query: Swept | SweptPair) -> dict[str, Any]:
        if isinstance(query, Swept) and (sweep := self.engine.answers(query)).best_index is not None:
            return {query.name: sweep.best}
        if isinstance(query, SweptPair) and (cell := (grid := self.engine.answers(query)).best):
            return dict(zip(query.names, (grid.across[cell[1]], grid.up[cell[0]]), strict=True))
        raise InputError("No value has a defined score, so there is no best.")

    def _press(self, touch: Touch) -> Drag | None:
        if not (names := self._shown):
            return None
        gesture, grid = self.store.begin(f"Change {' and '.join(names)}"), self._grid

        def move(to: Touch) -> None:
            model = gesture.start.document.model
            if grid is not None:
                values = [
                    side[int(np.clip(round(at), 0, len(side) - 1))]
                    for side, at in ((grid.across, to.x), (grid.up, to.y))
                ]
            else:
                at = to.frame.x.at(float(np.clip(to.frame.x.share(to.x), 1 / 22, 21 / 22)))  # inside the padding
                values = [
                    round(at)
                    if isinstance(model.param(names[0]), Integer)
                    else float(f"{at:.3g}")
                    if at > 1e-12 * to.frame.x.high or to.frame.x.log
                    else 0.0
                ]
            gesture.preview(lambda d: edits.set_model(d, model.with_values(dict(zip(names, values, strict=True)))))

        move(touch)
        return Drag(move, gesture.commit)


def _heat_map(grid: ScoreGrid, model: Model, names: Sequence[str], now: Sequence[Any]) -> tuple[Figure, list[Mark]]:
    def axis(name: str, values: list[Any]) -> Axis:
        named = tuple((index, text.number(value, 2)) for index, value in enumerate(values))
        return Axis(-0.5, len(values) - 0.5, model.param(name).label, named=named, grid=False)

    marks: list[Mark] = []
    title = "No score is defined."
    if best := grid.best:
        lowest = grid.scores[best]
        with np.errstate(all="ignore"):  # brightest at the best score, and darkest from ten times that
            ratios = np.log(np.maximum(grid.scores, 1e-300) / max(lowest, 1e-300))
            shares = 1 - np.sqrt(np.clip(ratios / max(min(np.nanmax(ratios), np.log(10)), 1e-12), 0, 1))
        marks += [Heat(shares), Dots(best[1], best[0], "#000000", 11, shape="star")]
        title = f"Held-out MSE: brighter is lower, down to {text.number(lowest)}"
    if all(isinstance(value, int | float) for value in now):
        x, y = (
            np.interp(value, side, range(len(side))) for value, side in zip(now, (grid.across, grid.up), strict=True)
        )
        marks += [Dots(x, y, "#000000", 18, hollow=True), Dots(x, y, "#ffffff", 15, hollow=True)]
    return Figure(axis(names[0], grid.across), axis(names[1], grid.up), title=title), marks
