"""Tables from files and from the clipboard. A plain one just opens; any other gets the preview."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from regviz.data.dataset import Dataset
from regviz.data.tables import AmbiguousError, ReadOptions, Table
from regviz.errors import InputError
from regviz.scene import scenes
from regviz.scene.document import Origin
from regviz.scene.scenes import Scene
from regviz.ui.files.preview import ImportPreview, Reader
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.dialogs import accepted


def imported(parent: QWidget, reader: Reader, *, always_preview: bool = False) -> tuple[Dataset, Origin] | None:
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


def open_points(store: Store, label: str, chosen: tuple[Dataset, Origin]) -> None:
    """Imported points open in Select, so that a stray click adds nothing to them."""
    open_measured(store, label, scenes.with_data(store.scene, *chosen))


def open_measured(store: Store, label: str, scene: Scene) -> None:
    store.open(label, scene)
    store.point(tool="select")
    origin = scene.document.origin
    store.told.emit(" ".join((*[f"Source: {origin.credit}."] * bool(origin.credit), *origin.notes)))


def switch_columns(parent: QWidget, store: Store) -> None:
    origin = store.document.origin
    if origin.table is not None:
        preview = ImportPreview(parent, None, origin.table, origin.columns)
        if accepted(preview) and preview.chosen and preview.chosen[1].columns != origin.columns:
            data, new = preview.chosen
            open_points(store, "Switch columns", (data, replace(new, title=origin.title, credit=origin.credit)))
