"""A box for typing a lesson's markup. It grows with its text, and makes the edits that the buttons over it ask for."""

import math

from PySide6.QtCore import QMimeData, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QScrollArea, QSizePolicy

from regviz.lessons import markup
from regviz.ui.lessons.pane import is_key
from regviz.ui.lessons.picture_import import picture_in
from regviz.ui.theme import PAD
from regviz.ui.widgets.controls import described

LONGEST = 5000  # characters, as the file allows
_MOST_LINES = 12
_KEEP = QTextCursor.MoveMode.KeepAnchor
_MOVE = QTextCursor.MoveOperation


class MarkupBox(QPlainTextEdit):
    pictured = Signal(object)  # a picture, or its file, that was pasted or dropped

    def __init__(self, name: str, tip: str, words: str, lines: int) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=tip if lines > 1 else name)
        described(self, name, tip)
        self._least_lines = lines
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(1)
        self.setPlainText(words)
        self.textChanged.connect(self._follow_text)
        self.cursorPositionChanged.connect(lambda: QTimer.singleShot(0, self, self._keep_in_sight))
        self._fit()

    def text(self) -> str:
        """toPlainText would turn a no-break space into an ordinary one."""
        return _with_newlines(self.document().toRawText())

    def bold(self) -> None:
        self._emphasise("**", "bold")

    def italic(self) -> None:
        self._emphasise("*", "italic")

    def formula(self, sample: str, *, displayed: bool = False) -> None:
        """Round the selection, or else a sample to type over. Inside a formula, only the sample."""
        before, chosen, after = self._parts()
        if self._in_maths():
            self._put(" " * before[-1:].isalpha(), sample, "")
        elif displayed:
            self._put(_line_break(before[-1:]) + "$$", chosen.strip() or sample, "$$" + _line_break(after[:1]))
        else:
            self._enclose("$", sample)

    def quote(self, spec: str) -> None:
        self._put(rf"\value{{{spec}}}" if self._in_maths() else f"{{{spec}}}", "", "")

    def picture(self, name: str) -> None:
        before, after = self._after_selection()
        self._put(_line_break(before[-1:]) + "![", "Picture", f"]({name})" + _line_break(after[:1]))

    def pause(self) -> None:
        before, after = self._after_selection()
        self._put(_line_break(before[-1:]) + markup.PAUSE + "\n" * (after[:1] != "\n"), "", "")

    def bullets(self) -> None:
        """Make the selected lines a list, or make them plain again."""
        cursor = self.textCursor()
        end = cursor.selectionEnd()
        cursor.setPosition(cursor.selectionStart())
        cursor.movePosition(_MOVE.StartOfBlock)
        cursor.setPosition(end, _KEEP)
        cursor.movePosition(_MOVE.EndOfBlock, _KEEP)
        lines = _with_newlines(cursor.selectedText()).split("\n")
        wanted = [at for at, words in enumerate(lines) if words.strip() not in ("", markup.PAUSE)] or [len(lines) - 1]
        marker = "" if all(lines[at].startswith("- ") for at in wanted) else "- "
        for at in wanted:
            lines[at] = marker + lines[at].removeprefix("- ")
        cursor.insertText("\n".join(lines))
        self.setTextCursor(cursor)

    def _emphasise(self, stars: str, sample: str) -> None:
        before, chosen, after = self._parts()
        around = min(len(before) - len(before.rstrip("*")), len(after) - len(after.lstrip("*")))
        if not around & len(stars):  # one star is italic, two are bold, and three are both
            self._enclose(stars, sample)
            return
        cursor = self.textCursor()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        cursor.setPosition(start - len(stars))
        cursor.setPosition(end + len(stars), _KEEP)
        self.setTextCursor(cursor)
        self._put("", chosen, "")

    def _enclose(self, fence: str, sample: str) -> None:
        """Spaces stay outside, where they do not undo the fence."""
        chosen = self._parts()[1]
        before, inner, after = chosen.partition(chosen.strip()) if chosen.strip() else (chosen, sample, "")
        self._put(before + fence, inner, fence + after)

    def _put(self, before: str, selected: str, after: str) -> None:
        """In place of the selection, as one undo step."""
        cursor = self.textCursor()
        cursor.beginEditBlock()
        cursor.insertText(before)
        start = cursor.position()
        cursor.insertText(selected)
        end = cursor.position()
        cursor.insertText(after)
        cursor.endEditBlock()
        last = self.document().characterCount() - 1
        cursor.setPosition(min(start, last))
        cursor.setPosition(min(end, last), _KEEP)
        self.setTextCursor(cursor)

    def _parts(self) -> tuple[str, str, str]:
        """The text before the selection, in it, and after it."""
        cursor = self.textCursor()
        stops = (0, cursor.selectionStart(), cursor.selectionEnd(), self.document().characterCount() - 1)
        found = []
        for index in range(3):
            cursor.setPosition(stops[index])
            cursor.setPosition(stops[index + 1], _KEEP)
            found.append(_with_newlines(cursor.selectedText()))
        return found[0], found[1], found[2]

    def _after_selection(self) -> tuple[str, str]:
        """Move there, and give the text on either side."""
        cursor = self.textCursor()
        cursor.setPosition(cursor.selectionEnd())
        self.setTextCursor(cursor)
        return self._parts()[::2]

    def _in_maths(self) -> bool:
        before, _, after = self._parts()
        return markup.braces(f"{before}{{}}{after}").get(len(before)) == "maths"

    def _follow_text(self) -> None:
        if (extra := len(self.text()) - LONGEST) > 0:  # as in a line edit, the end of what was put in is left out
            cursor = self.textCursor()
            cursor.joinPreviousEditBlock()
            cursor.movePosition(_MOVE.PreviousCharacter, _KEEP, extra)
            cursor.removeSelectedText()
            cursor.endEditBlock()
        self._fit()

    def _fit(self) -> None:
        document, line = self.document(), self.fontMetrics().lineSpacing()
        blocks = map(document.findBlockByNumber, range(min(document.blockCount(), _MOST_LINES)))
        needed = sum(self.blockBoundingRect(block).height() for block in blocks)
        margins = self.contentsMargins()
        inner = min(max(math.ceil(needed), self._least_lines * line + 1), _MOST_LINES * line)
        self.setFixedHeight(inner + margins.top() + margins.bottom() + 3)

    def _keep_in_sight(self) -> None:
        area = self.parentWidget()
        while area is not None and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if area is not None and self.hasFocus() and (page := area.widget()) is not None:
            area.ensureVisible(0, self.viewport().mapTo(page, self.cursorRect().center()).y(), 0, 2 * PAD)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_key(event, "Ctrl+B"):
            self.bold()
        elif is_key(event, "Ctrl+I"):
            self.italic()
        else:
            super().keyPressEvent(event)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        """A word processor offers a picture of the words that were copied, so words come first."""
        if (source.hasUrls() or not source.text().strip()) and (picture := picture_in(source)) is not None:
            self.pictured.emit(picture)
        else:
            super().insertFromMimeData(source)


def _with_newlines(raw: str) -> str:
    return raw.replace("\N{PARAGRAPH SEPARATOR}", "\n").replace("\N{LINE SEPARATOR}", "\n")


def _line_break(neighbour: str) -> str:
    return "" if neighbour in ("", "\n") else "\n"
