"""A lesson's steps as pictures, without the window."""

from dataclasses import dataclass, replace

from regviz.errors import InputError
from regviz.figures.figure import Chart, Figure
from regviz.figures.pictures import figure_of
from regviz.lessons.catalog import built_in
from regviz.lessons.lesson import Lesson
from regviz.lessons.player import Key, LessonPlayer, Outcome
from regviz.lessons.values import Snapshot
from regviz.queries.query import Answers, Ask, Query
from regviz.scene.panels import PANELS
from regviz.scene.state import State
from regviz.scene.veils import Veils


def step_state(lesson: Lesson, number: int, clicks: int = 0) -> State:
    """A numbered step, from 1, as the window opens it and then after some presses of the clicker."""
    turn = LessonPlayer(lesson).opened(lesson.starts[number - 1])
    for _ in range(clicks):
        turn = turn.player.pressed(Key.FORWARD, turn.state)
        if turn.outcome is Outcome.PAST_THE_END:
            break
    return turn.state


@dataclass(frozen=True)
class Thumbnail(Query[Chart]):
    """A scene's picture in the gallery: marks alone, with no numbers or legend."""

    batch = True
    source: Snapshot

    def run(self, ask: Ask) -> Chart:
        scene = self.source.scene
        state, panel = State(scene.document, replace(scene.view, veils=Veils())), scene.view.maximised
        if not (charts := figure_of(state, Answers(), panel if panel and PANELS[panel].pictured else None).charts):
            raise InputError("This scene has no picture.")
        chart = charts[0]
        across, up = (replace(a.unlabelled(), grid=False, grid_step=None) for a in (chart.figure.x, chart.figure.y))
        return replace(chart, figure=Figure(across, up, same_units=chart.figure.same_units))


@dataclass(frozen=True)
class Cover(Query[Chart]):
    """Of a built-in lesson."""

    batch = True
    slug: str

    def run(self, ask: Ask) -> Chart:
        lesson = built_in(self.slug)
        return Thumbnail(Snapshot(lesson.steps[lesson.cover - 1].scene)).run(ask)
