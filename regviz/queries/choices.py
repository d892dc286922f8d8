"""Choosing a model: complexity curves, heat maps and the comparison table."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from regviz.arrays import Floats, first_lowest
from regviz.data.generators import Generator
from regviz.data.naming import title
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.expressions.tree import Expression
from regviz.models.base import Model
from regviz.models.catalog import CATALOG
from regviz.models.partition import Partition
from regviz.models.score import MSE, Score
from regviz.params import Number, Typed
from regviz.queries.fits import Fitted, OnData, Scored, Trained
from regviz.queries.folds import OnFolds
from regviz.queries.query import Ask, Query
from regviz.scene.defaults import takes, usual_model, with_loss_of
from regviz.scene.document import Candidate, Document
from regviz.scene.points import Points
from regviz.validation.scores import shown_fit
from regviz.validation.simulations import TrueError
from regviz.validation.sweeps import Sweep, sweep_folds, sweep_pair, tuned, worthwhile_values
from regviz.work import steps

_MOST_IF_COSTLY = 20_000  # points times inputs


def tunable(document: Document) -> list[str]:
    """The current model's numeric parameters that matter, its main measure of complexity first."""
    model, pinned = document.model, (*CATALOG[document.model_name].pinned, "quantile")  # τ is the aim, not a means
    numbers = (name for name, param in model.params().items() if isinstance(param, Number) and name not in pinned)
    return sorted((n for n in numbers if model.applies(n, document.own_inputs)), key=lambda n: n != model.complexity)


def apart_from(model: Model, *names: str) -> Model:
    """The model with these parameters at a fixed value, so that moving them leaves a sweep's query unchanged."""
    return model.with_values({name: getattr(type(model), name) for name in names})


@dataclass(frozen=True)
class Swept(OnFolds, Query[Sweep]):
    batch = True
    name: str
    over: "SweptValues" = None
    score: Score = MSE

    def run(self, ask: Ask) -> Sweep:
        self.require_folds()
        if self.over == (whole := replace(self, over=None)):
            return ask(whole).focused()
        return sweep_folds(self.model, self.name, swept_values(self, ask), self.data, self.partition, self.score)


# The values themselves; another sweep, for the part of it that matters; or None for all that are worthwhile.
SweptValues = tuple[Any, ...] | Swept | None


def swept_values(query: "Swept | TrueErrors", ask: Ask) -> list[Any]:
    if isinstance(query.over, tuple):
        return list(query.over)
    if query.over is not None:
        with suppress(InputError):
            return ask(query.over).focused().values
    return worthwhile_values(query.model, query.name, query.data)


@dataclass(frozen=True)
class Tuned(OnFolds, Query[Model | None]):
    batch = True
    name: str
    score: Score = MSE

    def run(self, ask: Ask) -> Model | None:
        self.require_folds()
        return tuned(self.model, self.name, self.data, self.partition, self.score)


@dataclass(frozen=True)
class TrueErrors(OnData, Query[tuple[list[Any], Floats]]):
    """The values of a sweep, and the true test error of the fit at each."""

    batch = True
    name: str
    generator: Generator
    over: SweptValues = None
    score: Score = MSE

    def run(self, ask: Ask) -> tuple[list[Any], Floats]:
        self.require_points()
        true_error = TrueError(self.generator, self.score)
        values = swept_values(self, ask)
        fits = (shown_fit(self.model.with_value(self.name, value), self.data) for value in steps(values))
        return values, np.array([true_error.of(fit) for fit in fits])


@dataclass(frozen=True, eq=False)
class ScoreGrid:
    across: list[Any]
    up: list[Any]
    scores: Floats  # (len(up), len(across))
    scorer: Score = MSE

    @property
    def best(self) -> tuple[int, int] | None:
        """The row and column of the lowest defined score."""
        index = first_lowest(self.scores)
        return None if index is None else divmod(index, len(self.across))


@dataclass(frozen=True)
class SweptPair(OnFolds, Query[ScoreGrid]):
    batch = True
    names: tuple[str, str]
    score: Score = MSE

    def run(self, ask: Ask) -> ScoreGrid:
        self.require_folds()
        across, up = (worthwhile_values(self.model, name, self.data, 16) for name in self.names)
        axes = (self.names[0], across), (self.names[1], up)
        return ScoreGrid(across, up, sweep_pair(self.model, *axes, self.data, self.partition, self.score), self.score)


