"""What the timeline plays, as a row of real states with a time for each."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.figures.dials import Dial, dials_of
from regviz.models.traits import Capability
from regviz.optimise.descent import MOST_STEPS
from regviz.params import Integer, Number
from regviz.queries.descent import Descent
from regviz.queries.query import Ask
from regviz.queries.stages import LastStage
from regviz.scene import playback
from regviz.scene.panels import LABS
from regviz.scene.state import State
from regviz.scene.timeline import DESCENT, FOLDS, TRACKS, TRAINING
from regviz.validation.ranges import values_between
from regviz.validation.scores import why_unscorable

SECONDS = Number("Length", "Of one turn of the loop, in seconds.", 1, 60)
MOST_SHOTS = 1200
_TRACK_TITLES = {FOLDS: "Folds", DESCENT: "Descent", TRAINING: "Training"}
_RATE = 10  # states a second, where there are too many to show them all. Twice as many are still all shown
_LONGEST_USUAL, _SLIDER_STOP, _HOLD = 10.0, 0.6, 1.0  # seconds; the last state is held before the loop starts again


@dataclass(frozen=True)
class Cue:
    """What to play: a track or a slider. It goes through `values`, or between `ends`, or else all the way."""

    name: str
    ends: tuple[float, float] | None = None
    values: Sequence[Any] | None = None
    seconds: float | None = None


class Shot(NamedTuple):
    state: State
    seconds: float
    words: str  # which of the clip's states it is: "Degree 3"


def playable(state: State, ask: Ask) -> dict[str, Dial]:
    """The sliders, and then the tracks that this scene has."""
    found = dials_of(state, ask)
    for name in TRACKS:
        with suppress(InputError):
            found[name] = _track(name, state, ask)
    return found


def dial_named(name: str, state: State, ask: Ask) -> Dial:
    """A slider needs no prefix unless another has its name. The model's comes first, and then a formula's."""
    if name in TRACKS:
        return _track(name, state, ask)
    dials = dials_of(state, ask)
    if keys := [key for key in dials if name in (key, key.partition(".")[2])]:
        return dials[min(keys, key=lambda key: (key != name, not key.startswith("hand.")))]
    names = ", ".join(playable(state, ask)) or "nothing"
    raise InputError(f"There is nothing named '{name[:60]}' to play. This scene has {names}.")


def shots_of(cue: Cue, state: State, ask: Ask) -> list[Shot]:
    dial = dial_named(cue.name, state, ask)
    seconds = None if cue.seconds is None else SECONDS.clean("The length in seconds", cue.seconds)
    if cue.values is not None:
        if not 1 < len(cue.values) <= MOST_SHOTS:
            raise InputError(f"An animation takes 2 to {MOST_SHOTS:,} values, not {len(cue.values):,}.")
        values = [dial.param.clean(cue.name, value) for value in cue.values]
        shares = np.full(len(values), _SLIDER_STOP)
    else:
        first, last = (dial.param.clean(cue.name, end) for end in cue.ends or whole_way(dial))
        if first == last and cue.name != FOLDS:
            raise InputError(f"There is nothing to play: {cue.name} starts and ends at {first:g}.")
        values, shares = _along(cue.name, dial, (first, last), seconds or _LONGEST_USUAL)
    seconds = seconds or min(shares.sum() + _HOLD, _LONGEST_USUAL)
    hold = min(_HOLD, seconds / 5)
    shots = [(dial.set_to(value), _words(cue.name, dial, value)) for value in values]
    if cue.name == FOLDS and values[0] == 1 and values[-1] == dial.travel[1]:  # the score of them all comes last
        shots.append((playback.placed(shots[-1][0], FOLDS, None), "All folds"))
        shares = np.append(shares, shares[-1])
    times = shares * (seconds - hold) / shares.sum()
    times[-1] += hold
    return [Shot(state, time, words) for (state, words), time in zip(shots, times.tolist(), strict=True)]


def whole_way(dial: Dial) -> Sequence[float]:
    """Round ends that are legal."""
    param = dial.param
    if isinstance(param, Integer):
        return [round(end) for end in dial.travel]
    low, high = dial.travel
    step = (high - low) / 200
    low = low if low > param.low or not param.above_low else low + step
    high = high if high < param.high or not param.below_high else high - step
    ends = ((end, float(f"{end:.3g}")) for end in (low, high))
    return [short if abs(short - end) < step and param.low < short < param.high else end for end, short in ends]


def _along(name: str, dial: Dial, ends: tuple[Any, Any], seconds: float) -> tuple[list[Any], Floats]:
    """The values between two ends, and the seconds that the window would give to each."""
    (low, high), order, count = sorted(ends), 1 if ends[0] < ends[1] else -1, round(_RATE * seconds)
    few = isinstance(dial.param, Integer) and high - low < 2 * count
    if name in TRACKS:
        stops, pace, last = np.arange(low, high + 1), TRACKS[name].pace, int(dial.travel[1] - dial.travel[0])
        times = 1 / np.array([pace(stop, last) for stop in stops.tolist()])
        starts = np.cumsum(times) - times
        kept = np.arange(len(stops)) if few else np.unique(np.searchsorted(starts, np.linspace(0, starts[-1], count)))
        return stops[kept].tolist()[::order], np.add.reduceat(times, kept)[::order]
    start = low or 1e-3 * high  # where a logarithmic slider leaves zero
    log = dial.param.log and start > 0 and not few
    start = max(round(start), 1) if isinstance(dial.param, Integer) and log else start
    values = values_between(start if log else low, high, log, dial.param, 2 * count if few else count)
    values = [low, *values] if values[0] != low else values
    return values[::order], np.full(len(values), _SLIDER_STOP)


def _words(name: str, dial: Dial, value: Any) -> str:
    if name in TRACKS:
        return f"{dial.param.label} {value:,} of {int(dial.travel[1]):,}"
    return f"{dial.title} {value:.6g}".replace(" -", " −")


def _track(name: str, state: State, ask: Ask) -> Dial:
    """As a slider of whole numbers. Folds count from 1."""
    document, view = state.document, state.view
    if view.stage in LABS:
        raise InputError(f"A lab has no {name} to play.")
    if (panel := TRACKS[name].panel) not in view.panels:  # the canvas draws a descent only while its panel is open
        state = replace(state, view=replace(view, panels=(*view.panels[:1], panel)))
    if name == FOLDS:
        if why := why_unscorable(document.partition):
            raise InputError(f"There are no folds to play. {why}")
        noun, first, last = "Fold", 1, document.partition.count
    elif name == DESCENT:
        noun, first, last = "Step", 0, ask(replace(Descent.of(document, view), steps=MOST_STEPS)).last
    elif document.model.traits.offers(Capability.STAGES):
        noun, first = document.model.traits.stage_name or "Stage", document.model.traits.first_stage
        last = ask(LastStage(document.model, document.data))
    else:
        raise InputError(f"{document.model.describe()} is fitted in one go, so it has no training to play.")
    param = Integer(noun, "", first, last)
    return Dial(
        _TRACK_TITLES[name], param, (first, last), lambda at: playback.placed(state, name, at - (name == FOLDS))
    )
