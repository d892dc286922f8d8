"""The periods that are worth trying, from the peaks of a periodogram."""

import numpy as np

from regviz.models.process.places import Places

_PER_CYCLE = 16  # frequencies tried
_PEAKS = 3


def likely_periods(places: Places, most_cycles: float, *, trend: bool) -> list[float]:
    """The strongest, and twice and three times the first, since that may be only a harmonic.

    A trend is taken out as a cubic. What that misses is slow, so the peaks are also ranked in favour of the fast.
    """
    x, y = places.x[:, 0], places.y
    if trend:
        powers = np.polynomial.legendre.legvander(2 * x - 1, min(3, len(x) // 4))
        y = y - powers @ np.linalg.lstsq(powers * places.roots[:, None], y * places.roots)[0]
    cells = 2 ** int(np.ceil(np.log2(8 * most_cycles)))  # so many that moving x to the nearest hardly turns a wave
    binned = np.bincount(np.rint(x * cells).astype(np.intp), places.weights * y)
    strength = np.abs(np.fft.rfft(binned, _PER_CYCLE * cells)[: int(_PER_CYCLE * most_cycles) + 2])
    peaks = 1 + np.flatnonzero((strength[1:-1] > strength[:-2]) & (strength[1:-1] >= strength[2:]))
    least = 1.5 if trend else 0.25
    peaks = peaks[peaks >= least * _PER_CYCLE]
    rankings = [strength[peaks], strength[peaks] * np.sqrt(peaks)][: 1 + trend]
    best = np.array([peaks[np.argsort(-ranking)[:_PEAKS]] for ranking in rankings]) / _PER_CYCLE
    cycles = [*best.ravel(), *best[:, :1].ravel() / 2, *best[0, :1] / 3, least, *([] if trend else [0.8])]
    return [1 / float(count) for count in dict.fromkeys(cycles) if count >= least]
