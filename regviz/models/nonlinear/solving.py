"""One fit, and every fold's."""

import threading
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from regviz import text
from regviz.arrays import Floats, Ints
from regviz.errors import InputError
from regviz.models.naming import Naming
from regviz.models.nonlinear.descent import descend, settle
from regviz.models.nonlinear.newton import of_each_fold, to_the_bottom
from regviz.models.nonlinear.plan import Plan
from regviz.models.nonlinear.search import plainest, valleys, with_best_jumps, with_signs_of
from regviz.models.nonlinear.surface import ErrorSurface
from regviz.models.nonlinear.tangent import Tangent
from regviz.models.nonlinear.trust_region import walk
from regviz.models.partition import Partition
from regviz.models.weights import Weights
from regviz.work import blocks

MOST_FOLD_ROWS = 10**8  # folds times points
_OF_A_FIT, _OF_A_FOLD = 1e-12, 1e-8  # the gain, as a share of the SSE, of the step that is taken last
_MOST_STEPS, _MOST_FOLD_STEPS = 400, 40
_MOST_REMEMBERED, _LARGEST_REMEMBERED = 4, 2**22  # solutions, and bytes of points


@dataclass(frozen=True, eq=False)
class Bottoms:
    """In working parameters."""

    plan: Plan
    anchors: tuple[float, ...]
    places: Floats  # the fit, then the bottoms of any other valleys
    path: Floats | None = None  # from the start values, if there were any
    rank: int = 0  # set by `as_a_start`


def surface_of(
    plan: Plan, anchors: tuple[float, ...], x: Floats, y: Floats, weights: Weights, labels: Ints | None = None
) -> ErrorSurface:
    roots = None if weights is None else np.sqrt(weights / weights.max())
    return ErrorSurface(plan, plan.features(x, anchors), y, roots, labels)


_remembered: OrderedDict[object, Bottoms] = OrderedDict()
_remembering = threading.Lock()


def found_for(
    plan: Plan, start: Mapping[str, float], x: Floats, y: Floats, weights: Weights, naming: Naming
) -> Bottoms:
    """The curve and its score ask for the same fit, so the last few are kept by their points' values."""
    if x.nbytes > _LARGEST_REMEMBERED:
        return _found(plan, start, x, y, weights, naming)
    key = plan, tuple(start.items()), x.tobytes(), y.tobytes(), None if weights is None else weights.tobytes()
    if (found := _remembered.get(key)) is None:
        found = _found(plan, start, x, y, weights, naming)
        with _remembering:
            _remembered[key] = found
            if len(_remembered) > _MOST_REMEMBERED:
                _remembered.popitem(last=False)
    return found


@np.errstate(all="ignore")
def _found(plan: Plan, start: Mapping[str, float], x: Floats, y: Floats, weights: Weights, naming: Naming) -> Bottoms:
    anchors = plan.anchors(x)
    surface = surface_of(plan, anchors, x, y, weights)
    given = plan.working(np.array([[start.get(name, np.nan) for name in plan.curve.names]]), anchors)
    if len(start) == plan.count:
        path = [given[0]]
        if (place := to_the_bottom(surface, given[0], _OF_A_FIT, path)) is None:
            path = [given[0] if np.isfinite(surface.sse(given)[0]) else surface.projected(np.nan_to_num(given))[0][0]]
            if not np.isfinite(surface.sse(path[0][None])[0]):
                raise _no_value(surface, given, x, naming, "with these start values" * bool(start))
            path.append(place := _downhill(surface, path))
        return Bottoms(plan, anchors, place[None], np.array(path) if start else None)
    held = {index: float(given[0, index]) for index in plan.nonlinear if np.isfinite(given[0, index])}
    if not len(places := _searched(surface, held)):
        raise _no_value(surface, np.ones((1, plan.count)), x, naming, "with any parameters that were tried")
    return Bottoms(plan, anchors, places)


def _searched(surface: ErrorSurface, held: Mapping[int, float], to_beat: float = np.inf) -> Floats:
    """A valley with no clear bottom is often a limit of the formula, as when two terms merge. It then looks again."""
    places = valleys(surface, held, again=(again := to_beat < np.inf))
    if not len(places := places[surface.sse(places) < to_beat]):
        return places
    place = with_best_jumps(surface, plainest(surface, places[0]))
    if (bottom := to_the_bottom(surface, place, _OF_A_FIT)) is not None:
        return np.vstack((bottom, places[1:]))
    places[0] = _settled(surface, place)
    plan, sse = surface.plan, surface.sse(places[:1])[0]
    if again or len(plan.nonlinear) - len(plan.waves) < 2 or not sse > 1e8 * surface.rounding:
        return places
    if (tangent := Tangent.at(surface, places[0])).is_level(surface.rounding) and not tangent.unfixed.any():
        return places
    others = _searched(surface, held, sse * (1 - 1e-6))
    return others if len(others) else places


def _no_value(surface: ErrorSurface, place: Floats, x: Floats, naming: Naming, when: str) -> InputError:
    blamed = [~np.isfinite(values) for values in (*surface.features, surface.residuals(place)[0])]
    row = next((int(rows.argmax()) for rows in blamed if rows.any()), None)
    used = surface.plan.curve.used
    where = "at some point" if row is None or not used else f"where {naming.place(x[row], used)}"
    return InputError(f"The formula has no finite value {where}{', ' * bool(when)}{when}.")


