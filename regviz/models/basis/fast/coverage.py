"""What every shortcut in this folder assumes."""

from regviz.models.loss import SQUARED, Loss
from regviz.models.score import MSE, Score
from regviz.models.weights import Weights


def covered(loss: Loss, weights: Weights, score: Score = MSE) -> bool:
    """They work on QR factors, which keep only sums of squares, and they count each point once."""
    return loss == SQUARED and score == MSE and weights is None
