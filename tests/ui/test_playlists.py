"""Whole lectures, taught with the two keys of a clicker."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from regviz.lessons.playlists import built_in_playlists
from regviz.scene.document import Annotation
from regviz.ui.theme import theme_of
from regviz.ui.widgets.prose import Prose
from tests.ui.playing import feedback, project, rest


def teach(launch, slug, size):
    driver = launch()
    project(driver, size)
    room = driver.window.school.classroom
    room.open_built_in(slug)
    rest(driver)
    return driver, room


def click(driver, key):
    driver.keys(key)
    driver.window.clock.finish()
    rest(driver)


def alike(one, other):
    """Qt smooths very large type a few levels differently from one painting to the next."""
    first, second = (np.frombuffer(image.constBits(), np.uint8) for image in (one, other))
    return one == other or (np.maximum(first, second) - np.minimum(first, second)).max() <= 8


def beats(driver, room):
    """Forward to the last summary, naming each beat."""
    for count in range(1000):
        yield f"{count}: {room.lesson.title}, {room.lesson.title_of(min(room.index, len(room.lesson.steps) - 1))}"
        if room.player.at_summary and room.next_title is None:
            return
        click(driver, "PgDown")
    pytest.fail("The playlist never came to its end.")


@pytest.mark.parametrize("slug", built_in_playlists())
def test_every_beat_is_new_and_looks_the_same_on_the_way_back(slug, launch):
    driver, room = teach(launch, slug, (1280, 720))
    window, seen = driver.window, []
    for beat in beats(driver, room):
        picture = window.grab().toImage()
        assert not seen or not alike(picture, seen[-1][1]), f"The click to {beat} shows nothing."
        assert window.size().toTuple() == (1280, 720) and room.card.scroller.verticalScrollBar().maximum() == 0, beat
        assert theme_of(window).font(9).pixelSize() >= 20
        for words in (label for label in window.findChildren(QLabel) if label.isVisible() and label.text()):
            assert words.font().pixelSize() >= 20, (beat, words.text())
            for formula, place in words.page(words.text(), words.width()).formulas if isinstance(words, Prose) else ():
                assert formula.svg and formula.smallest * place.width() / formula.width > 19.99, (beat, words.text())
        seen.append((beat, picture))
    for beat, picture in reversed(seen):
        assert alike(window.grab().toImage(), picture), beat
        click(driver, "PgUp")
    assert alike(window.grab().toImage(), seen[0][1]) and len(seen) > 5 * len(room.playlist.items)


def test_the_card_keeps_room_for_an_answer_that_quotes_a_number(launch):
    driver, room = teach(launch, "double-descent", (1280, 720))
    asked, answered = (room.card.height() for beat in beats(driver, room) if "Ridge removes" in beat and room.index < 4)
    assert asked == answered


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
@pytest.mark.parametrize("slug", built_in_playlists())
def test_nothing_needs_scrolling_on_other_projectors(slug, size, launch):
    driver, room = teach(launch, slug, size)
    scrolling = [beat for beat in beats(driver, room) if room.card.scroller.verticalScrollBar().maximum()]
    assert not scrolling and driver.window.size().toTuple() == size


def test_a_lesson_that_was_opened_alone_is_not_left_by_going_back(launch):
    driver, room = teach(launch, "one-neighbor", (1280, 720))
    driver.keys("PgUp", "Alt+Left")
    assert (room.lesson.title, room.index) == ("One nearest neighbour", 0)


def test_a_held_button_is_one_click(launch):
    driver, room = teach(launch, "kernels", (1280, 720))
    for repeated in (False, True, True, True):
        QTest.simulateEvent(driver.window, True, Qt.Key.Key_PageDown, Qt.KeyboardModifier.NoModifier, "", repeated)
    assert room.index == 0 and not room.player.is_open


def test_what_a_lecturer_hides_gets_its_own_click_and_their_call_out_outlasts_the_answer(launch):
    driver, room = teach(launch, "polynomials", (1280, 720))
    store, remark = driver.store, Annotation("Look", curve="fit", x=5.0)
    store.apply("Call out", lambda document: replace(document, callouts=(remark,)))
    store.look(veils=store.view.veils.toggled("fit"))
    click(driver, "PgDown")
    assert driver.marks("fit") and room.player.is_open
    click(driver, "PgDown")
    assert store.document.model.degree == 2 and store.document.callouts == (remark,)


def test_the_conclusion_waits_for_the_picture(launch):
    driver, room = teach(launch, "polynomials", (1280, 720))
    room.go(room.lesson.step_titled("Overfitting"))
    driver.keys("PgDown")
    assert driver.document.model.degree < 11 and not room.card.task.feedback.text()
    driver.window.clock.finish()
    assert "learnt the noise" in feedback(driver)


def test_the_card_takes_the_focus_on_stage_with_no_question(launch):
    driver, room = teach(launch, "leave-one-out", (1280, 720))
    driver.keys("F6")
    assert room.card.isAncestorOf(driver.window.focusWidget())
