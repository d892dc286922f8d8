"""The models as short NumPy functions, for export."""

from regviz.models.capabilities import Script
from regviz.models.local.kernels import LEAST_EXPONENT
from regviz.models.local.polynomials import SINGULAR
from regviz.models.local.rounding import EPSILON, OF_COORDINATES, OF_DISTANCE
from regviz.models.local.weighting import UNDERFLOW, Weighting
from regviz.models.scaling import Scaling

_ROUNDING = f"{OF_COORDINATES / EPSILON:g} * eps"


def smoother_script(weighting: Weighting, scaling: Scaling | None) -> Script:
    setup = [
        "X, y, own = np.asarray(X, float), np.asarray(y, float), np.broadcast_to(w, len(y))",
        "eps = np.finfo(float).eps",
    ]
    setup.append("varies = (X != X[:1]).any(axis=0)  # a constant input adds no rounding")
    if scaling is None:
        measure = ["d = np.hypot.reduce(X - x, axis=1)  # distances", "size = np.abs(x) @ varies"]
    else:
        setup += [f"centre = np.array({list(scaling.centre)})", f"spread = np.array({list(scaling.spread)})"]
        measure = [
            "d = np.hypot.reduce((X - x) / spread, axis=1)  # distances in z-scores",
            "size = (np.abs(x) + np.abs(centre)) / spread @ varies",
        ]
    if weighting.width is not None:
        setup.append(f"width = {weighting.width!r}")
    else:
        count = f"min({weighting.k}, len(y))"
        if weighting.span is not None:
            count = f"int(np.ceil({weighting.span!r} * (1 - 1e-14) * len(y)))"
        setup.append(f"k = {count}")
        measure.append("width = np.sort(d)[k - 1]")
    measure.append(f"tie = {_ROUNDING} * size + {OF_DISTANCE!r} * width  # rounding in a distance")
    point = [*measure, *_weights(weighting), "w = w * own  # the points' own weights", *_prediction(weighting)]
    lines = [
        "def fit(X, y, w=1.0):",
        *(f"    {line}" for line in setup),
        "",
        "    def predict_one(x):",
        *(f"        {line}" for line in point),
        "",
        "    return lambda X: np.array([predict_one(x) if len(y) else np.nan for x in np.asarray(X, float)])",
    ]
    return Script("\n".join(lines) + "\n")


def _weights(weighting: Weighting) -> list[str]:
    if weighting.exactly_k:
        lines = [
            "nearer, tied = d < width - tie, np.abs(d - width) <= tie",
            "w = nearer + tied * (k - nearer.sum()) / tied.sum()  # ties share what is left of k",
        ]
        if weighting.by_distance:
            lines += [f"here = d <= {_ROUNDING} * size", "w = w * here if here.any() else w / d"]
        return lines
    if weighting.kernel.flat:
        return ["w = 1.0 * (d <= width + tie)"]
    if weighting.kernel.compact:
        shape = f"1 - (d / width) ** {weighting.kernel.power}"
        shape = f"({shape}) ** {weighting.kernel.times}" if weighting.kernel.times > 1 else shape
        lines = [f"w = np.where(d < width - tie, {shape}, 0)"]
    else:
        lines = [
            "excess = (d - d.min()) / width * (d + d.min()) / width / 2  # keeps some weight from underflow",
            f"if d.min() > {UNDERFLOW:g} * width:",
            f"    excess[d <= d.min() * (1 + {OF_DISTANCE!r}) + tie] = 0",
            f"w = np.exp(-excess) * (excess < {-LEAST_EXPONENT:g})",
        ]
    if weighting.width is not None:
        return lines
    nearest = [
        "if d.min() >= width - tie or width <= tie:",
        "    return np.average(y, weights=own * (d <= d.min() + tie))",
    ]
    return [*(nearest if weighting.kernel.compact else ["if width <= tie:", nearest[1]]), *lines]


def _prediction(weighting: Weighting) -> list[str]:
    mean = "return w @ y / w.sum() if w.any() else np.nan"
    if not weighting.degree:
        return [mean]
    lines = [
        "t = np.vstack([X, x]) - X[w.argmax()]  # the last row is x itself",
        f"clear = np.abs(t[:-1]) > {_ROUNDING} * np.abs(X)",
        "t *= 2 * w @ (t[:-1] ** 2 * clear) > w @ t[:-1] ** 2  # what varies by rounding is constant",
        "designs = [np.column_stack([np.ones(len(t)), t])]",
    ]
    if weighting.degree == 2:
        lines += [
            "i, j = np.triu_indices(len(x))",
            "s = t - t[(w * t[:-1, 0] ** 2).argmax()] if len(x) == 1 else t  # keeps tiny weights exact",
            "designs.insert(0, np.column_stack([designs[0], t[:, i] * s[:, j]]))",
        ]
    return [
        *lines,
        "for design in designs:  # a singular fit falls to the next lower degree",
        "    weighted = design[:-1].T * w",
        "    gram = weighted @ design[:-1]",
        "    unit = np.sqrt(gram.diagonal()) + 1e-150",
        "    gram = gram / unit / unit[:, None]",
        "    sizes, axes = np.linalg.eigh(gram)",
        f"    if sizes[0] > 0 and (axes**2 @ (1 / sizes)).max() < {1 / SINGULAR:g}:",
        "        return design[-1] / unit @ np.linalg.solve(gram, weighted @ y / unit)",
        mean,
    ]


JOIN_THE_DOTS = Script(
    """def fit(X, y, w=1.0):
    x, group = np.unique(np.asarray(X, float)[:, 0], return_inverse=True)
    means = np.bincount(group, w * y) / np.bincount(group, w * np.ones(len(y)))
    return lambda X: np.interp(np.asarray(X, float)[:, 0], x, means) if len(x) else np.full(len(X), np.nan)
"""
)
