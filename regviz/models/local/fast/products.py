"""Every place's normal equations from matrix products: the kernel's weights times the points' terms."""

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.local.cloud import BLOCK, PointCloud, kth_smallest, select
from regviz.models.local.fast.groups import MOST_INPUTS, PAIRS, Group, groups, medians
from regviz.models.local.fast.moments import from_moments
from regviz.models.local.kernels import Kernel, raised
from regviz.models.local.polynomials import pairs_of, term_count, terms
from regviz.models.local.rounding import EPSILON, slack
from regviz.models.local.weighting import LocalEstimates, Weighting
from regviz.work import blocks

MOST_TERMS = 66
GROUP_SIZES = 4096, 64  # the second is a second try: a smaller group has a nearer centre, so less cancels
# The most that a squared distance may be out, in squared widths. A flat kernel must still see ties as ties.
MOST_ERROR, MOST_ERROR_IF_FLAT = 1e-10, 2e-13


def by_products(
    cloud: PointCloud, weighting: Weighting, at: Floats, folds: Ints | None
) -> tuple[LocalEstimates, Bools]:
    """For a width or a span. Also says where the estimates can be trusted."""
    found, trusted = LocalEstimates.undefined(len(at)), np.zeros(len(at), bool)
    if term_count(at.shape[1], weighting.degree) > MOST_TERMS:
        return found, trusted
    rows = np.arange(len(at))
    for most in GROUP_SIZES:
        for group in groups(cloud, weighting, at[rows], select(folds, rows), cloud.negligible_beyond, most):
            own = rows[group.rows]
            estimates, trusted[own] = _estimates(cloud, weighting, group, at[own])
            found.put(own, estimates)
        rows = rows[~trusted[rows]]
        if len(rows) * len(cloud.y) < PAIRS // 8 or at.shape[1] > MOST_INPUTS:
            break
    return found, trusted


def _estimates(cloud: PointCloud, weighting: Weighting, group: Group, at: Floats) -> tuple[LocalEstimates, Bools]:
    kernel, degree, (left, right) = weighting.kernel, weighting.degree, group.factors()
    magnitude = cloud.magnitude(at)[:, 0] / cloud.unit
    if weighting.width is None:
        k = weighting.neighbours(cloud.sizes(group.folds, len(at)))
        width, kept = _radii(group, left, right, k, magnitude)
        if kernel.compact:
            group, right = group.keeping(kept, group.reach), right.take(kept, axis=1)
    else:
        width = np.full(len(at), weighting.width / cloud.unit)
    margin = slack(magnitude, width) / width
    error = (group.rounding(left, width) + 1e-280) / width**2  # of u², in epsilons
    left = left * ((1 if kernel.compact else -0.5) / width**2)[:, None]

    # The terms are centred on the places, and come from the inputs as they were given.
    origin, unit = medians(at.T), cloud.spread * (cloud.unit * width.min(where=width > 0, initial=1e150))
    sums = _sums(cloud, weighting, group, left, right, margin, origin, unit)
    size = term_count(at.shape[1], degree)
    first, second = pairs_of(size)
    gram = np.empty((size, size, len(at)))
    gram[first, second] = gram[second, first] = sums[: len(first)]

    rounded, places = 8 * np.einsum("jjm->jm", gram), (at.T - origin) / unit
    if degree:  # points that differ by rounding alone are one point
        usual = np.sqrt(rounded[1 : 1 + len(places)] / rounded[0])
        rounded += (
            1e8 * rounded[0] * (terms(usual + slack(np.abs(at.T), 0.0) / unit, degree) - terms(usual, degree)) ** 2
        )
    if kernel.times:  # near the edge, a weight is not much larger than its error
        rounded[0] += 8 * len(group.index)
        rounded *= error / 8
    elif not kernel.compact and group.reach < np.inf:  # the points left out
        beyond = len(cloud.y) / EPSILON * np.exp(-0.5 * (group.reach / width) ** 2)
        rounded += beyond * terms(np.abs(places) + group.reach * cloud.unit * cloud.spread / unit, degree) ** 2
    found, trusted = from_moments(gram, sums[len(first) :], terms(places, degree), rounded, 1 / cloud.heaviest)
    return found, trusted & (margin < 0.1) & (EPSILON * error < (MOST_ERROR_IF_FLAT if kernel.flat else MOST_ERROR))


