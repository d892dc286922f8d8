import pytest

from regviz.lessons.files import load_lesson
from regviz.lessons.playlists import built_in_playlists, load_playlist
from tests.lessons.samples import KEPT
from tests.ui.filing import answering, crash
from tests.ui.writing import choose_row, pick, write


@pytest.fixture
def listing(launch, tmp_path, monkeypatch):
    driver = launch()
    monkeypatch.setattr(driver.window.session.chooser, "target", lambda *_: tmp_path / "week.regviz-lesson")
    monkeypatch.setattr(driver.window.session.chooser, "source", lambda *_: KEPT)
    driver.run("make-playlist")
    write(driver, "Week 3")
    editor = driver.window.school.playlist_editor
    for command in ("pick-ridge", "pick-file", "pick-kernels", "pick-coin"):
        pick(driver, editor.buttons["add"], command)
    return driver, editor


def test_a_playlist_is_put_in_order_tried_saved_and_edited_again(listing, tmp_path, launch):
    driver, editor = listing
    driver.type(editor.summary, "Penalties")
    driver.push(editor.buttons["remove"])
    choose_row(driver, editor.list, 2)
    driver.keys("Ctrl+Up")
    driver.push(editor.buttons["try"])
    room, own = driver.window.school.classroom, load_lesson(KEPT).title
    assert (room.lesson.title, room.next_title) == ("Kernels", own) and not editor.isVisible()
    driver.push("lesson-leave")
    editor.list.setFocus()
    driver.keys("Ctrl+S")
    saved = load_playlist(path := tmp_path / "week.regviz-lesson")
    assert (saved.title, saved.summary, saved.items[:2]) == ("Week 3", "Penalties", ("ridge", "kernels"))
    assert saved.title_of(2) == own and not editor.modified
    other, before = launch(), path.read_bytes()
    other.window.school.edit(path)
    other.push(other.window.school.playlist_editor.buttons["save"])
    assert path.read_bytes() == before and other.window.school.playlist_editor.list.count() == 3


def test_unsaved_edits_go_only_by_an_answer(listing):
    driver, editor = listing
    slug, playlist = next(iter(built_in_playlists().items()))
    driver.run("write-lesson")
    assert not editor.isVisible()
    with answering(driver, "Cancel") as asked:
        driver.run("quit")
    assert "playlist" in asked[0] and driver.window.isVisible()
    driver.run("make-playlist")
    with answering(driver, "Cancel"):
        pick(driver, editor.buttons["more"], f"pick-playlist-{slug}")
    assert editor.title.text() == "Week 3"
    with answering(driver, "Don’t save"):
        pick(driver, editor.buttons["more"], f"pick-playlist-{slug}")
    assert (editor.title.text(), editor.list.count()) == (playlist.title, len(playlist.items))


def test_a_playlist_is_recovered(listing, launch):
    crash(listing[0])
    other = launch()
    with answering(other, "Recover"):
        other.run("recover")
    editor = other.window.school.playlist_editor
    assert editor.isVisible() and editor.modified and editor.list.count() == 4


def test_a_draft_cannot_be_added_nor_an_untitled_playlist_saved(listing, tmp_path, monkeypatch):
    driver, editor = listing
    (path := tmp_path / "draft.regviz-lesson").write_text(
        '{"format": "regviz-lesson", "version": 2, "title": "", "steps": [], "draft": true}'
    )
    monkeypatch.setattr(driver.window.session.chooser, "source", lambda *_: path)
    pick(driver, editor.buttons["add"], "pick-file")
    assert "unfinished" in editor.notice.text() and editor.list.count() == 4
    editor.title.clear()
    driver.push(editor.buttons["save"])
    assert "needs a title" in editor.notice.text() and editor.modified
