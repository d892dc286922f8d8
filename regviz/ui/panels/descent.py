"""Watch an optimiser look for the weights, step by step."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QElapsedTimer, Qt, QTimer

from regviz import text
from regviz.optimise.descent import MOST_STEPS, Run, default_step
from regviz.optimise.settings import METHODS, Optimiser
from regviz.params import Scale
from regviz.queries.descent import STEP, Descent, shown_step
from regviz.queries.query import Query
from regviz.ui.canvas.layers.descent import DESCENT_COLOUR
from regviz.ui.panels import descent_words as words
from regviz.ui.panels.panel import Panel
from regviz.ui.plot.areas import Label
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.dots import Dots
from regviz.ui.plot.export import Poster
from regviz.ui.plot.figure import Figure
from regviz.ui.plot.lines import Curve, Rule
from regviz.ui.plot.plot import Plot
from regviz.ui.plot.surface import Mark
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store
from regviz.ui.theme import theme_of
from regviz.ui.widgets.controls import IconButton, LiveText, Picker, as_tooltip, holder, label, row, say, styled
from regviz.ui.widgets.form import Form, Grid
from regviz.ui.widgets.formula import FormulaView, Typeset
from regviz.ui.widgets.slider import SliderRow

_ROOMY = 340  # pixels of height that leave room to define every symbol
_CRAMPED = 185  # and below these, the plot gives way to the controls


class DescentPanel(Panel):
    name = "descent"

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine)
        self._form = Form(store, self, "descent", lambda d: d.optimiser, lambda d, new: replace(d, optimiser=new))
        self.method = Picker("Method", Optimiser.param("method").help, METHODS, "small")
        self.method.picked.connect(self._choose)
        self.tools.addWidget(self.method)
        self._update, self._loss, self._symbols = FormulaView(), FormulaView(), label(look="muted", wrap=True)
        self.plot, self._grid, self.status = Plot("Loss at each step"), Grid(), LiveText(right=True)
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
        self._switches = Grid()
        transport = row(row(*self._buttons.values(), gap=0), self._switches, self.status)
        transport.setAlignment(self._switches, Qt.AlignmentFlag.AlignVCenter)
        self._transport = holder(transport)
        for widget in (self._loss, self._update, self._symbols, self.plot, self.note, self._grid, self._transport):
            self.body.addWidget(widget, int(widget is self.plot))
        self._timer, self._clock = QTimer(self, interval=25), QElapsedTimer()
        self._timer.timeout.connect(self._advance)
        self._run: Run | None = None
        self._playhead, self._until = 0, MOST_STEPS
        self._owed = 0.0  # the part of a step that playing has earned

    @property
    def _last(self) -> int:
        return MOST_STEPS if self._run is None or self._run.outcome == "unfinished" else self._run.last

    @property
    def _step(self) -> int:
        return min(shown_step(self.store.view), self._last)

    def wants(self, state: State) -> list[Query[Any]]:
        optimiser, penalised = state.document.optimiser, bool(state.document.model.penalty_term.strength)
        formulas = words.formulas(optimiser.method, optimiser.decay, penalised)
        return [Descent.of(state.document, state.view), Typeset(formulas)]

    def present(self, state: State, results: Results) -> None:
        run = self._run = results.value(Descent)
        optimiser, theme = state.document.optimiser, theme_of(self)
        roomy = run is not None and self.height() >= theme.px(_ROOMY)
        self.method.select(optimiser.method)
        for widget in (self._update, self._grid, self._transport, self.note):
            widget.setVisible(run is not None)
        self._loss.setVisible(roomy)
        self.plot.setVisible(run is None or self.height() >= theme.px(_CRAMPED))
        say(self._symbols, words.symbols(run) if run and roomy else "")
        if run is None:
            self.pause()
            self.plot.say(results.refusal(Descent) or "")
            return
        update, loss = results.value(Typeset) or ("", "")
        self._update.show_svg(update, "The update of the weights")
        self._update.setToolTip(as_tooltip(f"{words.symbols(run)} J is the SSE, plus the penalty if there is one."))
        self._loss.show_svg(loss, "The loss")
        usual = default_step(run.objective, optimiser)
        scale = Scale(run.objective.n, extent=usual)
        self._form.show(optimiser, scale, replace(optimiser, step_size=usual), ("method", "seed"))
        sliders = [control for control in self._form.controls if isinstance(control, SliderRow)]
        self._grid.arrange(sliders, max(len(sliders), 1))
        self._switches.arrange([control for control in self._form.controls if control not in sliders])
        self._show_step(run, min(self._step, run.last), roomy)

    def _show_step(self, run: Run, step: int, roomy: bool) -> None:
        verdict, worked = words.verdict(run, step), words.worked_step(run, step)
        both = roomy or not run.optimiser.descends  # a solution is short enough to share a small card
        self.note.setText(f"{worked} {verdict}".strip() if both else verdict or worked)
        self.note.setStyleSheet(f"color: {theme_of(self).hex('held')}" * bool(verdict and words.diverging(run, step)))
        self.note.setMinimumHeight(2 * self.note.fontMetrics().lineSpacing())  # so that the plot stays put
        self.status.setText(f"Step {step:,}" + f" · J = {text.number(run.losses[step])}" * self.plot.isHidden())
        for key in ("reset", "back"):
            self._buttons[key].setEnabled(step > 0)
        for key in ("step", "end"):
            self._buttons[key].setEnabled(step < self._last)
        self.plot.display(*_chart(run, step, roomy))

    def poster(self) -> Poster:
        if (run := self._run) is None:
            return super().poster()
        step, title = min(self._step, run.last), METHODS[run.optimiser.method]
        phrases = [(self.store.document.model.describe(), "muted"), (self.status.text(), "ink")]
        phrases += [(f"α = {text.number(run.step_size)}", "ink")] * run.optimiser.descends
        return Poster(title, phrases, [_chart(run, step, True)], words.verdict(run, step))

    def toggle_playing(self) -> None:
        if self._timer.isActive():
            self.pause()
            return
        self._play_between(self._step if self._step < self._last else 0, MOST_STEPS)

    def replay(self) -> None:
        """Play from the start to the step on show."""
        if (shown := shown_step(self.store.view)) > 1:
            self._play_between(0, shown)

    def _play_between(self, first: int, last: int) -> None:
        self._jump(first)
        self._owed, self._until = 0.0, last
        self._clock.start()
        self._timer.start()
        self._play.set_picture("pause")

    def _advance(self) -> None:
        """Three steps a second at first, to be followed by eye; ten thousand take about a quarter of a minute."""
        if shown_step(self.store.view) != self._playhead:  # another scene has been opened
            self.pause()
            return
        self._owed += (3 + 0.55 * self._step) * min(self._clock.restart(), 100) / 1000
        whole, self._owed = divmod(self._owed, 1)
        self._go_to(min(self._step + int(whole), self._until))
        if self._step >= min(self._last, self._until) or "descent" not in self.store.view.panels:
            self.pause()

    def pause(self) -> None:
        self._timer.stop()
        self._play.set_picture("play")

    def _jump(self, step: int) -> None:
        self.pause()
        self._go_to(step)

    def _go_to(self, step: int) -> None:
        self._playhead = min(max(step, 0), self._last)
        self.store.set_view(self.store.view.with_option(STEP, self._playhead))

    def _choose(self, method: str) -> None:
        self._jump(0)
        self.store.apply("Change method", lambda d: replace(d, optimiser=d.optimiser.with_value("method", method)))

    def resizeEvent(self, _: object) -> None:
        self.engine.invalidate(self)


def _chart(run: Run, step: int, labelled: bool) -> tuple[Figure, list[Mark]]:
    losses, least = run.losses[: step + 1], float(run.objective.loss(run.objective.best))
    floor = max(least, losses.max() * 1e-15)
    if losses.max() > 8 * floor > 0:
        losses = np.maximum(losses, floor)
        up = Axis.covering(losses, floor, log=True, label="Loss J")
    else:
        up = Axis.covering(losses, least, zero=True, label="Loss J")
    span, steps = max(10 if run.optimiser.descends else 1, step), np.arange(step + 1)
    across = Axis(-0.03 * span, 1.03 * span, "Step" * labelled, whole=True)
    few = slice(None) if step <= 30 else slice(-1, None)
    bottom, middle = floor if up.log else least, losses[(span + 3) // 4 : 3 * span // 4 + 1]
    clear = bottom if (middle > up.at(0.75)).any() else up.high  # of the curve
    return Figure(across, up), [
        Rule(y=bottom, colour="accent", dashed=True, label="Least possible" * labelled),
        Curve(steps, losses, DESCENT_COLOUR, 2 if step < 300 or run.batches is None else 1),
        Dots(steps[few], losses[few], DESCENT_COLOUR, 6),
        Label(span / 2, clear, f"J = {text.score(run.losses[step])}", bold=True, backed=True),
    ]
