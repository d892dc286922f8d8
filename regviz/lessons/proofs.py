"""A passage as its author previews it: with its values, its maths, its pauses and any fault."""

import math
import re
from dataclasses import dataclass

from regviz.errors import InputError
from regviz.lessons import markup, values
from regviz.lessons.values import Filled, Snapshot
from regviz.queries.query import Ask, Query

_PAUSE_LINE = re.compile(rf"^[ \t]*{re.escape(markup.PAUSE)}[ \t]*$", re.MULTILINE)
_CLICK = "`click`"


@dataclass(frozen=True)
class Proof:
    markup: str
    fault: str = ""


@dataclass(frozen=True)
class Proofread(Query[Proof]):
    batch = True
    passage: str
    picture_names: frozenset[str] = frozenset()
    source: Snapshot | None = None  # of its values, if it may quote any
    pauses: bool = False  # whether it may have them

    def run(self, ask: Ask) -> Proof:
        shown, fault = self.passage, ""
        try:
            if self.source is not None:
                shown = ask(Filled(self.passage, self.source))
                for quote in values.quoted(self.passage):
                    if math.isnan(quote.of(self.source.scene, ask)):
                        fault = f"{quote.title} is undefined in this scene."
            markup.check(self.passage, self.picture_names)
        except InputError as error:
            fault = str(error)
        return Proof(_PAUSE_LINE.sub(_CLICK, shown) if self.pauses else shown, fault)
