"""The work itself: everything that is both saved and undone."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from regviz.data.dataset import Dataset
from regviz.data.generators import Generator
from regviz.data.sketch import Sketch
from regviz.data.tables import Table
from regviz.labs.settings import Coin, Gaussian, Optimiser
from regviz.models.base import Model
from regviz.models.catalog import CATALOG
from regviz.models.partition import Partition
from regviz.selection.splits import KFold, Scheme


@dataclass(frozen=True)
class Candidate:
    """A row of the comparison table."""

    name: str  # in the catalog
    model: Model
    tuned: bool = False  # chosen on the very folds that score it


@dataclass(frozen=True)
class Pin:
    """A ghost: the curve of a model on the points as they once were."""

    model: Model
    data: Dataset


@dataclass(frozen=True)
class Origin:
    """Where the points came from."""

    title: str = ""
    credit: str = ""
    notes: tuple[str, ...] = ()  # on rows that were skipped
    skipped: int = 0
    # Kept so that columns can be switched, but never saved: a scene holds only the chosen columns.
    table: Table | None = None
    columns: tuple[int, ...] = ()  # the inputs, then the output


@dataclass(frozen=True)
class Document:
    data: Dataset
    partition: Partition
    scheme: Scheme = field(default_factory=KFold)
    model_name: str = "ols"
    settings: Mapping[str, Model] = field(default_factory=dict)  # by catalog name, so that switching keeps them
    generator: Generator | None = None  # stays through edits, as the truth that the points are judged by
    origin: Origin = Origin()
    compared: tuple[Candidate, ...] = ()
    pins: tuple[Pin, ...] = ()
    hand: tuple[float, ...] | None = None  # a fit by hand: the intercept, then the weights of the expansion
    sketch: Sketch = field(default_factory=Sketch)  # the curve that the user expects
    optimiser: Optimiser = field(default_factory=Optimiser)
    coin: Coin = field(default_factory=Coin)
    gaussian: Gaussian = field(default_factory=Gaussian)

    @property
    def model(self) -> Model:
        return self.model_for(self.model_name)

    def model_for(self, name: str) -> Model:
        return self.settings.get(name) or CATALOG[name].model
