"""Playing a lesson. A state and a key go in, and a state comes out: nothing here touches a widget or a store.

A step is a row of beats: the lines of its text, the folds, and then the answer or the veils and the reveal. After the
last step comes the summary. BACK undoes FORWARD, beat for beat.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, ClassVar, Self

from regviz.lessons import markup
from regviz.lessons.checks import Judged, Response, answer_scene, is_blank
from regviz.lessons.lesson import Lesson, Step
from regviz.lessons.progress import Effort
from regviz.lessons.schema import PlacePoints, Reach, SketchFit
from regviz.lessons.values import Snapshot
from regviz.scene import playback
from regviz.scene.modes import revealed
from regviz.scene.scenes import Scene
from regviz.scene.state import Pointer, Staging, State
from regviz.scene.timeline import FOLDS
from regviz.scene.veils import Veils


class Key(Enum):
    FORWARD = auto()  # a clicker's two
    BACK = auto()
    NEXT = auto()  # past the folds, and past a question without giving its answer
    PREVIOUS = auto()
    RESTART = auto()
    CHECK = auto()
    HINT = auto()
    ANSWER = auto()
    SOLVED = auto()  # the engine's word that the attempt is right


class Outcome(Enum):
    SAME_STEP = auto()
    OPENED = auto()  # a step, with nothing to undo
    PAST_THE_END = auto()
    BEFORE_THE_START = auto()


@dataclass(frozen=True)
class Turn:
    player: "LessonPlayer"
    state: State
    outcome: Outcome = Outcome.SAME_STEP
    glides: bool = False  # the way to this state is worth showing


@dataclass(frozen=True)
class Beat:
    """How far a step has come. The fold on show and the veils that are lifted are in the state."""

    pause: int = 0
    folds_played: bool = False
    before: State | None = None  # the answer or the reveal, for going back to
    answered_on: Snapshot | None = None
    passed: bool = False
    hinted: bool = False
    checked: Judged | None = None  # the attempt that Check was last pressed on


@dataclass(frozen=True)
class LessonPlayer:
    judges: ClassVar[bool] = True  # homework does not
    lesson: Lesson
    efforts: Mapping[int, Effort] = field(default_factory=dict)  # by step, for those that have been reached
    index: int = 0  # past the last step is the summary
    beat: Beat = Beat()  # frozen
    left: Mapping[int, tuple[Beat, State]] = field(default_factory=dict)  # each step as it was last left

    @property
    def at_summary(self) -> bool:
        return self.index == len(self.lesson.steps)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index - self.at_summary]

    @property
    def effort(self) -> Effort:
        return self.efforts.get(self.index, Effort())

    @property
    def asks(self) -> bool:
        """A question waits for the last line of the text."""
        return not self.at_summary and self.step.question is not None and not self._has_more_text

    @property
    def is_open(self) -> bool:
        return self.asks and self.beat.answered_on is None

    @property
    def _has_more_text(self) -> bool:
        return not self.at_summary and self.beat.pause < markup.pauses(self.step.text)

    @property
    def resumes_at(self) -> int:
        """The step that an earlier sitting had reached; 0 if there was none, or it reached them all."""
        if not self.efforts:
            return 0
        reached = self.lesson.starts[self.lesson.number_of(max(self.efforts)) - 1]
        unfinished = reached < self.lesson.starts[-1] or not self.efforts.get(reached, Effort()).is_the_students
        return reached * unfinished

    def attempt(self, state: State, response: Response) -> Judged:
        return Judged(self.step, Snapshot(state.scene), response)

    def opened(self, index: int) -> Turn:
        """A step at its first beat, with what was done there. One that the student has got right stays answered."""
        player = replace(self, index=index, beat=Beat())
        step, effort = player.step, player.effort
        if player.at_summary:
            last = self._returning(index - 1).state
            return Turn(player, replace(last, staging=replace(last.staging, page=self.lesson.title)), Outcome.OPENED)
        state = player._opening(effort.scene)
        if effort.passed and effort.scene is not None:
            state = _answering(state, effort.scene)
            beat = Beat(markup.pauses(step.text), True, answered_on=Snapshot(state.scene), passed=True)
            player = replace(player, beat=beat)
        return Turn(player._with_effort(), state, Outcome.OPENED)

    def leaving(self, state: State, response: Response) -> Self:
        """With all that is on screen put on record."""
        if self.at_summary:
            return self
        player = replace(self, left={**self.left, self.index: (self.beat, at_rest(state))})
        if self.effort.passed:
            return player
        worked = self.beat.before or state
        changed = worked.document is not self.step.scene.document and not _only_unlocked(self.step, worked)
        player = player._with_effort(scene=worked.scene if changed else None)
        return player._with_effort(response=response) if self.is_open else player

    def pressed(self, key: Key, state: State, response: Response = "") -> Turn:
        match key:
            case Key.FORWARD:
                return self._forward(state, response)
            case Key.BACK:
                return self._back(state) or self._moving(-1, state, response)
            case Key.NEXT if self._has_more_text:
                return Turn(self._at(pause=self.beat.pause + 1), state)
            case Key.NEXT if state.view.veils.hidden and not (self.is_open or self.at_summary):
                return Turn(self, playback.veils_stepped(state, 1))
            case Key.NEXT | Key.PREVIOUS:
                return self._moving(1 if key is Key.NEXT else -1, state, response)
            case Key.RESTART if self.at_summary:
                return type(self)(self.lesson).opened(0)
            case Key.RESTART:
                return replace(self, efforts={**self.efforts, self.index: Effort()}).opened(self.index)
            case Key.CHECK if self.is_open and not (self.step.is_marked or is_blank(self.step, state.scene, response)):
                return self._shown(state, response)  # the model answer, to compare with
            case Key.CHECK if self.is_open:
                tried = self.effort.tried or not is_blank(self.step, state.scene, response)
                player = self._at(checked=self.attempt(state, response), hinted=False)
                return Turn(player._with_effort(tried=tried), state)
            case Key.HINT if self.is_open:
                return Turn(self._at(checked=None, hinted=True), state)
            case Key.ANSWER if self.is_open:
                return self._shown(state, response)
            case Key.SOLVED if self.is_open:
                return self._solved(state, response)
            case Key.SOLVED if self.beat.checked is not None:  # what was there when the answer was shown
                return Turn(self._at(passed=True)._with_effort(passed=True, scene=state.scene), state)
        return Turn(self, state)

    def _forward(self, state: State, response: Response) -> Turn:
        beat, step = self.beat, self.step
        if self.at_summary:
            return Turn(self, state, Outcome.PAST_THE_END)
        if self._has_more_text:
            return Turn(self._at(pause=beat.pause + 1), state)
        if self._plays_folds(state) and not beat.folds_played:
            last, fold = playback.last_fold(state), state.view.fold
            if fold is None or fold < last:
                return Turn(self, playback.fold_stepped(state, 1))
            if last > 0:  # the score of all the folds gets a click of its own, and a lone test set stays held out
                return Turn(self._at(folds_played=True), playback.placed(state, FOLDS, None))
        if self.is_open:
            own = [name for name in state.view.veils.hidden if name not in step.scene.view.veils.names]
            if own:  # what the lecturer has just hidden gets its own click
                return Turn(self, replace(state, view=replace(state.view, veils=state.view.veils.lifting(own[0]))))
            return self._shown(state, response)
        if state.view.veils.hidden:
            return Turn(self, playback.veils_stepped(state, 1))
        if step.question is None and step.setup.reveals_fit and (state.mode or not state.shows_fit):
            veiled = replace(state.view, veils=state.view.veils.all_lifted())
            return Turn(self._at(before=beat.before or state), revealed(replace(state, view=veiled)))
        turn = self.leaving(state, response).opened(self.index + 1)
        return replace(turn, glides=turn.player.step.continues and not turn.player.at_summary)

    def _back(self, state: State) -> Turn | None:
        """None at the first beat of a step."""
        beat, first = self.beat, self._opening().view.fold
        if self.at_summary:
            return None
        if state.view.veils.lifted:
            return Turn(self, playback.veils_stepped(state, -1))
        if beat.before is not None:
            return Turn(self._at(before=None, answered_on=None, passed=False, checked=None), beat.before)
        if beat.answered_on is not None:
            return None
        if beat.folds_played:
            return Turn(self._at(folds_played=False), playback.placed(state, FOLDS, playback.last_fold(state)))
        if state.view.fold is not None and state.view.fold > (-1 if first is None else first):
            return Turn(self, playback.fold_stepped(state, -1))
        return Turn(self._at(pause=beat.pause - 1, hinted=False, checked=None), state) if beat.pause else None

    def _plays_folds(self, state: State) -> bool:
        wanted = self.step.setup.plays_folds and "fold-errors" in state.view.panels and playback.last_fold(state) >= 0
        return wanted and self.beat.answered_on is None and self.beat.before is None

    def _moving(self, direction: int, state: State, response: Response) -> Turn:
        player, index = self.leaving(state, response), self.index + direction
        if not 0 <= index <= len(self.lesson.steps):
            return Turn(player, state, Outcome.PAST_THE_END if direction > 0 else Outcome.BEFORE_THE_START)
        return player._returning(index)

    def _returning(self, index: int) -> Turn:
        if index not in self.left:
            return self.opened(index)
        beat, state = self.left[index]
        return Turn(replace(self, index=index, beat=beat), state, Outcome.OPENED)

    def _shown(self, state: State, response: Response) -> Turn:
        """An answer that is there already is judged too."""
        live = isinstance(self.step.question, PlacePoints | Reach)
        given = self.step.is_marked and not (live or is_blank(self.step, state.scene, response))
        after = _answering(state, self._solution(state))
        if after.document.hand is not None:  # the answer is a curve by hand, which is to stay
            after = replace(after, staging=state.staging)
        checked = self.attempt(state, response) if given else None
        player = self._at(before=at_rest(state), answered_on=Snapshot(after.scene), checked=checked, hinted=False)
        effort = {"response": response, "shown": True, "tried": self.effort.tried or given}
        return Turn(player._with_effort(**effort), after, glides=True)

    def _solved(self, state: State, response: Response) -> Turn:
        if self.step.scene.document.hand is not None and state.document.hand is None:
            return self._shown(self._opening(), response)  # ending a fit by hand gives the best one away
        live = isinstance(self.step.question, PlacePoints | Reach)
        after = _answering(state, state.scene if live else self._solution(state))
        player = self._at(answered_on=Snapshot(after.scene), passed=True, checked=None)
        return Turn(player._with_effort(response=response, passed=True, scene=after.scene), after, glides=not live)

    def _solution(self, state: State) -> Scene:
        scene = answer_scene(self.step)
        if isinstance(self.step.question, SketchFit):  # the sketch stays, to be compared with the fit
            scene = replace(scene, document=replace(scene.document, sketch=state.document.sketch))
        if own := [c for c in state.document.callouts if c not in self.step.scene.document.callouts]:
            callouts = tuple(dict.fromkeys((*scene.document.callouts, *own)))
            scene = replace(scene, document=replace(scene.document, callouts=callouts))
        return scene if state.view.fold is None else Scene(scene.document, scene.view.with_fold(state.view.fold))

    def _opening(self, kept: Scene | None = None) -> State:
        state, page = _opening(self.step, kept), (self.lesson.title, self.lesson.number_of(self.index))
        return replace(state, staging=replace(state.staging, page=page))

    def _at(self, **changes: Any) -> Self:
        return replace(self, beat=replace(self.beat, **changes))

    def _with_effort(self, **changes: Any) -> Self:
        if self.index in self.efforts and all(getattr(self.effort, name) == value for name, value in changes.items()):
            return self
        return replace(self, efforts={**self.efforts, self.index: replace(self.effort, **changes)})


def _opening(step: Step, kept: Scene | None = None) -> State:
    document, view, setup = step.scene.document, step.scene.view, step.setup
    if kept is not None:
        document, view = kept.document, replace(kept.view, timeline=view.timeline, layers=view.layers, veils=view.veils)
    if isinstance(step.question, PlacePoints) and document.locked:
        document = replace(document, locked=False)
    if sketching := isinstance(step.question, SketchFit):
        view = view.with_layer("fit", False)
    view = Scene(document, view if setup.fold is None else view.with_fold(setup.fold - 1)).view
    if view.veils.names:
        lifting, fixed = (
            tuple(n for n in view.veils.hidden if (n in setup.stay_hidden) is stays) for stays in (False, True)
        )
        view = replace(view, veils=Veils(lifting, 0, fixed))
    probe = None if setup.probe is None else (setup.probe, sum(view.y_range) / 2)
    pointer = Pointer(setup.tool, setup.snap, "guess" if sketching else None, probe=probe)
    holds_mode = sketching or (document.hand is not None and (step.question is not None or not setup.reveals_fit))
    return State(document, view, pointer, Staging(True, setup.scores, holds_mode, setup.controls, view.stage))


def _answering(state: State, scene: Scene) -> State:
    """An answer lifts every veil."""
    veils = state.view.veils.all_lifted()
    view = scene.view if scene.view.veils == veils else replace(scene.view, veils=veils)
    pointer = Pointer(state.pointer.tool, state.pointer.snap, probe=state.pointer.probe)
    return State(scene.document, view, pointer, replace(state.staging, holds_mode=False))


def at_rest(state: State) -> State:
    pointer = state.pointer
    return replace(state, pointer=Pointer(pointer.tool, pointer.snap, pointer.sketching, probe=pointer.probe))


def _only_unlocked(step: Step, state: State) -> bool:
    return isinstance(step.question, PlacePoints) and state.document.points is step.scene.document.points
