"""Bootstrap samples. The first trees of a larger forest have the samples of a smaller one."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

_MOST_KEPT = 500_000


def bags(seed: int, n: int, trees: slice) -> NDArray[np.uint8]:
    """(trees, n): how often each tree's n draws hit each point. Folds of one size have the same."""
    small = n * (trees.stop - trees.start) <= _MOST_KEPT
    return (_recent if small else _drawn)(seed, n, trees.start, trees.stop)


def _drawn(seed: int, n: int, first: int, end: int) -> NDArray[np.uint8]:
    bits = np.random.PCG64(seed).advance(first * n)  # a float takes one step
    draws = (np.random.Generator(bits).random((end - first, n)) * n).astype(np.intp)
    draws += np.arange(end - first)[:, None] * n
    return np.bincount(draws.ravel(), minlength=draws.size).astype(np.uint8).reshape(draws.shape)


_recent = lru_cache(maxsize=16)(_drawn)
