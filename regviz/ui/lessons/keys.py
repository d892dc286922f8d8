"""The keys of a lesson, for the menu that binds them and the card whose tips name them."""

# By the name of the player's key, and one to leave by.
KEYS = {
    "NEXT": "Alt+Right",
    "PREVIOUS": "Alt+Left",
    "CHECK": "Ctrl+Return",
    "HINT": "F2",
    "ANSWER": "F3",
    "RESTART": "Ctrl+R",
    "LEAVE": "Ctrl+W",
}
