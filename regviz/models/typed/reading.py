"""Typed text as trees, and the declaration of a parameter that holds it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any

from regviz.errors import InputError
from regviz.expressions.parsing import MOST_CHARACTERS, parse
from regviz.expressions.tree import Expression, nodes
from regviz.expressions.writing import in_latex
from regviz.params import Typed
from regviz.text import shortened

MOST_PARTS = 300  # of one formula or function
MOST_LISTED = 50
_LONGEST_TITLE = 80
# "y =", "f(x) =" or "rate ~", but not the comparison in state = 'treated' or x = 3.
_HEAD = re.compile(r"""\s*(?:y|f\s*\([^()]*\)|(?:[^\W\d]\w*|\[.*?\])(?!\s*=\s*(?:['"]|[-\d.\s]*$)))\s*[=~](?!=)""")
_MOST_TYPESET, _MOST_NESTED = 400, 5  # characters and groups: the typesetter's time doubles with each group


@dataclass(frozen=True)
class TypedMaths(Typed):
    def clean(self, name: str, value: Any) -> str:
        if self.several and isinstance(value, list | tuple) and all(isinstance(part, str) for part in value):
            value = "; ".join(value)
        if not isinstance(value, str):
            raise InputError(f"{name} must be text, such as '{self.example}', not a {type(value).__name__}.")
        if len(value) > MOST_CHARACTERS:
            raise InputError(f"{name} may have at most {MOST_CHARACTERS:,} characters.")
        if (key := re.sub(r"[ _–]", "-", value.strip().lower())) in self.presets:
            return key
        if not (parts := list(self.parts(value).values())) and not self.several:
            raise InputError(f"Type a {name}, such as {self.example}.")
        if len(parts) > MOST_LISTED:
            raise InputError(f"{name} may list at most {MOST_LISTED}, and this has {len(parts)}.")
        parts = [re.sub(r"\s", " ", part.strip()) for part in parts]
        for part in parts:
            try:
                tree_of(part)
            except InputError as error:
                raise about(part, error) if len(parts) > 1 else error from None
        return "; ".join(parts)


@lru_cache(maxsize=256)
def tree_of(typed: str) -> Expression:
    """It may start with "y =" or "f(x) =". Places count from the start of the text all the same."""
    if not "".join(typed.split()).isprintable():
        raise InputError("The text holds a character that cannot be printed.")
    head = _HEAD.match(typed)
    tree = parse(" " * head.end() + typed[head.end() :] if head else typed)
    if sum(1 for _ in nodes(tree)) > MOST_PARTS:
        raise InputError(f"This has more than {MOST_PARTS} numbers, names and operations.")
    return tree


def without_head(typed: str) -> str:
    return typed[head.end() :].strip() if (head := _HEAD.match(typed)) else typed


def titled(words: str) -> str:
    """A title heads a script as a comment, where Python would take "coding=" for the name of an encoding."""
    return re.sub(r"coding(?=[:=])", "coding ", shortened(words, _LONGEST_TITLE))


def about(part: str, error: InputError) -> InputError:
    """For a mistake in one of several."""
    return InputError(f"In “{part.strip()[:60]}”: {str(error)[0].lower()}{str(error)[1:]}")


def typeset(typed: str, otherwise: str) -> str:
    """As LaTeX, unless it is too long to read or too deep to set."""
    latex = in_latex(tree_of(typed))
    depths = accumulate(
        (sign in ("{", r"\left")) - (sign in ("}", r"\right")) for sign in re.findall(r"\\\w+|.", latex)
    )
    return latex if len(latex) <= _MOST_TYPESET and max(depths) <= _MOST_NESTED else otherwise