def _radii(group: Group, left: Floats, right: Floats, k: Ints, magnitude: Floats) -> tuple[Floats, Ints]:
    """The distance from each place to its k-th nearest point, and the candidates that are as near to some place."""
    radii, needed = np.empty(len(k)), np.zeros(len(group.index), bool)
    room = np.empty((min(max(len(right), PAIRS // 2 // len(needed)), len(k)), len(needed)))
    for block in blocks(len(k), len(room)):
        squares = np.matmul(left[block], right, out=room[: block.stop - block.start])
        group.leave_out(squares, block, np.s_[:], np.inf)
        radii[block] = radius = np.sqrt(np.abs(kth_smallest(squares, k[block, None])[:, 0]))
        needed |= (squares <= ((radius + 2 * slack(magnitude[block], radius)) ** 2)[:, None]).any(axis=0)
    return radii, np.flatnonzero(needed)


def _sums(
    cloud: PointCloud,
    weighting: Weighting,
    group: Group,
    left: Floats,
    right: Floats,
    margin: Floats,
    origin: Floats,
    unit: Floats,
) -> Floats:
    """For each place, the upper triangle of Φᵀ K Φ and then Φᵀ K y, a tile of pairs at a time."""
    size = term_count(len(origin), weighting.degree)
    first, second = pairs_of(size)
    sums = np.zeros((len(left), len(first) + size))
    down = min(len(left), 256 if size < 8 else 1024)
    across = max(BLOCK // down, 256)
    room = np.empty(down * min(across, len(group.index)))
    # exp is slow where it underflows.
    steep = (np.sqrt(-left[:, -2]) + np.sqrt(-left[:, -1] * right[-1].max(initial=0))).max() ** 2 > 600
    for stretch in blocks(len(group.index), across * max(1, 4 * BLOCK // across // sums.shape[1])):
        index = group.index[stretch]
        design = (
            terms((cloud.raw.take(index, axis=0).T - origin) / unit, weighting.degree)
            if size > 1
            else np.ones((1, len(index)))
        )
        heavier = design if cloud.sample_weight is None else design * (cloud.sample_weight[index] / cloud.heaviest)
        features = np.empty((sums.shape[1], len(index)))
        for j, row in enumerate(np.flatnonzero(first == second).tolist()):
            np.multiply(design[j:], heavier[j], out=features[row : row + size - j])
        np.multiply(heavier, cloud.y[index], out=features[-size:])
        for tile in blocks(len(index), across):
            columns = slice(stretch.start + tile.start, stretch.start + tile.stop)
            for rows in blocks(len(left), down):
                shape = rows.stop - rows.start, tile.stop - tile.start
                squares = np.matmul(left[rows], right[:, columns], out=room[: shape[0] * shape[1]].reshape(shape))
                weights = _weights(weighting.kernel, squares, margin[rows, None], steep)
                group.leave_out(weights, rows, columns, 0.0)
                # Two columns are quicker one at a time.
                sums[rows] += weights @ features[:, tile].T if size > 1 else np.matvec(weights, features[:, tile]).T
    return np.ascontiguousarray(sums.T)


def _weights(kernel: Kernel, squares: Floats, margin: Floats, steep: bool) -> Floats:
    """From u², or for the Gaussian from −u²/2, which it overwrites."""
    if not kernel.compact:
        bells: Floats = np.exp(squares.clip(-600.0, 0.0, out=squares) if steep else squares, out=squares)
        return bells
    if kernel.flat:
        return np.less_equal(squares, (1 + margin) ** 2, out=squares)
    inside = squares < (1 - margin) ** 2
    squares.clip(0.0, 1.0, out=squares)
    if kernel.power == 3:
        squares *= np.sqrt(squares)
    np.subtract(1, squares, out=squares)
    squares *= inside
    return raised(squares, kernel.times)
