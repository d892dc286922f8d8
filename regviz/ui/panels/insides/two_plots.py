"""The buttons that give all the room to one of the two plots inside a tree, a forest or a boosted sum."""

from dataclasses import replace
from typing import ClassVar

from regviz.figures.figure import Chart
from regviz.figures.trees.plots import on_show
from regviz.scene.controls import put_away
from regviz.scene.settings import TreeSettings
from regviz.ui.panels.insides.controls import InsideControls
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import ButtonRow, holder, row


class TwoPlotControls(InsideControls):
    plots: ClassVar[tuple[tuple[str, str], tuple[str, str]]]  # a name and a tip for each

    def __init__(self, panel: PicturePanel) -> None:
        super().__init__(panel)
        self._buttons = ButtonRow(
            {"both": ("Both", "Show both plots."), "first": self.plots[0], "second": self.plots[1]}
        )
        self._buttons.picked.connect(self._show)
        self.tool_row = row(self._buttons, gap=TIGHT)
        self.tools = holder(self.tool_row)

    def present(self) -> None:
        state = self.store.state
        self._buttons.select(state.view.settings(TreeSettings).plots)
        self._buttons.setVisible("buttons" not in put_away(self.panel.name, state.staging.controls))

    def on_screen(self, chart: Chart) -> Chart:
        """Two plots in one card need the room, and the buttons under them name the stages."""
        figure, view = chart.figure, self.store.view
        if view.maximised or len(self.panel.picture.charts) < 2 or not figure.x.whole:
            return chart
        lines = tuple(swatch for swatch in figure.legend if swatch.look == "line")
        return replace(chart, figure=replace(figure, x=replace(figure.x, label=""), legend=lines))

    def is_first(self, plot: int) -> bool:
        """Whether one of the panel's plots has the first of the two charts."""
        return not plot and on_show(self.store.state, True, False)[0] and bool(self.panel.plot.chart.marks)

    def _show(self, plots: str) -> None:
        self.store.adjust(TreeSettings, plots=plots)
