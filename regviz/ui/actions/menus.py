"""Every command, in its menu."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from regviz.data.examples import EXAMPLES
from regviz.data.generators import SHAPES
from regviz.queries.sheets import SHEETS
from regviz.scene import edits, scenes
from regviz.scene.view import ZOOM_STEP
from regviz.ui.actions import helping
from regviz.ui.actions.command import Command, Item, Menu
from regviz.ui.actions.lessons import LESSONS
from regviz.ui.appearance import CHOICES
from regviz.ui.canvas.layers import LAYERS
from regviz.ui.canvas.modes import SQUARES_LENT, leave_mode, start_hand
from regviz.ui.canvas.tools import TOOLS, point, select, sketch
from regviz.ui.labs.menu import LABS
from regviz.ui.panels.catalog import PANELS, WORKSPACES
from regviz.ui.state.playback import step_fold
from regviz.ui.transfers import paths_and_text

if TYPE_CHECKING:
    from regviz.ui.window import Window


def _paste(w: "Window") -> None:
    w.session.take(*paths_and_text(QGuiApplication.clipboard().mimeData()))


def _type_point(w: "Window") -> None:
    _reveal("points", w)
    w.workspace.cards["points"].panel.setFocus()


def _reveal(name: str, w: "Window") -> None:
    w.presenting.panels_wanted = True
    w.workspace.reveal(name)
    w.arrange()


def _switch(name: str, w: "Window") -> None:
    w.presenting.panels_wanted = w.presenting.active
    w.workspace.switch_to(name)
    w.arrange()


def _toggle_panels(w: "Window") -> None:
    if w.presenting.active and w.lesson is None and w.store.view.panels:
        w.presenting.panels_wanted = not w.presenting.panels_wanted
        w.arrange()
    elif w.store.view.panels:
        w.store.look(panels=(), maximised=None)
    else:
        _switch("fit", w)


def _switch_columns(w: "Window") -> None:
    from regviz.ui.files.importing import switch_columns

    switch_columns(w, w.store)


def _by_hand(w: "Window") -> None:
    if w.store.document.hand is not None:
        leave_mode(w.store)
        return
    start_hand(w.store)
    if w.store.document.hand is not None:
        if "squares" not in w.store.view.layers:
            w.store.set_view(w.store.view.with_layer("squares", True).with_option(SQUARES_LENT, True))
        w.presenting.panels_wanted = True
        w.store.look(panels=("basis", "hand"), maximised=None)


def _tune(w: "Window") -> None:
    from regviz.ui.panels.complexity import ComplexityPanel

    _reveal("complexity", w)
    if isinstance(panel := w.workspace.cards["complexity"].panel, ComplexityPanel):
        panel.tune()


def _choose_tool(name: str, w: "Window") -> None:
    if not w.stage.mode_bar.suppressed:  # a lesson's open question keeps its fit hidden
        leave_mode(w.store)
    w.store.point(tool=name, sketching=None, what_if=False, trial=None)
    w.stage.canvas.setFocus()


def _has_tool(name: str, w: "Window") -> bool:
    return w.store.pointer.tool == name and not w.store.pointer.sketching


def _has_layer(name: str, w: "Window") -> bool:
    return name in w.store.view.layers


def _toggle_layer(name: str, w: "Window") -> None:
    w.store.set_view(w.store.view.with_layer(name, not _has_layer(name, w)))


def _has_theme(name: str, w: "Window") -> bool:
    return w.appearance.choice == name


def _presenting(w: "Window") -> bool:
    return w.presenting.active


def _has_points(w: "Window") -> bool:
    return w.store.document.data.n > 0


def _open(path: Path, w: "Window") -> None:
    w.session.open(path)


def _recent(w: "Window") -> list[Item]:
    return [
        Command(f"recent-{index}", path.name.replace("&", "&&"), partial(_open, path), tip=str(path))
        for index, path in enumerate(w.session.chooser.recent)
    ] or [Command("recent-none", "Nothing yet", lambda _: None, enabled=lambda _: False)]


def _recover(w: "Window") -> None:
    if not w.session.offer_recovery():
        w.store.told.emit("There is no unsaved work to recover.")


def _open_example(name: str, w: "Window") -> None:
    w.session.open_example(EXAMPLES[name])


def _generate(shape: str, w: "Window") -> None:
    w.store.offer("Generate points", scenes.with_shape(w.store.scene, shape))


def _export(name: str, w: "Window") -> None:
    w.exports.table(name)


def _choose_theme(name: str, w: "Window") -> None:
    w.appearance.choose(name)


def _history_title(verb: str, label: str | None) -> str:
    return f"&{verb} {label[0].lower()}{label[1:].replace('&', '&&')}" if label else f"&{verb}"


# fmt: off
FILE = Menu("file", "&File", (
    Command("new", "&New", lambda w: w.session.new(), "Ctrl+N", tip="Start again on an empty canvas."),
    Command("open", "&Open…", lambda w: w.session.choose_and_open(), "Ctrl+O", icon="folder-open",
            tip="Open a table, a scene or a lesson. You can also drop one on the window.",
            offered=lambda w: not w.presenting.active),
    Command("import", "Open with &preview…", lambda w: w.session.choose_and_open(always_preview=True), "Ctrl+Shift+O",
            tip="Open a table, and say how it is to be read."),
    Menu("recent", "Open &recent", _recent),
    Command("recover", "Reco&ver work…", _recover, tip="Look for work that regviz closed without saving."),
    None,
    Command("save", "&Save", lambda w: w.session.save(), "Ctrl+S"),
    Command("save-as", "Save &as…", lambda w: w.session.save_as(), "Ctrl+Shift+S"),
    None,
    Command("export-figure", "Export &figure…", lambda w: w.exports.figure(w.centre.poster), "Ctrl+E"),
    Menu("export-table", "Export &table", [
        Command(f"export-{name}", f"{title}…", partial(_export, name)) for name, (title, _) in SHEETS.items()]),
    None,
    Command("quit", "&Quit", lambda w: w.session.quit(), "Ctrl+Q"),
))

EDIT = Menu("edit", "&Edit", (
    Command("undo", "Undo", lambda w: w.store.undo(), "Ctrl+Z", icon="undo-2", tip="Undo the last change.",
            enabled=lambda w: w.store.history.undo_label,
            live_title=lambda w: _history_title("Undo", w.store.history.undo_label)),
    Command("redo", "Redo", lambda w: w.store.redo(), "Ctrl+Shift+Z or Ctrl+Y", icon="redo-2",
            tip="Make the undone change again.", enabled=lambda w: w.store.history.redo_label,
            live_title=lambda w: _history_title("Redo", w.store.history.redo_label)),
    None,
    Command("paste", "&Paste a table", _paste, "Ctrl+V"),
    Command("copy-points", "&Copy the points", lambda w: w.exports.copy_points(), enabled=_has_points),
    Command("copy-figure", "Copy the &figure", lambda w: w.exports.copy_figure(w.centre.poster), "Ctrl+Shift+C"),
    Command("copy-python", "Copy as P&ython", lambda w: w.exports.copy_script(), enabled=_has_points),
    None,
    Command("type-point", "&Type a point…", _type_point, "Ctrl+T"),
    Command("select-all", "Select &all", lambda w: w.store.point(selection=w.store.document.data.ids),
            "Ctrl+A", enabled=_has_points),
    Command("select-next", "Select the next point", lambda w: select.step(w.store, 1), "]", enabled=_has_points),
    Command("select-previous", "Select the previous point", lambda w: select.step(w.store, -1), "[",
            enabled=_has_points),
    Command("delete", "&Remove the selected points", lambda w: point.remove_selected(w.store),
            "Delete or Backspace", enabled=lambda w: len(w.store.pointer.selection)),
    Command("clear", "C&lear all points", lambda w: w.store.apply("Clear", edits.clear_points), enabled=_has_points),
    None,
    Menu("tools", "T&ool", [
        Command(f"tool-{name}", tool.title, partial(_choose_tool, name), tool.key, icon=tool.icon, tip=tool.hint,
                checked=partial(_has_tool, name)) for name, tool in TOOLS.items()]),
    Command("snap", "Snap", lambda w: w.store.point(snap=not w.store.pointer.snap), "G", icon="magnet",
            tip="Snap points to the grid, for exact values.", checked=lambda w: w.store.pointer.snap),
))

EXAMPLE_MENU = Menu("examples", "&Examples", [
    Command(f"example-{name}", example.title, partial(_open_example, name), tip=f"Source: {example.source}")
    for name, example in EXAMPLES.items()], icon="library", tip="Published data sets to try.")

DATA = Menu("data", "&Data", (
    EXAMPLE_MENU,
    Menu("generate", "&Generate", [
        *(Command(f"generate-{name}", shape.title, partial(_generate, name)) for name, shape in SHAPES.items()),
        None,
        Command("sketch-truth", "From a sketch…", lambda w: sketch.start(w.store, "truth"))]),
    Command("redraw", "&Redraw the sample", lambda w: w.store.apply("Redraw", edits.redraw), "D",
            enabled=lambda w: w.store.document.generator),
    Command("reshuffle", "Re&shuffle the folds", lambda w: w.store.apply("Reshuffle", edits.reshuffle), "Shift+D",
            enabled=lambda w: w.store.document.scheme.shuffles),
    None,
    Command("columns", "Choose &columns…", _switch_columns,
            enabled=lambda w: w.store.document.points.frame.source),
))

TRY = Menu("try", "&Try", (
    Command("what-if", "&What if?", lambda w: w.store.point(what_if=not w.store.pointer.what_if, trial=None), "I",
            tip="Preview the fit with a point added where you point.", checked=lambda w: w.store.pointer.what_if),
    Command("guess", "&Guess the fit", lambda w: sketch.start(w.store, "guess"), "U",
            tip="Hide the fit, sketch what you expect, then reveal it."),
    Command("by-hand", "Fit by &hand", _by_hand, "H", tip="Move the curve yourself, and watch the SSE.",
            checked=lambda w: w.store.document.hand is not None),
    None,
    Command("pin", "&Pin this curve", lambda w: w.store.apply("Pin curve", edits.pin), "P",
            tip="Keep the curve as a ghost, to compare before and after.", enabled=_has_points),
    Command("unpin", "&Clear pins and sketch",
            lambda w: w.store.apply("Clear pins", edits.clear_marks), "Shift+P",
            enabled=lambda w: w.store.document.pins or w.store.document.sketch.x),
    None,
    Command("next-fold", "&Next fold", lambda w: step_fold(w.store, 1), "."),
    Command("previous-fold", "P&revious fold", lambda w: step_fold(w.store, -1), ","),
    Command("tune", "&Tune the model", _tune, tip="Jump to the setting with the lowest held-out error."),
    None,
    *LABS,
), icon="wand-sparkles", tip="Ask “what if?”, guess the fit, fit by hand or pin a curve.")

SHOW = Menu("show", "&Show", [
    Command(f"layer-{layer.name}", layer.switch.title, partial(_toggle_layer, layer.name), layer.switch.shortcut,
            tip=layer.switch.tip, checked=partial(_has_layer, layer.name))
    for layer in reversed(LAYERS) if layer.switch], icon="layers", tip="Choose what is drawn on the canvas.")

VIEW = Menu("view", "&View", (
    SHOW,
    Menu("workspaces", "&Workspace", [
        Command(f"workspace-{name}", title, partial(_switch, name), f"Ctrl+{index + 1}", tip=tip)
        for index, (name, (title, tip)) in enumerate(WORKSPACES.items())]),
    Menu("panels", "&Panel", [
        Command(f"panel-{name}", home.title, partial(_reveal, name)) for name, home in PANELS.items()]),
    Command("toggle-panels", "Panels", _toggle_panels, "Ctrl+B", icon="panel-right", tip="Show or hide the panels.",
            checked=lambda w: w.store.view.panels and w.presenting.shows_panels,
            offered=lambda w: w.presenting.active and w.lesson is None),
    Command("all-controls", "All controls", lambda w: w.sidebar.toggle_expanded(), "Ctrl+K", icon="sliders-horizontal",
            tip="Show every control of the model and of validation, or only those that matter now.",
            enabled=lambda w: w.sidebar.brief, checked=lambda w: w.sidebar.expanded, offered=lambda w: w.sidebar.brief),
    None,
    Command("zoom-in", "Zoom &in", lambda w: w.store.set_view(w.store.view.zoomed(ZOOM_STEP)), "+ or ="),
    Command("zoom-out", "Zoom &out", lambda w: w.store.set_view(w.store.view.zoomed(1 / ZOOM_STEP)), "-"),
    Command("zoom-fit", "&Fit the view to the points",
            lambda w: w.store.set_view(w.store.view.fitted_to(w.store.document.data)), "F"),
    None,
    Menu("themes", "&Theme", [
        Command(f"theme-{name}", title, partial(_choose_theme, name), checked=partial(_has_theme, name))
        for name, title in CHOICES.items()]),
    Command("text-larger", "&Larger text", lambda w: w.appearance.resize_text(1), "Ctrl++ or Ctrl+="),
    Command("text-smaller", "S&maller text", lambda w: w.appearance.resize_text(-1), "Ctrl+-"),
    Command("text-usual", "&Usual text size", lambda w: w.appearance.resize_text(None), "Ctrl+0"),
    None,
    Command("present", "Present", lambda w: w.presenting.toggle(), "F5", icon="presentation",
            tip="Full screen, with large type, for a projector.", checked=_presenting),
    Command("forward", "Next fold, reveal or step", lambda w: w.presenting.click(1), "PgDown", icon="chevron-right",
            tip="The reveal or the next fold; in a lesson, the answer and then the next step.", offered=_presenting),
    Command("back", "Previous fold or step", lambda w: w.presenting.click(-1), "PgUp", icon="chevron-left",
            tip="The fold before; in a lesson, the step before.", offered=_presenting),
    Command("menus", "All the menus", lambda w: w.bars.show_menus(), "F10", icon="menu",
            tip="All the menus, while the menu bar is hidden.", offered=_presenting),
    Command("escape", "Cancel, or leave the mode", lambda w: w.presenting.escape(), "Esc"),
))

HELP = Menu("help", "&Help", (
    Command("manual", "&Manual", helping.show_manual, "F1"),
    Command("shortcuts", "&Keyboard shortcuts", lambda w: helping.show_shortcuts(w, MENUS), "Ctrl+/ or ?"),
    Command("about", "&About regviz", helping.show_about),
))

MENUS: tuple[Menu, ...] = (FILE, EDIT, DATA, TRY, VIEW, LESSONS, HELP)

# Commands, by the start of their names, that would act on points which a lab hides.
NEED_CANVAS = ("tool-", "layer-", "zoom-", "select-", "delete", "clear", "redraw", "reshuffle", "sketch-truth", "guess",
               "what-if", "by-hand", "pin", "unpin", "next-fold", "previous-fold", "copy-points", "copy-python")

# By name. "|" is a separator, and ">" pushes the rest to the right.
TOOLBAR = ("menus", *(f"tool-{name}" for name in TOOLS), "snap", "|", "show", "try", "|", "gallery", "examples", "open",
           "|", "undo", "redo", ">", "back", "forward", "all-controls", "toggle-panels", "present")
# fmt: on
