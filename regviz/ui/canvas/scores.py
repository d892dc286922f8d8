"""The heading over the canvas: the model, its training error and its held-out error."""

from typing import Any

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from regviz import text
from regviz.analysis.fitting import Scored, Trained
from regviz.analysis.inspection import ByHand
from regviz.analysis.query import Query
from regviz.analysis.slices import Line as Slice
from regviz.ui.state.presenter import Presenter, Results
from regviz.ui.state.store import State
from regviz.ui.theme import PAD
from regviz.ui.widgets.controls import Line, column, described, row, styled


class _Score(QLabel):
    """A label whose width only grows, so that a changing number does not lay the window out again."""

    def __init__(self, look: str, name: str, tip: str) -> None:
        super().__init__()
        styled(described(self, name, tip), look)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_score(self, words: str, fresh: bool) -> None:
        self.setText(words)
        self.setEnabled(fresh)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        digits_alike = "".join("0" if letter.isdigit() else letter for letter in self.text())
        return QSize(metrics.horizontalAdvance(digits_alike) + 4, metrics.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(20, self.fontMetrics().height())


class Scores(QWidget, Presenter):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.source = Line("title"), Line("muted", right=True)
        self.train = _Score("train", "Training error", "The mean squared error on the points that were fitted.")
        self.held = _Score(
            "held",
            "Held-out error",
            "The mean squared error on points that the fit did not see, ± its standard error. Lower is better.",
        )
        self.train.setObjectName("train-mse")
        self.held.setObjectName("cv-mse")
        self.note = ""
        self.setLayout(column(self.title, row(self.train, self.held, self.source, gap=PAD + 4), gap=2))

    def is_shown(self) -> bool:
        return self.isVisible()

    def wants(self, state: State) -> list[Query[Any]]:
        model, data, hand = state.document.model, state.document.data, state.document.hand
        if hand is not None:
            return [ByHand(model, data, hand, Slice.across(state.view))]
        return [Trained(model, data), Scored(model, data, state.document.partition)]

    def present(self, state: State, results: Results) -> None:
        document = state.document
        self.source.setText(" · ".join(filter(None, (document.origin.title, document.origin.credit))))
        if document.hand is not None:
            self._present_hand(state, results)
            return
        self.title.setText(document.model.describe())
        styled(self.train, "train"), styled(self.held, "held")
        train_mse, notes = results.value(Trained) or (np.nan, ())
        score = results.value(Scored)
        self.train.show_score(f"Training MSE {_shown(train_mse)}", results.fresh(Trained))
        spread = "" if score is None or np.isnan(score.se) else f" ± {text.number(score.se, 2)}"
        name = document.scheme.describe(document.data.n)
        self.held.show_score(f"{name} MSE {_shown(score.mse if score else np.nan)}{spread}", results.fresh(Scored))
        # One sentence is enough: the fit's, or else the score's.
        sentences = (results.refusal(), *notes, *(score.notes if score and document.data.n > 1 else ()))
        self.note = next(filter(None, sentences), "") if document.data.n else ""

    def _present_hand(self, state: State, results: Results) -> None:
        fit = results.value(ByHand)
        self.title.setText(f"By hand: {state.document.model.describe()}")
        styled(self.train, "guess"), styled(self.held, "train")
        self.train.show_score(f"Your SSE {_shown(fit.sse if fit else np.nan)}", results.fresh())
        self.held.show_score(f"Best possible {_shown(fit.best_sse if fit else np.nan)}", results.fresh())
        self.note = ""

    def phrases(self) -> list[tuple[str, str]]:
        return [(score.text(), score.property("look")) for score in (self.train, self.held)]


def _shown(error: float) -> str:
    return "–" if np.isnan(error) else text.score(error)
