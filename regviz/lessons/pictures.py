"""A lesson's steps as pictures, without the window."""

from dataclasses import dataclass, replace

from regviz.figures.figure import Chart, Figure
from regviz.figures.pictures import figure_of
from regviz.lessons.catalog import built_in
from regviz.lessons.lesson import Lesson
from regviz.lessons.player import LessonPlayer
from regviz.queries.query import Answers, Ask, Query
from regviz.scene.state import State


def step_state(lesson: Lesson, index: int) -> State:
    """Just as the window opens it."""
    return LessonPlayer(lesson).opened(index).state


@dataclass(frozen=True)
class Cover(Query[Chart]):
    """A built-in lesson's picture in the gallery: marks alone, with no numbers or legend."""

    batch = True
    slug: str

    def run(self, ask: Ask) -> Chart:
        lesson = built_in(self.slug)
        state = State.of(lesson.steps[lesson.cover - 1].scene)
        chart = figure_of(state, Answers(), state.view.maximised).charts[0]
        across, up = (replace(a.unlabelled(), grid=False, grid_step=None) for a in (chart.figure.x, chart.figure.y))
        return replace(chart, figure=Figure(across, up, same_units=chart.figure.same_units))
