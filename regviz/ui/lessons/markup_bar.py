"""The buttons over a page of markup. They act on the box that was last typed in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget

from regviz.ui.files.chooser import Chooser
from regviz.ui.lessons.fields import value_picker
from regviz.ui.lessons.markup_field import MarkupField
from regviz.ui.lessons.picture_import import SUFFIXES, picture_in
from regviz.ui.widgets.controls import IconButton, row
from regviz.ui.widgets.keys import with_keys
from regviz.ui.widgets.menus import Command, Item, pop_up

_SAMPLES = {
    "A &power": "x^{2}",
    "A &subscript": "x_{i}",
    "A &fraction": r"\frac{a}{b}",
    "A su&m": r"\sum_{i=1}^{n}",
    "A &hat": r"\hat{y}",
    "A &weight, in the reader’s letter": r"\weight_{1}",
}


class MarkupBar(QWidget):
    def __init__(self, page: QWidget, files: Chooser) -> None:
        super().__init__()
        self._page, self._files = page, files
        self._last: QWidget | None = None

        def on_box(picture: str, name: str, edit: Callable[[MarkupField], object], tip: str) -> IconButton:
            return IconButton(picture, name, partial(self._act, edit), tip)

        pausing = "Pause: what follows appears at the next click."
        self.buttons = {
            "bold": on_box("bold", "Bold", lambda field: field.box.bold(), with_keys("Bold", "Ctrl+B")),
            "italic": on_box("italic", "Italic", lambda field: field.box.italic(), with_keys("Italic", "Ctrl+I")),
            "list": on_box("list", "List", lambda field: field.box.bullets(), "Make these lines a list."),
            "maths": IconButton("sigma", "Maths", self._offer_maths, "Maths, written in LaTeX."),
            "picture": IconButton("image", "Picture", self._offer_pictures, "Add a picture. You can also paste one."),
            "pause": on_box("separator-horizontal", "Pause", lambda field: field.box.pause(), pausing),
        }
        self.values = value_picker("Value", "Quote a number that is worked out from the scene.", self._quote)
        self.values.setMinimumContentsLength(4)
        self.setLayout(row(*self.buttons.values(), None, self.values, gap=0))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._note_focus)

    @property
    def _field(self) -> MarkupField | None:
        shown = [field for field in self._page.findChildren(MarkupField) if field.isVisibleTo(self._page)]
        return next((field for field in shown if field.box is self._last), shown[0] if shown else None)

    def follow_page(self) -> None:
        field = self._field
        self.setVisible(field is not None)
        self.buttons["pause"].setEnabled(bool(field and field.pauses))
        self.values.setEnabled(bool(field and field.quotes))

    def _note_focus(self, _: QWidget | None, now: QWidget | None) -> None:
        if now is not None and isinstance(now.parent(), MarkupField) and self._page.isAncestorOf(now):
            self._last = now
            self.follow_page()

    def _act(self, edit: Callable[[MarkupField], object]) -> None:
        if (field := self._field) is not None:
            edit(field)
            field.setFocus()

    def _quote(self, spec: str) -> None:
        self._act(lambda field: field.box.quote(spec))

    def _offer_maths(self) -> None:
        def adding(sample: str, displayed: bool = False) -> Callable[[], None]:
            return partial(self._act, lambda field: field.box.formula(sample, displayed=displayed))

        items: list[Item] = [
            Command("maths-inline", "A formula in the &line", adding("x")),
            Command("maths-displayed", "A formula on its &own line", adding("y = x", True)),
            None,
            *(Command(f"maths-{at}", title, adding(sample)) for at, (title, sample) in enumerate(_SAMPLES.items())),
        ]
        pop_up(self.buttons["maths"], items)

    def _offer_pictures(self) -> None:
        copied = picture_in(QGuiApplication.clipboard().mimeData())

        def from_file(field: MarkupField) -> None:
            patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
            if path := self._files.source("Add a picture", f"Pictures ({patterns})"):
                field.add_picture(path)

        def from_clipboard(field: MarkupField) -> None:
            if copied is not None:
                field.add_picture(copied)

        items = (
            Command("picture-file", "From a &file…", partial(self._act, from_file)),
            Command(
                "picture-copied",
                "From the &clipboard",
                partial(self._act, from_clipboard),
                enabled=lambda: copied is not None,
            ),
        )
        pop_up(self.buttons["picture"], items)
