"""What every shortcut in this folder assumes."""

from regviz.models.loss import SQUARED, Loss
from regviz.models.score import MSE, Score


def covered(loss: Loss, score: Score = MSE) -> bool:
    """They work on QR factors, which keep only sums of squares."""
    return loss == SQUARED and score == MSE
