"""What the two editors share: a seat beside the canvas, keys of their own, and a file to be saved."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar, TypeVar

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QDockWidget, QMainWindow, QWidget

from regviz.data.atomic import fingerprint
from regviz.errors import InputError
from regviz.lessons import SUFFIX, TOPICS
from regviz.lessons.catalog import catalog
from regviz.scene.history import Filing
from regviz.ui.files.session import Session
from regviz.ui.lessons.classroom import Classroom
from regviz.ui.lessons.fields import follow_layout_with_tab, line
from regviz.ui.lessons.shelf import Shelf
from regviz.ui.projector.projector import Projector
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.theme import GAP, TIGHT, theme_of
from regviz.ui.widgets.controls import IconButton, button, column, holder, label, row, say, styled, surface
from regviz.ui.widgets.dialogs import ask
from regviz.ui.widgets.keys import with_keys
from regviz.ui.widgets.menus import Command, Item, Menu, plain_title, pop_up
from regviz.work import Cancelled

Contents = TypeVar("Contents")

_NARROWEST, _WIDEST, _SHARE = 320, 480, 0.27  # pixels, and of the window's width
_SAVE, _SAVE_AS = "Ctrl+S", "Ctrl+Shift+S"
_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier


@dataclass(frozen=True)
class WritingDesk:
    """What the window lends to an editor."""

    window: QMainWindow
    canvas: QWidget
    store: Store
    engine: Engine
    session: Session
    projector: Projector
    classroom: Classroom
    shelf: Shelf
    edit: Callable[[Path], None]  # in whichever editor suits the file
    hideable: Callable[[], list[Item]]  # the menu of veils


class WritingPane(QDockWidget):
    """It steps aside for a lesson or a presentation. Closing only hides it, so its work lasts as long as the window."""

    resized = Signal()
    noun: ClassVar[str]

    def __init__(self, desk: WritingDesk) -> None:
        super().__init__(desk.window)
        self.desk, self.filing = desk, Filing()
        self._wanted = self._aside = self._trying = False
        self._in_lesson = desk.store.state.staging.in_lesson
        self.setWindowTitle(f"{self.noun.capitalize()} editor")
        self.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.setTitleBarWidget(QWidget())
        self.title, self.notice = line(f"{self.noun.capitalize()} title"), label(look="hint", wrap=True)
        self.notice.hide()
        self.buttons: dict[str, QAbstractButton] = {
            "more": IconButton("ellipsis", "New, open, copy a built-in, or save as", self._show_menu),
            "hide": IconButton("x", "Close the editor", self.put_away, f"Close the editor. The {self.noun} is kept."),
            "try": button("Try it", "Play it from here. Leaving it brings you back.", self.try_out),
            "save": button(
                "Save", with_keys(f"Save the {self.noun}.", _SAVE), lambda: self.save(self.filing), "primary"
            ),
        }
        self.hide()
        desk.window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self)
        desk.window.installEventFilter(self)
        desk.projector.toggled.connect(self._take_seat)
        desk.store.changed.connect(self._follow_lesson)

    @property
    def modified(self) -> bool:
        raise NotImplementedError

    def save(self, where: Filing) -> bool:
        raise NotImplementedError

    def start_anew(self) -> None:
        raise NotImplementedError

    def built_ins(self) -> Item:
        """The menu of those that can be copied."""
        raise NotImplementedError

    def play(self) -> None:
        raise NotImplementedError

    def furnish(self, body: QWidget, *at_the_foot: QWidget) -> None:
        made = self.buttons
        head = row(self.title, made["more"], made["hide"], gap=2)
        foot = row(*at_the_foot, None, made["try"], made["save"], gap=TIGHT)
        inside = column(head, body, self.notice, foot, gap=GAP - 2, margin=GAP)
        inside.setStretch(1, 1)
        self.setWidget(seat := holder(column(surface("card", inside))))
        seat.setContentsMargins(GAP, 0, 0, 0)
        follow_layout_with_tab(self)

    def present(self) -> None:
        """Back to writing, from a presentation or a trial."""
        if self.desk.projector.active:
            self.desk.projector.toggle()
        if self._trying:
            self.desk.session.take_back()
        self.come_forward()
        if not self.title.text():
            self.title.setFocus()

    def come_forward(self) -> None:
        for other in self.desk.window.findChildren(WritingPane):
            if other is not self:
                other.put_away()
        self._wanted, self._aside, self._trying = True, False, False
        self._take_seat()

    def put_away(self) -> None:
        if self.isVisible():
            self.desk.canvas.setFocus()
        self._wanted = False
        self._take_seat()

    def try_out(self) -> None:
        with self.reporting():
            self.play()
            self._aside = self._trying = True
            self._take_seat()
            self.desk.store.told.emit("Leave the lesson to go on writing.")

    def may_discard(self) -> bool:
        if not self.modified:
            return True
        question = f"Save the {self.noun} that you are writing?"
        answer = ask(self.desk.window, question, "", ("Save", "Don’t save", "Cancel"))
        return self.save(self.filing) if answer == "Save" else answer is not None

    def target(self, where: Filing, objection: str = "") -> Path | None:
        stem = "".join(letter if letter.isalnum() else " " for letter in self.title.text()).strip()
        kinds, stem = {SUFFIX: f"regviz {self.noun}"}, stem or self.noun.capitalize()
        return self.desk.session.chooser.target_for(where, f"Save {self.noun}", stem, kinds, objection)

    def file_under(self, path: Path, seen: bytes | None) -> None:
        self.filing = Filing(path, fingerprint=seen)
        self.desk.session.chooser.remember(path)
        self.desk.shelf.remember(path)

    def open_file(self, path: Path, read: Callable[[Path], Contents], take: Callable[[Contents], None]) -> None:
        if self.may_discard():
            self.present()
            with self.reporting():
                seen, contents = run_task(self, f"Opening {path.name}", lambda: (fingerprint(path), read(path)))
                take(contents)
                self.file_under(path, seen)

    def choose_and_edit(self) -> None:
        if path := self.desk.session.chooser.source(f"Open a {self.noun}", f"Lessons and playlists (*{SUFFIX})"):
            self.desk.edit(path)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        self.tell("")
        try:
            yield
        except InputError as error:
            self.tell(str(error), "wrong")
            self.present()
        except Cancelled:
            self.tell("Cancelled.")

    def tell(self, words: str, look: str = "hint") -> None:
        say(styled(self.notice, look), words)

    def _show_menu(self) -> None:
        items = (
            Command("pane-new", f"&New {self.noun}", self.start_anew),
            Command("pane-open", "&Open…", self.choose_and_edit),
            self.built_ins(),
            None,
            Command("pane-save-as", "Save &as…", lambda: self.save(Filing())),
        )
        pop_up(self.buttons["more"], items)

    def _follow_lesson(self) -> None:
        if (in_lesson := self.desk.store.state.staging.in_lesson) != self._in_lesson:
            self._in_lesson, self._aside, self._trying = in_lesson, in_lesson, False
            self._take_seat()

    def _take_seat(self) -> None:
        self.setVisible(self._wanted and not self._aside and not self.desk.projector.active)
        self._suit_window()
        self.resized.emit()

    def _suit_window(self) -> None:
        if not self.isHidden():
            window, theme = self.desk.window, theme_of(self)
            width = min(max(round(_SHARE * window.width()), theme.px(_NARROWEST)), theme.px(_WIDEST))
            self.setMinimumWidth(min(theme.px(_NARROWEST), window.width() // 2))
            window.resizeDocks([self], [width], Qt.Orientation.Horizontal)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._suit_window()
        return False

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.resized.emit()
        elif event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and _is_kept(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_key(event, _SAVE, _SAVE_AS):
            self.save(self.filing if is_key(event, _SAVE) else Filing())
        elif is_key(event, "Esc"):
            self.desk.canvas.setFocus()


def built_in_lessons(chosen: Callable[[str], object]) -> list[Item]:
    """A menu for each topic."""

    def lessons(topic: str) -> list[Item]:
        entries = (entry for entry in catalog().values() if entry.topic == topic)
        return [
            Command(f"pick-{e.slug}", plain_title(e.title), partial(chosen, e.slug), tip=e.summary) for e in entries
        ]

    return [Menu(f"pick-topic-{name}", title, lessons(name)) for name, title in TOPICS.items()]


def is_key(event: QKeyEvent, *keys: str) -> bool:
    return QKeySequence(event.keyCombination()) in map(QKeySequence, keys)


def _is_kept(event: QKeyEvent) -> bool:
    """From the window's shortcuts, while the focus is in the pane."""
    is_function_key = Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F35
    is_plain = not (event.modifiers() & _COMMAND_KEYS or is_function_key)
    return is_plain or is_key(event, _SAVE, _SAVE_AS, "Ctrl+A", "Ctrl+V", "Ctrl+B", "Ctrl+I")
