import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from regviz.lessons.catalog import built_in
from regviz.lessons.draft import Draft
from regviz.lessons.draft_files import save_draft
from regviz.lessons.files import load_lesson
from regviz.lessons.listing import Headway, headway
from regviz.lessons.playlists import Playlist, built_in_playlists, save_playlist
from regviz.lessons.progress import Tally
from regviz.ui.lessons.shelf import Shelf
from regviz.ui.lessons.tile import Tile
from tests.lessons.samples import KEPT
from tests.ui.filing import opened
from tests.ui.playing import begin, rest


def visit(driver, wait=lambda gallery: True):
    """Without waiting for every picture."""
    driver.patience = 0.05
    driver.run("gallery")
    gallery = driver.window.school.gallery
    gallery.activateWindow()
    rest(driver)
    while not wait(gallery):
        driver.settle()
    return gallery


def press(driver, *keys):
    for key in keys:
        QTest.keyClick(driver.window.school.gallery.windowHandle(), getattr(Qt.Key, f"Key_{key}"))
        driver.settle()
    return QApplication.focusWidget()


@pytest.fixture
def files(tmp_path):
    paths = {
        name: tmp_path.resolve() / f"{name}.regviz-lesson"
        for name in ("lesson", "playlist", "draft", "damaged", "missing")
    }
    for name in ("lesson", "damaged", "missing"):
        shutil.copy(KEPT, paths[name])
    save_playlist(Playlist("Week 3", ("ridge", load_lesson(KEPT)), "Two lessons. " * 20), paths["playlist"])
    save_draft(replace(Draft.of(load_lesson(KEPT)), title="Half done"), paths["draft"])
    return paths


def test_opened_files_are_listed_as_what_they_are_and_lead_to_the_right_place(launch, files):
    first = launch()
    for path in files.values():
        opened(first, path)
    files["damaged"].write_text(KEPT.read_text(encoding="utf-8").replace('"text"', '"tex"'), encoding="utf-8")
    files["missing"].unlink()
    driver = launch()
    gallery = visit(driver, lambda gallery: gallery.own[files["lesson"]].chart)
    school, tiles = driver.window.school, {name: gallery.own[path] for name, path in files.items()}
    assert [tile.listing.kind for tile in tiles.values()] == list(files)
    assert [tile.chart is not None for tile in tiles.values()] == [True, True, True, False, False]
    assert tiles["playlist"].headway.words.startswith("0 of 2 lessons") and tiles["draft"].headway.words.startswith(
        "Draft"
    )
    driver.push(tiles["damaged"].buttons[1])
    tiles["missing"].setFocus()
    press(driver, "Delete")
    assert Shelf().paths == list(gallery.own) == [files[name] for name in ("draft", "playlist", "lesson")]
    assert files["damaged"].exists()
    driver.push(tiles["draft"])
    assert school.editor.isVisible() and school.editor.title.text() == "Half done" and not gallery.isVisible()
    visit(driver)
    driver.push(tiles["playlist"].buttons[0])
    assert school.playlist_editor.isVisible() and school.playlist_editor.list.count() == 2
    visit(driver)
    driver.push(tiles["lesson"])
    assert school.classroom.lesson.title == load_lesson(KEPT).title


def test_progress_is_current_for_a_lesson_and_its_playlist(launch):
    driver = launch()
    name, playlist = next(iter(built_in_playlists().items()))
    lesson = built_in(slug := playlist.items[0])
    room = begin(driver, slug)
    gallery = visit(driver)
    assert gallery.tiles[slug].headway.words.startswith(f"1 of {len(lesson.starts)} steps")
    assert gallery.tiles[playlist.items[1]].headway == Headway("Not started")
    gallery.reject()
    for index in lesson.starts:
        room.go(index)
    visit(driver)
    assert gallery.tiles[slug].headway.finished and "Finished" in gallery.tiles[slug].accessibleDescription()
    assert gallery.playlists[name].headway.words.startswith(f"1 of {len(playlist.items)} lessons")


def test_a_playlist_adds_up_its_lessons():
    tallies = [Tally(4, 4, 1, 2), Tally(1, 2, 0, 1), Tally()]
    assert headway("playlist", tallies) == Headway("1 of 3 lessons · 1 of 3 right", 0.5, False)


def test_the_keys_go_through_the_sections_in_order(launch):
    driver = launch()
    gallery = visit(driver)
    playlists, lessons = list(gallery.playlists.values()), list(gallery.tiles.values())
    assert QApplication.focusWidget() is playlists[0] and press(driver, "Right") is playlists[1]
    assert press(driver, "Down") is gallery.buttons["write"] and press(driver, "Tab") is gallery.buttons["playlist"]
    assert press(driver, "Down", "Down", "Down") is lessons[0]
    assert press(driver, "End") is lessons[-1] and lessons[-1].visibleRegion().boundingRect() == lessons[-1].rect()
    press(driver, "Home", "Return")
    assert driver.window.school.classroom.playlist is next(iter(built_in_playlists().values()))


@pytest.mark.parametrize("presenting", [False, True])
def test_every_tile_has_room_for_its_words(presenting, launch, files):
    driver = launch(size=(1024, 600))
    Shelf().remember(files["playlist"])
    if presenting:
        driver.run("present")
    gallery = visit(driver, lambda gallery: gallery.own[files["playlist"]].chart)
    rest(driver)
    for tile in gallery.findChildren(Tile):
        assert tile.height() >= tile.sizeHint().height() and tile.parentWidget().rect().contains(tile.geometry())
        assert tile.mapTo(gallery, QPoint(tile.width(), 0)).x() <= gallery.width()
    own = gallery.own[files["playlist"]]
    assert own.height() > max(tile.height() for tile in gallery.tiles.values())