@dataclass(frozen=True)
class Standing:
    training: float = np.nan
    held_out: float = np.nan
    held_out_se: float = np.nan
    degrees_of_freedom: float = np.nan
    note: str = ""
    n: int = 0  # the points that every row is scored on


@dataclass(frozen=True)
class _WithInputs(Query[tuple[Sample, Partition]]):
    """On the points that are complete in every row's inputs."""

    points: Points
    inputs: tuple[Expression, ...]
    choices: frozenset[tuple[Expression, ...]]

    def run(self, ask: Ask) -> tuple[Sample, Partition]:
        return self.points.with_inputs(self.inputs, self.points.complete_in(self.choices))


@dataclass(frozen=True)
class RowScored(Query[Standing]):
    batch = True
    model: Model
    sampled: _WithInputs
    score: Score

    def run(self, ask: Ask) -> Standing:
        try:
            data, partition = ask(self.sampled)
            training, _ = ask(Trained(self.model, data, self.score))
            score = ask(Scored(self.model, data, partition, self.score))
        except InputError as error:
            return Standing(note=str(error))
        freedom = ask(Fitted(self.model, data)).degrees_of_freedom
        return Standing(training, score.score, score.score_se, freedom, " ".join(score.notes), data.n)

    def is_like(self, other: Self) -> bool:
        """Whether only the points differ, so that one's answer can stand in for the other's."""
        return (self.model, self.sampled.inputs, self.score) == (other.model, other.sampled.inputs, other.score)


@dataclass(frozen=True)
class Compared(Query[list[Standing]]):
    batch = True
    rows: tuple[Candidate, ...]
    points: Points
    score: Score = MSE

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(document.compared, document.points, document.score)

    @property
    def each(self) -> list[RowScored]:
        choices = [row.inputs or self.points.roles.inputs for row in self.rows]
        return [
            RowScored(row.model, _WithInputs(self.points, inputs, frozenset(choices)), self.score)
            for row, inputs in zip(self.rows, choices, strict=True)
        ]

    def run(self, ask: Ask) -> list[Standing]:
        return [ask(row) for row in steps(self.each)]


def row_title(document: Document, row: Candidate) -> str:
    """With its inputs first, where the rows differ in them."""
    if row.title or all(other.inputs is None for other in document.compared):
        return row.title or row.model.describe()
    points = document.points
    inputs = (title(points.frame.names, term) for term in row.inputs or points.roles.inputs)
    return f"{', '.join(inputs)}: {row.model.describe()}"


def chosen(standings: list[Standing]) -> int | None:
    """The first row with the lowest defined score."""
    return first_lowest(np.array([standing.held_out for standing in standings]))


def three_classics(inputs: int) -> tuple[Candidate, ...]:
    """Line, quadratic and join-the-dots. With several inputs 1-NN takes the last one's part: it hits every point."""
    quadratic = Candidate("polynomial", CATALOG["polynomial"].model.with_value("degree", 2))
    memoriser = Candidate("join-the-dots", CATALOG["join-the-dots"].model)
    if inputs > 1:
        memoriser = Candidate("knn", usual_model("knn", inputs).with_value("k", 1))
    return Candidate("ols", CATALOG["ols"].model), quadratic, memoriser


def best_of_each(document: Document, ask: Ask) -> Iterator[Candidate]:
    """Each family's winner as it is found, the costly ones last. They take the current model's loss if they can."""
    data, partition = document.data, document.partition
    OnFolds(CATALOG["ols"].model, data, partition).require_folds()
    for entry in steps(sorted(CATALOG.values(), key=lambda entry: entry.costly)):
        model = with_loss_of(usual_model(entry.name, data.width), document.model)
        is_typed = any(isinstance(param, Typed) for param in model.params().values())
        if is_typed or not takes(model, data) or (entry.costly and data.x.size > _MOST_IF_COSTLY):
            continue
        name = model.complexity
        tunes_itself = name is not None and model.traits.fit_chooses and getattr(model, name) is None
        if name is None or name in entry.pinned or tunes_itself or entry.costly:
            yield Candidate(entry.name, model)
            continue
        with suppress(InputError):  # a family that cannot be fitted here has no best
            if (best := ask(Tuned(model, data, partition, name, document.score))) is not None:
                yield Candidate(entry.name, best, tuned=True)
