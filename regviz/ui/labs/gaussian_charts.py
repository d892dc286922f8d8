"""The Gaussian lab's plots."""

import math

import numpy as np

from regviz.likelihood.gaussian import density
from regviz.likelihood.settings import Gaussian
from regviz.queries.likelihoods import Estimates, around
from regviz.scene.view import Range, padded
from regviz.ui.plot.areas import Band
from regviz.ui.plot.axis import Axis, round_step
from regviz.ui.plot.dots import Dots
from regviz.ui.plot.figure import Figure, Swatch
from regviz.ui.plot.lines import Curve, Rule, Segments
from regviz.ui.plot.surface import Mark

Chart = tuple[Figure, list[Mark]]
_MOST_STEMS = 60


def line_range(lab: Gaussian, guessing: bool) -> Range:
    """0 to 10, stretched for what lies outside it, or given up for samples that are all elsewhere."""
    places = [*lab.samples, *((lab.guess, lab.mean) if guessing else ())]
    low, high = min(places, default=0.0), max(places, default=10.0)
    if low > 10 or high < 0:
        return padded(low, high, 0.3)
    margin = (high - low) / 20
    return (math.floor(low - margin) if low < 0 else 0.0), (math.ceil(high + margin) if high > 10 else 10.0)


def _bell(span: Range, mean: float, sigma: float, colour: str, dashed: bool = False) -> list[Mark]:
    """A Gaussian's density; with σ = 0, a spike."""
    if not sigma:
        return [Rule(x=mean, colour=colour, width=2.5)]
    x = around(span, (mean, sigma))
    height = density(x, mean, sigma)
    if dashed:
        return [Curve(x, height, colour, 1.5, dashed=True)]
    return [Band(x, 0 * x, height, colour, 0.1), Curve(x, height, colour)]


def density_top(span: Range, *sigmas: float) -> float:
    """A round height for the tallest bell, so that the axis seldom moves."""
    narrowest = min([(span[1] - span[0]) / 10, *(sigma for sigma in sigmas if sigma > 0)])
    return round_step(0.45 / max(narrowest, (span[1] - span[0]) / 1000))


def samples_chart(lab: Gaussian, found: Estimates, span: Range, top: float, guessing: bool) -> Chart:
    samples, best, marks, keys = found.samples, found.best, list[Mark]([Rule(y=0, colour="muted")]), list[Swatch]()
    if guessing:
        marks += _bell(span, lab.mean, lab.sigma, "truth", dashed=True)
        marks += _bell(span, best.mean, lab.sigma, "accent") if len(samples) else []
        marks += [*_bell(span, found.with_guess, lab.sigma, "guess"), Dots(lab.guess, 0, "guess", 13, shape="diamond")]
        keys += [
            Swatch("Samples alone", "accent"),
            Swatch("With the guess c", "guess", "diamond"),
            Swatch("True", "truth", "dashed"),
        ]
    elif len(samples):
        marks += _bell(span, *best, "accent")
        keys.append(Swatch("Most likely Gaussian", "accent"))
        if found.trial:
            marks += _bell(span, *found.trial, "guess")
            keys.append(Swatch("Yours", "guess"))
        judged, colour = (found.trial, "guess") if found.trial else (best, "accent")
        if judged.sigma and len(samples) <= _MOST_STEMS:  # the likelihood is the product of these heights
            marks.append(Segments(samples, 0, samples, density(samples, *judged), colour, alpha=0.6))
    few = len(samples) <= _MOST_STEMS
    marks.append(Dots(samples, np.zeros(len(samples)), "point", 10 if few else 6, alpha=0.85 if few else 0.4))
    message = "" if len(samples) or guessing else "Click to place a sample on the line."
    keys = keys or [Swatch("Samples", "point", "circle")]
    return Figure(Axis(*span, "x"), Axis(-0.08 * top, top, "Density"), tuple(keys), message=message), marks


def sampling_chart(lab: Gaussian, found: Estimates, span: Range) -> Chart:
    """How each estimate of μ would fall if the same number of samples were drawn again and again."""
    marks: list[Mark] = [Rule(x=lab.mean, colour="truth", width=1.5, dashed=True, label="μ")]
    sigmas = [math.sqrt(spread.variance) for spread in found.sampling]
    shown = [
        (lab.mean + s.bias, sigma, c)
        for s, sigma, c in zip(found.sampling, sigmas, ("accent", "guess"), strict=True)
        if sigma >= 0
    ]
    if len(found.samples):  # close in, or many samples would leave two spikes
        low, high = min(mean - 4 * sigma for mean, sigma, _ in shown), max(mean + 4 * sigma for mean, sigma, _ in shown)
        span = span if high - low > (span[1] - span[0]) / 4 else padded(low, high, 0.3)
    for mean, sigma, colour in shown:
        marks += _bell(span, mean, sigma, colour)
    keys = (Swatch("Sample mean", "accent"), Swatch("(c + Σx)/(n + 1)", "guess"))
    return Figure(
        Axis(*span, "Estimate, over many samples"), Axis(0, density_top(span, *sigmas), "Density"), keys
    ), marks
