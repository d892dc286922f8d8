"""Which score a document's models are judged by."""

from dataclasses import dataclass

from regviz.models.base import Model
from regviz.models.loss import QuantileLoss
from regviz.models.score import SCORES, Score, score_named
from regviz.params import Choice, Declared, Number, declare

FOLLOWS = "auto"


@dataclass(frozen=True)
class ScoreChoice(Declared):
    score: str = declare(
        FOLLOWS,
        Choice(
            "Score",
            "What the training and held-out errors measure. Every model in a comparison gets the same one.",
            {FOLLOWS: "As the loss", **SCORES},
        ),
    )
    quantile: float = declare(
        0.5,
        Number(
            "Score’s τ",
            "The quantile that the pinball score rewards.",
            0,
            1,
            above_low=True,
            below_high=True,
            slider=(0.01, 0.99),
            when=lambda choice, _: choice.score == "pinball",
        ),
    )

    def of(self, model: Model) -> Score:
        loss = model.loss_function
        if self.score == FOLLOWS:
            return loss.score
        return score_named(self.score, loss.quantile if sets_quantile(model) else self.quantile)


def sets_quantile(model: Model) -> bool:
    """A model that aims at a quantile is scored on that one."""
    return type(model.loss_function) is QuantileLoss
