"""The way from one state to the next, as a slider would go there: degree 3 to 14 passes through 4, 5, 6…

Each state on the way is a real one, so every curve and number that is shown in passing is true.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from regviz.params import Declared, Integer, Number, Param, Positions
from regviz.scene import edits
from regviz.scene.state import State
from regviz.scene.timeline import DESCENT, TRAINING, Timeline

D = TypeVar("D", bound=Declared)
_SMOOTH = 240  # stops for a number that need not be whole: enough for every frame to have a new one
_LOWEST_SHARE = 1e-3  # of the other end: where a logarithmic slider leaves zero


@dataclass(frozen=True)
class Glide:
    stops: int
    seconds: float
    state_at: Callable[[int], State]  # from 0; the last is the state that was asked for


def glide(before: State, after: State) -> Glide | None:
    """None where there is no way but a single move."""
    first, last = before.view.descent_step, after.view.descent_step
    if last > first + 1 and "descent" in after.view.panels:
        return _along(DESCENT, after, first, last)
    start, end = before.view.training_stage, after.view.training_stage
    if start is not None and end is not None and before.document.model == after.document.model:
        return _along(TRAINING, after, start, end) if abs(end - start) > 1 else None
    old, new = before.document, after.document
    if old.model_name != new.model_name or old.data.n != new.data.n:
        return None
    pairs: dict[str, tuple[Declared, Declared]] = {
        name: (getattr(old, name), getattr(new, name)) for name in ("model", "coin", "gaussian", "optimiser")
    }
    by_hand = old.hand and new.hand and len(old.hand) == len(new.hand) and old.hand != new.hand
    stops = max(_SMOOTH if by_hand else 0, *(_stops(*pair) for pair in pairs.values()))
    if stops < 2:
        return None

    def state_at(stop: int) -> State:
        if (share := (stop + 1) / stops) >= 1:
            return after
        owners: dict[str, Any] = {name: _between(*pair, share) for name, pair in pairs.items()}
        document = replace(edits.set_model(new, owners.pop("model")), **owners)
        if by_hand and old.hand and new.hand:
            document = replace(
                document, hand=tuple(a + share * (b - a) for a, b in zip(old.hand, new.hand, strict=True))
            )
        return replace(after, document=document)

    return Glide(stops, min(0.3 * stops, 3.0) if stops < _SMOOTH else 2.0, state_at)


def _along(track: str, after: State, first: int, last: int) -> Glide:
    """The early steps, which are the long ones, get the most time."""
    count, direction = min(abs(last - first), _SMOOTH), 1 if last > first else -1
    extra = abs(last - first) - count

    def state_at(stop: int) -> State:
        step = first + direction * (stop + 1 + round(extra * ((stop + 1) / count) ** 3))
        return after if step == last else replace(after, view=replace(after.view, timeline=Timeline(track, step)))

    return Glide(count, min(0.3 * count, 4.0), state_at)


def _moving(old: Declared, new: Declared) -> dict[str, tuple[Param, Any, Any]]:
    """Numbers, and lists of places that are as long as each other."""
    ends = ((name, param, getattr(old, name), getattr(new, name)) for name, param in new.params().items())
    return {
        name: (param, start, end)
        for name, param, start, end in ends
        if name != "seed" and start != end and None not in (start, end) and np.shape(start) == np.shape(end)
        if isinstance(param, Positions) or (isinstance(param, Number) and not np.shape(end))
    }


def _stops(old: Declared, new: Declared) -> int:
    counts = (abs(end - start) if isinstance(p, Integer) else _SMOOTH for p, start, end in _moving(old, new).values())
    return int(min(max(counts, default=0), _SMOOTH))


def _between(old: D, new: D, share: float) -> D:
    values: dict[str, Any] = {}
    for name, (param, start, end) in _moving(old, new).items():
        if isinstance(param, Integer):
            values[name] = round(start + share * (end - start))
        elif isinstance(param, Number):
            low, high = (value or _LOWEST_SHARE * max(start, end) for value in (start, end))
            exact = low * (high / low) ** share if param.log else start + share * (end - start)
            values[name] = min(max(float(f"{exact:.3g}"), min(start, end)), max(start, end))
        else:
            values[name] = np.add(start, share * np.subtract(end, start))
    return replace(new, **values)
