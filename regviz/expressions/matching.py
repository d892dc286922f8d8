"""Which columns a typed name could mean."""

import re
from collections.abc import Sequence

_UNIT = re.compile(r"(?<=\S) ?(?:(?<= )\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）)$")  # "mass (g)", not "log(x)"


def without_unit(name: str) -> str:
    return _UNIT.sub("", name)


def columns_named(names: Sequence[str], typed: str) -> list[int]:
    """Apart from case, spaces and underscores; failing that, apart from a unit in brackets too."""

    def plain(name: str) -> str:
        return re.sub(r"[\s_]", "", name).casefold()

    close = [index for index, name in enumerate(names) if plain(name) == plain(typed)]
    return close or [index for index, name in enumerate(names) if plain(without_unit(name)) == plain(typed) != ""]
