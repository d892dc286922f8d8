"""The weights as bars, the coefficients as a table, and their path as the penalty grows."""

from dataclasses import replace
from typing import Any

from regviz import text
from regviz.models.capabilities import PenaltyPath
from regviz.models.traits import Capability
from regviz.queries.inspection import CoefficientReport, Coefficients, PathOfWeights
from regviz.queries.query import Query
from regviz.scene import edits
from regviz.ui.panels.panel import Panel
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.charts import current_value, weight_bars
from regviz.ui.plot.figure import Figure, Swatch
from regviz.ui.plot.lines import Curve, Rule
from regviz.ui.plot.plot import Drag, Plot, Touch
from regviz.ui.plot.surface import Mark
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store
from regviz.ui.theme import SERIES_COUNT, series
from regviz.ui.widgets.controls import LiveText
from regviz.ui.widgets.table import TableView

_MODES = {
    "bars": ("Bars", "The weight θ of each basis function, as the penalty sees it."),
    "table": (
        "Table",
        "The coefficients, in your units for lines and polynomials, with standard errors where valid.",
    ),
    "path": ("Path", "How the weights shrink as the penalty λ grows. Click to set λ."),
}


class CoefficientsPanel(Panel):
    name = "coefficients"
    watches = ("function",)

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine)
        self.add_modes(_MODES)
        self.plot, self.table, self._line = Plot("Weights"), TableView("Coefficients", text_columns=1), LiveText("")
        for widget, stretch in ((self.plot, 1), (self.table, 1), (self._line, 0)):
            self.body.addWidget(widget, stretch)
        self._lying = False
        self._offset = 0  # 1 where the table's first row is the intercept
        self.plot.on_press = self._press
        self.plot.hovered.connect(self._hover)
        self.table.row_hovered.connect(
            lambda row: store.point(function=None if row is None or row < self._offset else row - self._offset)
        )

    def wants(self, state: State) -> list[Query[Any]]:
        model, data = state.document.model, state.document.data
        path = self.mode == "path" and model.traits.offers(Capability.PENALTY_PATH)
        return [
            Coefficients(model, data),
            *([PathOfWeights(model.unpenalised(), data)] if path else []),
        ]

    def present(self, state: State, results: Results) -> None:
        report = results.value(Coefficients)
        tabulated = self.mode == "table" and report is not None and report.values is not None
        self.table.setVisible(tabulated)
        self.plot.setVisible(not tabulated)
        self._line.setText(_summary(report) if report else "")
        self._line.setEnabled(results.fresh(Coefficients))
        if report is None or results.refusal():
            self.plot.say(results.refusal() or "")
        elif (expansion := report.expansion) is None:
            self.plot.say("This model has no coefficients: it keeps the points, and predicts straight from them.")
        elif tabulated:
            self._offset = int(expansion.intercept is not None)
            self._show_table(report, state.pointer.function)
        elif self.mode == "bars":
            # Columns have longer names than x₁ and x₂, so their bars lie down.
            names = report.names[expansion.intercept is not None :]
            self._lying = state.document.data.d > 1 and names != expansion.names and len(names) <= 12
            figure, marks = weight_bars(
                expansion.weights, names if self._lying else expansion.names, state.pointer.function, lying=self._lying
            )
            title = "" if expansion.intercept is None else f"Intercept b = {text.number(expansion.intercept)}"
            self.plot.display(replace(figure, title=title), marks)
        elif (path := results.value(PathOfWeights)) is not None:
            self.plot.display(*_path_chart(path, expansion.names, state.document.model.penalty_term.strength))
        else:
            self.plot.say("")

    def caption(self) -> str:
        return self._line.text()

    def _show_table(self, report: CoefficientReport, lit: int | None) -> None:
        columns = [column for column in (report.values, report.standard_errors) if column is not None]
        self.table.fill(
            ("Term", "Coefficient", "Standard error")[: 1 + len(columns)],
            len(report.names),
            lambda row, column: text.number(columns[column - 1][row], 6) if column else report.names[row],
        )
        self.table.mark_row(None if lit is None else lit + self._offset)

    def _hover(self, touch: Touch | None) -> None:
        on_bars = self.mode == "bars"
        self.store.point(function=max(round(-touch.y if self._lying else touch.x), 0) if touch and on_bars else None)

    def _press(self, touch: Touch) -> Drag | None:
        if self.mode != "path" or not touch.frame.x.log:
            self._hover(touch)
            return None
        gesture = self.store.begin("Change penalty")

        def move(to: Touch) -> None:
            gesture.preview(
                lambda document: edits.set_model(document, document.model.with_strength(float(f"{to.x:.3g}")))
            )

        move(touch)
        return Drag(move, gesture.commit)


def _summary(report: CoefficientReport) -> str:
    r2, rmse, freedom = (
        text.number(report.r2),
        text.number(report.rmse),
        text.number(report.degrees_of_freedom, 3),
    )
    return f"R² {r2}  ·  RMSE {rmse}  ·  Effective df {freedom}"


def _path_chart(path: PenaltyPath, names: tuple[str, ...], penalty: float) -> tuple[Figure, list[Mark]]:
    curves = path.weights.T[:200]
    marks: list[Mark] = [Rule(y=0, colour="faint")]
    for first in range(min(len(curves), SERIES_COUNT)):
        marks.append(Curve(path.penalties, curves[first::SERIES_COUNT], series(first), 2 if len(curves) <= 12 else 1))
    across = Axis.covering(path.penalties, log=True, label="Penalty λ")
    marks += current_value(across, penalty)
    keys = tuple(Swatch(name, series(index)) for index, name in enumerate(names)) if len(names) <= 8 else ()
    return Figure(across, Axis.covering(curves, zero=True, label="Weight θ"), keys), marks
