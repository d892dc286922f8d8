"""What the gallery says of a user's file, and of how far a student has come."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from regviz.errors import InputError
from regviz.figures.figure import Chart
from regviz.lessons.draft_files import load_draft
from regviz.lessons.pictures import Thumbnail
from regviz.lessons.playlists import Playlist, is_playlist, load_playlist
from regviz.lessons.progress import Tally
from regviz.lessons.values import Snapshot
from regviz.queries.query import Ask, Query
from regviz.scene.scenes import Scene
from regviz.text import counted


@dataclass(frozen=True, eq=False)
class Listing:
    title: str
    summary: str = ""
    kind: str = "lesson"  # or "playlist", "draft", "missing" or "damaged"; "unread" until that is known
    lessons: tuple[str, ...] = ()  # the titles that its progress is kept under
    cover: Scene | None = None


def playlist_listing(playlist: Playlist, cover: Scene | None = None) -> Listing:
    titles = tuple(map(playlist.title_of, range(len(playlist.items))))
    return Listing(playlist.title, playlist.summary, "playlist", titles, cover)


@dataclass(frozen=True)
class Listed(Query[Listing]):
    """Each visit looks at the file again, but reads it only if it has changed."""

    batch = True
    path: Path
    visit: int

    def run(self, ask: Ask) -> Listing:
        try:
            status = self.path.stat()
            return ask(_FileListing(self.path, (status.st_mtime_ns, status.st_ctime_ns, status.st_size)))
        except OSError:
            return Listing(self.path.stem, "The file has been moved or deleted, or its drive is away.", "missing")
        except InputError:
            return Listing(self.path.stem, "The file is damaged, or needs a newer regviz.", "damaged")


@dataclass(frozen=True)
class _FileListing(Query[Listing]):
    path: Path
    stamp: tuple[int, ...]

    def run(self, ask: Ask) -> Listing:
        if is_playlist(self.path):
            playlist = load_playlist(self.path)
            first = playlist.lesson(0)
            return playlist_listing(playlist, first.steps[first.cover - 1].scene)
        draft, finished = load_draft(self.path)
        cover = draft.steps[: draft.cover][-1].scene if draft.steps else None
        title = draft.title if draft.title.strip() else self.path.stem
        return Listing(title, draft.summary, "lesson" if finished else "draft", (title,) * finished, cover)


@dataclass(frozen=True)
class ListedCover(Query[Chart]):
    batch = True
    listed: Listed

    def run(self, ask: Ask) -> Chart:
        if (scene := ask(self.listed).cover) is None:
            raise InputError("There is no scene to picture.")
        return ask(Thumbnail(Snapshot(scene)))


@dataclass(frozen=True)
class Headway:
    words: str = ""
    share: float = 0.0  # of the way through
    finished: bool = False


def headway(kind: str, tallies: Sequence[Tally]) -> Headway:
    """`tallies` has one for each of a listing's lessons."""
    if not tallies:
        return Headway(
            {"draft": "Draft · opens in the editor", "missing": "Not found", "damaged": "Unreadable"}.get(kind, "")
        )
    if not any(tally.reached for tally in tallies):
        return Headway(counted(len(tallies), "lesson") if kind == "playlist" else "Not started")
    if kind == "playlist":
        way = f"{sum(tally.finished for tally in tallies)} of {counted(len(tallies), 'lesson')}"
    else:
        way = f"{tallies[0].reached} of {counted(tallies[0].steps, 'step')}"
    right, asked = sum(tally.right for tally in tallies), sum(tally.questions for tally in tallies)
    share = sum(tally.reached / tally.steps for tally in tallies if tally.steps) / len(tallies)
    return Headway(way + f" · {right} of {asked} right" * bool(asked), share, all(t.finished for t in tallies))
