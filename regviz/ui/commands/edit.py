"""The Edit menu."""

from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from regviz.scene import edits
from regviz.ui.canvas.modes import leave_mode
from regviz.ui.canvas.tools import TOOLS, point, select
from regviz.ui.canvas.weighing import in_hand, weight_commands
from regviz.ui.commands.showing import Showing
from regviz.ui.files.exporting import Exports
from regviz.ui.files.session import Session
from regviz.ui.projector.pen import Pen
from regviz.ui.state.store import Store
from regviz.ui.transfers import paths_and_text
from regviz.ui.widgets.menus import Command, Menu


def edit_menu(store: Store, session: Session, exports: Exports, panels: Showing, canvas: QWidget, pen: Pen) -> Menu:
    def paste() -> None:
        session.take(*paths_and_text(QGuiApplication.clipboard().mimeData()))

    def type_point() -> None:
        edits.require_unlocked(store.document)
        panels.reveal("points").setFocus()

    def has_points() -> bool:
        return store.document.data.n > 0

    def choose_tool(name: str) -> None:
        if not store.state.staging.holds_mode:
            leave_mode(store)
        pen.take_up(False)
        store.point(tool=name, sketching=None, what_if=False, trial=None)
        canvas.setFocus()

    def has_tool(name: str) -> bool:
        return store.pointer.tool == name and not (store.pointer.sketching or pen.drawing)

    # fmt: off
    return Menu("edit", "&Edit", (
        Command("undo", "Undo", lambda: (pen if pen.drawing else store).undo(), "Ctrl+Z", icon="undo-2",
                tip="Undo the last change.",
                enabled=lambda: pen.drawing or store.history.undo_label,
                live_title=lambda: _history_title("Undo", "Stroke" if pen.drawing else store.history.undo_label)),
        Command("redo", "Redo", store.redo, "Ctrl+Shift+Z or Ctrl+Y", icon="redo-2",
                tip="Make the undone change again.", enabled=lambda: store.history.redo_label,
                live_title=lambda: _history_title("Redo", store.history.redo_label)),
        None,
        Command("paste", "&Paste a table", paste, "Ctrl+V"),
        Command("copy-points", "&Copy the points", exports.copy_points, enabled=has_points),
        Command("copy-figure", "Copy the &figure", exports.copy_figure, "Ctrl+Shift+C"),
        Command("copy-python", "Copy as P&ython", exports.copy_script, enabled=has_points),
        None,
        Command("type-point", "&Type a point…", type_point, "Ctrl+T"),
        Command("select-all", "Select &all", lambda: store.point(selection=store.document.data.ids),
                "Ctrl+A", enabled=has_points),
        Command("select-next", "Select the next point", lambda: select.step(store, 1), "]", enabled=has_points),
        Command("select-previous", "Select the previous point", lambda: select.step(store, -1), "[",
                enabled=has_points),
        Command("delete", "&Remove the selected points", lambda: point.remove_selected(store),
                "Delete or Backspace", enabled=lambda: len(store.pointer.selection)),
        Menu("weight", "&Weight", weight_commands(store, canvas, lambda: in_hand(store))),
        Command("clear", "C&lear all points", lambda: store.apply("Clear", edits.clear_points), enabled=has_points),
        None,
        Menu("tools", "T&ool", [
            Command(f"tool-{name}", tool.title, partial(choose_tool, name), tool.key, icon=tool.icon, tip=tool.hint,
                    checked=partial(has_tool, name)) for name, tool in TOOLS.items()]),
        Command("snap", "Snap", lambda: store.point(snap=not store.pointer.snap), "G", icon="magnet",
                tip="Snap points to the grid, for exact values.", checked=lambda: store.pointer.snap),
    ))
    # fmt: on


def _history_title(verb: str, label: str | None) -> str:
    return f"&{verb} {label[0].lower()}{label[1:].replace('&', '&&')}" if label else f"&{verb}"
