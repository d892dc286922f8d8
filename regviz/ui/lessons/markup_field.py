"""A box for markup over its preview, and the one presenter that keeps every such preview current."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtGui import QImage, QShowEvent
from PySide6.QtWidgets import QWidget

from regviz.lessons.proofs import Proof, Proofread
from regviz.lessons.values import Snapshot
from regviz.queries.query import Ask, Query
from regviz.queries.results import Results
from regviz.scene.scenes import Scene
from regviz.scene.state import State
from regviz.ui.lessons.markup_box import MarkupBox
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter
from regviz.ui.theme import GAP, TIGHT, service_of, theme_of
from regviz.ui.widgets.controls import column, label, say, surface
from regviz.ui.widgets.prose import Formulas, Prose

_LIKE_MARKUP = re.compile(r"[*$`{\\&]|!\[|^\s*([-+.]|\d+[.)]) ", re.MULTILINE)


class MarkupField(QWidget):
    """Plain words need no preview."""

    def __init__(
        self,
        name: str,
        tip: str,
        words: str = "",
        lines: int = 1,
        *,
        quotes: Callable[[], Scene | None] | None = None,  # the scene of its values, if it may quote any
        pauses: bool = False,
    ) -> None:
        super().__init__()
        self.quotes, self.pauses = quotes, pauses
        self.box = MarkupBox(name, tip, words, lines)
        self.preview, self.fault = Prose(), label(look="wrong", wrap=True)
        self._sheet = surface("window", column(label("PREVIEW", "heading"), self.preview, gap=2, margin=GAP - 2))
        self.setLayout(column(self.box, self.fault, self._sheet, gap=TIGHT))
        self.setFocusProxy(self.box)
        self.show_proof(Proof(""), {})
        self.box.textChanged.connect(self._ask)
        self.box.pictured.connect(self.add_picture)

    def text(self) -> str:
        return self.box.text()

    def add_picture(self, source: Path | QImage) -> None:
        if (reader := self._reader) and (name := reader.keep_picture(source)):
            self.box.picture(name)

    def show_proof(self, proof: Proof, pictures: Mapping[str, bytes]) -> None:
        self.preview.pictures = pictures
        self.preview.setText(proof.markup)
        self.preview.refresh()
        self._sheet.setVisible(bool(proof.markup and _LIKE_MARKUP.search(self.text())))
        say(self.fault, proof.fault)

    @property
    def _reader(self) -> "Proofreader | None":
        return service_of(self, "proofreader", Proofreader)

    def _ask(self) -> None:
        if reader := self._reader:
            reader.read_again()

    def showEvent(self, _: QShowEvent) -> None:
        self._ask()


@dataclass(frozen=True)
class _TypesetProof(Query[tuple[Proof, object]]):
    """With its formulas, which a Prose finds for as long as this answer is kept."""

    batch = True
    proofread: Proofread
    large_indices: bool

    def run(self, ask: Ask) -> tuple[Proof, object]:
        proof = self.proofread.run(ask)
        return proof, Formulas((proof.markup,), self.large_indices).run(ask)


class Proofreader(Presenter):
    """The fields find it as `proofreader`, on a widget that they are in."""

    def __init__(
        self,
        pane: QWidget,
        engine: Engine,
        pictures: Callable[[], Mapping[str, bytes]],
        keep_picture: Callable[[Path | QImage], str | None],  # gives its name in the lesson
    ) -> None:
        self._pane, self._engine, self._pictures, self.keep_picture = pane, engine, pictures, keep_picture
        self._asked: dict[MarkupField, _TypesetProof] = {}
        engine.add(self)

    def read_again(self) -> None:
        self._engine.invalidate(self)

    def is_shown(self) -> bool:
        return self._pane.isVisible()

    def wants(self, state: State) -> list[_TypesetProof]:
        names, self._asked = frozenset(self._pictures()), {}
        for field in self._fields():
            scene = field.quotes() if field.quotes and "{" in field.text() else None
            source = None if scene is None else Snapshot(scene)
            proofread = Proofread(field.text(), names, source, field.pauses)
            self._asked[field] = _TypesetProof(proofread, theme_of(field).large_indices)
        return list(self._asked.values())

    def present(self, state: State, results: Results) -> None:
        for field in self._fields():
            if field in self._asked and (answer := results.answer_to(self._asked[field])):
                field.show_proof(answer[0], self._pictures())

    def _fields(self) -> list[MarkupField]:
        return [field for field in self._pane.findChildren(MarkupField) if field.isVisible()]
