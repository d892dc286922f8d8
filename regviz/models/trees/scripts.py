"""Trees in a few lines of NumPy, for the script that is copied."""

from collections.abc import Sequence

from regviz.models.capabilities import Script

_GROW = '''\
def grow(X, y, w, depth, leaf, by_hand={}, node=1):
    """A regression tree, as a function. Ties go to the first input, then the lowest threshold."""
    mean, splits = np.average(y, weights=w), []
    for j in range(X.shape[1] if depth > 0 and np.ptp(y) > 0 else 0):
        order = np.argsort(X[:, j])
        x, pull, left = X[order, j], np.cumsum((w * (y - mean))[order]), np.cumsum(w[order])
        right = np.cumsum(w[order][::-1])[::-1]
        for i in range(leaf - 1, len(y) - leaf):
            if x[i] < x[i + 1]:
                middle = (x[i] + x[i + 1]) / 2 + 9e-16 * max(-x[i], x[i + 1])  # within rounding goes left
                gain = pull[i] ** 2 * (1 / left[i] + 1 / right[i + 1])
                splits.append((gain, j, middle if middle < x[i + 1] else x[i]))
    if not splits:
        return lambda X: np.full(len(X), mean)
    enough = max(splits)[0] * (1 - 1e-10) - 1e-22 * (w @ (y - mean) ** 2)
    j, threshold = next(split[1:] for split in splits if split[0] >= enough)
    if node in by_hand and leaf <= np.sum(X[:, by_hand[node][0]] <= by_hand[node][1]) <= len(y) - leaf:
        j, threshold = by_hand[node]
    low, high = (
        grow(X[side], y[side], w[side], depth - 1, leaf, by_hand, 2 * node + k)
        for k, side in enumerate((X[:, j] <= threshold, X[:, j] > threshold))
    )
    return lambda X: np.where(X[:, j] <= threshold, low(X), high(X))


def fit(X, y, w=1.0):
    w = w * np.ones(len(y))
'''


def tree_script(depth: int, leaf: int, splits: Sequence[tuple[int, int, float]]) -> Script:
    by_hand = {node: (column - 1, threshold) for node, column, threshold in splits}
    placed = f", {by_hand=}" if by_hand else ""
    return Script(f"{_GROW}    return grow(X, y, w, depth={depth}, leaf={leaf}{placed})")


def forest_script(trees: int, depth: int | None, leaf: int, seed: int) -> Script:
    return Script(f"""{_GROW}\
    order, trees = np.lexsort((w, y, *X.T[::-1])), []  # so that the order of the rows does not matter
    for draws in np.random.default_rng({seed}).random(({trees}, len(y))):
        counts = np.bincount(order[(draws * len(y)).astype(int)], minlength=len(y))
        bag = counts > 0
        trees.append(grow(X[bag], y[bag], (w * counts)[bag], depth={"np.inf" if depth is None else depth}, leaf={leaf}))
    return lambda X: np.mean([tree(X) for tree in trees], axis=0)""")


def boosting_script(trees: int, depth: int, leaf: int, rate: float) -> Script:
    return Script(f"""{_GROW}\
    start, rate, trees = np.average(y, weights=w), {rate!r}, []
    residuals = y - start
    for _ in range({trees}):
        trees.append(grow(X, residuals, w, depth={depth}, leaf={leaf}))
        residuals = residuals - rate * trees[-1](X)
    return lambda X: start + rate * sum((tree(X) for tree in trees), np.zeros(len(X)))""")
