"""The editor's form for each kind of question. Each gives the fields of its own kind."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from regviz import text
from regviz.errors import InputError
from regviz.lessons import schema
from regviz.lessons.schema import Choose, Condition, Example, GiveNumber, Option, PlacePoints, Reach, SketchFit, Sort
from regviz.ui.lessons.fields import Parts, Rows, line, number_in, number_line, tick, value_picker
from regviz.ui.widgets.controls import column, label, row


class QuestionForm(QWidget):
    def fields(self) -> dict[str, Any]:
        """Raises InputError for a number that cannot be read."""
        raise NotImplementedError


class _Tolerant(QuestionForm):
    """A form whose answer may miss by a share of the view."""

    def __init__(self, tolerance: float, *parts: QWidget) -> None:
        super().__init__()
        self._percent = number_line("Tolerance", "How far off an answer may be.", round(100 * tolerance, 10))
        self._percent.setMaximumWidth(80)
        self.setLayout(column(*parts, row(label("May miss by"), self._percent, label("% of the view"), None)))

    def fields(self) -> dict[str, Any]:
        if not 0 < (percent := number_in(self._percent) or 0) <= 50:
            raise InputError("The tolerance must be above 0% and at most 50%.")
        return {"tolerance": percent / 100}


class SketchForm(_Tolerant):
    def __init__(self, question: SketchFit) -> None:
        super().__init__(question.tolerance, label("The fit is hidden, and the student draws it.", "muted", wrap=True))


class PointsForm(_Tolerant):
    def __init__(self, question: PlacePoints) -> None:
        def make(point: tuple[float, float] | None) -> Parts:
            x, y = point or (None, None)
            return ["x", number_line("x", "The point’s x.", x), "y", number_line("y", "The point’s y.", y)]

        rows = Rows("a point", make, question.points or [None], schema.MOST_TARGETS)
        super().__init__(question.tolerance, rows)
        self.rows = rows

    def fields(self) -> dict[str, Any]:
        points = tuple((text.read_value(x.text()), text.read_value(y.text())) for x, y in self.rows.rows)
        return {**super().fields(), "points": points}


class ConditionForm(QuestionForm):
    def __init__(self, question: Reach) -> None:
        super().__init__()
        self.rows = Rows("a condition", self._row, question.conditions or [None], schema.MOST_ROWS)
        self._points = tick("May edit the points", "Otherwise the points must stay.", question.may_edit_points)
        self._model = tick("May choose another model", "Its settings are always free.", question.may_change_model)
        self.setLayout(column(self.rows, row(self._points, self._model, None)))

    def _row(self, condition: Condition | None) -> Parts:
        condition = condition or Condition("")
        name = line("Value", "A named value, such as cv_mse or setting degree.", condition.value)
        return [
            value_picker("Pick", "Choose the value that must be reached.", name.setText),
            name,
            "from",
            number_line("At least", "Leave it empty for no lower limit.", condition.at_least),
            "to",
            number_line("At most", "Leave it empty for no upper limit.", condition.at_most),
            line("If not", "What to say while it does not hold. Optional.", condition.otherwise, 5000),
        ]

    def fields(self) -> dict[str, Any]:
        rows = (fields[1:] for fields in self.rows.rows)
        return {
            "conditions": tuple(Condition(a.text(), number_in(b), number_in(c), d.text()) for a, b, c, d in rows),
            "may_edit_points": self._points.isChecked(),
            "may_change_model": self._model.isChecked(),
        }


class NumberForm(QuestionForm):
    def __init__(self, question: GiveNumber) -> None:
        super().__init__()
        answer = question.answer if isinstance(question.answer, str) else text.exact(question.answer)
        self.answer = line("Answer", "A number, or a named value such as f 2.5, which the engine works out.", answer)
        self._tolerance = number_line("Tolerance", "How far off an answer may be.", question.tolerance)
        picker = value_picker("Pick", "Let the engine work the answer out.", self.answer.setText)
        self.setLayout(row(picker, self.answer, label("give or take"), self._tolerance))

    def fields(self) -> dict[str, Any]:
        typed = self.answer.text().strip()
        answer = typed if typed[:1].isalpha() else text.read_value(typed)
        return {"answer": answer, "tolerance": abs(number_in(self._tolerance) or 0.0)}


class ChoiceForm(QuestionForm):
    def __init__(self, question: Choose) -> None:
        super().__init__()
        self.rows = Rows("an option", self._row, question.options or [None, None], schema.MOST_ROWS)
        self.several = tick("Several may hold", "The student ticks every one that holds.", question.several)
        self.setLayout(column(self.rows, self.several))

    def _row(self, option: Option | None) -> Parts:
        option = option or Option("")
        return [
            line("Option", "What the student reads.", option.text, 5000),
            tick("Right", "This option is correct.", option.correct),
            line("Why not", "What a student who picks it wrongly is told. Optional.", option.why, 5000),
            line("See step", "The title of a step that shows why. Optional.", option.see),
        ]

    def relink(self, old: str, new: str) -> None:
        for *_, see in self.rows.rows:
            if see.text().strip() == old:
                see.setText(new)

    def fields(self) -> dict[str, Any]:
        options = (Option(a.text(), b.isChecked(), c.text(), d.text().strip()) for a, b, c, d in self.rows.rows)
        return {"options": tuple(options), "several": self.several.isChecked()}


class SortForm(QuestionForm):
    def __init__(self, question: Sort) -> None:
        super().__init__()
        self.rows = Rows("an example", self._row, question.examples or [None, None], schema.MOST_ROWS)
        self.setLayout(column(self.rows))

    def _row(self, example: Example | None) -> Parts:
        example = example or Example("", "")
        return [line("Example", "", example.text, 5000), line("Group", "The group it belongs to.", example.group)]

    def fields(self) -> dict[str, Any]:
        return {"examples": tuple(Example(words.text(), group.text().strip()) for words, group in self.rows.rows)}


# By the kind's name in a file: its title, an empty question, and its form.
KINDS: dict[str, tuple[str, schema.Question, Callable[[Any], QuestionForm]]] = {
    "points": ("Place these points", PlacePoints(prompt=""), PointsForm),
    "sketch": ("Sketch the fit", SketchFit(prompt=""), SketchForm),
    "condition": ("Adjust until a condition holds", Reach(prompt=""), ConditionForm),
    "number": ("Give a number", GiveNumber("", prompt=""), NumberForm),
    "choice": ("Choose one, or several", Choose(prompt=""), ChoiceForm),
    "sort": ("Sort into groups", Sort(prompt=""), SortForm),
}
