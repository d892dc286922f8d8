"""The Data menu."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from regviz.arrays import Ints
from regviz.data.examples import EXAMPLES
from regviz.data.generators import SHAPES
from regviz.scene import columns, edits
from regviz.ui.canvas.table_menus import unlocking
from regviz.ui.canvas.tools import sketch
from regviz.ui.columns import menus
from regviz.ui.columns.chooser import RoleChooser
from regviz.ui.commands.showing import Showing
from regviz.ui.files.importing import KEEPING, keep_columns, switch_columns
from regviz.ui.files.session import Session
from regviz.ui.state.drawing_samples import offer_shape, redraw
from regviz.ui.state.store import Store
from regviz.ui.widgets.menus import Command, Item, Menu


def data_menu(window: QWidget, store: Store, session: Session, panels: Showing) -> Menu:
    def has_table() -> bool:
        return store.document.points.measured

    def has_file() -> bool:
        return store.document.points.frame.source is not None or store.document.origin.link is not None

    def role(name: str, title: str, items: Callable[[RoleChooser], Sequence[Item]]) -> Menu:
        return Menu(name, title, lambda: items(RoleChooser(window, store)), enabled=has_table)

    def exclude() -> None:
        store.apply("Exclude", lambda document: columns.exclude(document, store.pointer.selection))

    def excluded() -> Ints:
        frame = store.document.points.frame
        return frame.ids[:0] if frame.marks is None else frame.ids[frame.marks > 0]

    def focus(panel: str, name: str) -> None:
        if box := panels.reveal(panel).findChild(QLineEdit, name):
            QTimer.singleShot(0, box, box.setFocus)  # once the panel has shown it

    # fmt: off
    examples = Menu("examples", "&Examples", [
        Command(f"example-{name}", example.title, partial(session.open_example, example),
                tip=f"Source: {example.source}")
        for name, example in EXAMPLES.items()], icon="library", tip="Published data sets to try.")
    return Menu("data", "&Data", (
        examples,
        Menu("generate", "&Generate", [
            *(Command(f"generate-{name}", shape.title, partial(offer_shape, window, store, name))
              for name, shape in SHAPES.items()),
            None,
            Command("sketch-truth", "From a sketch…", lambda: sketch.start(store, "truth"))]),
        Command("redraw", "&Redraw the sample", partial(redraw, window, store), "D",
                enabled=lambda: store.document.generator),
        Command("reshuffle", "Re&shuffle the folds", lambda: store.apply("Reshuffle", edits.reshuffle), "Shift+D",
                enabled=lambda: store.document.scheme.shuffles),
        None,
        Command("columns", "Choose &columns…", lambda: switch_columns(window, store), enabled=has_file),
        role("choose-output", "&Output", lambda chooser: menus.variable_items(chooser, chooser.roles.output)),
        role("choose-inputs", "&Inputs", menus.all_inputs_items),
        role("choose-weights", "Error bars and &weights", menus.weight_items),
        role("choose-group", "Colour &by", lambda chooser: menus.optional_items(chooser, "group")),
        role("choose-label", "&Label by", lambda chooser: menus.optional_items(chooser, "label")),
        None,
        Command("find-point", "Fi&nd a point…", lambda: focus("points", "point-search"), "Ctrl+F", enabled=has_table),
        Command("filter-rows", "&Filter the rows…", lambda: focus("table", "filter"), enabled=has_table),
        Command("exclude", "E&xclude the selected points", exclude, "X", enabled=lambda: len(store.pointer.selection),
                tip="Leave them out of the fit. They stay on the canvas, faint."),
        Command("restore-all", "Res&tore the excluded points",
                lambda: store.apply("Restore", lambda document: columns.restore(document, excluded())),
                enabled=lambda: store.document.points.frame.marks is not None),
        None,
        unlocking(store),
        Command("keep-other-columns", "&Keep the other columns",
                lambda: keep_columns(window, store, not store.document.keeps_columns), tip=KEEPING, enabled=has_table,
                checked=lambda: store.document.keeps_columns),
    ))
    # fmt: on
