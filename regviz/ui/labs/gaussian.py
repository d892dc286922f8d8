"""The Gaussian lab: the most likely mean and spread of some samples, and what a guess does to the mean."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from regviz import text
from regviz.likelihood.gaussian import Sampling, drawn
from regviz.likelihood.settings import Gaussian
from regviz.queries.likelihoods import Estimated, Estimates, LikelihoodMap
from regviz.queries.query import Query
from regviz.scene.view import Range
from regviz.ui.canvas.places import GRAB_RADIUS
from regviz.ui.labs import gaussian_charts as charts
from regviz.ui.labs.lab import Lab, Phrase
from regviz.ui.plot.areas import Heat
from regviz.ui.plot.axis import Axis, round_step, snapped
from regviz.ui.plot.contours import Contours
from regviz.ui.plot.dots import Dots
from regviz.ui.plot.figure import Figure, Swatch
from regviz.ui.plot.plot import Drag, Touch
from regviz.ui.plot.surface import Mark
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import Edit, State, Store
from regviz.ui.widgets.controls import ButtonRow, button
from regviz.ui.widgets.formula import Typeset

_VIEWS = {
    "likelihood": ("Likelihood", "Find the mean and the spread that make the samples most likely."),
    "guess": ("With a guess", "With σ known, count a guess at the mean as one more sample."),
}
_FORMULAS = {
    False: r"\hat\mu = \tfrac{1}{n} {\textstyle\sum}_i x_i, \quad "
    r"\hat\sigma^2 = \tfrac{1}{n} {\textstyle\sum}_i (x_i - \hat\mu)^2",
    True: r"\text{bias} = (c - \mu)/(n + 1), \quad \text{variance} = n \sigma^2/(n + 1)^2",
}


class GaussianLab(Lab):
    name = "gaussian"

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine, ("Samples", "Likelihood or sampling distributions"))
        self.views = ButtonRow(_VIEWS, "tab")
        self.views.picked.connect(lambda key: store.set_view(store.view.with_option("gaussian.view", key)))
        self.heading.addWidget(self.views)
        for count in (1, 10, 100):
            tip = f"Draw {text.counted(count, 'more sample')} from the true Gaussian."
            made = button(f"Draw {count}", tip, partial(self._draw, count))
            made.setObjectName(f"gaussian-draw-{count}")
            self.buttons.addWidget(made)
        self._clear = button(
            "Clear", "Remove every sample.", lambda: store.apply("Clear the samples", _setting(samples=()))
        )
        self._clear.setObjectName("gaussian-clear")
        self.buttons.addWidget(self._clear)
        self.buttons.addStretch()
        self.plots[0].on_press, self.plots[1].on_press = self._press_line, self._press_map
        self._span: Range = (0.0, 10.0)
        self._top, self._widest = 0.5, 5.0
        self._mapped: object = None
        store.changed.connect(lambda: engine.invalidate(self))  # the end of a drag frees the axes, but changes no state

    @property
    def _guessing(self) -> bool:
        return self.store.view.option("gaussian.view", _VIEWS) == "guess"

    def wants(self, state: State) -> list[Query[Any]]:
        lab = state.document.gaussian
        if self.store.gesture is None:  # the axes hold still through a drag
            self._span = charts.line_range(lab, self._guessing)
            self._widest = (self._span[1] - self._span[0]) * 0.55  # no samples in the span have a wider σ̂
        queries: list[Query[Any]] = [Estimated(lab), Typeset((_FORMULAS[self._guessing],))]
        if lab.samples and not self._guessing:
            queries.append(LikelihoodMap(lab.samples, self._span, self._widest))
        return queries

    def present(self, state: State, results: Results) -> None:
        guessing = self._guessing
        self.views.select("guess" if guessing else "likelihood")
        self._clear.setEnabled(bool(state.document.gaussian.samples))
        if (found := results.value(Estimated)) is None:
            return
        lab, best = results.query(Estimated).lab, found.best
        mean, sigma = found.trial or (best if lab.samples else (lab.mean, lab.sigma))
        in_force = Gaussian(trial_mean=mean, trial_sigma=max(sigma, 1e-9) if sigma else lab.sigma)
        without = ("trial_mean", "trial_sigma") if guessing else ("guess", "mean", "sigma")
        self.show_controls(state.document.gaussian, without, in_force)
        if self.store.gesture is None:
            self._top = charts.density_top(self._span, *((lab.sigma,) if guessing else (best.sigma, sigma)))
        self.plots[0].display(*charts.samples_chart(lab, found, self._span, self._top, guessing))
        self.show_words(*(_on_guessing(found) if guessing else _on_likelihood(found)), results)
        self._show_map(found, results if lab.samples and not guessing else None)
        if guessing:
            self.plots[1].display(*charts.sampling_chart(lab, found, self._span))

    def _show_map(self, found: Estimates, results: Results | None) -> None:
        plot, mapped = self.plots[1], results and results.value(LikelihoodMap)
        if mapped is not self._mapped:
            self._mapped = mapped
            land: list[Mark] = (
                [Heat(mapped[0], smooth=True, alpha=0.4), Contours(mapped[1], labelled=True)] if mapped else []
            )
            plot.draw("land", land, cached=True)
        if not results or not mapped:
            plot.draw("land", ())
            plot.say("The likelihood of each μ and σ appears with the first sample.")
            return
        query = results.query(LikelihoodMap)
        marks: list[Mark] = [Dots(*found.best, "paper", 13), Dots(*found.best, "accent", 10)]
        keys = [Swatch("Peak of the log-likelihood", "accent", "circle")]
        if found.trial:
            marks += [Dots(*found.trial, "guess", 16, hollow=True), Dots(*found.trial, "guess", 7)]
            keys.append(Swatch("Yours", "guess", "ring"))
        plot.display(Figure(Axis(*query.means, "Mean μ"), Axis(0, query.widest, "Spread σ"), tuple(keys)), marks)

    def _draw(self, count: int) -> None:
        self.store.apply("Draw samples", lambda document: replace(document, gaussian=drawn(document.gaussian, count)))

    def _press_line(self, touch: Touch) -> Drag | None:
        """A press adds a sample or takes hold of one, or of the guess. The other button removes one."""
        lab, frame = self.store.document.gaussian, touch.frame
        samples = lab.samples
        distances = np.abs(frame.px(np.array([*samples, *[lab.guess] * self._guessing])) - touch.pixel.x())
        on_line = abs(frame.py(0.0) - touch.pixel.y()) <= 2 * GRAB_RADIUS
        hit = int(distances.argmin()) if on_line and distances.min(initial=math.inf) <= GRAB_RADIUS else None
        index = len(samples) if hit is None else hit
        if touch.secondary:
            if index < len(samples):
                self.store.apply("Remove sample", _setting(samples=samples[:index] + samples[index + 1 :]))
            return None
        on_guess = hit == len(samples)
        gesture = self.store.begin("Change guess" if on_guess else "Add sample" if hit is None else "Move sample")

        def move(to: Touch) -> None:
            x = _on(frame.x, to.x, 20 if self.store.pointer.snap else 1000)
            gesture.preview(
                _setting(guess=x) if on_guess else _setting(samples=(*samples[:index], x, *samples[index + 1 :]))
            )

        if hit is None:
            move(touch)
        return Drag(move, gesture.commit)

    def _press_map(self, touch: Touch) -> Drag | None:
        if not self._mapped:
            return None
        if touch.secondary:
            self.store.apply("Remove your Gaussian", _setting(trial_mean=None, trial_sigma=None))
            return None
        gesture, frame = self.store.begin("Move your Gaussian"), touch.frame

        def move(to: Touch) -> None:
            sigma = _on(frame.y, max(to.y, frame.y.high / 100), 1000)
            gesture.preview(_setting(trial_mean=_on(frame.x, to.x, 1000), trial_sigma=sigma))

        move(touch)
        return Drag(move, gesture.commit)


def _on(axis: Axis, value: float, stops: int) -> float:
    """The nearest round value on an axis."""
    return snapped(min(max(value, axis.low), axis.high), round_step((axis.high - axis.low) / stops))


def _setting(**values: Any) -> Edit:
    return lambda d: d if (changed := d.gaussian.with_values(values)) == d.gaussian else replace(d, gaussian=changed)


def _on_likelihood(found: Estimates) -> tuple[list[Phrase], str]:
    count, number = len(found.samples), text.number
    if not count:
        return [("No samples yet", "accent"), ("", "guess")], "With no samples every Gaussian is equally likely."
    first, second = f"n = {count:,} · μ = {number(found.best.mean)} · σ = {number(found.best.sigma)}", ""
    if found.trial:
        second = f"Yours: ln L = {number(found.trial_log_likelihood)}"
    if found.best.sigma:
        first += f" · ln L = {number(found.best_log_likelihood)}"
        note = "The likelihood multiplies the curve's heights at the samples. Drag on its map to try another Gaussian."
    else:
        which = "one sample" if count == 1 else "samples that are all equal"
        note = f"With {which}, a narrower Gaussian is always more likely: the likelihood has no limit as σ falls to 0."
    return [(first, "accent"), (second, "guess")], note


def _on_guessing(found: Estimates) -> tuple[list[Phrase], str]:
    def reading(name: str, value: float, spread: Sampling) -> str:
        bias, variance = text.number(spread.bias, 3), text.number(spread.variance, 3)
        return f"{name} {text.number(value)} · bias {bias} · variance {variance}"

    (plain, pulled), count = found.sampling, len(found.samples)
    second = (reading("With c", found.with_guess, pulled), "guess")
    if not count:
        note = "With no samples the estimate is the guess itself: all bias, and no variance. Click to place a sample."
        return [("No samples, so no mean", "accent"), second], note
    verdict = "helps" if pulled.mse < plain.mse else "does not help"
    note = (
        f"With n = {count:,} the guess {verdict}: bias² + variance is {text.number(pulled.mse, 3)} with it, "
        f"and {text.number(plain.mse, 3)} without."
    )
    return [(reading("Mean", found.best.mean, plain), "accent"), second], note
