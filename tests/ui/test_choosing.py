import threading

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QProgressDialog, QPushButton

import regviz
from regviz.data.generators import Generator
from regviz.figures.figure import Multiples
from regviz.figures.marks import Boxes, Curve, Dots, Rule, Segments
from regviz.queries.choices import Tuned
from regviz.queries.fits import Scored
from regviz.queries.simulations import Bundled
from regviz.scene import scenes
from regviz.work import checkpoint, steps


def of_kind(plot, kind):
    return [mark for mark in plot.marks() if isinstance(mark, kind)]


def fresh_score(document, model=None):
    folds = regviz.Folds(document.partition.labels)
    return regviz.cross_validate(model or document.model, document.data.x, document.data.y, folds)


def test_pointing_at_a_bar_shows_that_folds_fit_and_errors(launch):
    app = launch(scenes.welcome())
    plot, data, score = app.panel("fold-errors").plot, app.document.data, fresh_score(app.document)
    assert [bar.y1 for bar in of_kind(plot, Boxes)] == pytest.approx(score.fold_mse)
    app.hover(3, 0.05, plot)
    held = score.labels == 2
    (curve,), (errors,) = app.marks("shown-fold", Curve), app.marks("shown-fold", Segments)
    assert curve.y == pytest.approx(np.polyval(np.polyfit(data.x[~held, 0], data.y[~held], 3), curve.x))
    assert np.mean((errors.y0 - errors.y1) ** 2) == pytest.approx(score.fold_mse[2])
    app.hover(5, 5)
    assert not app.marks("shown-fold")


@pytest.mark.parametrize("scheme", ["hold-out", "k-fold", "leave-one-out"])
def test_the_keys_step_through_the_folds_as_the_mean_builds_up(launch, scheme):
    app = launch(scenes.welcome())
    app.choose("scheme-picker", scheme)
    plot, errors = app.panel("fold-errors").plot, fresh_score(app.document).fold_mse
    for fold in range(len(errors)):
        app.keys(".")
        assert of_kind(plot, Rule)[-1].y == pytest.approx(errors[: fold + 1].mean())
    app.keys(".")
    assert app.store.view.fold is None


def test_play_runs_through_the_folds_and_stops(launch, qtbot):
    app = launch(scenes.with_generator(scenes.welcome(), regviz.data.generators.Generator(n=300)))
    app.choose("scheme-picker", "leave-one-out")
    app.push("play-folds")
    qtbot.waitUntil(lambda: app.store.view.fold >= 2)
    app.store.set_view(app.store.view.with_fold(298))
    qtbot.waitUntil(lambda: app.store.view.fold is None)


def test_the_fold_table_and_small_plots(launch):
    app = launch(scenes.welcome())
    panel, data, score = app.panel("fold-errors"), app.document.data, fresh_score(app.document)
    app.push(panel.offers.controls["mode"].buttons["table"])
    train = score.labels != 1
    expected = np.polyfit(data.x[train, 0], data.y[train], 3, full=True)[1][0] / 16
    assert [panel.table.cells.cell(1, c) for c in range(4)] == [
        "2",
        "16 / 4",
        f"{expected:#.3g}",
        f"{score.fold_mse[1]:#.3g}",
    ]
    app.push(panel.offers.controls["mode"].buttons["plots"])
    assert len(of_kind(panel.plot, Multiples)[0].cells) == 5
    app.keys("K")
    assert len({dots.shape for dots in app.marks("fold-colours", Dots) if len(dots.x)}) == 5


def test_the_complexity_curve_follows_edits_sets_the_parameter_and_tunes(launch):
    app = launch(scenes.welcome())
    plot = app.panel("complexity").plot
    app.click(9.8, 9)
    (held,) = (curve for curve in of_kind(plot, Curve) if curve.colour == "held")
    expected = [fresh_score(app.document, regviz.Polynomial(int(degree))).mse for degree in held.x]
    assert held.y == pytest.approx(expected, rel=1e-6)
    app.drag((2, 1), (7.2, 1), plot=plot)
    assert app.document.model.degree == 7
    app.push("tune")
    assert app.document.model.degree == held.x[np.argmin(expected)]


def test_the_heat_map_sets_two_parameters(launch):
    app = launch(scenes.welcome())
    app.choose("model-picker", "rbf")
    panel = app.panel("complexity")
    app.choose(panel.offers.controls["across"], "width")
    app.choose(panel.offers.controls["up"], "penalty")
    app.settle()
    app.click(4, 9, panel.plot)
    axes, model = panel.plot.figure, app.document.model
    assert (model.width, model.penalty) == pytest.approx(
        (float(axes.x.named[4][1]), float(axes.y.named[9][1])), rel=0.05
    )
    before = fresh_score(app.document).mse
    app.push("tune")
    assert fresh_score(app.document).mse < before


