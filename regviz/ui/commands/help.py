"""The Help menu: the manual, the list of keys, and the About box."""

import html
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from regviz.ui.state.store import Store
from regviz.ui.theme import PAD, theme_of
from regviz.ui.widgets.controls import button, column, described, row
from regviz.ui.widgets.dialogs import inform
from regviz.ui.widgets.keys import key_names
from regviz.ui.widgets.menus import Command, Menu, keyed
from regviz.version import __version__

_ON_THE_CANVAS = (
    (
        "Arrow keys",
        "Nudge the selected points; with none, move a cursor or the probe. Shift goes ten times as far",
    ),
    ("Space or Enter", "Click at the cursor: add a point, or place a corner of a sketch"),
    ("Shift, while pointing", "Preview the fit with a point there"),
    ("Right-click", "Remove a point"),
    ("Wheel, or middle-drag", "Zoom, or pan"),
)
_ABOUT = (
    "See regression happen.\n\n"
    "The lessons cover two lectures: Nan Ye’s “Regression” (University of Queensland) and Yanjun Qi’s “Non-Linear "
    "Regression Models and Model Selection” (University of Virginia, CS 6316, drawing on Andrew Moore’s slides).\n\n"
    "Built with Qt for Python, pyqtgraph, NumPy and SciPy. Icons by Lucide; type set in Inter."
)


def help_menu(window: QWidget, store: Store, others: Sequence[Menu]) -> Menu:
    def find() -> None:
        from regviz.ui.commands.finder import Finder

        Finder(window, store, (*others, menu)).open()

    commands = (
        Command("search-features", "&Find a feature…", find, "Ctrl+Shift+F"),
        Command("manual", "&Manual", lambda: show_manual(window), "F1"),
        Command("shortcuts", "&Keyboard shortcuts", lambda: show_shortcuts(window, (*others, menu)), "Ctrl+/ or ?"),
        Command("about", "&About regviz", lambda: show_about(window)),
    )
    menu: Menu = Menu("help", "&Help", commands)
    return menu


def show_about(window: QWidget) -> None:
    inform(window, f"regviz {__version__}", _ABOUT)


def show_manual(window: QWidget) -> None:
    from regviz.ui.manual import Manual

    (window.findChild(Manual) or Manual(window)).show()


def show_shortcuts(window: QWidget, menus: Sequence[Menu]) -> None:
    groups = [("On the canvas", list(_ON_THE_CANVAS))]
    groups += [(menu.title.replace("&", ""), _keys_in(menu)) for menu in menus]
    page = described(QTextBrowser(), "Keyboard shortcuts")
    page.setHtml("<table cellpadding=3>" + "".join(_rows(title, keys) for title, keys in groups if keys) + "</table>")
    dialog = QDialog(window)
    dialog.setWindowTitle("Keyboard shortcuts")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(column(page, row(None, button("Close", "Close this list.", dialog.accept)), margin=PAD))
    dialog.resize(theme_of(window).px(560), min(theme_of(window).px(640), window.height() - 60))
    dialog.show()


def _rows(title: str, keys: Sequence[tuple[str, str]]) -> str:
    cells = (f"<tr><td><nobr>{html.escape(key)}</nobr></td><td>{html.escape(words)}</td></tr>" for key, words in keys)
    return f"<tr><td colspan=2><h3>{title}</h3></td></tr>" + "".join(cells)


def _keys_in(menu: Menu) -> list[tuple[str, str]]:
    return [(" or ".join(key_names(c.keys)), c.title.replace("&", "").removesuffix("…")) for c in keyed([menu])]
