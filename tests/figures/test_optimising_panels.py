"""The loss landscape, and the optimisers that cross it."""

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import Lasso, Ridge

from regviz.data.generators import Generator
from regviz.figures.camera import Camera
from regviz.figures.marks import Contours, Curve, Dots, Label, Rule
from regviz.figures.panels import descent, landscape
from regviz.figures.solids import Beads, Mesh, Trail
from regviz.figures.terrain import Travellers
from regviz.models.basis import Linear, Polynomial
from regviz.notation import WEIGHT
from regviz.optimise.settings import Optimiser
from regviz.queries.query import Answers
from tests.figures.reading import (
    X2,
    X,
    Y,
    about,
    called,
    chart_of,
    covers,
    edited,
    follows,
    frames,
    generated,
    legend,
    mse,
    numbers,
    of_kind,
    only,
    panel,
    polynomial,
    same,
    stands_at,
    state_of,
    viewed,
    with_options,
)

DESIGN = np.c_[np.ones(12), X]
BEST = polynomial().coef
STEEPEST = np.linalg.eigvalsh(DESIGN.T @ DESIGN)[-1]


def sse(intercept, slope):
    return ((np.asarray(intercept)[..., None] + np.asarray(slope)[..., None] * X - Y) ** 2).sum(axis=-1)


def walked(rate, steps, start=(0.0, 0.0)):
    """Gradient descent on the mean squared error."""
    path = [np.array(start)]
    for _ in range(steps):
        path.append(path[-1] - rate * 2 / 12 * DESIGN.T @ (DESIGN @ path[-1] - Y))
    return np.array(path)


def descending(step, state=None, **optimiser):
    state = edited(state or state_of(), optimiser=Optimiser(**optimiser))
    return with_options(viewed(state, panels=("landscape", "descent")), "descent", step=step)


def answer(module, state):
    return Answers()(module.wants(state)[0])


def lines_of(chart):
    return [line for contours in of_kind(chart.backdrop, Contours) for line in contours.lines]


def test_contours_join_weights_of_equal_squared_error_round_the_best():
    picture = panel("landscape", state_of(hand=(1.0, 0.5)))
    chart = picture.charts[0]
    for line in lines_of(chart):
        same(sse(line.x, line.y), line.level, 1e-3)
    stands_at(called(chart, "Best fit", Dots), *BEST)
    for mark in of_kind(chart.marks, Dots, legend(chart)["Your fit"]):
        stands_at(mark, 1, 0.5)
    assert len({line.level for line in lines_of(chart)}) == len(lines_of(chart)) == 7 and len(legend(chart)) == 2
    assert (chart.figure.x.label, chart.figure.y.label, picture.title) == ("Intercept", "Slope", "SSE over the weights")
    assert (
        picture.caption
        == f"A bowl. Condition number {np.linalg.cond(DESIGN.T @ DESIGN):.3g}, in the weights' own units."
    )
    assert [(rule.x, rule.y) for rule in of_kind(chart.backdrop, Rule)] == [(0, None), (None, 0)]


def test_as_a_likelihood_the_contours_agree_with_scipy():
    picture, sigma = panel("landscape", state_of(), measure="likelihood"), (sse(*BEST) / 12) ** 0.5
    for line in lines_of(picture.charts[0]):
        same(stats.norm.logpdf(Y, line.x[0] + line.y[0] * X, sigma).sum(), line.level, 1e-3)
    assert picture.title.startswith("Log-likelihood") and numbers(picture.caption)[-1] == about(sigma, 3)


@pytest.mark.parametrize("unit", [1e-4, 1, 1e4])
@pytest.mark.parametrize(("middle", "words"), [(0, "A bowl."), (2, "A bowl."), (20, "A long valley.")])
def test_the_shape_is_judged_whatever_the_unit_of_x(middle, words, unit):
    x = unit * (middle + np.array([-1.0, 1] * 2))
    state, cosine = state_of(x, [1.0, 2, 3, 5]), middle / np.hypot(middle, 1)
    assert panel("landscape", state).caption.startswith(words)
    same(answer(landscape, state).plane.elongation, ((1 + cosine) / (1 - cosine)) ** 0.5)


def closed_contours(chart):
    return sum(frames(chart, line) for line in lines_of(chart))


@pytest.mark.parametrize("guides", ["shown", "hidden"])
def test_a_penalty_closes_a_valley_into_a_bowl_on_the_same_axes(guides):
    twins = Generator("correlated", 20, 1.0, 0.99, seed=4)
    valley, bowl = (panel("landscape", generated(twins, Linear(penalty=p)), guides=guides) for p in (0, 30))
    assert valley.caption.startswith("A long valley.") and bowl.caption.startswith("A bowl.")
    (before,), (after,) = valley.charts, bowl.charts
    assert (before.figure.x, before.figure.y) == (after.figure.x, after.figure.y)
    ordinary = state_of([1, 2, 3, 4.5, 5.5, 7, 8, 9], [2.9, 2.3, 4.4, 3.7, 6.1, 5.2, 7.6, 7.0])
    assert closed_contours(before) == 0 and min(map(closed_contours, (after, chart_of("landscape", ordinary)))) >= 4
    assert ("As λ rises" in legend(after)) == (guides == "shown")


