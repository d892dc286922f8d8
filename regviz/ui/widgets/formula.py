"""Typeset formulas."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from regviz.notation import spelt_latex
from regviz.queries.query import Ask, Query
from regviz.typesetting import INK, LARGE_INDICES, typesetter
from regviz.ui.theme import theme_of

_SIZE = 16
_BREAK = re.compile(r"(?<=,) \\quad ")


@lru_cache(maxsize=200)
def _svg(latex: str, large_indices: bool) -> str:
    with typesetter(_SIZE, large_indices=large_indices) as ziamath:
        svg: str = ziamath.Latex(latex, size=_SIZE, color=INK).svg()
    return svg


@dataclass(frozen=True)
class Typeset(Query[tuple[Sequence[str], ...]]):
    """For each formula, the SVG of its parts. In the batch lane, since the typesetter is slow to load."""

    batch = True
    formulas: tuple[str, ...]
    on_stage: bool = False  # there indices are larger, and a formula may be broken where it has a wide space

    @classmethod
    def of(cls, widget: QWidget, *formulas: str) -> "Typeset":
        """In the notation of the widget's window."""
        theme = theme_of(widget)
        return cls(tuple(spelt_latex(formula, theme.letter) for formula in formulas), theme.large_indices)

    def run(self, ask: Ask) -> tuple[Sequence[str], ...]:
        broken = (_BREAK.split(formula) if self.on_stage else [formula] for formula in self.formulas)
        return tuple(tuple(_svg(part, self.on_stage) for part in parts) for parts in broken)


class FormulaView(QWidget):
    """One formula. Parts that have no room side by side get a line each, and shrink to the width if they must."""

    def __init__(self) -> None:
        super().__init__()
        self._source: tuple[tuple[str, ...], str] = ((), "")
        self._renderers: list[QSvgRenderer] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_svg(self, parts: Sequence[str], spoken: str = "") -> None:
        ink = theme_of(self).hex("ink")
        if (tuple(parts), ink) != self._source:
            self._source = (tuple(parts), ink)
            self._renderers = [QSvgRenderer(svg.replace(INK, ink).encode()) for svg in parts]
            self.setAccessibleName(spoken or "Formula")
            self.update()
        self._take_height()

    @property
    def _scale(self) -> float:
        theme = theme_of(self)
        return max(theme.text_scale, theme.least_type / (LARGE_INDICES * _SIZE))

    def _places(self) -> list[QRectF]:
        """In the units of the SVG, which has its baseline at 0."""
        boxes = [renderer.viewBoxF() for renderer in self._renderers]
        in_a_row = (sum(box.width() + _SIZE for box in boxes) - _SIZE) * self._scale <= self.width()
        places, top = list[QRectF](), min((box.top() for box in boxes), default=0)
        for box in boxes:
            last = places[-1] if places else QRectF(-_SIZE, -2, 0, 0)
            corner = QPointF(last.right() + _SIZE, box.top() - top) if in_a_row else QPointF(0, last.bottom() + 2)
            places.append(QRectF(corner, box.size()))
        return places

    def _take_height(self) -> None:
        self.setFixedHeight(round((max([22, *(place.bottom() for place in self._places())]) + 4) * self._scale))

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._take_height()

    def sizeHint(self) -> QSize:
        return QSize(100, self.minimumHeight())

    def paintEvent(self, _: QPaintEvent) -> None:
        if places := self._places():
            scale = min(self._scale, self.width() / max(place.right() for place in places))
            with QPainter(self) as painter:
                painter.translate(0, (self.height() - scale * max(place.bottom() for place in places)) / 2)
                painter.scale(scale, scale)
                for renderer, place in zip(self._renderers, places, strict=True):
                    renderer.render(painter, place)
