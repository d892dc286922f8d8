"""The complexity panel: a click, a drag or Tune sets the parameters."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from regviz import text
from regviz.data.writers import sheet_text
from regviz.errors import InputError
from regviz.figures.figure import Chart
from regviz.params import Choice, Integer
from regviz.queries import complexity, sheets
from regviz.queries.choices import Swept, SweptPair
from regviz.queries.evidence import has_evidence
from regviz.queries.results import Results
from regviz.scene import edits
from regviz.scene.controls import put_away
from regviz.scene.settings import ComplexitySettings
from regviz.scene.state import State
from regviz.scene.veils import BEST
from regviz.ui.panels.linked import SteadyCaption
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.asking import FieldsDialog
from regviz.ui.widgets.controls import IconButton, Picker, button, described, row, styled
from regviz.ui.widgets.dialogs import accepted
from regviz.ui.widgets.touch import Drag, Touch


class ComplexityPanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine, "Error against complexity", "Evidence against complexity")
        self._tune = button("Tune", "Jump to the value with the lowest held-out error.", self.tune)
        self._tune.setObjectName("tune")
        self._range = IconButton(
            "sliders-horizontal",
            "Range and scale",
            self._ask_for_range,
            "Choose the values to try, and the scale of the errors.",
        )
        self._range.setObjectName("sweep-range")
        self._copy = IconButton(
            "copy", "Copy as a table", self._copy_table, "Copy the scores. File > Export table saves them."
        )
        self._copy.setObjectName("copy-sweep")
        for made in (styled(self._range, "tight"), styled(self._copy, "tight")):
            self.tools.addWidget(made)
        for plot in self.plots:
            plot.on_press = self._press
            self.body.addWidget(plot, 1)
        self.caption = SteadyCaption("complexity-caption")
        self.body.addWidget(self.caption)
        self.add_foot(row(self.offers.control("across"), self.offers.control("up"), None, self._tune, gap=4))

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        self.caption.say(self.picture.caption)
        self.caption.setVisible(bool(self.picture.caption))
        self._tune.setVisible("across" in self.picture.offers and BEST not in state.view.veils)
        offered, veils = "buttons" not in put_away(self.name, state.staging.controls), state.view.veils
        self._range.setVisible(offered and len(complexity.varied(state)) == 1)
        self._copy.setVisible(offered and bool(self.plot.chart.marks) and not (veils.hidden or veils.fixed))

    def on_screen(self, chart: Chart) -> Chart:
        """Over the evidence, the errors share its axis."""
        if chart is self.picture.charts[-1]:
            return chart
        across, up = chart.figure.x.unlabelled(), replace(chart.figure.y, label=chart.figure.y.label.partition(",")[0])
        return replace(chart, figure=replace(chart.figure, x=across, y=up))

    def _copy_table(self) -> None:
        state = self.store.state
        with self.store.telling_refusals():
            sheet = run_task(self, "Sweeping", lambda: sheets.complexity_of(state, self.engine.answers))
            QGuiApplication.clipboard().setText(sheet_text(sheet))
            self.store.told.emit("Copied the table.")

    def _ask_for_range(self) -> None:
        store, (name, *_) = self.store, complexity.varied(self.store.state)
        settings, param = store.view.settings(ComplexitySettings), store.document.model.param(name)
        sweep, own = self.results.value(Swept), settings.ranged == name
        shown = (min(sweep.values), max(sweep.values)) if sweep and sweep.name == name else (None, None)
        boxes, pickers = list[QLineEdit](), list[Picker]()
        fields: dict[str, QWidget] = {}
        for key, end in zip(("low", "high"), shown, strict=True):
            declared, typed = settings.param(key), getattr(settings, key) if own else None
            boxes.append(
                described(QLineEdit("" if typed is None else text.exact(typed)), declared.label, declared.help)
            )
            boxes[-1].setPlaceholderText(text.exact(end) if typed is None and end is not None else "Automatic")
            fields[declared.label] = boxes[-1]
        choices = {"spacing": settings.spacing if own else "auto", "scale": settings.scale}
        if has_evidence(store.document.model, name):
            choices["evidence"] = settings.evidence
        for key, chosen in choices.items():
            declared = settings.param(key)
            assert isinstance(declared, Choice)
            pickers.append(Picker(declared.label, declared.help, declared.options))
            pickers[-1].select(chosen)
            fields[declared.label] = pickers[-1]

        def use() -> None:
            typed = [text.read_value(box.text()) if box.text().strip() else None for box in boxes]
            picked = {key: picker.currentData() for key, picker in zip(choices, pickers, strict=True)}
            spacing = picked["spacing"]
            low = high = None
            if typed != [None, None] or spacing != "auto":
                low, high = (end if own_end is None else own_end for own_end, end in zip(typed, shown, strict=True))
                if low is None or high is None:
                    raise InputError("Give both ends of the range.")
                if len(complexity.range_values(low, high, spacing, param)) < 2:
                    raise InputError("A curve needs two different ends.")
            values = {"ranged": None if low is None else name, "low": low, "high": high}
            store.set_view(store.view.with_settings(ComplexitySettings, **picked, **values))

        hint = "Leave both ends empty for the part that matters. A range may go past as many weights as points."
        accepted(FieldsDialog(self.window(), f"Range: {param.label}", hint, fields, use))

    def tune(self) -> None:
        if (query := complexity.sweep_of(self.store.state)) is None:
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
        if not (self.plot.chart.marks and (names := complexity.varied(self.store.state))):
            return None
        gesture, grid = self.store.begin(f"Change {' and '.join(names)}"), self.results.value(SweptPair)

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
