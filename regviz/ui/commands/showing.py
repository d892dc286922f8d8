"""Bringing panels up, in presenter mode too, which otherwise hides them."""

from regviz.ui.panels.panel import Panel
from regviz.ui.projector.projector import Projector
from regviz.ui.state.store import Store
from regviz.ui.workspace import Workspace


class Showing:
    def __init__(self, store: Store, workspace: Workspace, projector: Projector) -> None:
        self._store, self._workspace, self._projector = store, workspace, projector

    def show(self, panels: tuple[str, ...]) -> None:
        self._store.look(panels=panels, maximised=None)
        self._projector.want_panels(True)

    def reveal(self, name: str) -> Panel:
        self._workspace.reveal(name)
        self._projector.want_panels(True)
        return self._workspace.cards[name].panel

    def switch_to(self, workspace: str) -> None:
        self._workspace.switch_to(workspace)
        self._projector.want_panels(True)

    def toggle(self) -> None:
        state, projector = self._store.state, self._projector
        if projector.active and not state.staging.in_lesson and state.view.panels:
            projector.want_panels(not projector.panels_wanted)
        elif state.view.panels:
            self._store.look(panels=(), maximised=None)
        else:
            self.switch_to("fit")
