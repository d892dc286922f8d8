"""Each kind of learning problem as a small picture: its data, and what is learnt from them."""

from collections.abc import Callable
from functools import partial

import numpy as np

from regviz.figures.axis import Axis
from regviz.figures.figure import Chart, Figure, Multiples, Offer, Picture
from regviz.figures.looks import fold_shape, series
from regviz.figures.marks import Band, Boxes, Curve, Dots, Inscriptions, Label, Mark, Segments, Tint
from regviz.models.catalog import CATALOG
from regviz.queries.problems import CASES, WORLD, Worked, WorkedProblem
from regviz.queries.results import Results
from regviz.scene.settings import PROBLEMS, ProblemSettings
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ()
_SETS = {
    "supervised": ("regression", "classification"),
    "unsupervised": ("reduction", "clustering", "density"),
    "feedback": ("classification", "semi-supervised", "clustering", "reinforcement"),
    "shapes": tuple(CASES),
}
_BY_FEEDBACK = {"classification": "Supervised", "clustering": "Unsupervised"}
_CLASSES = series(0), series(3), series(6)  # neither the green of training nor the orange of testing


def wants(state: State) -> list[WorkedProblem]:
    chosen = state.view.settings(ProblemSettings).kind
    return [WorkedProblem(kind) for kind in _SETS.get(chosen, (chosen,))]


def picture(state: State, results: Results) -> Picture:
    settings, kinds = state.view.settings(ProblemSettings), [query.kind for query in wants(state)]
    known = PROBLEMS | {kind: case[0] for kind, case in CASES.items()}
    known |= _BY_FEEDBACK if settings.kind == "feedback" else {}
    names = tuple(known[kind] if settings.names == "shown" else "ABCD"[place] for place, kind in enumerate(kinds))
    cells, headroom = [], 0.25 if len(kinds) > 1 else 0.15
    for place, kind in enumerate(kinds):
        marks: list[Mark] = [Boxes(0, 0, 1, 1, "faint", alpha=0.06, outlined=True, key="ground")]
        if (worked := results.value(WorkedProblem, place)) and results.query(WorkedProblem, place).kind == kind:
            marks += _PICTURES[kind](worked, settings.mode == "learnt", 7 if len(kinds) > 1 else 12)
        room, name = (1, 0.8 * headroom), names[place : place + 1]
        marks.append(Inscriptions(0.5, 1 + headroom / 2, room, name, bold=True, needed=True, peers=names, key="name"))
        cells.append(Chart(Figure(Axis.hidden(-0.01, 1.01), Axis.hidden(-0.01, 1 + headroom)), marks))
    # In a lesson the list would name the answer.
    offers = {} if state.staging.in_lesson else {name: Offer(value) for name, value in settings.values().items()}
    title = PROBLEMS["shapes"] if settings.kind == "shapes" else ""
    return Picture(
        [Chart(marks=[Multiples(cells, 2 if len(cells) == 2 else None)])], title=title, phrases=(), offers=offers
    )


def _curve(worked: Worked, width: float = 3) -> Curve:
    return Curve(worked.curve[:, 0], worked.curve[:, 1], "accent", width, key="learnt")


def _points(worked: Worked, learnt: bool, size: float) -> list[Mark]:
    """In the colour and the shape of their class, where that is known."""
    (x, y), classes = worked.points.T, worked.found if learnt else worked.given
    plain = "faint" if (worked.given >= 0).any() else "point"
    return [
        Dots(x[classes == c], y[classes == c], plain if c < 0 else _CLASSES[c], size,
             shape=fold_shape(2 * max(c, 0) % 3), key=f"class {c + 1}")
        for c in np.unique(classes).tolist()
    ]  # fmt: skip


def _regression(worked: Worked, learnt: bool, size: float) -> list[Mark]:
    return [*[_curve(worked)] * learnt, *_points(worked, learnt, size), *_axis_names("x", "y")]


def _case(kind: str, worked: Worked, learnt: bool, size: float) -> list[Mark]:
    basis = Label(
        1, 0, CATALOG[CASES[kind][2]].title, "accent", anchor=(1, 1), offset=(-6, -2), size=14, bold=True, key="basis"
    )
    return [*[_curve(worked), basis] * learnt, *_points(worked, learnt, size)]


def _axis_names(across: str, up: str) -> list[Mark]:
    return [
        Label(1, 0, across, "muted", anchor=(1, 1), offset=(-4, 0), key="x"),
        Label(0, 1, up, "muted", anchor=(0, 0), offset=(4, 0), key="y"),
    ]


