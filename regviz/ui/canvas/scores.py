"""The heading over the canvas: the model, its training error and its held-out error."""

from typing import Any

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QSizePolicy, QWidget

from regviz import text
from regviz.queries.fits import Scored, Trained
from regviz.queries.inspection import ByHand
from regviz.queries.query import Query
from regviz.queries.slices import Transect
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter, Results
from regviz.ui.state.store import State
from regviz.ui.theme import PAD, theme_of
from regviz.ui.widgets.controls import LiveText, as_tooltip, column, row, styled

_APART = PAD + 4


class _Score(QLabel):
    """A label as wide for one digit as for another, so that a changing number does not jostle its neighbour.

    It has no accessible name, which a screen reader would say in place of the score.
    """

    def stand_for(self, look: str, tip: str) -> None:
        styled(self, look).setToolTip(as_tooltip(tip))

    def show_score(self, words: str, fresh: bool) -> None:
        self.setText(words)
        self.setEnabled(fresh)
        if (size := self.sizeHint()) != self.maximumSize():
            self.setFixedSize(size)  # while it is fixed, new text does not lay the window out again

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        digits_alike = "".join("0" if letter.isdigit() else letter for letter in self.text())
        return QSize(metrics.horizontalAdvance(digits_alike) + 4, metrics.height())


class Scores(QWidget, Presenter):
    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self._engine = engine
        self.title, self.source = LiveText("title"), LiveText("muted", right=True)
        self.train, self.held = styled(_Score(), "train"), styled(_Score(), "held")
        self.train.setObjectName("train-mse")
        self.held.setObjectName("cv-mse")
        self.note = ""
        self.shown = "both"  # a lesson that has not come to validation yet shows "training", or "none"
        self._pair = row(self.train, self.held)
        self.setLayout(column(self.title, row(self._pair, self.source, gap=_APART), gap=2))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._stacked_for: object = None
        self._shrunk_for: object = None

    def is_shown(self) -> bool:
        return self.isVisible()

    def wants(self, state: State) -> list[Query[Any]]:
        model, data, hand = state.document.model, state.document.data, state.document.hand
        if hand is not None:
            return [ByHand(model, data, hand, Transect.across(state.view))]
        return [Trained(model, data), Scored(model, data, state.document.partition)]

    def present(self, state: State, results: Results) -> None:
        document = state.document
        self.source.setText(" · ".join(filter(None, (document.origin.title, document.origin.credit))))
        by_hand = document.hand is not None
        self.train.setVisible(by_hand or self.shown != "none")
        self.held.setVisible(by_hand or self.shown == "both")
        (self._present_hand if by_hand else self._present_fit)(state, results)
        self._stack()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._engine.invalidate(self)
        self._stack()

    def _stack(self) -> None:
        """Where room is short, the title shrinks and one score goes under the other. Neither springs back mid-drag."""
        theme = theme_of(self)
        too_long = theme.width(self.title.text(), 18, bold=True) > self.width()
        heading = (self.width(), theme, self.title.text().partition(",")[0])
        self._shrunk_for = heading if too_long or heading == self._shrunk_for else None
        styled(self.title, "long-title" if self._shrunk_for else "title")
        if self.title.maximumHeight() != theme.px(23):
            self.title.setFixedHeight(theme.px(23))
        needed = sum(score.sizeHint().width() + _APART for score in (self.train, self.held) if score.isVisibleTo(self))
        room = (self.width(), theme, self.shown, self.train.property("look"))
        self._stacked_for = room if needed > self.width() or room == self._stacked_for else None
        direction = QBoxLayout.Direction.TopToBottom if self._stacked_for else QBoxLayout.Direction.LeftToRight
        if self._pair.spacing() != (spacing := 0 if self._stacked_for else _APART):
            self._pair.setDirection(direction)
            self._pair.setSpacing(spacing)

    def _present_fit(self, state: State, results: Results) -> None:
        document = state.document
        only_points = self.shown == "none" and "fit" not in state.view.layers
        self.title.setText((only_points and document.origin.title) or document.model.describe())
        self.train.stand_for("train", "The mean squared error on the points that were fitted.")
        self.held.stand_for(
            "held", "The mean squared error on points that the fit did not see, ± its standard error. Lower is better."
        )
        train_mse, notes = results.value(Trained) or (np.nan, ())
        score = results.value(Scored)
        self.train.show_score(f"Training MSE {_shown(train_mse)}", results.fresh(Trained))
        spread = "" if score is None or np.isnan(score.se) else f" ± {text.number(score.se, 2)}"
        name = document.scheme.describe(document.data.n)
        error = _shown(score.mse if score else np.nan)
        wordings = (f"{name} MSE {error}{spread}", f"{name} MSE {error}", f"CV MSE {error}")
        fitting = (words for words in wordings if self.held.fontMetrics().horizontalAdvance(words) + 12 < self.width())
        self.held.show_score(next(fitting, wordings[-1]), results.fresh(Scored))
        # One sentence is enough: the fit's, or else the score's.
        scored = score.notes if score and document.data.n > 1 and self.shown == "both" else ()
        sentences = (results.refusal(), *notes, *scored)
        self.note = next(filter(None, sentences), "") if document.data.n else ""

    def _present_hand(self, state: State, results: Results) -> None:
        fit = results.value(ByHand)
        self.title.setText(f"By hand: {state.document.model.describe()}")
        self.train.stand_for("guess", "The sum of squared errors of your curve.")
        self.held.stand_for("train", "The least sum of squared errors that any weights give.")
        self.train.show_score(f"Your SSE {_shown(fit.sse if fit else np.nan)}", results.fresh())
        self.held.show_score(f"Best possible {_shown(fit.best_sse if fit else np.nan)}", results.fresh())
        self.note = ""

    def phrases(self) -> list[tuple[str, str]]:
        return [(score.text(), score.property("look")) for score in (self.train, self.held)]


def _shown(error: float) -> str:
    return "–" if np.isnan(error) else text.score(error)
