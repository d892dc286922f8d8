"""Tables from files and from the clipboard. A plain one just opens; any other gets the preview."""

from PySide6.QtWidgets import QWidget

from regviz.data.tables import AmbiguousError, ReadOptions, Table
from regviz.errors import InputError
from regviz.scene import scenes
from regviz.scene.document import Document, Origin
from regviz.scene.handiwork import edited_elsewhere, has_marks_on_columns
from regviz.scene.points import Points
from regviz.ui.files.preview import ImportPreview, Reader
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.dialogs import accepted, ask


def imported(parent: QWidget, reader: Reader, *, always_preview: bool = False) -> tuple[Points, Origin] | None:
    """The chosen points, or None if the user thought better of it. An unreadable table raises InputError."""
    table: Table | None = None
    try:
        table = read = run_task(parent, "Reading the table", lambda: reader(ReadOptions()))
    except AmbiguousError:
        pass  # the preview asks
    except InputError:
        if not always_preview:
            raise
    else:
        columns = read.default_columns()
        if columns and len(read.names) == 2 and len(read.sheets) <= 1 and not always_preview:
            try:
                return run_task(parent, "Reading the columns", lambda: scenes.chosen_columns(read, *columns))
            except InputError:
                pass  # the preview says why, and offers the overrides
    preview = ImportPreview(parent, reader, table)
    return preview.chosen if accepted(preview) else None


def switch_columns(parent: QWidget, store: Store) -> None:
    points = store.document.points
    if not isinstance(table := points.frame.source, Table):
        return
    preview = ImportPreview(parent, None, table, points.roles.variables)
    if accepted(preview) and preview.chosen and (roles := preview.chosen[0].roles) != points.roles:
        scene = scenes.with_columns(store.scene, roles.inputs, roles.output)
        if _may_switch(parent, store, scene.document):
            store.open("Switch columns", scene, store.filing)
            store.told.emit(" ".join(scene.document.origin.notes))


def _may_switch(parent: QWidget, store: Store, switched: Document) -> bool:
    costs = []
    if names := edited_elsewhere(store.document, switched):
        costs.append(f"A scene saves only the columns in use, so it will lack your edits to {', '.join(names)}.")
    if has_marks_on_columns(store.document):
        costs.append("Your pins, sketch, fit by hand and placed centres or knots go with the old columns.")
    return not costs or ask(parent, "Switch columns?", " ".join(costs), ("Switch", "Cancel")) is not None
