"""Whole lectures, taught with the two keys of a clicker."""

import pytest
from PySide6.QtWidgets import QLabel

from regviz.lessons.playlists import built_in_playlists
from regviz.ui.theme import theme_of
from tests.ui.playing import project, rest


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
        assert not seen or picture != seen[-1][1], f"The click to {beat} shows nothing."
        assert window.size().toTuple() == (1280, 720) and room.card.scroller.verticalScrollBar().maximum() == 0, beat
        assert theme_of(window).font(9).pixelSize() >= 20
        for words in (label for label in window.findChildren(QLabel) if label.isVisible() and label.text()):
            assert words.font().pixelSize() >= 20, (beat, words.text())
        seen.append((beat, picture))
    for beat, picture in reversed(seen):
        assert window.grab().toImage() == picture, beat
        click(driver, "PgUp")
    assert window.grab().toImage() == seen[0][1] and len(seen) > 5 * len(room.playlist.items)


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
@pytest.mark.parametrize("slug", built_in_playlists())
def test_nothing_needs_scrolling_on_other_projectors(slug, size, launch):
    driver, room = teach(launch, slug, size)
    scrolling = [beat for beat in beats(driver, room) if room.card.scroller.verticalScrollBar().maximum()]
    assert not scrolling and driver.window.size().toTuple() == size
