"""The one playhead. It runs along one track at a time: the folds, an optimiser's steps, or a model's stages."""

from collections.abc import Callable
from dataclasses import dataclass

FOLDS, DESCENT, TRAINING = "folds", "descent", "training"
MOST_STAGES = 1_000_000


@dataclass(frozen=True)
class Timeline:
    track: str | None = None  # None at rest
    position: int = 0

    def on(self, track: str) -> int | None:
        return self.position if track == self.track else None


@dataclass(frozen=True)
class Track:
    panel: str  # playing stops when this is put away
    pace: Callable[[int, int], float]  # steps a second, from the position and the last one
    rewinds: bool  # past its end the playhead comes to rest


TRACKS = {
    FOLDS: Track("fold-errors", lambda _, last: min(max((last + 1) / 9, 1 / 1.3), 25), rewinds=True),
    # Slow enough at first to be followed by eye; ten thousand steps take about a quarter of a minute.
    DESCENT: Track("descent", lambda step, _: 3 + 0.55 * step, rewinds=False),
    # The first stages change the most. At rest the whole fit shows, which is the last stage.
    TRAINING: Track("basis", lambda stage, _: 1.2 + 0.35 * stage, rewinds=True),
}
