r"""Quoting named values in a lesson's text, as {train_mse} or {f 2.5}, and in maths as \value{train_mse}.

A name is only ever looked up in a fixed table. No text of a lesson reaches a formatter or an evaluator.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from regviz import text
from regviz.errors import InputError
from regviz.lessons import latex, markup
from regviz.lessons.quantities import QUANTITIES, SceneValues
from regviz.queries.query import Ask, Query
from regviz.scene.scenes import Scene
from regviz.scene.view import View
from regviz.text import raised

# A quote, after all that keeps a brace from opening one: a LaTeX command, an escape, a power or a subscript.
_IN_TEXT = re.compile(r"\\[A-Za-z]+(?:\{[^{}]*\})*|\\.|[\^_]\{|" + markup.QUOTE.pattern)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A scene that a query can hold. Documents are compared by identity."""

    scene: Scene

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Snapshot):
            return NotImplemented
        return other.scene.document is self.scene.document and other._seen == self._seen

    @property
    def _seen(self) -> View:
        return self.scene.view.with_fold(None)  # no value depends on the fold that is on show

    def __hash__(self) -> int:
        return id(self.scene.document)


@dataclass(frozen=True)
class Quote:
    name: str
    argument: int | float | str | None

    @property
    def title(self) -> str:
        given = written(self.argument) if isinstance(self.argument, int | float) else self.argument or ""
        return QUANTITIES[self.name].title.replace("…", given.replace("_", " "))

    def of(self, scene: Scene, ask: Ask) -> float:
        """NaN where the scene has no such value."""
        try:
            return float(QUANTITIES[self.name].read(SceneValues(scene, ask), self.argument))
        except InputError:
            return math.nan


def parse(spec: str) -> Quote:
    name, _, given = spec.strip().partition(" ")
    if name not in QUANTITIES:
        raise InputError(f"There is no value named '{name[:40]}'. The manual’s page on teaching lists them.")
    kind, given = QUANTITIES[name].argument, given.strip()
    if kind is None and not given:
        return Quote(name, None)
    if kind == "parameter" and given.isidentifier():
        return Quote(name, given)
    if kind == "place" and re.fullmatch(r"[1-9][0-9]{0,6}", given):
        return Quote(name, int(given))
    if kind == "x" and re.fullmatch(r"-?[0-9]{1,20}(\.[0-9]{1,20})?", given):
        return Quote(name, float(given))
    raise InputError(f"The value '{name}' is written like this: {example(name)}.")


def example(name: str) -> str:
    return name + {None: "", "parameter": " degree", "place": " 1", "x": " 2.5"}[QUANTITIES[name].argument]


def quoted(passage: str) -> list[Quote]:
    return [parse(found[1]) for found, _ in _quotes(passage)]


def written(value: float) -> str:
    """Three significant digits, or a whole number in full. The very large and the very small read 6.28 × 10⁷."""
    digits, power = _scientific(value)
    return digits.replace("-", "−") + (f" × 10{raised(int(power))}" if power else "")


def _in_latex(value: float) -> str:
    digits, power = _scientific(value)
    if not math.isfinite(value):
        return rf"\text{{{digits}}}" if math.isnan(value) else digits.replace("∞", r"\infty")
    return digits.replace(",", "{,}") + (rf" \times 10^{{{power}}}" if power else "")


def _scientific(value: float) -> tuple[str, str]:
    """The digits, and the power of ten if one is needed."""
    if not math.isfinite(value):
        return text.number(value).replace("inf", "∞"), ""
    rounded = value if float(value).is_integer() and abs(value) < 1e7 else float(f"{value:.3g}")
    if 1000 <= abs(rounded) < 1e6 or (rounded == value and 1000 <= abs(value) < 1e7):
        return f"{rounded:,.0f}" if abs(rounded) >= 1e4 else f"{rounded:.0f}", ""
    digits, _, power = f"{value + 0.0:.3g}".partition("e")
    return digits, str(int(power)) if power else ""


def unfilled(passage: str) -> str:
    """The passage while its numbers are on their way."""
    return _replaced(passage, lambda _, in_maths: r"\ldots" if in_maths else "…")


@dataclass(frozen=True)
class Filled(Query[str]):
    """A passage with the engine's numbers in place of the names."""

    batch = True
    passage: str
    source: Snapshot

    def run(self, ask: Ask) -> str:
        def number(spec: str, in_maths: bool) -> str:
            value = parse(spec).of(self.source.scene, ask)
            return _in_latex(value) if in_maths else written(value)

        return _replaced(self.passage, number)


@lru_cache(maxsize=256)
def _quotes(passage: str) -> tuple[tuple[re.Match[str], bool], ...]:
    """Each quote in turn, and whether it is in maths."""
    places = markup.braces(passage)
    in_text = [(q, False) for q in _IN_TEXT.finditer(passage) if q[1] and places.get(q.start()) == "text"]
    in_maths = [(q, True) for q in latex.VALUE.finditer(passage) if places.get(q.start(1) - 1) == "maths"]
    return tuple(sorted(in_text + in_maths, key=lambda quote: quote[0].start()))


def _replaced(passage: str, number: Callable[[str, bool], str]) -> str:
    done, end = "", 0
    for found, in_maths in _quotes(passage):
        done, end = done + passage[end : found.start()], found.end()
        words = number(found[1], in_maths)
        done += f"{{{words}}}" if in_maths else _inert(words, done, passage[end:])
    return done + passage[end:]


def _inert(number: str, before: str, after: str) -> str:
    """A digit would undo a dollar beside it, or start a numbered list. As a character's number it does neither."""
    starts_item = re.fullmatch(r"[-+*.)\d\s]*", before.rpartition("\n")[2]) and re.match(r"\d*[.)](\s|$)", after)
    if before.endswith("$") or after.startswith("$") or starts_item:
        return re.sub(r"^\d|\d$", lambda digit: f"&#{ord(digit[0])};", number)
    return number
