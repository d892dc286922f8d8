"""The window's defaults must not mislead."""

import numpy as np
import pytest
import statsmodels.api as sm

import regviz
from regviz.data.sample import Sample
from regviz.figures.marks import Dots, Label
from regviz.scene import scenes
from tests.ui.filing import answering, choosing, opened


def test_a_hold_out_draws_the_training_fit_and_hollow_test_points(launch):
    app = launch(scenes.welcome())
    app.choose("scheme-picker", "hold-out")
    data, train = app.document.data, app.document.partition.labels < 0
    peer = np.polynomial.Polynomial.fit(data.x[train, 0], data.y[train], 3)
    (curve,), (solid, hollow) = app.marks("fit"), app.marks("points")
    assert curve.y == pytest.approx(peer(curve.x))
    assert f"{np.mean((data.y - peer(data.x[:, 0]))[train] ** 2):#.3g}" in app.text("train-mse")
    assert (solid.y.tolist(), solid.hollow, hollow.y.tolist(), hollow.hollow) == (
        data.y[train].tolist(), False, data.y[~train].tolist(), True
    )  # fmt: skip
    app.drag((hollow.x[0], hollow.y[0]), (hollow.x[0], 0.2))
    assert app.marks("points")[1].y[0] < 1 and app.marks("fit")[0].y == pytest.approx(curve.y)


def test_dates_are_validated_forward_and_folds_can_be_left_unshuffled(launch):
    app = launch()
    app.run("example-mauna-loa")
    assert app.text("cv-mse").startswith("Forward 5-fold")
    app.run("next-fold")
    used, to_come = app.marks("points")
    assert used.x.max() < to_come.x.min() and len(to_come.x) == 4 * (2225 // 6)
    app.choose("scheme-picker", "k-fold")
    app.push("cv-shuffle")
    assert (np.diff(app.document.partition.labels) >= 0).all() and not app.window.bars.actions["reshuffle"].isEnabled()
    app.run("example-cars")
    assert app.document.scheme == regviz.KFold()


def test_new_data_gets_settings_that_suit_it(launch, home):
    rows = np.random.default_rng(0).normal(size=(400, 9))
    np.savetxt(path := home / "wide.csv", rows, delimiter=",", header="a,b,c,d,e,f,g,h,y", comments="")
    app = launch(scenes.welcome())
    app.type(app.find("param-penalty").parent().box, "1e6")
    app.run("new")
    assert app.document.model == regviz.Polynomial()
    with answering(app, choosing("y", *"abcdefgh")):
        opened(app, path)
    assert app.document.model == regviz.Linear()
    for name in ("lasso", "knn", "rbf", "kernel", "local"):
        app.choose("model-picker", name)
        assert app.find("param-standardize").isChecked()
    with answering(app, choosing("y", "a")):
        app.run("columns")
    assert not app.document.model.standardize


def test_a_decimal_comma_works_in_every_number_box(launch):
    app = launch(scenes.welcome())
    app.choose("model-picker", "rbf")
    for name, typed in (("penalty", "0,25"), ("count", "2"), ("width", "1,5")):
        app.type(app.find(f"param-{name}").parent().box, typed)
    assert app.document.model == regviz.RadialBasis(count=2, width=1.5, penalty=0.25)
    app.type(app.find("param-width").parent().box, "1,5; 2")
    assert app.document.model.width == (1.5, 2)
    app.type(app.find("param-penalty").parent().box, "1,500")
    assert "1500 or 1.500" in app.text("notice") and app.document.model.penalty == 0.25
    panel = app.panel("sample-grid")
    app.choose("sample-grid.parameter", "width")
    app.type(panel.values, "0,5; 1,5")
    titles = {cell.figure.title.partition(",")[0] for cell in next(panel.plot.marks()).cells}
    assert titles == {"width = 0.5", "width = 1.5"}


def test_the_point_that_pulls_hardest_is_marked_though_its_leverage_is_ordinary(launch):
    x = np.array([*range(1, 13), 16.0])
    y = 2 * x + np.resize([0.1, -0.1], 13) + 6 * (x == 2)
    influence = sm.OLS(y, sm.add_constant(x)).fit().get_influence()
    distance = influence.cooks_distance[0]
    assert influence.hat_matrix_diag[distance.argmax()] < 2 * 2 / 13
    app = launch(scenes.of_points(Sample.of(x, y), None, None))
    panel = app.panel("diagnostics")
    app.choose("diagnostics.kind", "leverage")
    (label,) = (mark for mark in panel.plot.marks() if isinstance(mark, Label))
    (rings,) = (mark for mark in panel.plot.marks() if isinstance(mark, Dots) and mark.colour == "guess")
    assert label.x == 2 and f"{distance.max():.2g}" in label.text and rings.x.tolist() == x[distance > 4 / 13].tolist()
