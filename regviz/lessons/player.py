"""Playing a lesson. A state and a key go in, and a state comes out: nothing here touches a widget or a store."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from regviz.lessons.checks import Judged, Response, answer_scene
from regviz.lessons.lesson import Lesson, Step
from regviz.lessons.schema import Choose, GiveNumber, PlacePoints, Reach, SketchFit, Sort
from regviz.lessons.values import Snapshot
from regviz.scene import playback
from regviz.scene.modes import revealed
from regviz.scene.settings import ComparisonSettings
from regviz.scene.state import Pointer, Staging, State
from regviz.scene.timeline import DESCENT


class Key(Enum):
    FORWARD = auto()  # a clicker's two
    BACK = auto()
    NEXT = auto()
    PREVIOUS = auto()
    RESTART = auto()
    CHECK = auto()
    HINT = auto()
    ANSWER = auto()
    SOLVED = auto()  # the engine's word that the attempt is right


class Outcome(Enum):
    SAME_STEP = auto()
    OPENED = auto()  # a step, with nothing to undo
    FINISHED = auto()  # on to the next lesson, or back to the user's own work
    AT_THE_END = auto()  # a clicker does not leave the last lesson


@dataclass(frozen=True)
class Turn:
    player: "LessonPlayer"
    state: State
    outcome: Outcome = Outcome.SAME_STEP


@dataclass(frozen=True)
class LessonPlayer:
    """Every step opens on its own scene, so Back, Next and Restart always work."""

    lesson: Lesson
    has_sequel: bool = False
    index: int = 0
    remembered: frozenset[int] = frozenset()  # steps that were answered on the card, and stay so
    folds_played: bool = False
    hinted: bool = False
    checked: Judged | None = None  # the attempt that Check was last pressed on
    answered_on: Snapshot | None = None
    passed: bool = False

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def is_open(self) -> bool:
        """Whether a question waits for its answer."""
        return self.step.question is not None and self.answered_on is None

    def attempt(self, state: State, response: Response) -> Judged:
        return Judged(self.step, Snapshot(state.scene), response)

    def opened(self, index: int) -> Turn:
        on_card = self.answered_on is not None and isinstance(self.step.question, GiveNumber | Choose | Sort)
        return self._afresh(index, self.remembered | {self.index} if on_card else self.remembered)

    def pressed(self, key: Key, state: State, response: Response = "") -> Turn:
        match key:
            case Key.FORWARD:
                return self._forward(state, response)
            case Key.BACK if state.view.fold is not None and state.view.fold != _opening(self.step).view.fold:
                return Turn(self, playback.fold_stepped(state, -1))
            case Key.BACK | Key.PREVIOUS if self.index:
                return self.opened(self.index - 1)
            case Key.NEXT:
                return self._onward(state)
            case Key.RESTART:
                return self._afresh(self.index, self.remembered - {self.index})
            case Key.CHECK if self.is_open:
                return Turn(replace(self, checked=self.attempt(state, response), hinted=False), state)
            case Key.HINT if self.is_open:
                return Turn(replace(self, checked=None, hinted=True), state)
            case Key.ANSWER if self.is_open:  # a sketch that is there already is judged too
                drawn = isinstance(self.step.question, SketchFit) and state.document.sketch.has_width
                return replace(self, checked=self.attempt(state, response) if drawn else None)._answered(state, True)
            case Key.SOLVED if self.is_open:
                # Ending a fit by hand shows the best one, which is the answer given away and not the answer found.
                passed = self.step.scene.document.hand is None or state.document.hand is not None
                shows_answer = not isinstance(self.step.question, PlacePoints | Reach)
                return replace(self, passed=passed, checked=None)._answered(state, shows_answer)
        return Turn(self, state)

    def _forward(self, state: State, response: Response) -> Turn:
        """The folds one by one, then the answer or the reveal, then the next step or lesson."""
        if "fold-errors" in state.view.panels and not self.folds_played:
            state = playback.fold_stepped(state, 1)
            if state.view.fold is not None:
                return Turn(self, state)
            played = replace(self, folds_played=True)
            if state.document.partition.count > 1:
                return Turn(played, state)  # the score of all the folds gets a click of its own
            return played._forward(state, response)
        if self.is_open:
            return self.pressed(Key.ANSWER, state, response)
        if state.mode or (self.step.question is None and not state.shows_fit):
            return Turn(self, revealed(state))
        if self.index + 1 == len(self.lesson.steps) and not self.has_sequel:
            return Turn(self, state, Outcome.AT_THE_END)
        return self._onward(state)

    def _onward(self, state: State) -> Turn:
        if self.index + 1 < len(self.lesson.steps):
            return self.opened(self.index + 1)
        return Turn(self, state, Outcome.FINISHED)

    def _afresh(self, index: int, remembered: frozenset[int]) -> Turn:
        player = type(self)(self.lesson, self.has_sequel, index, remembered)
        state = _opening(player.step)
        turn = player._answered(state, True) if index in remembered else Turn(player, state)
        return replace(turn, outcome=Outcome.OPENED)

    def _answered(self, state: State, shows_answer: bool) -> Turn:
        scene = answer_scene(self.step)
        if isinstance(self.step.question, SketchFit):  # the sketch stays, to be compared with the fit
            scene = replace(scene, document=replace(scene.document, sketch=state.document.sketch))
        if opens := shows_answer and Snapshot(scene) != Snapshot(state.scene):
            pointer = Pointer(state.pointer.tool, state.pointer.snap, probe=state.pointer.probe)
            state = State(scene.document, scene.view, pointer, state.staging)
        view = state.view.with_settings(ComparisonSettings, choice="shown")
        state = replace(state, view=view, staging=replace(state.staging, holds_mode=False))
        player = replace(self, answered_on=Snapshot(state.scene))
        if opens and view.descent_step > 1 and "descent" in view.panels:  # so that the room sees the fit get there
            state = playback.playing(state, DESCENT, 0, view.descent_step)
        return Turn(player, state)


def _opening(step: Step) -> State:
    document, view, setup = step.scene.document, step.scene.view, step.setup
    if isinstance(step.question, PlacePoints) and document.locked:
        document = replace(document, locked=False)
    if sketching := isinstance(step.question, SketchFit):
        view = view.with_layer("fit", False)
    if setup.fold is not None and setup.fold <= document.partition.count:
        view = view.with_fold(setup.fold - 1)
    probe = None if setup.probe is None else (setup.probe, sum(view.y_range) / 2)
    pointer = Pointer(setup.tool, setup.snap, "guess" if sketching else None, probe=probe)
    holds_mode = sketching or (step.question is not None and document.hand is not None)
    return State(document, view, pointer, Staging(True, setup.scores, holds_mode, setup.controls, view.stage))
