"""The commands that open and leave the labs."""

from functools import partial
from typing import TYPE_CHECKING

from regviz.ui.actions.command import Command, Item

if TYPE_CHECKING:
    from regviz.ui.window import Window

# By the name of the stage, which is that of the lab's module too.
LAB_TITLES = {"coin": "Coin lab", "gaussian": "Gaussian lab"}
_TIPS = {
    "coin": "Flip a coin, and find the most likely chance of heads.",
    "gaussian": "Place samples, and find the most likely Gaussian.",
}


def _is_open(name: str, w: "Window") -> bool:
    return w.store.view.stage == name


def _toggle(name: str, w: "Window") -> None:
    w.store.settle()
    w.store.look(stage="canvas" if _is_open(name, w) else name, maximised=None)


LABS: tuple[Item, ...] = tuple(
    Command(f"lab-{name}", title, partial(_toggle, name), tip=_TIPS[name], checked=partial(_is_open, name))
    for name, title in LAB_TITLES.items()
)
