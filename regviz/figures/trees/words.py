"""A tree's questions and answers as text."""

import math
from contextlib import suppress

from regviz import text
from regviz.data.sample import Sample
from regviz.data.variable import Variable
from regviz.errors import InputError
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
    bound = f"≤ {_threshold(data.inputs[fork.input] if data.plots_input(fork.input) else Variable(name), fork)}"
    brief = name.partition(" (")[0]
    return f"{text.shortened(brief, 24)} {bound}", bound if data.width == 1 else f"{text.shortened(brief, 6)} {bound}"


def answer(data: Sample, value: float) -> tuple[str, ...]:
    """Three digits or two, and more for values that lie close together far from zero, as years do."""
    low, high = data.ranges[-1]
    more = min(int(math.log10(max(abs(value) / (high - low), 1))), 12) if high > low else 0
    return tuple(text.signed(data.output.shown(value, digits + more)) for digits in (3, 2))


def _threshold(variable: Variable, fork: Fork) -> str:
    """With enough digits to part the points as the tree does."""
    for digits in range(3, 16):
        words = variable.shown(fork.threshold, digits)
        with suppress(InputError):  # a logarithm may stand for more or less than a float can hold
            if fork.gap[0] < variable.read(words) < fork.gap[1]:
                break
    return text.signed(words)
