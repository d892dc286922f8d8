"""The gallery of playlists and lessons. It opens at once, and its pictures arrive one by one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QDialog, QWidget

from regviz.figures.figure import Chart
from regviz.lessons import TOPICS
from regviz.lessons.catalog import catalog
from regviz.lessons.listing import Listed, ListedCover, Listing, headway, playlist_listing
from regviz.lessons.pictures import Cover
from regviz.lessons.playlists import built_in_playlists
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.panels import LABS
from regviz.scene.state import State
from regviz.ui.lessons.register import notebook
from regviz.ui.lessons.shelf import Shelf
from regviz.ui.lessons.tile import Tile
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter
from regviz.ui.theme import GAP, PAD, TIGHT, theme_of
from regviz.ui.widgets.controls import IconButton, button, column, holder, label, row, scrolling, styled, surface
from regviz.ui.widgets.form import ControlGrid

_TILE_WIDTH = 18.5  # at least, in units of the size of its type
_KEY = Qt.Key


@dataclass(frozen=True)
class GalleryDoors:
    """Where the gallery leads."""

    start: Callable[[str], object]  # a built-in lesson or playlist
    open: Callable[[Path], object]
    edit: Callable[[Path], object]
    write_lesson: Callable[[], object]
    make_playlist: Callable[[], object]
    assign: Callable[[], object]
    choose_file: Callable[[], object]
    open_lab: Callable[[str], object]


class Gallery(QDialog):
    def __init__(
        self, window: QWidget, engine: Engine, shelf: Shelf, doors: GalleryDoors, keep_answers: Callable[[], None]
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Lessons")
        self._engine, self._shelf, self._doors, self._keep_answers = engine, shelf, doors, keep_answers
        self.visit = 0
        self.playlists = {
            slug: self._tile(f"playlist-{slug}", playlist_listing(playlist), partial(doors.start, slug))
            for slug, playlist in built_in_playlists().items()
        }
        self.tiles = {
            slug: self._tile(slug, Listing(e.title, e.summary, lessons=(e.title,)), partial(doors.start, slug))
            for slug, e in catalog().items()
        }
        self.own: dict[Path, Tile] = {}
        self.buttons = {
            "write": button("Write a lesson", "Capture scenes as steps.", partial(self._leave_by, doors.write_lesson)),
            "playlist": button(
                "Make a playlist", "Put lessons in order.", partial(self._leave_by, doors.make_playlist)
            ),
            "assign": button(
                "Set homework", "Assign a lesson, without its answers.", partial(self._leave_by, doors.assign)
            ),
            "open": button("Open a file…", "A lesson or a playlist.", partial(self._leave_by, doors.choose_file)),
        }
        for made in self.buttons.values():
            made.installEventFilter(self)
        self._adder = surface("tint", column(None, *self.buttons.values(), None, gap=TIGHT, margin=GAP))
        self._grids = {name: ControlGrid() for name in ("playlists", "own", *TOPICS)}
        page = column()
        for name, title in {"playlists": "Playlists", "own": "Your lessons", **TOPICS}.items():
            page.addWidget(label(title.upper(), "heading"))
            page.addWidget(self._grids[name])
            page.addSpacing(TIGHT)
        page.addStretch()
        words = label("Your own work is kept aside, and comes back when you leave the lesson.", "muted", wrap=True)
        self._close = button("Close", "Close the gallery.", self.reject)
        self.labs = {
            name: button(title, tip, partial(self._leave_by, partial(doors.open_lab, name)))
            for name, (title, tip) in LABS.items()
        }
        foot = row(words, *self.labs.values(), self._close)
        foot.setStretch(0, 1)
        self.area = scrolling(holder(page))
        self.setLayout(column(self.area, foot, margin=PAD))
        self._covers = _Covers(self)
        engine.add(self._covers)

    def present(self) -> None:
        room, theme = self.parentWidget(), theme_of(self)
        assert room is not None
        self._keep_answers()
        self.visit += 1
        self._stock()
        for tile in (*self.playlists.values(), *self.own.values(), *self.tiles.values()):
            self.display(tile, tile.listing)
        self.resize(min(theme.px(1160), room.width() - 4 * PAD), min(theme.px(900), room.height() - 5 * PAD))
        self._arrange()
        self.open()
        if self.visit == 1:  # later it is as it was left
            self._stops()[0].setFocus()

    def display(self, tile: Tile, listing: Listing) -> None:
        tile.display(listing, headway(listing.kind, [notebook().tally(title) for title in listing.lessons]))
        for edit in tile.buttons[:1]:
            edit.setEnabled(listing.kind not in ("missing", "damaged"))

    def _tile(self, name: str, listing: Listing, chosen: Callable[[], object], *buttons: QWidget) -> Tile:
        tile = Tile(name, listing, buttons)
        tile.clicked.connect(lambda: self._leave_by(chosen))
        tile.installEventFilter(self)
        return tile

    def _stock(self) -> None:
        """Make the user's tiles match the shelf. Their files are read off this thread."""
        old, self.own = self.own, {}
        for path in self._shelf.paths:
            self.own[path] = old.pop(path) if path in old else self._own_tile(path)
        self._arrange()
        for tile in old.values():
            tile.deleteLater()
        self._engine.invalidate(self._covers)

    def _own_tile(self, path: Path) -> Tile:
        edit = IconButton("pencil", "Edit", lambda: self._leave_by(partial(self._doors.edit, path)), f"Edit {path}")
        forget = IconButton("x", "Take off the list", lambda: self._forget(path), "Take off the list. The file stays.")
        buttons = (styled(made, "framed") for made in (edit, forget))
        return self._tile("own", Listing(path.stem, kind="unread"), partial(self._doors.open, path), *buttons)

    def _forget(self, path: Path) -> None:
        stops = self._stops()
        stops[stops.index(self.own[path]) + 1].setFocus()
        self._shelf.forget(path)
        self._stock()

    def _leave_by(self, door: Callable[[], object]) -> None:
        self.accept()
        door()

    def _arrange(self) -> None:
        columns = max(1, int(self.width() / (_TILE_WIDTH * theme_of(self).type_px(12))))
        self._grids["playlists"].arrange(list(self.playlists.values()), columns)
        self._grids["own"].arrange([*self.own.values(), self._adder], columns)
        for topic in TOPICS:
            self._grids[topic].arrange([t for slug, t in self.tiles.items() if catalog()[slug].topic == topic], columns)
        stops = [part for stop in self._stops() for part in (stop, *getattr(stop, "buttons", ()))]
        for earlier, later in pairwise((*stops, *self.labs.values(), self._close)):
            QWidget.setTabOrder(earlier, later)

    def _stops(self) -> list[QAbstractButton]:
        return [*self.playlists.values(), *self.own.values(), *self.buttons.values(), *self.tiles.values()]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        assert isinstance(watched, QAbstractButton)
        key, path = event.key(), next((path for path, tile in self.own.items() if tile is watched), None)
        if key in (_KEY.Key_Return, _KEY.Key_Enter):
            watched.click()
        elif key in (_KEY.Key_Delete, _KEY.Key_Backspace) and path is not None:
            self._forget(path)
        elif (stop := _reached(self._stops(), watched, key)) is not None:
            stop.setFocus()
            self.area.ensureWidgetVisible(stop, 0, theme_of(self).px(28))
        else:
            return False
        return True

    def showEvent(self, _: QShowEvent) -> None:
        self._engine.schedule()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._arrange()


