"""The editor's page for a step's scene: what it holds and hides, and how it is set up."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import msgspec
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from regviz.lessons import scene_words
from regviz.lessons.draft import DraftStep
from regviz.lessons.schema import Tool
from regviz.text import counted
from regviz.ui.canvas.tools import TOOLS
from regviz.ui.lessons.fields import follow_layout_with_tab, tick, titled
from regviz.ui.lessons.pane import WritingDesk
from regviz.ui.lessons.viewfinder import Viewfinder
from regviz.ui.theme import PAD, TIGHT
from regviz.ui.widgets.controls import IconButton, Picker, button, column, holder, label, row
from regviz.ui.widgets.form import ControlGrid
from regviz.ui.widgets.menus import Command, pop_up

_SCORES = {
    "both": "Show both scores",
    "training": "Show the training score only",
    "sse": "Show the sum of squared errors",
    "none": "Show no scores",
}
_CLICKS = {
    "plays_folds": ("Clicks go through the folds", "While the fold errors are on show."),
    "reveals_fit": ("A click reveals the fit", "In a step with no question, whose fit is off or made by hand."),
}


class ScenePage(QWidget):
    changed = Signal()

    def __init__(self, step: DraftStep, desk: WritingDesk, finder: Viewfinder) -> None:
        super().__init__()
        self.step, self._desk, self._finder = step, desk, finder  # of the step, only the scene and the setup
        self.about, self.hidden = label(wrap=True), label(look="muted", wrap=True)
        self.shower = button("Show", "Put this step’s scene in the window.", self.show_scene)
        self.recapture = button("Capture again", "Use the window’s scene for this step.", self.capture)
        hiding = "Hold back a curve, a number or a panel. Each click shows the next."
        self.veil = IconButton("eye-off", "Hide until I click", self._offer_veils, hiding, "Hide until I click")
        self.callout = IconButton("message-square", "Call-out", self._call_out, TOOLS["callout"].hint, "Call-out")
        self.scores = Picker("Scores", "The scores over the canvas can give an answer away.", _SCORES)
        self.scores.picked.connect(lambda key: self._set_up(scores=key))
        tools = {name: f"Start with the {TOOLS[name].title} tool" for name in get_args(Tool)}
        self.tool = Picker("Tool", "The tool that is in hand when the step opens.", tools)
        self.tool.picked.connect(lambda key: self._set_up(tool=key, probe=None))
        self.clicks = {name: tick(*words, getattr(step.setup, name)) for name, words in _CLICKS.items()}
        for name, box in self.clicks.items():
            box.toggled.connect(lambda ticked, name=name: self._set_up(**{name: ticked}))
        limiting = "In the strip of controls that a lesson has on a projector or a small screen."
        self.limit = tick("Show only the controls that I choose", limiting, step.setup.controls is not None)
        self.limit.toggled.connect(lambda ticked: self._set_up(controls=() if ticked else None))
        self.controls: dict[str, QCheckBox] = {}
        self._grid = ControlGrid()
        self._grid.setContentsMargins(2 * PAD, 0, 0, 0)
        self.setLayout(
            column(
                column(self.about, row(self.shower, self.recapture, None, gap=TIGHT), gap=TIGHT),
                titled("Hide and point out", holder(row(self.veil, self.callout, None, gap=TIGHT)), self.hidden),
                titled("Setup", self.scores, self.tool, *self.clicks.values(), self.limit, self._grid),
                gap=PAD,
            )
        )
        self._display()

    def show_scene(self) -> bool:
        return self._finder.show(self.step.opening, self.step.setup)

    def capture(self) -> None:
        scene, taken = self._finder.captured()
        self.step = replace(self.step, scene=scene)
        self._set_up(tool=taken.tool, snap=taken.snap, probe=taken.probe, fold=None)

    def _set_up(self, **changes: Any) -> None:
        self.step = replace(self.step, setup=msgspec.structs.replace(self.step.setup, **changes))
        self._display()
        self.changed.emit()

    def _offer_veils(self) -> None:
        items = self._desk.hideable()
        kept = [replace(i, run=partial(self._veil, i.run)) if isinstance(i, Command) else i for i in items]
        pop_up(self.veil, kept)

    def _veil(self, toggle: Callable[[], object]) -> None:
        """A step that is on screen takes the change at once."""
        on_screen = self._finder.shows(self.step.opening)
        toggle()
        if on_screen:
            self.step = replace(self.step, scene=self._desk.store.scene)
            self._set_up()

    def _call_out(self) -> None:
        self._desk.store.point(tool="callout", sketching=None, what_if=False, trial=None)
        self._desk.store.told.emit("Click a point or a curve and type. Then press “Capture again”.")
        self._desk.canvas.setFocus()

    def _display(self) -> None:
        scene, setup = self.step.scene, self.step.setup
        self.about.setText(scene_words.summary(scene))
        self.scores.select(setup.scores)
        self.tool.select(setup.tool)
        self.hidden.setText(self._held_back())
        listed = setup.controls or ()
        titles = scene_words.offered_controls(scene)
        titles |= {name: scene_words.control_title(name) for name in listed if name not in titles}
        for name, title in titles.items():
            if name not in self.controls:
                self.controls[name] = tick(title, "", False)
                self.controls[name].clicked.connect(partial(self._list_control, name))
            self.controls[name].setText(title)
            self.controls[name].setChecked(name in listed)
        self._grid.arrange([self.controls[name] for name in titles if setup.controls is not None])
        follow_layout_with_tab(self)

    def _list_control(self, name: str, *_: object) -> None:
        listed = self.step.setup.controls or ()
        self._set_up(controls=tuple(other for other in listed if other != name) if name in listed else (*listed, name))

    def _held_back(self) -> str:
        hidden, callouts = self.step.scene.view.veils.hidden, self.step.scene.document.callouts
        items = self._desk.hideable() if hidden else ()
        known = {i.name.removeprefix("veil-"): i.title.replace("&&", "&") for i in items if isinstance(i, Command)}
        veils = [f"{click}. {scene_words.veil_title(name, known)}" for click, name in enumerate(hidden, 1)]
        lines = ["Hidden, and shown a click at a time:", *veils] if veils else ["Nothing is hidden."]
        return "\n".join([*lines, *[f"{counted(len(callouts), 'call-out')}."] * bool(callouts)])
