"""The heading over the canvas: the model, its training error and its held-out error."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from regviz import text
from regviz.data.sample import Sample
from regviz.figures.veiled import UNKNOWN
from regviz.models.doubts import is_doubt
from regviz.models.loss import SQUARED
from regviz.models.score import MSE
from regviz.models.weights import total_weight
from regviz.queries.fits import ReducedChiSquared, Scored, Trained
from regviz.queries.inspection import ByHand
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.controls import is_bare
from regviz.scene.state import State
from regviz.scene.veils import HELD, TRAIN

_CLICK = "Click to show it. "


@dataclass(frozen=True)
class ScoreText:
    wordings: tuple[str, ...]  # the fullest first; the others are for less room
    colour: str
    tip: str
    fresh: bool
    shown: bool = True


@dataclass(frozen=True)
class Heading:
    title: str
    source: str
    scores: tuple[ScoreText, ScoreText]
    note: str = ""


def wants(state: State) -> list[Query[Any]]:
    model, data, hand = state.model, state.document.data, state.document.hand
    if hand is not None:
        return [ByHand(model, data, hand, Transect.across(state.view))]
    return [
        Trained.of(state.document, model),
        Scored.of(state.document, model),
        *[ReducedChiSquared(model, data)] * data.has_error_bars,
    ]


def heading(state: State, results: Results) -> Heading:
    document, shown = state.document, state.staging.scores
    named = document.origin.title if shown == "none" and not state.shows_fit else ""  # the points are all there is
    source = " · ".join(
        filter(None, (document.points.remark, "" if named else document.origin.title, document.origin.credit))
    )
    if document.hand is not None:
        return Heading(f"By hand: {document.model.describe()}", source, _by_hand(state, results))
    notes, score = (results.value(Trained) or (np.nan, ()))[1], results.value(Scored)
    train, held = _training(state, results), _held_out(state, results)
    # One sentence is enough: the fit's, or else the score's, but a doubt about the numbers comes first.
    scored = score.notes if score and document.data.n > 1 and held.shown else ()
    note = (
        next(filter(None, (results.refusal(), *filter(is_doubt, (*notes, *scored)), *notes, *scored)), "")
        if document.data.n
        else ""
    )
    return Heading(named or state.model_title, source, (train, held), note)


def _meaning(data: Sample, words: str) -> str:
    return words if data.weights is None else f"weighted {words}"


def _training(state: State, results: Results) -> ScoreText:
    """An answer that stands in for a late one keeps its own name."""
    found, data, shown = results.value(Trained), state.document.data, state.staging.scores
    scorer, trained = (results.query(Trained).score, found[0]) if found else (state.document.score, np.nan)
    measure, meaning, veiled = f"Training {scorer.name}", scorer.meaning, TRAIN in state.view.veils
    if shown == "sse" and scorer == MSE:
        measure, meaning = "SSE", "sum of squared errors"
        trained *= total_weight(data.training.weights, data.training.n)
    words = f"{measure} {UNKNOWN if veiled else _shown(trained)}"
    tip = f"{_CLICK if veiled else _exactly(trained)}The {_meaning(data, meaning)} on the points that were fitted."
    wordings: tuple[str, ...] = (words,)
    if (chi := results.value(ReducedChiSquared)) is not None and not veiled:
        wordings = (f"{words} · reduced χ² {_shown(chi)}", f"Reduced χ² {_shown(chi)}")
        tip += " Reduced χ² is near 1 if the curve misses the points by about their error bars."
    return ScoreText(wordings, TRAIN, tip, results.fresh(Trained), shown != "none")


def _held_out(state: State, results: Results) -> ScoreText:
    document, found = state.document, results.value(Scored)
    scorer, mean = (found.scorer, found.score) if found else (document.score, np.nan)
    error, spread, exact = _shown(mean), "", _exactly(mean)
    if HELD in state.view.veils:
        error, exact = UNKNOWN, _CLICK
    elif found is not None and not np.isnan(found.score_se) and not is_bare(state.staging.controls):
        spread = f" ± {text.rounded(found.score_se, 2)}"
        exact = f"{text.number(mean, 8)} ± {text.number(found.score_se)}. "
    words, meaning = f"{document.scheme.describe(document.data.n)} {scorer.name} {error}", scorer.meaning
    return ScoreText(
        (words + spread, words, f"Held-out {scorer.name} {error}"),
        HELD,
        f"{exact}The {_meaning(document.data, meaning)} on points that the fit did not see, ± its standard error. "
        + " ".join(("Lower is better.", *filter(is_doubt, found.notes if found else ()))),
        results.fresh(Scored),
        state.staging.scores == "both",
    )


def _by_hand(state: State, results: Results) -> tuple[ScoreText, ScoreText]:
    fit, fresh = results.value(ByHand), results.fresh()
    yours, best = (fit.total, fit.least) if fit else (np.nan, np.nan)
    veiled, shown = TRAIN in state.view.veils, state.staging.scores != "none"
    loss = fit.loss if fit else state.document.model.loss_function
    meaning = _meaning(state.document.data, "sum of squared errors" if loss == SQUARED else "sum of the points’ losses")
    own = f"The {meaning} of your curve."
    least = f"{_CLICK if veiled else _exactly(best)}The least {meaning} that any weights give."
    return (
        ScoreText((f"Your {loss.total_name} {_shown(yours)}",), "guess", _exactly(yours) + own, fresh, shown),
        ScoreText((f"Best possible {UNKNOWN if veiled else _shown(best)}",), TRAIN, least, fresh, shown),
    )


def _shown(error: float) -> str:
    return "–" if np.isnan(error) else text.rounded(error)


def _exactly(error: float) -> str:
    return "" if np.isnan(error) else f"{text.number(error, 8)}. "
