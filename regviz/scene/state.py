"""All that a picture depends on: the document, the view, and the two parts that are neither saved nor undone."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from regviz.arrays import Ints
from regviz.data.sample import Sample
from regviz.models.base import Model
from regviz.models.traits import Capability
from regviz.scene.document import Document
from regviz.scene.panels import PANELS
from regviz.scene.scenes import Scene
from regviz.scene.timeline import Timeline
from regviz.scene.veils import FIT
from regviz.scene.view import View

Place = tuple[float, float]  # across and up the canvas, in the data's units


def no_points() -> Ints:
    return np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Pointer:
    """What the user is pointing at."""

    tool: str = "point"
    snap: bool = False
    sketching: str | None = None  # "guess" or "truth"
    what_if: bool = False  # the toggle; a held Shift key does the same
    hover: Place | None = None
    by_keys: bool = False  # the arrow keys placed `hover`, so it needs a mark of its own
    pointed: int | None = None  # the id of the row under it
    examined: int | None = None  # the id of the row that is pointed at or picked in the diagnostics
    trial: Place | None = None  # where "what if?" adds its point
    probe: Place | None = None
    selection: Ints = field(default_factory=no_points)  # ids of rows
    before: Document | None = None  # as it was when the drag in progress began, for axes that wait for its end
    dragged_from: Sample | None = None  # the points as they were when the selection began to move
    band: tuple[Place, Place] | None = None  # the corners of a selection box
    hovered_fold: int | None = None
    playing_to: int | None = None  # where the playhead will stop; None while it is paused
    top_row: int = 0  # of the table of folds
    function: int | None = None  # the highlighted basis function, and so its weight
    node: int | None = None  # of a tree, as it is pointed at in the diagram
    centre: int = 0  # the one that was last pointed at on a map


@dataclass(frozen=True)
class Staging:
    """What a lesson's step asks of the window."""

    in_lesson: bool = False
    scores: str = "both"  # a lesson that has not come to validation yet shows "training", "sse" or "none"
    holds_mode: bool = False  # leaving the sketch or the fit by hand would give the answer away
    controls: Collection[str] | None = None  # those that the strip shows
    stage: str | None = None  # a step that is set in a lab has no canvas to go back to
    page: Hashable = None  # tells one numbered step from another
    sealed: bool = False  # homework: what the step hides, nothing shows


@dataclass(frozen=True)
class State:
    document: Document
    view: View
    pointer: Pointer = field(default_factory=Pointer)
    staging: Staging = Staging()  # frozen

    @classmethod
    def of(cls, scene: Scene) -> Self:
        return cls(scene.document, scene.view)

    @property
    def scene(self) -> Scene:
        return Scene(self.document, self.view)

    @cached_property
    def model(self) -> Model:
        """The one whose fit is drawn and scored. Its settings are read from the document's, and changed there."""
        return self.view.staged(self.document.model)

    @property
    def model_title(self) -> str:
        return self.document.model_title if self.model == self.document.model else self.model.describe()

    @cached_property
    def selected(self) -> Ints:
        """Where the selected points stand in the sample."""
        return self.document.data.rows_of(self.pointer.selection)

    @property
    def shown_fold(self) -> int | None:
        return self.view.fold if self.pointer.hovered_fold is None else self.pointer.hovered_fold

    @property
    def shows_fit(self) -> bool:
        return "fit" in self.view.layers and FIT not in self.view.veils

    @property
    def hides_own_fit(self) -> bool:
        """The model's own fit would give away what is being guessed, or fitted by hand."""
        return not self.shows_fit or self.document.hand is not None

    @property
    def mode(self) -> str | None:
        """One of the canvas's short modes: "guess", "truth" or "hand"."""
        return self.pointer.sketching or ("hand" if self.document.hand is not None else None)

    def pointing(self, **changes: Any) -> Self:
        return replace(self, pointer=replace(self.pointer, **changes))

    def _resealed(self, before: "State") -> Self:
        """With the veils, layers, panels and mode that it had, by whatever road they were changed."""
        if before.document.hand is not None and self.document.hand is None:
            return replace(self, document=before.document)
        kept = {name: getattr(before.view, name) for name in ("veils", "layers", "panels", "stage")}
        if any(getattr(self.view, name) != value for name, value in kept.items()):
            return replace(self, view=replace(self.view, maximised=before.view.maximised, **kept))
        sketching = before.pointer.sketching
        return self if self.pointer.sketching == sketching else self.pointing(sketching=sketching)

    def following(self, before: "State") -> Self:
        """With the view and the pointer kept true to the document."""
        if self.staging.sealed and before.staging.sealed and (resealed := self._resealed(before)) is not self:
            return resealed.following(before)
        data, view, pointer = self.document.data, self.view, self.pointer
        if len(view.ranges) != data.d + 1:
            view = view.opened_on(data)
        if len(pointer.selection) and (data.ids is not before.document.data.ids or pointer is not before.pointer):
            present = data.rows_of(pointer.selection)
            if len(present) < len(pointer.selection):
                pointer = replace(pointer, selection=data.ids[present])
        count = self.document.partition.count
        if count != before.document.partition.count:
            pointer = replace(pointer, hovered_fold=None)
            if view.fold is not None and (view is before.view or view.fold >= count):
                view, pointer = view.with_fold(None), replace(pointer, playing_to=None)
        if view.training_stage is not None and view.timeline is before.view.timeline and self._leaves_stages(before):
            view, pointer = replace(view, timeline=Timeline()), replace(pointer, playing_to=None)
        return self if view is self.view and pointer is self.pointer else replace(self, view=view, pointer=pointer)

    def _leaves_stages(self, before: "State") -> bool:
        """For another model, or for panels that speak of the whole fit."""
        document, panels = self.document, self.view.panels
        if document.model_name != before.document.model_name or document.hand is not None:
            return True
        elsewhere = panels != before.view.panels and any(PANELS[name].workspace != "fit" for name in panels)
        return elsewhere or not document.model.traits.offers(Capability.STAGES)
