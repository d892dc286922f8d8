"""Typeset formulas."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from regviz.notation import spelt_latex
from regviz.queries.query import Ask, Query
from regviz.typesetting import INK, typesetter
from regviz.ui.theme import theme_of

_SIZE = 16


@lru_cache(maxsize=200)
def _svg(latex: str) -> str:
    with typesetter() as ziamath:
        svg: str = ziamath.Latex(latex, size=_SIZE, color=INK).svg()
    return svg


@dataclass(frozen=True)
class Typeset(Query[tuple[str, ...]]):
    """SVG for each formula. In the batch lane, since the typesetter is slow to load."""

    batch = True
    formulas: tuple[str, ...]

    @classmethod
    def of(cls, widget: QWidget, *formulas: str) -> "Typeset":
        """In the notation of the widget's window."""
        return cls(tuple(spelt_latex(formula, theme_of(widget).letter) for formula in formulas))

    def run(self, ask: Ask) -> tuple[str, ...]:
        return tuple(map(_svg, self.formulas))


class FormulaView(QWidget):
    """One formula, shrunk to the width if it must be."""

    def __init__(self) -> None:
        super().__init__()
        self._source = ("", "")
        self._renderer = QSvgRenderer(self)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_svg(self, svg: str, spoken: str = "") -> None:
        ink = theme_of(self).hex("ink")
        if (svg, ink) != self._source:
            self._source = (svg, ink)
            if svg:
                self._renderer.load(svg.replace(INK, ink).encode())
            self.setAccessibleName(spoken or "Formula")
            self.update()
        natural = self._renderer.viewBoxF().height() if svg else 0
        self.setFixedHeight(theme_of(self).px(max(natural, 22) + 4))

    def sizeHint(self) -> QSize:
        return QSize(100, self.minimumHeight())

    def paintEvent(self, _: QPaintEvent) -> None:
        if self._source[0]:
            size = self._renderer.viewBoxF().size()
            size *= min(theme_of(self).text_scale, self.width() / size.width())
            with QPainter(self) as painter:
                self._renderer.render(
                    painter, QRectF(0, (self.height() - size.height()) / 2, size.width(), size.height())
                )