def _classification(worked: Worked, learnt: bool, size: float) -> list[Mark]:
    (x0, y0), (x1, y1) = worked.curve
    foot, head = (x0 + (x1 - x0) * (y - y0) / (y1 - y0) for y in (0, 1))
    sides: list[Mark] = [
        Tint(np.array([side, foot, head, side]), np.array([0.0, 0, 1, 1]), _CLASSES[side], 0.13, key=f"side {side}")
        for side in (0, 1)
    ]
    return [*sides, _curve(worked)] * learnt + _points(worked, learnt, size) + _axis_names("x₁", "x₂")


def _clustering(worked: Worked, learnt: bool, size: float) -> list[Mark]:
    angles, marks = np.linspace(0, 2 * np.pi, 49), list[Mark]()
    for cluster, centre in enumerate(worked.curve if learnt else ()):
        reach = np.linalg.norm(worked.points[worked.found == cluster] - centre, axis=1).max() + 0.05
        x, y, colour = centre[0] + reach * np.cos(angles), centre[1] + reach * np.sin(angles), _CLASSES[cluster]
        marks += [Tint(x, y, colour, 0.13), Curve(x, y, colour, 1.5)]
    return marks + _points(worked, learnt, size)


def _density(worked: Worked, learnt: bool, size: float) -> list[Mark]:
    (x, y), floor = worked.curve.T, float(worked.points[0, 1])
    line = Segments(x[0], floor, x[-1], floor, key="line")
    return [*[Band(x, np.full(len(x), floor), y), _curve(worked)] * learnt, line, *_points(worked, learnt, size)]


def _reduction(worked: Worked, learnt: bool, size: float) -> list[Mark]:
    assert worked.images is not None
    (x, y), (to_x, to_y) = worked.points.T, worked.images.T
    found = [Segments(x, y, to_x, to_y, key="drops"), _curve(worked, 2), Dots(to_x, to_y, "accent", size, key="images")]
    return found * learnt + _points(worked, learnt, size)


def _semi_supervised(worked: Worked, learnt: bool, size: float) -> list[Mark]:
    marks = _points(worked, learnt, size)
    for row in np.flatnonzero(worked.given >= 0).tolist():
        (x, y), given = worked.points[row].tolist(), int(worked.given[row])
        marks.append(Dots(x, y, _CLASSES[given], 2 * size, shape=fold_shape(2 * given), key=f"given {given + 1}"))
    return marks


def _reinforcement(worked: Worked, learnt: bool, size: float) -> list[Mark]:
    signs, (x, y) = np.array(list("".join(WORLD))), worked.points.T
    width, height = 1 / len(WORLD[0]), 1 / len(WORLD)

    def squares(which: str, colour: str, alpha: float) -> Boxes:
        left, low = (at[np.isin(signs, list(which))] for at in (x - width / 2, y - height / 2))
        return Boxes(left, low, left + width, low + height, colour, alpha=alpha, outlined=True, key=f"squares {which}")

    marks: list[Mark] = [squares(".S", "faint", 0.02), squares("#", "muted", 0.7)]
    for sign, words, colour in (("+", "+1", _CLASSES[0]), ("-", "−1", _CLASSES[1])):
        at = signs == sign
        reward = Inscriptions(x[at], y[at], (width, height), (words,), "paper", 2 * size, bold=True, needed=True)
        marks += [squares(sign, colour, 1), reward]
    if learnt:  # an arrow for each move
        starts, moves = worked.curve[:-1], np.diff(worked.curve, axis=0)
        tails, tips = starts - 0.2 * moves, starts + 0.42 * moves
        back = -0.05 * np.sign(moves)
        ends = np.vstack((tails, tips + back + back[:, ::-1], tips + back - back[:, ::-1]))
        ends[0] = starts[0]
        tips = np.tile(tips, (3, 1))
        marks.append(Segments(ends[:, 0], ends[:, 1], tips[:, 0], tips[:, 1], "accent", size / 3, key="learnt"))
    return [*marks, Dots(x[signs == "S"], y[signs == "S"], "point", 2.2 * size, key="agent")]


_PICTURES: dict[str, Callable[[Worked, bool, float], list[Mark]]] = {
    **{kind: partial(_case, kind) for kind in CASES},
    "regression": _regression,
    "classification": _classification,
    "clustering": _clustering,
    "density": _density,
    "reduction": _reduction,
    "semi-supervised": _semi_supervised,
    "reinforcement": _reinforcement,
}
