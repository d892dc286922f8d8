"""What a screen reader is told."""

import pytest
from PySide6.QtGui import QAccessible, Qt
from PySide6.QtWidgets import QLabel, QWidget

from regviz.lessons import markup
from regviz.scene import scenes
from regviz.scene.panels import PANELS
from regviz.ui.widgets.controls import described
from regviz.ui.widgets.prose import Prose
from tests.ui.playing import begin


def heard(widget, kind="Name"):
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text[kind])


def values(slider):
    return QAccessible.queryAccessibleInterface(slider).valueInterface()


def test_the_scores_are_read_out_and_explained(launch):
    app = launch(scenes.welcome())
    for mode, meaning in (("Esc", "mean squared"), ("H", "sum of squared")):
        app.keys(mode)
        for score in map(app.find, ("train-mse", "cv-mse")):
            assert heard(score) == score.text() and score.text()[-1].isdigit()
            assert meaning in heard(score, "Description")


def test_a_slider_gives_its_value_and_not_its_position(launch):
    app = launch(scenes.welcome())
    slider = app.find("param-penalty")
    app.slide(slider, 0.2, 0.6, release=False)
    penalty = app.document.model.penalty
    assert float(heard(slider, "Value")) == values(slider).currentValue() == penalty != slider.value()
    app.release(slider.mapTo(app.window, slider.rect().center()))
    for typed in ("0.12345", "5e+20", "6e+20"):  # between two stops, and beyond the last
        app.type(slider.parent().box, typed)
        assert (heard(slider, "Value"), values(slider).currentValue()) == (typed, float(typed))


def test_a_slider_answers_for_every_interface_that_a_screen_reader_asks_about(launch):
    face = QAccessible.queryAccessibleInterface(launch(scenes.welcome()).find("param-penalty"))
    assert face.role() == QAccessible.Role.Slider
    assert face.actionInterface().setFocusAction() in face.actionInterface().actionNames()
    assert [face.textInterface(), face.editableTextInterface(), face.tableCellInterface()] == [None] * 3


def test_a_screen_reader_sets_and_steps_a_slider_in_the_parameters_units(launch):
    app = launch(scenes.welcome())
    penalty, degree = values(app.find("param-penalty")), values(app.find("param-degree"))
    penalty.setCurrentValue(0.5)
    degree.setCurrentValue(degree.currentValue() + degree.minimumStepSize())
    app.settle()
    assert app.document.model.degree == app.find("param-degree").value() == 4
    before = app.document.model.penalty
    assert before == pytest.approx(0.5, rel=0.1)
    penalty.setCurrentValue(before + penalty.minimumStepSize())
    app.settle()
    assert before < app.document.model.penalty < 2 * before
    app.slide("param-penalty", 1)
    assert (penalty.minimumValue(), penalty.maximumValue()) == (0, app.document.model.penalty)


def test_nothing_is_described_in_markup_and_no_label_hides_its_words(launch):
    app = launch(scenes.welcome())
    for name in PANELS:
        app.panel(name)
    begin(app, "coin")
    for widget in app.window.findChildren(QWidget):
        description = heard(widget, "Description")
        assert not Qt.mightBeRichText(description) and "&#" not in description
        if isinstance(widget, QLabel):
            words = markup.plain(widget.text()) if isinstance(widget, Prose) else widget.text()
            assert words in heard(widget), widget.objectName()


@pytest.mark.parametrize("name", ["<b>bold</b>", "a &lt; b", "<!DOCTYPE html>", "<?xml?><p>"])
def test_a_users_text_in_a_tip_stays_text_and_a_long_tip_wraps(qapp, name):
    tip = name + " and more" * 30
    shown = described(QWidget(), "Name", tip).toolTip()
    assert not Qt.mightBeRichText(shown) and max(map(len, shown.splitlines())) < 70
    assert shown.replace("\N{WORD JOINER}", "").split() == tip.split()
