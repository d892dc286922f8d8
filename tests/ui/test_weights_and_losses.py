"""Weights, error bars, losses and scores in the window."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

import regviz
from regviz import text
from regviz.data.sample import Sample
from regviz.figures.marks import Band, Boxes, Contours, Curve, Dots, Label, Segments
from regviz.scene import scenes
from tests.driver import LEFT, RIGHT, SHIFT
from tests.ui.test_tables import pick

X, Y = np.array([1.0, 2, 3.5, 5, 6, 7.5, 9]), np.array([2.1, 2.4, 4.2, 4.6, 6.3, 6.9, 1.0])
SIGMA = np.array([0.2, 0.5, 0.3, 1, 0.4, 0.6, 2])


def with_model(launch, model=None):
    return launch(scenes.of_points(Sample.of(X, Y), model, None))


def slope(app):
    (curve,) = app.marks("fit", Curve)
    return (curve.y[-1] - curve.y[0]) / (curve.x[-1] - curve.x[0])


def keyed(panel):
    return panel.plot.chart.keyed()


def test_a_point_is_made_heavier_by_a_key_and_grows(launch):
    app = with_model(launch)
    app.hover(X[2], Y[2])
    app.keys("*", "*")
    weights = [1, 1, 4, 1, 1, 1, 1]
    assert slope(app) == pytest.approx(np.polyfit(X, Y, 1, w=np.sqrt(weights))[0])
    assert_allclose(app.marks("points", Dots)[0].scales ** 2, weights)
    app.keys("/", "Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert app.document.data.weights is None and app.marks("points", Dots)[0].scales is None


def test_a_points_menu_sets_its_weight_and_refuses_a_negative_one(launch):
    app = with_model(launch)

    def fill(dialog):
        box, said = dialog.findChild(QLineEdit), []
        for typed in ("-1", "0,25"):
            box.setText(typed)
            dialog.accept()
            said.append(dialog.problem.text())
        return said[0]

    app.click(X[-1], Y[-1], button=RIGHT, modifier=SHIFT)
    said = app.expect_dialog(fill)
    pick(app, "Set the weight")
    assert "A weight must be 0, or from" in said[0] and app.document.data.weights.tolist() == [1] * 6 + [0.25]
    app.drag((X[-1], Y[-1]), (8, 2))
    assert app.document.data.weights[-1] == 0.25


def test_error_bars_come_from_a_column_with_reduced_chi_squared(launch):
    app = launch(regviz.analyse({"t": X, "v": Y, "s": SIGMA}, "t", "v").scene)
    QTest.mouseClick(app.find("role-weight"), LEFT)
    pick(app, "Error bars from", "s")
    bars = app.marks("error-bars", Segments)[0]
    assert_allclose([bars.y0, bars.y1], [Y - SIGMA, Y + SIGMA])
    assert app.store.view.y_range[0] < (Y - SIGMA).min()
    line, covariance = np.polyfit(X, Y, 1, w=1 / SIGMA, cov="unscaled")
    chi = (((Y - np.polyval(line, X)) / SIGMA) ** 2).sum() / 5
    assert f"χ² {text.rounded(chi)}" in app.text("train-mse")
    QTest.mouseClick(app.find("role-weight"), LEFT)
    pick(app, "The error bars are absolute")
    app.run("layer-confidence")
    (band,) = app.marks("confidence", Band)
    rows = np.vander(band.x, 2)
    assert_allclose((band.high - band.low) / 2, 1.959964 * np.sqrt(np.vecdot(rows @ covariance, rows)), rtol=1e-6)


def test_the_loss_is_one_choice_for_all_basis_models_and_the_score_follows_it(launch):
    app = with_model(launch)
    assert not app.find("score-score").isVisible()
    app.choose("param-loss", "absolute")
    mae = regviz.cross_validate(regviz.Linear(loss="absolute"), X, Y).score
    assert f"MAE {text.rounded(mae)}" in app.text("cv-mse")
    app.choose("model-picker", "spline")
    assert app.document.model.loss == "absolute"
    app.choose("score-score", "mse")
    app.choose("param-loss", "quantile")
    assert " MSE " in app.text("cv-mse") and " MSE " in app.text("train-mse")


def test_a_comparison_has_one_score(launch):
    app = with_model(launch, regviz.Linear(loss="quantile", quantile=0.8))
    panel = app.panel("comparison")
    app.push("compare-classics")
    table, square = panel.picture.table, regviz.cross_validate(regviz.Linear(), X, Y)
    errors = np.maximum(0.8 * square.residuals, -0.2 * square.residuals)
    assert table.exact(0, 2) == pytest.approx(square.partition.fold_means(errors).mean())
    assert "pinball (τ = 0.8)" in panel.picture.caption


def test_the_loss_panel_thins_a_crowd_and_keeps_its_strays(launch):
    x, y = np.random.default_rng(0).normal(size=(2, 50_000))
    y[[7, 70, 700]] = -40, 20, 30
    dots = keyed(launch(scenes.of_points(Sample.of(x, y), regviz.Linear(), None)).panel("loss"))["dots:train"]
    assert len(dots.x) <= 10_000 and np.sort(dots.x)[[0, -2, -1]] == pytest.approx([-40, 20, 30], abs=0.1)


def test_the_loss_panel_has_each_residual_and_its_threshold_is_dragged(launch):
    app = with_model(launch, regviz.Linear(loss="huber", threshold=2))
    panel, r = app.panel("loss"), regviz.Linear(loss="huber", threshold=2).fit(X, Y).residuals
    dots, grips, across = keyed(panel)["dots:train"], keyed(panel)["grips"], panel.plot.frame.x
    assert_allclose([dots.x, dots.y], [r, np.where(abs(r) < 2, r**2, 4 * abs(r) - 4)])
    app.drag((2, grips.y[0]), (1.5, grips.y[0]), (0.8, grips.y[0]), plot=panel.plot, release=False)
    assert app.document.model.threshold == pytest.approx(0.8, abs=0.06) and panel.plot.frame.x == across
    app.release(app.pixel((0.8, grips.y[0]), panel.plot))
    app.keys("Ctrl+Z")
    assert app.document.model.threshold == 2


def test_a_quantile_is_tilted_by_its_grip(launch):
    app = with_model(launch, regviz.Linear(loss="quantile"))
    panel = app.panel("loss")
    (x,), (y,) = keyed(panel)["grips"].x, keyed(panel)["grips"].y
    app.drag((x, y), (x, 1.6 * y), plot=panel.plot)
    assert app.document.model.quantile == pytest.approx(0.8, abs=0.02)


def test_the_threshold_that_the_points_chose_is_on_its_slider(launch):
    app = with_model(launch, regviz.Linear(loss="huber"))
    chosen = regviz.Linear(loss="huber").fit(X, Y).chosen["threshold"]
    assert app.find("param-threshold").parent().box.text() == text.number(chosen, 3)


@pytest.mark.parametrize("loss", [{}, {"loss": "huber", "threshold": 0.5}, {"loss": "quantile", "quantile": 0.3}])
def test_residual_boxes_have_the_area_of_their_loss(launch, loss):
    app, fit = with_model(launch, regviz.Linear(**loss)), regviz.Linear(**loss).fit(X, Y)
    app.run("layer-squares")
    (boxes,) = app.marks("squares", Boxes)
    areas, costs = np.abs(boxes.y1 - boxes.y0) * boxes.widths, fit.loss_function.of(fit.residuals)
    assert_allclose(areas / areas.sum(), costs / costs.sum(), atol=1e-12)
    assert fit.loss_function.bend == 0 or areas.sum() == pytest.approx(costs.sum())


def test_a_fit_by_hand_is_judged_by_the_loss(launch):
    app = with_model(launch, regviz.Linear(loss="absolute"))
    app.run("by-hand")
    app.drag((5, app.document.hand[0]), (5, 6))
    b, w = (*app.document.hand, 0)[:2]
    assert app.text("train-mse") == f"Your total loss {text.rounded(np.abs(Y - b - w * X).sum())}"
    assert app.text("cv-mse") == f"Best possible {text.rounded(regviz.Linear(loss='absolute').fit(X, Y).objective)}"


@pytest.mark.parametrize("weights", [np.ones(7), SIGMA], ids=["equal", "weighted"])
@pytest.mark.parametrize("loss", [{}, {"loss": "absolute"}, {"loss": "huber", "threshold": 0.5, "penalty": 3}])
def test_the_landscapes_contours_are_those_of_the_loss(launch, loss, weights):
    model = regviz.Linear(**loss)
    app = launch(regviz.analyse({"x": X, "y": Y, "w": weights}, "x", "y", model, weight="w").scene)
    lines = [
        line for mark in keyed(app.panel("landscape")).values() if isinstance(mark, Contours) for line in mark.lines
    ]
    assert len(lines) == 7
    for line in lines:
        heights = (
            model.loss_function.of(Y - line.x[:, None] - line.y[:, None] * X) @ weights + model.penalty * line.y**2
        )
        assert_allclose(heights, line.level, rtol=5e-3)


def test_the_fan_draws_and_names_each_quantile(launch):
    app = with_model(launch, regviz.Linear(loss="quantile"))
    app.push("show-fan")
    app.panel("loss")
    app.choose("loss.fan", "25-50-75")
    for curve, quantile in zip(app.marks("fan", Curve), (0.25, 0.5, 0.75), strict=True):
        assert_allclose(curve.y, regviz.Linear(loss="quantile", quantile=quantile).fit(X, Y).predict(curve.x))
    assert [label.text for label in app.marks("fan", Label)] == ["25%", "50%", "75%"]
