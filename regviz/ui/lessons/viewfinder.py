"""Between the window's scene and a draft's: capturing one, and showing one without losing the user's work."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast, get_args

from regviz.lessons.draft import DraftStep
from regviz.lessons.schema import Setup, Tool
from regviz.scene.scenes import Scene
from regviz.scene.veils import Veils
from regviz.ui.lessons.pane import WritingDesk


class Viewfinder:
    def __init__(self, desk: WritingDesk, steps: Callable[[], Sequence[DraftStep]]) -> None:
        self._store, self._session, self._steps = desk.store, desk.session, steps

    def captured(self) -> tuple[Scene, Setup]:
        """The window's scene, with the tool in hand unless that is one for authors."""
        self._session.settle()
        pointer = self._store.pointer
        tool = cast(Tool, pointer.tool if pointer.tool in get_args(Tool) else "select")
        probe = pointer.probe[0] if pointer.probe and tool == "probe" else None
        scene = self._store.scene
        if fixed := (veils := scene.view.veils).fixed:  # of the lesson that is playing
            scene = Scene(scene.document, replace(scene.view, veils=Veils((*veils.names, *fixed), veils.lifted)))
        return scene, Setup(tool, pointer.snap, probe, stay_hidden=fixed)

    def shows(self, scene: Scene | None) -> bool:
        return scene is not None and scene.document is self._store.document and scene.view == self._store.view

    @property
    def is_free(self) -> bool:
        """Whether the window holds nothing but a scene that the draft holds too."""
        session = self._session
        if session.lesson_title is not None or (session.path is not None and session.modified):
            return False
        return any(self.shows(step.opening) or self.shows(step.solution) for step in self._steps())

    def show(self, scene: Scene, setup: Setup) -> bool:
        """As one undo step. It asks before it displaces unsaved work."""
        store = self._store
        self._session.take_back()
        if not self.shows(scene):
            if not (self.is_free or store.may_replace(scene.document)):
                return False
            store.open("Show the step", scene)
        probe = None if setup.probe is None else (setup.probe, sum(scene.view.y_range) / 2)
        store.point(tool=setup.tool, snap=setup.snap, probe=probe)
        return True
