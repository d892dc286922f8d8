"""A picture made ready for a file, as the figure's settings ask."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from regviz.data.naming import written
from regviz.errors import InputError
from regviz.figures.axis import Axis
from regviz.figures.charts import variable_axis
from regviz.figures.figure import Chart, Multiples, Phrase, Picture
from regviz.figures.marks import Mark
from regviz.figures.pictures import figure_of
from regviz.figures.solids import Space
from regviz.figures.statements import FitStatement, statements_of
from regviz.queries.query import Answers
from regviz.scene.figure_settings import FigureSettings
from regviz.scene.scenes import Scene
from regviz.scene.state import State
from regviz.scene.veils import CANVAS, HELD

TITLE = "title"
AXIS_TITLES = ("x_title", "y_title", "z_title")  # the last is of a map's colours, or of height in 3-D


class TitlePlace(NamedTuple):
    key: str
    automatic: str


@dataclass(frozen=True, eq=False)
class Composition:
    """All that a figure could show. Once it is made, other settings cost no computing.

    A typed title is kept under a key of what it names, and shows only while that is what is plotted. A variable's
    title goes with the variable. Any other goes with the plot, its axes, the columns in use and the filter.
    """

    state: State
    subject: str
    whole: Picture
    statements: Sequence[FitStatement] = ()

    @classmethod
    def of(cls, state: State, answers: Answers, panel: str | None = None) -> Self:
        if panel not in (None, CANVAS):
            return cls(state, str(panel), figure_of(state, answers, str(panel)))
        return cls(state, state.view.stage, figure_of(state, answers), statements_of(state, answers))

    @cached_property
    def places(self) -> dict[str, TitlePlace]:
        """Those of TITLE and AXIS_TITLES that it has."""
        labels: dict[str, str] = {}
        for name, axis in self._axes:
            if axis.label and axis.label not in labels.values():
                labels.setdefault(name, axis.label)
        title = TitlePlace(_key(self._about, *sorted({axis.label for _, axis in self._axes})), self.whole.title)
        axes = {name: TitlePlace(self._axis_key(labels[name]), labels[name]) for name in AXIS_TITLES if name in labels}
        return {TITLE: title, **axes}

    def offers(self, name: str) -> bool:
        """Whether one of the settings' switches has anything to show."""
        scores = {_score_switch(phrase) for phrase in self.whole.phrases or ()} if self.subject == CANVAS else set()
        return {
            "equation": bool(self.statements),
            "r2": any(statement.r2 for statement in self.statements),
            "legend": any(chart.figure.legend for chart in _with_cells(self.whole.charts)),
            "caption": bool(self.whole.caption),
        }.get(name, name in scores)

    def changed(self, settings: FigureSettings, values: Mapping[str, Any]) -> FigureSettings:
        """With some settings and titles given by name. A title of None is automatic, and an empty one is left out."""
        names = (TITLE, *AXIS_TITLES, *settings.params())
        if unknown := values.keys() - set(names):
            raise InputError(f"A figure has no setting '{min(unknown)[:60]}'. It has {', '.join(names)}.")
        for name, words in values.items():
            if name in settings.params():
                continue
            if not isinstance(words, str | None):
                raise InputError(f"{name} must be text, not {words!r:.40}.")
            if name not in self.places:
                raise InputError(f"This figure has no axis for {name}.")
            if name == TITLE:
                settings = settings.with_value("show_title", shown := words is None or bool(words.strip()))
                if not shown:
                    continue
            settings = settings.with_title(self.places[name].key, words)
        declared = {name: value for name, value in values.items() if name in settings.params()}
        for name, value in declared.items():
            if value is None and not settings.follows_data(name):
                settings.param(name).clean(name, value)
        return settings.with_values(declared)

    def picture(self, settings: FigureSettings) -> Picture:
        def retitled(axis: Axis) -> Axis:
            typed = settings.typed(self._axis_key(axis.label)) if axis.label else None
            return axis if typed is None else replace(axis, label=typed)

        whole = self.whole
        title = (settings.typed(self.places[TITLE].key) or whole.title) if settings.show_title else ""
        phrases = list(whole.phrases or ())
        if self.subject == CANVAS:
            phrases = [phrase for phrase in phrases if getattr(settings, _score_switch(phrase))]
        elif not title:  # grey words only continue the title
            phrases = [phrase for phrase in phrases if phrase.colour != "muted"]
        return Picture(
            [_restyled(chart, retitled, settings.legend) for chart in whole.charts],
            whole.caption if settings.caption else "",
            title=title,
            phrases=phrases,
            insets=self._insets(settings, title),
        )

    def _insets(self, settings: FigureSettings, title: str) -> list[list[Phrase]]:
        """With equations and, for less room, without. Where there is none, the model is named if the title is not."""
        model, wordings = self.state.model.describe(), list[list[Phrase]]()
        for equations in (settings.equation and any(each.equation for each in self.statements), False):
            lines = [Phrase(model, "ink")] * (settings.equation and not equations and title != model)
            for each in self.statements:
                parts = list(filter(None, (each.equation * equations, each.r2 * settings.r2)))
                if each.name and parts:
                    parts = [f"{each.name}: {', '.join(parts)}"]
                lines += [Phrase(line, "ink") for part in parts for line in part.split("\n")]
            if self.statements and lines not in wordings:
                wordings.append(lines)
        return wordings

    @cached_property
    def _axes(self) -> list[tuple[str, Axis]]:
        found = list[tuple[str, Axis]]()
        for chart in _with_cells(self.whole.charts):
            trios = [(mark.x, mark.y, mark.z) for mark in chart.marks if isinstance(mark, Space)]
            for trio in ((chart.figure.x, chart.figure.y, chart.figure.scale or Axis()), *trios):
                found += zip(AXIS_TITLES, trio, strict=True)
        return found

    @cached_property
    def _about(self) -> str:
        points = self.state.document.points
        where = "" if points.roles.where is None else written(points.frame.names, points.roles.where)
        return _key(self.subject, points.sample.output.name, where, *points.input_titles)

    @cached_property
    def _variable_labels(self) -> set[str]:
        data = self.state.document.data
        return {variable_axis(data, self.state.view, index).label for index in range(data.d + 1)}

    def _axis_key(self, label: str) -> str:
        return _key(label) if label in self._variable_labels else _key("axis", self._about, label)


