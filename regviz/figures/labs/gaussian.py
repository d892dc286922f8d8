"""The Gaussian lab: the most likely mean and spread of some samples, and what a guess does to the mean."""

import math
from typing import Any

import numpy as np

from regviz import text
from regviz.figures.axis import Axis, round_step
from regviz.figures.figure import Chart, Figure, Offer, Phrase, Picture, Swatch
from regviz.figures.labs.showing import as_staged, tells
from regviz.figures.marks import Band, Contours, Curve, Dots, Heat, Label, Mark, Rule, Segments
from regviz.likelihood.gaussian import Estimate, Sampling, density
from regviz.likelihood.settings import Gaussian
from regviz.queries.likelihoods import Estimated, Estimates, LikelihoodMap, around
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.controls import is_bare
from regviz.scene.settings import GaussianSettings
from regviz.scene.state import State
from regviz.scene.view import Range, padded

WATCHES: tuple[str, ...] = ("before",)
_MOST_STEMS = 60


def wants(state: State) -> list[Query[Any]]:
    lab, (low, high) = state.document.gaussian, _span(state)
    queries: list[Query[Any]] = [Estimated(lab), Estimated(_framed_on(state))]
    if lab.samples and not is_guessing(state):
        queries.append(LikelihoodMap(lab.samples, (low, high), (high - low) * 0.55))  # none in the span has a wider σ̂
    return queries


def picture(state: State, results: Results) -> Picture:
    return as_staged(_whole(state, results), state, state.view.settings(GaussianSettings).plots)


def _whole(state: State, results: Results) -> Picture:
    guessing, span, offers = (
        is_guessing(state),
        _span(state),
        {"view": Offer(state.view.settings(GaussianSettings).view)},
    )
    if (found := results.value(Estimated)) is None:
        return Picture([Chart(), Chart()], phrases=(), offers=offers)
    lab, framing = results.query(Estimated).lab, results.value(Estimated, 1) or found
    sigmas = (_framed_on(state).sigma,) if guessing else (framing.best.sigma, judged(_framed_on(state), framing).sigma)
    line = _samples_chart(lab, found, span, _density_top(span, *sigmas), guessing, tells(state))
    phrases, note = _on_guessing(found) if guessing else _on_likelihood(found)
    if is_bare(state.staging.controls) and len(found.samples):
        phrases = _in_brief(found, guessing, state.view.settings(GaussianSettings).plots)
    beside = _sampling_chart(lab, found, span) if guessing else _map(found, results, tells(state))
    return Picture([line, beside], note, phrases=phrases, offers=offers)


def is_guessing(state: State) -> bool:
    return state.view.settings(GaussianSettings).view == "guess"


def judged(lab: Gaussian, found: Estimates) -> Estimate:
    """The user's own Gaussian, or else the best, or else the true one."""
    return found.trial or (found.best if len(found.samples) else Estimate(lab.mean, lab.sigma))


def _framed_on(state: State) -> Gaussian:
    """The axes hold still through a drag."""
    return (state.pointer.before or state.document).gaussian


def _span(state: State) -> Range:
    return _line_range(_framed_on(state), is_guessing(state))


def _map(found: Estimates, results: Results, told: bool) -> Chart:
    if not len(found.samples) or (mapped := results.value(LikelihoodMap)) is None:
        return Chart.saying("The likelihood of each μ and σ appears with the first sample.")
    query, (shades, contours) = results.query(LikelihoodMap), mapped
    marks = list[Mark]([Dots(*found.best, "paper", 13), Dots(*found.best, "accent", 10, key="peak")] if told else [])
    legend = [Swatch("Peak of ln L", "accent", "circle")] * told
    if found.trial:
        marks += [Dots(*found.trial, "guess", 16, hollow=True), Dots(*found.trial, "guess", 7, key="yours")]
        legend.append(Swatch("Yours", "guess", "ring"))
    figure = Figure(Axis(*query.means, "Mean μ"), Axis(0, query.widest, "Spread σ"), tuple(legend))
    land = [Heat(shades, smooth=True, alpha=0.4), Contours(contours, labelled=True)]
    return Chart(figure, marks, backdrop=land, backdrop_from=query)


def _line_range(lab: Gaussian, guessing: bool) -> Range:
    """0 to 10, stretched for what lies outside it, or given up for samples that are all elsewhere."""
    places = [*lab.samples, *((lab.guess, lab.mean) if guessing else ())]
    low, high = min(places, default=0.0), max(places, default=10.0)
    if low > 10 or high < 0:
        return padded(low, high, 0.3)
    margin = (high - low) / 20
    return (math.floor(low - margin) if low < 0 else 0.0), (math.ceil(high + margin) if high > 10 else 10.0)


def _bell(span: Range, mean: float, sigma: float, colour: str, dashed: bool = False, of: str = "x") -> list[Mark]:
    """A Gaussian's density; with σ = 0, a spike."""
    if not sigma:
        return [Rule(x=mean, colour=colour, width=2.5)]
    x = around(span, (mean, sigma))
    height, key = density(x, mean, sigma), f"{of}:{colour}"
    if dashed:
        return [Curve(x, height, colour, 1.5, dashed=True, key=key)]
    return [Band(x, 0 * x, height, colour, 0.1), Curve(x, height, colour, key=key)]


def _density_top(span: Range, *sigmas: float) -> float:
    """A round height for the tallest bell, so that the axis seldom moves."""
    narrowest = min([(span[1] - span[0]) / 10, *(sigma for sigma in sigmas if sigma > 0)])
    return round_step(0.45 / max(narrowest, (span[1] - span[0]) / 1000))


