"""Tables from files and from the clipboard. A plain one just opens; any other gets the preview."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from regviz.data import tables
from regviz.data.roles import columns_of
from regviz.data.tables import AmbiguousError, ReadOptions
from regviz.errors import InputError
from regviz.expressions.tree import Reference
from regviz.scene import columns, scenes
from regviz.scene.document import Origin
from regviz.scene.points import Points
from regviz.ui.columns.chooser import RoleChooser
from regviz.ui.files.preview import ImportPreview, Reader
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.dialogs import accepted

KEEPING = "Save every column in the scene. Whoever gets the file can then read them all."


def imported(parent: QWidget, reader: Reader, *, always_preview: bool = False) -> tuple[Points, Origin] | None:
    """The chosen points, or None if the user thought better of it. An unreadable table raises InputError."""
    table: tables.Table | None = None
    try:
        table = read = run_task(parent, "Reading the table", lambda: reader(ReadOptions()))
    except AmbiguousError:
        pass  # the preview asks
    except InputError:
        if not always_preview:
            raise
    else:
        usual = read.default_columns()
        if usual and len(read.names) == 2 and len(read.sheets) <= 1 and len(read.tables) == 1 and not always_preview:
            try:
                return run_task(parent, "Reading the columns", lambda: scenes.chosen_columns(read, *usual))
            except InputError:
                pass  # the preview says why, and offers the overrides
    preview = ImportPreview(parent, reader, table)
    return preview.chosen if accepted(preview) else None


def switch_columns(parent: QWidget, store: Store) -> None:
    """Tick columns in the preview. An expression stays for as long as all its columns do."""
    chooser = RoleChooser(parent, store)
    frame, roles = chooser.frame, chooser.roles
    if not isinstance(table := frame.source, tables.Table):
        store.told.emit(chooser.out_of_reach)
        return
    places = [column.place for column in frame.columns]
    start = (places[index] for index in (*columns_of(*roles.inputs), *columns_of(roles.output)[:1]))
    preview = ImportPreview(parent, None, table, tuple(place for place in start if place is not None))
    if accepted(preview) and preview.chosen:
        *ticked, output = (places.index(place) for place in preview.chosen[0].roles.columns)
        kept = [term for term in roles.inputs if set(columns_of(term)) <= set(ticked)]
        inputs = (*kept, *(Reference(index) for index in ticked if index not in columns_of(*kept)))
        same = columns_of(roles.output)[:1] == (output,)
        chooser.choose(replace(roles, inputs=inputs, output=roles.output if same else Reference(output)))


def keep_columns(parent: QWidget, store: Store, keeps: bool) -> None:
    chooser = RoleChooser(parent, store)
    if keeps and chooser.out_of_reach:
        store.told.emit(chooser.out_of_reach)
    else:
        chooser.edit("Keep the other columns", lambda document: columns.keeping_columns(document, keeps))
