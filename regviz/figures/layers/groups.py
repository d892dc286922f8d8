"""A curve for each level: of a group, each fitted apart; or of a category, all from the one fit."""

from regviz.figures.charts import fit_colour
from regviz.figures.figure import Swatch
from regviz.figures.layer import Drawing, Layer
from regviz.figures.looks import level_colour
from regviz.figures.marks import Curve
from regviz.figures.places import colouring_category
from regviz.queries.fits import Traced
from regviz.queries.groups import GroupCurves
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.state import State


class GroupFits(Layer):
    name = "groups"
    watches = ("hovered_fold",)
    reveals_fit = True

    def applies(self, state: State) -> bool:
        return state.document.data.groups is not None and state.document.hand is None and state.shown_fold is None

    def wants(self, state: State) -> list[GroupCurves]:
        return [GroupCurves(state.model, state.document.points, Transect.across(state.view))]

    def draw(self, state: State, results: Results) -> Drawing:
        curves = enumerate(results.value(GroupCurves) or ())
        marks = [Curve(*curve, level_colour(level), 2.5, key=f"level {level}") for level, curve in curves if curve]
        return Drawing(marks, (Swatch("All together", fit_colour(state.document)),))


def shows_levels(state: State) -> bool:
    whole = state.document.hand is None and state.shown_fold is None
    return whole and colouring_category(state.document.data, state.view) is not None


class LevelCurves(Layer):
    name = "levels"
    watches = ("hovered_fold",)
    reveals_fit = True

    def applies(self, state: State) -> bool:
        return shows_levels(state)

    def wants(self, state: State) -> list[Traced]:
        data, view = state.document.data, state.view
        index = colouring_category(data, view)
        assert index is not None
        views = (view.with_held(index, level) for level in range(len(data.inputs[index].levels or ())))
        return [Traced(state.model, data, Transect.across(each)) for each in views]

    def draw(self, state: State, results: Results) -> Drawing:
        data, view = state.document.data, state.view
        index = colouring_category(data, view) or 0
        curves = ((level, results.value(Traced, level)) for level in range(len(data.inputs[index].levels or ())))
        held = None if state.staging.in_lesson else round(view.held[index])  # a lesson has no control that picks one
        return Drawing(
            [
                Curve(*curve, level_colour(level), 3 if held in (None, level) else 2, key=f"level {level}")
                for level, curve in curves
                if curve
            ]
        )
