"""Maximising the evidence, which often has several peaks: a scan from long lengths to short, then Newton's method."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from regviz.arrays import Floats
from regviz.models.process.evidence import FLAT, Evidence
from regviz.models.process.kernels import KernelShape
from regviz.models.process.newton import Summit, minimised
from regviz.models.process.periods import likely_periods

_LONGEST = 8.0  # times the extent of x
_FEW = 60  # places, whose every length is tried, and in finer steps
_MANY = 500  # places, which leave no doubt of a season
_LEVEL_STEP = math.log(10) / 2
_HIGHEST_LEVEL = 9.0
_MOST_CLIMBS = 5
_MOST_PERIODS = 3
_SEASONS = ((0.05, 0.01), (0.5, 0.05), (5.0, 0.5))  # sizes of the season and the wander to start from
_TIE = 1e-7
_LEVEL = 0.1
_HOPELESS = 10.0  # below the best log evidence, on top of all that a finer curve could gain


class Trial(NamedTuple):
    cost: float
    shape: KernelShape
    level: float


class Found(NamedTuple):
    summits: list[Summit]  # the best first
    gain: float  # in log evidence, over no signal at all; infinite if the signal is set
    cut_short: bool  # shorter lengths, which so many places cannot be fitted with, might do better
    trials: list[Trial]


def search(evidence: Evidence) -> Found:
    """Exact copies of points make the evidence grow without end as the noise goes to 0, for a curve of spikes.

    That is no peak. So the search then counts each point once, and climbs the true evidence from what it finds.
    """
    if evidence.noise is not None or not evidence.places.has_only_copies or len(evidence.places) <= evidence.unknowns:
        return _searched(evidence)
    found = _searched(evidence.without_copies())
    if not found.gain:
        return found
    return found._replace(summits=[minimised(evidence, evidence.rounding, found.summits[0].point, *evidence.bounds())])


def _searched(evidence: Evidence) -> Found:
    scans = [_Scan(evidence, shape) for shape in _families(evidence)]
    flat, summits = _without_signal(evidence), list[Summit]()
    margin = 5 + evidence.places.points / 4  # what a peak may lose by lying between two trials
    for trial in sorted(peak for scan in scans for peak in scan.peaks())[:_MOST_CLIMBS]:
        if not summits or trial.cost < min(summit.cost for summit in summits) + margin:
            summits.append(climbed(evidence, evidence.point(trial.shape, trial.level), summits))
    summits.sort(key=lambda summit: summit.cost)
    if flat is not None and flat.cost < summits[0].cost + _TIE:
        summits.insert(0, flat)
    gain = math.inf if flat is None else flat.cost - summits[0].cost
    return Found(summits, gain, any(scan.cut_short for scan in scans), [t for scan in scans for t in scan.trials])


def climbed(evidence: Evidence, start: Floats, known: Sequence[Summit] = ()) -> Summit:
    low, high = evidence.bounds()
    summit = minimised(evidence, evidence.rounding, start, low, high, known)
    if not summit.sharp and evidence.has_level:  # where the noise is far too small to matter, there is no slope back
        trial = _best_level(evidence, evidence.shape_at(summit.point), float(summit.point[-1]), every=True)
        if trial.cost < summit.cost - 1e-3:
            again = minimised(evidence, evidence.rounding, evidence.point(trial.shape, trial.level), low, high)
            return min(summit, again, key=lambda each: each.cost)
    return summit


def _without_signal(evidence: Evidence) -> Summit | None:
    """It wins a tie with a length so short that the curve is the mean with a spike at every point."""
    if evidence.signal is not None:
        return None
    point = evidence.point(evidence.usual, max(FLAT, evidence.least_level))
    return Summit(point, float(evidence(point[None])[0]), False)


def _families(evidence: Evidence) -> list[KernelShape]:
    """A shape for each scan along the length."""
    usual, names, seasonal = evidence.usual, evidence.names, evidence.kernel.measures_length
    shapes = [usual]
    if "period" in names:
        periods = likely_periods(evidence.places, evidence.most_cycles, trend=seasonal)
        shapes = [usual._replace(period=period) for period in periods]
        if len(evidence.places) > _FEW:
            trials = sorted(_best_level(evidence, shape, -2.0) for shape in shapes)
            shapes = [trial.shape for trial in trials[:_MOST_PERIODS]]
    sizes = [{n: size for n, size in zip(("season", "wander"), pair, strict=True) if n in names} for pair in _SEASONS]
    varied = dict.fromkeys(shape._replace(**size) for shape, size in product(shapes, sizes))
    if len(varied) > len(shapes) and len(evidence.places) > _FEW:
        trials = sorted(_best_level(evidence, shape, -2.0) for shape in varied)
        return [trial.shape for trial in trials[: 1 if len(evidence.places) > _MANY else 2]]
    return list(varied)


class _Scan:
    """The best level at each length."""

    def __init__(self, evidence: Evidence, shape: KernelShape) -> None:
        self._evidence, self.trials, self.cut_short = evidence, list[Trial](), False
        self._finer_gains: dict[Trial, float] = {}
        for length in self._lengths(shape):
            if self._is_hopeless():
                break
            if length < evidence.solver.least_length and self.trials:
                self.cut_short = self._finer_gain() > _HOPELESS or min(self.trials) is self.trials[-1]
                break
            level = self.trials[-1].level if self.trials else -8.0
            self.trials.append(_best_level(evidence, shape._replace(length=length), level))
        if len(evidence.places) > _FEW and not evidence.kernel.repeats:
            self._refine()

    def _refine(self) -> None:
        """A narrow peak can hide between two lengths an octave apart, so those near the top get a third between."""
        near = min(self.trials).cost + 3 + self._evidence.places.points**0.5 / 4
        for longer, shorter in list(pairwise(self.trials)):
            if (better := min(longer, shorter)).cost < near and shorter.shape.length < 1 / 4:
                between = longer.shape._replace(length=longer.shape.length / 2**0.5)
                self.trials.append(_best_level(self._evidence, between, better.level))
        self.trials.sort(key=lambda trial: -trial.shape.length)

    def _lengths(self, shape: KernelShape) -> Iterator[float]:
        evidence, (least, usual) = self._evidence, self._evidence.places.spacing
        if "length" not in evidence.names:
            yield shape.length
            return
        few = len(evidence.places) <= _FEW
        shortest = max(least / 3, usual / 64) if few else usual / 3
        if evidence.kernel.repeats:  # what is faster than a season is left to its wander
            shortest = shape.period / 2 if evidence.kernel.measures_length else 0.02
        length = _LONGEST
        while length >= min(shortest, 1):
            yield length
            length /= 4 if len(evidence.kernel.settings) > 2 else 2**0.5 if few else 2

    def _is_hopeless(self) -> bool:
        if len(self._evidence.places) <= _FEW or not self.trials:
            return False
        behind = self.trials[-1].cost - min(self.trials).cost - _HOPELESS
        return behind > 0 and self._evidence.places.in_a_line and behind > 2 * self._finer_gain()

    def _finer_gain(self) -> float:
        """What the best trial's residuals could still yield: Whittle's likelihood ratio for more power below a
        frequency than above it, at the best such frequency. For white noise it is about 3."""
        evidence, places, best = self._evidence, self._evidence.places, min(self.trials)
        if best not in self._finer_gains:
            ratio = float(evidence.ratios(np.array(best.level)))
            residuals = places.y - evidence.solver.smoothed(best.shape, ratio)
            order = slice(None) if evidence.kernel.measures_length else np.argsort(places.x[:, 0] % best.shape.period)
            power = np.abs(np.fft.rfft((places.roots * residuals)[order])[1:]) ** 2 + 1e-300
            below = np.arange(1, len(power))
            slow, fast = np.cumsum(power)[:-1] / below, np.cumsum(power[:0:-1])[::-1] / below[::-1]
            gains = below * np.log(power.mean() / slow) + below[::-1] * np.log(power.mean() / fast)
            self._finer_gains[best] = float(gains[slow > fast].max(initial=0.0))
        return self._finer_gains[best]

    def peaks(self) -> list[Trial]:
        costs = [math.inf, *(trial.cost for trial in self.trials), math.inf]
        around = zip(self.trials, costs, costs[2:], strict=False)
        found = [trial for trial, before, after in around if trial.cost < before - _TIE and trial.cost <= after + _TIE]
        # Two peaks can be so close in height and place that the scan shows one broad top.
        level = [trial for trial in self.trials if trial.cost < min(costs) + _LEVEL]
        return list(dict.fromkeys((*found, level[0], level[-1]) if level else self.trials[:1]))


def _best_level(evidence: Evidence, shape: KernelShape, near: float, *, every: bool = False) -> Trial:
    """Of every level on a grid if that is quick, and otherwise by walking downhill from one that is near."""
    if not evidence.has_level:
        return Trial(float(evidence.costs(shape, np.zeros(1))[0]), shape, 0.0)
    small, least = evidence.solver.is_small(shape), evidence.least_level
    step = _LEVEL_STEP if small else 2 * _LEVEL_STEP
    levels = np.arange(least, max(_HIGHEST_LEVEL, least + 3 * step), step)
    if small or every:
        costs = evidence.costs(shape, levels)
    else:
        costs, best, tried = np.full(len(levels), np.inf), int(np.abs(levels - near).argmin()), set[int]()
        while untried := [i for i in (best, best + 1, best - 1) if 0 <= i < len(levels) and i not in tried]:
            tried.add(index := untried[0])
            costs[index] = evidence.costs(shape, levels[index : index + 1])[0]
            best = index if costs[index] < costs[best] else best
    best = int(costs.argmin())
    cost, level = float(costs[best]), float(levels[best])
    if 0 < best < len(levels) - 1 and 0 < (bend := float(costs[best - 1] + costs[best + 1]) - 2 * cost) < math.inf:
        slope = float(costs[best + 1] - costs[best - 1]) / 2  # the foot of a parabola through the three
        cost, level = cost - slope**2 / (2 * bend), level - step * slope / bend
    as_good = levels[costs < cost + 0.02]
    if len(as_good) > 2:  # on a plateau, start from its edge
        level = float(as_good[np.abs(as_good).argmin()])
    return Trial(cost, shape, level)
