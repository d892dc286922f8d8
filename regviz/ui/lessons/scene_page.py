"""The editor's page for a step's scene: what it holds and hides, and how it is set up."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import msgspec
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from regviz.lessons import scene_words
from regviz.lessons.draft import DraftStep
from regviz.lessons.schema import Tool
from regviz.scene.controls import BARE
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
        self.limit.toggled.connect(lambda ticked: self._set_up(controls=(BARE,) if ticked else None))
        self.controls: dict[str, QCheckBox] = {}
        self._grid = ControlGrid()
        self._grid.setContentsMargins(2 * PAD, 0, 0, 0)
        self.keeps: dict[str, QCheckBox] = {}
        self._keeps = ControlGrid()
        hiders = holder(row(self.veil, self.callout, None, gap=TIGHT))
        self.setLayout(
            column(
                column(self.about, row(self.shower, self.recapture, None, gap=TIGHT), gap=TIGHT),
                titled("Hide and point out", hiders, self.hidden, self._keeps),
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
        kept = tuple(n for n in scene.view.veils.hidden if n in (*self.step.setup.stay_hidden, *taken.stay_hidden))
        self._set_up(tool=taken.tool, snap=taken.snap, probe=taken.probe, fold=None, stay_hidden=kept)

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
        self._display_veils()
        listed = scene_words.shown_controls(scene, setup.controls or ())
        titles = scene_words.offered_controls(scene)
        titles |= {name: scene_words.control_title(name) for name in listed if name not in (*titles, BARE)}
        boxes = _ticks(self._grid, self.controls, titles, listed, self._list_control)
        self._grid.arrange(boxes if setup.controls is not None else [])
        follow_layout_with_tab(self)

    def _list_control(self, name: str) -> None:
        shown = scene_words.shown_controls(self.step.scene, self.step.setup.controls or ())
        self._set_up(controls=_toggled(tuple(dict.fromkeys((BARE, *shown))), name))

    def _keep_hidden(self, name: str) -> None:
        self._set_up(stay_hidden=_toggled(self.step.setup.stay_hidden, name))

    def _display_veils(self) -> None:
        scene, kept = self.step.scene, self.step.setup.stay_hidden
        hidden, callouts = scene.view.veils.hidden, scene.document.callouts
        items = self._desk.hideable() if hidden else ()
        known = {i.name.removeprefix("veil-"): i.title.replace("&&", "&") for i in items if isinstance(i, Command)}
        titles = {name: scene_words.veil_title(name, known) for name in hidden}
        clicks = [f"{click}. {titles[name]}" for click, name in enumerate((n for n in hidden if n not in kept), 1)]
        lines = ["Hidden, and shown a click at a time:", *clicks] if clicks else ["Nothing is hidden."] * (not hidden)
        self.hidden.setText("\n".join([*lines, *[f"{counted(len(callouts), 'call-out')}."] * bool(callouts)]))
        offers = {name: f"Never show: {title}".replace("&", "&&") for name, title in titles.items()}
        self._keeps.arrange(_ticks(self._keeps, self.keeps, offers, kept, self._keep_hidden))


def _ticks(
    grid: QWidget,
    made: dict[str, QCheckBox],
    titles: Mapping[str, str],
    ticked: Sequence[str],
    toggle: Callable[[str], None],
) -> list[QWidget]:
    """A box for each title, kept in `made` so that it holds the focus."""
    for name, title in titles.items():
        if name not in made:
            made[name] = tick(title, "", False)
            made[name].setParent(grid)  # or one that is never laid out would outlive the page
            made[name].hide()
            made[name].clicked.connect(lambda _=False, name=name: toggle(name))
        made[name].setText(title)
        made[name].setChecked(name in ticked)
    return [made[name] for name in titles]


def _toggled(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(other for other in names if other != name) if name in names else (*names, name)