def test_the_comparison_scores_every_row_on_the_same_folds(launch):
    app = launch(scenes.welcome())
    panel = app.panel("comparison")
    app.push("compare-classics")
    app.push("keep-model")
    table = panel.table
    models = (regviz.Linear(), regviz.Polynomial(2), regviz.JoinTheDots(), regviz.Polynomial(3))
    assert [table.cells.cell(row, 2) for row in range(4)] == [
        f"{fresh_score(app.document, m).mse:#.3g}" for m in models
    ]
    assert [table.cells.cell(row, 3) for row in range(4)] == ["2", "3", "20", "4"]
    assert table.cells.cell(3, 0).startswith("✓") and len(app.marks("compared") + app.marks("fit")) == 4
    app.tap(table.viewport().mapTo(app.window, table.visualRect(table.cells.index(1, 0)).center()))
    assert app.document.model == regviz.Polynomial(2)
    app.push("compare-best")
    assert "Optimistic" in panel.picture.caption and len(app.document.compared) > 10
    (menu,) = (b.menu() for b in panel.findChildren(QAbstractButton) if getattr(b, "menu", lambda: None)())
    menu.actions()[0].trigger()
    assert "optimistic" in QGuiApplication.clipboard().text()


def test_the_best_of_each_arrive_with_their_scores_and_a_cancel_keeps_them(launch, monkeypatch):
    run, app = Tuned.run, launch(scenes.welcome())
    panel = app.panel("comparison")

    def endless_for_neighbours(query, ask):
        for _ in steps(range(10**9 * (query.name == "k"))):
            threading.Event().wait(0.001)
        return run(query, ask)

    def cancel_once_scored():
        rows, dialog = app.document.compared, panel.findChild(QProgressDialog)
        if dialog and rows and rows[-1].name == "join-the-dots" and panel.picture.table.bold is not None:
            timer.stop()
            dialog.canceled.emit()

    monkeypatch.setattr(Tuned, "run", endless_for_neighbours)
    (timer := QTimer(interval=10)).timeout.connect(cancel_once_scored)
    timer.start()
    app.push("compare-best")
    assert app.document.compared[-1].name == "join-the-dots"
    assert panel.table.cells.cell(0, 2) == f"{fresh_score(app.document, regviz.Linear()).mse:#.3g}"
    app.run("undo")
    assert app.document.compared == ()


def test_a_large_sample_is_drawn_beside_the_window(launch, monkeypatch):
    app, threads, draw = launch(scenes.welcome()), [], Generator.sample
    app.panel("generator")
    monkeypatch.setattr(Generator, "sample", lambda self: threads.append(threading.current_thread()) or draw(self))
    app.type(app.find("generator-n").parent().box, "250000")
    app.push("redraw")
    app.run("generate-line")
    assert (app.document.data.y == draw(app.document.generator).y).all() and app.document.data.n == 250_000
    assert len(threads) == 3 and threading.main_thread() not in threads


def test_a_sketch_becomes_the_true_function(launch):
    app = launch()
    app.keys("G")
    app.run("sketch-truth")
    for corner in ((1, 2), (5, 8), (9, 2)):
        app.click(*corner)
    app.push("mode-done")
    assert app.document.generator.truth(np.array([[3.0]])) == [5]
    assert "Bias²" in app.panel("bias-variance").picture.caption
    assert app.marks("bundle", Curve)[0].y.shape[0] == 100


def test_the_generator_is_live(launch):
    app = launch()
    app.panel("generator")
    app.choose("generator-picker", "line")
    app.slide("generator-noise", 0.5, 0)
    app.slide("generator-n", 0.1, 0.2)
    data = app.document.data
    assert data.n > 80 and data.y == pytest.approx(2 + 0.6 * data.x[:, 0])
    app.push("redraw")
    assert app.document.data.x[0] != data.x[0]


def test_a_long_simulation_never_delays_the_canvas_and_can_be_cancelled(launch, qtbot, monkeypatch):
    def endless(*_):
        for _ in steps(range(10**9)):
            threading.Event().wait(0.001)

    app = launch(scenes.welcome())
    with monkeypatch.context() as patch:
        patch.setattr(Bundled, "run", endless)
        app.window.workspace.reveal("bias-variance")
        app.find("param-degree").setValue(5)
        qtbot.waitUntil(lambda: f"{fresh_score(app.document).mse:#.3g}" in app.text("cv-mse"))
        buttons = {button.text(): button for button in app.window.status.findChildren(QPushButton)}
        qtbot.waitUntil(buttons["Cancel"].isVisible)
        app.push(buttons["Cancel"])
    assert app.find("bias-variance").plot.figure.message == "Cancelled."
    app.push(buttons["Resume"])
    assert app.marks("bundle")


def test_a_score_is_dimmed_until_it_belongs_to_the_points_on_screen(launch, qtbot, monkeypatch):
    app, release, plain = launch(scenes.welcome()), threading.Event(), Scored.run

    def held_up(query, ask):
        while not release.wait(0.005):
            checkpoint()
        return plain(query, ask)

    monkeypatch.setattr(Scored, "run", held_up)
    for degree in (4, 5, 6):
        app.find("param-degree").setValue(degree)
        qtbot.waitUntil(lambda: not app.find("cv-mse").isEnabled())
    release.set()
    app.settle()
    assert app.find("cv-mse").isEnabled() and f"{fresh_score(app.document).mse:#.3g}" in app.text("cv-mse")


def test_a_hidden_panel_computes_nothing(launch, monkeypatch):
    app = launch(scenes.welcome())
    app.panel("bias-variance")
    app.run("workspace-fit")
    runs = []
    monkeypatch.setattr(Bundled, "run", lambda *_: runs.append(1))
    app.click(5, 9)
    assert runs == []
    app.panel("bias-variance")
    assert runs == [1]
