"""A model's stages: how many there are, and the errors at each. Ask these of the whole model, not of a stage of it."""

from dataclasses import dataclass

from regviz.models.score import MSE, Score
from regviz.queries.fits import OnData
from regviz.queries.folds import OnFolds
from regviz.queries.query import Ask, Query
from regviz.validation.stages import StageScores, stage_scores


@dataclass(frozen=True)
class LastStage(OnData, Query[int]):
    def run(self, ask: Ask) -> int:
        points = self.data.training
        return self.resolved(ask).last_stage(points.x, points.y, points.weights)


@dataclass(frozen=True)
class StageErrors(OnFolds, Query[StageScores]):
    batch = True
    score: Score = MSE

    def run(self, ask: Ask) -> StageScores:
        self.require_points()
        return stage_scores(self.model, self.data, self.partition, self.score)
