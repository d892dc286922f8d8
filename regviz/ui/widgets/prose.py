"""A label for a lesson's markup, with its maths and pictures."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy

from regviz import notation
from regviz.lessons import latex, markup
from regviz.queries.query import Ask, Query
from regviz.ui.theme import theme_of
from regviz.ui.widgets.controls import styled
from regviz.ui.widgets.prose_page import ProsePage
from regviz.work import steps


@dataclass(frozen=True)
class Formulas(Query[tuple[latex.SetFormula, ...]]):
    """Typesets the maths of some passages, in every notation. Prose finds it for as long as the answer is kept."""

    batch = True
    passages: tuple[str, ...]
    large_indices: bool = False

    def run(self, ask: Ask) -> tuple[latex.SetFormula, ...]:
        spans = [span for passage in self.passages for span in markup.formulas(passage)[: markup.MOST_FORMULAS]]
        wanted = [(span.text, span.kind == "display", letter) for letter in notation.LETTERS for span in spans]
        return tuple(latex.typeset(*formula, self.large_indices) for formula in steps(wanted))


class Prose(QLabel):
    """Stands in for a wrapping label. It never typesets: a formula that `Formulas` has yet to reach is a gap."""

    def __init__(self, text: str = "", look: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._markup = ""
        self._pictures: Mapping[str, bytes] = {}
        self._pages: dict[object, ProsePage] = {}
        self._awaited: set[tuple[str, bool, str, bool]] = set()  # the formulas for which a gap was left
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setText(text)
        if look:
            styled(self, look)

    @property
    def pictures(self) -> Mapping[str, bytes]:
        return self._pictures

    @pictures.setter
    def pictures(self, pictures: Mapping[str, bytes]) -> None:
        if pictures is not self._pictures:
            self._pictures = pictures
            self._pages.clear()
            self._changed()

    def text(self) -> str:
        return self._markup

    def setText(self, text: str) -> None:
        if text != self._markup:
            self._markup = text
            self._changed()

    def clear(self) -> None:
        self.setText("")

    def refresh(self) -> bool:
        """Draw the formulas that have arrived, and say if any has. It costs next to nothing otherwise."""
        if arrived := any(latex.known(*formula) for formula in self._awaited):
            self._awaited.clear()
            self._pages.clear()
            self._changed()
        return arrived

    def height_of(self, text: str, width: int) -> int:
        """The height that this label would need for some markup, with its padding."""
        page, margins = self.page(text, width), self.contentsMargins()
        return math.ceil(page.height) + margins.top() + margins.bottom()

    def page(self, text: str, width: int) -> ProsePage:
        self.ensurePolished()
        theme, margins = theme_of(self), self.contentsMargins()
        width = max(width - margins.left() - margins.right(), 1)
        key = (text, width, self.font().key(), theme)
        if key not in self._pages or self._pages[key].is_stale:
            if len(self._pages) > 32:
                self._pages.clear()
            self._pages[key] = ProsePage(text, width, self.font(), theme, self._pictures)
            self._awaited.update(self._pages[key].missing)
        return self._pages[key]

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return self.height_of(self._markup, width)

    def sizeHint(self) -> QSize:
        width = 20 * self.fontMetrics().height()
        return QSize(width, self.heightForWidth(width))

    def minimumSizeHint(self) -> QSize:
        return QSize(3 * self.fontMetrics().height(), self.height_of("", self.width()))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            self._changed()

    def paintEvent(self, event: QPaintEvent) -> None:
        QFrame.paintEvent(self, event)
        page = self.page(self._markup, self.width())
        with QPainter(self) as painter:
            painter.translate(self.contentsRect().topLeft())
            page.paint(painter, self.palette().color(self.foregroundRole()))

    def _changed(self) -> None:
        self.setAccessibleName(markup.plain(self._markup, theme_of(self).letter) if self._markup else "")
        self.updateGeometry()
        self.update()
