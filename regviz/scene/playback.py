"""Moving the playhead. Each function takes a state and gives the next."""

from dataclasses import replace

from regviz.scene.state import State
from regviz.scene.timeline import FOLDS, TRACKS, TRAINING, Timeline
from regviz.validation.scores import why_unscorable


def last_fold(state: State) -> int:
    """−1 if there is none to show."""
    partition = state.document.partition
    return -1 if why_unscorable(partition) else partition.count - 1


def placed(state: State, track: str, position: int | None) -> State:
    """Paused here or, with None, at rest."""
    if position is None and state.view.timeline.track != track:
        return state.pointing(hovered_fold=None)
    timeline = Timeline() if position is None else Timeline(track, position)
    view = state.view if timeline == state.view.timeline else replace(state.view, timeline=timeline)
    return replace(state, view=view).pointing(hovered_fold=None, playing_to=None)


def fold_stepped(state: State, direction: int) -> State:
    """The next or the previous fold. Past either end all the points show again."""
    fold, last = state.view.fold, last_fold(state)
    target = (0 if direction > 0 else last) if fold is None else fold + direction
    return placed(state, FOLDS, target if 0 <= target <= last else None)


def stage_reached(state: State, last: int) -> int:
    stage = state.view.training_stage
    return last if stage is None else min(max(stage, state.document.model.traits.first_stage), last)


def at_stage(state: State, stage: int, last: int) -> State:
    """The last stage is the whole fit, so there the playhead comes to rest."""
    return placed(state, TRAINING, max(stage, state.document.model.traits.first_stage) if stage < last else None)


def veils_stepped(state: State, direction: int) -> State:
    return replace(state, view=replace(state.view, veils=state.view.veils.stepped(direction)))


def playing(state: State, track: str, first: int, until: int) -> State:
    return placed(state, track, first).pointing(playing_to=until)


def advanced(state: State, steps: int, last: int) -> State:
    """After some more steps of playing, along a track that ends at `last`."""
    name, until = state.view.timeline.track, state.pointer.playing_to
    if name is None or until is None:
        return state.pointing(playing_to=None)
    track, end, position = TRACKS[name], min(last, until), state.view.timeline.position + steps
    put_away = track.panel not in state.view.shown_panels
    if track.rewinds and (position > end or put_away):
        return placed(state, name, None)
    if put_away or (position >= end and not track.rewinds):
        return placed(state, name, min(position, end))
    return playing(state, name, position, until) if steps else state
