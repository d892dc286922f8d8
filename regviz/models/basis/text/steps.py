"""Step functions, named by the intervals on which they are 1."""

import re
from collections.abc import Sequence
from itertools import pairwise

from regviz import text
from regviz.models.inference.wording import digits_for

_STEP = re.compile(r"x (?P<outer>[<≥] .+)|(?P<low>.+) ≤ x < (?P<high>.+)")


def step_interval(name: str) -> str | None:
    """The interval alone, as in "[2, 4)", from an expansion's name for a step. None for any other function."""
    found = _STEP.fullmatch(name)
    return found and (found["outer"] or f"[{found['low']}, {found['high']})")


def step_names(name: str, edges: Sequence[float], is_date: bool) -> tuple[str, ...]:
    """`edges` includes the two ends of the data, beyond which the outer steps continue."""
    if len(edges) == 2:
        return (f"any {name}",)
    digits = digits_for(max(map(abs, edges)), min(high - low for low, high in pairwise(edges)), 4)
    knots = [text.value(knot, is_date, digits) for knot in edges[1:-1]]
    return f"{name} < {knots[0]}", *(f"{a} ≤ {name} < {b}" for a, b in pairwise(knots)), f"{name} ≥ {knots[-1]}"
