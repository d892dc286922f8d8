"""The Gaussian lab's buttons, and dragging its samples, its guess and a Gaussian of one's own."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from regviz import text
from regviz.figures.axis import Axis, round_step, snapped
from regviz.figures.labs import gaussian
from regviz.figures.labs.showing import tells
from regviz.likelihood.gaussian import drawn
from regviz.likelihood.settings import MOST_SAMPLES, Gaussian
from regviz.queries.likelihoods import Estimated
from regviz.queries.results import Results
from regviz.scene.document import Document
from regviz.scene.state import State
from regviz.ui.labs.lab import Lab
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Edit, Store
from regviz.ui.widgets.controls import button
from regviz.ui.widgets.touch import GRAB_RADIUS, Drag, Touch

_FORMULAS = {
    False: r"\hat\mu = \tfrac{1}{n} {\textstyle\sum}_i x_i, \quad "
    r"\hat\sigma^2 = \tfrac{1}{n} {\textstyle\sum}_i (x_i - \hat\mu)^2",
    True: r"\text{bias} = (c - \mu)/(n + 1), \quad \text{variance} = n \sigma^2/(n + 1)^2",
}


class GaussianLab(Lab):
    name = "gaussian"

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine, ("Samples", "Likelihood or sampling distributions"))
        self.views = self.offers.control("view", "tab")
        self.heading.addWidget(self.views)
        for count in (1, 10, 100):
            tip = f"Draw {text.counted(count, 'more sample')} from the true Gaussian."
            made = button(f"Draw {count}", tip, partial(self._draw, count))
            made.setObjectName(f"gaussian-draw-{count}")
            self.buttons.addWidget(made)
        self._clear = button(
            "Clear", "Remove every sample.", lambda: store.apply("Clear the samples", _removing(0, MOST_SAMPLES))
        )
        self._clear.setObjectName("gaussian-clear")
        self.buttons.addWidget(self._clear)

    def formula(self, state: State) -> str:
        return _FORMULAS[gaussian.is_guessing(state)]

    def present(self, state: State, results: Results) -> None:
        lab = state.document.gaussian
        self._clear.setEnabled(bool(lab.samples))
        if (found := results.value(Estimated)) is not None:
            mean, sigma = gaussian.judged(lab, found)
            in_force = Gaussian(trial_mean=mean, trial_sigma=max(sigma, 1e-9) if sigma else lab.sigma)
            without = ("trial_mean", "trial_sigma") if gaussian.is_guessing(state) else ("guess", "mean", "sigma")
            self.show_controls(state, lab, without, in_force if tells(state) else None)  # they follow the answer
        super().present(state, results)

    def _draw(self, count: int) -> None:
        self.store.apply("Draw samples", lambda document: replace(document, gaussian=drawn(document.gaussian, count)))

    def press(self, plot: int, touch: Touch) -> Drag | None:
        return self._press_map(touch) if plot else self._press_line(touch)

    def _press_line(self, touch: Touch) -> Drag | None:
        """A press adds a sample or takes hold of one, or of the guess. The other button removes one."""
        lab, frame = self.store.document.gaussian, touch.frame
        samples = lab.samples
        grips = (*samples, lab.guess) if gaussian.is_guessing(self.store.state) else samples
        distances = np.abs(frame.px(np.array(grips)) - touch.pixel.x())
        on_line = abs(frame.py(0.0) - touch.pixel.y()) <= 2 * GRAB_RADIUS
        hit = int(distances.argmin()) if on_line and distances.min(initial=math.inf) <= GRAB_RADIUS else None
        index = len(samples) if hit is None else hit
        if touch.secondary:
            if index < len(samples):
                self.store.apply("Remove sample", _removing(index, index + 1))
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
        if not self.plots[1].chart.backdrop:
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


def _removing(start: int, end: int) -> Edit:
    """Some samples, with their call-outs. Those of later samples move up."""

    def edit(document: Document) -> Document:
        samples, kept = document.gaussian.samples, []
        for callout in document.callouts:
            if callout.curve != "gaussian/samples" or callout.x < start:
                kept.append(callout)
            elif callout.x >= end:
                kept.append(replace(callout, x=callout.x - (end - start)))
        return replace(_setting(samples=samples[:start] + samples[end:])(document), callouts=tuple(kept))

    return edit
