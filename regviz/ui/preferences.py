"""What is remembered between launches, apart from work."""

from PySide6.QtCore import QSettings


class Preferences:
    def __init__(self) -> None:
        self._settings = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "regviz", "regviz")

    def text(self, key: str, default: str = "") -> str:
        return str(self._settings.value(key, default, str))

    def texts(self, key: str) -> list[str]:
        stored = self._settings.value(key, [], list)
        return [str(item) for item in stored] if isinstance(stored, list) else []

    def put(self, key: str, value: str | list[str]) -> None:
        self._settings.setValue(key, value)
