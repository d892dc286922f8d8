"""The commands that open and leave the labs."""

from regviz.ui.actions.command import Item

LABS: tuple[Item, ...] = ()
