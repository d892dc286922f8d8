"""On the canvas of a table: the menu of an axis title, and that of a point."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF

from regviz.scene import columns
from regviz.ui.canvas.weighing import weight_commands
from regviz.ui.columns import menus
from regviz.ui.columns.chooser import RoleChooser
from regviz.ui.state.store import Store
from regviz.ui.widgets.menus import Command, Item, pop_up
from regviz.ui.widgets.plot import Plot

_TITLE_DEPTH = 22  # from the plot's edge


def title_under(store: Store, plot: Plot, pixel: QPointF) -> int | None:
    """The variable whose title is there, if it can be changed."""
    rect, depth, (across, up) = plot.frame.rect, plot.theme_used.px(_TITLE_DEPTH), store.view.axes
    if not store.document.points.measured or store.state.mode or rect.contains(pixel):
        return None
    if rect.left() <= pixel.x() <= rect.right():
        return across if 0 < pixel.y() - rect.bottom() - depth / 1.3 < 1.5 * depth else None
    if not rect.top() <= pixel.y() <= rect.bottom():
        return None
    on_scale = plot.figure.scale is not None and pixel.x() > plot.width() - depth
    return up if pixel.x() < depth else store.document.data.d if on_scale else None


def open_title_menu(store: Store, plot: Plot, variable: int, pixel: QPointF) -> None:
    chooser = RoleChooser(plot, store)
    shown, inputs = (*chooser.document.points.usage.plotted, chooser.roles.output)[variable], chooser.roles.inputs
    pop_up(plot, menus.variable_items(chooser, shown, removable=shown in inputs and len(inputs) > 1), pixel.toPoint())


def open_point_menu(store: Store, plot: Plot, row_id: int, pixel: QPointF) -> None:
    ids, selection, weighing = np.array([row_id]), store.pointer.selection, list[Item]()
    if len(store.document.data.rows_of(ids)):
        ids = selection if row_id in selection else ids
        title = "&Exclude this point" if len(ids) == 1 else f"&Exclude these {len(ids):,} points"
        first = Command("exclude", title, lambda: store.apply("Exclude", lambda d: columns.exclude(d, ids)))
        weighing = [None, *weight_commands(store, plot, lambda: ids)]
    else:
        first = Command(
            "restore", "&Restore this point", lambda: store.apply("Restore", lambda d: columns.restore(d, ids))
        )
    items: list[Item] = [first, *weighing, None, unlocking(store)]
    pop_up(plot, items, pixel.toPoint())


def unlocking(store: Store) -> Command:
    def toggle() -> None:
        label = "Unlock the data" if store.document.locked else "Lock the data"
        store.apply(label, lambda document: replace(document, locked=not document.locked))

    return Command(
        "unlock",
        "E&dit the data",
        toggle,
        tip="Let measured points be moved, added and retyped. Whatever you change is marked.",
        enabled=lambda: store.document.points.measured or store.document.locked,
        checked=lambda: not store.document.locked,
    )
