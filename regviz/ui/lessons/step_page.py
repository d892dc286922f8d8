"""The editor's page for one step: its title, and a tab each for its text, question, scene and notes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from regviz.lessons.draft import DraftStep
from regviz.ui.lessons.fields import line, tick
from regviz.ui.lessons.markup_bar import MarkupBar
from regviz.ui.lessons.markup_field import MarkupField
from regviz.ui.lessons.pane import WritingDesk
from regviz.ui.lessons.question_page import QuestionPage
from regviz.ui.lessons.scene_page import ScenePage
from regviz.ui.lessons.viewfinder import Viewfinder
from regviz.ui.theme import GAP, TIGHT
from regviz.ui.widgets.controls import ButtonRow, LiveText, button, column, holder, row, scrolling, surface

_TABS = {
    "text": ("Text", "What the card says."),
    "question": ("Question", "Something for the student to do."),
    "scene": ("Scene", "What the step shows, hides and points out."),
    "notes": ("Notes", "For the speaker."),
}


class StepPage(QWidget):
    changed = Signal()  # in a way that the list or a preview shows

    def __init__(
        self, step: DraftStep, desk: WritingDesk, finder: Viewfinder, titles: Sequence[str], *, first: bool
    ) -> None:
        super().__init__()
        self._finder = finder
        self.title = line("Step title", "A few words that say what this step shows.", step.title)
        continuing = "Keep the number and the title of the step before, add to its text, and glide to this scene."
        self.continues = tick("Continues", continuing, step.continues)
        self.continues.setEnabled(step.continues or not first)
        self.scene = ScenePage(step, desk, finder)
        self.question = QuestionPage(step, lambda: self.scene.step, finder, titles)
        advice = "A few short sentences, to be read from the back of a room."
        self.words = MarkupField("Text", advice, step.text, 4, quotes=lambda: self.scene.step.scene, pauses=True)
        self.notes = MarkupField("Notes", "For you alone, on your own screen while you present.", step.notes, 4)
        self._pages = {"text": self.words, "question": self.question, "scene": self.scene, "notes": self.notes}
        self.tabs = ButtonRow(_TABS, "tab")
        self.area = scrolling(pages := holder(column(*self._pages.values(), None, gap=0)))
        self.bar = MarkupBar(pages, desk.session.chooser)
        self._difference = LiveText()
        self.shower = button("Show", "Put this step’s scene in the window.", self.scene.show_scene)
        self.recapture = button("Capture again", "Use the window’s scene for this step.", self.scene.capture)
        self.banner = surface("tint", row(self._difference, self.shower, self.recapture, gap=TIGHT, margin=TIGHT))
        self.banner.setContentsMargins(TIGHT, 0, 0, 0)
        layout = column(
            row(self.title, self.continues, gap=GAP), self.tabs, self.bar, self.area, self.banner, gap=TIGHT
        )
        layout.setStretchFactor(self.area, 1)
        self.setLayout(layout)
        self.tab = "text"
        for name, tab in self.tabs.buttons.items():  # the arrow keys tick a tab without clicking it
            tab.toggled.connect(partial(self._follow_tab, name))
        self.continues.toggled.connect(self._follow_continuing)
        self.question.changed.connect(self.bar.follow_page)
        for signal in (self.title.textChanged, self.words.box.textChanged, self.scene.changed, self.question.changed):
            signal.connect(self._note_change)
        self._name_title_box()
        self._given, self._as_shown = step, self._typed()

    def step(self) -> DraftStep:
        """Boxes tidy their text, so a step that has not been touched is given back as it came."""
        return self._given if (typed := self._typed()) == self._as_shown else typed

    def turn_to(self, tab: str) -> None:
        self.tab = tab
        self.tabs.select(tab)
        for name, page in self._pages.items():
            page.setVisible(name == tab)
        self.area.verticalScrollBar().setValue(0)
        self.bar.follow_page()
        self.follow_window()

    def follow_window(self) -> None:
        """Say so while the window shows something other than this step."""
        shows = self._finder.shows
        self.banner.setHidden(shows(self.scene.step.opening))
        self._difference.setText("Solution shown" if shows(self.question.solution) else "Not on screen")

    def _typed(self) -> DraftStep:
        step = replace(self.scene.step, title=self.title.text(), text=self.words.text(), notes=self.notes.text())
        return self.question.onto(replace(step, continues=self.continues.isChecked()))

    def _follow_tab(self, name: str, ticked: bool) -> None:
        if ticked and name != self.tab:
            self.turn_to(name)

    def _note_change(self) -> None:
        self.follow_window()
        self.changed.emit()

    def _follow_continuing(self, continues: bool) -> None:
        if continues and re.fullmatch(r"Step \d+", self.title.text()):
            self.title.clear()
        self._name_title_box()
        self.changed.emit()

    def _name_title_box(self) -> None:
        self.title.setPlaceholderText("Same title" if self.continues.isChecked() else "Step title")
