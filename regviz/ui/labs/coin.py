"""The coin lab's buttons, and dragging its guess."""

from dataclasses import replace
from functools import partial

from regviz import text
from regviz.likelihood.coin import flipped
from regviz.queries.results import Results
from regviz.scene.state import State
from regviz.ui.labs.lab import Lab
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import button
from regviz.ui.widgets.touch import Drag, Touch

_FORMULA = r"\text{maximise} \quad h \ln\theta + t \ln(1 - \theta) - \lambda (\theta - \theta_0)^2"


class CoinLab(Lab):
    name = "coin"

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine, ("Likelihood", "Log-likelihood"))
        for count in (1, 10, 100):
            tip = f"Flip the coin {text.counted(count, 'more time')}, with its true chance of heads θ."
            made = button(f"Flip {count}", tip, partial(self._flip, count), "primary" * (count == 1))
            made.setObjectName(f"coin-flip-{count}")
            self.buttons.addWidget(made)
        self._clear = button("Clear", "Forget every flip.", self._forget)
        self._clear.setObjectName("coin-clear")
        self.buttons.addWidget(self._clear)

    def formula(self, state: State) -> str:
        return _FORMULA

    def present(self, state: State, results: Results) -> None:
        self.show_controls(state, state.document.coin, ())
        self._clear.setEnabled(bool(state.document.coin.heads or state.document.coin.tails))
        super().present(state, results)

    def _flip(self, count: int) -> None:
        self.store.apply("Flip the coin", lambda document: replace(document, coin=flipped(document.coin, count)))

    def _forget(self) -> None:
        self.store.apply("Clear the flips", lambda d: replace(d, coin=replace(d.coin, heads=0, tails=0)))

    def press(self, plot: int, touch: Touch) -> Drag | None:
        """While the guess is drawn, it can be dragged."""
        if touch.secondary or not self.store.document.coin.penalty:
            return None

        def move(to: Touch) -> None:
            self.form.set("guess", round(min(max(to.x, 0.0), 1.0), 2))

        self.form.grab("guess")
        move(touch)
        return Drag(move, self.form.release)
