"""Choosing a lesson or a playlist to print. It stays open, so that the key can follow the worksheet."""

import re
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QWidget

from regviz import text
from regviz.errors import InputError
from regviz.lessons import SUFFIX
from regviz.lessons.catalog import catalog
from regviz.lessons.playlists import Playlist, built_in_playlists, load_playlist
from regviz.lessons.worksheets import Printing, worksheets_of
from regviz.params import Choice
from regviz.queries.query import Answers
from regviz.ui.files.chooser import Chooser
from regviz.ui.files.handout_pdf import save_handout
from regviz.ui.state.tasks import run_painting, run_task
from regviz.ui.theme import GAP, PAD, theme_of
from regviz.ui.widgets.controls import Picker, button, column, described, label, row, say, styled
from regviz.work import Cancelled

_ABOUT = "The worksheet has each step’s text, plots and question, with room to answer. The key has the answers."
_ON_LETTER = (QLocale.Country.UnitedStates, QLocale.Country.Canada, QLocale.Country.Mexico)


class HandoutDialog(QDialog):
    def __init__(self, parent: QWidget, open_now: Sequence[Playlist], chooser: Chooser, answers: Answers) -> None:
        super().__init__(parent)
        self.setObjectName("handout-dialog")
        self.setWindowTitle("Export a handout")
        self._chooser, self._answers = chooser, answers
        self._offered = [*open_now, *built_in_playlists().values(), *(Playlist("", (slug,)) for slug in catalog())]
        papers, hints = Printing.param("paper"), Printing.param("hints")
        assert isinstance(papers, Choice)
        self.lesson = Picker("Lesson", "The lesson or the playlist to print.")
        self.browse = button("From a file…", "Choose a lesson or a playlist of your own.", self._browse)
        self.paper = Picker(papers.label, papers.help, papers.options)
        self.paper.select("letter" if QLocale().territory() in _ON_LETTER else "a4")
        self.hints = described(QCheckBox(hints.label), hints.label, hints.help)
        self.status = label(_ABOUT, "muted", wrap=True)
        self.worksheet = button(
            "Save the worksheet…", "It gives no answer away.", partial(self._save, False), "primary"
        )
        self.key = button("Save the answer key…", Printing.param("answers").help, partial(self._save, True))

        grid = QGridLayout()
        grid.setSpacing(GAP)
        for line, (picker, beside) in enumerate(((self.lesson, self.browse), (self.paper, self.hints))):
            for place, widget in enumerate((label(picker.accessibleName()), picker, beside)):
                grid.addWidget(widget, line, place)
        grid.setColumnStretch(1, 1)
        buttons = row(None, button("Close", "Back to the window.", self.reject), self.key, self.worksheet)
        self.setLayout(column(grid, self.status, None, buttons, gap=PAD, margin=PAD))
        self.worksheet.setDefault(True)
        self.resize(theme_of(parent).px(560), theme_of(parent).px(190))
        self._offer()

    def _offer(self) -> None:
        names = (f"Playlist: {each.title}" if each.title else each.title_of(0) for each in self._offered)
        self.lesson.offer({str(index): text.shortened(name, 60) for index, name in enumerate(names)})
        self.lesson.select("0")

    def _browse(self) -> None:
        if path := self._chooser.source("Choose a lesson", f"Lessons and playlists (*{SUFFIX})"):
            try:
                self._offered.insert(0, run_task(self, f"Reading {path.name}", lambda: load_playlist(path)))
            except (InputError, Cancelled) as error:
                self._tell(str(error), "problem")
            else:
                self._offer()
                self._tell(_ABOUT)

    def _save(self, is_key: bool) -> None:
        for each in (buttons := (self.worksheet, self.key, self.browse)):  # one at a time
            each.setEnabled(False)
        self._write(is_key)
        for each in buttons:
            each.setEnabled(self.isVisible())

    def _write(self, is_key: bool) -> None:
        playlist, letter = self._offered[int(self.lesson.currentData())], theme_of(self).letter
        printing = Printing(is_key, self.hints.isChecked(), self.paper.currentData())
        kind = "answer key" if is_key else "worksheet"
        stem = "-".join(re.findall(r"\w+", f"{(playlist.title or playlist.title_of(0))[:60]} {kind}".lower()))
        if (path := self._chooser.target(f"Save the {kind}", stem, {".pdf": "PDF document"}, self)) is None:
            return
        try:
            sheets = run_task(self, "Working out each step", lambda: worksheets_of(playlist, printing, self._answers))
            write = partial(save_handout, sheets, playlist.title, printing, path, letter)
            self._tell(
                f"Exported {path.name}: {text.counted(run_painting(self, f'Writing {path.name}', write), 'page')}."
            )
        except InputError as error:
            self._tell(str(error), "problem")
        except Cancelled:
            self._tell("Cancelled. Nothing was written.")

    def _tell(self, words: str, look: str = "muted") -> None:
        say(styled(self.status, look), words)
