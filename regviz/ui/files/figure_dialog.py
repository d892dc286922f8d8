"""A figure as it will be saved, beside its settings."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QLineEdit, QSizePolicy, QWidget

from regviz import text
from regviz.errors import InputError
from regviz.figures.composition import AXIS_TITLES, TITLE, Composition
from regviz.figures.figure import Picture
from regviz.params import Choice
from regviz.scene.figure_settings import SLIDE, FigureSettings, PageSize
from regviz.scene.panels import LABS, PANELS
from regviz.scene.schema import LONGEST_TITLE
from regviz.scene.view import View
from regviz.ui.paint.export import drawn
from regviz.ui.theme import GAP, PAD, TIGHT, spelt_for, theme_of
from regviz.ui.widgets.controls import LiveText, Picker, button, column, described, holder, label, row, say, scrolling
from regviz.work import Cancelled

Output = Callable[[QWidget, Picture, PageSize], str]  # says what it did, or nothing if the user thought better of it

_CUSTOM = "custom"
_TITLES = dict(zip((TITLE, *AXIS_TITLES), ("Title", "x axis", "y axis", "z axis"), strict=True))
_TITLE_TIP = "Leave it empty for the automatic title. What you type shows only while the same columns are plotted."
_UNITS = {"width": "mm", "height": "mm", "type_size": "pt", "dpi": "dpi"}
_SWITCHES = ("equation", "r2", "training", "held_out", "legend", "caption")


def subject_titles(view: View, centre: str) -> dict[str, str]:
    """What can be exported: the canvas or the lab in its place, under the key `centre`, and the panels on show."""
    panels = {name: PANELS[name].title for name in view.shown_panels if PANELS[name].pictured}
    return {centre: LABS[view.stage][0] if view.stage in LABS else "Canvas", **panels}


class FigurePreview(QWidget):
    """The page, as large as there is room for. It is painted by the code that writes the files."""

    painted = Signal(str)  # with anything that the user should know

    def __init__(self, *, as_frame: bool = False) -> None:
        super().__init__()
        self._as_frame = as_frame
        described(self, "Preview of the figure").setToolTip("")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(240, 160)
        self.picture, self.page, self.image = Picture(), SLIDE, QImage()
        self._due = QTimer(self, singleShot=True, interval=0)  # a burst of keys is painted once
        self._due.timeout.connect(self._draw)

    def display(self, picture: Picture, page: PageSize) -> None:
        self.picture, self.page = picture, page
        self._due.start()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._due.start()

    def _draw(self) -> None:
        page, ratio = self.page, self.devicePixelRatioF()
        per_mm = ratio * min((self.width() - 2) / page.width, (self.height() - 2) / page.height)
        try:
            pixels = max(round(page.width * per_mm), 1), max(round(page.height * per_mm), 1)
            self.image, remark = drawn(self.picture, page, pixels, theme_of(self).letter, as_frame=self._as_frame)
        except InputError as error:
            self.image, remark = QImage(), str(error)
        self.image.setDevicePixelRatio(ratio)
        self.painted.emit(remark)
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        size = self.image.deviceIndependentSize()
        corner = QPoint(int(self.width() - size.width()) // 2, int(self.height() - size.height()) // 2)
        with QPainter(self) as painter:
            painter.fillRect(QRectF(corner, size).adjusted(-1, -1, 1, 1), theme_of(self).colour("faint"))
            painter.drawImage(corner, self.image)


class FigureDialog(QDialog):
    """`settings` holds the user's choices, however it is closed."""

    def __init__(
        self,
        parent: QWidget,
        first: Composition,
        subjects: Mapping[str, str],
        compose: Callable[[QWidget, str], Composition],
        *,
        save: Output,
        copy: Output,
    ) -> None:
        super().__init__(parent)
        self.setObjectName("figure-dialog")
        self.setWindowTitle("Export figure")
        self.settings, self._composition, self._compose = first.state.document.figure, first, compose
        self.preview, self.measures, self.status = FigurePreview(), LiveText(), LiveText()
        self.problem, self.remark = label(look="problem", wrap=True), label(look="muted", wrap=True)
        self.preview.painted.connect(self._remark_on)
        self.subject = Picker("Plot", FigureSettings.param("panel").help, subjects)
        self.subject.select(first.subject)
        self.subject.picked.connect(self._picture)
        sizes = FigureSettings.param("size")
        assert isinstance(sizes, Choice)
        self.sizes = Picker(sizes.label, sizes.help, {**sizes.options, _CUSTOM: "Custom"})
        self.sizes.picked.connect(self._size)
        self.boxes: dict[str, QLineEdit] = {}
        self.switches: dict[str, QCheckBox] = {}

        theme = theme_of(parent)
        choices = column(self._title_grid(), self._switch_grid(), self._size_grid(), gap=PAD + TIGHT)
        side = scrolling(holder(column(choices, self.problem, self.remark, None)))
        side.setFixedWidth(theme.px(310))
        self.save = button("Save…", "Save as PNG, SVG or PDF.", partial(self._put_out, save), "primary")
        self.copy = button("Copy", "Copy the figure as an image.", partial(self._put_out, copy))
        close = button("Close", "The settings stay with the scene.", self.reject)
        body = row(column(self.preview, self.measures, gap=TIGHT), side, gap=PAD + TIGHT)
        self.setLayout(column(body, row(self.status, close, self.copy, self.save), margin=PAD))
        self.measures.setAlignment(Qt.AlignmentFlag.AlignCenter)
        room = parent.size().boundedTo(parent.screen().availableSize())
        self.resize(min(room.width() - 48, theme.px(1360)), min(room.height() - 64, theme.px(720)))
        self.problem.hide()
        self._fill_titles()
        self._show()
        self.save.setDefault(True)
        self.boxes[TITLE].setFocus()

    def _title_grid(self) -> QGridLayout:
        grid = _grid()
        grid.addWidget(label("Plot"), 0, 0)
        grid.addWidget(self.subject, 0, 1)
        for line, (name, words) in enumerate(_TITLES.items(), 1):
            switch = self.switches[name] = described(QCheckBox(words), f"Show the {words.lower()}")
            box = self.boxes[name] = described(QLineEdit(maxLength=LONGEST_TITLE), words, _TITLE_TIP)
            box.setAcceptDrops(False)
            switch.clicked.connect(partial(self._retitle, name))
            box.textEdited.connect(partial(self._retitle, name))
            grid.addWidget(switch, line, 0)
            grid.addWidget(box, line, 1)
        grid.setColumnStretch(1, 1)
        return grid

    def _switch_grid(self) -> QGridLayout:
        grid = _grid()
        for index, name in enumerate(_SWITCHES):
            param = FigureSettings.param(name)
            switch = self.switches[name] = described(QCheckBox(param.label), param.label, param.help)
            switch.clicked.connect(lambda checked, name=name: self._change({name: checked}))
            grid.addWidget(switch, *divmod(index, 2))
        return grid

    def _size_grid(self) -> QGridLayout:
        grid = _grid()
        grid.addWidget(label("Size"), 0, 0)
        grid.addWidget(self.sizes, 0, 1, 1, 3)
        for index, (name, unit) in enumerate(_UNITS.items()):
            param, (line, side) = FigureSettings.param(name), divmod(index, 2)
            box = self.boxes[name] = described(QLineEdit(), param.label, param.help)
            box.setAcceptDrops(False)
            box.editingFinished.connect(partial(self._measure, name))
            after = label(unit, "muted")
            after.setMinimumWidth(theme_of(self).px(22))
            grid.addWidget(label(param.label), line + 1, 2 * side)
            grid.addLayout(row(box, after, gap=TIGHT), line + 1, 2 * side + 1)
        return grid

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a number's box only enters its value."""
        in_number = self.focusWidget() in [self.boxes[name] for name in _UNITS]
        if not (event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and in_number):
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self._enter_measures()
        super().done(result)

    def _picture(self, subject: str) -> None:
        try:
            self._composition = self._compose(self, subject)
        except (InputError, Cancelled) as error:
            self.subject.select(self._composition.subject)
            say(self.problem, str(error))
        else:
            self._fill_titles()
            self._change({"panel": subject})

    def _size(self, key: str) -> None:
        page = self.settings.page
        self._change({"width": page.width, "height": page.height} if key == _CUSTOM else {"size": key})

    def _retitle(self, name: str, *_: object) -> None:
        self._change({name: (self.boxes[name].text().strip() or None) if self.switches[name].isChecked() else ""})

    def _measure(self, name: str) -> bool:
        """Whether the box holds a value that will do."""
        if (box := self.boxes[name]).isModified():
            try:
                value = self.settings.parse(name, box.text().strip() or "auto", in_box=True)
            except InputError as error:
                self._show()
                say(self.problem, str(error).replace(name, self.settings.param(name).label, 1))
                return False
            self._change({name: value})
        return True

    def _enter_measures(self) -> bool:
        return all(map(self._measure, _UNITS))

    def _change(self, values: Mapping[str, Any]) -> None:
        self.settings = self._composition.changed(self.settings, values)
        self.problem.hide()
        self.status.setText("")
        self._show()

    def _fill_titles(self) -> None:
        for name in _TITLES:
            place, box, switch = self._composition.places.get(name), self.boxes[name], self.switches[name]
            box.setHidden(place is None)
            switch.setHidden(place is None)
            if place is not None:
                typed = self.settings.typed(place.key)
                switch.setChecked(self.settings.show_title if name == TITLE else typed != "")
                box.setPlaceholderText(spelt_for(self, place.automatic))
                box.setText(typed or "")
                box.setCursorPosition(0)

    def _show(self) -> None:
        settings, page = self.settings, self.settings.page
        for name in _TITLES:
            self.boxes[name].setEnabled(self.switches[name].isChecked())
        for name in _SWITCHES:
            self.switches[name].setEnabled(offered := self._composition.offers(name))
            self.switches[name].setChecked(offered and getattr(settings, name))
        self.sizes.select(settings.size if settings.width is None and settings.height is None else _CUSTOM)
        for name in _UNITS:
            self.boxes[name].setText(text.number(getattr(page, name)))
        size = f"{text.number(page.width)} × {text.number(page.height)} mm"
        self.measures.setText(f"{size} · a PNG has {page.pixels[0]} × {page.pixels[1]} pixels at {page.dpi} dpi")
        self.preview.display(self._composition.picture(settings), page)

    def _remark_on(self, painting: str) -> None:
        composition, settings, remarks = self._composition, self.settings, [painting]
        if settings.equation and composition.statements and not any(s.equation for s in composition.statements):
            remarks.append("This fit has no short equation, so the figure names the model.")
        if {key for key, words in settings.titles if words} - {place.key for place in composition.places.values()}:
            remarks.append("Titles that you typed for other plots or columns are kept for those.")
        say(self.remark, "\n".join(filter(None, remarks)))

    def _put_out(self, output: Output) -> None:
        if self._enter_measures():
            try:
                self.status.setText(output(self, self.preview.picture, self.preview.page))
            except InputError as error:
                say(self.problem, str(error))


def _grid() -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(GAP)
    return grid
