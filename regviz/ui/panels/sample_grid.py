"""Small plots over one parameter and the sample size."""

from typing import Any

from regviz import text
from regviz.errors import InputError
from regviz.params import Integer, Number, Scale
from regviz.queries.choices import apart_from, tunable
from regviz.queries.simulations import Gridded
from regviz.queries.slices import Transect
from regviz.ui.panels.panel import Panel
from regviz.ui.plot.charts import miniature, small_points
from regviz.ui.plot.figure import Figure, Multiples, Swatch
from regviz.ui.plot.lines import Curve
from regviz.ui.plot.plot import Plot
from regviz.ui.plot.surface import Mark
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store
from regviz.ui.widgets.controls import label, row
from regviz.ui.widgets.slider import ValueBox
from regviz.validation.sweeps import candidates

_SIZE = Integer("n", "", 1, 10_000)
_MOST = 5


class SampleGridPanel(Panel):
    name = "sample-grid"

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine)
        self.plot = Plot("Fits by parameter and sample size")
        self._parameter = self.option_picker("parameter", "Parameter", "The parameter that changes from row to row.")
        self._values = ValueBox("Values", f"Up to {_MOST} values, with semicolons between them.")
        self._sizes = ValueBox("Sample sizes", f"Up to {_MOST} sample sizes, with semicolons between them.")
        self._values.typed.connect(lambda typed: self._set_list(self._chosen(store.state), typed))
        self._sizes.typed.connect(lambda typed: self._set_list("n", typed))
        self.body.addWidget(self.plot, 1)
        self.body.addLayout(row(self._parameter, self._values, label("n"), self._sizes, gap=4))

    def _chosen(self, state: State) -> str:
        return self.option("parameter", tunable(state.document))

    def _parsed(self, name: str, typed: str) -> tuple[Any, ...]:
        param = _SIZE if name == "n" else self.store.document.model.param(name)
        values = tuple(param.clean(name, value) for value in text.read_list(typed))
        if not 0 < len(values) <= _MOST:
            raise InputError(f"Give 1 to {_MOST} values of {name}.")
        return values

    def _set_list(self, name: str, typed: str) -> None:
        with self.store.telling_refusals():
            self._parsed(name, typed)
            self.set_option(name, typed)

    def _list(self, state: State, name: str) -> tuple[Any, ...]:
        try:
            return self._parsed(name, str(state.view.options.get(f"{self.name}.{name}", "")))
        except InputError:
            pass
        model, data = state.document.model, state.document.data
        if name in ("n", "k"):
            return (10, 20, 50) if name == "n" else (1, 5)
        assert isinstance(model.param(name), Number)
        values = candidates(model, name, model.scale(data.x) if data.n else Scale())
        return (
            (1, 5)
            if isinstance(model.param(name), Integer) and {1, 5} <= set(values)
            else (values[len(values) // 3], values[2 * len(values) // 3])
        )

    def wants(self, state: State) -> list[Gridded]:
        document, name = state.document, self._chosen(state)
        model, values = (
            (apart_from(document.model, name), self._list(state, name)) if name else (document.model, (None,))
        )
        sizes, line = self._list(state, "n"), Transect.across(state.view)
        return [Gridded(model, document.data, document.generator, name or None, values, sizes, line)]

    def present(self, state: State, results: Results) -> None:
        document, name = state.document, self._chosen(state)
        self._parameter.offer({other: document.model.param(other).label for other in tunable(document)})
        self._parameter.select(name)
        for widget in (self._parameter, self._values):
            widget.setVisible(bool(name))
        self._values.show_text("; ".join(map(text.number, self._list(state, name))) if name else "")
        self._sizes.show_text("; ".join(map(str, self._list(state, "n"))))
        if (rows := results.value(Gridded)) is None:
            self.plot.say(results.refusal() or "")
            return
        query = results.query(Gridded)
        truth: list[Mark] = []
        if query.generator:
            x = query.line.positions(200)
            truth = [Curve(x, query.generator.truth(query.line.inputs(x)), "truth", 1.25, dashed=True)]
        cells = [
            (
                miniature(
                    state.view,
                    f"{query.name} = {text.number(cell.value)}, n = {cell.points.n}"
                    if query.name
                    else f"n = {cell.points.n}",
                ),
                [*truth, small_points(cell.points, state.view), Curve(*cell.curve, "accent", 1.75)],
            )
            for cells in rows
            for cell in cells
        ]
        keys = (Swatch("Fit", "accent"), *[Swatch("True function", "truth", "dashed")] * len(truth))
        self.plot.display(Figure(keys=keys), [Multiples(cells, len(rows[0]))])
