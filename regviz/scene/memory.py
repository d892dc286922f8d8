"""Counting the bytes that values keep alive, with shared arrays counted once."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

Footprint = dict[int, int]  # the bytes of each large object, by its id
_SMALL_PARTS = 2_000  # an allowance for what is not an array


def footprint(value: object) -> Footprint:
    found: Footprint = {id(value): _SMALL_PARTS}
    seen: set[int] = set()
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, float | int | str) or item is None or id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray) and isinstance(item.base, np.ndarray):
            waiting.append(item.base)
        elif isinstance(size := getattr(item, "nbytes", None), int):
            found[id(item)] = size
        elif isinstance(item, tuple | list):
            waiting.extend(item)
        elif isinstance(item, Mapping):
            waiting.extend(item.values())
        else:
            waiting.extend(getattr(item, "__dict__", {}).values())
    return found


class Ledger:
    """The total size of the footprints that are held."""

    def __init__(self) -> None:
        self.total = 0
        self._holders: Counter[tuple[int, int]] = Counter()

    def hold(self, held: Footprint) -> None:
        for part in held.items():
            self._holders[part] += 1
            if self._holders[part] == 1:
                self.total += part[1]

    def release(self, held: Footprint) -> None:
        for part in held.items():
            self._holders[part] -= 1
            if not self._holders[part]:
                del self._holders[part]
                self.total -= part[1]
