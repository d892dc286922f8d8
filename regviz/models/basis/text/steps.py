"""Step functions, named by the intervals on which they are 1."""

from collections.abc import Sequence
from itertools import pairwise

from regviz import text
from regviz.models.inference.wording import digits_for


def step_names(name: str, edges: Sequence[float], is_date: bool) -> tuple[str, ...]:
    """`edges` includes the two ends of the data, beyond which the outer steps continue."""
    if len(edges) == 2:
        return (f"any {name}",)
    digits = digits_for(max(map(abs, edges)), min(high - low for low, high in pairwise(edges)), 4)
    knots = [text.value(knot, is_date, digits) for knot in edges[1:-1]]
    return f"{name} < {knots[0]}", *(f"{a} ≤ {name} < {b}" for a, b in pairwise(knots)), f"{name} ≥ {knots[-1]}"
