"""A playlist: lessons in the order of a lecture. One file holds it whole, and names built-in lessons by slug."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

from regviz.assets import RESOURCES
from regviz.errors import InputError
from regviz.lessons import SUFFIX, schema
from regviz.lessons.catalog import built_in, catalog
from regviz.lessons.files import check_size, checked_file, decoded, lesson_in, read_heading
from regviz.lessons.lesson import Lesson
from regviz.scene.files import format_of, read_file, write_file
from regviz.work import steps

Item = str | Lesson  # a built-in lesson's slug, or the user's own lesson


@dataclass(frozen=True, eq=False)
class Playlist:
    title: str  # "" for a lesson that was opened by itself
    items: tuple[Item, ...]
    summary: str = ""

    def lesson(self, index: int) -> Lesson:
        return built_in(item) if isinstance(item := self.items[index], str) else item

    def title_of(self, index: int) -> str:
        return catalog()[item].title if isinstance(item := self.items[index], str) else item.title


@cache
def built_in_playlists() -> dict[str, Playlist]:
    """By slug. A new one is one file, resources/playlists/N-SLUG.regviz-lesson."""
    paths = sorted((RESOURCES / "playlists").glob(f"*{SUFFIX}"))
    return {path.stem.partition("-")[2]: load_playlist(path) for path in paths}


def from_slug(slug: str) -> tuple[Playlist, int]:
    """A playlist from its start, or a lesson in its place among all the others."""
    if slug in catalog():
        return Playlist("", tuple(catalog())), list(catalog()).index(slug)
    if slug not in built_in_playlists():
        lessons, playlists = ", ".join(catalog()), ", ".join(built_in_playlists())
        raise InputError(f"There is no lesson '{slug}'. The lessons are {lessons}. The playlists are {playlists}.")
    return built_in_playlists()[slug], 0


def is_playlist(path: Path) -> bool:
    return format_of(path) == schema.PLAYLIST_FORMAT


def load_playlist(path: Path) -> Playlist:
    """A lesson's file is a playlist of one."""
    if not is_playlist(path):
        return Playlist("", (lesson_in(read_heading(path), path),))
    content = read_file(path, schema.PlaylistFile, schema.PLAYLIST_FORMAT, schema.PLAYLIST_VERSION)
    items: list[Item] = []
    for item in steps(content.lessons):
        if isinstance(item, str) and item not in catalog():
            raise InputError(f"{path.name} names the lesson '{item}', which this regviz does not have.")
        if not isinstance(item, str) and (item.format != schema.FORMAT or item.version > schema.VERSION):
            raise InputError(f"{path.name} holds a lesson of a newer or unknown format. Update regviz to open it.")
        items.append(item if isinstance(item, str) else lesson_in(item, path))
        check_size(sum(lesson.points for lesson in items if isinstance(lesson, Lesson)))
    return Playlist(content.title, tuple(items), content.summary)


def save_playlist(playlist: Playlist, path: Path) -> bytes:
    if not playlist.title.strip():
        raise InputError("The playlist needs a title.")
    if not 0 < len(playlist.items) <= schema.MOST_LESSONS:
        raise InputError(f"A playlist holds from 1 to {schema.MOST_LESSONS} lessons.")
    check_size(sum(lesson.points for lesson in playlist.items if isinstance(lesson, Lesson)))
    lessons = [item if isinstance(item, str) else checked_file(item) for item in playlist.items]
    content = schema.PlaylistFile(
        schema.PLAYLIST_FORMAT, schema.PLAYLIST_VERSION, playlist.title, lessons, playlist.summary
    )
    decoded(msgspec.json.encode(content), schema.PlaylistFile)  # only what reads back is written
    return write_file(content, path)