def test_points_at_one_x_leave_a_flat_valley():
    state = descending(1, state_of([3.0] * 4, Y[:4]), method="newton")
    assert "flat valley" in panel("landscape", state).caption and "Many weights" in panel("descent", state).caption


@pytest.mark.parametrize(("mix", "norm", "reference"), [(0, 2, Ridge(6)), (1, 1, Lasso(6 / 24, tol=1e-12))])
def test_a_penalised_fit_lies_where_equal_penalty_touches_equal_error(mix, norm, reference):
    picture = panel("landscape", state := state_of(X2, model=Linear(penalty=6, l1_ratio=mix)))
    chart, best, centred = picture.charts[0], reference.fit(X2, Y).coef_, X2 - X2.mean(axis=0)
    ball, touching, path = (called(chart, label) for label in ("Equal penalty", "Equal SSE", "As λ rises"))
    stands_at(called(chart, "Best fit", Dots), *best)
    same(np.linalg.norm([ball.x, ball.y], norm, axis=0), np.linalg.norm(best, norm), 1e-6)
    same(((np.c_[touching.x, touching.y] @ centred.T + Y.mean() - Y) ** 2).mean(1), mse(reference.predict(X2), Y), 1e-6)
    unpenalised = np.linalg.lstsq(centred, Y)[0]
    same([path.x[0], path.y[0]], unpenalised)
    stands_at(called(chart, "As λ rises", Dots), *unpenalised)
    same([path.x[-1], path.y[-1]], 0, 0.01)
    assert picture.title.startswith("SSE + penalty") and picture.caption.endswith("Intercept refitted.")
    assert panel("landscape", state, measure="likelihood").title.startswith("Penalised log-likelihood")
    assert chart.figure.same_units and frames(chart, called(chart, "Best fit", Dots))
    assert [offer.choices[offer.chosen] for offer in map(picture.offers.get, ("across", "up"))] == [
        f"{WEIGHT} for x1",
        f"{WEIGHT} for x2",
    ]
    assert ("lasso" in landscape.explanation(answer(landscape, state))) == bool(mix)


def test_with_a_free_intercept_equal_penalty_is_a_pair_of_lines():
    chart, slope = chart_of("landscape", state_of(model=Linear(penalty=6))), Ridge(6).fit(X[:, None], Y).coef_[0]
    rules = of_kind(chart.backdrop, Rule, legend(chart)["Equal penalty"])
    assert [(rule.x, rule.y) for rule in rules] == [(None, pytest.approx(-slope)), (None, pytest.approx(slope))]
    turned = chart_of("landscape", state_of(model=Linear(penalty=6)), across=1, up=0)
    same([rule.x for rule in of_kind(turned.backdrop, Rule, rules[0].colour)], [-slope, slope])


def test_weights_off_the_axes_are_said_to_stay_at_their_best():
    state = state_of(model=Polynomial(degree=3, standardize=False))
    assert f"x³ = {polynomial(degree=3).coef[3]:.3g})" in landscape.explanation(answer(landscape, state))
    assert "Others at best fit." in panel("landscape", state).caption


def test_one_weight_makes_a_parabola():
    chart, best = chart_of("landscape", state_of(model=Linear(intercept=False), hand=(0.0, 0.5))), X @ Y / (X @ X)
    follows(only(chart.backdrop, Curve), lambda slope: sse(0, slope))
    stands_at(called(chart, "Best fit", Dots), best, sse(0, best))
    stands_at(chart.keyed()["hand"], 0.5, sse(0, 0.5))
    assert chart.figure.y.label == "SSE" and covers(chart.figure.y, only(chart.backdrop, Curve).y)


def test_on_the_surface_everything_stands_at_the_height_of_its_loss():
    state, path = descending(3, state_of(hand=(1.0, 0.5)), step_size=0.01), walked(0.01, 3, (1, 0.5))
    chart = chart_of("landscape", state, view="surface", turn=20, tilt=50)
    (space,), colours = chart.marks, legend(chart)
    mesh, trail = only(space.solids, Mesh), only(space.solids, Trail, colours["Optimiser"])
    same(mesh.z, sse(mesh.x, mesh.y[:, None]))
    same([trail.x, trail.y], path.T)
    for rings in of_kind(space.solids, Trail):
        same(np.where(np.isnan(rings.x), np.nan, rings.z), sse(rings.x, rings.y), 1e-3)
    for label, place in ("Best fit", BEST), ("Your fit", (1, 0.5)), ("Optimiser", path[-1]):
        bead = only(space.solids, Beads, colours[label])
        same([bead.x, bead.y, bead.z], [*place, sse(*place)])
    assert (space.x.label, space.y.label) == ("Intercept", "Slope")
    assert (space.camera, space.z.label, space.z.low) == (Camera(20, 50), "SSE", pytest.approx(sse(*BEST)))


