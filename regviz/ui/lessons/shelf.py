"""The lesson and playlist files that the user has saved or opened, the newest first."""

from pathlib import Path

from regviz.ui.preferences import Preferences

PLAYLIST_COPY = ".regviz-playlist"  # the suffix of a recovery copy, which tells it from a lesson's
_KEY, _MOST = "lessons", 100


class Shelf:
    def __init__(self) -> None:
        self._preferences = Preferences()

    @property
    def paths(self) -> list[Path]:
        return list(dict.fromkeys(Path(name) for name in self._preferences.texts(_KEY) if name))

    def remember(self, path: Path) -> None:
        self._put(list(dict.fromkeys((path.resolve(), *self.paths)))[:_MOST])

    def forget(self, path: Path) -> None:
        self._put([other for other in self.paths if other != path])

    def _put(self, paths: list[Path]) -> None:
        self._preferences.put(_KEY, list(map(str, paths)))
