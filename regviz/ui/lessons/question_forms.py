"""The editor's form for each kind of question: its boxes, and those of each of its rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from regviz.lessons import schema
from regviz.lessons.schema import Boxes, TypedForm
from regviz.ui.lessons.fields import line, value_picker
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import IconButton, column, described, holder, label, row


@dataclass(frozen=True)
class _Box:
    key: str
    name: str
    tip: str = ""
    longest: int = 200
    tick: bool = False
    picker: str = ""  # the tip of a list of named values beside it
    narrow: bool = False


_Parts = Sequence[_Box | str]  # a string is a caption


@dataclass(frozen=True)
class Kind:
    title: str
    parts: _Parts = ()
    row_noun: str = ""
    row_parts: _Parts = ()
    most_rows: int = schema.MOST_ROWS
    remark: str = ""


_TOLERANCE = _Box("tolerance", "Tolerance", "How far off an answer may be.", narrow=True)
_OF_THE_VIEW = ("May miss by", _TOLERANCE, "% of the view")

# By the kind's name in a file.
# fmt: off
KINDS = {
    "points": Kind("Place these points", _OF_THE_VIEW, "a point",
                   ("x", _Box("x", "x", "The point’s x."), "y", _Box("y", "y", "The point’s y.")), schema.MOST_TARGETS),
    "sketch": Kind("Sketch the fit", _OF_THE_VIEW, remark="The fit is hidden, and the student draws it."),
    "condition": Kind("Adjust until a condition holds", (
        _Box("may_edit_points", "May edit the points", "Otherwise the points must stay.", tick=True),
        _Box("may_change_model", "May choose another model", "Its settings are always free.", tick=True),
    ), "a condition", (
        _Box("value", "Value", "A named value, such as cv_mse or setting degree.",
             picker="Choose the value that must be reached."),
        "from", _Box("at_least", "At least", "Leave it empty for no lower limit."),
        "to", _Box("at_most", "At most", "Leave it empty for no upper limit."),
        _Box("otherwise", "If not", "What to say while it does not hold. Optional.", 5000),
    )),
    "number": Kind("Give a number", (
        _Box("answer", "Answer", "A number, or a named value such as f 2.5, which the engine works out.",
             picker="Let the engine work the answer out."),
        "give or take", _TOLERANCE,
    )),
    "choice": Kind("Choose one, or several", (
        _Box("several", "Several may hold", "The student ticks every one that holds.", tick=True),
    ), "an option", (
        _Box("text", "Option", "What the student reads.", 5000),
        _Box("correct", "Right", "This option is correct.", tick=True),
        _Box("why", "Why not", "What a student who picks it wrongly is told. Optional.", 5000),
        _Box("see", "See step", "The title of a step that shows why. Optional."),
    )),
    "sort": Kind("Sort into groups", (), "an example",
                 (_Box("text", "Example", longest=5000), _Box("group", "Group", "The group it belongs to."))),
}
# fmt: on


class _Strip(QWidget):
    """Some boxes in a row."""

    def __init__(self, parts: _Parts, typed: Boxes, *ending: QWidget | None) -> None:
        super().__init__()
        self.boxes: dict[str, QLineEdit | QCheckBox] = {}
        widgets = [widget for part in parts for widget in self._widgets(part, typed)]
        self.setLayout(row(*widgets, *ending, gap=TIGHT))

    def _widgets(self, part: _Box | str, typed: Boxes) -> list[QWidget]:
        if isinstance(part, str):
            return [label(part, "muted")]
        if part.tick:
            self.boxes[part.key] = tick = described(QCheckBox(part.name), part.name, part.tip)
            tick.setChecked(bool(typed.get(part.key)))
            return [tick]
        self.boxes[part.key] = box = line(part.name, part.tip, str(typed.get(part.key, "")), part.longest)
        if part.narrow:
            box.setMaximumWidth(80)
        return [value_picker("Pick", part.picker, box.setText), box] if part.picker else [box]

    def typed(self) -> Boxes:
        return {key: box.isChecked() if isinstance(box, QCheckBox) else box.text() for key, box in self.boxes.items()}


class QuestionForm(QWidget):
    def __init__(self, kind: Kind, form: TypedForm) -> None:
        super().__init__()
        self._kind = kind
        self.rows: list[_Strip] = []
        self.options = _Strip(kind.parts, form.boxes, None)
        adding = f"Add {kind.row_noun}"
        self.adder = IconButton("plus", adding, lambda: self._add({}).setFocus(), text=adding)
        adder_row, remark = holder(row(self.adder, None)), label(kind.remark, "muted", wrap=True)
        self._layout = column(adder_row, remark, self.options, gap=TIGHT)
        self.setLayout(self._layout)
        for widget, wanted in ((adder_row, kind.row_parts), (remark, kind.remark), (self.options, kind.parts)):
            widget.setVisible(bool(wanted))
        for typed in form.rows if kind.row_parts else ():
            self._add(typed)

    def form(self) -> TypedForm:
        return TypedForm(self.options.typed(), tuple(strip.typed() for strip in self.rows))

    def _add(self, typed: Boxes) -> QWidget:
        strip = _Strip(self._kind.row_parts, typed, IconButton("x", "Remove this row", lambda: self._remove(strip)))
        self._layout.insertWidget(len(self.rows), strip)
        self.rows.append(strip)
        self.adder.setEnabled(len(self.rows) < self._kind.most_rows)
        return next(iter(strip.boxes.values()))

    def _remove(self, strip: _Strip) -> None:
        self.rows.remove(strip)
        self._layout.removeWidget(strip)
        strip.hide()
        strip.deleteLater()
        self.adder.setEnabled(True)