def _reached(stops: list[QAbstractButton], start: QAbstractButton, key: int) -> QAbstractButton | None:
    """Where a key takes the focus. Up and Down go to the nearest in the next row."""
    at = stops.index(start)
    along: dict[int, int] = {_KEY.Key_Left: at - 1, _KEY.Key_Right: at + 1, _KEY.Key_Home: 0, _KEY.Key_End: len(stops)}
    if key in along:
        return stops[min(max(along[key], 0), len(stops) - 1)]
    if key not in (_KEY.Key_Up, _KEY.Key_Down):
        return None
    places = {stop: QRect(stop.mapToGlobal(QPoint()), stop.size()) for stop in stops}
    here = places[start]
    gaps = {s: p.top() - here.bottom() if key == _KEY.Key_Down else here.top() - p.bottom() for s, p in places.items()}
    if not (beyond := [stop for stop in stops if gaps[stop] > 0]):
        return start
    nearest = min(beyond, key=gaps.__getitem__)
    in_row = (stop for stop in beyond if gaps[stop] < gaps[nearest] + nearest.height())
    return min(in_row, key=lambda stop: (abs(places[stop].center().x() - here.center().x()) // PAD, gaps[stop]))


class _Covers(Presenter):
    """Asks for the tiles' pictures, and for what the user's files hold, while the gallery is open."""

    def __init__(self, gallery: Gallery) -> None:
        self._gallery = gallery

    def is_shown(self) -> bool:
        return self._gallery.isVisible()

    def _listings(self) -> dict[Tile, Listed]:
        return {tile: Listed(path, self._gallery.visit) for path, tile in self._gallery.own.items()}

    def _pictures(self) -> dict[Tile, Query[Chart]]:
        """A playlist has the cover of its first lesson."""
        gallery, pictures = self._gallery, dict[Tile, Query[Chart]]()
        for slug, tile in gallery.playlists.items():
            if first := next((item for item in built_in_playlists()[slug].items if isinstance(item, str)), None):
                pictures[tile] = Cover(first)
        pictures |= {tile: ListedCover(listed) for tile, listed in self._listings().items()}
        return pictures | {tile: Cover(slug) for slug, tile in gallery.tiles.items()}

    def wants(self, state: State) -> list[Query[Any]]:
        return [*self._listings().values(), *self._pictures().values()]

    def present(self, state: State, results: Results) -> None:
        for tile, listed in self._listings().items():
            if (listing := results.answer_to(listed)) is not None and listing is not tile.listing:
                tile.chart = None
                self._gallery.display(tile, listing)
        for tile, query in self._pictures().items():
            if tile.chart is None and (chart := results.answer_to(query)) is not None:
                tile.chart = chart
                tile.update()
