"""A slider for each of a formula's parameters. Moving one takes the curve in hand."""

import math
from dataclasses import replace

from regviz import text
from regviz.figures.insides.parameters import shown_report
from regviz.models.inference.wording import digits_for
from regviz.queries.parameters import ParameterReport, place_by_hand
from regviz.scene.document import Document
from regviz.ui.panels.insides.controls import InsideControls
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.store import SliderEdits
from regviz.ui.theme import ANY_HEIGHT, theme_of
from regviz.ui.widgets.controls import ButtonRow, LiveText, holder, row, scrolling
from regviz.ui.widgets.form import ControlGrid
from regviz.ui.widgets.slider import SliderRow, Travel

_BAND, _EDIT = "confidence", "Change parameter"
_LEAST_PLOT = 110  # pixels
_COLUMN = 160


class _ParameterRow(SliderRow):
    """name  value  ± standard error"""

    box_width = 70

    def __init__(self) -> None:
        super().__init__("Parameter", "Set this parameter by hand. After it stands its standard error.")
        self.error = LiveText()
        self.heading.addWidget(self.error)
        self.heading.removeWidget(self.play)
        self.rail.addWidget(self.play)
        (policy := self.play.sizePolicy()).setRetainSizeWhenHidden(True)  # or the handle would move as it is reached
        self.play.setSizePolicy(policy)
        for part in (self, self.slider, self.box):  # they are the model's numbers, so a presentation keeps them on show
            part.setProperty("on_stage", True)
        self.title.shortest = self.error.shortest = 2

    def name(self, name: str) -> None:
        self.title.setText(name)
        self.title.setFixedWidth(min(self.title.fontMetrics().horizontalAdvance(name) + 4, theme_of(self).px(60)))
        self.slider.setAccessibleName(name)
        self.box.setAccessibleName(f"{name}, exact value")


class ParameterControls(InsideControls):
    def __init__(self, panel: PicturePanel) -> None:
        super().__init__(panel)
        self.rows: list[_ParameterRow] = []
        self._grid, self._edits = ControlGrid(), SliderEdits(self.store)
        self._grid.setProperty("on_stage", True)
        self.head = self._area = scrolling(self._grid)
        self.foot = self._meaning = LiveText()
        self._count, self._has_plot = 0, True
        self._band = ButtonRow({_BAND: ("95% band", "Where the true curve may lie, if the formula is right.")})
        self.tools = holder(row(self._band))
        self._band.picked.connect(self._toggle_band)

    @property
    def _report(self) -> ParameterReport | None:
        return shown_report(self.store.state, self.panel.results)

    def _place(self, report: ParameterReport, document: Document) -> list[float]:
        hand = document.hand
        return [*map(float, report.fitted.values if hand is None else place_by_hand(report.deepest, hand))]

    def present(self) -> None:
        state, report = self.store.state, self._report
        self._band.select(_BAND if _BAND in state.view.layers else None)
        self._band.setVisible(report is not None and state.document.hand is None and not state.staging.in_lesson)
        place = [] if report is None else self._place(report, state.document)
        while len(self.rows) < len(place):
            self.rows.append(self._row(len(self.rows)))
        for index, value in enumerate(place):
            assert report is not None
            self._display(self.rows[index], report, index, value)
        self._count = len(place)
        data, has_errors = state.document.data, any(each.error.text() for each in self.rows[: len(place)])
        source = (
            "" if not data.has_error_bars else ", from the error bars" if data.absolute_errors else ", scaled by χ²"
        )
        self._meaning.setText(f"± is one standard error{source}." * has_errors)
        self._meaning.setVisible(has_errors and not state.staging.in_lesson)
        self.resized()

    def resized(self) -> None:
        """The sliders come first. The plot has what they leave, if that is enough."""
        panel, count = self.panel, self._count
        columns = min(panel.width() // theme_of(panel).px(_COLUMN), 2 if count == 4 else count)
        self._grid.arrange(self.rows[:count], max(columns, 1))
        needed = self._grid.sizeHint().height() if count else 0
        has_room = panel.height() - needed >= theme_of(panel).px(_LEAST_PLOT)
        self._has_plot = has_room or bool(panel.plot.figure.message)
        panel.plot.setVisible(self._has_plot)
        self._area.setMinimumHeight(needed if has_room else 0)
        self._area.setMaximumHeight(needed if self._has_plot else ANY_HEIGHT)

    def leaves_room_for_plots(self) -> bool:
        return self._has_plot

    def _display(self, control: _ParameterRow, report: ParameterReport, index: int, value: float) -> None:
        (low, high), errors = report.deepest.ranges[index].tolist(), report.standard_errors
        error = math.nan if errors is None or self.store.document.hand is not None else float(errors[index])
        control.name(report.fitted.names[index])
        control.setEnabled(not any(map(math.isnan, report.fitted.values)))
        if math.isnan(value):
            value, shown = low, "too large"
        elif index in report.fitted.dates:
            shown = text.date(round(value) if high - low > 10 else value)
        else:
            shown = text.number(value, digits_for(abs(value), min(high - low, error if error > 0 else math.inf), 4))
        needed = (control.box.fontMetrics().horizontalAdvance(shown) + 16) / theme_of(control).text_scale
        control.box_width = max(_ParameterRow.box_width, math.ceil(needed))
        control.error.setText(
            "" if math.isnan(error) else f"± {text.rounded(error, 2)}" + " d" * (index in report.fitted.dates)
        )
        control.show_value(value, shown, Travel(min(low, value), max(high, value)))

    def _row(self, index: int) -> _ParameterRow:
        made = _ParameterRow()
        made.setParent(self._grid)
        made.hide()
        made.ensurePolished()  # its widths are measured in the font that it will have
        made.slider.setObjectName(f"parameter-{index}")
        made.slid.connect(lambda value: self._set(index, value, merge=made.slider.repeating))
        made.box.typed.connect(lambda typed: self._set(index, typed))
        made.slider.sliderPressed.connect(lambda: self._edits.grab(_EDIT))
        made.slider.sliderReleased.connect(lambda: self._edits.release())
        return made

    def _set(self, index: int, value: float | str, *, merge: bool = False) -> None:
        def edit(document: Document) -> Document:
            if (report := self._report) is None or index >= len(place := self._place(report, document)):
                return document
            place[index] = text.read_value(value, index in report.fitted.dates) if isinstance(value, str) else value
            return replace(document, hand=tuple(place)) if all(map(math.isfinite, place)) else document

        self._edits.make(_EDIT, edit, merge=merge)

    def _toggle_band(self) -> None:
        self.store.set_view(self.store.view.with_layer(_BAND, _BAND not in self.store.view.layers))
