"""What the screen relies on: when a drawing may be kept, and what shows while answers are out of date."""

from dataclasses import is_dataclass, replace

import numpy as np
import pytest

from regviz.figures import agreement, heading, solid
from regviz.figures.layers import LAYERS
from regviz.figures.marks import Segments
from regviz.figures.pictures import pictured
from regviz.likelihood.settings import Gaussian
from regviz.models.basis import Polynomial, RadialBasis
from regviz.models.local import NearestNeighbors
from regviz.queries.query import Answers
from regviz.queries.results import Results, in_slots
from regviz.scene import edits
from regviz.scene.panels import PANELS
from regviz.validation.splits import Forward
from tests.figures.reading import (
    X2,
    X,
    Y,
    at_fold,
    busy,
    canvas,
    cells,
    chart_of,
    only,
    polynomial,
    same,
    scattered,
    selecting,
    showing,
    state_of,
    viewed,
    with_options,
)

CACHED = ("points", "map-points", "fold-colours", "map", "bundle")


def contents(value):
    if is_dataclass(value):
        return type(value), contents(list(vars(value).values()))
    if isinstance(value, list | tuple):
        return [contents(part) for part in value]
    return value.tobytes() if isinstance(value, np.ndarray) else repr(value)


def pointers(state):
    """Each of the pointer's fields changed in turn."""
    data = state.document.data
    changes = {"tool": "erase", "sketching": "guess", "hover": (1.0, 2.0), "by_keys": True, "trial": (4.0, 4.0)}
    changes |= {"probe": (1.0, 1.0), "selection": data.ids[2:4], "dragged_from": data, "band": ((1, 2), (3, 4))}
    changes |= {"hovered_fold": 1, "function": 1, "centre": 1}
    return {name: state.pointing(**{name: value}) for name, value in changes.items()}


def starts():
    for x, cv in (X, Forward(3)), (X2, None):
        state = state_of(x, model=RadialBasis(count=2), cv=cv)
        yield from (selecting(state, 0), busy(state))


def drawing(layer, state, answers):
    if not layer.is_on(state):
        return None, None
    results = Results.of(layer.wants(state), answers)
    return layer.drawn_from(state, results), contents(layer.draw(state, results))


@pytest.mark.parametrize("layer", LAYERS, ids=lambda layer: layer.name)
def test_a_layer_watches_all_of_the_pointer_that_changes_it(layer):
    answers = Answers()
    for state in starts():
        _, before = drawing(layer, state, answers)
        for name, pointed in pointers(state).items():
            assert name in layer.watches or drawing(layer, pointed, answers)[1] == before, name


@pytest.mark.parametrize("layer", [layer for layer in LAYERS if layer.name in CACHED], ids=lambda layer: layer.name)
def test_a_drawing_is_kept_only_while_it_would_come_out_the_same(layer):
    answers = Answers()
    for state in starts():
        source, before = drawing(layer, state, answers)
        others = [*pointers(state).values(), at_fold(state, 0), showing(state, "fold-colours")]
        others += [replace(state, document=edits.set_scheme(state.document, Forward(2)))]
        others += [viewed(state, ranges=(*state.view.ranges[:-1], (0, 50)))]
        for other in others:
            now, after = drawing(layer, other, answers)
            assert source is None or now != source or after == before
        assert before is None or drawing(layer, state.pointing(hover=(1.0, 1.0)), answers)[0] == source is not None


def test_a_crowded_map_picks_its_points_again_when_it_is_panned():
    (layer,) = (layer for layer in LAYERS if layer.name == "map-points")
    state = state_of(*scattered(2000, 2))
    panned = viewed(state, ranges=((0, 5), *state.view.ranges[1:]))
    assert drawing(layer, state, Answers())[0] != drawing(layer, panned, Answers())[0]


def out_of_date(wants, before, now):
    """The answers about one state, standing in for those about the next."""
    answers, wanted = Answers(), in_slots(wants(now))
    return Results(wanted, {slot: answers.answer(q) for slot, q in in_slots(wants(before)).items() if slot in wanted})


def test_stale_residuals_stay_with_the_points_that_they_were_worked_out_for():
    (layer,) = (layer for layer in LAYERS if layer.name == "residuals")
    now = state_of(X[:5], Y[:5])
    results = out_of_date(layer.wants, state_of(), now)
    lines = only(layer.draw(now, results).marks, Segments)
    same([lines.x0, lines.y0, lines.y1], [X, Y, polynomial()(X)])
    assert not layer.is_current(results)


@pytest.mark.parametrize("name", ["agreement", "solid", *(n for n, home in PANELS.items() if home.pictured)])
def test_a_picture_can_be_made_from_answers_about_other_points_and_another_model(name):
    subject, x = {"agreement": agreement, "solid": solid}.get(name) or pictured(name), X2 if name == "solid" else X
    many, few = state_of(x, model=Polynomial(degree=1)), state_of(x[:6], Y[:6], NearestNeighbors())
    for before, now in (busy(many), few), (few, at_fold(busy(many), 2)):
        before, now = (with_options(state, "dimensions", n=60) for state in (before, now))
        for results in out_of_date(subject.wants, before, now), Results(in_slots(subject.wants(now)), {}):
            picture = subject.picture(now, results)
            assert picture.charts or picture.table
            if name in ("coefficients", "fold-errors", "bias-variance") and picture.caption:
                assert picture.stale


@pytest.mark.parametrize("hand", [None, (1.0, 0.5)])
def test_the_heading_tells_stale_scores_from_fresh_ones(hand):
    before, now = state_of(hand=hand), state_of(X, -Y, hand=hand)
    for source in before, now:
        scores = heading.heading(now, out_of_date(heading.wants, source, now)).scores
        assert [score.fresh for score in scores] == [source is now] * 2


def test_the_table_of_folds_does_not_mix_old_training_errors_with_new_scores():
    before, now = (with_options(state_of(X, y), "fold-errors", mode="table") for y in (Y, 2 * Y))
    subject = pictured("fold-errors")
    assert {row[2] for row in cells(subject.picture(now, out_of_date(subject.wants, before, now)).table)} == {"…"}


def test_axes_hold_still_through_a_drag():
    before = state_of(gaussian=Gaussian((4.0, 6.0)))
    now = state_of(X, 3 * Y, gaussian=Gaussian((4.9, 5.0, 5.1)))
    dragging = now.pointing(before=before.document)
    for chart in lambda state: chart_of("landscape", state), lambda state: canvas(viewed(state, stage="gaussian")):
        assert chart(dragging).figure.y == chart(before).figure.y != chart(now).figure.y
