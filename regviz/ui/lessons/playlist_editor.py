"""Putting lessons in the order of a lecture."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from regviz.errors import InputError
from regviz.lessons import SUFFIX, playlists
from regviz.lessons.playlists import Playlist, built_in_playlists, load_playlist, save_playlist
from regviz.lessons.schema import MOST_LESSONS
from regviz.scene.history import Filing
from regviz.text import counted
from regviz.ui.files.autosave import Autosave, Orphan
from regviz.ui.files.recovery import Recoverable
from regviz.ui.lessons.fields import line
from regviz.ui.lessons.pane import WritingDesk, WritingPane, built_in_lessons
from regviz.ui.lessons.shelf import PLAYLIST_COPY
from regviz.ui.lessons.step_list import OrderedList
from regviz.ui.state.tasks import run_task
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import IconButton, column, holder, label, row
from regviz.ui.widgets.menus import Command, Item, Menu, plain_title, pop_up

_ADVICE = (
    "Add lessons in the order of your lecture. Your own are copied into the playlist, so students need only its file. "
    "If you change one later, add it again."
)


class _Contents(NamedTuple):
    """A playlist that can be compared with another."""

    title: str = ""
    items: tuple[playlists.Item, ...] = ()
    summary: str = ""


class PlaylistEditor(WritingPane):
    noun = "playlist"

    def __init__(self, desk: WritingDesk) -> None:
        super().__init__(desk)
        self._items: tuple[playlists.Item, ...] = ()
        self._saved = _Contents()
        self.summary = line("Summary", "One line on what it covers.", longest=5000)
        self.list = OrderedList("lesson", self._move, self._remove)
        self.list.currentRowChanged.connect(self._enable)
        adder = IconButton("plus", "Add a lesson", self._offer_lessons, "A built-in one, or a file.", "Add a lesson")
        self.buttons |= {"add": adder, **self.list.buttons}
        ordering = row(adder, None, *self.list.buttons.values(), gap=0)
        heading, advice = label("LESSONS", "heading"), label(_ADVICE, "muted", wrap=True)
        body = column(self.summary, heading, self.list.framed(), ordering, advice, gap=TIGHT + 2)
        body.setStretch(2, 1)
        self.furnish(holder(body))
        self._set((), -1)
        self.autosave = Autosave(PLAYLIST_COPY, self._unsaved, _save_copy, self)
        self.autosave.failed.connect(desk.store.told)

    @property
    def _contents(self) -> _Contents:
        return _Contents(self.title.text().strip(), self._items, self.summary.text().strip())

    @property
    def modified(self) -> bool:
        return self._contents != self._saved

    def save(self, where: Filing) -> bool:
        contents = self._contents
        with self.reporting():
            if not (contents.title and contents.items):
                raise InputError(f"The playlist needs {'at least one lesson' if contents.title else 'a title'}.")
            if path := self.target(where):
                write = partial(save_playlist, Playlist(*contents), path)
                self.file_under(path, run_task(self, f"Saving {path.name}", write))
                self._saved = contents
                self.tell(f"Saved {path.name}. Students open it with File > Open.", "right")
                return True
        return False

    def edit(self, path: Path) -> None:
        self.open_file(path, load_playlist, self._load)

    def start_anew(self) -> None:
        self._start_from(Playlist("", ()))

    def built_ins(self) -> Menu:
        copies = [
            Command(f"pick-playlist-{slug}", plain_title(playlist.title), partial(self._start_from, playlist))
            for slug, playlist in built_in_playlists().items()
        ]
        return Menu("pane-copy", "&Copy a built-in", copies)

    def play(self) -> None:
        self.desk.classroom.play(Playlist(*self._contents), self.list.currentRow(), recorded=False)

    @property
    def recoverable(self) -> Recoverable:
        def describe(playlist: Playlist) -> str:
            return f"{playlist.title}: {counted(len(playlist.items), 'lesson')}."

        return Recoverable("Recover the playlist that you were writing?", load_playlist, describe, self._recover)

    def _unsaved(self) -> _Contents | None:
        return self._contents if self.modified and self._items else None

    def _recover(self, playlist: Playlist, copy: Orphan) -> bool:
        if agreed := self._start_from(playlist):
            self._saved = _Contents()
            self.autosave.adopt(copy)
            self.present()
        return agreed

    def _start_from(self, playlist: Playlist) -> bool:
        if agreed := self.may_discard():
            self._load(playlist)
        return agreed

    def _load(self, playlist: Playlist) -> None:
        for box, words in ((self.title, playlist.title), (self.summary, playlist.summary)):
            box.setText(words)
            box.setCursorPosition(0)
        self._set(playlist.items, 0)
        self.filing, self._saved = Filing(), self._contents

    def _offer_lessons(self) -> None:
        own = [path for path in self.desk.shelf.paths if path != self.filing.path]
        files: list[Item] = [
            Command(f"pick-own-{at}", plain_title(path.stem), partial(self._add_file, path), tip=str(path))
            for at, path in enumerate(own[:20])
        ]
        yours = [Menu("pick-own", "&Your lessons", files)] * bool(files)
        from_file = Command("pick-file", "From a &file…", self._choose_file)
        pop_up(self.buttons["add"], [*built_in_lessons(self._add_built_in), None, *yours, from_file])

    def _choose_file(self) -> None:
        if path := self.desk.session.chooser.source("Add a lesson", f"Lessons and playlists (*{SUFFIX})"):
            self._add_file(path)

    def _add_file(self, path: Path) -> None:
        with self.reporting():
            self._add(run_task(self, f"Opening {path.name}", lambda: load_playlist(path)).items)

    def _add_built_in(self, slug: str) -> None:
        with self.reporting():
            self._add((slug,))

    def _add(self, items: tuple[playlists.Item, ...]) -> None:
        if len(self._items) + len(items) > MOST_LESSONS:
            raise InputError(f"A playlist holds at most {MOST_LESSONS} lessons.")
        self._set((*self._items, *items), len(self._items))

    def _move(self, direction: int) -> None:
        items, index = list(self._items), self.list.currentRow()
        items.insert(index + direction, items.pop(index))
        self._set(tuple(items), index + direction)

    def _remove(self) -> None:
        index = self.list.currentRow()
        self._set(self._items[:index] + self._items[index + 1 :], index)

    def _set(self, items: tuple[playlists.Item, ...], current: int) -> None:
        self._items, playlist = items, Playlist("", items)
        rows = [
            f"{at + 1}  {playlist.title_of(at)}{'' if isinstance(i, str) else '  (yours)'}"
            for at, i in enumerate(items)
        ]
        self.list.display(rows, min(current, len(items) - 1))
        self.tell("")
        self._enable()

    def _enable(self) -> None:
        index = self.list.currentRow()
        self.list.enable(up=index > 0, down=0 <= index < len(self._items) - 1)
        self.buttons["try"].setEnabled(index >= 0)


def _save_copy(contents: _Contents, path: Path) -> bytes:
    return save_playlist(Playlist(contents.title or "Untitled", contents.items, contents.summary), path)
