from collections import Counter

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTextBrowser, QToolButton

from regviz.scene import scenes
from tests.ui.playing import begin, feedback, project, rest


def test_f5_fills_the_screen_with_the_essentials_and_escape_gives_the_desk_back(launch):
    driver = launch(scenes.welcome())
    window, desk = driver.window, driver.window.theme
    driver.keys("F5")
    assert window.isFullScreen() and not window.menuBar().isVisible() and not window.workspace.isVisible()
    assert window.theme.name == "contrast" and window.theme.mark_scale > window.theme.text_scale > desk.text_scale
    assert all(driver.find(name).isVisible() for name in ("canvas", "param-degree", "cv-mse"))
    assert not driver.find("param-intercept").isVisible()
    driver.keys("Ctrl+K")
    assert driver.find("param-intercept").isVisible() and driver.find("scheme-picker").isVisible()
    usual = window.theme.text_scale
    driver.keys("Ctrl+=")
    assert window.theme.text_scale > usual
    driver.keys("Ctrl+-", "Ctrl+-")
    assert window.theme.text_scale < usual
    driver.keys("Esc")
    assert not window.isFullScreen() and window.theme == desk and window.workspace.isVisible()


def test_the_halo_follows_the_pointer_and_lets_clicks_through(launch):
    driver = launch()
    driver.keys("F5")
    driver.click(4, 6)
    halo = driver.find("halo")
    assert halo.isVisible() and (halo.geometry().center() - driver.pixel((4, 6))).manhattanLength() <= 2
    assert len(driver.points) == 1
    driver.keys("F5")
    driver.hover(2, 2)
    assert not halo.isVisible()


def test_a_clicker_steps_through_the_folds_whatever_has_the_focus(launch):
    driver = launch(scenes.welcome())
    driver.keys("F5")
    driver.find("param-degree").setFocus()
    seen = []
    for key in ("PgUp", "PgDown", "PgDown", "PgUp", *["PgDown"] * 5):
        driver.keys(key)
        seen.append(driver.store.view.fold)
    assert seen == [None, 0, 1, 0, 1, 2, 3, 4, None] and driver.document.model.degree == 3


def test_a_clicker_takes_the_folds_then_their_mean_then_the_next_step(launch):
    driver = launch()
    room = begin(driver, "k-fold")
    driver.keys("PgDown")
    seen = []
    for key in (*["PgDown"] * 4, "PgUp", "PgUp"):
        driver.keys(key)
        seen.append((room.index, driver.store.view.fold))
    assert seen == [(1, 1), (1, 2), (1, None), (2, None), (1, None), (1, 2)]


@pytest.mark.parametrize("size", [(1024, 768), (960, 540)])  # the second is full HD at 200%
def test_the_toolbar_the_strip_and_the_scores_fit(size, launch):
    driver = launch(scenes.welcome())
    project(driver, size)
    window = driver.window
    driver.keys("Ctrl+B")
    for model in ("polynomial", "rbf", "local"):
        driver.choose("model-picker", model)
        rest(driver)
        assert window.size().toTuple() == size and driver.canvas.height() > 0.45 * size[1]
        assert not window.bars.toolbar.findChild(QToolButton, "qt_toolbar_ext_button").isVisible()
        for score in map(driver.find, ("train-mse", "cv-mse")):
            assert score.width() >= score.fontMetrics().horizontalAdvance(score.text())


def test_one_finger_answers_the_1nn_question_and_leaves(launch):
    driver = launch()
    room = begin(driver, "one-neighbor")
    project(driver, (1024, 768))
    handle, finger = driver.window.windowHandle(), QTest.createTouchDevice()

    def stroke(*pixels):
        QTest.touchEvent(handle, finger).press(0, pixels[0]).commit()
        for pixel in pixels[1:]:
            QTest.touchEvent(handle, finger).move(0, pixel).commit()
        QTest.touchEvent(handle, finger).release(0, pixels[-1]).commit()
        rest(driver)

    def tap(name):
        widget = driver.find(name)
        stroke(QRect(widget.mapTo(driver.window, QPoint()), widget.size()).center())

    stroke(*map(driver.pixel, ((0.6, 1), (1.45, 1), (1.55, 2), (2.95, 2), (3.05, 4), (5, 4))))
    tap("lesson-check")
    assert feedback(driver).startswith("✓")
    tap("forward-button")
    stroke(driver.pixel((5, 5)))
    assert room.index == 1 and feedback(driver).startswith("✓")
    tap("present-button")
    assert not driver.window.projector.active


def test_the_keys_reach_the_card_and_the_hidden_menus(launch):
    driver = launch()
    begin(driver, "coin")
    driver.keys("F5", "F6", "0", ".", "7", "Return")
    assert feedback(driver).startswith("✓")
    begin(driver, "choose-a-model", "After the choice")
    driver.keys("F6", "Space", "Tab", "Space", "Tab", "Tab", "Space")
    assert feedback(driver).startswith("✓")
    driver.keys("F10")
    menu = QApplication.activePopupWidget()
    assert menu.actions() == driver.window.menuBar().actions()
    menu.close()


def test_help_lists_every_shortcut_and_none_is_used_twice(launch):
    driver = launch()
    keys = [key for action in driver.window.bars.actions.values() for key in action.shortcuts()]
    for _ in ("at the desk", "on stage"):
        live = [k.toString() for a in driver.window.bars.actions.values() if a.isEnabled() for k in a.shortcuts()]
        assert len(live) == len(set(live))
        driver.keys("F5")
    assert [key for key, uses in Counter(key.toString() for key in keys).items() if uses > 1] == ["B", "."]
    driver.run("shortcuts")
    listed = driver.window.findChild(QTextBrowser).toPlainText()
    assert all(key.toString(QKeySequence.SequenceFormat.NativeText) in listed for key in keys)
