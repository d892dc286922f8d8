"""Whole pictures, with all their queries answered: what an export paints, and what a test reads."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any, Protocol, cast

from regviz.errors import InputError
from regviz.figures import agreement, heading, solid
from regviz.figures.callouts import called_out, callout_marks
from regviz.figures.canvas import canvas_figure, held_sentence, legend_of, note_of
from regviz.figures.figure import Chart, Phrase, Picture
from regviz.figures.layer import Drawing
from regviz.figures.layers import LAYERS
from regviz.figures.veiled import veiled
from regviz.queries.query import Answers, Query
from regviz.queries.results import Results
from regviz.scene.panels import LABS, PANELS, module_name
from regviz.scene.state import State
from regviz.work import steps


class Pictured(Protocol):
    """A module that pictures a panel, a lab or one view of the canvas."""

    WATCHES: tuple[str, ...]  # the fields of the pointer that it depends on

    def wants(self, state: State) -> Sequence[Query[Any]]: ...

    def picture(self, state: State, results: Results) -> Picture: ...


def pictured(name: str) -> Pictured:
    """Of a panel or a lab."""
    module = import_module(f"regviz.figures.{'labs' if name in LABS else 'panels'}.{module_name(name)}")
    return _Veiled(name, cast(Pictured, module))


class _Veiled:
    def __init__(self, name: str, subject: Pictured) -> None:
        self._name, self._subject, self.WATCHES = name, subject, subject.WATCHES

    def wants(self, state: State) -> Sequence[Query[Any]]:
        return self._subject.wants(state)

    def picture(self, state: State, results: Results) -> Picture:
        picture = veiled(self._subject.picture(state, results), self._name, state.view.veils)
        if self._name not in LABS:
            return picture
        return replace(picture, charts=[called_out(c, self._name, state.document.callouts) for c in picture.charts])


def panel_picture(name: str, state: State, answers: Answers) -> Picture:
    if name not in PANELS:
        raise InputError(f"There is no panel '{name}'. The panels are {', '.join(PANELS)}.")
    picture = _finished(pictured(name), state, answers) if PANELS[name].pictured else Picture()
    phrases = [Phrase(state.model_title, "muted")] if picture.phrases is None else picture.phrases
    caption = " · ".join(filter(None, (state.document.points.remark, picture.caption)))
    return replace(picture, title=picture.title or PANELS[name].title, phrases=phrases, caption=caption)


def stage_picture(state: State, answers: Answers) -> Picture:
    """The middle of the window: the canvas and whatever stands beside it, or a lab."""
    if state.view.stage in LABS:
        return replace(_finished(pictured(state.view.stage), state, answers), title=LABS[state.view.stage][0])
    words = heading.heading(state, Results.of(heading.wants(state), answers))
    charts, note, shown = list[Chart](), words.note, state.view.picture
    if shown in ("slice", "map", "both"):
        drawings = _drawings(state, answers)
        marks = [replace(mark, key=f"{name}/{mark.name}") for name, part in drawings.items() for mark in part.marks]
        marks += callout_marks(state, (mark for part in drawings.values() for mark in part.marks))
        charts.append(Chart(replace(canvas_figure(state), legend=legend_of(state, list(drawings.values()))), marks))
        note = note_of(drawings.values(), note)
    if shown in ("3d", "both", "actual"):
        charts += _finished(agreement if shown == "actual" else solid, state, answers).charts
    phrases = [Phrase(score.wordings[0], score.colour) for score in words.scores if score.shown]
    caption = " · ".join(filter(None, (words.source, held_sentence(state), note)))
    return Picture(charts, caption, title=words.title, phrases=phrases)


def figure_of(state: State, answers: Answers, panel: str | None = None) -> Picture:
    """For a file: the panel named, or else the stage."""
    picture = stage_picture(state, answers) if panel is None else panel_picture(panel, state, answers)
    if not picture.charts:
        raise InputError(f"“{picture.title}” is not showing a plot. Tables are under File > Export table.")
    return picture


def _finished(subject: Pictured, state: State, answers: Answers) -> Picture:
    return subject.picture(state, Results.of(subject.wants(state), answers))


def _drawings(state: State, answers: Answers) -> dict[str, Drawing]:
    layers = [layer for layer in LAYERS if layer.exported and layer.is_on(state)]
    return {layer.name: layer.drawing(state, Results.of(layer.wants(state), answers)) for layer in steps(layers)}
