"""The class's own answers on the projector: a question at a time, and its right answer on the next click."""

from collections.abc import Sequence
from typing import cast

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QSizePolicy, QWidget

from regviz import text
from regviz.figures.figure import Chart
from regviz.homework.class_answers import ClassAnswers
from regviz.lessons import markup
from regviz.lessons.card import RIGHT
from regviz.lessons.lesson import Lesson
from regviz.ui.appearance import Appearance
from regviz.ui.preferences import Preferences
from regviz.ui.projector.blank import Blank
from regviz.ui.theme import GAP, PAD, TIGHT, theme_of
from regviz.ui.widgets.controls import IconButton, LiveText, button, column, holder, label, row, scrolling, surface
from regviz.ui.widgets.plot import Plot
from regviz.ui.widgets.prose import Prose
from regviz.ui.widgets.style import dress

_KEY = Qt.Key
_FORWARD, _BACK = (_KEY.Key_PageDown, _KEY.Key_Right, _KEY.Key_Space), (_KEY.Key_PageUp, _KEY.Key_Left)
_QUOTES, _LONGEST_QUOTE = 3, 260  # at a time, and characters


class VoteBar(QWidget):
    """A count, written on a bar of its share."""

    def __init__(self, count: int, total: int, right: bool | None) -> None:
        super().__init__()
        self.count, self.right, self._share = count, right, count / max(total, 1)
        self.words = f"{count}{f'  {RIGHT}' if right else ''}"
        self.setAccessibleName(self.words)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(theme_of(self).px(50), theme_of(self).px(25))

    def paintEvent(self, _: QPaintEvent) -> None:
        theme, whole = theme_of(self), QRectF(self.rect())
        colour = "train" if self.right else "guess"
        with QPainter(self) as painter:
            painter.fillRect(whole, theme.colour(colour, 0.14) if self.right else theme.colour("grid", 0.5))
            painter.fillRect(QRectF(0, 0, self._share * whole.width(), whole.height()), theme.colour(colour, 0.5))
            painter.setFont(theme.font(15, bold=True))
            painter.setPen(theme.colour("ink"))
            painter.drawText(whole.adjusted(GAP, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.words)


class ClassView(QDialog):
    def __init__(self, parent: QWidget, lesson: Lesson, pages: Sequence[ClassAnswers]) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("The class’s answers – regviz")
        self._pictures, self.pages, self.beat = lesson.pictures, pages, 0
        self._quoted: int | None = None  # the first of the written answers on show
        self.appearance = Appearance(Preferences(), self)
        self.appearance.presenting = True
        self.appearance.suit_screen(parent.screen())
        self.theme = self.appearance.theme
        self.heading, self.tally, self.prompt = LiveText("heading"), label(look="strong"), Prose(look="prompt")
        self.prompt.pictures = lesson.pictures
        self._read = button("Read answers", "Show a few of the written answers. Press it again for more.", self._quote)
        buttons = (
            self._read,
            IconButton("chevron-left", "Back", lambda: self.click(-1), "Undo the last click (Page Up)."),
            IconButton("chevron-right", "Next", lambda: self.click(1), "The answer, or the next question (Page Down)."),
            IconButton("x", "Close", self.reject, "Close (Esc)."),
        )
        for made in buttons:
            made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.body = QWidget()
        self._layout = column(row(self.heading, self.tally, *buttons), self.prompt, self.body, margin=PAD + TIGHT)
        self.setLayout(self._layout)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setProperty("roomy", True)
        self._blank = Blank(self)
        self.appearance.changed.connect(self._restyle)
        self._restyle()

    @property
    def page(self) -> ClassAnswers:
        return self.pages[self.beat // 2]

    @property
    def revealed(self) -> bool:
        return self.beat % 2 == 1

    def click(self, direction: int) -> None:
        if 0 <= self.beat + direction < 2 * len(self.pages):
            self._quoted = self._quoted if (self.beat + direction) // 2 == self.beat // 2 else None
            self.beat += direction
            self._show()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:  # the clicker's keys are not for the window behind
            event.accept()
            return True
        key = event.key() if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress else None
        if key in (*_FORWARD, *_BACK):
            if not cast(QKeyEvent, event).isAutoRepeat():
                self.click(1 if key in _FORWARD else -1)
        elif key in (_KEY.Key_B, _KEY.Key_Period):
            self._blank.cover(True)
        else:
            return super().event(event)
        return True

    def _restyle(self) -> None:
        self.theme = self.appearance.theme
        dress(self, self.theme)
        self._show()

    def _quote(self) -> None:
        more = 0 if self._quoted is None else self._quoted + _QUOTES
        self._quoted = more if more < len(self.page.quotes) else None
        self._show()

    def _show(self) -> None:
        page = self.page
        self.heading.setText(f"Q{self.beat // 2 + 1} OF {len(self.pages)}  ·  {page.title.upper()}")
        right = f"  ·  {page.right} right" * (self.revealed and page.right is not None)
        self.tally.setText(f"{page.answered} of {page.students} answered{right}")
        self.prompt.setText(page.prompt)
        self._read.setVisible(bool(page.quotes))
        sides = row(self._answers(), self._side(), gap=PAD)
        sides.setStretch(0, 7)
        sides.setStretch(1, 3)
        old, self.body = self.body, holder(sides)
        self._layout.replaceWidget(old, self.body)
        self._layout.setStretchFactor(self.body, 1)
        old.hide()
        old.setParent(None)
        old.deleteLater()
        for plot, chart in zip(self.body.findChildren(Plot), self._charts, strict=True):
            plot.display(chart)
        self.body.show()
        if self.isVisible():
            self._fit_side()
        self.setFocus()

    @property
    def _charts(self) -> Sequence[Chart]:
        return self.page.charts[self.revealed]

    def _prose(self, words: str, look: str) -> Prose:
        made = Prose(words, look)
        made.pictures = self._pictures
        return made

    def _answers(self) -> QWidget:
        page, parts = self.page, column(gap=GAP, margin=PAD)
        plots = [Plot("The class’s answers") for _ in self._charts]
        for plot in plots:
            plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            plot.setMinimumHeight(self.theme.px(150))
        if plots:
            parts.addLayout(row(*plots), 1)
        if self._quoted is not None:
            shown = page.quotes[self._quoted :][:_QUOTES]
            parts.addWidget(label(f"{self._quoted + 1} to {self._quoted + len(shown)} of {len(page.quotes)}", "muted"))
            for quote in shown:
                parts.addWidget(label(text.shortened(" ".join(quote.split()), _LONGEST_QUOTE), "shown", wrap=True))
        else:
            if page.remark:
                parts.addWidget(label(page.remark, "muted", wrap=True))
            parts.addLayout(self._votes())
        if not plots:
            parts.addStretch()
        return _card(holder(parts))

    def _votes(self) -> QGridLayout:
        page, grid = self.page, QGridLayout()
        grid.setSpacing(GAP if len(page.votes) <= 8 else TIGHT)
        for place, group in enumerate(page.groups, 1):
            grid.addWidget(label(group, "strong", wrap=True), 0, place, Qt.AlignmentFlag.AlignBottom)
        for line, votes in enumerate(page.votes, 1):
            grid.addWidget(self._prose(votes.words, "example"), line, 0, Qt.AlignmentFlag.AlignVCenter)
            for place, count in enumerate(votes.counts):
                grid.addWidget(VoteBar(count, page.answered, self.revealed and votes.right == place), line, place + 1)
                grid.setColumnStretch(place + 1, 10)
        longest = max((len(markup.plain(votes.words)) for votes in page.votes), default=0)
        grid.setColumnStretch(0, max(len(page.groups), 1) * (4 if longest < 16 else 10))
        return grid

    def _side(self) -> QWidget:
        page, parts, self._spare = self.page, column(gap=GAP, margin=PAD), list[QWidget]()
        if not self.revealed:
            parts.addWidget(self._prose(page.text, "example"))
        else:
            mistakes = [self._prose(f"**{count}** {words}", "wrong") for count, words in page.mistakes]
            why = [self._prose(page.explanation, "right")] if page.explanation else []
            title = label("A MODEL ANSWER" if page.right is None else "WHY", "heading")
            blocks: list[QWidget] = [label("COMMONEST MISTAKES", "heading"), *mistakes] if mistakes else []
            blocks += [holder(column(title, *why))] if why else []
            for block in blocks:
                parts.addWidget(block)
            self._spare = blocks[2:]
        parts.addStretch()
        self._side_page = holder(parts)
        return _card(self._side_page)

    def _fit_side(self) -> None:
        """A room cannot scroll, so what matters least gives way."""
        self._layout.activate()
        room = self._side_page.parentWidget()
        while self._spare and room and self._side_page.heightForWidth(room.width()) > room.height():
            self._spare.pop().hide()


def _card(content: QWidget) -> QWidget:
    card = surface("card", column(scrolling(content), margin=2))
    card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    return card
