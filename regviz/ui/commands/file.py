"""The File menu."""

from functools import partial

from regviz.queries.sheets import SHEETS
from regviz.ui.appearance import Appearance
from regviz.ui.files.exporting import Exports
from regviz.ui.files.session import Session
from regviz.ui.state.store import Store
from regviz.ui.widgets.menus import Command, Item, Menu


def file_menu(store: Store, session: Session, exports: Exports, appearance: Appearance) -> Menu:
    def recent() -> list[Item]:
        return [
            Command(f"recent-{index}", path.name.replace("&", "&&"), partial(session.open, path), tip=str(path))
            for index, path in enumerate(session.chooser.recent)
        ] or [Command("recent-none", "Nothing yet", lambda: None, enabled=lambda: False)]

    def recover() -> None:
        if not session.offer_recovery():
            store.told.emit("There is no unsaved work to recover.")

    # fmt: off
    return Menu("file", "&File", (
        Command("new", "&New", session.new, "Ctrl+N", tip="Start again on an empty canvas."),
        Command("open", "&Open…", session.choose_and_open, "Ctrl+O", icon="folder-open",
                tip="Open a table, a scene or a lesson. You can also drop one on the window.",
                offered=lambda: not appearance.presenting),
        Command("import", "Open with &preview…", lambda: session.choose_and_open(always_preview=True), "Ctrl+Shift+O",
                tip="Open a table, and say how it is to be read."),
        Menu("recent", "Open &recent", recent),
        Command("recover", "Reco&ver work…", recover, tip="Look for work that regviz closed without saving."),
        None,
        Command("save", "&Save", session.save, "Ctrl+S"),
        Command("save-as", "Save &as…", session.save_as, "Ctrl+Shift+S"),
        None,
        Command("export-figure", "Export &figure…", exports.figure, "Ctrl+E"),
        Command("export-animation", "Export ani&mation…", exports.animation,
                tip="Save the folds, a descent, training or any slider as a looping GIF for your slides."),
        Menu("export-table", "Export &table", [
            Command(f"export-{name}", f"{title}…", partial(exports.table, name))
            for name, (title, _) in SHEETS.items()]),
        None,
        Command("quit", "&Quit", session.quit, "Ctrl+Q"),
    ))
    # fmt: on
