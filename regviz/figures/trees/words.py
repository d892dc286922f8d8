"""A tree's questions and answers as text."""

import math

from regviz import text
from regviz.data.sample import Sample
from regviz.models.capabilities import Fork


def input_name(data: Sample, column: int) -> str:
    return data.inputs[column].plain_name if data.plots_input(column) else data.input_names[column]


def is_indicator(data: Sample, column: int) -> bool:
    return column >= data.width - data.indicators


def question(data: Sample, fork: Fork) -> tuple[str, ...]:
    """From the fullest wording to the briefest. Its "yes" is on the left."""
    name = input_name(data, fork.input)
    if is_indicator(data, fork.input):
        return name.replace(" = ", " ≠ ", 1), f"not {name.partition(' = ')[2]}"
    digits = _digits(fork.threshold, *fork.room)
    shown = data.inputs[fork.input].shown if data.plots_input(fork.input) else text.number
    bound = f"≤ {text.signed(shown(fork.threshold, digits))}"
    brief = name.partition(" (")[0]
    return f"{text.shortened(brief, 24)} {bound}", bound if data.width == 1 else f"{text.shortened(brief, 6)} {bound}"


def answer(data: Sample, value: float) -> tuple[str, ...]:
    digits = _digits(value, *data.ranges[-1])
    return tuple(text.signed(data.output.shown(value, digits - fewer)) for fewer in (0, 1))


def _digits(value: float, low: float, high: float) -> int:
    """Three, and more for values that lie close together far from zero, as years do."""
    return 3 + min(int(math.log10(max(abs(value) / (high - low), 1))), 12) if high > low else 3
