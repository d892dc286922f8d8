"""Several inputs: the map, the 3-D view, and predicted against actual."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict

from regviz.data.generators import Generator
from regviz.figures.axis import Axis
from regviz.figures.camera import Camera, Projection
from regviz.figures.canvas import held_variables
from regviz.figures.marks import Contours, Curve, Dots, Label, Patch, Segments, ShadedDots
from regviz.figures.solids import Beads, Mesh, Stems
from regviz.models.basis import Linear, RadialBasis
from regviz.models.local import KernelRegression
from regviz.optimise.settings import Optimiser
from regviz.scene import edits
from regviz.scene.document import Pin
from tests.figures.reading import (
    HOLD_OUT,
    SPLITS,
    TESTED,
    X2,
    X3,
    X,
    Y,
    about,
    at_fold,
    called,
    canvas,
    covers,
    drawn,
    edited,
    layers_in,
    legend,
    numbers,
    of_kind,
    only,
    same,
    scattered,
    seen_as,
    selecting,
    showing,
    stage,
    stands_at,
    state_of,
    viewed,
    with_options,
)

PLANE = LinearRegression().fit(X2, Y)
WITHOUT = LinearRegression().fit(X2[~TESTED], Y[~TESTED])


def heights(plane, grid):
    return plane.intercept_ + plane.coef_[0] * grid.x + plane.coef_[1] * grid.y[:, None]


def on_the_scale(chart, values):
    scale = chart.figure.scale
    return np.interp(values, [scale.low, scale.high], [0, 1])


def are_contours_of(contours, predict):
    assert len(contours.lines) > 2
    for line in contours.lines:
        places = np.column_stack((line.x, line.y))
        same(predict(places[np.isfinite(line.x)]), line.level)


def test_the_map_and_its_points_are_coloured_on_one_scale():
    chart = canvas(state_of(X2))
    patch, points = only(chart.marks, Patch), only(chart.marks, ShadedDots)
    same(patch.shares, on_the_scale(chart, heights(PLANE, patch)))
    same([points.x, points.y, points.shares], [*X2.T, on_the_scale(chart, Y)])
    are_contours_of(chart.keyed()["map/contours"], PLANE.predict)
    assert [axis.label for axis in (chart.figure.x, chart.figure.y, chart.figure.scale)] == ["x1", "x2", "y"]
    assert patch.alpha == 1 > only(canvas(showing(state_of(X2), "fold-colours")).marks, Patch).alpha
    assert not legend(chart) and layers_in(chart) == {"map", "map-points"}


def test_a_map_of_three_inputs_holds_the_third():
    picture = stage(viewed(state_of(X3), axes=(2, 0), held=(0.0, 22.0, 0.0, 0.0)))
    plane, contours = LinearRegression().fit(X3, Y), picture.charts[0].keyed()["map/contours"]
    are_contours_of(contours, lambda places: plane.predict([[up, 22, across] for across, up in places]))
    assert picture.caption == "Held: x2 = 22"


def test_a_new_point_on_a_map_needs_y_held_too():
    state = viewed(state_of(X3), axes=(2, 0))
    held = {view: held_variables(seen_as(state, view).view) for view in ("slice", "map", "both", "3d", "actual")}
    assert held == {"slice": [0, 1], "map": [3, 1], "both": [3, 1], "3d": [1], "actual": []}


def test_a_map_is_rougher_during_a_drag_than_at_rest():
    state = state_of(X2)
    rough, fine = (only(canvas(s).marks, Patch) for s in (state.pointing(dragged_from=state.document.data), state))
    assert len(rough.x) < len(fine.x)


def test_a_map_explains_its_blanks():
    chart = canvas(state_of(X2, model=KernelRegression(kernel="epanechnikov", width=0.5)))
    assert np.isnan(only(chart.marks, Patch).shares).any() and "Blank: no prediction" in legend(chart)


def test_a_map_rings_the_test_points_or_the_fold_that_it_was_fitted_without():
    split, fold = canvas(state_of(X2, cv=HOLD_OUT)), canvas(at_fold(state_of(X2), 1))
    for chart, label in (split, "Test points"), (fold, "Held out: fold 2"):
        stands_at(called(chart, label, Dots), *X2[TESTED].T)
        same(of_kind(chart.marks, ShadedDots)[-1].shares, on_the_scale(chart, Y[TESTED]))
        are_contours_of(chart.keyed()["map/contours"], WITHOUT.predict)
    stands_at(of_kind(split.marks, ShadedDots)[0], *X2[~TESTED].T)


def test_a_crowded_map_draws_an_even_share_of_the_points_in_view_and_says_so():
    x, y = scattered(8000, 2)
    chart = canvas(state := viewed(state_of(x, y), ranges=((1, 9), (2, 8), (0, 20))))
    inside = x[(abs(x[:, 0] - 5) <= 4) & (abs(x[:, 1] - 5) <= 3)]
    stands_at(only(chart.marks, ShadedDots), *inside[::3].T)
    assert list(legend(chart)) == ["1 point in 3 is drawn"]
    badges = called(canvas(at_fold(state, 0)), "Held out: fold 1", Dots)
    assert set(badges.x) < set(inside[::3, 0])


def test_other_surfaces_are_drawn_as_contours():
    state = state_of(X2, generator=Generator("plane"), optimiser=Optimiser("newton"))
    state = edited(state, pins=(Pin(Linear(), state.document.data.take(~TESTED)),))
    state = with_options(viewed(state, panels=("descent",), held=(0.0, 0.0, 9.0)), "descent", step=1)
    chart = canvas(showing(viewed(state, ranges=((0, 10), (20, 30), (0, 12))), "truth").pointing(trial=(2.0, 25.0)))
    for label, predict in {
        "True function": lambda places: 1 + places @ [0.5, 0.3],
        "With a point here": LinearRegression().fit([*X2, [2, 25]], [*Y, 9]).predict,
    }.items():
        are_contours_of(called(chart, label, Contours), predict)
    pinned, optimisers = (chart.keyed()[key] for key in ("other-contours/contours:series2", "descent/contours:series1"))
    are_contours_of(pinned, WITHOUT.predict)
    are_contours_of(optimisers, PLANE.predict)
    stands_at(called(chart, "With a point here", Dots), 2, 25)


def test_the_probe_on_a_map_names_both_inputs():
    label = only(canvas(state_of(X2).pointing(tool="probe", probe=(2.0, 25.0))).marks, Label)
    stands_at(label, 2, 25)
    stands_at(
        only(canvas(viewed(state_of(X2), ranges=((0, 10), (20, 30), (0, 9))).pointing(tool="probe")).marks, Label),
        5,
        25,
    )
    assert numbers(label.text) == about([2, 25, *PLANE.predict([[2, 25]])], 5)


def test_each_centre_has_a_ring_one_width_away_with_a_grip_towards_the_middle():
    centres = np.array([[2.0, 28], [8, 22]])
    state = state_of(X2, model=RadialBasis(centers=((2, 28), (8, 22)), width=1.5))
    marks = drawn("centres", state.pointing(function=1)).marks
    (grips, crosses), rings, lit = of_kind(marks, Dots), only(marks, Curve, "guess"), only(marks, Curve, "paper")
    stands_at(crosses, *centres.T)
    round_each = np.hypot(rings.x.reshape(2, -1) - centres[:, :1], rings.y.reshape(2, -1) - centres[:, 1:])
    same(round_each[:, :-1], 1.5)
    same(np.hypot(lit.x - 8, lit.y - 22)[:-1], 1.5)
    same([np.nanmin(lit.x), np.nanmax(lit.x), np.nanmin(lit.y), np.nanmax(lit.y)], [6.5, 9.5, 20.5, 23.5])
    stands_at(grips, [3.2, 6.8], [27.1, 22.9])
    spokes = only(marks, Segments)
    same([spokes.x0, spokes.y0, spokes.x1, spokes.y1], [*centres.T, grips.x, grips.y])
    assert "centres" not in layers_in(canvas(with_options(state, "inputs", centres=False)))


def test_of_many_centres_only_the_last_pointed_at_has_a_grip():
    state = state_of(X2, model=RadialBasis(centers=tuple(map(tuple, X2.tolist())), width=1.0))
    for pointed, expected in (4, 4), (50, 11):
        spoke = only(drawn("centres", state.pointing(centre=pointed)).marks, Segments)
        same([spoke.x0, spoke.y0], X2[expected])


def space_of(state):
    (space,) = canvas(seen_as(state, "3d")).marks
    return space


def rows(marks, *fields):
    """Of several marks together, in the order of x."""
    return sorted(row for mark in marks for row in zip(*(getattr(mark, name) for name in fields), strict=True))


def test_in_three_dimensions_points_under_the_surface_are_painted_before_it():
    space = space_of(selecting(with_options(state_of(X2), "inputs", turn=10, tilt=40), 4))
    mesh, points = only(space.solids, Mesh), np.column_stack((X2, Y))
    same(mesh.z, heights(PLANE, mesh))
    place, under = space.solids.index(mesh), PLANE.predict(X2) > Y
    same(rows(of_kind(space.solids[:place], Beads, "point"), *"xyz"), points[under])
    same(rows(of_kind(space.solids[place:], Beads, "point"), *"xyz"), points[~under])
    same(rows(of_kind(space.solids, Stems, "train"), "x", "y", "z0", "z1"), np.c_[points, PLANE.predict(X2)])
    same(rows(of_kind(space.solids, Beads, "accent"), *"xyz"), points[4])
    assert (space.x.label, space.y.label, space.z.label, space.camera) == ("x1", "x2", "y", Camera(10, 40))


def test_in_three_dimensions_a_fold_has_its_errors_and_a_test_set_has_none():
    fold, split = space_of(at_fold(state_of(X2), 1)).solids, space_of(state_of(X2, cv=HOLD_OUT)).solids
    stems = np.c_[X2, Y, WITHOUT.predict(X2)]
    same(rows(of_kind(fold, Stems, "held"), "x", "y", "z0", "z1"), stems[TESTED])
    same(rows(of_kind(split, Stems, "train"), "x", "y", "z0", "z1"), stems[~TESTED])
    for solids, colour in (fold, "series1"), (split, "held"):
        same(rows(of_kind(solids, Beads, colour), *"xyz"), stems[TESTED, :3])
        same(rows(of_kind(solids, Beads, "point"), *"xyz"), stems[~TESTED, :3])
    by_fold = space_of(showing(state_of(X2), "fold-colours")).solids
    same([rows(of_kind(by_fold, Beads, f"series{k}"), "x") for k in range(3)], X.reshape(4, 3).T)
    assert legend(canvas(seen_as(at_fold(state_of(X2), 1), "3d")))["Held-out errors"] == "held"
    assert all(beads.hollow for beads in of_kind(split, Beads, "held"))
    assert {beads.shape for beads in of_kind(fold, Beads, "series1")} == {"square"}  # as on the map


def test_both_is_the_map_beside_the_surface():
    flat, solid = stage(seen_as(state_of(X2), "both")).charts
    assert of_kind(flat.marks, Patch) and of_kind(solid.marks[0].solids, Mesh)
    assert legend(solid) == {"Residuals": "train"}


@pytest.mark.parametrize(
    ("camera", "right", "up", "near"),
    [
        (Camera(0, 0), (1, 0, 0), (0, 0, 1), (0, -1, 0)),
        (Camera(0, 90), (1, 0, 0), (0, 1, 0), (0, 0, 1)),
        (Camera(90, 0), (0, -1, 0), (0, 0, 1), (-1, 0, 0)),
        (Camera(60, 30), (0.5, -(0.75**0.5), 0), (0.75**0.5 / 2, 0.25, 0.75**0.5), (-0.75, -(0.75**0.5) / 2, 0.5)),
    ],
)
def test_the_camera_looks_from_where_it_says_and_keeps_the_box_in_the_frame(camera, right, up, near):
    seen = Projection((Axis(0, 2), Axis(10, 20), Axis(-1, 0)), camera, 400, 400, 40)
    origin, *ends = seen.flat(seen.shares([0, 2, 0, 0], [10, 10, 20, 10], [-1, -1, -1, 0]))
    edges = (ends - origin).T
    same(edges / np.linalg.norm(edges[0]), [right, up, near])
    corners = seen.flat(list(np.ndindex(2, 2, 2)))[:, :2]
    assert covers(Axis(0, 400), corners) and np.ptp(corners, axis=0).min() > 200


def test_the_camera_goes_round_but_never_under_the_floor_or_over_the_top():
    assert [Camera(350, 25).turned(20, up) for up in (-40, 5, 80)] == [Camera(10, tilt) for tilt in (0, 30, 90)]


def test_predicted_against_actual_agrees_with_scikit_learn():
    state, held_out = seen_as(state_of(X3), "actual"), cross_val_predict(LinearRegression(), X3, Y, cv=SPLITS)
    state, fitted = viewed(state, ranges=(*state.view.ranges[:3], (-5, 20))), LinearRegression().fit(X3, Y).predict(X3)
    picture = stage(selecting(state, 2))
    chart = picture.charts[0]
    stands_at(called(chart, "Training", Dots), Y, fitted)
    stands_at(called(chart, "Held out", Dots), Y, held_out)
    stands_at(called(chart, "Perfect prediction"), [-5, 20], [-5, 20])
    stands_at(only(chart.marks, Dots, "accent"), Y[2], fitted[2])
    assert legend(chart)["Training"] == "train" and only(chart.marks, Dots, "accent").hollow
    same(called(chart, "Training", Dots).ids, state.document.data.ids)
    assert (chart.figure.x.label, chart.figure.y.label, picture.caption) == ("Actual y", "Predicted y", "")
    stands_at(called(canvas(at_fold(state, 1)), "Held out: fold 2", Dots), Y[TESTED], held_out[TESTED])


def test_predictions_off_the_scale_are_counted_and_wait_at_the_edge():
    state = seen_as(state_of(X2, hand=(0.0, 1.0, 0.0)), "actual")  # it predicts x1
    chart = canvas(viewed(state, ranges=(*state.view.ranges[:2], (2, 8))))
    stands_at(called(chart, "Your fit", Dots), Y, X)
    assert legend(chart)["Your fit"] == "guess"
    crosses = called(chart, "4 off the scale", Dots)
    same(crosses.x, Y[[0, 1, -2, -1]])
    assert crosses.y == pytest.approx([2, 2, 8, 8], abs=0.2) and covers(chart.figure.y, crosses.y)


def test_a_point_dragged_on_the_map_is_drawn_once_where_it_now_is():
    state = selecting(state_of(X2), 3)
    document = edits.move_points(state.document, state.pointer.selection, np.array([[5.0, 25, 4]]))
    moved = replace(state, document=document).pointing(dragged_from=state.document.data)
    stands_at(only(drawn("map-points", moved).marks, ShadedDots), *np.delete(X2, 3, axis=0).T)
    stands_at(only(drawn("selection", moved).marks, ShadedDots), 5, 25)
