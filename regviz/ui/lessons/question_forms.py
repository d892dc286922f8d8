"""The editor's form for each kind of question: its boxes, and those of each of its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QWidget

from regviz.lessons import schema
from regviz.lessons.schema import Boxes, TypedForm
from regviz.ui.lessons.fields import chooser, follow_layout_with_tab, line, tick, value_picker
from regviz.ui.lessons.markup_field import MarkupField
from regviz.ui.theme import GAP, TIGHT
from regviz.ui.widgets.controls import IconButton, column, holder, label, row


@dataclass(frozen=True)
class _Box:
    key: str
    name: str
    tip: str = ""
    sort: Literal["line", "narrow", "tick", "markup", "value", "step"] = "line"  # the last two have a list to pick from


_Lines = Sequence[Sequence[_Box | str]]  # a string is a caption


@dataclass(frozen=True)
class Kind:
    title: str
    lines: _Lines = ()
    row_noun: str = ""
    row_lines: _Lines = ()
    most_rows: int = schema.MOST_ROWS
    remark: str = ""


_TOLERANCE = _Box("tolerance", "Tolerance", "How far off an answer may be.", "narrow")
_OF_THE_VIEW = [("May miss by", _TOLERANCE, "% of the view")]

# By the kind's name in a file.
# fmt: off
KINDS = {
    "points": Kind("Place these points", _OF_THE_VIEW, "a point", [
        ("x", _Box("x", "x", "The point’s x."), "y", _Box("y", "y", "The point’s y.")),
    ], schema.MOST_TARGETS),
    "sketch": Kind("Sketch the fit", _OF_THE_VIEW, remark="The fit is hidden, and the student draws it."),
    "condition": Kind("Adjust until a condition holds", [
        [_Box("may_edit_points", "May edit the points", "Otherwise the points must stay.", "tick")],
        [_Box("may_change_model", "May choose another model", "Its settings are always free.", "tick")],
    ], "a condition", [
        [_Box("value", "Value", "The named value that must be reached, such as cv_mse or setting degree.", "value")],
        ["from", _Box("at_least", "At least", "Leave it empty for no lower limit."),
         "to", _Box("at_most", "At most", "Leave it empty for no upper limit.")],
        [_Box("otherwise", "What to say until then", "Said while it does not hold. Optional.", "markup")],
    ]),
    "number": Kind("Give a number", [
        [_Box("answer", "Answer", "A number, or a named value such as f 2.5, which the engine works out.", "value")],
        ["give or take", _TOLERANCE, ""],
    ]),
    "choice": Kind("Choose one, or several", [
        [_Box("several", "Several may hold", "The student ticks every one that holds.", "tick")],
    ], "an option", [
        [_Box("text", "Option", "What the student reads.", "markup"),
         _Box("correct", "Right", "This option is correct.", "tick")],
        [_Box("why", "Why not (optional)", "What a student who picks it wrongly is told.", "markup")],
        [_Box("see", "See step (optional)", "The title of a step that shows why.", "step")],
    ]),
    "sort": Kind("Sort into groups", (), "an example", [
        [_Box("text", "Example", "What the student sorts.", "markup")],
        [_Box("group", "Group", "The group it belongs to.")],
    ]),
    "text": Kind("Write an answer", [
        ["Room for", _Box("lines", "Lines", "How many lines the box shows. An answer may be longer.", "narrow"),
         "lines"],
    ], remark="regviz does not mark it. The explanation is your model answer."),
}
# fmt: on


class _Strip(QFrame):
    """Some lines of boxes."""

    def __init__(self, lines: _Lines, typed: Boxes, titles: Sequence[str], *ending: QWidget) -> None:
        super().__init__()
        self._typed, self._titles = typed, titles
        self.boxes: dict[str, QLineEdit | QCheckBox | MarkupField] = {}
        rows = [row(*(made for part in parts for made in self._widgets(part)), gap=TIGHT) for parts in lines]
        for widget in ending:
            rows[0].addWidget(widget)
        self.setLayout(column(*rows, gap=TIGHT, margin=TIGHT if ending else 0))

    def _widgets(self, part: _Box | str) -> list[QWidget]:
        if isinstance(part, str):
            return [label(part, "muted")]
        typed = self._typed.get(part.key, "")
        if part.sort == "tick":
            self.boxes[part.key] = tick(part.name, part.tip, bool(typed))
        elif part.sort == "markup":
            self.boxes[part.key] = MarkupField(part.name, part.tip, str(typed))
        else:
            self.boxes[part.key] = box = line(part.name, part.tip, str(typed))
            if part.sort == "narrow":
                box.setMaximumWidth(80)
            elif part.sort == "value":
                return [box, value_picker("Pick", "Choose a named value.", box.setText)]
            elif part.sort == "step":
                return [box, chooser("Pick", "Choose a step.", {title: title for title in self._titles}, box.setText)]
        return [self.boxes[part.key]]

    def typed(self) -> Boxes:
        return {key: box.isChecked() if isinstance(box, QCheckBox) else box.text() for key, box in self.boxes.items()}


class QuestionForm(QWidget):
    def __init__(self, kind: Kind, form: TypedForm, titles: Sequence[str]) -> None:
        """`titles` are those of the steps that an option can point to."""
        super().__init__()
        self._kind, self._titles = kind, titles
        self.rows: list[_Strip] = []
        self.options = _Strip(kind.lines, form.boxes, titles)
        adding = f"Add {kind.row_noun}"
        self.adder = IconButton("plus", adding, self._add_empty, text=adding)
        adder_row, remark = holder(row(self.adder, None)), label(kind.remark, "muted", wrap=True)
        self._layout = column(adder_row, remark, self.options, gap=GAP - 2)
        self.setLayout(self._layout)
        for widget, wanted in ((adder_row, kind.row_lines), (remark, kind.remark), (self.options, kind.lines)):
            widget.setVisible(bool(wanted))
        for typed in form.rows if kind.row_lines else ():
            self._add(typed)

    def form(self) -> TypedForm:
        return TypedForm(self.options.typed(), tuple(strip.typed() for strip in self.rows))

    def _add_empty(self) -> None:
        self._add({})
        follow_layout_with_tab(self.parentWidget() or self)
        next(iter(self.rows[-1].boxes.values())).setFocus()

    def _add(self, typed: Boxes) -> None:
        remover = IconButton("x", "Remove this row", lambda: self._remove(strip))
        strip = _Strip(self._kind.row_lines, typed, self._titles, remover)
        strip.setProperty("surface", "tint")
        self._layout.insertWidget(len(self.rows), strip)
        self.rows.append(strip)
        self.adder.setEnabled(len(self.rows) < self._kind.most_rows)

    def _remove(self, strip: _Strip) -> None:
        self.rows.remove(strip)
        self._layout.removeWidget(strip)
        strip.hide()
        strip.deleteLater()
        self.adder.setEnabled(True)
