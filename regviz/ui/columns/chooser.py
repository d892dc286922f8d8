"""Changing a table's roles: reading what they need, asking about what would be lost, and making one undo step."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from regviz import text
from regviz.data.naming import read_expression, written
from regviz.data.roles import Roles
from regviz.errors import InputError
from regviz.expressions.tree import Expression
from regviz.scene import columns, scenes
from regviz.scene.document import Document
from regviz.scene.handiwork import edited_elsewhere, has_marks_on_columns
from regviz.ui.columns.dialog import ExpressionDialog
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.dialogs import accepted, ask
from regviz.work import Cancelled

Recast = Callable[[Roles, Expression], Roles]
CONDITION = "Such as  species == 'Gentoo' and line != 12.  Join conditions with and, or, not."
_FORMULA = "Such as  log(mass),  TV*radio  or  [body (kg)]^2.  A name with spaces goes in brackets."


class RoleChooser:
    """For the document as it is now, with its table's other columns in reach if they can be."""

    def __init__(self, parent: QWidget, store: Store) -> None:
        self.parent, self._store, self._start = parent, store, store.document
        self.document, self.out_of_reach = store.document, ""
        if self.document.points.frame.source is None:
            try:
                with suppress(Cancelled):
                    self.document = run_task(parent, "Reading the table", lambda: columns.rejoined(self._start))
            except InputError as error:
                self.out_of_reach = str(error)
        self.frame, self.roles = self.document.points.frame, self.document.points.roles

    def choose(self, roles: Roles) -> None:
        self.edit("Change columns", lambda document: columns.with_roles(document, roles))

    def set(self, role: str, expression: Expression | None) -> None:
        self.choose(replace(self.roles, **{role: expression}))  # type: ignore[arg-type]

    def edit(self, label: str, change: Callable[[Document], Document]) -> None:
        with self._store.telling_refusals():
            self.take(label, self.worked_out(change))

    def worked_out(self, change: Callable[[Document], Document]) -> Document:
        return run_task(self.parent, "Reading the columns", lambda: change(self.document))

    def take(self, label: str, changed: Document) -> None:
        store = self._store
        if changed is self.document or store.document is not self._start or not self._may_switch(changed):
            return
        scene, noted = scenes.showing(store.scene, changed), self._start.origin.notes
        if scene.view is store.view:
            store.apply(label, lambda _: changed)
        else:
            store.open(label, scene, store.filing)
        news = [note for note in changed.origin.notes if note not in noted]
        if changed.points.roles.group not in (None, self.roles.group):
            news.append("Each level’s numbers are under Inspect, in Groups.")
        store.told.emit(" ".join(news))

    def type_in(
        self, title: str, advice: str, start: Expression | None, change: Callable[[Document, Expression], Document]
    ) -> None:
        """Ask for an expression, until one works or the user gives up."""
        found: list[Document] = []

        def attempt(typed: str) -> None:
            expression = read_expression(self.frame, typed)
            found.append(self.worked_out(lambda document: change(document, expression)))

        typed = "" if start is None else written(self.frame.names, start)
        if accepted(ExpressionDialog(self.parent, title, advice, self.frame.names, typed, attempt)):
            self.take("Change columns", found[-1])

    def type_role(self, title: str, start: Expression | None, recast: Recast) -> None:
        self.type_in(title, _FORMULA, start, lambda document, e: columns.with_roles(document, recast(self.roles, e)))

    def _may_switch(self, changed: Document) -> bool:
        costs = []
        if names := edited_elsewhere(self.document, changed):
            costs.append(f"A scene saves only the columns in use, so it will lack your edits to {', '.join(names)}.")
        if lost := len(self.document.compared) - len(changed.compared):
            costs.append(f"The comparison loses {text.counted(lost, 'model')} that the new output rules out.")
        roles = changed.points.roles
        if (roles.inputs, roles.output) != (self.roles.inputs, self.roles.output) and has_marks_on_columns(self._start):
            costs.append("Your pins, sketch, fit by hand and placed centres or knots go with the old columns.")
        return not costs or ask(self.parent, "Switch columns?", " ".join(costs), ("Switch", "Cancel")) is not None
