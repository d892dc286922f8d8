import numpy as np
import pytest
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider, QWidget

import regviz
from regviz.data.generators import Generator
from regviz.data.sample import Sample
from regviz.figures.marks import Band, Boxes, Curve, Dots, Label, Segments
from regviz.models.catalog import CATALOG
from regviz.scene import scenes
from regviz.scene.panels import PANELS
from regviz.ui.widgets.controls import ButtonRow
from tests.driver import RIGHT

X, Y = np.array([1.0, 2, 4, 5, 7, 9]), np.array([2.0, 5, 4, 8, 6, 3])


def scene(model, x=X, y=Y):
    made = scenes.of_points(Sample.of(x, y), model, regviz.KFold(3))
    return scenes.Scene(made.document, made.view.with_window((0, 10), (0, 10)))


def of_kind(plot, kind):
    return [mark for mark in plot.marks() if isinstance(mark, kind)]


def test_weighted_functions_add_up_to_the_fit(launch):
    app = launch(scene(regviz.RadialBasis(3)))
    panel = app.panel("basis")
    app.push(panel.offers.controls["mode"].buttons["weighted"])
    *parts, total = of_kind(panel.plot, Curve)
    fit = regviz.RadialBasis(3).fit(X, Y)
    assert sum(part.y[0] for part in parts) + fit.coefficients[0] == pytest.approx(fit.predict(total.x))
    assert (panel.plot.figure.x.low, panel.plot.figure.x.high) == app.store.view.x_range


def test_centres_are_dragged_added_removed_and_widened(launch):
    app = launch(scene(regviz.RadialBasis(3, width=1)))
    plot = app.panel("basis").plot
    app.keys("G")
    rail = plot.figure.y.at(0.05)
    app.drag((5, rail), (4, rail), (3, rail), plot=plot)
    assert app.document.model.centers == (1, 3, 9)
    app.click(6, rail, plot)
    app.click(9, rail, plot, RIGHT)
    assert app.document.model.centers == (1, 3, 6)
    app.drag((7, np.exp(-0.5)), (8, 0.5), plot=plot)
    assert app.document.model.width == pytest.approx((1, 1, 2), abs=0.05)
    for _ in range(4):
        app.run("undo")
    assert app.document.model == regviz.RadialBasis(3, width=1)


@pytest.mark.parametrize(
    ("title", "knots"), [("Put at quantiles of x", [10 / 3, 17 / 3]), ("Put at the data points", [2, 4, 5, 7])]
)
def test_knots_are_reset(launch, title, knots):
    app = launch(scene(regviz.Spline(2)))
    (menu,) = (b.menu() for b in app.panel("basis").tool_bar.findChildren(QAbstractButton) if b.menu())
    actions = {action.text(): action for action in menu.actions()}
    actions[title].trigger()
    app.settle()
    assert app.document.model.knots == pytest.approx(knots)
    actions["Space evenly"].trigger()
    assert app.document.model == regviz.Spline(len(knots))


def test_a_function_and_its_weight_light_each_other(launch):
    app = launch(scene(regviz.RadialBasis(3, width=1)))
    panel = app.panel("basis")
    app.hover(5, 1, panel.plot)
    weight = regviz.RadialBasis(3, width=1).fit(X, Y).coefficients[2]
    assert of_kind(panel.bars, Label)[0].text.endswith(f"{weight:.4g}")
    app.hover(2, 0, panel.bars)
    thickest = max(of_kind(panel.plot, Curve), key=lambda curve: curve.width)
    assert thickest.x[np.argmax(thickest.y)] == pytest.approx(9, abs=0.03)
    assert app.marks("function")


def test_the_probe_shows_the_neighbours_and_follows_the_keys(launch):
    app = launch(scene(regviz.NearestNeighbors(2)))
    app.keys("G", "W")
    app.hover(3, 5)
    assert app.marks("probe", Label)[0].text == "f(3) = 4.5"
    assert sorted(app.marks("probe", Dots)[0].x) == [2, 4]
    app.keys("Right", "Right", "Right")
    assert app.marks("probe", Label)[0].text == "f(6) = 7"
    (stems,) = of_kind(app.panel("basis").plot, Segments)
    assert (stems.x0.tolist(), stems.y1.tolist()) == ([5, 7], [0.5, 0.5])


def test_what_if_previews_without_adding_and_a_pin_keeps_the_old_curve(launch):
    app = launch(scene(regviz.Linear()))
    app.keys("G", "I")
    app.click(8, 1)
    (preview,) = app.marks("what-if", Curve)
    assert np.polyfit(preview.x, preview.y, 1) == pytest.approx(np.polyfit([*X, 8], [*Y, 1], 1))
    assert app.document.data.n == 6
    app.keys("Esc", "P")
    app.click(8, 1)
    (ghost,) = app.marks("ghosts", Curve)
    assert np.polyfit(ghost.x, ghost.y, 1) == pytest.approx(np.polyfit(X, Y, 1))
    assert app.marks("fit", Curve)[0].y == pytest.approx(preview.y)


def test_the_equation_is_copied_with_all_its_digits(launch):
    app = launch(scene(regviz.Linear(), np.array([0.0, 3, 6]), np.array([1.0, 2, 3])))
    panel = app.panel("formula")
    assert "0.3333" in panel.equation.text()
    app.push(panel.tool_bar.findChild(QAbstractButton))
    assert "0.33333333333333" in QGuiApplication.clipboard().text()


