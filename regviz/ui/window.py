"""The main window. It only assembles its parts."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMargins, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QDialog, QMainWindow, QSplitter

from regviz.assets import RESOURCES
from regviz.lessons import SUFFIX as LESSON_SUFFIX
from regviz.scene.scenes import Scene
from regviz.ui.actions.bars import Bars
from regviz.ui.appearance import Appearance
from regviz.ui.canvas.stage import Stage
from regviz.ui.centre import Centre
from regviz.ui.files.autosave import Autosave
from regviz.ui.files.exporting import Exports
from regviz.ui.files.session import Session
from regviz.ui.preferences import Preferences
from regviz.ui.presenting import Presenting
from regviz.ui.sidebar import Sidebar
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.status import StatusBar
from regviz.ui.theme import GAP, PAD, TIGHT
from regviz.ui.transfers import accept_as_copy, paths_and_text
from regviz.ui.widgets.controls import column, holder, row, scrolling
from regviz.ui.widgets.style import dress
from regviz.ui.widgets.toast import Toast
from regviz.ui.workspace import Workspace, shown_panels

if TYPE_CHECKING:
    from regviz.ui.lessons.classroom import Classroom
    from regviz.ui.lessons.editor import Editor
    from regviz.ui.lessons.gallery import Gallery

_NARROW = 1280  # below this width the model column becomes a strip
_USUAL_SIZE = QSize(1440, 860)
_TITLE_BAR = QMargins(0, 48, 0, 0)  # an allowance: its true height is not known until the window is on screen


class Window(QMainWindow):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.setWindowIcon(QIcon(str(RESOURCES / "regviz.svg")))
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.preferences = Preferences()
        self.appearance: Appearance = Appearance(self.preferences, self)
        self.appearance.suit_screen(self.screen())
        self.theme = self.appearance.theme
        dress(self, self.theme)

        self.store: Store = Store(scene, self)
        self.engine = Engine(self.store, self)
        self.session: Session = Session(self, self.store, self.preferences)
        self.session.openers[LESSON_SUFFIX] = lambda path: self.classroom.open_file(path)
        self.session.recoverable[LESSON_SUFFIX] = lambda: self.editor.recoverable
        self.lesson: Classroom | None = None  # while one is open
        self.exports: Exports = Exports(self, self.store, self.engine, self.session)
        self.centre: Centre = Centre(self.store, self.engine)
        self.stage: Stage = self.centre.stage
        self.sidebar: Sidebar = Sidebar(self.store)
        self.workspace: Workspace = Workspace(self.store, self.engine, self.exports.figure_menu)
        self.status = StatusBar(self.store, self.engine)
        self.presenting: Presenting = Presenting(self)
        self.bars: Bars = Bars(self)
        for presenter in (self.sidebar, self.status, self.bars):
            self.engine.add(presenter)

        self._column = scrolling(holder(column(margin=TIGHT)))
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=GAP)
        self._middle = column(self.centre, self.workspace.overflow)
        self._middle.setStretchFactor(self.centre, 1)
        self._middle.setStretchFactor(self.workspace.overflow, 1)
        self._middle_pane = holder(self._middle)
        self._splitter.addWidget(self._middle_pane)
        self._splitter.addWidget(self.workspace)
        self._body = column(row(self._column, self._splitter))
        self._body.setStretch(0, 1)
        self.setCentralWidget(holder(self._body))
        self.setStatusBar(self.status)
        self._toast = Toast(self)
        self._arranged: object = None
        self._split_for: object = None

        self.store.told.connect(self._toast.tell)
        self.store.changed.connect(self.arrange)
        self.session.retitled.connect(self._retitle)
        self.appearance.changed.connect(self._restyle)
        self.setMinimumSize(760, 480)
        self.resize(self.screen().availableSize().shrunkBy(_TITLE_BAR).boundedTo(_USUAL_SIZE))
        self._retitle()
        self.arrange()
        self.stage.canvas.setFocus()

    @cached_property
    def classroom(self) -> "Classroom":
        from regviz.ui.lessons.classroom import Classroom

        return Classroom(self)

    @cached_property
    def gallery(self) -> "Gallery":
        from regviz.ui.lessons.gallery import Gallery

        return Gallery(self, self.classroom.open_built_in)

    @cached_property
    def editor(self) -> "Editor":
        from regviz.ui.lessons.editor import Editor

        return Editor(self)

    def show_to_fit(self) -> None:
        """A small screen is filled by the system, which knows what its title bar and its panels take."""
        if self.size() == _USUAL_SIZE:
            self.show()
        else:
            self.showMaximized()

    def flush_autosaves(self) -> None:
        self.session.settle()
        for autosave in self.findChildren(Autosave):
            autosave.flush()

    def arrange(self) -> None:
        """Lay the parts out for the window's width, the panels shown, any lesson and whether it is presenting."""
        view, presenting = self.store.view, self.appearance.presenting
        step = self.lesson.step if self.lesson else None
        panels = shown_panels(view)
        side = step is not None or (bool(panels) and self.presenting.shows_panels)
        maximised = side and view.maximised in panels
        split = (self.width(), self.theme, presenting, side, maximised, step is None, view.stage)
        if (split, panels, step) == self._arranged:
            return
        self._arranged = (split, panels, step)
        strip = presenting or self.width() < self.theme.px(_NARROW)
        inside = self._column.widget().layout()  # type: ignore[union-attr]
        assert isinstance(inside, QBoxLayout)
        # A lesson's card needs the window's whole height, so there the strip spans only the canvas.
        if (seat := inside if not strip else self._middle if step else self._body).indexOf(self.sidebar) < 0:
            seat.insertWidget(0, self.sidebar)
        self.sidebar.configure(
            strip=strip,
            brief=strip and (presenting or step is not None),
            controls=step.setup.controls if step else None,
            validates=side and "fold-errors" in panels,
        )
        self._column.setVisible(not strip and view.stage == "canvas")
        self._column.setFixedWidth(self.theme.px(228 if self.width() < 1600 else 260))
        self._body.setContentsMargins(GAP, GAP * presenting, GAP, GAP * presenting)
        self.workspace.setVisible(side)
        self.centre.setVisible(not maximised)
        self._middle_pane.setVisible(not maximised or step is not None)
        if split != self._split_for:
            self._split_for, wanted = split, self.theme.px(380 if step else 350)
            beside = max(min(wanted, self.width() * (43 if step else 40) // 100), self.width() * 28 // 100)
            taken = self._column.width() * self._column.isVisibleTo(self) + 2 * PAD
            self._splitter.setSizes([self.width() - taken - beside, beside])
        self.engine.invalidate()

    def _restyle(self) -> None:
        self.theme = self.appearance.theme
        dress(self, self.theme)
        self.bars.restyle()
        self.arrange()

    def _retitle(self) -> None:
        title = self.session.lesson_title or self.session.title
        self.setWindowTitle(f"{title.replace('[*]', '[*][*]')}[*] – regviz")
        self.setWindowModified(self.session.modified and self.session.lesson_title is None)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange and event.spontaneous():
            self.presenting.follow_system()
        super().changeEvent(event)

    def showEvent(self, _: object) -> None:
        self.windowHandle().screenChanged.connect(self.appearance.suit_screen, Qt.ConnectionType.UniqueConnection)
        self.appearance.suit_screen(self.screen())
        self.engine.reopen()  # a script may show a window that it has closed
        for autosave in self.findChildren(Autosave):
            autosave.resume()
        self.engine.refresh()  # so that the very first paint has the fit

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_as_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        """The dialogs that may follow wait until the drop is over, or its source would hang."""
        if accept_as_copy(event):
            paths, words = paths_and_text(event.mimeData())
            QTimer.singleShot(0, self, lambda: self.session.take(paths, words))

    def closeEvent(self, event: QCloseEvent) -> None:
        """Only a person's closing asks about unsaved work. A script's does not wait, and leaves a recovery copy."""
        editor, asks = vars(self).get("editor"), event.spontaneous() or self.session.guards_closing
        if asks and not ((editor is None or editor.may_discard()) and self.session.may_discard()):
            event.ignore()
            return
        self.session.settle()
        for dialog in self.findChildren(QDialog):
            dialog.hide()
        self.engine.close()
        for autosave in self.findChildren(Autosave):
            autosave.close(keep=not asks)
        self.session.closed.emit()
