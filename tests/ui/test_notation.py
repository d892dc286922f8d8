import re
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QTableView, QWidget

from regviz.data.sample import Sample
from regviz.data.variable import Variable
from regviz.models.basis import Linear
from regviz.models.catalog import CATALOG
from regviz.notation import LETTERS, WEIGHT, spelt, spelt_latex
from regviz.optimise.formulas import formulas
from regviz.optimise.settings import METHODS
from regviz.queries.query import Answers
from regviz.scene import edits, scenes
from regviz.scene.panels import PANELS
from regviz.ui.widgets import formula
from regviz.ui.widgets.plot import Plot
from regviz.ui.widgets.prose import Formulas, Prose
from regviz.validation.splits import KFold

X = np.random.default_rng(0).uniform(0, 5, (14, 3))
Y = X @ [1, -2, 0.5] + np.sin(X[:, 0])


def scene_of(model, inputs=1):
    return scenes.of_points(Sample.of(X[:, :inputs], Y), model, KFold(3))


@pytest.fixture
def seen(monkeypatch):
    """Reads all that a window shows: its widgets' words, what it paints, and the LaTeX of its formulas."""
    painted, sources, draw, typeset = [], {}, QPainter.drawText, formula._svg

    def record(latex, large_indices):
        sources[svg := typeset(latex, large_indices)] = latex
        return svg

    monkeypatch.setattr(QPainter, "drawText", lambda *given: (painted.append(given[-1]), draw(*given))[1])
    monkeypatch.setattr(formula, "_svg", record)

    def read(app):
        painted.clear()
        for plot in app.window.findChildren(Plot):
            plot.resetCachedContent()
        app.window.grab()
        words = list(painted)
        for widget in filter(QWidget.isVisible, app.window.findChildren(QWidget)):
            words += [widget.toolTip(), widget.accessibleName()]
            if isinstance(widget, QLabel | QAbstractButton):
                words.append(widget.text())
            elif isinstance(widget, QComboBox):
                words += map(widget.itemText, range(widget.count()))
            elif isinstance(widget, QTableView):
                table = widget.model()
                words += [str(table.index(row, 0).data()) for row in range(table.rowCount())]
            elif isinstance(widget, formula.FormulaView):
                words += [sources.get(part, "") for part in widget._source[0]]
        return "\n".join(words).replace(r"\theta", "θ").replace(r"\beta", "β")

    return read


def letters_in(words):
    assert WEIGHT not in words and r"\weight" not in words
    return set(re.findall(r"θ|β|(?<![A-Za-z])w(?![A-Za-z])", words))


@pytest.mark.parametrize(("name", "inputs"), [("polynomial", 1), ("ridge", 3)])
def test_every_panel_follows_the_letter_at_once(launch, seen, name, inputs):
    app = launch(scene_of(CATALOG[name].model, inputs), (1500, 1100))
    for panel in PANELS:
        app.panel(panel)
        for letter in LETTERS:
            app.run(f"notation-{letter}")
            assert letters_in(seen(app)) == {letter}, panel


def test_every_model_follows_the_letter(launch, seen):
    app = launch(scene_of(Linear()), (1500, 1100))
    app.panel("formula")
    for name in CATALOG:
        app.store.apply("Model", partial(edits.choose_model, name=name))
        for letter in LETTERS:
            app.run(f"notation-{letter}")
            assert letters_in(seen(app)) <= {letter}, name


def test_no_other_symbol_beside_the_weights_is_one_of_their_letters():
    sets = [" ".join(formulas(method, True, True)) for method in METHODS]
    for entry in CATALOG.values():
        models = [entry.model]
        if "l1_ratio" in entry.model.params():
            models += [entry.model.with_values({"penalty": 1.0, "l1_ratio": share}) for share in (0, 0.5, 1)]
        sets += [" ".join(f"{f.latex} {f.caption}" for f in m.formulas(inputs)) for m in models for inputs in (1, 2)]
    for words in sets:
        assert not re.search(r"\\theta|\\beta|β", words)
        if r"\weight" in words:
            assert not re.search(r"θ|(?<![A-Za-z])[wW](?![A-Za-z])", words.replace(WEIGHT, "")), words


def test_the_letter_is_kept_and_goes_into_exports(launch, tmp_path, monkeypatch):
    launch().run("notation-β")
    app = launch(scene_of(Linear(), 3))
    assert app.window.bars.actions["notation-β"].isChecked() and not app.window.bars.actions["notation-θ"].isChecked()
    monkeypatch.setattr(app.window.session.chooser, "target", lambda *_: tmp_path / "figure.svg")
    app.expect_dialog(lambda dialog: (dialog.save.click(), dialog.reject()))
    app.window.exports.figure("landscape")
    drawing = "".join(re.findall(">([^<]+)</text", (tmp_path / "figure.svg").read_text(encoding="utf-8")))
    assert "β for x1" in drawing and "θ" not in drawing


def test_a_column_named_theta_and_the_coin_keep_their_theta(launch, seen):
    data = replace(Sample.of(X[:, :2], Y), inputs=(Variable("θ"), Variable("b")))
    app = launch(scenes.of_points(data, Linear(), KFold(3)))
    app.run("notation-β")
    app.panel("landscape")
    assert "β for θ" in seen(app)
    app.store.set_view(replace(app.store.view, stage="coin"))
    app.settle()
    assert "Chance of heads θ" in seen(app) and r"h \lnθ" in seen(app)


def test_in_a_lesson_only_weight_is_respelt(launch):
    app, text = launch(), r"θ $\weight$ $\theta$ $\beta$"
    prose = Prose(text)
    prose.setParent(app.window)
    held = Answers()(Formulas((text,)))
    for letter, like in (("θ", 1), ("β", 2)):
        app.run(f"notation-{letter}")
        drawn = [drawing.svg for drawing, _ in prose.page(text, 500).formulas]
        assert held and drawn[0] == drawn[like] != drawn[3 - like]
        assert prose.accessibleName() == f"θ {letter} θ β"


def test_only_the_whole_command_is_the_weight():
    assert spelt_latex(r"\top\weight_j \weights \\weight", "w") == r"\top{w}_j \weights \\weight"
    assert spelt(f"{WEIGHT}₀ for θ", "w") == "w₀ for θ"
