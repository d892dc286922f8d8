"""X θ ≈ y: a row for each point, and a column for each basis function."""

from collections.abc import Iterable

import numpy as np

from regviz import text
from regviz.figures.charts import saying
from regviz.figures.figure import Chart, Picture
from regviz.figures.marks import MatrixEquation
from regviz.notation import WEIGHT
from regviz.queries.design_matrix import MOST_ROWS, DesignRows
from regviz.queries.results import Results
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ("selection",)
_MOST_COLUMNS = 10
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def wants(state: State) -> list[DesignRows]:
    picked = tuple(state.pointer.selection[: 2 * MOST_ROWS].tolist())
    return [DesignRows(state.model, state.document.data, picked)]


def picture(state: State, results: Results) -> Picture:
    if (excerpt := results.value(DesignRows)) is None:
        return saying(results.refusal())
    expansion, hand = excerpt.expansion, state.document.hand
    lead, size = int(expansion.intercept is not None), len(expansion.weights)
    count = min(size, _MOST_COLUMNS)
    if hand is not None:
        weights = _written((*hand, *[0.0] * (count + 1))[: count + 1])
    elif state.shows_fit:
        weights = _written((expansion.intercept or 0.0, *expansion.weights[:count]))
    else:
        weights = ("b", *(f"{WEIGHT}{j + 1}".translate(_LOWERED) for j in range(count)))
    functions = excerpt.functions[:, :count]
    if count > 2 and 0.5 < np.abs(functions).max() <= 1:
        functions = functions.round(2)  # a bump's far tail reads better as 0 than as 3e−12
    equation = MatrixEquation(
        (excerpt.count, lead + size),
        ("ones",) * lead + expansion.names[:count],
        tuple(excerpt.rows.tolist()),
        tuple(("1",) * lead + _written(row) for row in functions),
        weights[1 - lead :],
        _written(excerpt.y),
        ones=bool(lead),
        lit=tuple(excerpt.picked.tolist()),
    )
    return Picture([Chart(marks=[equation])])


def _written(values: Iterable[float]) -> tuple[str, ...]:
    return tuple(text.number(value, 3).replace("-", "−") for value in values)
