"""The editor's list of steps, over the page of the chosen one. The others are only values."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import msgspec
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from regviz.lessons import outline
from regviz.lessons.draft import Draft, DraftStep
from regviz.ui.lessons.pane import WritingDesk
from regviz.ui.lessons.step_list import OrderedList, step_rows
from regviz.ui.lessons.step_page import StepPage
from regviz.ui.lessons.viewfinder import Viewfinder
from regviz.ui.theme import GAP, PAD, TIGHT
from regviz.ui.widgets.controls import IconButton, button, column, holder, label, row
from regviz.ui.widgets.dialogs import ask
from regviz.ui.widgets.menus import Menu, pop_up

_WELCOME = (
    "Set the window up as your students should see it: the points, the model and the panels. Then capture that as "
    "the first step, and add your words."
)


class StepsPage(QWidget):
    changed = Signal()
    turned = Signal()  # to a new page

    def __init__(
        self,
        desk: WritingDesk,
        capture: Callable[..., None],
        built_ins: Callable[[], Menu],
        open_file: Callable[[], None],
    ) -> None:
        super().__init__()
        self._desk, self._draft, self.index = desk, Draft(), -1
        self._finder = Viewfinder(desk, lambda: self.draft.steps)
        self.page: StepPage | None = None
        self.list = OrderedList("step", self._move, self._remove)
        self.list.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.list.currentRowChanged.connect(self._choose)
        self.list.itemActivated.connect(lambda: self.page and self.page.scene.show_scene())
        adding = "Add the window’s scene as a new step."
        continuing = "Add the window’s scene as the next part of this step. Its text goes under this text."
        self.buttons = {
            "capture": IconButton("camera", "Capture step", capture, adding, "Capture"),
            "continue": IconButton(
                "corner-down-right", "Continue", lambda: capture(continuing=True), continuing, "Continue"
            ),
            **self.list.buttons,
            "first": button("Capture the first step", adding, capture, "primary"),
            "copy": button("Copy a built-in", "Start from one of regviz’s own lessons.", lambda: offer(built_ins())),
            "open": button("Open a lesson…", "Edit a lesson file.", open_file),
        }
        made = self.buttons

        def offer(menu: Menu) -> None:
            pop_up(made["copy"], menu.items() if callable(menu.items) else menu.items)

        ordering = row(made["capture"], made["continue"], None, row(*self.list.buttons.values(), gap=0), gap=TIGHT)
        self._head = holder(column(self.list.framed(), ordering, gap=TIGHT))
        words = label("Write a lesson", "title"), label(_WELCOME, wrap=True)
        self._welcome = holder(column(None, *words, made["first"], made["copy"], made["open"], None, None, margin=PAD))
        self._layout = column(self._head, self._welcome, gap=GAP)
        self.setLayout(self._layout)
        desk.store.changed.connect(lambda: self.page and self.page.follow_window())

    @property
    def draft(self) -> Draft:
        """With the steps as they stand."""
        steps = list(self._draft.steps)
        if self.page is not None:
            steps[self.index] = replace(self.page.step(), linked_as=steps[self.index].linked_as)
        return replace(self._draft, steps=tuple(steps))

    @property
    def pictures(self) -> Mapping[str, bytes]:
        return self._draft.pictures

    @property
    def rows(self) -> list[str]:
        return step_rows(self.draft.steps)

    def amend(self, **changes: Any) -> None:
        """Something other than the steps."""
        self._draft = replace(self._draft, **changes)

    def load(self, draft: Draft) -> None:
        session = self._desk.session
        self._set(draft, 0, "text")
        if self.page is not None and not session.modified and session.lesson_title is None:
            self.page.scene.show_scene()

    def capture(self, *, continuing: bool) -> None:
        scene, setup = self._finder.captured()
        draft = self.draft
        if continuing := continuing and bool(draft.steps):  # it is set up as the part before it is
            taken = {"tool": setup.tool, "snap": setup.snap, "probe": setup.probe, "fold": None}
            setup = msgspec.structs.replace(draft.steps[self.index].setup, **taken)
        self._set(*outline.added(draft, self.index, DraftStep("", "", scene, setup, continues=continuing)), "text")
        if self.page is not None and self.isVisible():
            (self.page.words if continuing else self.page.title).setFocus()
            self.page.title.selectAll()

    def follow_titles(self) -> None:
        before = self.draft
        self._draft = before.with_links_followed()
        if self.page is not None and self._draft.steps[self.index] != before.steps[self.index]:  # it points to itself
            self._set(self._draft, self.index)

    def _choose(self, index: int) -> None:
        if index >= 0:
            self._turn_with_window(self.draft.with_links_followed(), index)

    def _move(self, direction: int) -> None:
        self._set(*outline.moved(self.draft, self.index, direction))

    def _remove(self) -> None:
        draft, index = self.draft, self.index
        if ask(
            self, f"Remove step {outline.numbers(draft.steps)[index]}?", draft.steps[index].title, ("Remove", "Cancel")
        ):
            self._turn_with_window(outline.removed(draft, index), index)

    def _turn_with_window(self, draft: Draft, index: int) -> None:
        """The window follows, unless it holds something that has not been captured."""
        if draft.steps and self._finder.is_free:
            step = draft.steps[min(index, len(draft.steps) - 1)]
            self._finder.show(step.opening, step.setup)
        self._set(draft, index)

    def _set(self, draft: Draft, index: int, tab: str = "") -> None:
        if (old := self.page) is not None:
            tab = tab or old.tab
            old.title.blockSignals(True)  # it loses the focus as it goes
            self._layout.removeWidget(old)
            old.hide()
            old.deleteLater()
        self._draft, self.index, self.page = draft, min(index, len(draft.steps) - 1), None
        if draft.steps:
            titles = [title for step in draft.steps if (title := step.title.strip())]
            page = StepPage(draft.steps[self.index], self._desk, self._finder, titles, first=self.index == 0)
            self.page = page
            self._layout.addWidget(page, 1)
            page.turn_to(tab or "text")
            page.show()
            page.changed.connect(self._relist)
            page.title.editingFinished.connect(self.follow_titles)
        self._head.setVisible(bool(draft.steps))
        self._welcome.setHidden(bool(draft.steps))
        self._relist()
        self.turned.emit()

    def _relist(self) -> None:
        draft, index = self.draft, self.index
        self.list.display(step_rows(draft.steps), index)
        up, down = (index >= 0 and outline.moved(draft, index, way)[1] != index for way in (-1, 1))
        self.list.enable(up=up, down=down)
        self.changed.emit()
