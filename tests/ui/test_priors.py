"""Plausible curves, the covariance and the evidence, in the window."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from scipy.stats import multivariate_normal

import regviz
from regviz import text
from regviz.data.sample import Sample
from regviz.figures.marks import Curve, Drifting, Patch
from regviz.models.catalog import entry_for
from regviz.queries import fits
from regviz.scene import edits, scenes
from tests.figures.reading import X, Y, called, every_mark, numbers, same
from tests.lessons.test_built_in import values
from tests.models.process.test_process import peer

SETTINGS = {"length": 1.5, "signal": 2.0, "noise": 0.05}
FIXED = regviz.GaussianProcess(**SETTINGS)


def empty(model):
    scene = scenes.blank()
    return replace(scene, document=edits.set_model(edits.choose_model(scene.document, entry_for(model).name), model))


def of_points(model):
    return scenes.of_points(Sample.of(X, Y), model, regviz.KFold(4))


def choose(app, name):
    app.store.apply("Choose model", lambda document: edits.choose_model(document, name))
    app.settle()


def spread_at(app, x):
    """Over a long time."""
    (mark,) = app.marks("plausible", Drifting)
    heights = [[np.interp(x, mark.x, curve) for curve in mark.at(seconds).y] for seconds in range(0, 400, 2)]
    return np.mean(heights), np.std(heights)


def test_the_prior_narrows_where_a_point_is_clicked(launch):
    app = launch(empty(FIXED))
    middle, spread = np.transpose([spread_at(app, x) for x in range(11)]).mean(axis=1)
    assert middle == pytest.approx(5, abs=0.1) and spread == pytest.approx(2, rel=0.2)
    app.click(2, 7)
    app.click(3, 6)
    middle, spread = spread_at(app, 2)
    assert middle == pytest.approx(7, abs=0.05) and spread < 0.1 and spread_at(app, 8)[1] > 1.2


def test_a_small_drag_moves_each_curve_a_little(launch):
    app = launch(of_points(regviz.GaussianProcess()))
    (before,) = app.marks("plausible")
    app.drag((X[4], Y[4]), (X[4], Y[4] + 0.1))
    assert 0 < np.abs(app.marks("plausible")[0].y - before.y).max() < 0.15


def test_they_drift_until_they_are_held_or_hidden(launch, qtbot):
    app = launch(empty(FIXED))
    motion, first = app.window.motion, app.canvas.grab().toImage()
    motion.drifts = True
    app.canvas.viewport().update()
    qtbot.waitUntil(lambda: motion.drifted > 0.1)
    assert app.canvas.grab().toImage() != first and app.window.engine.idle
    for command in ("drift", "layer-plausible"):
        app.run(command)
        QTest.qWait(80)
        drifted = motion.drifted
        QTest.qWait(80)
        assert motion.drifted == drifted
    assert not app.marks("plausible") and not app.window.bars.actions["layer-plausible"].isChecked()
    app.run("layer-plausible")
    assert app.marks("plausible")


def test_ridge_has_them_when_asked_and_least_squares_says_why_not(launch):
    app = launch(empty(regviz.RadialBasis(penalty=0.1)))
    assert not app.marks("plausible")
    app.run("layer-plausible")
    assert spread_at(app, 8)[1] > 1  # the bumps cover the view, though there are no points to place them by
    for place in ((1, 7), (3, 3), (5, 6), (8, 4), (9, 5)):
        app.click(*place)
        assert app.marks("plausible")
    assert spread_at(app, 4)[0] == pytest.approx(app.document.model.fit(*np.transpose(app.points)).predict(4), abs=0.05)
    choose(app, "ols")
    assert not app.marks("plausible") and "need a prior" in app.canvas.note


def test_the_inside_is_the_covariance_before_and_after(launch):
    app = launch(of_points(FIXED))
    panel, theirs = app.panel("basis"), peer("rbf", SETTINGS, X[:, None], Y)[0]
    app.hover(7.3, 1, panel.plot)
    before, after = (called(panel.plot.chart, name) for name in ("Prior: the kernel", "Posterior"))
    row, covariance = before.y.argmax(), theirs.predict(before.x[:, None], return_cov=True)[1]
    assert before.x[row] == pytest.approx(7.3, abs=0.1)
    same(before.y, theirs.kernel_(before.x[:, None])[row])
    same(after.y, covariance[row])
    app.push(app.find("covariance.mode").buttons["matrix"])
    _, posterior = (mark for mark in every_mark(panel.plot.chart) if isinstance(mark, Patch))
    same(posterior.shares, np.maximum(covariance, 0) / covariance.max(), 1e-6)
    app.push(app.find("covariance.mode").buttons["weights"])
    assert "Shares in the prediction" in panel.plot.figure.title


def test_sliders_show_the_tuned_values_until_they_are_held(launch):
    app = launch(of_points(regviz.GaussianProcess()))

    def shown():
        return {name: numbers(app.find(f"param-{name}").parent().box.text())[0] for name in SETTINGS}

    def tuned():
        return pytest.approx(regviz.GaussianProcess().fit(*np.transpose(app.points)).chosen, rel=6e-3)

    first = shown()
    app.drag((X[4], Y[4]), (X[4], Y[4] - 2))
    assert shown() == tuned() and shown() != first
    app.push("hold-settings")
    held = shown()
    assert held == tuned()
    app.click(5, 4)
    assert shown() == held != tuned()
    app.push("tune-settings")
    assert shown() == tuned()


def test_the_curve_does_not_wait_for_the_score(launch, monkeypatch, qtbot):
    app, may_go_on, validate = launch(of_points(regviz.GaussianProcess())), threading.Event(), fits.validate
    monkeypatch.setattr(fits, "validate", lambda *job, **more: may_go_on.wait(20) and validate(*job, **more))
    score = app.find("cv-mse")
    app.press(app.pixel((X[4], Y[4])))
    for drop in (1, 2):
        app.move(end := app.pixel((X[4], Y[4] - drop)))
        QApplication.processEvents()
        qtbot.waitUntil(lambda: not app.window.engine.behind)
        (curve,) = app.marks("fit", Curve)
        same(curve.y, app.document.model.fit(*np.transpose(app.points)).predict(curve.x))
        assert not score.isEnabled()
    may_go_on.set()
    app.release(end)
    expected = regviz.cross_validate(app.document.model, *np.transpose(app.points), app.document.scheme).mse
    assert score.isEnabled() and text.rounded(expected) in score.text()


def test_the_evidence_stands_under_the_errors_and_peaks_at_the_tuned_length(launch):
    app = launch(of_points(regviz.GaussianProcess(signal=2, noise=0.8)))
    errors, below = app.panel("complexity").plots
    curve, star = called(below.chart, "Evidence"), below.chart.keyed()["likeliest"]
    fits_by_peer = (peer("rbf", {"length": each, "signal": 2, "noise": 0.8}, X[:, None], Y)[0] for each in curve.x)
    same(curve.y, [fit.log_marginal_likelihood_value_ for fit in fits_by_peer])
    assert star.x == pytest.approx(below.chart.keyed()["now"].x, rel=0.15)
    assert (errors.frame.rect.left(), errors.frame.x.low) == (below.frame.rect.left(), below.frame.x.low)
    app.click(1, below.frame.y.at(0.5), below)
    assert app.document.model.length == pytest.approx(1, rel=0.05)


def test_so_does_that_of_a_ridge_penalty(launch):
    app = launch(of_points(regviz.Linear(penalty=1, intercept=False)))
    curve = called(app.panel("complexity").plots[1].chart, "Evidence")
    for penalty, evidence in zip(curve.x[::5], curve.y[::5], strict=True):
        shape = np.eye(12) + np.outer(X, X) / penalty
        variance = Y @ np.linalg.solve(shape, Y) / 12
        assert evidence == pytest.approx(multivariate_normal(cov=variance * shape).logpdf(Y))
    choose(app, "polynomial")
    assert not app.panel("complexity").plots[1].isVisible()


def test_the_lessons_claims_hold():
    (best,), (own,) = values("priors", 3, "best penalty"), values("priors", 3, "setting penalty", answered=True)
    assert 0.5 < own / best < 2
    (peak,), (far,) = (values("double-descent", 2, "true_error", answered=answered) for answered in (False, True))
    assert peak > 1000 * far and far < values("double-descent", 1, "true_error")[0]
