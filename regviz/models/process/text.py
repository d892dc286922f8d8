"""A Gaussian process as formulas, and as a script."""

from typing import TYPE_CHECKING

from regviz.models.basis.text.scripts import array
from regviz.models.capabilities import Formula, Script
from regviz.models.process.kernels import usual_shape
from regviz.models.process.limits import LEAST_RATIO, USUAL_EXTENT, USUAL_NOISE, USUAL_SIGNAL

if TYPE_CHECKING:
    from regviz.models.process.model import GaussianProcess


def process_formulas(model: "GaussianProcess") -> tuple[Formula, ...]:
    kernel = model.covariance
    distance = "d is the distance between two x" + (", each input as its z-score." if model.standardize else ".")
    return (
        Formula(
            "Definition",
            r"f \sim \mathrm{GP}(\bar{y},\ s^2 k)",
            "Before the points are seen, the curve is Gaussian about the mean of y, with the signal s as its SD. "
            "A point is the curve plus noise of SD σ.",
        ),
        Formula("Kernel", f"k(d) = {kernel.latex}", f"{distance} ℓ is the length. {kernel.caption}"),
        Formula(
            "Posterior mean",
            r"\hat{f}(x) = \bar{y} + s^2 k_x^T C^{-1} (y - \bar{y})",
            "C = s²K + σ²I is the covariance of the points, and kₓ holds the kernel between x and each of them.",
        ),
        Formula(
            "Posterior variance",
            r"v(x) = s^2 - s^4 k_x^T C^{-1} k_x",
            "The confidence band is ±1.96 √v, and the prediction band ±1.96 √(v + σ²).",
        ),
        Formula(
            "Log evidence",
            r"-\frac{1}{2} \left( (y - \bar{y})^T C^{-1} (y - \bar{y}) + \ln \det 2 \pi C \right)",
            "How likely the prior makes these points. Settings that you leave alone maximise it.",
        ),
    )


_FIT = """\
def kernel(d, {shape}):
    return {code}


def fit(X, y, w=1.0):  # it weighs every pair of points, and so suits up to a few thousand
    w = np.broadcast_to(w, len(y))
    mean, d = np.average(y, weights=w), cdist({z}, {z})
    r, w, unit = y - mean, w / np.median(w), np.median(w) ** 0.5

    def solved({free}):
        \"""Minus the log marginal likelihood, but for a constant, and the posterior mean.\"""
        {given}n, ratio = len(y) - copies, max({ratio}, {least})
        factor = cho_factor(kernel(d, {shape}) + np.diag(ratio / w))
        alpha = cho_solve(factor, r)
        variance = {variance}
        cost = np.log(np.diag(factor[0])).sum() + (n * np.log(variance) + r @ alpha / variance) / 2
        cost -= copies * np.log(ratio) / 2
        return cost, lambda new: mean + kernel(cdist({new}, {z}), {shape}) @ alpha

"""
_SEARCH = """\
    extent, height = np.linalg.norm(np.ptp({z}, axis=0)) or {extent}, np.abs(r).max()
    if np.ptp(y) == 0:
        return lambda new: np.full(len(new), mean)
    if len(y) <= {unknowns}:  # too few to tune on
        return solved({usual})[1]

{counting}    def cost(logs, copies={copies}):
        return solved(*np.exp(logs), copies=copies)[0]

    def climb(start, *copies):
        simplex = np.clip([start, *(start + np.diag({steps}))], *bounds.T)
        options = {{"initial_simplex": simplex, "xatol": 1e-7, "fatol": 1e-9, "maxfev": 1000}}
        return minimize(cost, simplex[0], copies, method="Nelder-Mead", bounds=bounds, options=options).x

    # The likelihood can have several peaks, so climb from the best few on a grid.
    gap = d[d > 0].min(initial=extent){periods}
    axes = [{axes}]
    bounds = np.log([{bounds}])
    grid = np.log(np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1))
    costs = np.apply_along_axis(cost, -1, grid)
    peaks = costs == minimum_filter(costs, {neighbours})
    starts = grid[peaks][np.unique(costs[peaks].round(6), return_index=True)[1][:5]]
    runners_up = grid[~peaks][np.argsort(costs[~peaks])[:4]]
    best = min(map(climb, (*starts, *runners_up)), key=cost)
{flat}{again}    return solved(*np.exp(best))[1]
"""
_FLAT = """\
    flat = np.append(best[:-1], bounds[-1, {end}])  # no signal at all wins a tie
    best = flat if cost(flat) < cost(best) + 1e-7 else best
"""
_COUNTING = """\
    # Exact copies of points would reward a noise of 0 without end, so the search counts each once.
    places = len(np.unique(X, axis=0))
    copies = len(y) - places if {unknowns} < places == len(np.unique(np.c_[X, y], axis=0)) else 0

"""
_AGAIN = "    best = climb(best, 0) if copies{unless_flat} else best\n"
_PERIODS = """
    most = max(extent / np.median(np.diff(np.unique({z}))) / 2, 2) if d.any() else 2
    u, cycles = ({z})[:, 0] / extent, np.arange({least}, most, 1 / 16)
    u = u - u.min()
    power = np.abs(np.exp(2j * np.pi * np.outer(cycles, u)) @ (w * {rest}))
    top = cycles[np.argsort(-power * (power == -minimum_filter(-power, 3)))[:3]]  # a periodogram's peaks
    periods = extent / np.maximum([*top, top[0] / 2, top[0] / 3], {least})"""
