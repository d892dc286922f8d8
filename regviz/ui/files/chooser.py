"""Asking which file to read or write, and remembering the recent ones."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from regviz.data.atomic import fingerprint
from regviz.scene.history import Filing
from regviz.ui.preferences import Preferences
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.dialogs import ask

_MOST_RECENT = 10


class Chooser:
    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        self._window, self._preferences = window, preferences

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in self._preferences.texts("recent")]

    def remember(self, path: Path) -> None:
        names = dict.fromkeys(map(str, (path.absolute(), *self.recent)))
        self._preferences.put("recent", list(names)[:_MOST_RECENT])
        self._preferences.put("folder", str(path.absolute().parent))

    def source(self, title: str, filters: str) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(self._window, title, self._preferences.text("folder"), filters)
        return Path(name) if name else None

    def target(self, title: str, stem: str, kinds: dict[str, str], over: QWidget | None = None) -> Path | None:
        """Where to write. The dialog adds the suffix itself, so that it asks before replacing that very file."""
        filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
        dialog = QFileDialog(over or self._window, title, self._preferences.text("folder"), ";;".join(filters))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(kinds)))
        dialog.selectFile(stem)
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters.get(chosen, "")))
        done = dialog.exec()
        dialog.deleteLater()
        if not done:
            return None
        path = Path(dialog.selectedFiles()[0])
        if path.suffix.lower() not in kinds:  # "v1.2" has a suffix, but not one of ours
            path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
            if path.exists() and not ask(self._window, f"Replace {path.name}?", "", ("Replace", "Cancel")):
                return None
        self._preferences.put("folder", str(path.parent))
        return path

    def target_for(
        self, filing: Filing, title: str, stem: str, kinds: dict[str, str], objection: str = ""
    ) -> Path | None:
        """The work's own file, unless it has none, or replacing it would lose something and the user says no."""
        if (path := filing.path) is None:
            return self.target(title, stem, kinds)
        if run_task(self._window, f"Saving {path.name}", lambda: fingerprint(path)) not in (None, filing.fingerprint):
            objection = "It has changed since you opened it, perhaps in another window. Those changes would be lost."
        if not objection:
            return path
        answer = ask(self._window, f"Replace {path.name}?", objection, ("Save as…", "Replace", "Cancel"))
        return self.target(title, stem, kinds) if answer == "Save as…" else path if answer else None
