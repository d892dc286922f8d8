"""The work itself: everything that is both saved and undone."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from regviz.data.generators import Generator
from regviz.data.roles import columns_of
from regviz.data.sample import Sample
from regviz.data.sketch import Sketch
from regviz.expressions.tree import Expression
from regviz.likelihood.settings import Coin, Gaussian
from regviz.models.base import Model
from regviz.models.partition import Partition
from regviz.models.score import Score
from regviz.optimise.settings import Optimiser
from regviz.scene.defaults import usual_model
from regviz.scene.figure_settings import FigureSettings
from regviz.scene.inquiry import Inquiry
from regviz.scene.links import Link
from regviz.scene.points import Points
from regviz.scene.scoring import ScoreChoice
from regviz.validation.splits import Scheme


@dataclass(frozen=True)
class Candidate:
    """A row of the comparison table."""

    name: str  # in the catalog
    model: Model
    tuned: bool = False  # chosen on the very folds that score it
    inputs: tuple[Expression, ...] | None = None  # its own, where they are not those in use
    title: str = ""  # a lesson's own word for it, such as "Line"


@dataclass(frozen=True)
class Pin:
    """A ghost: the curve of a model on the points as they once were."""

    model: Model
    data: Sample
    title: str = ""  # a lesson's own word for it


@dataclass(frozen=True)
class Annotation:
    """A call-out: a few words that stay with a point, or with a curve at some x."""

    text: str
    row: int | None = None  # the point's id
    curve: str = ""  # the curve's key: "fit", "truth", "pin 1"; in a lab, "coin/likelihood" or "gaussian/samples"
    x: float = 0.0  # for a lab's dots, which of them

    @property
    def stage(self) -> str:
        lab, slash, _ = self.curve.partition("/")
        return lab if slash else "canvas"


@dataclass(frozen=True)
class Origin:
    """Where the points came from."""

    title: str = ""
    credit: str = ""
    notes: tuple[str, ...] = ()  # on how the table and the columns in use were read
    skipped: int = 0  # rows without a value that the frame does not hold
    link: Link | None = None

    @property
    def table_paths(self) -> tuple[Path, ...]:
        """Where its table may lie, which no export may replace."""
        return self.link.paths if self.link else ()


@dataclass(frozen=True)
class Document:
    points: Points
    model_name: str = "ols"
    settings: Mapping[str, Model] = field(default_factory=dict)  # by catalog name, so that switching keeps them
    generator: Generator | None = None  # stays through edits, as the truth that the points are judged by
    origin: Origin = Origin()
    scoring: ScoreChoice = field(default_factory=ScoreChoice)
    compared: tuple[Candidate, ...] = ()
    pins: tuple[Pin, ...] = ()
    callouts: tuple[Annotation, ...] = ()
    inquiry: Inquiry = field(default_factory=Inquiry)
    hand: tuple[float, ...] | None = None  # a fit by hand: the intercept, then the weights of the expansion
    sketch: Sketch = field(default_factory=Sketch)  # the curve that the user expects
    optimiser: Optimiser = field(default_factory=Optimiser)
    coin: Coin = field(default_factory=Coin)
    gaussian: Gaussian = field(default_factory=Gaussian)
    figure: FigureSettings = field(default_factory=FigureSettings)
    locked: bool = False  # measurements, which no gesture may change
    keeps_columns: bool = False  # a saved scene holds the columns that are not in use too

    @property
    def data(self) -> Sample:
        return self.points.sample

    @property
    def partition(self) -> Partition:
        return self.points.partition

    @property
    def scheme(self) -> Scheme:
        return self.points.scheme

    @property
    def score(self) -> Score:
        return self.scoring.of(self.model)

    @property
    def skipped(self) -> int:
        """The rows that lack a value in a column in use."""
        return self.origin.skipped + self.points.frame.n - self.data.n - self.points.usage.excluded_count

    @property
    def own_inputs(self) -> int:
        """How many inputs the model's formula and parameters speak of."""
        return max(self.model.with_indicators(self.data.indicators).own_inputs(self.data.x).shape[1], 1)

    @property
    def saved_columns(self) -> tuple[int, ...]:
        frame, compared = self.points.frame, (term for row in self.compared for term in row.inputs or ())
        if self.keeps_columns:
            return tuple(range(len(frame.columns)))
        return tuple(dict.fromkeys((*self.points.roles.columns, *columns_of(*compared))))

    def is_current(self, row: Candidate) -> bool:
        return row.model == self.model and row.inputs is None

    @property
    def model_title(self) -> str:
        """A lesson's own word for the model, if it has one."""
        return next((row.title for row in self.compared if row.title and self.is_current(row)), self.model.describe())

    @property
    def model(self) -> Model:
        return self.model_for(self.model_name)

    def model_for(self, name: str) -> Model:
        return self.settings.get(name) or usual_model(name, self.data.width)
