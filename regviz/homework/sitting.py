"""Playing an assignment. No key judges an answer or shows one, and what a question hides stays hidden."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from regviz.lessons import markup
from regviz.lessons.checks import Response
from regviz.lessons.lesson import Lesson, Step
from regviz.lessons.player import Beat, Key, LessonPlayer, Outcome, Turn, at_rest
from regviz.scene.scenes import Scene
from regviz.scene.state import State
from regviz.scene.veils import FIT, Veils


def opening_state(step: Step) -> State:
    return Sitting(Lesson("", (replace(step, continues=False),))).opened(0).state


@dataclass(frozen=True)
class Sitting(LessonPlayer):
    """It has no summary: past the last step comes the hand-in. Steps without a question play as in a lesson."""

    judges: ClassVar[bool] = False

    @property
    def resumes_at(self) -> int:
        return 0

    def opened(self, index: int) -> Turn:
        if index == len(self.lesson.steps):
            return Turn(self, self.left[self.index][1], Outcome.PAST_THE_END)
        if (step := self.lesson.steps[index]).question is None:
            return super().opened(index)
        player = replace(self, index=index, beat=Beat(markup.pauses(step.text)))
        state = _sealed(player._opening())
        if (kept := player.effort.scene) is not None:
            own = state.view
            view = replace(kept.view, veils=own.veils)
            if state.staging.sealed:
                view = replace(view, layers=own.layers, panels=own.panels, stage=own.stage)
            state = replace(state, document=kept.document, view=view)
        return Turn(player._with_effort(), state, Outcome.OPENED)

    def leaving(self, state: State, response: Response) -> Self:
        """The view is kept too, since the playhead can be the answer."""
        if self.step.question is None:
            return super().leaving(state, response)
        player = replace(self, left={**self.left, self.index: (self.beat, at_rest(state))})
        return player._with_effort(response=response, scene=Scene(state.document, state.view))

    def pressed(self, key: Key, state: State, response: Response = "") -> Turn:
        if self.step.question is None:
            return super().pressed(key, state, response)
        match key:
            case Key.FORWARD | Key.NEXT:
                return self._moving(1, state, response)
            case Key.BACK | Key.PREVIOUS:
                return self._moving(-1, state, response)
            case Key.RESTART:  # of the scene: what was typed or ticked stays
                return self._with_effort(response=response, scene=None).opened(self.index)
            case Key.HINT:
                return Turn(self._at(hinted=True), state)
        return Turn(self, state)


def _sealed(state: State) -> State:
    view = state.view
    hides_fit = view.stage == "canvas" and "fit" not in view.layers and state.document.hand is None
    hidden = tuple(dict.fromkeys((*view.veils.hidden, *view.veils.fixed, *[FIT] * hides_fit)))
    staging = replace(state.staging, sealed=bool(hidden) or state.staging.holds_mode)
    return replace(state, view=replace(view, veils=Veils(fixed=hidden)), staging=staging)