_DETRENDED = "(r - np.polyval(np.polyfit(u, r, min(3, len(y) // 4)), u))"


def process_script(model: "GaussianProcess") -> Script:
    kernel, scaling = model.covariance, model.scaling
    spread = "" if scaling is None else f" / {array(scaling.spread)}"
    level = {"signal", "noise"} & set(model.tuned_names)
    free = [name for name in kernel.settings if name in model.tuned_names] + (["ratio"] if len(level) > 1 else [*level])
    given = {name: value for name in model.setting_names if (value := getattr(model, name)) is not None}
    body = _FIT.format(
        shape=", ".join(kernel.settings),
        code=kernel.code,
        z=f"X{spread}",
        new=f"new{spread}",
        free=", ".join((*free, "copies=0")),
        given="".join(f"{name} = {value!r}\n        " for name, value in given.items()),
        ratio="ratio" if "ratio" in free else "(noise / unit / signal) ** 2",
        variance="r @ alpha / n  # the best signal², for ratio = noise² / signal²" if "ratio" in free else "signal**2",
        least=LEAST_RATIO,
    )
    imports = ["from scipy.linalg import cho_factor, cho_solve", "from scipy.spatial.distance import cdist"]
    if not free:
        return Script(f"{body}    return solved()[1]\n", tuple(imports))
    imports[1:1] = ["from scipy.ndimage import minimum_filter", "from scipy.optimize import minimize"]
    return Script(body + _search(model, free, f"X{spread}"), tuple(imports))


def _search(model: "GaussianProcess", free: list[str], z: str) -> str:
    kernel = model.covariance
    usual, seasonal = usual_shape(kernel), kernel.measures_length
    signal = f"{USUAL_SIGNAL} * height" if model.signal is None else repr(model.signal)
    # What stands in for each, the values to try, and its bounds.
    ways = {
        "length": (f"{usual.length!r} * extent", "np.geomspace(gap / 3, 8 * extent, 24)", "gap / 30, 1e4 * extent"),
        "period": (f"{usual.period} * extent", "periods", f"extent / most, extent * {'2 / 3' if seasonal else 1e3}"),
        "season": (f"{usual.season}", "[0.05, 0.5, 5]", "1e-4, 1e3"),
        "wander": (f"{usual.wander}", "[0.01, 0.3]", "1e-5, 1e3"),
        "ratio": (f"{USUAL_NOISE}**2", "np.logspace(-8, 3, 12)", f"{LEAST_RATIO}, {1 / LEAST_RATIO:g}"),
        "signal": (signal, "height * np.logspace(-2, 1, 8)", "1e-5 * height, max(1e5 * NOISE / unit, 10 * height)"),
        "noise": (f"{USUAL_NOISE} * {signal} * unit", "height * unit * np.logspace(-4, 1, 12)",
                  "1e-5 * height * unit, 1e5 * height * unit"),
    }  # fmt: skip
    if kernel.repeats and seasonal:
        ways["length"] = (ways["length"][0], "extent * np.array([0.1, 0.5, 2, 8])", ways["length"][2])
    elif kernel.repeats:
        ways["length"] = (f"{usual.length}", "np.geomspace(0.03, 8, 9)", "0.01, 1e4")
    stand_ins, axes, bounds = zip(*(ways[name] for name in free), strict=True)
    periods = _PERIODS.format(z=z, least=1.5 if seasonal else 0.25, rest=_DETRENDED if seasonal else "r")
    return _SEARCH.format(
        z=z,
        extent=USUAL_EXTENT,
        unknowns=len(model.tuned_names),
        usual=", ".join(stand_ins),
        periods=periods if "period" in free else "",
        axes=", ".join(axes),
        bounds=", ".join(f"({ends})" for ends in bounds).replace("NOISE", repr(model.noise)),
        neighbours=[1 if name == "period" else 3 for name in free],
        steps=[0.002 if name == "period" else 0.3 for name in free],
        copies=0 if model.noise is not None else "copies",
        counting="" if model.noise is not None else _COUNTING.format(unknowns=len(model.tuned_names)),
        again=""
        if model.noise is not None
        else _AGAIN.format(unless_flat="" if model.signal else " and best is not flat"),
        flat=_FLAT.format(end=int("ratio" in free)) if model.signal is None else "",
    )