def _samples_chart(lab: Gaussian, found: Estimates, span: Range, top: float, guessing: bool, told: bool) -> Chart:
    samples, best, marks, legend = found.samples, found.best, list[Mark]([Rule(y=0, colour="muted")]), list[Swatch]()
    if guessing:
        marks += _bell(span, lab.mean, lab.sigma, "truth", dashed=True)
        if told:
            marks += _bell(span, best.mean, lab.sigma, "accent") if len(samples) else []
            marks += _bell(span, found.with_guess, lab.sigma, "guess")
            legend += [Swatch("Mean", "accent", at=best.mean), Swatch("With guess", "guess", at=found.with_guess)]
        legend.append(Swatch("True", "truth", "dashed"))
        marks += _guess(lab)
    elif len(samples):
        if told:
            marks += _bell(span, *best, "accent")
            legend.append(Swatch("Most likely", "accent", at=best.mean))
        if found.trial:
            marks += _bell(span, *found.trial, "guess")
            legend.append(Swatch("Yours", "guess", at=found.trial.mean))
        rated, colour = (found.trial, "guess") if found.trial else (best, "accent")
        if (told or found.trial) and rated.sigma and len(samples) <= _MOST_STEMS:  # L is their product
            marks.append(Segments(samples, 0, samples, density(samples, *rated), colour, alpha=0.6))
    few = len(samples) <= _MOST_STEMS
    marks.append(
        Dots(samples, np.zeros(len(samples)), "point", 10 if few else 6, alpha=0.85 if few else 0.4, key="samples")
    )
    message = "" if len(samples) or guessing else "Click to place a sample on the line."
    legend = legend or [Swatch("Samples", "point", "circle")]
    return Chart(Figure(Axis(*span, "x"), Axis(-0.08 * top, top, "Density"), tuple(legend), message=message), marks)


def _guess(lab: Gaussian) -> list[Mark]:
    """It counts as a sample, and so stays while the estimate that uses it is hidden."""
    label = Label(lab.guess, 0, f"c = {text.number(lab.guess, 3)}", "ink", offset=(0, -9), bold=True, backed=True)
    return [Dots(lab.guess, 0, "ink", 13, shape="diamond"), label]


def _sampling_chart(lab: Gaussian, found: Estimates, span: Range) -> Chart:
    """How each estimate of μ would fall if the same number of samples were drawn again and again."""
    marks: list[Mark] = [Rule(x=lab.mean, colour="truth", width=1.5, dashed=True, label="True mean")]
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
        marks += _bell(span, mean, sigma, colour, of="estimate")
    plain, pulled = (lab.mean + spread.bias for spread in found.sampling)
    legend = (Swatch("Mean", "accent", at=plain), Swatch("With guess", "guess", at=pulled))
    marks += _guess(lab)
    top = _density_top(span, *sigmas)
    return Chart(Figure(Axis(*span, "Estimate, many samples"), Axis(-0.08 * top, top, "Density"), legend), marks)


def _in_brief(found: Estimates, guessing: bool, plots: str) -> list[Phrase]:
    """Only what the plot on show is about."""
    if not guessing:
        mean, variance = text.number(found.best.mean, 3), text.number(found.best.sigma**2, 3)
        return [Phrase(f"Most likely: μ = {mean}, σ² = {variance}", "accent")]
    values, lead = (found.best.mean, found.with_guess), ""
    if plots == "second":
        values, lead = (found.sampling[0].mse, found.sampling[1].mse), ": bias² + variance"
    named = zip(("Mean", "With guess"), values, ("accent", "guess"), strict=True)
    return [Phrase(f"{name}{lead} = {text.number(value, 3)}", colour) for name, value, colour in named]


def _on_likelihood(found: Estimates) -> tuple[list[Phrase], str]:
    count, number = len(found.samples), text.number
    if not count:
        return [Phrase("No samples yet", "accent")], "With no samples every Gaussian is equally likely."
    first, second = f"n = {count:,} · μ = {number(found.best.mean)} · σ = {number(found.best.sigma)}", ""
    if found.trial:
        second = f"Yours: ln L = {number(found.trial_log_likelihood)}"
    if found.best.sigma:
        first += f" · ln L = {number(found.best_log_likelihood)}"
        note = "The likelihood multiplies the curve's heights at the samples. Drag on its map to try another Gaussian."
    else:
        which = "one sample" if count == 1 else "samples that are all equal"
        note = f"With {which}, a narrower Gaussian is always more likely: the likelihood has no limit as σ falls to 0."
    return [Phrase(first, "accent"), Phrase(second, "guess")] if second else [Phrase(first, "accent")], note


def _on_guessing(found: Estimates) -> tuple[list[Phrase], str]:
    def reading(name: str, value: float, spread: Sampling) -> str:
        bias, variance = text.number(spread.bias, 3), text.number(spread.variance, 3)
        return f"{name} = {text.number(value, 3)} · bias {bias} · variance {variance}"

    (plain, pulled), count = found.sampling, len(found.samples)
    second = Phrase(reading("Mean with guess", found.with_guess, pulled), "guess")
    if not count:
        note = "With no samples the estimate is the guess itself: all bias, and no variance. Click to place a sample."
        return [Phrase("No samples, so no mean", "accent"), second], note
    verdict = "helps" if pulled.mse < plain.mse else "does not help"
    note = (
        f"With n = {count:,} the guess {verdict}: bias² + variance is {text.number(pulled.mse, 3)} with it, "
        f"and {text.number(plain.mse, 3)} without."
    )
    return [Phrase(reading("Mean", found.best.mean, plain), "accent"), second], note