def composed(
    state: State, answers: Answers, values: Mapping[str, Any], panel: str | None = None
) -> tuple[Picture, FigureSettings]:
    """The scene's figure with some settings changed: of the panel named, chosen or maximised, or else of the canvas."""
    settings, view = state.document.figure, state.view
    panel = panel or values.get("panel") or settings.subject(view.shown_panels, view.maximised)
    composition = Composition.of(state, answers, panel)
    settings = composition.changed(settings, values)
    return composition.picture(settings), settings


def configured(scene: Scene, answers: Answers, values: Mapping[str, Any]) -> Scene:
    """The scene with some of its figure's settings changed, and with any panel that they name on show."""
    if not values:
        return scene
    settings, view = composed(State.of(scene), answers, values)[1], scene.view
    if (panel := values.get("panel")) not in (None, CANVAS, *view.shown_panels):
        view = replace(view, panels=(str(panel), *view.panels[1:]), maximised=None, stage=CANVAS)
    return Scene(replace(scene.document, figure=settings), replace(view, panels=tuple(dict.fromkeys(view.panels))))


def _key(*parts: str) -> str:
    """A digest, so that a scene does not hold the name of a column that has gone out of use."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


def _score_switch(phrase: Phrase) -> str:
    return "held_out" if phrase.colour == HELD else "training"


def _with_cells(charts: Sequence[Chart]) -> Iterator[Chart]:
    for chart in charts:
        yield chart
        for mark in chart.marks:
            yield from _with_cells(mark.cells if isinstance(mark, Multiples) else ())


def _restyled(chart: Chart, retitled: Callable[[Axis], Axis], legend: bool) -> Chart:
    def restyled(mark: Mark) -> Mark:
        if isinstance(mark, Multiples):
            return replace(mark, cells=[_restyled(cell, retitled, legend) for cell in mark.cells])
        if isinstance(mark, Space):
            return replace(mark, x=retitled(mark.x), y=retitled(mark.y), z=retitled(mark.z))
        return mark

    old = chart.figure
    figure = replace(old, x=retitled(old.x), y=retitled(old.y), scale=old.scale and retitled(old.scale))
    figure = replace(figure, legend=old.legend * legend, legend_rows=0)
    return replace(chart, figure=figure, marks=list(map(restyled, chart.marks)))
