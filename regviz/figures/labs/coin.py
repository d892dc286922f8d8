"""The coin lab: which chance of heads makes the flips most likely?"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from regviz import text
from regviz.arrays import LARGEST_VALUE, Floats
from regviz.figures.axis import Axis
from regviz.figures.figure import Chart, Figure, Phrase, Picture, Swatch
from regviz.figures.labs.showing import as_staged, tells
from regviz.figures.marks import Band, Curve, Dots, Label, Mark, Rule
from regviz.likelihood.settings import Coin
from regviz.models.inference.wording import in_powers_of_ten
from regviz.queries.likelihoods import CoinCurves, CoinLikelihood
from regviz.queries.results import Results
from regviz.scene.settings import CoinSettings
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ()
_THETA = Axis(-0.02, 1.02, "Chance of heads θ")
_GHOST = "series6"


class _Ghost(NamedTuple):
    name: str
    theta: Floats
    drop: Floats  # of ln L, from its peak


def wants(state: State) -> list[CoinLikelihood]:
    """A pin waits for the flips to move off it."""
    coin = state.document.coin
    earlier = (
        [Coin(int(coin.pinned[0]), int(coin.pinned[1]))] if coin.pinned not in ((), (coin.heads, coin.tails)) else []
    )
    return [CoinLikelihood(coin), *map(CoinLikelihood, earlier)]


def picture(state: State, results: Results) -> Picture:
    whole = _whole(results)
    if not tells(state):
        whole = replace(whole, charts=[_unmarked(chart) for chart in whole.charts])
    return as_staged(whole, state, state.view.settings(CoinSettings).plots)


def _unmarked(chart: Chart) -> Chart:
    return replace(chart, marks=[mark for mark in chart.marks if not mark.key.startswith("peak")])


def _whole(results: Results) -> Picture:
    if (curves := results.value(CoinLikelihood)) is None:
        return Picture([Chart(), Chart()], phrases=())
    coin = results.query(CoinLikelihood).coin
    flips, plain = coin.heads + coin.tails, text.number(curves.most_likely)
    phrases = [Phrase(f"Most likely θ = {coin.heads:,}/{flips:,} = {plain}" if flips else "No flips yet", "accent")]
    if coin.penalty:
        phrases.append(Phrase(f"With the penalty θ = {text.number(curves.maximiser)}", "guess"))
    ghost = None
    if (earlier := results.value(CoinLikelihood, 1)) is not None:
        ghost = _Ghost(
            _tally(results.query(CoinLikelihood, 1).coin), earlier.theta, earlier.plain - earlier.plain.max()
        )
    charts = [_likelihood(coin, curves, ghost), _log_likelihood(coin, curves, ghost)]
    return Picture(charts, _note(coin, curves), phrases=phrases)


def _tally(coin: Coin) -> str:
    return f"{coin.heads:,} in {coin.heads + coin.tails:,}"


def _legend(
    coin: Coin, peaks: CoinCurves | None, ghost: _Ghost | None, plain: str, penalised: str
) -> tuple[Swatch, ...]:
    """Given their peaks, curves are named there, since their tails lie on each other."""
    at, pulled_to = (peaks.most_likely, peaks.maximiser) if peaks and coin.heads + coin.tails else (None, None)
    legend = [Swatch(_tally(coin) if ghost else plain, "accent", at=at)]
    legend += [Swatch(penalised, "guess", at=pulled_to)] * bool(coin.penalty)
    return (*legend, Swatch(ghost.name, _GHOST, "dashed")) if ghost else tuple(legend)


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
    return "{}e{}".format(*in_powers_of_ten(logarithm, 3))


def _peaked(theta: Floats, heights: Floats, peak: float, colour: str, key: str) -> list[Mark]:
    if math.isnan(peak):
        return [Curve(theta, heights, colour, key=key)]
    return [
        Rule(x=peak, colour=colour, dashed=True, key=f"peak line:{colour}"),
        Curve(theta, heights, colour, key=key),
        Dots(peak, heights.max(), colour, 10, key=f"peak of {key}"),
    ]


def _marks(coin: Coin, curves: CoinCurves, plain: Floats, penalised: Floats, key: str) -> list[Mark]:
    marks = _peaked(curves.theta, plain, curves.most_likely, "accent", key)
    if not coin.penalty:
        return marks
    guess = Rule(x=coin.guess, colour="muted", width=1.5)
    left = coin.guess < curves.maximiser  # away from the peaks
    name = Label(
        coin.guess, LARGEST_VALUE, "Guess θ₀", "muted", anchor=(left, 0), offset=(-5 if left else 5, 0), bold=True
    )
    return [guess, name, *marks, *_peaked(curves.theta, penalised, curves.maximiser, "guess", f"penalised {key}")]


def _likelihood(coin: Coin, curves: CoinCurves, ghost: _Ghost | None) -> Chart:
    plain, penalised = (np.exp(logs - logs.max()) for logs in (curves.plain, curves.penalised))
    marks = [Band(curves.theta, 0 * plain, plain, alpha=0.1), *_marks(coin, curves, plain, penalised, "likelihood")]
    if ghost:
        marks.insert(0, Curve(ghost.theta, np.exp(ghost.drop), _GHOST, 2, dashed=True, key="pinned likelihood"))
    legend = _legend(coin, curves, ghost, "Likelihood", "Penalised")
    return Chart(Figure(_THETA, Axis(0, 1.2, "Likelihood (peak = 1)"), legend), marks)


def _log_likelihood(coin: Coin, curves: CoinCurves, ghost: _Ghost | None) -> Chart:
    top, other = float(curves.plain.max()), float(curves.penalised.max())
    depth = max(top - float(curves.plain[np.abs(curves.theta - 0.5) < 0.42].min()), 1.5 * (top - other), 2)
    plain, penalised = (np.maximum(logs, top - 50 * depth) for logs in (curves.plain, curves.penalised))
    marks = _marks(coin, curves, plain, penalised, "log-likelihood")
    if ghost:  # moved to the same peak, so that the shapes can be compared
        heights = top + np.maximum(ghost.drop, -50 * depth)
        marks.insert(0, Curve(ghost.theta, heights, _GHOST, 2, dashed=True, key="pinned log-likelihood"))
        ghost = ghost._replace(name=f"{ghost.name}, moved to this peak")
    legend = _legend(coin, None, ghost, "Log-likelihood", "Less the penalty")
    return Chart(Figure(_THETA, Axis(top - depth, top + depth / 5, "ln L"), legend), marks)