def test_the_coefficient_table_and_bands_agree_with_statsmodels(launch):
    import statsmodels.api as sm

    reference = sm.OLS(Y, sm.add_constant(X)).fit()
    app = launch(scene(regviz.Linear()))
    panel = app.panel("coefficients")
    app.push(panel.offers.controls["mode"].buttons["table"])
    shown = [[panel.table.exact(row, column) for column in (1, 2)] for row in (0, 1)]
    assert shown == pytest.approx(np.column_stack((reference.params, reference.bse)), rel=1e-5)
    app.run("layer-prediction")
    (band,) = app.marks("prediction", Band)
    expected = reference.get_prediction(sm.add_constant(band.x)).conf_int(obs=True)
    assert np.column_stack((band.low, band.high)) == pytest.approx(expected)
    assert "Gaussian" in app.canvas.note


def test_clicking_the_path_sets_the_penalty(launch):
    app = launch(scene(regviz.Polynomial(3)))
    panel = app.panel("coefficients")
    app.push(panel.offers.controls["mode"].buttons["path"])
    app.click(2, 0, panel.plot)
    assert app.document.model.penalty == pytest.approx(2, rel=0.1)


def test_a_line_is_fitted_by_hand(launch):
    app = launch(scene(regviz.Linear()))
    app.keys("G", "H")
    app.drag((2, Y.mean()), (2, 3))
    app.drag((8, Y.mean()), (8, 6))
    assert app.document.hand == pytest.approx((2, 0.5))
    assert app.text("train-mse") == f"Your SSE {np.sum((Y - 2 - X / 2) ** 2):#.3g}"
    assert app.text("cv-mse") == f"Best possible {np.polyfit(X, Y, 1, full=True)[1][0]:#.3g}"
    assert app.marks("squares", Boxes)[0].y1 == pytest.approx(2 + X / 2)
    app.type(app.find("weight-1").parent().box, "0.25")
    assert app.document.hand == pytest.approx((2, 0.25))
    app.push("mode-done")
    assert app.document.hand is None and app.document.data.n == 6


@pytest.mark.parametrize("x", [[], [3], [3, 5], [3, 3, 3]], ids=["none", "one", "two", "one-x"])
def test_few_points_are_an_ordinary_state_for_every_panel_and_model(launch, x):
    app = launch(scene(regviz.Linear(), np.array(x, float), Y[: len(x)]))
    for name, action in app.window.bars.actions.items():
        if name.startswith("layer-") and not action.isChecked():
            action.trigger()
    models = list(CATALOG)
    for index, name in enumerate(PANELS):
        panel = app.panel(name)
        modes = panel.findChild(ButtonRow, f"{panel.name}.mode")
        for mode in modes.buttons.values() if modes else [None]:
            if mode is not None:
                mode.click()
            for model in models[(index + len(x)) % 4 :: 4]:
                app.choose("model-picker", model)
                assert not app.window.grab().isNull()
                assert "fault" not in app.canvas.note
    assert app.document.data.n == len(x)


def test_every_control_has_a_tooltip_and_a_name(launch):
    app = launch(scenes.with_generator(scene(regviz.RadialBasis(penalty=1)), Generator()))
    for name in PANELS:
        app.panel(name)
        controls = [
            w
            for w in app.window.findChildren(QWidget)
            if isinstance(w, QAbstractButton | QComboBox | QSlider | QLineEdit)
        ]
        bare = [w for w in controls if w.isVisible() and not (w.toolTip() and w.accessibleName())]
        assert [w for w in bare if not w.inherits("QTableCornerButton")] == [], name


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        ("a*x^2", "·x²"),
        ("a*x^0.5", "·x^0.5"),
        ("a*x^12.5", "·x^12.5"),
        ("a*x^1e-5", "·x^1e-05"),
        ("a*x^2^0.5", "·x^2^0.5"),
    ],
)
def test_only_a_whole_power_is_raised_in_the_equation(launch, formula, shown):
    assert launch(scene(regviz.Nonlinear(formula))).panel("formula").equation.text().endswith(shown)


def test_a_typed_point_that_is_refused_stays_in_its_box_with_the_reason(launch):
    app = launch(scene(regviz.Linear()))
    app.type(entry := app.panel("points").entry, "1e200, 1")
    assert (app.document.data.n, entry.text()) == (len(X), "1e200, 1") and "new point" not in app.text("notice")


def test_a_slider_without_stops_leaves_no_buttons_outside_the_window(launch):
    before = QApplication.topLevelWidgets()
    launch(scene(regviz.Polynomial(2)))
    assert not [w for w in QApplication.topLevelWidgets() if isinstance(w, ButtonRow) and w not in before]


def test_typed_centres_that_the_model_refuses_stay_in_their_dialog(launch):
    app = launch(scene(regviz.RadialBasis(3)))
    typing = next(a for a in app.panel("basis").tool_bar.findChildren(QAction) if a.text() == "Type the positions…")

    def enter(dialog):
        dialog.findChild(QLineEdit).setText("1; 2; 1e200")
        dialog.accept()
        stayed = dialog.isVisible() and dialog.problem.isVisible()
        dialog.reject()
        return stayed

    stayed = app.expect_dialog(enter)
    typing.trigger()
    assert stayed == [True]
