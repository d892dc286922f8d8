"""What happens as inputs are added."""

from dataclasses import dataclass
from typing import Self

from regviz.data.generators import Generator
from regviz.queries.query import Ask, Query
from regviz.scene.settings import DimensionSettings
from regviz.validation.dimensions import Curse, curse


@dataclass(frozen=True)
class Cursed(Query[Curse]):
    batch = True
    generator: Generator
    k: int

    @classmethod
    def of(cls, settings: DimensionSettings) -> Self:
        return cls(Generator(settings.shape, settings.n), settings.k)

    def run(self, ask: Ask) -> Curse:
        return curse(self.generator, self.k)
