"""The main window. It only assembles its parts."""

from PySide6.QtCore import QEvent, QMargins, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QDialog, QMainWindow, QSplitter, QWidget

from regviz.assets import RESOURCES
from regviz.scene.scenes import Scene
from regviz.ui.appearance import Appearance
from regviz.ui.centre import Centre
from regviz.ui.commands.bars import Bars
from regviz.ui.commands.data import data_menu
from regviz.ui.commands.edit import edit_menu
from regviz.ui.commands.file import file_menu
from regviz.ui.commands.help import help_menu
from regviz.ui.commands.lessons import lessons_menu
from regviz.ui.commands.showing import Showing
from regviz.ui.commands.stage import Veilable, stage_items
from regviz.ui.commands.trying import try_menu
from regviz.ui.commands.view import view_menu
from regviz.ui.files.autosave import Autosave
from regviz.ui.files.exporting import Exports
from regviz.ui.files.session import Session
from regviz.ui.lessons.school import School
from regviz.ui.preferences import Preferences
from regviz.ui.projector.projector import Projector
from regviz.ui.sidebar import Sidebar
from regviz.ui.state.clock import Clock
from regviz.ui.state.engine import Engine
from regviz.ui.state.motion import Motion
from regviz.ui.state.store import Store
from regviz.ui.status import StatusBar
from regviz.ui.theme import GAP, PAD, TIGHT
from regviz.ui.transfers import accept_as_copy, paths_and_text
from regviz.ui.widgets.controls import column, holder, row, scrolling
from regviz.ui.widgets.menus import Menu
from regviz.ui.widgets.overflow import Overflow
from regviz.ui.widgets.style import dress
from regviz.ui.widgets.toast import Toast
from regviz.ui.workspace import Workspace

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

        store = self.store = Store(scene, self)
        engine = self.engine = Engine(store, self)
        self.motion = Motion(store, self)
        self.motion.enabled = self.appearance.moves
        self.clock = Clock(store, engine, self.motion, self)
        self.session = Session(self, store, self.preferences)
        self.exports = Exports(self, store, engine, self.session)
        self.centre = Centre(store, engine)
        self.stage = self.centre.stage
        self.sidebar = Sidebar(store, self.engine)
        self.workspace = Workspace(store, engine, self.exports.figure_menu)
        self.status = StatusBar(store, engine)
        self.setCentralWidget(Overflow(body := QWidget()))
        self.projector = Projector(self, body, store, self.appearance)
        self.school = School(store, engine, self.session, self.workspace, self.stage.canvas, self.projector, self.clock)
        self.bars: Bars = Bars(self, store, self._menus())
        for presenter in (self.sidebar, self.status, self.bars, self.clock):
            engine.add(presenter)
        engine.presented.connect(self.motion.note_frame)
        engine.presented.connect(self._hide_new_controls)

        self._column = scrolling(holder(column(margin=TIGHT)))
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=GAP)
        self._middle = column(self.centre, self.workspace.overflow)
        self._middle.setStretchFactor(self.centre, 3)
        self._middle.setStretchFactor(self.workspace.overflow, 2)
        self._middle_pane = holder(self._middle)
        self._splitter.addWidget(self._middle_pane)
        self._splitter.addWidget(self.workspace)
        self._body = column(row(self._column, self._splitter))
        self._body.setStretch(0, 1)
        body.setLayout(self._body)
        self.setStatusBar(self.status)
        self._toast = Toast(self)
        self._arranged: object = None
        self._split_for: object = None
        self._seated: object = None
        self._reel_seen: object = None

        self.store.told.connect(self._toast.tell)
        self.store.changed.connect(self.arrange)
        self.projector.panels_toggled.connect(self.arrange)
        self.school.resized.connect(self.arrange)
        self.session.retitled.connect(self._retitle)
        self.appearance.changed.connect(self._restyle)
        self.setMinimumSize(760, 480)
        self.resize(self.screen().availableSize().shrunkBy(_TITLE_BAR).boundedTo(_USUAL_SIZE))
        self._retitle()
        self.arrange()
        self.stage.canvas.setFocus()

    def _menus(self) -> list[Menu]:
        store, session, exports, appearance = self.store, self.session, self.exports, self.appearance
        panels = Showing(store, self.workspace, self.projector)
        veilable = Veilable(store, self.centre, self.workspace)
        self.school.hideable = veilable.items
        stage = stage_items(store, self.projector, self.school, veilable, lambda: self.bars.show_menus())
        menus = [
            file_menu(store, session, exports, appearance),
            edit_menu(store, session, exports, panels, self.stage.canvas, self.projector.pen),
            data_menu(self, store, session, panels),
            try_menu(store, panels),
            view_menu(store, appearance, self.projector, panels, self.sidebar, stage),
            lessons_menu(store, self.school, exports),
        ]
        return [*menus, help_menu(self, store, menus)]

    def show_to_fit(self) -> None:
        """A small screen is filled by the system, which knows what its title bar and its panels take."""
        if self.size() == _USUAL_SIZE:
            self.show()
        else:
            self.showMaximized()

    def flush_autosaves(self) -> None:
        self.session.settle()
        self.school.keep_answers()
        for autosave in self.findChildren(Autosave):
            autosave.flush()

    def arrange(self) -> None:
        """Lay the parts out for the room beside any editor, the panels shown, any lesson and presenting."""
        view, presenting = self.store.view, self.appearance.presenting
        staging, panels = self.store.state.staging, view.shown_panels
        in_lesson = staging.in_lesson
        side = in_lesson or (bool(panels) and self.projector.shows_panels)
        maximised = side and view.maximised in panels
        room = self.width() - self.school.width_taken
        split = (room, self.theme, presenting, side, maximised, in_lesson, view.stage)
        if (split, panels, staging.controls) == self._arranged:
            return
        self._arranged = (split, panels, staging.controls)
        strip = presenting or room < self.theme.px(_NARROW)
        inside = self._column.widget().layout()  # type: ignore[union-attr]
        assert isinstance(inside, QBoxLayout)
        # A lesson's card needs the window's whole height, so there the strip spans only the canvas.
        seat = inside if not strip else self._middle if in_lesson else self._body
        if (seat, presenting) != self._seated:  # on a stage it is mostly out of sight, and leaves a margin at the foot
            self._seated = seat, presenting
            seat.removeWidget(self.sidebar)
            seat.insertWidget(-1 if presenting else 0, self.sidebar)
        self.sidebar.configure(
            strip=strip,
            brief=strip and (presenting or in_lesson),
            controls=staging.controls,
            validates=side and "fold-errors" in panels,
        )
        self._column.setVisible(not strip and view.stage == "canvas")
        self._column.setFixedWidth(self.theme.px(228 if room < 1600 else 260))
        self._body.setContentsMargins(TIGHT if presenting else GAP, GAP * presenting, GAP, GAP * presenting)
        self.workspace.setVisible(side)
        self.centre.setVisible(not maximised)
        self._middle_pane.setVisible(not maximised or in_lesson)
        if split != self._split_for:
            self._split_for, wanted = split, self.theme.px(380 if in_lesson else 350)
            beside = max(min(wanted, room * (43 if in_lesson else 40) // 100), room * 28 // 100)
            taken = self._column.width() * self._column.isVisibleTo(self) + 2 * PAD
            self._splitter.setSizes([room - taken - beside, beside])
        self.engine.invalidate()

    def _restyle(self) -> None:
        self.motion.enabled = self.appearance.moves
        self.motion.finish()
        self.theme = self.appearance.theme
        dress(self, self.theme)
        self.bars.restyle(on_stage=self.appearance.presenting)
        self.engine.invalidate()
        self.arrange()

    def _hide_new_controls(self) -> None:
        if self.clock.reel is None or self._reel_seen is not self.clock.reel:
            self._reel_seen = self.clock.reel
            self.projector.wings.hide_newcomers()

    def _retitle(self) -> None:
        title = self.session.lesson_title or self.session.title
        self.setWindowTitle(f"{title.replace('[*]', '[*][*]')}[*] – regviz")
        if (modified := self.session.modified and self.session.lesson_title is None) != self.isWindowModified():
            self.setWindowModified(modified)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange and event.spontaneous():
            self.projector.follow_system()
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
        asks = event.spontaneous() or self.session.guards_closing
        if asks and not (self.school.may_discard_draft() and self.session.may_discard()):
            event.ignore()
            return
        self.session.settle()
        for dialog in self.findChildren(QDialog):
            dialog.hide()
        self.clock.pause()
        self.motion.finish()
        self.engine.close()
        for autosave in self.findChildren(Autosave):
            autosave.close(keep=not asks)
        self.session.closed.emit()
