"""Controls for typed text. What is typed is taken as soon as it makes sense, and a mistake is underlined."""

import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QFontMetricsF, QKeyEvent, QKeySequence, QTextCharFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from regviz import text
from regviz.errors import InputError
from regviz.expressions.tree import Mistake
from regviz.params import Declared, NamedNumbers, Typed
from regviz.ui.theme import TIGHT, theme_of
from regviz.ui.widgets.controls import IconButton, Picker, column, described, label, row, say, styled
from regviz.ui.widgets.slider import ValueBox

_PAUSE = 180  # ms: a quick typist is not shown every half-typed name
_MOST_LINES = 7
_WIDE = 270  # pixels in which a list runs on in one line
_BARS = Qt.ScrollBarPolicy
_OWN = "own"


class TypingBox(QPlainTextEdit):
    """As tall as its text. Undo drops what has not been taken, and after that it is the document's."""

    paused, entered, escaped, undone, left = Signal(), Signal(), Signal(), Signal(), Signal()

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False)
        described(self, name, tip).setAcceptDrops(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setHorizontalScrollBarPolicy(_BARS.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(2)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self.paused)
        self.textChanged.connect(self._pause.start)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)

    def show_text(self, words: str) -> None:
        self._pause.stop()
        if words != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(words)
            self.moveCursor(QTextCursor.MoveOperation.End)

    def flush(self) -> None:
        if self._pause.isActive():
            self._pause.stop()
            self.paused.emit()

    def underline(self, place: int | None) -> None:
        """The character there, or the last one."""
        selections, words = [], self.toPlainText()
        if place is not None and words:
            first, cursor = min(place, max(len(words.rstrip()) - 1, 0)), self.textCursor()
            last = next(
                (end for end in range(first + 1, len(words)) if not words[first : end + 1].isalnum()), len(words)
            )
            for end, mode in ((first, cursor.MoveMode.MoveAnchor), (last, cursor.MoveMode.KeepAnchor)):
                cursor.setPosition(len(words[:end].encode("utf-16-le", "surrogatepass")) // 2, mode)
            look = QTextCharFormat()
            look.setForeground(theme_of(self).colour("wrong"))
            look.setBackground(theme_of(self).colour("blush"))
            look.setFontUnderline(True)
            selections.append(selection := QTextEdit.ExtraSelection())
            selection.cursor, selection.format = cursor, look
        self.setExtraSelections(selections)

    def _fit_height(self) -> None:
        wanted = max(round(self.document().size().height()), 1)
        self.setVerticalScrollBarPolicy(_BARS.ScrollBarAsNeeded if wanted > _MOST_LINES else _BARS.ScrollBarAlwaysOff)
        lines = min(wanted, _MOST_LINES)
        self.setFixedHeight(lines * math.ceil(QFontMetricsF(self.font()).lineSpacing()) + 14)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            if event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo):
                event.setAccepted(self._pause.isActive() or bool(self.accessibleDescription()))  # a mistake
                return True
            if event.key() == Qt.Key.Key_Escape:
                event.accept()
                return True
        elif event.type() in (QEvent.Type.FontChange, QEvent.Type.Show):
            self._fit_height()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif event.matches(QKeySequence.StandardKey.Undo):
            self.undone.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.flush()
        self.left.emit()
        super().focusOutEvent(event)


