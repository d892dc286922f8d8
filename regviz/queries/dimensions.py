"""What happens as inputs are added."""

from dataclasses import dataclass

from regviz.data.generators import Generator
from regviz.queries.query import Ask, Query
from regviz.validation.dimensions import Curse, curse

POINTS, NEIGHBOURS = 200, 5  # what the panel starts with, and so what lessons quote


@dataclass(frozen=True)
class Cursed(Query[Curse]):
    batch = True
    generator: Generator
    k: int

    def run(self, ask: Ask) -> Curse:
        return curse(self.generator, self.k)
