"""The optimisers' panel: its formulas, its settings, and the buttons that move the playhead."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt

from regviz import text
from regviz.figures.figure import Chart
from regviz.figures.panels import descent
from regviz.optimise.descent import MOST_STEPS, Run, default_step, diverging
from regviz.optimise.formulas import formulas
from regviz.optimise.settings import METHODS, Optimiser
from regviz.params import Scale
from regviz.queries.descent import Descent, last_step
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene import playback
from regviz.scene.controls import put_away
from regviz.scene.state import State
from regviz.scene.timeline import DESCENT
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.theme import spelt_for, theme_of
from regviz.ui.widgets.controls import IconButton, LiveText, Picker, as_tooltip, holder, label, row, say, styled
from regviz.ui.widgets.form import ControlGrid, Form
from regviz.ui.widgets.formula import FormulaView, Typeset
from regviz.ui.widgets.slider import SliderRow

_ROOMY = 340  # pixels of height that leave room to define every symbol
_CRAMPED = 185  # and below these, the plot gives way to the controls
_TINY = 135  # but below these, the words give way to the plot
_HEIGHTS = {"equation": 45, "working": 50, "step_size": 25, "buttons": 25}  # what putting these away frees


class DescentPanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine, "Loss at each step")
        self.watches = ("playing_to",)
        self._form = Form(store, self, "descent", lambda d: d.optimiser, lambda d, new: replace(d, optimiser=new))
        self.method = Picker("Method", Optimiser.param("method").help, METHODS, "small")
        self.method.picked.connect(self._choose)
        self.tools.addWidget(self.method)
        self._update, self._loss, self._symbols = FormulaView(), FormulaView(), label(look="muted", wrap=True)
        self._grid, self.status = ControlGrid(), LiveText(right=True)
        self.note = label(look="muted", wrap=True)
        self._play = IconButton(
            "play", "Play", self.toggle_playing, "Take step after step, faster and faster, or pause."
        )
        self._buttons = {
            "reset": IconButton("skip-back", "Reset", lambda: self._jump(0), "Go back to the starting weights."),
            "back": IconButton("chevron-left", "Step back", lambda: self._jump(self._step - 1), "Take one step back."),
            "play": self._play,
            "step": IconButton("chevron-right", "Step", lambda: self._jump(self._step + 1), "Take one step."),
            "end": IconButton("skip-forward", "To the end", lambda: self._jump(MOST_STEPS), "Take every step at once."),
        }
        for key, made in self._buttons.items():
            styled(made, "tight").setObjectName(f"descent-{key}")
        self._switches = ControlGrid()
        transport = row(row(*self._buttons.values(), gap=0), self._switches, self.status)
        transport.setAlignment(self._switches, Qt.AlignmentFlag.AlignVCenter)
        self._transport = holder(transport)
        for widget in (self._loss, self._update, self._symbols, self.plot, self.note, self._grid, self._transport):
            self.body.addWidget(widget, int(widget is self.plot))

    @property
    def _run(self) -> Run | None:
        return self.results.value(Descent)

    @property
    def _step(self) -> int:
        return min(self.store.view.descent_step, last_step(self._run))

    @property
    def _playing(self) -> bool:
        return self.store.view.timeline.track == DESCENT and self.store.pointer.playing_to is not None

    @property
    def _roomy(self) -> bool:
        return self._run is not None and self.height() >= theme_of(self).px(_ROOMY)

    @property
    def _away(self) -> frozenset[str]:
        away = put_away(self.name, self.store.state.staging.controls)
        return away or frozenset({"equation", "working"} if self.height() < theme_of(self).px(_TINY) else ())

    def wants(self, state: State) -> list[Query[Any]]:
        optimiser, penalised = state.document.optimiser, state.document.model.is_penalised
        return [*super().wants(state), Typeset.of(self, *formulas(optimiser.method, optimiser.decay, penalised))]

    def has_room_for_plots(self) -> bool:
        spare = self.height() - theme_of(self).px(_CRAMPED - sum(_HEIGHTS.get(part, 0) for part in self._away))
        return self._run is None or spare >= 0

    def on_screen(self, chart: Chart) -> Chart:
        return chart if self._roomy else descent.terse(chart)

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        run, optimiser, roomy = self._run, state.document.optimiser, self._roomy
        self.method.select(optimiser.method)
        self._play.set_picture("pause" if self._playing else "play")
        away = self._away
        self.method.setVisible("method" not in away)
        parts = {self._update: "equation", self.note: "working", self._transport: ""}
        for widget, part in (*parts.items(), *((made, "buttons") for made in self._buttons.values())):
            widget.setVisible(run is not None and part not in away)
        if run is None:
            self._grid.hide()
        self._loss.setVisible(defined := roomy and "equation" not in away)
        say(self._symbols, descent.symbols(run) if run and defined else "")
        if run is None:
            return
        update, loss = results.value(Typeset) or ("", "")
        self._update.show_svg(update, "The update of the weights")
        tip = f"{descent.symbols(run)} J is the SSE, plus the penalty if there is one."
        self._update.setToolTip(as_tooltip(spelt_for(self, tip)))
        self._loss.show_svg(loss, "The loss")
        usual = default_step(run.objective, optimiser)
        scale = Scale(run.objective.n, extent=usual)
        self._form.show(optimiser, scale, replace(optimiser, step_size=usual), ("method", "seed", *away))
        sliders = [control for control in self._form.controls if isinstance(control, SliderRow)]
        beside = bool(away) and not roomy and len(sliders) == len(self._form.controls) == 1  # a lone slider saves a row
        sliders = [] if beside else sliders
        self._grid.arrange(sliders, max(len(sliders), 1))
        self._grid.setVisible(bool(sliders))
        self._switches.arrange([control for control in self._form.controls if control not in sliders])
        self.status.setVisible(not beside)
        self._show_step(run, min(self._step, run.last))

    def _show_step(self, run: Run, step: int) -> None:
        verdict, worked = self.picture.caption, spelt_for(self, descent.worked_step(run, step))
        both = self._roomy or not run.optimiser.descends  # a solution is short enough to share a small card
        self.note.setText(f"{worked} {verdict}".strip() if both else verdict or worked)
        self.note.setStyleSheet(f"color: {theme_of(self).hex('held')}" if verdict and diverging(run, step) else "")
        self.note.setMinimumHeight(2 * self.note.fontMetrics().lineSpacing())  # so that the plot stays put
        loss = f" · J = {text.number(run.losses[step])}" if self.plot.isHidden() else ""
        self.status.setText(f"Step {step:,}{loss}")
        for key in ("reset", "back"):
            self._buttons[key].setEnabled(step > 0)
        for key in ("step", "end"):
            self._buttons[key].setEnabled(step < last_step(run))

    def toggle_playing(self) -> None:
        if self._playing:
            self._jump(self._step)
        else:
            first = self._step if self._step < last_step(self._run) else 0
            self.store.become(playback.playing(self.store.state, DESCENT, first, MOST_STEPS))

    def _jump(self, step: int) -> None:
        self.store.become(playback.placed(self.store.state, DESCENT, min(max(step, 0), last_step(self._run))))

    def _choose(self, method: str) -> None:
        self._jump(0)
        self.store.apply("Change method", lambda d: replace(d, optimiser=d.optimiser.with_value("method", method)))

    def resizeEvent(self, _: object) -> None:
        self.engine.invalidate(self)
