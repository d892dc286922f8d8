"""The canvas's layers, where y is up the page."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from regviz.data.generators import Generator
from regviz.data.sketch import Sketch
from regviz.figures.marks import Band, Boxes, Dots, Label, Rule, Segments
from regviz.figures.places import settled
from regviz.models.basis import Linear, Polynomial
from regviz.models.local import JoinTheDots, LocallyWeighted, NearestNeighbors
from regviz.optimise.settings import Optimiser
from regviz.scene import edits
from regviz.scene.document import Pin
from regviz.validation.splits import Folds, Forward, HoldOut, LeaveOneOut
from tests.figures.reading import (
    FOLD,
    HOLD_OUT,
    TESTED,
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
    fit_hidden,
    follows,
    generated,
    layers_in,
    legend,
    numbers,
    of_kind,
    only,
    polynomial,
    same,
    scattered,
    selecting,
    showing,
    stage,
    stands_at,
    state_of,
    viewed,
    with_options,
)

LINE = polynomial()


def test_a_plain_canvas_has_the_points_and_the_fit_from_edge_to_edge():
    chart = canvas(state_of(model=Polynomial(degree=3)))
    points, fit = chart.keyed().values()
    stands_at(points, X, Y)
    follows(fit, polynomial(degree=3))
    across, up = chart.figure.x, chart.figure.y
    assert (fit.x[0], fit.x[-1], fit.colour) == (across.low, across.high, "accent")
    assert (across.label, up.label, chart.figure.scale) == ("x", "y", None) and covers(across, X) and covers(up, Y)


def test_a_column_of_dates_gets_an_axis_of_dates():
    figure = canvas(state_of(np.datetime64("1970-01-11") + np.arange(12))).figure
    assert figure.x.dates and not figure.y.dates and covers(figure.x, 10, 21)


@pytest.mark.parametrize("layers", [(), ("fold-colours",)])
def test_test_points_are_hollow_and_take_no_part_in_the_fit(layers):
    chart = canvas(showing(state_of(cv=HOLD_OUT), *layers))
    training, test = called(chart, "Training points", Dots), called(chart, "Test points", Dots)
    stands_at(training, X[~TESTED], Y[~TESTED])
    stands_at(test, X[TESTED], Y[TESTED])
    assert test.hollow and not training.hollow
    follows(chart.keyed()["fit/fit"], polynomial(X[~TESTED], Y[~TESTED]))


@pytest.mark.parametrize(("hand", "predicted"), [(None, LINE(X)), ((1.0, 0.5), 1 + 0.5 * X)])
def test_residuals_and_their_squares_reach_from_each_point_to_its_prediction(hand, predicted):
    marks = canvas(showing(state_of(hand=hand), "residuals", "squares")).marks
    for mark in only(marks, Segments, "train"), only(marks, Boxes, "train"):
        same([mark.x0, mark.y0, mark.x1, mark.y1], [X, Y, X, predicted])
    assert only(marks, Boxes).widths == pytest.approx(abs(only(marks, Boxes).y1 - only(marks, Boxes).y0))


@pytest.mark.parametrize("kind", ["confidence", "prediction"])
def test_bands_agree_with_statsmodels(kind):
    picture = stage(showing(state_of(), "confidence", "prediction"))
    band = called(picture.charts[0], f"95% {kind} band", Band)
    predicted = sm.OLS(Y, sm.add_constant(X)).fit().get_prediction(sm.add_constant(band.x))
    same([band.low, band.high], predicted.conf_int(obs=kind == "prediction").T)
    assert picture.caption.count("Gaussian noise") == 1


def test_a_fit_without_bands_says_so():
    picture = stage(showing(state_of(model=JoinTheDots()), "confidence"))
    assert not of_kind(picture.charts[0].marks, Band) and "not defined" in picture.caption


def test_the_true_function_shows_only_for_generated_points():
    truth = called(canvas(showing(generated(Generator("line")), "truth")), "True function")
    follows(truth, lambda x: 2 + 0.6 * x)
    assert truth.dashed and "truth" not in layers_in(canvas(showing(state_of(), "truth")))


def test_each_fold_has_its_own_colour_and_shape_on_its_points_and_its_curve():
    labels = np.where(np.arange(12) < 2, -1, FOLD)
    chart = canvas(showing(state_of(cv=Folds(labels)), "fold-colours", "fold-curves"))
    stands_at(called(chart, "Never held out", Dots), X[:2], Y[:2])
    for fold, swatch in enumerate(chart.figure.legend[1:]):
        inside, dots = labels == fold, called(chart, f"Fold {fold + 1}", Dots)
        stands_at(dots, X[inside], Y[inside])
        follows(called(chart, f"Fold {fold + 1}"), polynomial(X[~inside], Y[~inside]))
        assert dots.shape == swatch.look
    assert len({swatch.look for swatch in chart.figure.legend[1:]}) == 3 and "points" not in layers_in(chart)
    assert list(legend(canvas(showing(state_of(), "fold-colours")))) == ["Fold 1", "Fold 2", "Fold 3"]


def test_of_very_many_folds_every_point_shows_and_the_caption_counts_the_curves():
    x, y = scattered(210)
    picture = stage(showing(state_of(x, y, cv=LeaveOneOut()), "fold-colours", "fold-curves"))
    chart = picture.charts[0]
    same(np.sort(np.concatenate([dots.y for dots in of_kind(chart.marks, Dots)])), np.sort(y))
    assert numbers(picture.caption) == [sum(key.startswith("fold-curves") for key in chart.keyed()), 210]
    assert not legend(chart) and not stage(showing(state_of(), "fold-curves")).caption


@pytest.mark.parametrize("fold", [0, 2])
def test_a_shown_fold_is_left_out_of_the_fit_and_measured_against_it(fold):
    chart, out = canvas(showing(at_fold(state_of(), fold), "residuals")), fold == FOLD
    without, errors = polynomial(X[~out], Y[~out]), called(chart, "Errors", Segments)
    stands_at(called(chart, "Held out", Dots), X[out], Y[out])
    follows(called(chart, "Fit to the rest"), without)
    same([errors.x0, errors.y0, errors.x1, errors.y1], [X[out], Y[out], X[out], without(X[out])])
    assert chart.keyed()["fit/whole fit"].colour == "faint" and "residuals" not in layers_in(chart)


@pytest.mark.parametrize(("fold", "start"), [(0, 3), (1, 6), (2, 9)])
def test_going_forward_the_future_is_faint_and_unfitted(fold, start):
    chart = canvas(at_fold(state_of(cv=Forward(3)), fold))
    follows(called(chart, "Fit to the past"), polynomial(X[:start], Y[:start]))
    assert list(only(chart.marks, Dots, "faint").x) == list(X[start + 3 :])
    stands_at(only(chart.marks, Dots, "point"), X[: start + 3], Y[: start + 3])
    assert ("Still to come" in legend(chart)) == (fold < 2)


def test_pinned_curves_keep_their_own_model_and_points():
    before = state_of(X[:8], Y[:8]).document.data
    state = state_of()
    pins = Pin(Polynomial(degree=2), before), Pin(Linear(), before), Pin(Linear(), state.document.data)
    chart = canvas(edited(state, pins=pins))
    follows(called(chart, "Polynomial, degree 2"), polynomial(X[:8], Y[:8], 2))
    follows(called(chart, "Before, with 8 points"), polynomial(X[:8], Y[:8]))
    follows(newest := called(chart, "Pinned"), LINE)
    assert newest.dashed and newest.colour == "muted"


def test_a_new_point_changes_one_neighbour_between_the_midpoints_to_the_next():
    state = state_of([0.0, 4, 10], [1.0, 2, 3], NearestNeighbors(k=1))
    document = edits.add_points(
        edits.pin(edits.pin(edits.pin(state.document, Linear()), Polynomial())), np.array([[6.0, 9]])
    )
    chart = canvas(showing(replace(state, document=document), "changed"))
    box = called(chart, "Changed", Boxes)
    same([box.x0, box.x1], [5, 8])
    assert (box.y0, box.y1) == (chart.figure.y.low, chart.figure.y.high)


def test_compared_models_are_overlaid_while_their_table_is_open():
    rows = tuple(edits.candidate(Polynomial(degree=degree)) for degree in (1, 2, 4))
    state = viewed(state_of(model=Polynomial(degree=3), compared=rows), panels=("comparison",))
    for degree in 1, 2, 4:
        follows(called(canvas(state), f"Polynomial, degree {degree}"), polynomial(degree=degree))
    for other in viewed(state, panels=()), at_fold(state, 0), with_options(state, "comparison", mode="side-by-side"):
        assert "compared" not in layers_in(canvas(other))


def test_a_highlighted_function_shows_its_share_of_the_fit():
    state, (b, _, square) = state_of(model=Polynomial(degree=2, standardize=False)), polynomial(degree=2).coef
    follows(called(canvas(state.pointing(function=1)), "Intercept + weighted x²"), lambda x: b + square * x**2)
    through_zero = canvas(state_of(model=Linear(intercept=False)).pointing(function=0))
    follows(called(through_zero, "weighted x"), lambda x: x * (X @ Y) / (X @ X))
    assert "function" not in layers_in(canvas(state.pointing(function=2)))


@pytest.mark.parametrize(
    ("model", "intercept", "grips"),
    [(Linear(), 1, [3, 9]), (Linear(intercept=False), 0, [9]), (Polynomial(degree=2, standardize=False), 1, [])],
)
def test_a_fit_by_hand_replaces_the_fit_and_has_a_grip_for_each_free_number(model, intercept, grips):
    state = viewed(state_of(model=model, hand=(1.0, 0.5)), ranges=((1, 11), (0, 10)))
    chart = canvas(showing(state, "confidence").pointing(tool="probe", function=0))
    follows(called(chart, "Your fit"), lambda x: intercept + 0.5 * x)
    for dots in of_kind(chart.marks, Dots, "guess"):
        assert [*dots.x, *dots.y] == pytest.approx([*grips, *(intercept + 0.5 * np.array(grips))])
    assert layers_in(chart) == {"points", "hand"}


def test_a_sketch_is_compared_with_the_fit_only_once_that_shows():
    sketch = Sketch((1, 7, 7, 9), (1, 7, 0, 0))  # on the line y = x for three quarters of its width
    state = state_of(X, X, sketch=sketch)
    picture, hidden = stage(state), stage(fit_hidden(state).pointing(sketching="guess"))
    gap = called(picture.charts[0], "Where they differ", Band)
    stands_at(called(picture.charts[0], "Your sketch"), sketch.x, sketch.y)
    same([gap.low, gap.high], [np.where(gap.x < 7, gap.x, 0), gap.x])
    assert (gap.x[0], gap.x[-1]) == (1, 9) and numbers(picture.caption) == [75]
    assert list(legend(hidden.charts[0])) == ["Your sketch"] and not hidden.caption
    stands_at(called(hidden.charts[0], "Your sketch", Dots), sketch.x, sketch.y)
    assert not of_kind(picture.charts[0].marks, Dots, "guess")


@pytest.mark.parametrize("fold", [None, 1])
def test_the_legend_of_a_sketch_points_to_the_fit_that_it_is_compared_with(fold):
    chart = canvas(at_fold(state_of(sketch=Sketch((1, 9), (2, 8))), fold))
    follows(called(chart, "Fit" if fold is None else "Fit to all points"), LINE)


def test_what_if_refits_with_one_more_point():
    chart = canvas(state_of().pointing(trial=(2.0, 9.0)))
    follows(called(chart, "With a point here"), polynomial([*X, 2], [*Y, 9]))
    stands_at(called(chart, "With a point here", Dots), 2, 9)


def test_the_probe_sizes_and_colours_each_point_by_its_weight_in_the_prediction():
    chart = canvas(state_of().pointing(tool="probe", probe=(9.0, 1.0)))
    weights = np.array([1, 9]) @ np.linalg.pinv(sm.add_constant(X))
    for label, chosen in ("Weight in this prediction", weights > 0), ("Negative weight", weights < 0):
        sizes = {x: dots.size for dots in of_kind(chart.marks, Dots, legend(chart)[label]) for x in dots.x}
        assert sorted(sizes) == list(X[chosen])
        by_weight = [sizes[x] for x in X[chosen][np.argsort(abs(weights[chosen]))]]
        assert by_weight == sorted(by_weight) and by_weight[0] < by_weight[-1]
    label = only(chart.marks, Label)
    stands_at(label, 9, LINE(9))
    stands_at(only(chart.marks, Dots, "accent"), 9, LINE(9))
    assert numbers(label.text) == about([9, LINE(9)], 5) and only(chart.marks, Rule).x == 9


def test_the_probe_starts_in_the_middle_and_marks_only_the_neighbours():
    chart = canvas(state_of(model=NearestNeighbors(k=2)).pointing(tool="probe"))
    stands_at(called(chart, "Weight in this prediction", Dots), [4.4, 5.3], [5.1, 7.4])
    assert only(chart.marks, Label).text == "f(5) = 6.25" and len(legend(chart)) == 1


def test_the_probe_shows_a_local_fit_and_admits_to_having_no_weights():
    chart = canvas(state_of(model=LocallyWeighted(width=2.0)).pointing(tool="probe", probe=(3.0, 0.0)))
    follows(called(chart, "Local fit"), np.poly1d(np.polyfit(X, Y, 1, w=np.exp(-((X - 3) ** 2) / 16))))
    assert "no weights" in stage(state_of(model=Linear(penalty=1, l1_ratio=1)).pointing(tool="probe")).caption


def test_the_optimisers_curve_is_one_gradient_step_from_zero():
    state = viewed(state_of(optimiser=Optimiser(step_size=0.01)), panels=("descent",))
    curve = called(canvas(with_options(state, "descent", step=1)), "Step 1")
    follows(curve, lambda x: 0.02 * Y.mean() + 0.02 * (X * Y).mean() * x)


def test_the_bundle_of_an_unbiased_model_averages_to_the_truth():
    chart = canvas(viewed(generated(Generator("line")), panels=("bias-variance",)))
    fits = called(chart, "Fits to redrawn samples").y
    for label in "Their mean", "True function":
        follows(called(chart, label), lambda x: 2 + 0.6 * x)
    same(fits.mean(axis=0), called(chart, "Their mean").y)
    same(called(chart, "Fits to redrawn samples").x, called(chart, "Their mean").x)
    assert len(np.unique(fits[:, 0])) == 100
    assert list(legend(canvas(viewed(state_of(), panels=("bias-variance",))))) == [
        "Fit",
        "Fits to bootstrap samples",
        "Their mean",
    ]


def test_a_slice_holds_the_other_inputs_and_rings_each_points_own_prediction():
    state, plane = viewed(state_of(X3), axes=(1, 3), held=(2.0, 0.0, -7.0, 0.0)), LinearRegression().fit(X3, Y)
    picture = stage(showing(state, "residuals"))
    chart = picture.charts[0]
    follows(called(chart, "Fit with the other inputs held"), lambda x: plane.predict([[2, at, -7] for at in x]))
    stands_at(called(chart, "Each point’s own prediction", Dots), X3[:, 1], plane.predict(X3))
    same(only(chart.marks, Segments).x0, X3[:, 1])
    assert picture.caption == "Held: x1 = 2, x3 = -7"
    assert "own-predictions" not in layers_in(canvas(at_fold(state, 0)))


def test_selected_points_are_found_by_id_and_lifted_out_during_a_drag():
    state = state_of()
    ids = state.document.data.ids
    state = replace(state, document=edits.remove_points(state.document, ids[:1])).pointing(selection=ids[[3, 5]])
    for dots in drawn("selection", state).marks:
        stands_at(dots, X[[3, 5]], Y[[3, 5]])
    assert [dots.hollow for dots in drawn("selection", state).marks] == [True, False]
    (still,) = drawn("points", state.pointing(dragged_from=state.document.data)).marks
    stands_at(still, np.delete(X, [0, 3, 5]), np.delete(Y, [0, 3, 5]))
    assert list(still.ids) == list(np.delete(ids, [0, 3, 5])) and "selection" not in layers_in(canvas(state))


def test_the_cursor_is_drawn_for_the_keyboard_a_brush_or_a_box_and_never_exported():
    state = state_of().pointing(hover=(2.0, 3.0))
    for pointer in {"by_keys": True}, {"tool": "erase"}:
        stands_at(drawn("cursor", state.pointing(**pointer)).marks[0], 2, 3)
        assert "cursor" not in layers_in(canvas(state.pointing(**pointer)))
    for pointer in {}, {"by_keys": True, "tool": "probe"}, {"tool": "erase", "sketching": "guess"}:
        assert not drawn("cursor", state.pointing(**pointer)).marks
    (box,) = drawn("cursor", state.pointing(band=((1, 2), (3, 4)))).marks
    assert (box.x0, box.y0, box.x1, box.y1) == (1, 2, 3, 4)


def test_points_snap_to_the_grid_that_is_drawn():
    free = viewed(state_of(), ranges=((10, 20), (100, 350)))
    snapping = free.pointing(snap=True)
    assert (canvas(snapping).figure.x.grid_step, canvas(snapping).figure.y.grid_step) == (1, 20)
    assert settled(snapping, (13.14159, 271.828)) == (13, 280)
    assert settled(free, (13.14159, 271.828)) == (13.14, 271.8) and canvas(free).figure.x.grid_step is None


def test_thousands_of_points_are_all_drawn_and_selected():
    x, y = scattered(2500)
    state = selecting(showing(state_of(x, y, cv=HoldOut(0.9)), "residuals", "squares"), *range(2400))
    stands_at(only(drawn("selection", state).marks, Dots), x[:2400], y[:2400])
    for chart in canvas(state), canvas(at_fold(state, 0)):
        assert len(chart.keyed()["points/dots:point"].x) == 250 and len(chart.keyed()["points/dots:held"].x) == 2250
