"""The main window. It only assembles its parts."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMainWindow, QSplitter

from regviz.assets import RESOURCES
from regviz.scene.scenes import Scene
from regviz.ui.actions.bars import Bars
from regviz.ui.appearance import Appearance
from regviz.ui.canvas.stage import Stage
from regviz.ui.centre import Centre
from regviz.ui.files.exporting import Exports
from regviz.ui.files.session import Session
from regviz.ui.preferences import Preferences
from regviz.ui.presenting import Presenting
from regviz.ui.sidebar import Sidebar
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.status import StatusBar
from regviz.ui.theme import GAP, PAD, TIGHT
from regviz.ui.widgets.controls import column, holder, row, scrolling
from regviz.ui.widgets.style import dress
from regviz.ui.widgets.toast import Toast
from regviz.ui.workspace import Workspace, shown_panels

_NARROW = 1280  # below this width the model column becomes a strip


class Window(QMainWindow):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.setWindowIcon(QIcon(str(RESOURCES / "regviz.svg")))
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.preferences = Preferences()
        self.appearance: Appearance = Appearance(self.preferences, self)
        self.appearance.screen_height = self.screen().size().height()
        self.theme = self.appearance.theme
        dress(self, self.theme)

        self.store: Store = Store(scene, self)
        self.engine = Engine(self.store, self)
        self.session: Session = Session(self, self.store, self.preferences)
        self.exports: Exports = Exports(self, self.store, self.engine, self.session)
        self.centre: Centre = Centre(self.store, self.engine)
        self.stage: Stage = self.centre.stage
        self.sidebar = Sidebar(self.store)
        self.workspace = Workspace(self.store, self.engine, self.exports.figure_menu)
        self.status = StatusBar(self.store, self.engine)
        self.presenting: Presenting = Presenting(self, self.store, self.appearance)
        self.bars = Bars(self)
        for presenter in (self.sidebar, self.status, self.bars):
            self.engine.add(presenter)

        self._column = scrolling(holder(column(margin=TIGHT)))
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=GAP)
        self._splitter.addWidget(self.centre)
        self._splitter.addWidget(self.workspace)
        self._body = column(row(self._column, self._splitter))
        self._body.setStretch(0, 1)
        self.setCentralWidget(holder(self._body))
        self.setStatusBar(self.status)
        self._toast = Toast(self)
        self._arranged: object = None

        self.store.told.connect(self._toast.tell)
        self.store.changed.connect(self.arrange)
        self.session.retitled.connect(self._retitle)
        self.appearance.changed.connect(self._restyle)
        self.setMinimumSize(760, 480)
        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 860)))
        self._retitle()
        self.arrange()
        self.stage.canvas.setFocus()

    def arrange(self) -> None:
        """Lay the parts out for the window's width, the panels shown and whether it is presenting."""
        view, presenting = self.store.view, self.appearance.presenting
        panels = shown_panels(view)
        side = self.workspace.has_lead or (bool(panels) and self.presenting.shows_panels)
        maximised = side and view.maximised in panels
        if (state := (self.width(), self.theme, presenting, side, maximised, panels, view.stage)) == self._arranged:
            return
        resized = not isinstance(self._arranged, tuple) or self._arranged[:5] != state[:5]
        self._arranged = state
        strip = presenting or self.width() < self.theme.px(_NARROW)
        inside = self._column.widget().layout()  # type: ignore[union-attr]
        assert isinstance(inside, QBoxLayout)
        if strip != self.sidebar.strip or self.sidebar.parent() is None:
            (self._body if strip else inside).insertWidget(0, self.sidebar)
        self.sidebar.strip = strip
        self.sidebar.shows_validation = not presenting or (side and "fold-errors" in panels)
        self.sidebar.setVisible(view.stage == "canvas")
        self.sidebar.rearrange()
        self._column.setVisible(not strip and view.stage == "canvas")
        self._column.setFixedWidth(self.theme.px(228 if self.width() < 1600 else 260))
        self._body.setContentsMargins(GAP, GAP * presenting, GAP, GAP * presenting)
        self.workspace.setVisible(side)
        self.centre.setVisible(not maximised)
        if resized:
            panel_width = max(min(self.theme.px(350), self.width() * 2 // 5), self.width() * 28 // 100)
            self._splitter.setSizes(
                [self.width() - self._column.width() * (not strip) - 2 * PAD - panel_width, panel_width]
            )
        self.engine.invalidate()

    def _restyle(self) -> None:
        self.theme = self.appearance.theme
        dress(self, self.theme)
        self.bars.restyle()
        self.arrange()

    def _retitle(self) -> None:
        self.setWindowTitle(f"{self.session.title.replace('[*]', '[*][*]')}[*] – regviz")
        self.setWindowModified(self.session.modified)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.arrange()

    def showEvent(self, _: object) -> None:
        self.engine.refresh()  # so that the very first paint has the fit

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        """The dialogs that may follow wait until the drop is over, or its source would hang."""
        paths = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        words = event.mimeData().text()
        event.acceptProposedAction()
        QTimer.singleShot(0, self, lambda: self.session.take(paths, words))

    def closeEvent(self, event: QCloseEvent) -> None:
        """Only a person's closing asks about unsaved work. A script's does not wait for an answer."""
        if (event.spontaneous() or self.session.guards_closing) and not self.session.may_discard():
            event.ignore()
            return
        self.engine.close()
        self.session.close()