class TypedRow(QWidget):
    """`check` raises InputError for text that will not do. `take(text, merge=…)` is given the rest."""

    def __init__(self, name: str, param: Typed, check: Callable[[str], None], take: Callable[..., None]) -> None:
        super().__init__()
        self.setProperty("wide", True)
        self._name, self._param, self._check, self._take = name, param, check, take
        self._value: str | None = None
        self._typing = False
        self.control = TypingBox(param.label, param.help)
        self.control.setPlaceholderText(param.example)
        self._problem = label(look="problem", wrap=True)
        self._problem.setObjectName(f"{name}-problem")
        self._problem.hide()
        options = {_OWN: "Your own"} | {key: preset.title for key, preset in param.presets.items()}
        self._presets = Picker("Preset", "The usual curves of a laboratory. Each can be edited.", options, "small")
        self._presets.setObjectName(f"{name}-presets")
        self._heading = row(label(param.label), self._presets)
        self._heading.setStretch(1, 1)
        self.setLayout(column(self._heading, self.control, self._problem, gap=TIGHT))
        self._presets.setVisible(bool(param.presets))
        self._presets.picked.connect(self._pick)
        self.control.paused.connect(self._read)
        self.control.entered.connect(self._enter)
        self.control.escaped.connect(self._escape)
        self.control.undone.connect(self._show_value)
        self.control.left.connect(self._finish)

    def display(self, owner: Declared, *_: object) -> None:
        if (value := getattr(owner, self._name)) != self._value:
            self._value = value
            self._show_value()
        self._presets.select(value if value in self._param.presets else _OWN)

    def _show_value(self) -> None:
        words, self._typing = self._param.text_of(self._value or ""), False
        parts = (part.strip() for part in self._param.parts(words).values())
        self.control.show_text(self._separator.join(parts))
        self._complain("")

    @property
    def _separator(self) -> str:
        return "; " if self.width() > theme_of(self).px(_WIDE) else "\n"

    def resizeEvent(self, _: object) -> None:
        if self._param.several and not self.control.hasFocus() and self._problem.isHidden():
            self._show_value()

    def _read(self) -> None:
        typed = self.control.toPlainText()
        parts = self._param.parts(typed)
        for start, part in (*parts.items(), *[(0, typed)] * (len(parts) != 1)):
            try:
                self._check(part.strip())
            except Mistake as error:
                place = start + len(part) - len(part.lstrip()) + error.at - 1
                return self._complain(
                    error.what[0].upper() + error.what[1:] if _opens_with_a_word(error) else error.what, place
                )
            except InputError as error:
                return self._complain(str(error))
        self._complain("")
        if (value := self._param.clean(self._name, typed)) not in (self._value, self._param.text_of(self._value or "")):
            self._value = value  # so that it is not written back over the text, which may be spaced otherwise
            self._take(value, merge=self._typing)
            self._typing = True
        return None

    def _complain(self, words: str, place: int | None = None) -> None:
        say(self._problem, words)
        self.control.underline(place)
        self.control.setAccessibleDescription(words)

    def _pick(self, key: str) -> None:
        if key == _OWN:
            self.control.setFocus()
            self.control.selectAll()
        else:
            self._take(key)
            self._value = key
            self._show_value()

    def _enter(self) -> None:
        if self._param.several:
            self.control.insertPlainText(self._separator)
        self.control.flush()
        self._finish()

    def _finish(self) -> None:
        self._typing = False

    def _escape(self) -> None:
        self._show_value()
        self.control.clearFocus()


def _opens_with_a_word(error: Mistake) -> bool:
    """And not with a name, whose case matters."""
    return error.what.startswith(("a ", "an ", "the", "this ", "text ", "write ", "compare "))


class NumbersRow(QWidget):
    """Shown only while there are some."""

    def __init__(self, name: str, param: NamedNumbers, take: Callable[[str | None], None]) -> None:
        super().__init__()
        self._name = name
        self.control = ValueBox(param.label, param.help)
        self.control.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.control.typed.connect(lambda typed: take(typed.strip() or None))
        forget = IconButton("rotate-ccw", "Forget these, and search", lambda: take(None))
        forget.setObjectName(f"{name}-forget")
        self.setLayout(row(label(param.label), styled(forget, "bare"), self.control, gap=TIGHT))

    def display(self, owner: Declared, *_: object) -> None:
        numbers = getattr(owner, self._name) or {}
        self.control.show_text(", ".join(f"{key} = {text.number(value, 10)}" for key, value in numbers.items()))
