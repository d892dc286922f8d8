"""Choosing what to animate, with a preview of any of its frames."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QWidget

from regviz import text
from regviz.errors import InputError
from regviz.figures.clips import SECONDS, Cue, Shot, playable, shots_of, whole_way
from regviz.figures.figure import Picture
from regviz.figures.film import Film, picture_of, said_once
from regviz.queries.query import Answers
from regviz.scene.state import Pointer, State
from regviz.scene.timeline import DESCENT
from regviz.scene.veils import CANVAS
from regviz.ui.files.figure_dialog import FigurePreview, subject_titles
from regviz.ui.paint.film import check_film, save_film
from regviz.ui.state.tasks import run_painting, run_task
from regviz.ui.theme import GAP, PAD, TIGHT, theme_of
from regviz.ui.widgets.controls import LiveText, Picker, button, column, described, holder, label, row, say
from regviz.ui.widgets.slider import Slider
from regviz.work import Cancelled

Target = Callable[[str, str, dict[str, str], QWidget], Path | None]
_KINDS = {".gif": "Looping GIF", ".pdf": "PDF with a page for each frame"}
_BOXES = {
    "from": ("From", "The first value."),
    "to": ("To", "The last value. It can be below the first."),
    "seconds": ("Seconds", f"{SECONDS.help} Leave it empty for the window’s own pace, up to 10."),
}
_NOTE = "The size, the titles and what is shown follow File > Export figure. In the file, the axes span every frame."


class AnimationDialog(QDialog):
    def __init__(self, parent: QWidget, state: State, answers: Answers, target: Target) -> None:
        state = replace(state, pointer=Pointer(probe=state.pointer.probe))
        self._dials = run_task(parent, "Finding what can be played", lambda: playable(state, answers))
        if not self._dials:
            raise InputError("There is nothing to play yet. Add some points, or choose a model with a slider.")
        super().__init__(parent)
        self.setObjectName("animation-dialog")
        self.setWindowTitle("Export animation")
        self._state, self._answers, self._target = state, answers, target
        self._shots: list[Shot] = []
        self.outcome = ""

        view = state.view
        self.what = Picker("Play", "What moves.", {name: dial.title for name, dial in self._dials.items()})
        self.subject = Picker("Plot", "The canvas, or a panel that is on show.", subject_titles(view, CANVAS))
        self.boxes = {name: described(QLineEdit(), *words) for name, words in _BOXES.items()}
        self.preview, self.scrubber = FigurePreview(as_frame=True), described(Slider(), "Frame", "Look at any frame.")
        self.measures, self.problem = LiveText(), label(look="problem", wrap=True)
        self.save = button("Save…", "Save as a GIF or a PDF.", self._save, "primary")
        self._lay_out(parent)

        usual = (view.timeline.track, DESCENT * (DESCENT in view.panels), state.document.model.complexity, *self._dials)
        self.what.select(next(name for name in usual if name in self._dials))
        self.subject.select(state.document.figure.subject(view.shown_panels, view.maximised) or CANVAS)
        self.subject.setCurrentIndex(max(self.subject.currentIndex(), 0))
        self.what.picked.connect(self._choose)
        self.subject.picked.connect(self._show)
        self.scrubber.valueChanged.connect(self._show)
        for box in self.boxes.values():
            box.setAcceptDrops(False)
            box.textEdited.connect(self._plan)
        self._choose()

    def _lay_out(self, parent: QWidget) -> None:
        grid, theme = QGridLayout(), theme_of(parent)
        grid.setSpacing(GAP)
        for line, control in enumerate((self.what, *self.boxes.values(), self.subject)):
            grid.addWidget(label(control.accessibleName()), line, 0)
            grid.addWidget(control, line, 1)
        grid.setColumnStretch(1, 1)
        side = holder(column(grid, self.problem, label(_NOTE, "muted", wrap=True), None, gap=PAD))
        side.setFixedWidth(theme.px(290))
        self.measures.setAlignment(Qt.AlignmentFlag.AlignCenter)
        body = row(column(self.preview, self.scrubber, self.measures, gap=TIGHT), side, gap=PAD + TIGHT)
        self.setLayout(column(body, row(None, button("Close", "Save nothing.", self.reject), self.save), margin=PAD))
        self.save.setDefault(True)
        room = parent.size().boundedTo(parent.screen().availableSize())
        self.resize(min(room.width() - 48, theme.px(1100)), min(room.height() - 64, theme.px(570)))

    def _choose(self) -> None:
        ends = whole_way(self._dials[self.what.currentData()])
        for name, end in zip(("from", "to"), ends, strict=True):
            self.boxes[name].setText(text.number(end, 12))
        self._plan()

    def _cue(self) -> Cue:
        typed = {name: box.text().strip() for name, box in self.boxes.items()}
        param = self._dials[self.what.currentData()].param
        first, last = (param.clean(_BOXES[name][0], text.read_value(typed[name])) for name in ("from", "to"))
        seconds = text.read_value(typed["seconds"]) if typed["seconds"] else None
        return Cue(self.what.currentData(), (first, last), seconds=seconds)

    def _plan(self) -> None:
        self._shots = []
        try:
            cue = self._cue()
            self._shots = run_task(self, "Planning the frames", lambda: shots_of(cue, self._state, self._answers))
        except (InputError, Cancelled) as error:
            self._refuse(str(error))
            return
        (width, height), seconds = self._state.document.figure.page.pixels, sum(shot.seconds for shot in self._shots)
        count = text.counted(len(self._shots), "frame")
        self.boxes["seconds"].setPlaceholderText(text.number(seconds, 2))
        self.measures.setText(f"{count} in {text.number(seconds, 2)} seconds · a GIF has {width} × {height} pixels")
        self.scrubber.setMaximum(len(self._shots) - 1)
        self._show()

    def _show(self) -> None:
        if not self._shots:
            return
        shot, subject = self._shots[self.scrubber.value()], self.subject.currentData()
        try:
            picture, page = run_task(self, "Drawing", lambda: picture_of(shot, self._answers, {}, subject))
        except (InputError, Cancelled) as error:
            self.preview.display(Picture(), self.preview.page)
            self._refuse(str(error))
        else:
            self.preview.display(said_once([picture])[0], page)
            self._refuse("")

    def _refuse(self, why: str) -> None:
        say(self.problem, why)
        self.save.setEnabled(bool(self._shots) and not why)

    def _save(self) -> None:
        self.save.setEnabled(False)  # one at a time
        self._write()
        self.save.setEnabled(self.isVisible())

    def _write(self) -> None:
        try:
            cue, subject, letter = self._cue(), self.subject.currentData(), theme_of(self).letter
            if (path := self._target("Export animation", cue.name.replace(".", "-"), _KINDS, self)) is None:
                return
            check_film(path, self._state.document.figure.page)
            film = run_task(self, "Fitting each frame", lambda: Film.of(cue, self._state, self._answers, {}, subject))
            remark = run_painting(self, f"Writing {path.name}", lambda: save_film(film, path, letter))
        except InputError as error:
            say(self.problem, str(error))
        except Cancelled:
            say(self.problem, "Cancelled. Nothing was written.")
        else:
            self.outcome = f"Exported {path.name}. {remark}".strip()
            self.accept()
