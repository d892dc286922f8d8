"""Quoting named values in a lesson's text, as {train_mse} or {f 2.5}.

A name is only ever looked up in a fixed table. No text of a lesson reaches a formatter or an evaluator.
"""

import math
import re
from dataclasses import dataclass

from regviz import text
from regviz.errors import InputError
from regviz.lessons.quantities import QUANTITIES, SceneValues
from regviz.queries.query import Ask, Query
from regviz.scene.scenes import Scene
from regviz.scene.view import View

_QUOTE = re.compile(r"\{([a-z][a-z_0-9]*(?: [^{}]{1,40})?)\}")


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
    return [parse(spec) for spec in _QUOTE.findall(passage)]


def written(value: float) -> str:
    return re.sub("^-", "−", text.number(value, 3))


def unfilled(passage: str) -> str:
    """The passage while its numbers are on their way."""
    return _QUOTE.sub("…", passage)


@dataclass(frozen=True)
class Filled(Query[str]):
    """A passage with the engine's numbers in place of the names."""

    batch = True
    passage: str
    source: Snapshot

    def run(self, ask: Ask) -> str:
        return _QUOTE.sub(lambda found: written(parse(found[1]).of(self.source.scene, ask)), self.passage)
