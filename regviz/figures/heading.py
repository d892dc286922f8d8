"""The heading over the canvas: the model, its training error and its held-out error."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from regviz import text
from regviz.figures.veiled import UNKNOWN
from regviz.queries.fits import Scored, Trained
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
    model, data, hand = state.document.model, state.document.data, state.document.hand
    if hand is not None:
        return [ByHand(model, data, hand, Transect.across(state.view))]
    return [Trained(model, data), Scored(model, data, state.document.partition)]


def heading(state: State, results: Results) -> Heading:
    document, shown = state.document, state.staging.scores
    named = document.origin.title if shown == "none" and not state.shows_fit else ""  # the points are all there is
    source = " · ".join(
        filter(None, (document.points.remark, "" if named else document.origin.title, document.origin.credit))
    )
    if document.hand is not None:
        return Heading(f"By hand: {document.model.describe()}", source, _by_hand(state, results))
    train_mse, notes = results.value(Trained) or (np.nan, ())
    score = results.value(Scored)
    name, veils, mse = document.scheme.describe(document.data.n), state.view.veils, score.mse if score else np.nan
    error, spread, exact = _shown(mse), "", _exactly(mse)
    if HELD in veils:
        error, exact = UNKNOWN, _CLICK
    elif score is not None and not np.isnan(score.se) and not is_bare(state.staging.controls):
        spread, exact = f" ± {text.rounded(score.se, 2)}", f"{text.number(mse, 8)} ± {text.number(score.se)}. "
    measure, trained, meaning = "Training MSE", train_mse, "mean squared error"
    if shown == "sse":
        measure, trained, meaning = "SSE", train_mse * document.data.training.n, "sum of squared errors"
    train = ScoreText(
        (f"{measure} {UNKNOWN if TRAIN in veils else _shown(trained)}",),
        TRAIN,
        f"{_CLICK if TRAIN in veils else _exactly(trained)}The {meaning} on the points that were fitted.",
        results.fresh(Trained),
        shown != "none",
    )
    held = ScoreText(
        (f"{name} MSE {error}{spread}", f"{name} MSE {error}", f"Held-out MSE {error}"),
        HELD,
        f"{exact}The mean squared error on points that the fit did not see, ± its standard error. Lower is better.",
        results.fresh(Scored),
        shown == "both",
    )
    # One sentence is enough: the fit's, or else the score's.
    scored = score.notes if score and document.data.n > 1 and held.shown else ()
    note = next(filter(None, (results.refusal(), *notes, *scored)), "") if document.data.n else ""
    return Heading(named or document.model_title, source, (train, held), note)


def _by_hand(state: State, results: Results) -> tuple[ScoreText, ScoreText]:
    fit, fresh = results.value(ByHand), results.fresh()
    yours, best = (fit.sse, fit.best_sse) if fit else (np.nan, np.nan)
    veiled, shown = TRAIN in state.view.veils, state.staging.scores != "none"
    own = "The sum of squared errors of your curve."
    least = f"{_CLICK if veiled else _exactly(best)}The least sum of squared errors that any weights give."
    return (
        ScoreText((f"Your SSE {_shown(yours)}",), "guess", _exactly(yours) + own, fresh, shown),
        ScoreText((f"Best possible {UNKNOWN if veiled else _shown(best)}",), TRAIN, least, fresh, shown),
    )


def _shown(error: float) -> str:
    return "–" if np.isnan(error) else text.rounded(error)


def _exactly(error: float) -> str:
    return "" if np.isnan(error) else f"{text.number(error, 8)}. "
