"""The card's buttons name the keys of their commands in the Lessons menu."""

from regviz.ui.actions.keys import keyed, with_keys
from regviz.ui.actions.lessons import LESSONS

_COMMANDS = {command.name: command for command in keyed([LESSONS])}


def tip_for(command: str, words: str) -> str:
    return with_keys(words, _COMMANDS[command])
