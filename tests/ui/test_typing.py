"""Typed formulas and functions in the window."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtTest import QTest

from regviz import CustomBasis, KFold, Nonlinear
from regviz.data.examples import EXAMPLES
from regviz.data.sample import Sample
from regviz.figures.marks import Curve
from regviz.queries.query import Answers
from regviz.queries.valleys import Valleys
from regviz.scene import scenes
from regviz.scene.handiwork import would_be_lost
from tests.models.typed.problems import PRESETS

X, Y = PRESETS["decay"].sample(30)


@pytest.fixture
def app(launch):
    return launch(scenes.of_points(Sample.of(X, Y), Nonlinear(), KFold(5)))


def write(app, box, text, *, over=True):
    """With no Enter: a pause is enough."""
    box.setFocus()
    if over:
        box.selectAll()
    QTest.keyClicks(box, text)
    QTest.qWait(230)
    app.settle()


def rows(app):
    return [row for row in app.find("basis").controls.rows if row.isVisible()]


def curve_at(app, x, layer="fit"):
    curve = app.marks(layer, Curve)[0]
    return np.interp(x, curve.x, curve.y)


def test_a_formula_is_fitted_as_it_is_typed_and_is_one_undo_step(app):
    box, peer = app.find("param-formula"), PRESETS["decay"].solved(X, Y)
    write(app, box, "a*exp(-k*x)")
    write(app, box, " + c", over=False)
    assert_allclose(curve_at(app, X), PRESETS["decay"].function(X, *peer.x), atol=1e-3)
    assert [row.title.text() for row in rows(app)] == ["a", "c", "k"]
    assert_allclose([float(row.box.text()) for row in rows(app)], peer.x, rtol=1e-3)
    errors = np.sqrt(np.linalg.inv(peer.jac.T @ peer.jac).diagonal() * 2 * peer.cost / 27)
    assert_allclose([float(row.error.text()[2:]) for row in rows(app)], errors, rtol=0.05)
    app.keys("Ctrl+Z")
    assert app.document.model == Nonlinear() and box.toPlainText() == "a*x + b"
    app.keys("Ctrl+Shift+Z")
    assert box.toPlainText() == "a*exp(-k*x) + c"


@pytest.mark.parametrize("key", ["Esc", "Ctrl+Z"])
def test_a_mistake_is_underlined_and_keeps_the_text_and_the_curve(app, key):
    box = app.find("param-formula")
    write(app, box, "  a*expo(x) + 1")
    assert "no function expo" in app.text("formula-problem") and app.document.model == Nonlinear()
    assert [mark.cursor.selectedText() for mark in box.extraSelections()] == ["expo"]
    app.click(5, 3)
    assert box.toPlainText() == "  a*expo(x) + 1"
    box.setFocus()
    app.keys(key)
    assert box.toPlainText() == "a*x + b" and not app.find("formula-problem").isVisible() and app.document.data.n == 31


def test_a_preset_can_be_edited(app):
    app.choose("formula-presets", "decay")
    box = app.find("param-formula")
    assert (app.document.model.formula, box.toPlainText()) == ("decay", "a*exp(-k*x) + c")
    write(app, box, " + d*x", over=False)
    assert len(rows(app)) == 4 and app.find("formula-presets").currentText() == "Your own"


def test_sliders_set_a_start_whose_path_is_on_the_landscape(launch):
    scene = scenes.with_example(scenes.blank(), EXAMPLES["puromycin"])
    app = launch(replace(scene, view=replace(scene.view, panels=("basis", "landscape"))))
    app.slide("parameter-1", 0.5)
    app.type(rows(app)[0].box, "150")
    a, b = app.document.hand
    assert a == 150 and curve_at(app, 0.5, "hand") == pytest.approx(a * 0.5 / (b + 0.5), rel=1e-4)
    app.push("fit-from-here")
    plot = app.find("landscape").plot
    path = plot.chart.keyed()["path"]
    assert app.document.hand is None and app.document.model.start == {"a": a, "b": b}
    assert_allclose(np.column_stack((path.y, path.x))[[0, -1]], [[a, b], [212.6837, 0.0641213]], rtol=1e-6)
    assert curve_at(app, 0.5, "start") == pytest.approx(a * 0.5 / (b + 0.5), rel=1e-4)
    app.click(0.2, 300, plot)
    assert_allclose(app.document.hand, (300, 0.2), rtol=0.03)
    app.push("mode-done")
    app.push("start-forget")
    assert app.document.model == Nonlinear("michaelis-menten") and "path" not in plot.chart.keyed()


def test_the_landscape_refits_the_linear_parameters():
    x, y = PRESETS["sinusoid"].sample()
    land = Answers()(Valleys(Nonlinear("sinusoid"), Sample.of(x, y)))
    assert [land.parameters.names[index] for index in land.axes] == ["T", "p"]
    for column, row in ((5, 7), (40, 30), (90, 60)):
        wave = np.sin(2 * np.pi * x / land.survey.nodes[0][column] + land.survey.nodes[1][row])
        assert land.survey.sheet[row, column] == pytest.approx(np.polyfit(wave, y, 1, full=True)[1][0])


def test_another_formula_ends_a_fit_by_hand_and_other_data_keeps_it(app):
    app.run("by-hand")
    assert app.document.hand is not None and len(rows(app)) == 2
    write(app, app.find("param-formula"), "a/(b + x)")
    assert app.document.hand is None
    blank = scenes.blank().document
    assert would_be_lost(app.document, replace(app.document, settings={}), blank)
    assert scenes.with_data(app.store.scene, Sample.of(X, -Y)).document.model == Nonlinear("a/(b + x)")


def test_a_typed_function_joins_the_basis_panel_and_the_fit(launch):
    app = launch(scenes.of_points(Sample.of(X, Y), CustomBasis(), KFold(5)))
    box = app.find("param-functions")
    box.setFocus()
    app.keys("Return")
    write(app, box, "exp(-x/2)", over=False)
    assert (app.document.model.functions, box.toPlainText()) == ("x; exp(-x/2)", "x\nexp(-x/2)")
    assert [swatch.label for swatch in app.figure("basis").charts[0].figure.legend] == ["Constant", "x", "exp(-x/2)"]
    design = np.column_stack((np.ones(30), X, np.exp(-X / 2)))
    assert_allclose(curve_at(app, X), design @ np.linalg.lstsq(design, Y)[0], atol=1e-3)
    write(app, box, "; 2*mass", over=False)
    assert "no input mass" in app.text("functions-problem") and app.document.model.functions == "x; exp(-x/2)"
    assert [mark.cursor.selectedText() for mark in box.extraSelections()] == ["mass"]


@pytest.mark.parametrize("size", [(800, 500), (1024, 768), (1920, 1080)])
def test_many_sliders_take_the_place_of_the_plot_and_the_layout_comes_to_rest(launch, size):
    many = Nonlinear("+".join(f"b{j}*x^{j}" for j in range(10)))
    app = launch(scenes.of_points(Sample.of(X, Y), many, KFold(5)), size)
    app.slide("parameter-0", 0.3)
    assert len(rows(app)) == 10 and app.find("basis").plot.isVisible() == (size[1] > 1000)
    assert app.window.engine.idle and app.window.size().toTuple() == size
