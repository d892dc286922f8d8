"""Help > Find a feature: a search box over every command, panel, layer, model, example and lesson."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from regviz.ui.commands.features import Feature, features, matching
from regviz.ui.state.store import Store
from regviz.ui.theme import PAD, spelt_for, theme_of
from regviz.ui.widgets.controls import column, described, label, say
from regviz.ui.widgets.keys import key_names
from regviz.ui.widgets.menus import Menu

_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Finder(QDialog):
    def __init__(self, window: QWidget, store: Store, menus: Sequence[Menu]) -> None:
        super().__init__(window)
        self.setWindowTitle("Find a feature")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._store, self._actions = store, {action.objectName(): action for action in window.actions()}
        self._features, self.found = features(store, menus), list[Feature]()
        self.box = described(QLineEdit(placeholderText="Try “residuals”, “lasso” or “export”"), "Find a feature")
        self.list = QTreeWidget(columnCount=2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Features")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.about = label(look="muted", wrap=True)
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self.box, self.list, self.about, margin=PAD))
        self.box.installEventFilter(self)
        self.box.textChanged.connect(self._search)
        self.box.returnPressed.connect(self._use)
        self.list.itemClicked.connect(self._use)
        self.list.currentItemChanged.connect(self._describe)
        theme = theme_of(window)
        self.about.setFixedHeight(theme.px(34))
        self.resize(min(theme.px(620), window.width() - 2 * PAD), min(theme.px(440), window.height() - 5 * PAD))
        self._search("")

    def _search(self, typed: str) -> None:
        theme = theme_of(self)
        self.list.clear()
        self.found = matching(self._features, typed)
        for feature in self.found:
            place = " · ".join((feature.place, *key_names(feature.command.keys)[:1]))
            item = QTreeWidgetItem(self.list, [spelt_for(self, feature.title), place])
            item.setForeground(0, theme.colour("ink" if self._can_use(feature) else "faint"))
            item.setForeground(1, theme.colour("muted"))
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self._describe()

    @property
    def _current(self) -> Feature | None:
        return self.found[row] if 0 <= (row := self.list.currentIndex().row()) < len(self.found) else None

    def _action(self, feature: Feature) -> QAction | None:
        return self._actions.get(feature.command.name)

    def _can_use(self, feature: Feature) -> bool:
        action, enabled = self._action(feature), feature.command.enabled
        return action.isEnabled() if action else not enabled or bool(enabled())

    def _describe(self) -> None:
        if (feature := self._current) is None:
            say(self.about, "Nothing has those words. Try fewer, or Help > Manual.")
        else:
            say(self.about, f"{feature.command.tip} " + "It does not apply just now." * (not self._can_use(feature)))

    def _use(self) -> None:
        if (feature := self._current) is not None and self._can_use(feature):
            action, store = self._action(feature), self._store
            self.accept()
            with store.telling_refusals():
                (action.trigger if action else feature.command.run)()

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        """The arrows go through the list while the typing stays in the box."""
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() in _MOVES:
            QApplication.sendEvent(self.list, event)
            return True
        return False