def _downhill(surface: ErrorSurface, path: list[Floats]) -> Floats:
    """From start values, which may be far from the bottom. If short steps get stuck, it tries variable projection."""
    if not surface.plan.count:
        return path[0]
    start, other = path[0], path[:1]
    place = _finished(surface, walk(surface, start, _MOST_STEPS, 1e-6, path), path)
    tangent = Tangent.at(surface, place)
    if tangent.unfixed.any() or not tangent.is_level(surface.rounding):
        near = descend(surface, start[None], _MOST_STEPS, 1e-6, damping=1e-3, projected=True, path=other)
        lower = _finished(surface, near.places[0], other)
        if surface.sse(lower[None])[0] < tangent.sse * (1 - 1e-6):
            place, path[:] = lower, other
    return with_signs_of(start, surface, with_best_jumps(surface, place))


def _finished(surface: ErrorSurface, place: Floats, path: list[Floats] | None = None) -> Floats:
    bottom = to_the_bottom(surface, place, _OF_A_FIT, path)
    return _settled(surface, place, path) if bottom is None else bottom


def _settled(surface: ErrorSurface, place: Floats, path: list[Floats] | None = None) -> Floats:
    place = np.asarray(settle(surface, place[None], _MOST_STEPS // 4, _OF_A_FIT, path=path).places[0])
    for _ in range(12 if _is_delicate(surface, place) else 0):
        trials = place + np.outer(4.0 ** -np.arange(5), Tangent.at(surface, place).step)
        sse = surface.sse(np.vstack((place, trials)))
        if not (best := int(np.argmin(sse))):
            break
        place = trials[best - 1]
    return place


def _is_delicate(surface: ErrorSurface, place: Floats) -> bool:
    """Whether normal equations cannot tell the linear terms apart, as with a cubic in years."""
    plan = surface.plan
    if (count := len(plan.linear)) < 3:
        return False
    gram = surface.products(plan.columns, place[None], count)[0, :count, :count]
    scales = (gram.diagonal() + 1e-290) ** -0.5
    return bool(np.linalg.eigvalsh(np.nan_to_num(gram * scales * scales[:, None]))[0] < 1e-10)


def _ranks(surface: ErrorSurface, places: Floats, folds: Ints | None = None) -> Ints:
    """How many directions the points fix at each place, as far as normal equations can tell."""
    count = surface.plan.count
    grams = surface.products(surface.plan.slopes, places, count, folds)[:, :count, :count]
    scales = (grams.diagonal(0, 1, 2) + 1e-290) ** -0.5
    scaled = np.nan_to_num(grams * scales[:, None] * scales[:, :, None], posinf=0, neginf=0)
    ranks: Ints = (np.linalg.eigvalsh(scaled) > 1e-13).sum(axis=1)
    return ranks


@np.errstate(all="ignore")
def as_a_start(whole: Bottoms, x: Floats, y: Floats, weights: Weights) -> Bottoms:
    """For `refitted`, from the points that it was found on."""
    return replace(whole, rank=int(_ranks(surface_of(whole.plan, whole.anchors, x, y, weights), whole.places[:1])[0]))


@np.errstate(all="ignore")
def refitted(whole: Bottoms, x: Floats, y: Floats, weights: Weights) -> Bottoms | None:
    """For some of the points that `whole` was found on. It starts from the valley that suits them best.

    None if they fix less than all the points do: what they leave free would keep the held-out points' own values.
    """
    surface = surface_of(whole.plan, whole.anchors, x, y, weights)
    if _ranks(surface, whole.places[:1])[0] < whole.rank:
        return None
    place = whole.places[np.argmin(surface.sse(whole.places))]
    if whole.plan.jumps or _is_delicate(surface, place):
        return replace(whole, places=_finished(surface, with_best_jumps(surface, place))[None], path=None)
    return replace(whole, places=settle(surface, place[None], _MOST_FOLD_STEPS, _OF_A_FOLD).places, path=None)


@np.errstate(all="ignore")
def held_out_together(whole: Bottoms, x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats | None:
    """The predictions of `refitted` for every fold, which descend side by side."""
    plan, labels = whole.plan, partition.labels
    _check_size(partition.count, len(y))
    if not plan.count or plan.jumps:
        return None
    surface = surface_of(plan, whole.anchors, x, y, weights, labels)
    places, done = of_each_fold(surface, whole.places[0], partition)
    chosen = np.zeros(partition.count, np.intp)
    if len(whole.places) > 1:
        squares = np.square(surface.residuals(whole.places))
        chosen = np.argmin([row.sum() - partition.fold_means(row) * partition.sizes for row in squares], axis=0)
        done &= chosen == 0
    if len(slow := np.flatnonzero(~done)):
        fewest = _ranks(surface, whole.places[np.zeros_like(slow)], slow).min()
        if fewest < _ranks(surface, whole.places[:1])[0] or _is_delicate(surface, whole.places[0]):
            return None
        for some in blocks(len(slow), 64):
            folds = slow[some]
            places[folds] = settle(surface, whole.places[chosen[folds]], _MOST_FOLD_STEPS, _OF_A_FOLD, folds).places
    predictions = plan.value([*places.T[:, labels], *surface.features, y])[0]
    return np.where((labels >= 0) & np.isfinite(predictions), predictions, np.nan)


def _check_size(folds: int, points: int) -> None:
    if folds * points > MOST_FOLD_ROWS:
        raise InputError(
            f"A formula is refitted for each fold, and {folds:,} folds of {points:,} points are too many. "
            f"Use at most {text.counted(max(MOST_FOLD_ROWS // points, 2), 'fold')}."
        )
