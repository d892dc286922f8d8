"""A polyline for a curve that may have ripples, narrow peaks, jumps and poles."""

from collections.abc import Callable

import numpy as np

from regviz.arrays import Floats

_HALVINGS = 7
_MOST_VERTICES = 20_000
_CLOSE = 2e-3  # of the height of the points


@np.errstate(all="ignore")
def traced(
    evaluate: Callable[[Floats], Floats], low: float, high: float, samples: int, y: Floats
) -> tuple[Floats, Floats]:
    """A piece is split while the curve strays from it. One that leaps against the slope on both sides is a pole."""
    x = np.linspace(low, high, samples)
    heights, span = evaluate(x[:, None]), float(np.ptp(y) or abs(y[0]) or 1.0) if len(y) else 1.0
    pieces = np.arange(samples - 1)
    for _ in range(_HALVINGS):
        share = 0.47  # not a half, which a wave in step with the samples would pass through unseen
        middles = x[pieces] + share * (x[pieces + 1] - x[pieces])
        found, before, after = evaluate(middles[:, None]), heights[pieces], heights[pieces + 1]
        strays = np.abs(found - before - share * (after - before)) > _CLOSE * np.fmax(span, np.abs(found - y[:1].sum()))
        strays |= np.isnan(before) != np.isnan(after)
        if not strays.any() or len(x) + strays.sum() > _MOST_VERTICES:
            break
        split = pieces[strays]
        x, heights = np.insert(x, split + 1, middles[strays]), np.insert(heights, split + 1, found[strays])
        pieces = np.add.outer(split + np.arange(len(split)), (0, 1)).ravel()
    rises = np.diff(heights)
    leaps = rises[1:-1]
    poles = 2 + np.flatnonzero((np.abs(leaps) > 4 * span) & (leaps * rises[:-2] < 0) & (leaps * rises[2:] < 0))
    return (np.insert(x, poles, x[poles]), np.insert(heights, poles, np.nan)) if len(poles) else (x, heights)