@pytest.mark.parametrize(("rate", "numbered"), [(0.01, False), (0.031, True)])
def test_the_trail_is_gradient_descent_with_its_steps_numbered_if_it_diverges(rate, numbered):
    chart, path = chart_of("landscape", descending(4, step_size=rate), zoom=0.2), walked(rate, 4)
    stands_at(called(chart, "Optimiser"), *path.T)
    for dots, places in zip(of_kind(chart.marks, Dots)[2:], (path, path[-1], path[-1]), strict=True):
        stands_at(dots, *places.T)
    labels = of_kind(chart.marks, Label)
    assert [label.text for label in labels] == (list("01234") if numbered else [])
    for label in labels:
        stands_at(label, *path[int(label.text)])


def test_a_long_trail_keeps_its_ends_and_its_zigzag():
    trail = Travellers(steps=np.arange(4001)[:, None]).trail[:, 0]
    assert len(trail) < 1300 and list(trail[:300]) == list(range(300)) and list(trail[-300:]) == list(range(3701, 4001))
    assert (np.diff(trail) > 0).all() and np.mean(np.diff(trail) % 2) > 0.99


@pytest.mark.parametrize(("step", "start"), [(5, None), (50, None), (5, (6.0, 0.3))])
def test_the_loss_falls_step_by_step_towards_the_least_possible(step, start):
    picture = panel("descent", descending(step, state_of(hand=start), step_size=0.01))
    chart, losses = picture.charts[0], sse(*walked(0.01, step, start or (0, 0)).T)
    stands_at(only(chart.marks, Curve), range(step + 1), losses)
    same([only(chart.marks, Rule).y, only(chart.marks, Dots).y[-1]], [sse(*BEST), losses[-1]])
    assert numbers(only(chart.marks, Label).text) == about([0.01, losses[-1]], 3) and not picture.caption
    assert [phrase.words for phrase in picture.phrases[1:]] == [f"Step {step}", "α = 0.01"]
    assert covers(chart.figure.x, 0, step) and covers(chart.figure.y, losses, sse(*BEST))
    assert frames(chart, only(chart.marks, Label))
    assert chart.figure.y.log == (start is None) and picture.title == "Gradient descent"


def test_too_long_a_step_is_told_the_longest_that_is_safe():
    caption = panel("descent", descending(3, step_size=0.05)).caption
    assert caption.startswith("Diverging") and numbers(caption) == about([12 / STEEPEST], 3)
    assert not panel("descent", descending(0, step_size=0.05)).caption


@pytest.mark.parametrize(
    ("x", "step", "optimiser", "verdict"),
    [
        (X, 5, {"method": "newton"}, "One step lands"),
        (X, 5, {"method": "normal"}, "Solved outright"),
        ([-1.0, 1] * 6, 5, {"step_size": 0.5}, "Converged in 1 step,"),
        (X + 100, 10_000, {}, "Still crawling"),
        (X, 10_000, {"step_size": 1e-6}, "Stopped after 10,000 steps"),
        (X, 50, {"method": "stochastic", "step_size": 1.0}, "Try a smaller α"),
        (X - 5, 1500, {"method": "stochastic", "decay": False}, "Hovering"),
        (X - 5, 1500, {"method": "stochastic"}, "Settling"),
    ],
)
def test_the_verdict_on_a_run(x, step, optimiser, verdict):
    assert verdict in panel("descent", descending(step, state_of(x), **optimiser)).caption


def test_a_step_is_worked_out_in_numbers_that_can_be_checked():
    run, (_, before, after) = answer(descent, descending(2, step_size=0.01)), walked(0.01, 2)
    assert descent.worked_step(run, 0) == f"It starts at {WEIGHT} = (0, 0)."
    assert numbers(descent.worked_step(run, 2)) == about([*before, 0.01, *(before - after) / 0.01, *after])
    assert descent.symbols(run) == (
        f"{WEIGHT} is the intercept {WEIGHT}₀ and then the weights, and φᵢ is (1, x) at point i."
    )


def test_a_stochastic_step_names_the_point_that_it_learned_from():
    run = answer(descent, descending(1, method="stochastic", step_size=0.01))
    _, _, rate, for_intercept, for_slope, _, _, point = numbers(descent.worked_step(run, 1))
    x, y = X[int(point) - 1], Y[int(point) - 1]
    assert [for_intercept, for_slope] == about([-2 * y, -2 * y * x]) and rate == 0.01


def test_a_small_card_loses_only_words():
    land, losses = chart_of("landscape", state_of()), chart_of("descent", descending(3))
    small_land, small_losses = landscape.terse(land), descent.terse(losses)
    assert [list(chart.keyed()) for chart in (small_land, small_losses)] == [list(land.keyed()), list(losses.keyed())]
    assert not legend(small_land) and any(mark.labelled for mark in of_kind(small_land.backdrop, Contours))
    assert not only(small_losses.marks, Rule).label
