"""The editor's page for the lesson as a whole: its tile in the gallery, and its recap."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from regviz.lessons.draft import Draft
from regviz.scene.scenes import Scene
from regviz.ui.files.chooser import Chooser
from regviz.ui.lessons.fields import line, titled
from regviz.ui.lessons.markup_bar import MarkupBar
from regviz.ui.lessons.markup_field import MarkupField
from regviz.ui.theme import PAD
from regviz.ui.widgets.controls import Picker, column, holder, scrolling


class DetailsPage(QWidget):
    def __init__(self, files: Chooser, last_scene: Callable[[], Scene | None]) -> None:
        super().__init__()
        self.summary = line("Summary", "One line on what it teaches.", longest=5000)
        self.cover = Picker("Cover", "The step whose scene the gallery pictures.")
        advice = "What to remember. Without it, the last card lists the steps."
        self.recap = MarkupField("Recap", advice, lines=5, quotes=last_scene)
        page = holder(inside := column(titled("Summary, for the gallery", self.summary), gap=PAD))
        self.bar = MarkupBar(page, files)
        inside.addWidget(titled("Cover picture", self.cover))
        inside.addWidget(titled("Recap, for the last card", self.bar, self.recap))
        inside.addStretch()
        self.setLayout(column(scrolling(page)))
        self.bar.follow_page()

    def load(self, draft: Draft) -> None:
        self.summary.setText(draft.summary)
        self.summary.setCursorPosition(0)
        self.recap.box.setPlainText(draft.recap)

    def offer_covers(self, rows: Sequence[str], cover: int) -> None:
        self.cover.offer({str(place): words.strip()[:60] for place, words in enumerate(rows, 1)})
        self.cover.select(str(min(cover, len(rows))))
