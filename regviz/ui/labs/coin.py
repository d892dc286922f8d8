"""The coin lab: which chance of heads makes the flips most likely?"""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.likelihood.coin import flipped
from regviz.likelihood.settings import Coin
from regviz.queries.likelihoods import CoinCurves, CoinLikelihood
from regviz.queries.query import Query
from regviz.ui.labs.lab import Lab
from regviz.ui.plot.areas import Band
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.dots import Dots
from regviz.ui.plot.figure import Figure, Swatch
from regviz.ui.plot.lines import Curve, Rule
from regviz.ui.plot.plot import Drag, Touch
from regviz.ui.plot.surface import Mark
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store
from regviz.ui.widgets.controls import button
from regviz.ui.widgets.formula import Typeset

_FORMULA = r"\text{maximise} \quad h \ln\theta + t \ln(1 - \theta) - \lambda (\theta - \theta_0)^2"
_THETA = Axis(-0.02, 1.02, "Chance of heads θ")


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
        self.buttons.addStretch()
        for plot in self.plots:
            plot.on_press = self._press

    def wants(self, state: State) -> list[Query[Any]]:
        return [CoinLikelihood(state.document.coin), Typeset((_FORMULA,))]

    def present(self, state: State, results: Results) -> None:
        self.show_controls(state.document.coin, ())
        self._clear.setEnabled(bool(state.document.coin.heads or state.document.coin.tails))
        if (curves := results.value(CoinLikelihood)) is None:
            return
        coin, plain = results.query(CoinLikelihood).coin, curves.most_likely
        flips = coin.heads + coin.tails
        first = f"Most likely θ = {coin.heads:,}/{flips:,} = {text.number(plain)}" if flips else "No flips yet"
        second = f"With the penalty θ = {text.number(curves.maximiser)}" * bool(coin.penalty)
        self.show_words([(first, "accent"), (second, "guess")], _note(coin, curves), results)
        self.plots[0].display(*_likelihood(coin, curves))
        self.plots[1].display(*_log_likelihood(coin, curves))

    def _flip(self, count: int) -> None:
        self.store.apply("Flip the coin", lambda document: replace(document, coin=flipped(document.coin, count)))

    def _forget(self) -> None:
        self.store.apply("Clear the flips", lambda d: replace(d, coin=replace(d.coin, heads=0, tails=0)))

    def _press(self, touch: Touch) -> Drag | None:
        """While the guess is drawn, it can be dragged."""
        if touch.secondary or not self.store.document.coin.penalty:
            return None

        def move(to: Touch) -> None:
            self.form.set("guess", round(min(max(to.x, 0.0), 1.0), 2))

        self.form.grab("guess")
        move(touch)
        return Drag(move, self.form.release)


def _note(coin: Coin, curves: CoinCurves) -> str:
    if not coin.heads + coin.tails:
        if coin.penalty:
            return "With no flips the penalty alone decides, so the estimate is the guess."
        return "With no flips every θ is equally likely, so there is no best one."
    if coin.penalty:
        return "The penalty pulls the peak towards the guess θ₀. More flips pull it back."
    if not (coin.heads and coin.tails):
        unseen = "tails" if coin.heads else "heads"
        return (
            f"With no {unseen} the peak is at the very end, and calls {unseen} impossible. A penalty can temper that."
        )
    return f"Both curves peak at the same θ, where the likelihood is {_exponential(curves.plain.max())}."


def _exponential(logarithm: float) -> str:
    """Even where a float would underflow."""
    if logarithm > -600:
        return text.number(math.exp(logarithm), 3)
    power, rest = divmod(logarithm / math.log(10), 1)
    return f"{10**rest:.2f}e{power:.0f}"


def _peaked(theta: Floats, heights: Floats, peak: float, colour: str) -> list[Mark]:
    if math.isnan(peak):
        return [Curve(theta, heights, colour)]
    return [
        Rule(x=peak, colour=colour, dashed=True),
        Curve(theta, heights, colour),
        Dots(peak, heights.max(), colour, 10),
    ]


def _marks(coin: Coin, curves: CoinCurves, plain: Floats, penalised: Floats) -> list[Mark]:
    marks = _peaked(curves.theta, plain, curves.most_likely, "accent")
    if not coin.penalty:
        return marks
    guess = Rule(x=coin.guess, colour="muted", width=1.5, label="θ₀")
    return [guess, *marks, *_peaked(curves.theta, penalised, curves.maximiser, "guess")]


def _likelihood(coin: Coin, curves: CoinCurves) -> tuple[Figure, list[Mark]]:
    plain, penalised = (np.exp(logs - logs.max()) for logs in (curves.plain, curves.penalised))
    keys = (Swatch("Likelihood", "accent"), *[Swatch("With the penalty", "guess")] * bool(coin.penalty))
    figure = Figure(_THETA, Axis(0, 1.2, "Share of peak"), keys)
    return figure, [Band(curves.theta, 0 * plain, plain, alpha=0.1), *_marks(coin, curves, plain, penalised)]


def _log_likelihood(coin: Coin, curves: CoinCurves) -> tuple[Figure, list[Mark]]:
    top, other = float(curves.plain.max()), float(curves.penalised.max())
    depth = max(top - float(curves.plain[np.abs(curves.theta - 0.5) < 0.42].min()), 1.5 * (top - other), 2)
    plain, penalised = (np.maximum(logs, top - 50 * depth) for logs in (curves.plain, curves.penalised))
    keys = (Swatch("Log-likelihood", "accent"), *[Swatch("Less the penalty", "guess")] * bool(coin.penalty))
    return Figure(_THETA, Axis(top - depth, top + depth / 5, "ln L"), keys), _marks(coin, curves, plain, penalised)
